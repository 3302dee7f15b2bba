/* sheaf solve, by the sparse direct solver. */
#include "checks/accuracy.h"
#include "checks/sparse_checks.h"
#include "patterns.h"
#include "process/progress.h"
#include "solver.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct sparse_solver {
    solver *all;
    patterns a;
    sheaf_direct *direct;
    sheaf_direct_outcome *outcomes;
} sparse_solver;

static bool report_analysis(job *work, const sparse_solver *s)
{
    int64_t fill = 0;
    bool by_amd = false, by_metis = false;
    for (int64_t p = 0; p < s->a.count; p++) {
        sheaf_direct_summary summary = {.size = sizeof summary};
        if (!job_check(work, sheaf_direct_describe(work->ctx, s->direct, p, &summary)))
            return false;
        fill += summary.entries * summary.systems;
        by_amd |= summary.ordering == SHEAF_ORDERING_AMD;
        by_metis |= summary.ordering == SHEAF_ORDERING_METIS;
    }
    report_set(work->report, "method", json_string(s->all->spd ? "sparse Cholesky" : "sparse LU"));
    report_set(work->report, "patterns", json_integer(s->a.count));
    report_set(work->report, "ordering",
               by_amd     ? json_string(by_metis ? "AMD and METIS" : "AMD")
               : by_metis ? json_string("METIS")
                          : json_null());
    report_set(work->report, "fill", json_integer(fill));
    return true;
}

static bool run_solver(job *work, sparse_solver *s)
{
    sheaf_context *ctx = work->ctx;
    const sheaf_direct_options how = {.size = sizeof how,
                                      .positive = s->all->spd ? SHEAF_POSITIVE_AS_STORED : 0};
    const double start = clock_seconds();
    progress_stage("analysing");
    if (!job_check(work, sheaf_direct_analyse(ctx, s->a.at, s->a.count, &how, &s->direct)))
        return false;
    report_set(work->report, "analysis_seconds", json_real(clock_seconds() - start));
    progress_stage("factoring");
    if (!job_check(work, sheaf_direct_factor(ctx, s->direct, s->a.at)))
        return false;
    progress_stage("solving");
    if (!job_check(work, sheaf_direct_solve(ctx, s->direct, SHEAF_NO_TRANS, s->all->input.b, &s->all->x.batch,
                                            s->outcomes)))
        return false;
    job_add_time(work, start);
    return report_analysis(work, s);
}

/* A fault of the input comes before what it caused. */
static void check_system(job *work, const sparse_solver *s, const sheaf_sparse *a, int64_t i,
                         worst_error *worst)
{
    const solver *all = s->all;
    const matrix b = batch_member(all->input.b, i), x = batch_member(&all->x.batch, i);
    int64_t row = 0, col = 0;
    all->info[i] = !sparse_is_finite(a)                               ? A_NOT_FINITE
                   : !matrix_is_finite(b)                             ? B_NOT_FINITE
                   : all->spd && sparse_find_asymmetry(a, &row, &col) ? NOT_HERMITIAN
                                                                      : s->outcomes[i].info;
    if (!all->info[i] && !matrix_is_finite(x))
        all->info[i] = SHEAF_INFO_NOT_FINITE;
    const sparse_errors errors = all->info[i] ? (sparse_errors){0} : sparse_backward_errors(a, x, b);
    const double limit = sparse_error_limit(a);
    if (!all->info[i] && errors.componentwise <= limit) {
        *worst = errors.normwise > worst->value ? (worst_error){errors.normwise, i} : *worst;
        return;
    }
    matrix_fill_nan(x);
    char reason[REASON_BYTES];
    const char *text = reason;
    if (!all->info[i]) {
        all->info[i] = SHEAF_INFO_NO_CONVERGENCE;
        (void)snprintf(reason, sizeof reason,
                       "inaccurate: the componentwise backward error is %.1e, over the limit of %.1e",
                       errors.componentwise, limit);
    } else if (all->info[i] == SHEAF_INFO_STRUCTURALLY_SINGULAR)
        (void)snprintf(reason, sizeof reason, "structurally singular: its pattern has rank %d of %" PRId64,
                       s->outcomes[i].rank, a->rows);
    else if (all->info[i] == SHEAF_INFO_NO_CONVERGENCE)
        (void)snprintf(reason, sizeof reason,
                       "no convergence: refinement stopped at a backward error of %.1e",
                       s->outcomes[i].backward_error);
    else
        text = solver_explain(all, i, row, col, reason);
    report_failure(work->report, i, operand_part(&all->input.a, i)->label, text);
}

static bool check_systems(job *work, sparse_solver *s)
{
    worst_error worst = {-1, -1};
    int64_t replaced = 0;
    progress_stage("checking");
    for (int64_t p = 0, i = 0; p < s->a.count; p++) {
        if (!patterns_sort(work, &s->a, p))
            return false;
        const sheaf_sparse *batch = &s->a.at[p];
        for (int64_t k = 0; k < batch->count; k++, i++) {
            sheaf_sparse a = *batch;
            a.values = (char *)batch->values + k * batch->stride * element_size(a.type);
            check_system(work, s, &a, i, &worst);
            replaced += s->outcomes[i].replaced;
        }
    }
    report_set(work->report, "replaced_pivots", json_integer(replaced));
    report_worst(work->report, "backward_error", worst.value, worst.index);
    return true;
}

bool solve_sparse(job *work, solver *all)
{
    sparse_solver s = {all, .outcomes = io_allocate(all->input.a.count, sizeof *s.outcomes,
                                                    "the list of failures", &work->error)};
    bool done = s.outcomes && patterns_collect(work, &all->input.a, &s.a) && run_solver(work, &s);
    sheaf_direct_destroy(s.direct);
    done = done && check_systems(work, &s);
    patterns_free(&s.a);
    free(s.outcomes);
    return done;
}
