/* A stack is LANES matrices of one shape in scratch, column-major, each entry a pack with one matrix in each
 * lane. Scalar algorithms run on it unchanged, with no shuffles and no partly filled vectors. */
#ifndef SHEAF_CPU_SIMD_STACK_H
#define SHEAF_CPU_SIMD_STACK_H

#include "cpu/simd/schedule.h"
#include "cpu/simd/transfer.h"

enum { PACK_REALS = PARTS * LANES, PACK_BYTES = PACK_REALS * REAL_BYTES };

/* Cores with 64-byte vectors have second-level caches for groups of twice the tuned sizes. */
enum { GROUP_SCALE = VECTOR_BYTES == 64 ? 2 : 1, GROUP_BYTES = GROUP_SCALE * LANE_BYTES };

/* Marks an outer loop, which is unrolled where the order is a constant. */
#define UNROLLED_IF_TINY UNROLLED

/* Returns function(n, ...), with a constant for n, if n is from 2 to TINY_ORDER. */
enum { TINY_ORDER = 4 };
#define RETURN_IF_TINY(n, function, ...)                                                                     \
    switch (n) {                                                                                             \
    case 2:                                                                                                  \
        return function(2, __VA_ARGS__);                                                                     \
    case 3:                                                                                                  \
        return function(3, __VA_ARGS__);                                                                     \
    case 4:                                                                                                  \
        return function(4, __VA_ARGS__);                                                                     \
    default:                                                                                                 \
        break;                                                                                               \
    }

/* Columns a large power of two apart would share a few sets of the cache. */
INLINE matrix stack_at(real *data, int32_t rows, int32_t cols)
{
    const ptrdiff_t height = rows * PACK_BYTES % 1024 ? rows : rows + 1;
    return (matrix){data, PACK_REALS, height * PACK_REALS, LANES, rows, cols};
}

INLINE size_t stack_bytes(int32_t rows, int32_t cols)
{
    return (size_t)(rows + 1) * cols * PACK_BYTES;
}

/* Whether stacks of this size in all stay in the cache, with room for a list of packs beside them. */
INLINE bool fits_lanes(int32_t rows, int64_t cols)
{
    return rows > 0 && rows <= LANE_ORDER && cols > 0 && cols <= GROUP_BYTES &&
           rows * cols * PACK_BYTES <= GROUP_BYTES;
}

/* `bytes`, or what a group may take if that is more. Only columns of 1024 bytes or more are padded. */
INLINE size_t or_lane_scratch(size_t bytes)
{
    const size_t most = GROUP_BYTES + GROUP_BYTES / 1024 * PACK_BYTES + 4 * LANE_ORDER * PACK_BYTES;
    return bytes > most ? bytes : most;
}

INLINE pack get(const real *place)
{
    return load_pack(place, LANES);
}

INLINE void put(real *place, pack x)
{
    store_pack(place, LANES, x);
}

/* Moves operand `o` of the group, which has the stack's sizes, or only a triangle of it. */
INLINE void move_stack(direction way, const matrix *stack, const group *g, int o, part moved)
{
    real *lines[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lines[l] = g->data[o][l];
    const ptrdiff_t row_step = g->shapes[o].row_step, col_step = g->shapes[o].col_step;
    const int32_t rows = stack->rows, cols = stack->cols;
    if (moved == PART_ALL && row_step == 1 &&
        (cols == 1 || (col_step == rows && stack->col_step == rows * PACK_REALS))) {
        move_across(way, lines, 0, rows * cols, stack->data, PACK_REALS, LANES);
    } else if (row_step == 1) {
        UNROLLED_IF_TINY
        for (int32_t j = 0; j < cols; j++) {
            int32_t first = 0, end = rows;
            clip_to_part(transposed_part(moved), j, &first, &end);
            move_across(way, lines, (j * col_step + first) * PARTS, end - first, address(stack, first, j),
                        PACK_REALS, LANES);
        }
    } else {
        UNROLLED_IF_TINY
        for (int32_t i = 0; i < rows; i++) {
            int32_t first = 0, end = cols;
            clip_to_part(moved, i, &first, &end);
            move_across(way, lines, (i * row_step + first) * PARTS, end - first, address(stack, i, first),
                        stack->col_step, LANES);
        }
    }
}

OUT_OF_LINE void load_any_stack(const matrix *stack, const group *g, int o, part moved)
{
    const matrix copy = *stack;
    move_stack(INWARD, &copy, g, o, moved);
}

OUT_OF_LINE void store_any_stack(const matrix *stack, const group *g, int o, part moved)
{
    const matrix copy = *stack;
    move_stack(OUTWARD, &copy, g, o, moved);
}

/* Here and in the other kernels for lanes, `tiny` tells that the sizes are constants. */
INLINE void load_stack(bool tiny, const matrix *stack, const group *g, int o, part moved)
{
    if (tiny)
        move_stack(INWARD, stack, g, o, moved);
    else
        load_any_stack(stack, g, o, moved);
}

INLINE void store_stack(bool tiny, const matrix *stack, const group *g, int o, part moved)
{
    if (tiny)
        move_stack(OUTWARD, stack, g, o, moved);
    else
        store_any_stack(stack, g, o, moved);
}

INLINE void conjugate_stack(const matrix *stack, part changed)
{
    for (int32_t j = 0; IS_COMPLEX && j < stack->cols; j++) {
        int32_t first = 0, end = stack->rows;
        clip_to_part(transposed_part(changed), j, &first, &end);
        for (int32_t i = first; i < end; i++)
            put(address(stack, i, j), conjugate(get(address(stack, i, j))));
    }
}

INLINE void scale_stack(const matrix *stack, scalar factor)
{
    for (int32_t j = 0; (factor.re != 1 || factor.im != 0) && j < stack->cols; j++)
        for (int32_t i = 0; i < stack->rows; i++)
            put(address(stack, i, j), product(broadcast(factor), get(address(stack, i, j))));
}

INLINE void set_identity_stack(const matrix *stack)
{
    for (int32_t j = 0; j < stack->cols; j++)
        for (int32_t i = 0; i < stack->rows; i++)
            put(address(stack, i, j), i == j ? broadcast((scalar){1, 0}) : zeros());
}

/* The lanes where x is at most `least`, infinite or NaN. */
INLINE unsigned lanes_outside(vector x, real least)
{
    return ALL_LANES & ~mask_bits(GREATER(x, splat(least)) & GREATER(splat(INFINITY), x));
}

INLINE void report_success(const report *r, const group *g)
{
    if (r->continued)
        return;
    UNROLLED
    for (int l = 0; l < LANES; l++)
        r->info[g->members[l]] = 0;
}

#endif
