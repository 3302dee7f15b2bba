/* A front's parts, and adding it up from its entries and its children. */
#ifndef SHEAF_CPU_DIRECT_ASSEMBLE_H
#define SHEAF_CPU_DIRECT_ASSEMBLE_H

#include "cpu/direct/cell.h"

typedef struct front_parts {
    const wave *wave;
    const group *group;
    const pattern_tables *tables;
    const front *front;
    int32_t pivots, updates, side;
    cell *lower, *upper;
    swap_cell *swaps;
} front_parts;

INLINE front_parts parts_of(const wave *w, int32_t g, int32_t f)
{
    const group *owner = &w->groups[g];
    const pattern_tables *tables = &w->patterns[owner->pattern];
    const front *own = &tables->fronts[f];
    const int32_t side = own->pivots + own->updates;
    cell *lower = (cell *)w->factors + owner->factor + own->factor;
    return (front_parts){w,
                         owner,
                         tables,
                         own,
                         own->pivots,
                         own->updates,
                         side,
                         lower,
                         lower + (ptrdiff_t)side * own->pivots,
                         w->positive ? NULL : (swap_cell *)w->swaps + owner->row + own->first};
}

/* The factors lie in the order of the fronts, but small ones are used in no order that the processor can
 * foresee. */
INLINE void warm_later_factors(const front_parts *f)
{
    const int64_t bytes =
        (int64_t)(f->wave->positive ? f->side : f->side + f->updates) * f->pivots * (int64_t)sizeof(cell);
    for (int64_t b = 0; b < bytes && f->side <= FUSED_SIDE; b += 64)
        __builtin_prefetch((const char *)f->lower + FACTOR_LEAD_BYTES + b);
}

/* Where a job's updates lie. */
typedef struct update_memory {
    cell *of_group, *scratch;
} update_memory;

INLINE cell *update_of(update_memory memory, const front *f)
{
    return f->update < 0 ? memory.scratch + ~f->update : memory.of_group + f->update;
}

/* One column of a front: its pivots' rows, and its other rows. */
typedef struct front_column {
    cell *top, *bottom;
} front_column;

INLINE front_column column_of(const front_parts *f, cell *update, ptrdiff_t j)
{
    if (j < f->pivots)
        return (front_column){f->lower + j * f->side, f->lower + j * f->side + f->pivots};
    return (front_column){f->upper + (f->wave->positive ? 0 : (j - f->pivots) * f->pivots),
                          update + (j - f->pivots) * f->updates};
}

INLINE void clear_cells(cell *array, ptrdiff_t length, int32_t first, int32_t end)
{
    const pack zero = held(zeros()); /* else the loop becomes a call, which a small front would feel */
    for (ptrdiff_t e = first * length; INTERLEAVED && e < end * length; e++)
        put(array + e, zero);
    if (!INTERLEAVED && end > first)
        memset(array + first * length, 0, (size_t)((end - first) * length) * sizeof *array);
}

INLINE void add_entries(const front_parts *f, int32_t first, int32_t end)
{
    const entry_place *places = f->tables->places + f->front->first_entry;
    const cell *entries = (const cell *)f->wave->entries + f->group->entry + f->front->first_entry;
    const bool positive = f->wave->positive;
    const int32_t count = f->front->entries;
    for (int32_t e = first_from(&places->col, 2, count, first); e < count && places[e].col < end; e++) {
        const ptrdiff_t i = places[e].row, j = places[e].col;
        if (!positive || i >= j)
            put(f->lower + (j < f->pivots ? i + j * f->side : i + (j + f->updates) * f->pivots),
                get(&entries[e]));
    }
}

/* sums[places[i] − offset] += terms[i]. The places ascend, and in large fronts mostly by 1. */
INLINE void scatter_terms(cell *sums, int32_t offset, const int32_t *places, const cell *terms, int32_t i,
                          int32_t end)
{
    while (!INTERLEAVED && i + RUN <= end) {
        cell *sum = sums + (places[i] - offset);
        if (places[i + RUN - 1] - places[i] == RUN - 1)
            put_run(sum, plus(get_run(sum, RUN), get_run(terms + i, RUN)), RUN);
        else
            for (int k = 0; k < RUN; k++)
                add_to(sums + (places[i + k] - offset), terms + i + k);
        i += RUN;
    }
    for (; i < end; i++)
        add_to(sums + (places[i] - offset), terms + i);
}

INLINE void add_child(const front_parts *f, cell *update, const front *child, const cell *terms,
                      int32_t first, int32_t end)
{
    const int32_t *places = f->tables->parent_places + child->start, count = child->updates,
                  pivots = f->pivots;
    const bool positive = f->wave->positive;
    int32_t among_pivots = 0;
    while (among_pivots < count && places[among_pivots] < pivots)
        among_pivots++;
    for (int32_t j = first_from(places, 1, count, first); j < count && places[j] < end; j++) {
        const front_column sums = column_of(f, update, places[j]);
        const cell *column = terms + (ptrdiff_t)j * count;
        const int32_t top = positive ? j : 0;
        scatter_terms(sums.top, 0, places, column, top, among_pivots);
        scatter_terms(sums.bottom, pivots, places, column, max32(top, among_pivots), count);
    }
}

/* Columns `first` to `end` − 1. */
static void assemble_columns(const front_parts *f, update_memory memory, int32_t first, int32_t end)
{
    cell *update = update_of(memory, f->front);
    const int32_t later = max32(0, first - f->pivots);
    clear_cells(f->lower, f->side, first, min32(end, f->pivots));
    clear_cells(f->upper, f->pivots, later, f->wave->positive ? 0 : end - f->pivots);
    clear_cells(update, f->updates, later, end - f->pivots);
    add_entries(f, first, end);
    const front *fronts = f->tables->fronts;
    const int32_t own = (int32_t)(f->front - fronts);
    FOR_EACH_CHILD (child, fronts, own)
        add_child(f, update, &fronts[child], update_of(memory, &fronts[child]), first, end);
}

/* A few columns at a time stay in the cache from their clearing to their last term. */
__attribute__((unused)) static void run_assemble(const void *untyped, const share *work)
{
    const fronts_task *task = untyped;
    for (const front_job *j = task->stage.jobs + work->first; j < task->stage.jobs + work->end; j++) {
        const front_parts f = parts_of(&task->wave, j->group, j->last);
        const update_memory memory = {(cell *)task->updates + f.group->update, NULL};
        const int32_t end = piece_start(f.side, work->piece + 1, work->pieces);
        const int32_t stride = max32(ASSEMBLY_COLUMNS, ASSEMBLY_BYTES / (int32_t)sizeof(cell) / f.side);
        for (int32_t first = piece_start(f.side, work->piece, work->pieces); first < end; first += stride)
            assemble_columns(&f, memory, first, min32(end, first + stride));
    }
}

#endif
