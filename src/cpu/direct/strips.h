/* What the kernels that go by strips of rows share. */
#ifndef SHEAF_CPU_DIRECT_STRIPS_H
#define SHEAF_CPU_DIRECT_STRIPS_H

#include "cpu/direct/cell.h"

typedef struct strip_parts {
    const group *group;
    const pattern_tables *tables;
    int32_t first, end;
    cell *entries;
    real_cell *row_scales, *col_scales;
} strip_parts;

INLINE strip_parts strip_of(const wave *w, int64_t s)
{
    const group *g = &w->groups[w->strips[s].group];
    return (strip_parts){g,
                         &w->patterns[g->pattern],
                         w->strips[s].first,
                         w->strips[s].end,
                         (cell *)w->entries + g->entry,
                         (real_cell *)w->row_scales + g->row,
                         (real_cell *)w->col_scales + g->row};
}

INLINE cell *column_in(const wave *w, const strip_parts *at, const void *array, int64_t column)
{
    return (cell *)array + column * w->rows + at->group->row;
}

INLINE real_cell *real_column_in(const wave *w, const strip_parts *at, const void *array, int64_t column)
{
    return (real_cell *)array + column * w->rows + at->group->row;
}

INLINE bool is_active(const wave *w, const bool *active, int64_t s)
{
    return !active || active[w->strips[s].group];
}

/* A column of each of a group's members. One that lacks it has a single number, `spare`, in its place. */
typedef struct outer_columns {
    real *starts[WIDTH];
    ptrdiff_t steps[WIDTH];
    unsigned absent;
    bool contiguous;
} outer_columns;

INLINE outer_columns columns_of(const view *v, int64_t first, int32_t systems, int32_t column, int32_t rows,
                                real *spare)
{
    outer_columns c = {.contiguous = true};
    for (int l = 0; l < WIDTH; l++) {
        const member m = view_member(v, first + min32(l, systems - 1));
        const bool present = column < m.cols && m.rows == rows;
        c.starts[l] = present ? (real *)m.data + (ptrdiff_t)column * m.col_step * PARTS : spare;
        c.steps[l] = present ? (ptrdiff_t)m.row_step * PARTS : 0;
        c.contiguous &= c.steps[l] == PARTS;
        c.absent |= (unsigned)!present << l;
    }
    return c;
}

/* A small group's numbers are used in no order that the processor can foresee. So each step of a kernel asks
 * for as much of the next group's, which follow them in memory. */

INLINE void ask_for(const void *memory)
{
    __builtin_prefetch(memory, 0, 2);
}

/* In cells; 0 for a large group. */
INLINE ptrdiff_t lead_of(int32_t cells)
{
    return cells * (int64_t)sizeof(cell) <= GROUP_LEAD_BYTES ? cells : 0;
}

INLINE outer_columns next_columns(const view *v, int64_t first, int32_t column, int32_t rows, real *spare)
{
    const int64_t next = lead_of(rows) && first + WIDTH < v->count ? first + WIDTH : first;
    return columns_of(v, next, (int32_t)min64(WIDTH, v->count - next), column, rows, spare);
}

INLINE void ask_for_row(const outer_columns *c, uint32_t row)
{
    ask_for(c->starts[row % WIDTH] + row * c->steps[row % WIDTH]);
}

INLINE pack gather(const outer_columns *c, ptrdiff_t row)
{
#define REAL_OF(l) c->starts[(l) % WIDTH][row * STEP_OF(l)]
#define IMAGINARY_OF(l) c->starts[(l) % WIDTH][row * STEP_OF(l) + IS_COMPLEX]
#define STEP_OF(l) PARTS
    if (c->contiguous)
        return (pack){{EACH_LANE(REAL_OF)}, IS_COMPLEX ? (vector){EACH_LANE(IMAGINARY_OF)} : splat(0)};
#undef STEP_OF
#define STEP_OF(l) c->steps[(l) % WIDTH]
    return (pack){{EACH_LANE(REAL_OF)}, IS_COMPLEX ? (vector){EACH_LANE(IMAGINARY_OF)} : splat(0)};
}

INLINE vector larger_part(pack x)
{
    return IS_COMPLEX ? maximum(absolute(x.re), absolute(x.im)) : absolute(x.re);
}

/* For powers of 2 whose inverses are normal numbers too. */
INLINE vector inverse_power(vector x)
{
    return (vector)((int_vector)splat(1) - (int_vector)x + (int_vector)splat(1));
}

#endif
