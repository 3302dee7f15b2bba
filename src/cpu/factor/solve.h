/* The fused solve, inverse and determinant. The factors stay in a packed copy, and X passes through another,
 * a strip of columns at a time. */
#ifndef SHEAF_CPU_FACTOR_SOLVE_H
#define SHEAF_CPU_FACTOR_SOLVE_H

#include "cpu/factor/cholesky.h"
#include "cpu/factor/determinant.h"
#include "cpu/factor/examine.h"
#include "cpu/factor/lanes/solve.h"
#include "cpu/factor/lu.h"

static size_t solve_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t n = min32(rows, cols);
    const size_t list = round_up(n * (ptrdiff_t)sizeof(divisor), 64);
    return or_lane_scratch(lu_scratch_bytes(n, n) + packed_bytes(n, TILE_COLS + 1) + 3 * list +
                           doubting_bytes(n));
}

/* A⁻¹ as row swaps and two lower triangles, of which the second acts on X upside down. */
typedef struct factored {
    factors_at factors;
    triangle forward, backward;
} factored;

static bool packed_is_finite(const matrix *packed)
{
    for (int32_t j = 0; j < packed->cols; j += LANES) {
        vector marks = splat(0);
        for (int32_t i = 0; i < packed->rows; i++)
            marks = mark_not_finite(marks, load_pack(address(packed, i, j), packed->im));
        if (marked_lanes(marks) & mask_bits(first_lanes(min32(LANES, packed->cols - j))))
            return false;
    }
    return true;
}

/* Loads the strip with X's columns from j on, or the identity's, and solves for them. The probe's column, if
 * it is not negative, joins in the back substitution. */
static void solve_columns(const factored *f, const matrix *strip, const matrix *columns, int32_t identity_col,
                          int32_t probe_col, lookahead *ahead)
{
    if (identity_col >= 0)
        load_identity(strip, identity_col);
    else
        load_packed(strip, columns, false);
    for (int32_t i = 0; f->factors.pivots && i < strip->rows; i++)
        swap_packed_rows(strip, i, f->factors.pivots[i]);
    substitute(&f->forward, strip, 0, ahead);
    matrix turned = upside_down(strip);
    if (probe_col >= 0) {
        for (int32_t i = 0; probe_col % LANES == 0 && i < strip->rows; i++)
            store_pack(address(strip, i, probe_col), strip->im, zeros());
        start_probe(strip, probe_col);
        turned.cols++;
    }
    substitute(&f->backward, &turned, 0, ahead);
}

/* X = A⁻¹·X, or A⁻¹. Nothing is stored before the probe. Returns the failure or doubt. */
static int32_t apply_factors(const solve_task *t, const factored *f, const member *a, const member *x,
                             char *scratch, lookahead *ahead)
{
    const matrix sides = matrix_of(x), packed = take_packed(&scratch, x->rows, min32(x->cols, TILE_COLS) + 1);
    int32_t j = 0;
    do {
        stop_point();
        const matrix columns = block(&sides, 0, j, REST, next_packs(x->cols - j) * LANES);
        const matrix strip = block(&packed, 0, 0, REST, columns.cols),
                     z = block(&packed, 0, columns.cols, REST, 1);
        solve_columns(f, &strip, &columns, t->goal == GOAL_INVERSE ? j : -1, j ? -1 : columns.cols, ahead);
        if (!j && !(passes_probe(&f->factors.entries, true, &z, f->backward.divisors, t->positive, scratch) &&
                    rows_pass(t, a, &f->factors, scratch))) {
            const int32_t doubt = examine_closely(t, a, x, &f->factors, scratch);
            if (doubt)
                return doubt;
        }
        if (!packed_is_finite(&strip))
            return SHEAF_INFO_NOT_FINITE;
        store_packed(&strip, &columns, false);
        j += columns.cols;
    } while (j < x->cols);
    return 0;
}

/* The packed copy gets U = Lᵀ, so A = Uᵀ·conj(U), and conj(A) = Uᴴ·U. */
static int32_t solve_by_cholesky(const solve_task *t, const member *a, const member *x, char *scratch,
                                 lookahead *ahead)
{
    const int32_t n = a->rows;
    const bool conjugated = t->a.conjugated;
    const matrix lower = matrix_of(a), upper = transposed(&lower), packed = take_packed(&scratch, n, n);
    divisor *down = take(&scratch, n * sizeof *down), *up = take(&scratch, n * sizeof *up);
    load_packed(&packed, &upper, true);
    const int32_t failure = judge_pivots(t, a, &packed, factor_cholesky(&packed, down, ahead));
    if (failure)
        return failure;
    for (int32_t i = 0; i < n; i++)
        up[i] = down[n - 1 - i];
    const factored f = {{packed, NULL, 0, !conjugated},
                        {transposed(&packed), down, conjugated},
                        {reversed(&packed), up, !conjugated}};
    return apply_factors(t, &f, a, x, scratch, ahead);
}

static int32_t solve_by_lu(const solve_task *t, int64_t i, const member *a, const member *x, char *scratch,
                           lookahead *ahead)
{
    const int32_t n = a->rows;
    const matrix system = matrix_of(a), packed = take_packed_lu(&scratch, n, n);
    lu_state state = {true, 0, take(&scratch, n * sizeof(int32_t)), 0, 0};
    load_packed(&packed, &system, false);
    factor_lu(&packed, &state, scratch, ahead);
    if (t->goal == GOAL_DETERMINANT) {
        bool odd = false;
        for (int32_t j = 0; j < n; j++)
            odd ^= state.pivots[j] != j;
        return conclude_determinant(t, i, state.failure, &packed, odd);
    }
    const int32_t failure = judge_pivots(t, a, &packed, state.failure);
    if (failure)
        return failure;
    divisor *up = take(&scratch, n * sizeof *up);
    const factored f = {
        {packed, state.pivots, 0, false}, {packed, NULL, false}, {reversed(&packed), up, false}};
    invert_diagonal(up, &f.backward.entries, false);
    return apply_factors(t, &f, a, x, scratch, ahead);
}

static void solve_member(job *j, int64_t i)
{
    const solve_task *t = j->task;
    char *scratch = j->work->scratch;
    const bool has_x = t->goal != GOAL_DETERMINANT;
    const member a = view_member(&t->a, i), x = has_x ? view_member(&t->x, i) : a;
    const matrix system = matrix_of(&a);
    int32_t failure = (has_x ? solve_matches(&a, &x, t->goal) : is_square(&a)) ? 0 : SHEAF_INFO_BAD_SHAPE;
    if (!failure && !a.skipped && a.rows)
        failure = t->positive ? solve_by_cholesky(t, &a, &x, scratch, &j->ahead)
                              : solve_by_lu(t, i, &a, &x, scratch, &j->ahead);
    else if (!has_x && (failure || !a.skipped))
        (void)conclude_determinant(t, i, failure, &system, false);
    if (failure && has_x && !is_doubt(failure))
        fill_with_nan(&x, PART_ALL);
    report_failure(&t->report, i, failure);
}

static void run_solve(const void *task, const share *work)
{
    const solve_task *t = task;
    const bool has_x = t->goal != GOAL_DETERMINANT;
    const operation op = {{&t->a, has_x ? &t->x : &t->a},
                          solve_suits_lanes,
                          has_x ? solve_group : determinant_group,
                          solve_member,
                          false};
    run_share(&op, task, work);
}

#endif
