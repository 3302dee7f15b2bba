#include "solver.h"

#include "files/output.h"
#include "process/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { CUT_MARGIN = 4 };

bool solver_prepare(job *work, solver *all)
{
    const operand *a = &all->input.a;
    all->spd = work->given->spd;
    all->threads = sheaf_threads(work->ctx);
    if (!systems_read(&all->input, work->given, all->threads, &work->error) ||
        !result_allocate(&all->x, RESULT_SOLUTION, a, &all->input.given_b, &work->error) ||
        !output_check_shapes(work->given->output, &all->x, &work->error))
        return false;
    report_batch(work->report, &a->batch);
    all->info = io_allocate(a->count, sizeof(int32_t), "the list of failures", &work->error);
    return all->info != NULL;
}

/* A fault of the input comes before what it caused. Cholesky reads one triangle, and cannot see the other's.
 */
static int32_t find_failure(const solver *all, int64_t index)
{
    const matrix a = batch_member(&all->input.a.batch, index);
    int64_t row = 0, col = 0;
    if (!matrix_is_finite(a))
        return A_NOT_FINITE;
    if (!matrix_is_finite(batch_member(all->input.b, index)))
        return B_NOT_FINITE;
    if (all->spd && find_asymmetry(a, &row, &col))
        return NOT_HERMITIAN;
    if (all->info[index] == 0 && !matrix_is_finite(batch_member(&all->x.batch, index)))
        return SHEAF_INFO_NOT_FINITE;
    return all->info[index];
}

static void mark_failures(const solver *all)
{
#pragma omp parallel for num_threads(all->threads) schedule(guided)
    for (int64_t i = 0; i < all->x.batch.count; i++) {
        all->info[i] = find_failure(all, i);
        if (all->info[i] != 0)
            matrix_fill_nan(batch_member(&all->x.batch, i));
    }
}

const char *solver_explain(const solver *all, int64_t index, int64_t row, int64_t col,
                           char reason[REASON_BYTES])
{
    const bool is_complex = type_is_complex(all->x.batch.type);
    const int32_t info = all->info[index];
    if (info == B_NOT_FINITE && all->input.given_b.part_count > 0)
        return "not finite: the right-hand side holds NaN or infinity";
    if (info == NOT_HERMITIAN)
        (void)snprintf(reason, REASON_BYTES,
                       "not %s: entry (%" PRId64 ", %" PRId64 ") is not %s (%" PRId64 ", %" PRId64 ")",
                       is_complex ? "Hermitian" : "symmetric", row + 1, col + 1,
                       is_complex ? "the conjugate of" : "equal to", col + 1, row + 1);
    else if (info < 0)
        return explain_failure(info);
    else
        (void)snprintf(reason, REASON_BYTES,
                       all->spd ? "not positive definite: pivot %d is not positive to working precision"
                                : "singular: pivot %d is zero to working precision",
                       info);
    return reason;
}

/* The part of A that a cut of its rank leaves out is about rcond times its norm. */
static double limit_for(const solver *all, const options *given, int64_t index)
{
    const matrix a = batch_member(&all->input.a.batch, index);
    if (!all->ranks || all->ranks[index] == (a.rows < a.cols ? a.rows : a.cols))
        return error_limit(a);
    const double side = (double)(a.rows > a.cols ? a.rows : a.cols);
    return error_limit(a) +
           CUT_MARGIN * sqrt(side) * (given->rcond < 0 ? side * epsilon_of(a.type) : given->rcond);
}

static const char *explain_dense(const solver *all, int64_t index, char reason[REASON_BYTES])
{
    int64_t row = 0, col = 0;
    if (all->info[index] == NOT_HERMITIAN)
        (void)find_asymmetry(batch_member(&all->input.a.batch, index), &row, &col);
    return solver_explain(all, index, row, col, reason);
}

bool solver_check(job *work, const solver *all)
{
    const operand *a = &all->input.a;
    const bool is_fit = work->given->command == COMMAND_LSTSQ;
    progress_stage("checking");
    mark_failures(all);
    double *errors = measure_errors(is_fit ? OPTIMALITY : BACKWARD_ERROR, &a->batch, &all->x.batch,
                                    all->input.b, all->threads, all->info, &work->error);
    if (!errors)
        return false;

    worst_error worst = {-1, -1};
    char reason[REASON_BYTES];
    for (int64_t i = 0; i < a->count; i++) {
        const double limit = limit_for(all, work->given, i);
        if (all->info[i] != 0)
            report_failure(work->report, i, operand_part(a, i)->label, explain_dense(all, i, reason));
        else if (errors[i] > limit) {
            const matrix x = batch_member(&all->x.batch, i);
            report_failure(
                work->report, i, operand_part(a, i)->label,
                explain_inaccuracy(is_fit ? "optimality" : "backward error", errors[i], limit, x, reason));
            all->info[i] = INACCURATE;
            matrix_fill_nan(x);
        } else if (errors[i] > worst.value)
            worst = (worst_error){errors[i], i};
    }
    report_worst(work->report, is_fit ? "optimality" : "backward_error", worst.value, worst.index);
    free(errors);
    return true;
}

void solver_free(solver *all)
{
    free(all->info);
    result_free(&all->x);
    systems_free(&all->input);
}
