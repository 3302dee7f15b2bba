/* Numbers in double precision, and matrices of them or of the kernels' type. See threads.h. */
#ifndef SHEAF_STEPS_GRID_H
#define SHEAF_STEPS_GRID_H

#include "steps/threads.h"
#include <math.h>
#include <string.h>

/* For a real type `im` is zero and costs nothing. */
typedef struct wide_scalar {
    double re, im;
} wide_scalar;

enum { WIDE_PARTS = IS_COMPLEX ? 2 : 1 };

STEP wide_scalar wide_of(double re, double im)
{
    const wide_scalar x = {re, IS_COMPLEX ? im : 0};
    return x;
}

STEP double larger_of(double a, double b)
{
    return a > b ? a : b;
}

/* The exponent of a number that is not negative. It is -1023 under the normal ones, and 1024 above them. */
STEP int32_t power_of(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return (int32_t)(bits >> 52 & 2047) - 1023;
}

/* |re| + |im| */
STEP double wide_size(wide_scalar x)
{
    return IS_COMPLEX ? fabs(x.re) + fabs(x.im) : fabs(x.re);
}

STEP wide_scalar wide_sum(wide_scalar a, wide_scalar b)
{
    return wide_of(a.re + b.re, a.im + b.im);
}

STEP wide_scalar wide_product(wide_scalar a, wide_scalar b)
{
    return IS_COMPLEX ? wide_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)
                      : wide_of(a.re * b.re, 0);
}

/* c - a·b */
STEP wide_scalar wide_update(wide_scalar c, wide_scalar a, wide_scalar b)
{
    const wide_scalar p = wide_product(a, b);
    return wide_of(c.re - p.re, c.im - p.im);
}

STEP wide_scalar wide_quotient(wide_scalar a, wide_scalar b)
{
    if (!IS_COMPLEX)
        return wide_of(a.re / b.re, 0);
    const double unit = wide_size(b), re = b.re / unit, im = b.im / unit, length = (re * re + im * im) * unit;
    const wide_scalar p = wide_product(a, wide_of(re, -im));
    return wide_of(p.re / length, p.im / length);
}

STEP wide_scalar wide_scaled(wide_scalar x, int32_t power)
{
    if (power < -1022 || power > 1023)
        return wide_of(ldexp(x.re, power), IS_COMPLEX ? ldexp(x.im, power) : 0);
    const uint64_t bits = (uint64_t)(power + 1023) << 52;
    double factor = 0;
    memcpy(&factor, &bits, sizeof factor);
    return wide_of(x.re * factor, x.im * factor);
}

/* Element i of a vector, whose parts alternate. */
STEP wide_scalar wide_at(const double *values, int64_t i)
{
    return wide_of(values[i * WIDE_PARTS], IS_COMPLEX ? values[i * WIDE_PARTS + 1] : 0);
}

STEP void set_wide(double *values, int64_t i, wide_scalar x)
{
    values[i * WIDE_PARTS] = x.re;
    if (IS_COMPLEX)
        values[i * WIDE_PARTS + 1] = x.im;
}

/* The steps count reals, and an imaginary part lies `im` after its real part. */
typedef struct grid {
    void *data;
    int64_t row_step, col_step, im;
    bool widened;        /* it holds doubles, whatever the kernels' type */
    bool conjugated;     /* when read */
    const int32_t *rows; /* if given, where each row is stored */
} grid;

STEP grid make_grid(void *data, int64_t row_step, int64_t col_step, int64_t im)
{
    const grid g = {data, row_step, col_step, im, false, false, 0};
    return g;
}

STEP grid grid_of(const member *m)
{
    return make_grid(m->data, (int64_t)m->row_step * WIDE_PARTS, (int64_t)m->col_step * WIDE_PARTS, 1);
}

/* For a grid whose rows are in order. */
STEP grid grid_adjoint(grid g)
{
    const grid adjoint = {g.data, g.col_step, g.row_step, g.im, g.widened, !g.conjugated, 0};
    return adjoint;
}

STEP wide_scalar grid_at(const grid *g, int32_t i, int32_t j)
{
    const int64_t at = (g->rows ? g->rows[i] : i) * g->row_step + j * g->col_step;
    const bool doubles = IS_DOUBLE || g->widened;
    const double re = doubles ? ((const double *)g->data)[at] : ((const float *)g->data)[at];
    if (!IS_COMPLEX)
        return wide_of(re, 0);
    const double im = doubles ? ((const double *)g->data)[at + g->im] : ((const float *)g->data)[at + g->im];
    return wide_of(re, g->conjugated ? -im : im);
}

/* For a plain grid of the kernels' type. */
STEP void set_grid(const grid *g, int32_t i, int32_t j, wide_scalar x)
{
    real *place = (real *)g->data + (i * g->row_step + j * g->col_step);
    place[0] = (real)x.re;
    if (IS_COMPLEX)
        place[g->im] = (real)x.im;
}

#endif
