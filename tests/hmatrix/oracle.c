/* A triangle is cut into a fan around its point that is nearest to the target. Each piece is an integral
 * along an edge of integrals along rays. Both are Gauss's, on intervals that are halved until the target is
 * far. */
#include "hmatrix/oracle.h"

enum { MOST_NODES = 10 };

typedef struct gauss_rule {
    int count;
    double nodes[MOST_NODES], weights[MOST_NODES]; /* on 0..1 */
} gauss_rule;

/* The origin is the fan's apex. */
typedef struct fan {
    const gauss_rule *rule;
    point target;
    double wavenumber;
} fan;

static point minus(point p, point q)
{
    return (point){p.x - q.x, p.y - q.y, p.z - q.z};
}

static point times(double factor, point p)
{
    return (point){factor * p.x, factor * p.y, factor * p.z};
}

static point between(point p, point q, double share)
{
    return minus(p, times(share, minus(p, q)));
}

static double dot(point p, point q)
{
    return p.x * q.x + p.y * q.y + p.z * q.z;
}

static point cross(point p, point q)
{
    return (point){p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

static double length(point p)
{
    return sqrt(dot(p, p));
}

double distance(point p, point q)
{
    return length(minus(p, q));
}

static point corner_of(const double *corners, int k)
{
    return (point){corners[3 * k], corners[3 * k + 1], corners[3 * k + 2]};
}

point point_of(const sheaf_points *points, int i)
{
    if (!points->coordinates) {
        const double *t = points->triangles + 9 * i;
        return (point){(t[0] + t[3] + t[6]) / 3, (t[1] + t[4] + t[7]) / 3, (t[2] + t[5] + t[8]) / 3};
    }
    const double *p = points->coordinates + points->dimensions * i;
    return (point){p[0], points->dimensions > 1 ? p[1] : 0, points->dimensions > 2 ? p[2] : 0};
}

/* By Newton's method on Legendre's polynomial. */
static gauss_rule gauss(int count)
{
    gauss_rule rule = {.count = count};
    for (int i = 0; i < count; i++) {
        double x = cos(PI * (i + 0.75) / (count + 0.5)), slope = 0;
        for (int turn = 0; turn < 8; turn++) {
            double value = x, lower = 1;
            for (int n = 2; n <= count; n++) {
                const double higher = ((2 * n - 1) * x * value - (n - 1) * lower) / n;
                lower = value;
                value = higher;
            }
            slope = count * (x * value - lower) / (x * x - 1);
            x -= value / slope;
        }
        rule.nodes[i] = (1 - x) / 2;
        rule.weights[i] = 1 / ((1 - x * x) * slope * slope);
    }
    return rule;
}

static bool needs_halving(const fan *f, point from, point to)
{
    const double size = distance(from, to);
    return size > 0.7 * distance(f->target, between(from, to, 0.5));
}

/* ∫ u·exp(i·k·r) / r du, at the points u·end. A target at the apex leaves no singularity. */
static number along_ray(const fan *f, point end, double from, double to)
{
    const bool near = dot(f->target, f->target) > 0 && needs_halving(f, times(from, end), times(to, end));
    if (near || f->wavenumber * (to - from) * length(end) > 3)
        return along_ray(f, end, from, (from + to) / 2) + along_ray(f, end, (from + to) / 2, to);
    double re = 0, im = 0;
    for (int q = 0; q < f->rule->count; q++) {
        const double u = from + (to - from) * f->rule->nodes[q], r = distance(f->target, times(u, end));
        const double size = (to - from) * f->rule->weights[q] * u / r;
        re += f->wavenumber ? size * cos(f->wavenumber * r) : size;
        im += f->wavenumber ? size * sin(f->wavenumber * r) : 0;
    }
    return make_number(re, im);
}

/* The mean of the rays that end between two points. */
static number along_edge(const fan *f, point from, point to)
{
    const point middle = between(from, to, 0.5);
    if (needs_halving(f, from, to) || f->wavenumber * distance(from, to) > 3)
        return (along_edge(f, from, middle) + along_edge(f, middle, to)) / 2;
    number sum = 0;
    for (int q = 0; q < f->rule->count; q++)
        sum += f->rule->weights[q] * along_ray(f, between(from, to, f->rule->nodes[q]), 0, 1);
    return sum;
}

static point nearest_point(const point *corners, point normal, point target)
{
    point nearest = corners[0];
    bool inside = true;
    for (int k = 0; k < 3; k++) {
        const point from = corners[k], to = corners[(k + 1) % 3], side = minus(to, from);
        const point on_edge =
            between(from, to, fmin(1, fmax(0, dot(minus(target, from), side) / dot(side, side))));
        nearest = distance(on_edge, target) < distance(nearest, target) ? on_edge : nearest;
        inside = inside && dot(cross(side, minus(target, from)), normal) > 0;
    }
    return inside ? minus(target, times(dot(minus(target, corners[0]), normal) / dot(normal, normal), normal))
                  : nearest;
}

number triangle_integral(sheaf_type type, point target, const double *corners, double wavenumber)
{
    static gauss_rule rules[2];
    gauss_rule *rule = &rules[is_single(type)];
    if (!rule->count)
        *rule = gauss(is_single(type) ? 6 : MOST_NODES);

    const point c[] = {corner_of(corners, 0), corner_of(corners, 1), corner_of(corners, 2)};
    const point normal = cross(minus(c[1], c[0]), minus(c[2], c[0]));
    if (!length(normal))
        return 0;
    const double size = distance(c[0], c[1]) + distance(c[0], c[2]);
    const point apex = distance(target, c[0]) > 2 * size ? c[0] : nearest_point(c, normal, target);
    fan f = {rule, minus(target, apex), wavenumber};
    if (length(f.target) < 1e-15 * size)
        f.target = (point){0};
    number sum = 0;
    for (int k = 0; k < 3; k++) {
        const point from = minus(c[k], apex), to = minus(c[(k + 1) % 3], apex);
        const double twice_area = length(cross(from, to));
        if (twice_area > 1e-15 * size * size)
            sum += twice_area * along_edge(&f, from, to);
    }
    return sum / (4 * PI);
}

/* For ν = p + ½ it is exp(−s) times a polynomial of degree p. */
static double half_integer_matern(int p, double s)
{
    double term = 1, sum = 1;
    for (int k = 0; k < p; k++)
        sum += term *= 2 * s * (p - k) / ((2.0 * p - k) * (k + 1));
    return sum * exp(-s);
}

/* Otherwise K_ν(s) = ∫ exp(−s·cosh t)·cosh(ν·t) dt over t > 0, by the midpoint rule. */
double matern(double smoothness, double s)
{
    if (!s || smoothness - floor(smoothness) == 0.5)
        return s ? half_integer_matern((int)smoothness, s) : 1;
    const double step = 0.45 / sqrt(smoothness + s + 4);
    double sum = 0, term = 0;
    for (int k = 0; !k || term > 1e-17 * sum; k++) {
        const double t = (k + 0.5) * step;
        sum += term = exp(-s * cosh(t)) * cosh(smoothness * t);
    }
    return 2 * pow(s / 2, smoothness) / tgamma(smoothness) * sum * step;
}

static number kernel_entry(sheaf_type type, const sheaf_kernel *k, point target, const sheaf_points *cols,
                           int j)
{
    if (k->kind == SHEAF_KERNEL_LAPLACE || k->kind == SHEAF_KERNEL_HELMHOLTZ)
        return triangle_integral(type, target, cols->triangles + 9 * j,
                                 k->kind == SHEAF_KERNEL_HELMHOLTZ ? k->wavenumber : 0);
    const double r = distance(target, point_of(cols, j)) / k->length;
    if (k->kind == SHEAF_KERNEL_MATERN)
        return matern(k->smoothness, sqrt(2 * k->smoothness) * r);
    return exp(k->kind == SHEAF_KERNEL_GAUSSIAN ? -r * r / 2 : -r);
}

matrix kernel_matrix(sheaf_type type, const sheaf_points *rows, const sheaf_points *cols,
                     const sheaf_kernel *kernel)
{
    const matrix a = zeros(rows->count, cols->count);
    for (int j = 0; j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            *at(a, i, j) =
                kernel_entry(type, kernel, point_of(rows, i), cols, j) + (i == j ? kernel->shift : 0);
    return a;
}
