/* The vectors of a wave: their ways in and out, and what GMRES needs. */
#ifndef SHEAF_CPU_DIRECT_VECTORS_H
#define SHEAF_CPU_DIRECT_VECTORS_H

#include "cpu/direct/strips.h"

static void exchange_column(const exchange_task *task, const strip_parts *at, int32_t column)
{
    cell *own = column_in(&task->wave, at, task->vector, column);
    if (task->passage == PASS_PROBE) {
        for (int32_t i = at->first; i < at->end; i++)
            put(own + i, broadcast((scalar){probe_entry(i), 0}));
        return;
    }
    const bool inward = task->passage == PASS_IN, by_rows = inward != task->transposed;
    const int32_t *order = by_rows ? at->tables->row_order : at->tables->col_order,
                  systems = at->group->systems;
    const real_cell *scales = by_rows ? at->row_scales : at->col_scales;
    const vector sign = conjugating(task->conjugated);
    real spare[PARTS] = {0};
    const outer_columns outer = columns_of(&task->outer, at->group->member, systems,
                                           task->first_column + column, at->tables->rows, spare);
    const outer_columns later =
        next_columns(&task->outer, at->group->member, task->first_column + column, at->tables->rows, spare);
    for (int32_t i = at->first; i < at->end; i++) {
        ask_for_row(&later, i);
        ask_for(scales + i + lead_of(at->tables->rows));
        if (inward) {
            put(own + i, with_sign(scaled(gather(&outer, order[i]), get_real(&scales[i])), sign));
            continue;
        }
        cell x;
        put(&x, with_sign(scaled(get(own + i), get_real(&scales[i])), sign));
        for (int l = 0; l < min32(systems, WIDTH); l++)
            store_scalar(outer.starts[l] + order[i] * outer.steps[l], 1, lane_of(&x, l));
    }
}

static void run_exchange(const void *untyped, const share *work)
{
    const exchange_task *task = untyped;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(&task->wave, s);
        for (int32_t column = 0; column < task->columns; column++)
            exchange_column(task, &at, column);
    }
}

/* The sum of conj(a)·b / units². */
static pack sum_in_units(const cell *a, const cell *b, const real_cell *units, int32_t count)
{
    pack sum = zeros();
    for (int32_t i = 0; i < count; i++) {
        const vector factor = 1 / get_real(units + i);
        sum = plus_product(sum, conjugate(scaled(get(a + i), factor)), scaled(get(b + i), factor));
    }
    return sum;
}

static void run_dot(const void *untyped, const share *work)
{
    const dot_task *task = untyped;
    const wave *w = &task->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        for (int32_t column = 0; column < task->columns && is_active(w, task->active, s); column++) {
            const cell *a = column_in(w, &at, task->a, column) + at.first,
                       *b = column_in(w, &at, task->b, column) + at.first;
            const int32_t count = at.end - at.first;
            const pack sum =
                task->units
                    ? sum_in_units(a, b, real_column_in(w, &at, task->units, column) + at.first, count)
                    : sum_of_products(a, b, count, true);
            for (int l = 0; l < WIDTH; l++)
                task->sums[(column * w->strip_count + s) * WIDTH + l] = (sheaf_scalar){sum.re[l], sum.im[l]};
        }
    }
}

/* A term that is left out is −0, which changes no sum's bits. A real weight keeps the parts apart. */
INLINE pack weighted(pack weight, pack x)
{
    const pack term = IS_COMPLEX
                          ? choose_pack(EQUAL(weight.im, splat(0)), scaled(x, weight.re), product(x, weight))
                          : scaled(x, weight.re);
    return choose_pack(EQUAL(magnitude(weight), splat(0)), (pack){-splat(0), -splat(0)}, term);
}

static void run_combine(const void *untyped, const share *work)
{
    const combine_task *task = untyped;
    const wave *w = &task->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        for (int64_t column = 0; column < task->columns && is_active(w, task->active, s); column++) {
            const weight_pair *given = task->weights + (column * w->group_count + w->strips[s].group) * WIDTH;
            cell of_a, of_b;
            for (int l = 0; l < WIDTH; l++) {
                set_lane(&of_a, l, (scalar){(real)given[l].of_a.re, (real)given[l].of_a.im});
                set_lane(&of_b, l, (scalar){(real)given[l].of_b.re, (real)given[l].of_b.im});
            }
            const cell *a = column_in(w, &at, task->a, column), *b = column_in(w, &at, task->b, column);
            cell *sum = column_in(w, &at, task->sum, column);
            for (int32_t i = at.first, left = at.end - i; left > 0; i += RUN, left -= RUN)
                put_run(sum + i,
                        plus(weighted(get(&of_a), get_run(a + i, left)),
                             weighted(get(&of_b), get_run(b + i, left))),
                        left);
        }
    }
}

#endif
