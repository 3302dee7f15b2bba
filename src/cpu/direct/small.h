/* LU and substitution for small fronts of interleaved systems, whose loops would cost more than their
 * arithmetic. The code is unrolled for each size, and holds one column in registers. */
#ifndef SHEAF_CPU_DIRECT_SMALL_H
#define SHEAF_CPU_DIRECT_SMALL_H

#include "cpu/direct/assemble.h"

/* A column nearly fills AVX2's registers. It is even, so the square can be cleared 4 cells at a time. */
enum { SMALL_SIDE = IS_COMPLEX && VECTOR_BYTES < 64 ? 8 : 14 };

INLINE bool is_small(const front_parts *f, int32_t size)
{
    return INTERLEAVED && !f->wave->positive && size <= SMALL_SIDE;
}

/* As warm_later_factors, but a column at a time, so that the requests do not queue up. */
INLINE void warm_later_column(int side, const cell *column)
{
    UNROLLED
    for (size_t b = 0; b < (size_t)side * sizeof(cell); b += 64)
        __builtin_prefetch((const char *)column + FACTOR_LEAD_BYTES + b);
}

INLINE void get_column(int size, pack *column, const cell *from)
{
    UNROLLED
    for (int i = 0; i < size; i++)
        column[i] = get(from + i);
}

/* Takes pivot k's multiples from the rows below it. */
INLINE void apply_pivot(int side, int k, pack *column, const cell *lower)
{
    UNROLLED
    for (int i = k + 1; i < side; i++)
        column[i] = minus_product(column[i], get(lower + (k * side + i)), column[k]);
}

/* Stores the column from row k on. Returns false if the pivot cannot stay as it is in some lane. */
INLINE bool put_pivot_column(int side, int k, int32_t pivots, const pack *column, cell *to)
{
    const pack inverse = reciprocal(column[k]);
    vector largest = splat(0);
    put(to + k, column[k]);
    UNROLLED
    for (int i = k + 1; i < side; i++) {
        put(to + i, product(column[i], inverse));
        if (i < pivots)
            largest = maximum(magnitude(column[i]), largest);
    }
    return !(outdone_lanes(largest, column[k]) | lanes_under(magnitude(column[k]), bounds_here().small));
}

/* Left-looking, from a column-major copy. A loop that ends early would not be unrolled. */
INLINE bool eliminate_square(int side, const front_parts *f, const cell *square, cell *update)
{
    const int32_t pivots = f->pivots;
    cell *const lower = f->lower, *top = lower;
    pack column[SMALL_SIDE];
    bool plain = true;
    for (int32_t j = 0; j < pivots; j++, top += side, square += side) {
        get_column(side, column, square);
        warm_later_column(side, top);
        f->swaps[j] = (swap_cell){{0}};
        UNROLLED
        for (int k = 0; k < side; k++)
            if (k < j) {
                put(top + k, column[k]);
                apply_pivot(side, k, column, lower);
            } else if (k == j)
                plain &= put_pivot_column(side, k, pivots, column, top);
    }
    for (int32_t j = pivots; j < side; j++, top += pivots, square += side, update += side - pivots) {
        warm_later_column(side / 2, top);
        get_column(side, column, square);
        UNROLLED
        for (int k = 0; k < side; k++)
            if (k < pivots) {
                put(top + k, column[k]);
                apply_pivot(side, k, column, lower);
            } else
                put(update + (k - pivots), column[k]);
    }
    return plain;
}

INLINE void add_child_square(int count, cell *square, ptrdiff_t side, const int32_t *places,
                             const cell *terms)
{
    for (int32_t j = 0; j < count; j++, terms += count) {
        cell *sums = square + places[j] * side;
        UNROLLED
        for (int i = 0; i < count; i++)
            add_to(sums + places[i], terms + i);
    }
}

INLINE void assemble_square(const front_parts *f, update_memory memory, cell *square)
{
    const ptrdiff_t side = f->side;
    const entry_place *places = f->tables->places + f->front->first_entry;
    const cell *entries = (const cell *)f->wave->entries + f->group->entry + f->front->first_entry;
    const pack zero = held(zeros());
    for (cell *c = square; c < square + side * side; c += 4) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            put(c + i, zero);
    }
    for (int32_t e = 0, count = f->front->entries; e < count; e++)
        put(square + places[e].row + places[e].col * side, get(entries + e));
    const front *fronts = f->tables->fronts;
    const int32_t own = (int32_t)(f->front - fronts);
    FOR_EACH_CHILD (child, fronts, own) {
        const front *c = &fronts[child];
        UNROLLED
        for (int count = 1; count <= SMALL_SIDE; count++)
            if (count == c->updates)
                add_child_square(count, square, side, f->tables->parent_places + c->start,
                                 update_of(memory, c));
    }
}

/* It gives the general code's bits, and leaves to that a front that needs swaps or has a small pivot. */
OUT_OF_LINE bool factor_small(const front_parts *f, update_memory memory)
{
    _Alignas(64) cell square[SMALL_SIDE * SMALL_SIDE];
    assemble_square(f, memory, square);
    bool done = false;
    UNROLLED
    for (int side = 1; side <= SMALL_SIDE; side++)
        if (side == f->side)
            done = eliminate_square(side, f, square, update_of(memory, f->front));
    return done;
}

INLINE void solve_lower_column(int side, const front_parts *f, cell *y)
{
    const cell *lower = f->lower;
    const int32_t pivots = f->pivots;
    pack column[SMALL_SIDE];
    get_column(side, column, y);
    UNROLLED
    for (int k = 0; k < side; k++) {
        put(y + k, column[k]);
        if (k < pivots)
            apply_pivot(side, k, column, lower);
    }
}

OUT_OF_LINE void solve_small_lower(const front_parts *f, cell *y)
{
    UNROLLED
    for (int side = 1; side <= SMALL_SIDE; side++)
        if (side == f->side)
            solve_lower_column(side, f, y);
}

INLINE void solve_upper_column(int pivots, const front_parts *f, const cell *y, cell *x)
{
    const int32_t *steps = f->tables->update_steps + f->front->start;
    const cell *upper = f->upper, *lower = f->lower;
    const ptrdiff_t side = f->side;
    pack column[SMALL_SIDE];
    get_column(pivots, column, y);
    for (int32_t j = 0; j < side - pivots; j++, upper += pivots) {
        const pack known = get(x + steps[j]);
        UNROLLED
        for (int i = 0; i < pivots; i++)
            column[i] = minus_product(column[i], get(upper + i), known);
    }
    x += f->front->first;
    UNROLLED
    for (int k = pivots - 1; k >= 0; k--) {
        const pack found = product(column[k], reciprocal(get(lower + k * side + k)));
        put(x + k, found);
        UNROLLED
        for (int i = 0; i < k; i++)
            column[i] = minus_product(column[i], get(lower + k * side + i), found);
    }
}

/* For few pivots. It reads the later steps from the group's `x`, and stores its own there. */
OUT_OF_LINE void solve_small_upper(const front_parts *f, const cell *y, cell *x)
{
    UNROLLED
    for (int pivots = 1; pivots <= SMALL_SIDE; pivots++)
        if (pivots == f->pivots)
            solve_upper_column(pivots, f, y, x);
}

#endif
