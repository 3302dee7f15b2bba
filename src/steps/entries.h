/* The built-in kernels of H-matrices, one entry at a time and always in double precision. Shared by C and
 * CUDA.
 *
 * An integral over a triangle is a quadrature, by the cheapest rule that the distance allows. Nearer than any
 * rule reaches, it is integrated along the rays from the point's foot, which leaves a sum over the edges. */
#ifndef SHEAF_STEPS_ENTRIES_H
#define SHEAF_STEPS_ENTRIES_H

#include "runtime/view.h"
#include <math.h>

enum { RULE_COUNT = 5, RULE_POINTS = 1 + 3 + 7 + 25 + 64, EDGE_POINTS = 8 };

/* The point centroid + a·side_a + b·side_b. A rule's weights add up to 1. */
typedef struct rule_point {
    double a, b, weight;
} rule_point;

typedef struct rules {
    rule_point points[RULE_POINTS];
    double edge_nodes[EDGE_POINTS], edge_weights[EDGE_POINTS]; /* Gauss's, on 0..1 */
} rules;

/* The arrays that describe the columns. Points have only the first three. */
enum { CENTRE = 0, SIDE_A = 3, SIDE_B = 6, AREA = 9, RADIUS = 10, TRIANGLE_FIELDS = 11 };

typedef struct formula {
    sheaf_kernel_kind kind;
    /* Coordinate k of row i is targets[k·rows + i], for k < 3. Field k of column j is sources[k·cols + j]. */
    const double *targets, *sources;
    int64_t rows, cols;
    double shift;                 /* is added where the positions are equal */
    double scale;                 /* s = scale·r: the wavenumber, or what makes the Gaussian exp(−s²) */
    double smoothness, log_gamma; /* Matérn's ν, and log Γ(ν). The exponential comes as ν = 0.5. */
    /* Rule r has the points from starts[r] up to starts[r + 1], and serves while radius·(1/distance +
     * WAVE_SHARE·wavenumber) is at most reach[r]. The reach grows with r. */
    const struct rules *rules;
    int32_t starts[RULE_COUNT + 1];
    double reach[RULE_COUNT];
    double tolerance; /* of one integral */
} formula;

#define WAVE_SHARE 0.5
#define FOUR_PI 12.566370614359172

typedef struct entry {
    double re, im;
} entry;

typedef struct vector3 {
    double x, y, z;
} vector3;

SHARED_INLINE vector3 vector_at(const double *fields, int64_t length, int64_t i)
{
    const vector3 v = {fields[i], fields[length + i], fields[2 * length + i]};
    return v;
}

/* u + a·v */
SHARED_INLINE vector3 moved(vector3 u, double a, vector3 v)
{
    const vector3 w = {u.x + a * v.x, u.y + a * v.y, u.z + a * v.z};
    return w;
}

SHARED_INLINE double dot3(vector3 u, vector3 v)
{
    return u.x * v.x + u.y * v.y + u.z * v.z;
}

SHARED_INLINE vector3 cross3(vector3 u, vector3 v)
{
    const vector3 w = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return w;
}

SHARED_INLINE double inverse_length(vector3 v)
{
#ifdef __CUDACC__
    return rsqrt(dot3(v, v));
#else
    return 1 / sqrt(dot3(v, v));
#endif
}

/* The Matérn function as a mixture of Gaussians, ∫ exp(ν·t − e^t − s²·e^−t / 4) dt / Γ(ν). The integrand has
 * one peak and is analytic, so the trapezoidal rule reaches full precision. */
SHARED_INLINE double general_matern(const formula *f, double s)
{
    const double nu = f->smoothness, curvature = hypot(nu, s);
    const double peak = log((nu + curvature) / 2), step = fmin(0.2, 0.5 / sqrt(curvature));
    double sum = 0;
    for (int side = 0; side < 2; side++)
        for (int k = side;; k++) {
            const double t = peak + (side ? -k : k) * step;
            const double term = exp(nu * t - exp(t) - exp(2 * log(s / 2) - t) - f->log_gamma);
            sum += term;
            if (!(term > 1e-18 * sum))
                break;
        }
    return sum * step;
}

SHARED_INLINE double covariance(const formula *f, double s)
{
    if (f->kind == SHEAF_KERNEL_GAUSSIAN)
        return exp(-s * s);
    if (s == 0 || s > 2000)
        return s == 0;
    if (f->smoothness == 0.5)
        return exp(-s);
    if (f->smoothness == 1.5)
        return (1 + s) * exp(-s);
    return f->smoothness == 2.5 ? (1 + s + s * s / 3) * exp(-s) : general_matern(f, s);
}

/* An edge as the point sees it. `height` is over the triangle's plane. Within the plane, the foot lies
 * `inside` of the edge's line, along which the edge runs from `start` to `end`. */
typedef struct edge_view {
    double height, inside, start, end;
} edge_view;

/* The edge's share of ∫ dS / r. */
SHARED_INLINE double laplace_edge(edge_view e)
{
    const double least = e.height * e.height + e.inside * e.inside;
    const double r0 = sqrt(least + e.start * e.start), r1 = sqrt(least + e.end * e.end);
    /* (r1 + end) / (r0 + start), where r + s = least / (r − s) cancels nothing. */
    const double ratio = e.start >= 0 ? (r1 + e.end) / (r0 + e.start)
                         : e.end <= 0 ? (r0 - e.start) / (r1 - e.end)
                                      : (r1 + e.end) / least * (r0 - e.start);
    if (e.height == 0)
        return e.inside * log(ratio);
    const double y0 = e.inside * e.start / (least + e.height * r0),
                 y1 = e.inside * e.end / (least + e.height * r1);
    return e.inside * log(ratio) - e.height * atan2(y1 - y0, 1 + y0 * y1);
}

/* The same for exp(i·k·r) / r. With s = √least·sinh u along the edge, the integrand is smooth in u. */
SHARED_INLINE entry helmholtz_edge(const formula *f, edge_view e)
{
    const double least = hypot(e.height, e.inside), k = f->scale;
    const double last = asinh(e.end / least);
    entry sum = {0, 0};
    for (double from = asinh(e.start / least); from < last;) {
        const double to = fmin(last, from + 1 / fmax(1.0, k * least * cosh(from)));
        for (int q = 0; q < EDGE_POINTS; q++) {
            const double r = least * cosh(from + (to - from) * f->rules->edge_nodes[q]);
            const double half = k * (r - e.height) / 2, phase = k * (r + e.height) / 2;
            const double size = (to - from) * f->rules->edge_weights[q] * e.inside * r / (r + e.height) *
                                (half ? sin(half) / half : 1);
            sum.re += size * cos(phase);
            sum.im += size * sin(phase);
        }
        from = to > from ? to : last;
    }
    return sum;
}

/* These integrals are times 4π, over a triangle whose centroid lies at `centre` from the point. */
SHARED_INLINE entry rule_integral(const formula *f, bool waves, int rule, vector3 centre, vector3 a,
                                  vector3 b, double area)
{
    entry sum = {0, 0};
    for (int32_t q = f->starts[rule]; q < f->starts[rule + 1]; q++) {
        const rule_point p = f->rules->points[q];
        const vector3 ray = moved(moved(centre, p.a, a), p.b, b);
        const double inverse = inverse_length(ray), size = area * p.weight * inverse;
        const double phase = f->scale * dot3(ray, ray) * inverse;
        sum.re += waves ? size * cos(phase) : size;
        sum.im += waves ? size * sin(phase) : 0;
    }
    return sum;
}

/* The last rule, on n² similar pieces. Those past the diagonal are upside down. */
SHARED_INLINE entry pieced_integral(const formula *f, int n, vector3 centre, vector3 a, vector3 b,
                                    double area)
{
    const vector3 zero = {0, 0, 0};
    entry sum = {0, 0};
    for (int k = 0; k < n * n; k++) {
        const int i = k / n, j = k % n;
        const double step = (i + j < n ? 1.0 : -1.0) / n, start = i + j < n ? -1.0 / 3 : 2.0 / 3;
        const vector3 middle =
            moved(moved(centre, start + (i + 1.0 / 3) * step, a), start + (j + 1.0 / 3) * step, b);
        const entry piece = rule_integral(f, true, RULE_COUNT - 1, middle, moved(zero, step, a),
                                          moved(zero, step, b), area / n / n);
        sum.re += piece.re;
        sum.im += piece.im;
    }
    return sum;
}

/* Where no rule reaches. A short wave brings far points here too, and seen from those the edges of a thin
 * triangle cancel. */
SHARED_INLINE entry near_integral(const formula *f, bool waves, vector3 centre, vector3 a, vector3 b,
                                  double area, double radius)
{
    if (waves && area > 0 && f->scale * area < radius) {
        const double gap = sqrt(dot3(centre, centre)) - radius,
                     need = radius * (1 / gap + WAVE_SHARE * f->scale);
        if (gap > 2 * radius && 4e-16 * gap * radius > f->tolerance * area)
            return pieced_integral(f, (int)(need / f->reach[RULE_COUNT - 1]) + 1, centre, a, b, area);
    }
    const vector3 zero = {0, 0, 0}, normal = moved(zero, 1 / (2 * area), cross3(a, b));
    const double height = fabs(dot3(centre, normal));
    vector3 corner = moved(moved(centre, -1.0 / 3, a), -1.0 / 3, b);
    entry sum = {0, 0};
    for (int k = 0; k < 3 && area > 0; k++) {
        const vector3 side = k == 0 ? a : moved(k == 1 ? b : zero, -1, k == 1 ? a : b);
        const double length = sqrt(dot3(side, side));
        const vector3 along = moved(zero, 1 / length, side);
        const double start = dot3(corner, along);
        const edge_view e = {height, dot3(corner, cross3(along, normal)), start, start + length};
        corner = moved(corner, 1, side);
        if (fabs(e.inside) <= 1e-18 * length)
            continue;
        const entry term = waves ? helmholtz_edge(f, e) : (entry){laplace_edge(e), 0};
        sum.re += term.re;
        sum.im += term.im;
    }
    return sum;
}

/* The cheapest rule that serves, or RULE_COUNT. */
SHARED_INLINE int rule_for(const formula *f, double radius, double inverse_distance)
{
    const double need = radius * (inverse_distance + WAVE_SHARE * f->scale);
    int rule = 0;
    for (int r = 0; r < RULE_COUNT; r++)
        rule += !(need <= f->reach[r]);
    return rule;
}

SHARED_INLINE entry single_layer(const formula *f, bool waves, vector3 centre, int32_t col)
{
    const double area = f->sources[AREA * f->cols + col], radius = f->sources[RADIUS * f->cols + col];
    const vector3 a = vector_at(f->sources + SIDE_A * f->cols, f->cols, col),
                  b = vector_at(f->sources + SIDE_B * f->cols, f->cols, col);
    const int rule = rule_for(f, radius, inverse_length(centre));
    const entry sum = rule == RULE_COUNT ? near_integral(f, waves, centre, a, b, area, radius)
                                         : rule_integral(f, waves, rule, centre, a, b, area);
    return (entry){sum.re * (1 / FOUR_PI), sum.im * (1 / FOUR_PI)};
}

/* `kind` is f->kind, which a caller may have as a constant. */
SHARED_INLINE entry formula_entry(const formula *f, sheaf_kernel_kind kind, int32_t row, int32_t col)
{
    const vector3 ray = moved(vector_at(f->sources, f->cols, col), -1, vector_at(f->targets, f->rows, row));
    entry value = {0, 0};
    if (kind == SHEAF_KERNEL_LAPLACE || kind == SHEAF_KERNEL_HELMHOLTZ)
        value = single_layer(f, kind == SHEAF_KERNEL_HELMHOLTZ, ray, col);
    else
        value.re = covariance(f, f->scale * sqrt(dot3(ray, ray)));
    value.re += row == col ? f->shift : 0;
    return value;
}

#endif
