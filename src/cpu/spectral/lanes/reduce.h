/* Reduces a square stack to two real diagonals. The reflectors lie as in spectral/reduce.h. Both functions
 * return the lanes that need scaling. */
#ifndef SHEAF_CPU_SPECTRAL_LANES_REDUCE_H
#define SHEAF_CPU_SPECTRAL_LANES_REDUCE_H

#include "cpu/qr/lanes/householder.h"

typedef struct lane_reduction {
    matrix f, p;
    real *left_tau, *right_tau, *work; /* n packs each */
    vector *d, *e;
} lane_reduction;

INLINE pack get_at(const real *column, ptrdiff_t i)
{
    return get(column + i * PACK_REALS);
}

INLINE void put_at(real *column, ptrdiff_t i, pack x)
{
    put(column + i * PACK_REALS, x);
}

/* Makes reflector k of P. Its one takes the place of beta, which goes to e. */
INLINE unsigned draw_lane_reflector(const lane_reduction *r, int32_t k)
{
    const unsigned declined = make_lane_reflector(&r->p, k, r->right_tau);
    r->e[k - 1] = load(address(&r->p, k, k));
    put(address(&r->p, k, k), broadcast((scalar){1, 0}));
    return declined;
}

/* A = Hᴴ·A·H in the lower triangle from row k on, for reflector k. */
INLINE void reflect_hermitian_lanes(const lane_reduction *r, int32_t n, int32_t k)
{
    const real *v = address(&r->p, 0, k);
    real *w = r->work;
    const pack tau = get_at(r->right_tau, k);
    for (int32_t j = n - 1; j >= k; j--) {
        const real *column = address(&r->f, 0, j);
        const pack own = get_at(v, j);
        pack sum = scaled(own, get_at(column, j).re);
        for (int32_t i = j + 1; i < n; i++) {
            const pack x = held(get_at(column, i));
            put_at(w, i, plus_product(get_at(w, i), x, own));
            sum = plus_conjugate_product(sum, x, get_at(v, i));
        }
        put_at(w, j, sum);
    }
    pack dot = zeros();
    for (int32_t i = k; i < n; i++)
        dot = plus_conjugate_product(dot, get_at(v, i), get_at(w, i));
    const vector half = dot.re * plus_square(splat(0), tau) * (real)0.5;
    for (int32_t i = k; i < n; i++)
        put_at(w, i, minus(product(tau, get_at(w, i)), scaled(get_at(v, i), half)));
    for (int32_t j = k; j < n; j++) {
        real *column = address(&r->f, 0, j);
        const pack own_v = get_at(v, j), own_w = get_at(w, j);
        for (int32_t i = j; i < n; i++) {
            const pack x = minus_conjugate_product(get_at(column, i), own_w, get_at(v, i));
            put_at(column, i, minus_conjugate_product(x, own_v, get_at(w, i)));
        }
    }
}

/* F starts one column into P. */
INLINE unsigned tridiagonalize_lanes(const lane_reduction *r, int32_t n)
{
    unsigned declined = 0;
    for (int32_t k = 1; k < n; k++) {
        declined |= draw_lane_reflector(r, k);
        if (IS_COMPLEX || k + 1 < n)
            reflect_hermitian_lanes(r, n, k);
    }
    for (int32_t k = 0; k < n; k++)
        r->d[k] = load(address(&r->f, k, k));
    return declined;
}

/* A = A·H in `height` rows from `top` on, for reflector k of P. */
INLINE void reflect_lane_rows(int height, const lane_reduction *r, int32_t n, int32_t k, int32_t top)
{
    const real *u = address(&r->p, 0, k);
    pack sums[REFLECTED_WIDTH];
    UNROLLED
    for (int q = 0; q < height; q++)
        sums[q] = get(address(&r->f, top + q, k));
    for (int32_t j = k + 1; j < n; j++) {
        UNROLLED
        for (int q = 0; q < height; q++)
            sums[q] = plus_product(sums[q], get(address(&r->f, top + q, j)), get_at(u, j));
    }
    UNROLLED
    for (int q = 0; q < height; q++)
        sums[q] = product(sums[q], get_at(r->right_tau, k));
    for (int32_t j = k; j < n; j++) {
        const pack own = get_at(u, j);
        UNROLLED
        for (int q = 0; q < height; q++) {
            real *place = address(&r->f, top + q, j);
            put(place, minus_conjugate_product(get(place), own, sums[q]));
        }
    }
}

INLINE unsigned bidiagonalize_lanes(const lane_reduction *r, int32_t n)
{
    unsigned declined = 0;
    for (int32_t k = 0; k < n; k++) {
        declined |= reduce_lane_column(&r->f, k, r->left_tau);
        r->d[k] = load(address(&r->f, k, k));
        if (k + 1 == n)
            break;
        for (int32_t j = k + 1; j < n; j++)
            put(address(&r->p, j, k + 1), conjugate(get(address(&r->f, k, j))));
        declined |= draw_lane_reflector(r, k + 1);
        int32_t i = IS_COMPLEX || k + 2 < n ? k + 1 : n;
        for (; i + REFLECTED_WIDTH <= n; i += REFLECTED_WIDTH)
            reflect_lane_rows(REFLECTED_WIDTH, r, n, k + 1, i);
        for (; i < n; i++)
            reflect_lane_rows(1, r, n, k + 1, i);
    }
    return declined;
}

/* Replaces a square stack by the product of its reflectors from `first` on. */
INLINE void form_lane_q(const matrix *v, int32_t n, const real *taus, int32_t first)
{
    for (int32_t k = n - 1; k >= 0; k--) {
        real *column = address(v, 0, k);
        const pack tau = k < first ? zeros() : get_at(taus, k), opposite = minus(zeros(), tau);
        for (int32_t j = k + 1; j < n; j++)
            put(address(v, k, j), zeros());
        if (k >= first) {
            const lane_reflectors h = one_lane_reflector(v, taus, k, false);
            reflect_lanes(1, &h, v, k, k + 1, NULL);
        }
        put_at(column, k, minus(broadcast((scalar){1, 0}), tau));
        for (int32_t i = k + 1; i < n; i++)
            put_at(column, i, k < first ? zeros() : product(opposite, get_at(column, i)));
    }
}

#endif
