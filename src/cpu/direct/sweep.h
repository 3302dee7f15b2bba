/* Substitution, front by front. The factors are always read down their columns. */
#ifndef SHEAF_CPU_DIRECT_SWEEP_H
#define SHEAF_CPU_DIRECT_SWEEP_H

#include "cpu/direct/eliminate.h"

INLINE void apply_swaps(const front_parts *f, cell *y, bool undoing)
{
    const int32_t *distances = (const int32_t *)f->swaps;
    int32_t any = 0;
    for (ptrdiff_t k = 0; k < (ptrdiff_t)f->pivots * WIDTH; k += WIDTH)
        for (int l = 0; l < WIDTH; l++)
            any |= distances[k + l];
    for (int32_t done = 0; RARELY(any) && done < f->pivots; done++) {
        const int32_t k = undoing ? f->pivots - 1 - done : done;
        for (int l = 0; l < WIDTH; l++)
            swap_lanes(y + k, y + k + f->swaps[k].lanes[l], l);
    }
}

INLINE void copy_cells(cell *to, const cell *from, int32_t count)
{
    for (int32_t i = 0; i < count; i += RUN)
        put_run(to + i, get_run(from + i, count - i), count - i);
}

/* `work` and `b` are the group's. */
INLINE void gather_forward(const front_parts *f, cell *work, const cell *b, bool swapping)
{
    cell *y = work + front_row(f->front);
    copy_cells(y, b + f->front->first, f->pivots);
    for (int32_t i = 0; i < f->updates; i += RUN)
        put_run(y + f->pivots + i, zeros(), f->updates - i);
    const front *fronts = f->tables->fronts;
    const int32_t own = (int32_t)(f->front - fronts);
    FOR_EACH_CHILD (child, fronts, own) {
        const int32_t *places = f->tables->parent_places + fronts[child].start;
        const cell *terms = work + front_row(&fronts[child]) + fronts[child].pivots;
        for (int32_t i = 0; i < fronts[child].updates; i++)
            add_to(y + places[i], terms + i);
    }
    if (swapping)
        apply_swaps(f, y, false);
}

INLINE pack over_pivot(const front_parts *f, int32_t k, pack x)
{
    return product(x, reciprocal(get(in_lower(f, k, k))));
}

/* y −= A·x */
INLINE void subtract_image(cell *y, const cell *a, ptrdiff_t a_step, const cell *x, int32_t rows,
                           int32_t depth)
{
    if (rows && depth)
        subtract_columns(1, &(block_product){y, a, x, 0, a_step, 0, rows, 1, .depth = depth}, 0);
}

OUT_OF_LINE void solve_lower(const front_parts *f, cell *y)
{
    for (int32_t first = 0; first < f->pivots; first += SWEEP_COLUMNS) {
        const int32_t end = min32(first + SWEEP_COLUMNS, f->pivots);
        for (int32_t k = first; k < end; k++) {
            if (f->wave->positive)
                put(y + k, over_pivot(f, k, get(y + k)));
            subtract_multiple(y + k + 1, in_lower(f, k + 1, k), get(y + k), end - k - 1);
        }
        subtract_image(y + end, in_lower(f, end, first), f->side, y + first, f->side - end, end - first);
    }
}

OUT_OF_LINE void solve_upper(const front_parts *f, cell *y)
{
    const int32_t stride = f->pivots <= TILE_RUNS * RUN ? f->updates : SWEEP_COLUMNS;
    for (int32_t j = 0; j < f->updates; j += stride)
        subtract_image(y, f->upper + (ptrdiff_t)j * f->pivots, f->pivots, y + f->pivots + j, f->pivots,
                       min32(stride, f->updates - j));
    for (int32_t end = f->pivots; end > 0; end -= SWEEP_COLUMNS) {
        const int32_t first = max32(end - SWEEP_COLUMNS, 0);
        for (int32_t k = end - 1; k >= first; k--) {
            const pack x = over_pivot(f, k, get(y + k));
            put(y + k, x);
            subtract_multiple(y + first, in_lower(f, first, k), x, k - first);
        }
        subtract_image(y, in_lower(f, 0, first), f->side, y + first, first, end - first);
    }
}

OUT_OF_LINE void solve_upper_transposed(const front_parts *f, cell *y)
{
    for (int32_t k = 0; k < f->pivots; k++)
        put(y + k, over_pivot(f, k, minus(get(y + k), sum_of_products(in_lower(f, 0, k), y, k, false))));
    cell *tail = y + f->pivots;
    for (ptrdiff_t j = 0; j < f->updates; j++)
        put(tail + j, minus(get(tail + j), sum_of_products(f->upper + j * f->pivots, y, f->pivots, false)));
}

/* If positive, with the adjoint. */
OUT_OF_LINE void solve_lower_transposed(const front_parts *f, cell *y)
{
    const bool positive = f->wave->positive;
    for (int32_t k = f->pivots - 1; k >= 0; k--) {
        const pack x =
            minus(get(y + k), sum_of_products(in_lower(f, k + 1, k), y + k + 1, f->side - k - 1, positive));
        put(y + k, positive ? over_pivot(f, k, x) : x);
    }
}

static void sweep_front(const sweep_task *task, const front_parts *f, int64_t column)
{
    const wave *w = &task->wave;
    cell *work = (cell *)task->work + column * w->front_rows + f->group->front_row,
         *y = work + front_row(f->front);
    const int64_t corner = column * w->rows + f->group->row;
    if (!task->backward) {
        gather_forward(f, work, (const cell *)task->b + corner, !w->positive && !task->transposed);
        if (task->part == SWEEP_WHOLE)
            (task->transposed       ? solve_upper_transposed
             : is_small(f, f->side) ? solve_small_lower
                                    : solve_lower)(f, y);
        return;
    }
    cell *x = (cell *)task->x + corner;
    if (is_small(f, f->pivots) && !task->transposed) {
        solve_small_upper(f, y, x);
        return;
    }
    const int32_t *steps = f->tables->update_steps + f->front->start;
    for (int32_t i = 0; i < f->updates && task->part != SWEEP_AFTER; i++)
        put(y + f->pivots + i, get(x + steps[i]));
    if (task->part == SWEEP_BEFORE)
        return;
    if (task->part == SWEEP_WHOLE)
        (task->transposed || w->positive ? solve_lower_transposed : solve_upper)(f, y);
    if (task->transposed)
        apply_swaps(f, y, true);
    copy_cells(x + f->front->first, y, f->pivots);
}

static void run_sweep(const void *untyped, const share *work)
{
    const sweep_task *task = untyped;
    const int32_t first = piece_start(task->columns, work->piece, work->pieces);
    const int32_t end = piece_start(task->columns, work->piece + 1, work->pieces);
    for (const front_job *j = task->stage.jobs + work->first; j < task->stage.jobs + work->end; j++) {
        if (task->active && !task->active[j->group])
            continue;
        for (int32_t done = 0; done <= j->last - j->first; done++) {
            const front_parts f =
                parts_of(&task->wave, j->group, task->backward ? j->last - done : j->first + done);
            if (!task->backward)
                warm_later_factors(&f);
            for (int32_t column = first; column < end; column++)
                sweep_front(task, &f, column);
        }
    }
}

#endif
