/* Rows of the matrix in closed form (Wilton and others, 1984), with none of the library's code. */
#include "trial.h"

#include <math.h>

enum { CHECKED_ROWS = 32 };

typedef struct vector {
    double x, y, z;
} vector;

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector unit(vector a)
{
    const double length = sqrt(dot(a, a));
    return (vector){a.x / length, a.y / length, a.z / length};
}

static vector corner(const double *triangle, int k)
{
    return (vector){triangle[3 * k], triangle[3 * k + 1], triangle[3 * k + 2]};
}

/* What the end of an edge adds. The point's foot lies `across` inside the edge, and `along` before that end.
 */
static double end_term(double along, double across, double height)
{
    const double square = across * across + height * height, distance = sqrt(square + along * along);
    return across * asinh(along / sqrt(square)) -
           height * atan(across * along / (square + height * distance));
}

/* ∫ dS / (4π·r) over the triangle. */
static double potential(const double *triangle, vector point)
{
    const vector first = corner(triangle, 0);
    const vector normal = unit(cross(minus(corner(triangle, 1), first), minus(corner(triangle, 2), first)));
    const double height = fabs(dot(minus(point, first), normal));
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        const vector a = minus(corner(triangle, k), point), b = minus(corner(triangle, (k + 1) % 3), point);
        const vector edge = unit(minus(b, a));
        const double across = dot(a, cross(edge, normal));
        if (across * across > 0)
            sum += end_term(dot(b, edge), across, height) - end_term(dot(a, edge), across, height);
    }
    return sum / (16 * atan(1));
}

double error_on_rows(const double *corners, int32_t count, const double *x, const double *y)
{
    double errors = 0, squares = 0;
#pragma omp parallel for reduction(+ : errors, squares)
    for (int k = 0; k < CHECKED_ROWS; k++) {
        const int64_t row = (int64_t)(random_bits(1, k) % (uint64_t)count);
        const double *t = corners + 9 * row;
        const vector centroid = {(t[0] + t[3] + t[6]) / 3, (t[1] + t[4] + t[7]) / 3,
                                 (t[2] + t[5] + t[8]) / 3};
        double sum = 0;
        for (int64_t j = 0; j < count; j++)
            sum += potential(corners + 9 * j, centroid) * x[j];
        errors += (y[row] - sum) * (y[row] - sum);
        squares += sum * sum;
    }
    return sqrt(errors / squares);
}
