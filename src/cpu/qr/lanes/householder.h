/* Householder reflectors on stacks. A few columns' sums stay in registers while the rows stream past. */
#ifndef SHEAF_CPU_QR_LANES_HOUSEHOLDER_H
#define SHEAF_CPU_QR_LANES_HOUSEHOLDER_H

#include "cpu/qr/householder.h"
#include "cpu/simd/stack.h"

/* Two reflectors' sums for this many columns fill at most half the registers. */
enum { REFLECTED_WIDTH = IS_COMPLEX && VECTOR_BYTES < 64 ? 2 : 4 };

INLINE bool fits_reflector_lanes(int32_t rows, int64_t cols)
{
    return fits_lanes(rows, cols) && rows * cols * PACK_BYTES <= GROUP_SCALE * QR_LANE_BYTES;
}

INLINE vector lane_squares(const real *column, int32_t count)
{
    vector even = splat(0), odd = splat(0);
    int32_t i = 0;
    for (; i + 1 < count; i += 2) {
        even = plus_square(even, get(column + i * PACK_REALS));
        odd = plus_square(odd, get(column + (i + 1) * PACK_REALS));
    }
    if (i < count)
        even = plus_square(even, get(column + i * PACK_REALS));
    return count > 1 ? even + odd : even;
}

/* The sum of |re| + |im|, which is 0 only for zeros. */
INLINE vector lane_magnitudes(const real *column, int32_t count)
{
    vector sum = splat(0);
    for (int32_t i = 0; i < count; i++)
        sum += magnitude(get(column + i * PACK_REALS));
    return sum;
}

/* Replaces column k, from the diagonal on, by beta and the reflector. Returns the lanes that need scaling. */
INLINE unsigned make_lane_reflector(const matrix *a, int32_t k, real *taus)
{
    real *top = address(a, k, k), *tail = top + PACK_REALS;
    const int32_t below = a->rows - k - 1;
    if (!IS_COMPLEX && !below) {
        put(taus + k * PACK_REALS, zeros());
        return 0;
    }
    const pack alpha = get(top);
    householder h = householder_of(alpha, lane_squares(tail, below));
    unsigned declined = 0;
    if (RARELY(mask_bits(h.safe) != ALL_LANES)) {
        const mask reduced = EQUAL(lane_magnitudes(tail, below) + absolute(alpha.im), splat(0));
        declined = ALL_LANES & ~mask_bits(h.safe | reduced);
        h.beta = choose_pack(reduced, alpha, h.beta);
        h.tau = choose_pack(reduced, zeros(), h.tau);
        h.scale = choose_pack(reduced, broadcast((scalar){1, 0}), h.scale);
    }
    put(top, h.beta);
    put(taus + k * PACK_REALS, h.tau);
    for (int32_t i = 0; i < below; i++)
        put(tail + i * PACK_REALS, product(get(tail + i * PACK_REALS), h.scale));
    return declined;
}

/* One reflector or two in a row, in the order in which they act. */
typedef struct lane_reflectors {
    pack tau[2];
    pack overlap;     /* the second's adjoint times the first */
    const real *v[2]; /* at the first one's diagonal row */
    int32_t rows;     /* from that row on */
} lane_reflectors;

/* C -= v·tau·vᴴ·C for each of `depth` reflectors, in `width` columns that start at `top`. */
INLINE void reflect_lane_block(int depth, int width, const lane_reflectors *h, real *top, ptrdiff_t step,
                               lookahead *ahead)
{
    pack sums[2][REFLECTED_WIDTH];
    const pack corner = depth == 2 ? get(h->v[0] + PACK_REALS) : zeros();
    UNROLLED
    for (int q = 0; q < width; q++) {
        sums[0][q] = get(top + q * step);
        if (depth == 2) {
            sums[1][q] = get(top + q * step + PACK_REALS);
            sums[0][q] = plus_conjugate_product(sums[0][q], corner, sums[1][q]);
        }
    }
    const ptrdiff_t end = (ptrdiff_t)h->rows * PACK_REALS;
    trickle fetch = ahead ? claim(ahead, h->rows - depth) : (trickle){0};
    for (ptrdiff_t at = depth * PACK_REALS; at < end; at += PACK_REALS) {
        if (ahead)
            drip(&fetch);
        const pack factors[2] = {held(get(h->v[0] + at)), depth == 2 ? held(get(h->v[1] + at)) : zeros()};
        UNROLLED
        for (int q = 0; q < width; q++) {
            const pack x = depth == 2 ? held(get(top + q * step + at)) : get(top + q * step + at);
            UNROLLED
            for (int r = 0; r < depth; r++)
                sums[r][q] = plus_conjugate_product(sums[r][q], factors[r], x);
        }
    }
    UNROLLED
    for (int q = 0; q < width; q++) {
        real *column = top + q * step;
        sums[0][q] = product(h->tau[0], sums[0][q]);
        put(column, minus(get(column), sums[0][q]));
        if (depth == 2) {
            sums[1][q] = product(h->tau[1], minus_product(sums[1][q], h->overlap, sums[0][q]));
            put(column + PACK_REALS,
                minus(minus_product(get(column + PACK_REALS), corner, sums[0][q]), sums[1][q]));
        }
    }
    for (ptrdiff_t at = depth * PACK_REALS; at < end; at += PACK_REALS) {
        const pack factors[2] = {held(get(h->v[0] + at)), depth == 2 ? held(get(h->v[1] + at)) : zeros()};
        UNROLLED
        for (int q = 0; q < width; q++) {
            pack x = get(top + q * step + at);
            UNROLLED
            for (int r = 0; r < depth; r++)
                x = minus_product(x, factors[r], sums[r][q]);
            put(top + q * step + at, x);
        }
    }
}

/* The same for the columns of C from `first` on, whose row k meets the first reflector's diagonal. */
INLINE void reflect_lanes(int depth, const lane_reflectors *h, const matrix *c, int32_t k, int32_t first,
                          lookahead *ahead)
{
    int32_t j = first;
    for (; j + REFLECTED_WIDTH <= c->cols; j += REFLECTED_WIDTH)
        reflect_lane_block(depth, REFLECTED_WIDTH, h, address(c, k, j), c->col_step, ahead);
    if (REFLECTED_WIDTH > 2 && j + 2 <= c->cols) {
        reflect_lane_block(depth, 2, h, address(c, k, j), c->col_step, NULL);
        j += 2;
    }
    if (j < c->cols)
        reflect_lane_block(depth, 1, h, address(c, k, j), c->col_step, NULL);
}

INLINE lane_reflectors one_lane_reflector(const matrix *v, const real *taus, int32_t k, bool adjoint)
{
    const pack tau = get(taus + k * PACK_REALS);
    return (lane_reflectors){
        {adjoint ? conjugate(tau) : tau, zeros()}, zeros(), {address(v, k, k), NULL}, v->rows - k};
}

/* The adjoints of reflectors k and k + 1. */
INLINE lane_reflectors two_lane_reflectors(const matrix *v, const real *taus, int32_t k)
{
    lane_reflectors h = one_lane_reflector(v, taus, k, true);
    h.v[1] = address(v, k, k + 1);
    h.tau[1] = conjugate(get(taus + (k + 1) * PACK_REALS));
    h.overlap = get(h.v[0] + PACK_REALS);
    for (int32_t i = 2; i < h.rows; i++)
        h.overlap =
            plus_conjugate_product(h.overlap, get(h.v[1] + i * PACK_REALS), get(h.v[0] + i * PACK_REALS));
    return h;
}

/* About how many rows stream past while `count` reflectors, `depth` at a time, act on `cols` columns. */
INLINE float reflection_steps(int32_t count, int depth, int32_t rows, int32_t cols)
{
    return (float)(count * (2 * rows - count) * max32(cols - 2, 0)) *
           (0.4F / (float)(depth * REFLECTED_WIDTH));
}

INLINE unsigned reduce_lane_column(const matrix *a, int32_t k, real *taus)
{
    const unsigned declined = make_lane_reflector(a, k, taus);
    const lane_reflectors h = one_lane_reflector(a, taus, k, true);
    if (IS_COMPLEX || k + 1 < a->rows)
        reflect_lanes(1, &h, a, k, k + 1, NULL);
    return declined;
}

__attribute__((nonnull)) OUT_OF_LINE unsigned factor_any_qr_lanes(const matrix *stack, int32_t count,
                                                                  real *taus, lookahead *ahead)
{
    const matrix a = stack_at(stack->data, stack->rows, stack->cols);
    set_pace(ahead, reflection_steps(count, 2, a.rows, a.cols - count / 2));
    unsigned declined = 0;
    int32_t k = 0;
    for (; k + 2 <= count; k += 2) {
        declined |= make_lane_reflector(&a, k, taus);
        const lane_reflectors first = one_lane_reflector(&a, taus, k, true);
        reflect_lane_block(1, 1, &first, address(&a, k, k + 1), a.col_step, NULL);
        declined |= make_lane_reflector(&a, k + 1, taus);
        if (k + 2 < a.cols) {
            const lane_reflectors both = two_lane_reflectors(&a, taus, k);
            reflect_lanes(2, &both, &a, k, k + 2, ahead);
        }
    }
    fetch_now(ahead, ahead->bytes);
    return k < count ? declined | reduce_lane_column(&a, k, taus) : declined;
}

/* Reduces the first `count` columns, and updates the rest. Returns the lanes that need scaling. */
INLINE unsigned factor_qr_lanes(bool tiny, const matrix *a, int32_t count, real *taus, lookahead *ahead)
{
    if (!tiny)
        return factor_any_qr_lanes(a, count, taus, ahead);
    unsigned declined = 0;
    UNROLLED_IF_TINY
    for (int32_t k = 0; k < count; k++)
        declined |= reduce_lane_column(a, k, taus);
    return declined;
}

#endif
