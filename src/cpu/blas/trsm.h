/* The trsm kernel. B passes through a packed copy, a strip of columns at a time. The triangle is read where
 * it lies; an upper one is read backward, as a lower one. */
#ifndef SHEAF_CPU_BLAS_TRSM_H
#define SHEAF_CPU_BLAS_TRSM_H

#include "cpu/blas/lanes/trsm.h"
#include "cpu/blas/trsv_rows.h"

static size_t trsm_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t n = min32(rows, cols);
    return or_lane_scratch(columns_scratch_bytes(n));
}

static void solve_triangle(job *own, int64_t i, const member *given, const matrix *b, int32_t all_cols)
{
    const trsm_task *t = own->task;
    const matrix whole = matrix_of(given), square = block(&whole, 0, 0, REST, whole.rows), *a = &square;
    char *scratch = own->work->scratch;
    lookahead *ahead = &own->ahead;
    const scalar alpha = {(real)t->alpha.re, (real)t->alpha.im};
    if (alpha.re == 0 && alpha.im == 0) {
        fill(b, PART_ALL, 0);
        return;
    }
    if (suits_columns(a->rows, b->cols) && alpha.re == 1 && alpha.im == 0) {
        const few_columns few = {square, t->lower, t->unit, t->a.conjugated,
                                 distance_to_next(&t->a, given, i, own->work)};
        solve_few_columns(&few, b, a->rows > LANE_ORDER && b->cols == all_cols, scratch);
        return;
    }
    const matrix strip = take_packed(&scratch, b->rows, min32(b->cols, TILE_COLS));
    divisor *divisors = t->unit ? NULL : (divisor *)scratch;
    const triangle lower = {t->lower ? *a : reversed(a), divisors, t->a.conjugated};
    if (divisors)
        invert_diagonal(divisors, &lower.entries, lower.conjugated);

    set_pace(ahead, tile_steps((float)(a->rows * max32(a->rows - TILE_ROWS, 0)) *
                               (float)max32(b->cols, TILE_COLS) / 2));
    for (int32_t j = 0, width; j < b->cols; j += width) {
        stop_point();
        const matrix columns = block(b, 0, j, REST, next_packs(b->cols - j) * LANES);
        width = columns.cols;
        const matrix x = block(&strip, 0, 0, REST, width), ordered = t->lower ? x : upside_down(&x);
        load_packed(&x, &columns, false);
        if (alpha.re != 1 || alpha.im != 0)
            scale_packed(&x, alpha);
        substitute(&lower, &ordered, 0, ahead);
        store_packed(&x, &columns, false);
    }
}

static void trsm_member(job *j, int64_t i)
{
    const trsm_task *t = j->task;
    const member a = view_member(&t->a, i), b = view_member(&t->b, i);
    const range cols = piece_of(j->work, b.cols);
    if (is_empty(&b) || cols.first == cols.end)
        return;
    const matrix all = matrix_of(&b), piece = block(&all, 0, cols.first, REST, cols.end - cols.first);
    if (!trsm_matches(&a, &b, t->partial)) {
        fill(&piece, PART_ALL, NAN);
    } else if (!a.skipped) {
        solve_triangle(j, i, &a, &piece, b.cols);
    }
}

static void run_trsm(const void *task, const share *work)
{
    const trsm_task *t = task;
    const operation op = {{&t->a, &t->b}, trsm_suits_lanes, trsm_group, trsm_member, false};
    run_share(&op, task, work);
}

#endif
