#include "element.h"

#include <math.h>
#include <string.h>

enum { MAX_POINTS = MAX_ORDER + 1, MAX_UNKNOWNS = MAX_POINTS * MAX_POINTS, NEWTON_STEPS = 6 };

/* A point of Gauss's rule on [−1, 1], with the basis functions there. */
typedef struct node {
    double weight;
    double value[MAX_POINTS], slope[MAX_POINTS];
} node;

/* The Legendre polynomials of degrees 0 to n at t. */
static void legendre(int n, double t, double p[MAX_POINTS + 1])
{
    p[0] = 1;
    p[1] = t;
    for (int k = 2; k <= n; k++)
        p[k] = ((2 * k - 1) * t * p[k - 1] - (k - 1) * p[k - 2]) / k;
}

/* Point i of n is a root of the Legendre polynomial of degree n. */
static node gauss_node(int n, int i)
{
    double t = cos(acos(-1) * (i + 0.75) / (n + 0.5)), derivative = 0, p[MAX_POINTS + 1] = {0};
    for (int step = 0; step < NEWTON_STEPS; step++) {
        legendre(n, t, p);
        derivative = n * (t * p[n] - p[n - 1]) / (t * t - 1);
        t -= p[n] / derivative;
    }
    node q = {2 / ((1 - t * t) * derivative * derivative), {(1 - t) / 2, (1 + t) / 2}, {-0.5, 0.5}};
    for (int k = 2; k < n; k++) {
        q.value[k] = (p[k] - p[k - 2]) / sqrt(4 * k - 2);
        q.slope[k] = p[k - 1] * sqrt(k - 0.5);
    }
    return q;
}

/* The sum of the corners, each times its factor along either direction. */
static point blend(const element *e, const double *along_s, const double *along_t)
{
    point sum = {0, 0};
    for (int j = 0; j < 2; j++) {
        for (int i = 0; i < 2; i++) {
            sum.x += along_s[i] * along_t[j] * e->corners[j][i].x;
            sum.y += along_s[i] * along_t[j] * e->corners[j][i].y;
        }
    }
    return sum;
}

/* Adds the share of the quadrature point (s, t) to the load and to the lower triangle. */
static void add_point(const element *e, const node *s, const node *t, double *matrix, double *load)
{
    const point at = blend(e, s->value, t->value);
    const point by_s = blend(e, s->slope, t->value), by_t = blend(e, s->value, t->slope);
    const double jacobian = by_s.x * by_t.y - by_s.y * by_t.x, weight = s->weight * t->weight * jacobian;
    const int n = element_unknowns(e);

    double value[MAX_UNKNOWNS], by_x[MAX_UNKNOWNS], by_y[MAX_UNKNOWNS];
    for (int k = 0; k < n; k++) {
        const int i = k % (e->order + 1), j = k / (e->order + 1);
        const double slope_s = s->slope[i] * t->value[j], slope_t = s->value[i] * t->slope[j];
        value[k] = s->value[i] * t->value[j];
        by_x[k] = (slope_s * by_t.y - slope_t * by_s.y) / jacobian;
        by_y[k] = (slope_t * by_s.x - slope_s * by_t.x) / jacobian;
        load[k] += weight * at.x * at.y * value[k];
    }
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            matrix[i + j * n] += weight * (by_x[i] * by_x[j] + by_y[i] * by_y[j] + value[i] * value[j]);
}

void element_assemble(const element *e, double *matrix, double *load)
{
    const int n = element_unknowns(e), points = e->order + 1;
    node rule[MAX_POINTS];
    for (int i = 0; i < points; i++)
        rule[i] = gauss_node(points, i);

    memset(matrix, 0, sizeof *matrix * n * n);
    memset(load, 0, sizeof *load * n);
    for (int j = 0; j < points; j++)
        for (int i = 0; i < points; i++)
            add_point(e, &rule[i], &rule[j], matrix, load);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < j; i++)
            matrix[i + j * n] = matrix[j + i * n];
}
