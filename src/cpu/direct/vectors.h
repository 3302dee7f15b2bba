/* The vectors of a wave: their ways in and out, residuals, and what GMRES needs. */
#ifndef SHEAF_CPU_DIRECT_VECTORS_H
#define SHEAF_CPU_DIRECT_VECTORS_H

#include "cpu/direct/strips.h"

INLINE cell *column_in(const wave *w, const strip_parts *at, const void *array, int64_t column)
{
    return (cell *)array + column * w->rows + at->group->row;
}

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

typedef struct lane_norms {
    vector residual, matrix, solution, right_side;
} lane_norms;

INLINE void raise_norms(lane_norms *most, lane_norms row)
{
    *most = (lane_norms){maximum(row.residual, most->residual), maximum(row.matrix, most->matrix),
                         maximum(row.solution, most->solution), maximum(row.right_side, most->right_side)};
}

INLINE error_norms norms_in_lane(const lane_norms *norms, int l)
{
    return (error_norms){norms->residual[l], norms->matrix[l], norms->solution[l], norms->right_side[l]};
}

static void find_residual(const residual_task *task, const strip_parts *at, int32_t column,
                          lane_error *measures)
{
    const wave *w = &task->wave;
    const line_list rows = task->transposed ? at->tables->by_cols : at->tables->by_rows;
    const real_cell *of_equations = task->transposed ? at->col_scales : at->row_scales;
    const real_cell *of_unknowns = task->transposed ? at->row_scales : at->col_scales;
    const cell *b = task->b ? column_in(w, at, task->b, column) : NULL,
               *x = column_in(w, at, task->x, column);
    cell *residual = column_in(w, at, task->residual, column);
    const cell *later_entries = at->entries + lead_of(rows.starts[at->tables->rows]);
    lane_norms norms = {splat(0), splat(0), splat(0), splat(0)}, plain = norms;
    vector residual_marks = splat(0), right_marks = splat(0);
    for (int32_t i = at->first; i < at->end; i++) {
        const pack right = b ? get(b + i) : zeros();
        pack r = right;
        vector sum = splat(0), plain_sum = splat(0);
        for (int32_t t = rows.starts[i], end = rows.starts[i + 1]; t < end; t++) {
            ask_for(later_entries + t);
            const pack a = get(&at->entries[rows.entries[t]]);
            r = minus_product(r, a, get(x + rows.others[t]));
            sum += larger_part(a);
            plain_sum = multiply_add(larger_part(a), inverse_power(get_real(&of_unknowns[rows.others[t]])),
                                     plain_sum);
        }
        put(residual + i, r);
        ask_for(of_unknowns + i + lead_of(at->tables->rows));
        const lane_norms row = {magnitude(r), sum, larger_part(get(x + i)), larger_part(right)};
        const vector back = inverse_power(get_real(&of_equations[i]));
        raise_norms(&norms, row);
        raise_norms(&plain, (lane_norms){row.residual * back, plain_sum * back,
                                         row.solution * get_real(&of_unknowns[i]), row.right_side * back});
        residual_marks = mark_not_finite(residual_marks, r);
        right_marks = mark_not_finite(right_marks, right);
    }
    norms.residual += residual_marks;
    norms.right_side += right_marks;
    for (int l = 0; l < WIDTH; l++)
        measures[l] = (lane_error){norms_in_lane(&norms, l), norms_in_lane(&plain, l)};
}

static void run_residual(const void *untyped, const share *work)
{
    const residual_task *task = untyped;
    const wave *w = &task->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        for (int32_t column = 0; column < task->columns && is_active(w, task->active, s); column++)
            find_residual(task, &at, column, task->measures + (column * w->strip_count + s) * WIDTH);
    }
}

static void run_dot(const void *untyped, const share *work)
{
    const dot_task *task = untyped;
    const wave *w = &task->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        for (int32_t column = 0; column < task->columns && is_active(w, task->active, s); column++) {
            const pack sum =
                sum_of_products(column_in(w, &at, task->a, column) + at.first,
                                column_in(w, &at, task->b, column) + at.first, at.end - at.first, true);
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
