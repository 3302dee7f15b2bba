/* Steps 1 and 2 of steps/doubt.h for one matrix, and the examine kernel. */
#ifndef SHEAF_CPU_FACTOR_EXAMINE_H
#define SHEAF_CPU_FACTOR_EXAMINE_H

#include "cpu/factor/probe.h"
#include "steps/examine.h"
#include "steps/growth.h"

/* L and U in one matrix, or Cholesky's U alone. */
typedef struct factors_at {
    matrix entries;
    const int32_t *pivots; /* of LU, counted from `base` */
    int32_t base;
    bool conjugated; /* the U of A = Uᴴ·U is the conjugate of what is stored */
} factors_at;

static size_t doubting_bytes(int32_t order)
{
    return probe_bytes(order) + (size_t)examining_bytes(order, IS_COMPLEX);
}

static bool has_growth(const member *a, const matrix *u)
{
    const real shrink = (real)1 / (real)growth_limit(u->rows);
    for (int32_t k = FIRST_GROWING_PIVOT; k < u->rows; k++) {
        const real least = scalar_magnitude(entry(u, k, k)) * shrink;
        if (RARELY(least > scalar_magnitude(entry(u, 0, k))) && column_is_under(a, k, least))
            return true;
    }
    return false;
}

INLINE factored_system system_of(const solve_task *t, const member *a, const factors_at *f, char *scratch)
{
    factored_system s = system_in(scratch, a, t, 1);
    s.upper = make_grid(f->entries.data, f->entries.row_step, f->entries.col_step, f->entries.im);
    s.upper.conjugated = f->conjugated;
    s.lower = t->positive ? grid_adjoint(s.upper) : s.upper;
    return s;
}

INLINE void trace_origins(const factored_system *s, const factors_at *f)
{
    for (int32_t i = 0; i < s->order; i++)
        s->rows[i] = i;
    for (int32_t i = 0; f->pivots && i < s->order; i++)
        swap_numbers(s->rows, i, f->pivots[i] - f->base);
}

OUT_OF_LINE __attribute__((flatten)) bool rows_pass(const solve_task *t, const member *a, const factors_at *f,
                                                    char *scratch)
{
    if (t->positive)
        return true;
    const factored_system s = system_of(t, a, f, scratch);
    const pivot_survey survey = survey_pivots(&s);
    if (!has_suspect_row(&s, a, survey))
        return true;
    trace_origins(&s, f);
    return !has_outstanding_row(&s, a, survey);
}

OUT_OF_LINE __attribute__((flatten)) int32_t
examine_closely(const solve_task *t, const member *a, const member *x, const factors_at *f, char *scratch)
{
    const factored_system s = system_of(t, a, f, scratch);
    trace_origins(&s, f);
    return examine_factors(&s, t->goal, x);
}

/* Turns the factorization's failure, or 0, into the solve's failure or doubt. */
static int32_t judge_pivots(const solve_task *t, const member *a, const matrix *u, int32_t failure)
{
    if (t->positive && failure > 0 && !isfinite(*address(u, failure - 1, failure - 1)))
        failure = SHEAF_INFO_NOT_FINITE;
    if (failure)
        return doubt_after(failure, a->rows, t->positive, IS_DOUBLE);
    return !t->positive && has_growth(a, u) ? doubt_about(a->rows) : 0;
}

static size_t examine_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t n = min32(rows, cols);
    return doubting_bytes(n) + packed_bytes(LANES, n) + packed_bytes(n, 1) +
           round_up(n * (ptrdiff_t)sizeof(divisor), 64);
}

/* The probe by itself, for factors that are no packed copy. */
static bool passes_alone(const matrix *u, bool positive, char *scratch)
{
    const matrix z = take_packed(&scratch, u->rows, 1), turned = upside_down(&z);
    divisor *up = take(&scratch, u->rows * sizeof *up);
    const triangle backward = {reversed(u), up, false};
    lookahead idle;
    clear_lookahead(&idle);
    invert_diagonal(up, &backward.entries, false);
    clear_packed(&z);
    start_probe(&z, 0);
    substitute(&backward, &turned, 0, &idle);
    return passes_probe(u, false, &z, up, positive, scratch);
}

static void examine_member(const examine_task *e, int64_t i, char *scratch)
{
    const solve_task *t = &e->task;
    const member a = view_member(&t->a, i), x = view_member(&t->x, i), factored = view_member(&e->factors, i);
    if (e->trusted)
        e->trusted[i] = 1;
    if (a.skipped || !solve_matches(&a, &x, t->goal))
        return;
    const matrix factors = matrix_of(&factored);
    int32_t *pivots = t->positive ? NULL : (int32_t *)view_member(&e->pivots, i).data,
            *info = &t->report.info[i];
    const factors_at f = {t->positive ? transposed(&factors) : factors, pivots, 1, t->positive};
    int32_t failure = e->what != OWN_FACTORS ? *e->verdict : *info > 0 ? *info - t->report.base : *info;
    if (e->what != SHARED_FACTORS_FOR_EACH) {
        failure = judge_pivots(t, &a, &f.entries, failure);
        if (!failure && !(passes_alone(&f.entries, t->positive, scratch) && rows_pass(t, &a, &f, scratch)))
            failure = UNCLEARED;
    }
    if (e->what == SHARED_FACTORS) {
        *e->verdict = failure;
        return;
    }
    if (failure == UNCLEARED)
        failure = examine_closely(t, &a, &x, &f, scratch);
    *info = failure > 0 ? failure + t->report.base : failure;
    e->trusted[i] = !is_doubt(failure);
    if (!is_doubt(failure) || e->what != OWN_FACTORS)
        return;
    fill(&factors, PART_ALL, 0);
    for (int32_t j = 0; j < a.rows; j++) {
        set_entry(&factors, j, j, (scalar){1, 0});
        if (pivots)
            pivots[j] = j + 1;
    }
}

static void run_examine(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        examine_member(task, i, work->scratch);
}

#endif
