/* The factorization of one front where it lies, in Crout's order: a few pivots at a time, their columns and
 * rows take in all earlier terms. Each lane swaps rows by itself, which a good matching makes rare. */
#ifndef SHEAF_CPU_DIRECT_ELIMINATE_H
#define SHEAF_CPU_DIRECT_ELIMINATE_H

#include "cpu/direct/product.h"
#include "cpu/direct/small.h"

enum { PANEL = INTERLEAVED ? TILE_COLUMNS : RUN < 4 ? 4 : RUN };

INLINE cell *in_lower(const front_parts *f, ptrdiff_t i, ptrdiff_t j)
{
    return f->lower + i + j * f->side;
}

OUT_OF_LINE void swap_pivot_rows(const front_parts *f, int32_t k, int lane)
{
    int32_t best = k;
    for (int32_t i = k + 1; i < f->pivots; i++)
        if (scalar_magnitude(lane_of(in_lower(f, i, k), lane)) >
            scalar_magnitude(lane_of(in_lower(f, best, k), lane)))
            best = i;
    f->swaps[k].lanes[lane] = best - k;
    for (int32_t j = 0; j < f->pivots; j++)
        swap_lanes(in_lower(f, k, j), in_lower(f, best, j), lane);
    for (ptrdiff_t j = 0; j < f->updates; j++)
        swap_lanes(f->upper + k + j * f->pivots, f->upper + best + j * f->pivots, lane);
}

/* For lanes whose pivot is under the bound for a small one. */
OUT_OF_LINE void treat_small_pivots(const front_parts *f, cell *pivot, unsigned lanes)
{
    const pivot_bounds bounds = bounds_here();
    count_lanes(f->wave, f->group, lanes, false);
    for (int l = 0; l < WIDTH; l++) {
        const scalar x = lane_of(pivot, l);
        const real size = scalar_magnitude(x), wanted = (real)bounds.small;
        if (!(size < bounds.tiny))
            continue;
        set_lane(pivot, l, size ? (scalar){x.re / size * wanted, x.im / size * wanted} : (scalar){wanted, 0});
        count_lanes(f->wave, f->group, 1U << l, true);
    }
}

INLINE void bound_pivot(const front_parts *f, cell *pivot)
{
    const unsigned small = lanes_under(magnitude(get(pivot)), bounds_here().small);
    if (RARELY(small))
        treat_small_pivots(f, pivot, small);
}

/* Returns the pivot's inverse. */
INLINE pack take_pivot(const front_parts *f, int32_t k)
{
    cell *pivot = in_lower(f, k, k);
    vector largest = splat(0);
    for (int32_t i = 1; i < f->pivots - k; i += RUN)
        largest = maximum(magnitude(get_run(pivot + i, f->pivots - k - i)), largest);
    const unsigned outdone = outdone_lanes(largest, get(pivot));
    f->swaps[k] = (swap_cell){{0}};
    for (int l = 0; RARELY(outdone) && l < WIDTH; l++)
        if (!INTERLEAVED || outdone >> l & 1)
            swap_pivot_rows(f, k, l);
    bound_pivot(f, pivot);
    return reciprocal(get(pivot));
}

INLINE pack take_positive_pivot(const front_parts *f, int32_t k)
{
    cell *pivot = in_lower(f, k, k);
    vector square = get(pivot).re;
    if (RARELY(~mask_bits(GREATER(square, splat((real)bounds_here().small))) & CELL_LANES)) {
        const mask positive = GREATER(square, splat(0));
        report_fault(f->wave, f->group, ~mask_bits(positive), FAULT_NOT_POSITIVE);
        square = choose(positive, square, splat(1));
        count_lanes(f->wave, f->group, lanes_under(square, bounds_here().small), false);
    }
    const vector root = square_root(square);
    put(pivot, (pack){root, splat(0)});
    return (pack){1 / root, splat(0)};
}

/* Rows `first` to `end` − 1 of U, in `cols` columns that start at `top`. */
INLINE void finish_rows(const front_parts *f, int32_t first, int32_t end, cell *top, ptrdiff_t step,
                        int32_t cols)
{
    if (first && cols)
        subtract_block(&(block_product){top + first, f->lower + first, top, step, f->side, step, end - first,
                                        cols, .depth = first});
    for (int32_t k = first; k < end - 1; k++)
        for (ptrdiff_t j = 0; j < cols; j++)
            subtract_multiple(top + k + 1 + j * step, in_lower(f, k + 1, k), get(top + k + j * step),
                              end - k - 1);
}

static void eliminate(const front_parts *f, cell *update)
{
    const bool positive = f->wave->positive;
    const int32_t pivots = f->pivots, side = f->side;
    for (int32_t first = 0; first < pivots; first += PANEL) {
        const int32_t end = min32(first + PANEL, pivots);
        if (first)
            subtract_block(&(block_product){in_lower(f, first, first), f->lower + first,
                                            positive ? f->lower + first : in_lower(f, 0, first), side, side,
                                            side, side - first, end - first, first, positive});
        for (int32_t k = first; k < end; k++) {
            cell *below = in_lower(f, k + 1, k);
            scale_cells(below, positive ? take_positive_pivot(f, k) : take_pivot(f, k), side - k - 1);
            for (int32_t j = k + 1; j < end; j++)
                subtract_multiple(in_lower(f, k + 1, j), below,
                                  positive ? conjugate(get(in_lower(f, j, k))) : get(in_lower(f, k, j)),
                                  side - k - 1);
        }
        if (!positive) {
            finish_rows(f, first, end, in_lower(f, 0, end), side, pivots - end);
            finish_rows(f, first, end, f->upper, pivots, f->updates);
        }
    }
    subtract_block(&(block_product){update, f->lower + pivots, positive ? f->lower + pivots : f->upper,
                                    f->updates, side, positive ? side : pivots, f->updates, f->updates,
                                    pivots, positive});
}

static void run_factor(const void *untyped, const share *work)
{
    const fronts_task *task = untyped;
    for (const front_job *j = task->stage.jobs + work->first; j < task->stage.jobs + work->end; j++)
        for (int32_t next = j->first; next <= j->last; next++) {
            const front_parts f = parts_of(&task->wave, j->group, next);
            const update_memory memory = {(cell *)task->updates + f.group->update, work->scratch};
            if (is_small(&f, f.side) && factor_small(&f, memory))
                continue;
            warm_later_factors(&f);
            assemble_columns(&f, memory, 0, f.side);
            eliminate(&f, update_of(memory, f.front));
        }
}

/* L is bounded by partial pivoting, so a pivot can still be replaced afterwards. */
__attribute__((unused)) static void run_settle(const void *untyped, const share *work)
{
    const fronts_task *task = untyped;
    for (int64_t j = work->first; j < work->end; j++) {
        const front_parts f = parts_of(&task->wave, task->stage.jobs[j].group, task->stage.jobs[j].last);
        if (task->wave.positive && task->info[j])
            report_fault(f.wave, f.group, 1, FAULT_NOT_POSITIVE);
        for (int32_t k = 0; k < f.pivots; k++) {
            cell *pivot = in_lower(&f, k, k);
            if (task->wave.positive)
                count_lanes(f.wave, f.group,
                            lanes_under(plus_square(splat(0), get(pivot)), bounds_here().small), false);
            else {
                f.swaps[k].lanes[0] = task->pivots[f.group->row + f.front->first + k] - 1 - k;
                bound_pivot(&f, pivot);
            }
        }
    }
}

#endif
