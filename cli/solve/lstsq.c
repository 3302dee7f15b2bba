/* sheaf lstsq A B [-o X] [--rcond R] */
#include "files/output.h"
#include "process/progress.h"
#include "solver.h"

#include <math.h>
#include <stdlib.h>

typedef struct fitter {
    solver fits;
    result residuals;
    int32_t *ranks;
    double rcond;
} fitter;

static sheaf_status fit_some(sheaf_context *ctx, const void *operands, int64_t first, int64_t end)
{
    const fitter *all = operands;
    const solver *fits = &all->fits;
    const sheaf_batch a = batch_slice(&fits->input.a.batch, first, end),
                      b = batch_slice(fits->input.b, first, end), x = batch_slice(&fits->x.batch, first, end),
                      residuals = batch_slice(&all->residuals.batch, first, end);
    return sheaf_lstsq(ctx, &a, &b, &x, all->rcond, &residuals, all->ranks + first, fits->info + first);
}

static void report_summary(json_t *report, const fitter *all)
{
    const sheaf_batch *matrices = &all->fits.input.a.batch;
    json_int_t lowest = INT32_MAX, highest = -1, deficient = 0;
    double largest = 0;
    for (int64_t i = 0; i < matrices->count; i++) {
        if (all->fits.info[i] != 0)
            continue;
        const matrix a = batch_member(matrices, i), norms = batch_member(&all->residuals.batch, i);
        const int32_t rank = all->ranks[i];
        lowest = rank < lowest ? rank : lowest;
        highest = rank > highest ? rank : highest;
        deficient += rank < a.rows && rank < a.cols;
        for (int64_t k = 0; k < norms.rows; k++)
            largest = fmax(largest, matrix_entry(norms, k, 0).re);
    }
    const bool any = highest >= 0;
    report_set(report, "rank", any ? json_pack("{sI sI}", "min", lowest, "max", highest) : json_null());
    report_set(report, "rank_deficient", json_integer(deficient));
    report_set(report, "residual", any ? report_real(largest) : json_null());
}

static json_t *list_norms(matrix norms)
{
    json_t *list = json_array();
    for (int64_t k = 0; k < norms.rows; k++)
        (void)json_array_append_new(list, report_real(matrix_entry(norms, k, 0).re));
    return list;
}

static void report_each_system(json_t *report, const fitter *all)
{
    json_t *ranks = json_array(), *residuals = json_array();
    for (int64_t i = 0; i < all->residuals.batch.count; i++) {
        const bool solved = all->fits.info[i] == 0;
        (void)json_array_append_new(ranks, solved ? json_integer(all->ranks[i]) : json_null());
        (void)json_array_append_new(residuals, solved ? list_norms(batch_member(&all->residuals.batch, i))
                                                      : json_null());
    }
    report_set(report, "ranks", ranks);
    report_set(report, "residuals", residuals);
}

static bool fit(job *work, fitter *all)
{
    solver *fits = &all->fits;
    const operand *a = &fits->input.a;
    if (!solver_prepare(work, fits) ||
        !result_allocate(&all->residuals, RESULT_NORMS, a, &fits->input.given_b, &work->error))
        return false;
    all->ranks = io_allocate(a->count, sizeof(int32_t), "the list of ranks", &work->error);
    if (!all->ranks)
        return false;
    fits->ranks = all->ranks;
    report_set(work->report, "method", json_string("dense QR"));

    progress_stage("solving");
    if (!job_run(work, fit_some, all, &a->batch, fits->input.b, 1) || !solver_check(work, fits))
        return false;
    report_summary(work->report, all);
    if (work->given->json)
        report_each_system(work->report, all);
    return output_write(work->given->output, &fits->x, &work->error);
}

bool run_lstsq(job *work)
{
    fitter all = {.rcond = work->given->rcond};
    const bool done = fit(work, &all);
    free(all.ranks);
    result_free(&all.residuals);
    solver_free(&all.fits);
    return done;
}
