/* The formulas of steps/entries.h, with an entry in each lane. No lane's bits depend on another lane. */
#ifndef SHEAF_CPU_HMATRIX_FORMULAS_H
#define SHEAF_CPU_HMATRIX_FORMULAS_H

#include "cpu/hmatrix/elementary.h"
#include "steps/entries.h"

/* The fields of a column, with the centre as the row's point sees it. */
typedef struct pairs {
    vector fields[TRIANGLE_FIELDS];
    unsigned lanes; /* those that count, as bits */
} pairs;

INLINE vector squared_length(const vector v[3])
{
    return multiply_add(v[0], v[0], multiply_add(v[1], v[1], v[2] * v[2]));
}

/* general_matern for one entry, with a node of the rule in each lane. */
OUT_OF_LINE double matern_mixture(const formula *f, double s)
{
    const double nu = f->smoothness, curvature = sqrt(nu * nu + s * s), log_square = 2 * log(s / 2);
    const double peak = log((nu + curvature) / 2), step = fmin(0.2, 0.5 / sqrt(curvature));
    vector sum = splat(0), terms;
    for (int side = 0; side < 2; side++) {
        vector nodes = (vector){EACH_LANE()} + (double)side;
        do {
            const vector t = peak + nodes * (side ? -step : step);
            terms = exponential(nu * t - exponential(t) - exponential(log_square - t) - f->log_gamma);
            sum += terms;
            nodes += (double)LANES;
        } while (terms[LANES - 1] > 1e-18 * sum[0]);
    }
    return lane_total(sum)[0] * step;
}

INLINE vector covariances(const formula *f, const pairs *p)
{
    const vector squared = squared_length(p->fields + CENTRE);
    if (f->kind == SHEAF_KERNEL_GAUSSIAN)
        return exponential(squared * -(f->scale * f->scale));
    vector s = square_root(squared) * f->scale;
    const double nu = f->smoothness;
    if (nu == 0.5)
        return exponential(-s);
    if (nu == 1.5 || nu == 2.5) {
        s = -maximum(splat(-2000), -s);
        return multiply_add(multiply_add(s, splat(nu == 2.5 ? 1.0 / 3 : 0), splat(1)), s, splat(1)) *
               exponential(-s);
    }
    for (int l = 0; l < LANES; l++)
        if (p->lanes >> l & 1)
            s[l] = s[l] == 0 || s[l] > 2000 ? s[l] == 0 : matern_mixture(f, s[l]);
    return s;
}

/* The mean of 1/r, or of exp(i·k·r)/r, by one rule. */
INLINE pack quadrature(const formula *f, bool waves, const pairs *p, int rule)
{
    pack sum = zeros();
    for (int32_t q = f->starts[rule]; q < f->starts[rule + 1]; q++) {
        const rule_point *point = &f->rules->points[q];
        vector ray[3];
        UNROLLED
        for (int k = 0; k < 3; k++)
            ray[k] =
                multiply_add(splat(point->b), p->fields[SIDE_B + k],
                             multiply_add(splat(point->a), p->fields[SIDE_A + k], p->fields[CENTRE + k]));
        const vector distance = square_root(squared_length(ray)), size = point->weight / distance;
        if (waves)
            sum = plus(sum, scaled(phasor(distance * f->scale), size));
        else
            sum.re += size;
    }
    return sum;
}

INLINE vector3 in_lane(const vector v[3], int l)
{
    return (vector3){v[0][l], v[1][l], v[2][l]};
}

/* Replaces the integrals in `lanes` by those along the edges. */
OUT_OF_LINE void integrate_near(const formula *f, bool waves, const pairs *p, unsigned lanes, pack *integrals)
{
    for (int l = 0; l < LANES; l++)
        if (lanes >> l & 1) {
            const entry sum =
                near_integral(f, waves, in_lane(p->fields + CENTRE, l), in_lane(p->fields + SIDE_A, l),
                              in_lane(p->fields + SIDE_B, l), p->fields[AREA][l], p->fields[RADIUS][l]);
            integrals->re[l] = sum.re;
            integrals->im[l] = sum.im;
        }
}

/* Each rule that a lane needs runs on all of them. The choice is rule_for's, without its division. */
INLINE pack single_layers(const formula *f, bool waves, const pairs *p)
{
    const vector radius = p->fields[RADIUS], distance = square_root(squared_length(p->fields + CENTRE));
    const vector need = radius * multiply_add(distance, splat(WAVE_SHARE * f->scale), splat(1));
    mask served = first_lanes(0);
    pack means = zeros();
    unsigned left = p->lanes;
    for (int rule = 0; left && rule < RULE_COUNT; rule++) {
        const mask fresh = GREATER(distance * f->reach[rule], need) & ~served;
        if (!(mask_bits(fresh) & left))
            continue;
        means = choose_pack(fresh, quadrature(f, waves, p, rule), means);
        served |= fresh;
        left &= ~mask_bits(fresh);
    }
    pack integrals = scaled(means, p->fields[AREA]);
    if (RARELY(left)) {
        const pairs copy = *p; /* so that the originals can stay in registers */
        pack near = integrals;
        integrate_near(f, waves, &copy, left, &near);
        integrals = near;
    }
    return scaled(integrals, splat(1 / FOUR_PI));
}

#endif
