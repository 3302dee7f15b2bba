/* sheaf solve MATRIX... [-b RHS]... [-o X] [--spd] [--method auto|dense|sparse] */
#include "files/output.h"
#include "process/progress.h"
#include "solver.h"

#include <string.h>

static void copy_right_sides(const solver *all)
{
#pragma omp parallel for num_threads(all->threads) schedule(guided)
    for (int64_t i = 0; i < all->x.batch.count; i++) {
        const matrix b = batch_member(all->input.b, i);
        memcpy(batch_member(&all->x.batch, i).values, b.values, (size_t)matrix_bytes(b));
    }
}

static sheaf_status solve_some(sheaf_context *ctx, const void *operands, int64_t first, int64_t end)
{
    const solver *all = operands;
    const sheaf_batch a = batch_slice(&all->input.a.batch, first, end),
                      x = batch_slice(&all->x.batch, first, end);
    return all->spd ? sheaf_solve_positive(ctx, SHEAF_LOWER, &a, &x, all->info + first)
                    : sheaf_solve(ctx, &a, &x, all->info + first);
}

static bool solve_dense(job *work, solver *all)
{
    report_set(work->report, "method", json_string(all->spd ? "dense Cholesky" : "dense LU"));

    progress_stage("solving");
    copy_right_sides(all);
    return job_run(work, solve_some, all, &all->input.a.batch, &all->x.batch, all->spd ? 1.0 / 6 : 1.0 / 3) &&
           solver_check(work, all);
}

bool run_solve(job *work)
{
    solver all = {0};
    const bool done = solver_prepare(work, &all) &&
                      (all.input.is_sparse ? solve_sparse : solve_dense)(work, &all) &&
                      output_write(work->given->output, &all.x, &work->error);
    solver_free(&all);
    return done;
}
