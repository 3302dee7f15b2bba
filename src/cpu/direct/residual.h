/* A residual, and in the same pass all that its backward errors need. */
#ifndef SHEAF_CPU_DIRECT_RESIDUAL_H
#define SHEAF_CPU_DIRECT_RESIDUAL_H

#include "cpu/direct/strips.h"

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

/* It is b if a is NaN. */
INLINE vector lesser(vector a, vector b)
{
    return choose(GREATER(b, a), a, b);
}

/* What a row's residual is divided by. Underflow and overflow must not hide an error, nor make one up. */
INLINE vector unit_of(vector terms)
{
    return lesser(terms + REAL_MIN, splat(REAL_MAX));
}

typedef struct lane_floors {
    vector scaled, plain;
    real share, tiny;
} lane_floors;

INLINE lane_floors floors_of(const residual_task *task, const strip_parts *at, int64_t column)
{
    const wave *w = &task->wave;
    const row_floors *f = &task->floors;
    const solution_norms *norms = f->norms + (column * w->group_count + (at->group - w->groups)) * WIDTH;
    real_cell of_scaled, of_plain;
    for (int l = 0; l < WIDTH; l++) {
        of_scaled.lanes[l] = (real)norms[l].scaled;
        of_plain.lanes[l] = (real)norms[l].plain;
    }
    return (lane_floors){get_real(&of_scaled), get_real(&of_plain), (real)f->share,
                         (real)fmin(f->per_row * at->tables->rows, f->most)};
}

INLINE void find_residual(const residual_task *task, const strip_parts *at, int32_t column, bool has_floors,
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
    const lane_floors floors = has_floors ? floors_of(task, at, column) : (lane_floors){.share = 0};
    lane_norms norms = {splat(0), splat(0), splat(0), splat(0)}, plain = norms;
    vector residual_marks = splat(0), right_marks = splat(0), strict = splat(0), lenient = splat(0);
    for (int32_t i = at->first; i < at->end; i++) {
        const pack right = b ? get(b + i) : zeros();
        pack r = right;
        vector sum = splat(0), plain_sum = splat(0), terms = larger_part(right);
        for (int32_t t = rows.starts[i], end = rows.starts[i + 1]; t < end; t++) {
            ask_for(later_entries + t);
            const pack a = get(&at->entries[rows.entries[t]]), unknown = get(x + rows.others[t]);
            r = minus_product(r, a, unknown);
            terms = multiply_add(larger_part(a), larger_part(unknown), terms);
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

        const vector reach = lesser(plain_sum * floors.plain, sum * floors.scaled);
        const vector unit = unit_of(has_floors ? terms + floors.share * reach : terms);
        strict = maximum(row.residual / unit, strict);
        if (!has_floors)
            continue;
        const vector floor = choose(GREATER(terms, floors.tiny * reach), splat(0), reach);
        lenient = maximum(row.residual / unit_of(terms + floor), lenient);
        if (task->units)
            put_real(real_column_in(w, at, task->units, column) + i, unit);
    }
    norms.residual += residual_marks;
    norms.right_side += right_marks;
    for (int l = 0; l < WIDTH; l++)
        measures[l] = (lane_error){norms_in_lane(&norms, l), norms_in_lane(&plain, l), strict[l],
                                   has_floors ? lenient[l] : strict[l]};
}

static void run_residual(const void *untyped, const share *work)
{
    const residual_task *task = untyped;
    const wave *w = &task->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        for (int32_t column = 0; column < task->columns && is_active(w, task->active, s); column++) {
            lane_error *measures = task->measures + (column * w->strip_count + s) * WIDTH;
            if (task->floors.norms)
                find_residual(task, &at, column, true, measures);
            else
                find_residual(task, &at, column, false, measures);
        }
    }
}

#endif
