/* sheaf bem MESH: the charge on conductors at given potentials. With a constant density σⱼ on each triangle,
 * and cᵢ for the centroids, it solves Σⱼ σⱼ·∫ⱼ dS(y) / (4π·ε₀·|cᵢ − y|) = Vᵢ. */
#include "charges.h"
#include "files/whole_file.h"
#include "io/source.h"
#include "job/ranks.h"
#include "plot.h"
#include "process/progress.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double vacuum_permittivity = 8.8541878128e-12;

/* The residual to reach, as a share of the tolerance, so that the compression decides the error. */
static const double residual_share = 0.1;

typedef struct problem {
    surface conductors;
    sheaf_hmatrix *matrix;
    sheaf_hmatrix_info info;
    plot picture;
    charge_check check;
    double build_seconds, solve_seconds, residual;
    int32_t iterations;
    bool failed;
} problem;

static bool check_output(const char *path, const char *ending, io_error *error)
{
    if (!path || io_is_standard(path))
        return true;
    const char *dot = strrchr(path, '.');
    if (!dot || strcasecmp(dot, ending) != 0)
        return IO_REFUSE(error, "%s: the output's name must end in %s", path, ending);
    return whole_file_open(path, error);
}

static bool check_outputs(job *work)
{
    const bool usable = check_output(work->given->output, ".vtu", &work->error) &&
                        check_output(work->given->plot, ".svg", &work->error);
    whole_files_discard();
    return usable;
}

static void report_time(job *work, problem *all, double *seconds, double start)
{
    *seconds += clock_seconds() - start;
    report_set(work->report, "build_seconds", json_real(all->build_seconds));
    report_set(work->report, "solve_seconds", json_real(all->solve_seconds));
    report_set(work->report, "seconds", json_real(all->build_seconds + all->solve_seconds));
}

static void report_matrix(job *work, const sheaf_hmatrix_info *info)
{
    json_t *report = work->report;
    report_set(report, "count", json_integer(1));
    report_set(report, "processes", json_integer(ranks_team(work) ? work->team.count : 1));
    report_set(report, "tolerance", json_real(work->given->tolerance));
    report_set(report, "error", report_real(info->error));
    report_set(report, "checked_all", json_boolean(work->given->checks_all));
    report_set(report, "bytes", json_integer(info->bytes));
    report_set(report, "dense_leaves", json_integer(info->dense_leaves));
    report_set(report, "low_rank_leaves", json_integer(info->low_rank_leaves));
    report_set(report, "mean_rank", report_real(info->mean_rank));
    report_set(report, "largest_rank", json_integer(info->largest_rank));
}

static int show_share(void *unused, double done)
{
    (void)unused;
    progress_fraction(done);
    return 0;
}

static bool compress(job *work, problem *all)
{
    const sheaf_points points = {.size = sizeof points,
                                 .count = all->conductors.count,
                                 .dimensions = 3,
                                 .triangles = all->conductors.corners};
    const sheaf_kernel kernel = {.size = sizeof kernel, .kind = SHEAF_KERNEL_LAPLACE};
    const sheaf_hmatrix_options choices = {.size = sizeof choices,
                                           .tolerance = all->check.tolerance,
                                           .checks_all = work->given->checks_all,
                                           .team = ranks_team(work),
                                           .progress = show_share};
    if (!ranks_agree(work, true))
        return false;
    progress_stage("compressing");
    sheaf_hmatrix_destroy(all->matrix);
    const double start = clock_seconds();
    if (!job_check(work, sheaf_hmatrix_build(work->ctx, SHEAF_F64, &points, NULL, &kernel, &choices,
                                             &all->matrix)) ||
        !job_check(work, sheaf_synchronize(work->ctx)))
        return false;
    report_time(work, all, &all->build_seconds, start);

    all->info.size = sizeof all->info;
    if (!job_check(work, sheaf_hmatrix_describe(all->matrix, &all->info)))
        return false;
    report_matrix(work, &all->info);
    return true;
}

/* The share of the digits that are won. */
static int show_residual(void *goal, int32_t iteration, double residual)
{
    (void)iteration;
    progress_fraction(fmin(1, fmax(0, log(residual) / log(*(const double *)goal))));
    return 0;
}

static void fail_system(job *work, problem *all, const char *reason)
{
    all->failed = true;
    report_failure(work->report, 0, work->given->files.paths[0], reason);
}

/* From the densities so far, which at first are zero. A residual that only misses a tightened goal is left
 * to the check. */
static bool solve(job *work, problem *all)
{
    const surface *conductors = &all->conductors;
    double goal = residual_share * all->check.tolerance;
    const sheaf_krylov_options choices = {.size = sizeof choices,
                                          .method = SHEAF_GMRES,
                                          .has_guess = all->iterations > 0,
                                          .tolerance = goal,
                                          .progress = show_residual,
                                          .user = &goal};
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, conductors->potentials, conductors->count, 1, 1),
                      x = sheaf_batch_strided(SHEAF_F64, conductors->densities, conductors->count, 1, 1);
    sheaf_krylov_result result = {.size = sizeof result};
    if (!ranks_agree(work, true))
        return false;
    progress_stage("solving");
    const double start = clock_seconds();
    const sheaf_status status =
        sheaf_hmatrix_solve(work->ctx, all->matrix, SHEAF_BLOCK_JACOBI, &b, &x, &choices, &result);
    if (status != SHEAF_NO_CONVERGENCE && !job_check(work, status))
        return false;
    all->residual = result.residual;
    if (!(result.residual <= residual_share * work->given->tolerance))
        fail_system(work, all, sheaf_last_error(work->ctx));
    report_time(work, all, &all->solve_seconds, start);
    all->iterations += result.iterations;
    report_set(work->report, "iterations", json_integer(all->iterations));
    report_set(work->report, "residual", report_real(result.residual));
    return true;
}

/* If the job's one system fails, the densities are NaN. */
static bool find_densities(job *work, problem *all)
{
    const surface *conductors = &all->conductors;
    for (all->check.tolerance = work->given->tolerance; all->check.tolerance > 0 && !all->failed;)
        if (!compress(work, all) || !solve(work, all) ||
            (!all->failed && !charges_check(work, conductors, all->matrix, all->residual, &all->check)))
            return false;
    if (all->check.doubt > 0) {
        char reason[128];
        (void)snprintf(reason, sizeof reason,
                       "ill-conditioned: even at the tightest tolerance a body's charge may be off by %.3g%%",
                       100 * all->check.doubt);
        fail_system(work, all, reason);
    }
    for (int32_t t = 0; t < conductors->count; t++)
        conductors->densities[t] *= all->failed ? NAN : vacuum_permittivity;
    return true;
}

static bool write_outputs(const options *given, const problem *all, io_error *error)
{
    progress_stage("writing");
    bool done = true;
    if (given->output) {
        FILE *file = whole_file_open(given->output, error);
        done = file &&
               (surface_write_vtu(file, &all->conductors) || IO_ERRNO(error, given->output, "write", errno));
    }
    if (done && given->plot) {
        FILE *file = whole_file_open(given->plot, error);
        done = file && (plot_write_svg(file, &all->info, &all->picture) ||
                        IO_ERRNO(error, given->plot, "write", errno));
    }
    if (!done)
        whole_files_discard();
    return done && whole_files_commit(error);
}

static bool find_charges(job *work, problem *all)
{
    if ((ranks_lead(work) && !check_outputs(work)) || !surface_load(work, &all->conductors) ||
        !find_densities(work, all) || (work->given->plot && !plot_collect(work, &all->info, &all->picture)))
        return false;
    return !ranks_lead(work) ||
           (surface_report(work, &all->conductors) && write_outputs(work->given, all, &work->error));
}

bool run_bem(job *work)
{
    problem all = {0};
    const bool done = find_charges(work, &all);
    free(all.picture.leaves);
    sheaf_hmatrix_destroy(all.matrix);
    surface_free(&all.conductors);
    return done;
}
