/* LU of a stack with so few rows that a column fits the registers. It is left-looking: each column takes all
 * earlier swaps and eliminations between one load and one store, and a swap is a blend with each row below.
 */
#ifndef SHEAF_CPU_FACTOR_LANES_SHORT_LU_H
#define SHEAF_CPU_FACTOR_LANES_SHORT_LU_H

#include "cpu/simd/stack.h"

enum { SHORT_ROWS = 8 };

typedef struct lane_lu {
    bool pivoting;
    bool keeps_l;       /* if not, later swaps leave L's columns behind */
    real least;         /* lanes with a pivot this small are declined */
    real *inverses;     /* gets those of the pivots */
    int_vector *pivots; /* gets the rows, counted from 0 */
} lane_lu;

typedef struct short_lu {
    mask chosen[SHORT_ROWS][SHORT_ROWS]; /* [k][i]: the lanes that swap rows k and i */
    const matrix *a;
    const lane_lu *lu;
    int32_t start; /* the row and column of `a` where the short part begins */
    unsigned declined;
} short_lu;

INLINE void get_column(int rows, pack column[SHORT_ROWS], const real *place)
{
    UNROLLED
    for (int i = 0; i < rows; i++)
        column[i] = get(place + i * PACK_REALS);
}

INLINE void put_column(int rows, real *place, const pack column[SHORT_ROWS])
{
    UNROLLED
    for (int i = 0; i < rows; i++)
        put(place + i * PACK_REALS, column[i]);
}

INLINE void swap_in_registers(int rows, int k, pack column[SHORT_ROWS], const short_lu *s)
{
    const pack top = column[k];
    UNROLLED_WITHIN (i, k + 1, rows, SHORT_ROWS) {
        column[k] = choose_pack(s->chosen[k][i], column[i], column[k]);
        column[i] = choose_pack(s->chosen[k][i], top, column[i]);
    }
}

INLINE void pivot_in_registers(int rows, int k, pack column[SHORT_ROWS], short_lu *s)
{
    vector best = s->lu->pivoting ? magnitude(column[k]) : splat(INFINITY);
    int_vector found = (int_vector){0} + k;
    UNROLLED_WITHIN (i, k + 1, rows, SHORT_ROWS) {
        const vector size = magnitude(column[i]);
        found = (int_vector)choose(GREATER(size, best), (vector)((int_vector){0} + i), (vector)found);
        best = maximum(size, best);
    }
    s->lu->pivots[s->start + k] = found + s->start;
    UNROLLED_WITHIN (i, k + 1, rows, SHORT_ROWS)
        s->chosen[k][i] = equal_ints(found, (int_vector){0} + i);
    swap_in_registers(rows, k, column, s);

    const pack inverse = reciprocal(column[k]);
    s->declined |= lanes_outside(magnitude(column[k]), s->lu->least);
    put(s->lu->inverses + (s->start + k) * PACK_REALS, inverse);
    UNROLLED_WITHIN (i, k + 1, rows, SHORT_ROWS)
        column[i] = product(column[i], inverse);
}

/* Column j of the short part. L's earlier columns have not had the later swaps yet, which is the order in
 * which this one meets them. */
INLINE void factor_short_column(int rows, int32_t j, short_lu *s)
{
    const real *factors = address(s->a, s->start, s->start);
    real *place = address(s->a, s->start, s->start + j);
    pack column[SHORT_ROWS];
    get_column(rows, column, place);
    UNROLLED_WITHIN (k, 0, rows, SHORT_ROWS) {
        if (k == j)
            pivot_in_registers(rows, k, column, s);
        if (k >= j)
            continue;
        swap_in_registers(rows, k, column, s);
        UNROLLED_WITHIN (i, k + 1, rows, SHORT_ROWS)
            column[i] =
                minus_product(column[i], get(factors + k * s->a->col_step + i * PACK_REALS), column[k]);
    }
    put_column(rows, place, column);
}

/* Applies the later swaps to column j of L, which is negative to the left of the short part. */
INLINE void swap_short_column(int rows, int32_t j, int32_t steps, const short_lu *s)
{
    real *place = address(s->a, s->start, s->start + j);
    pack column[SHORT_ROWS];
    get_column(rows, column, place);
    UNROLLED_WITHIN (k, j + 1, min32(steps, rows - 1), SHORT_ROWS)
        swap_in_registers(rows, k, column, s);
    put_column(rows, place, column);
}

/* Factors the last `rows` rows of `a`, from the diagonal on. Returns the declined lanes. */
INLINE unsigned factor_short(bool tiny, int rows, const matrix *a, const lane_lu *lu, lookahead *ahead)
{
    short_lu s;
    s.a = a;
    s.lu = lu;
    s.start = a->rows - rows;
    s.declined = 0;
    const int32_t cols = a->cols - s.start, steps = min32(rows, cols);
    if (tiny) {
        UNROLLED
        for (int j = 0; j < cols; j++)
            factor_short_column(rows, j, &s);
    } else {
        for (int32_t j = 0; j < cols; j++) {
            fetch_now(ahead, (rows + 1) / 2);
            factor_short_column(rows, j, &s);
        }
    }
    if (lu->keeps_l && lu->pivoting)
        for (int32_t j = -s.start; j < min32(steps, rows - 1) - 1; j++)
            swap_short_column(rows, j, steps, &s);
    return s.declined;
}

OUT_OF_LINE unsigned factor_any_short(int rows, const matrix *stack, const lane_lu *options, lookahead *ahead)
{
    const matrix a = stack_at(stack->data, stack->rows, stack->cols);
    const lane_lu lu = *options;
    unsigned declined = 0;
    UNROLLED
    for (int constant = 1; constant <= SHORT_ROWS; constant++)
        if (constant == rows)
            declined = factor_short(false, constant, &a, &lu, ahead);
    return declined;
}

#endif
