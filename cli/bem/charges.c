#include "charges.h"

#include "io/array.h"
#include "job/ranks.h"

#include <math.h>
#include <stdlib.h>

static const double four_pi = 12.566370614359172, tightest_tolerance = 1e-12;

/* A solution stands if its errors are magnified to at most this many times the tolerance. */
static const double harmless_gain = 5;
/* A tolerance falls by at most this factor at once, since the gain was found from a doubtful solution. */
static const double longest_step = 1e4;
/* Where the tolerance can fall no further, charges that are this near still stand. */
static const double usable_error = 1e-3;

static double root_mean_square(const double *values, int32_t count)
{
    double largest = 0, squares = 0;
    for (int32_t t = 0; t < count; t++)
        largest = fabs(values[t]) > largest ? fabs(values[t]) : largest;
    for (int32_t t = 0; largest > 0 && t < count; t++)
        squares += (values[t] / largest) * (values[t] / largest);
    return largest * sqrt(squares / count);
}

/* The usual potential if all charges had one sign. The errors are in proportion to it. */
static bool find_gross_potential(job *work, const surface *all, sheaf_hmatrix *matrix, double *potential)
{
    double *room = io_allocate(all->count, 2 * sizeof(double), "the check of the charges", &work->error);
    if (!room)
        return false;
    for (int32_t t = 0; t < all->count; t++)
        room[t] = fabs(all->densities[t]);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, room, all->count, 1, 1),
                      y = sheaf_batch_strided(SHEAF_F64, room + all->count, all->count, 1, 1);
    const bool done = ranks_agree(work, true) &&
                      job_check(work, sheaf_hmatrix_multiply(work->ctx, SHEAF_NO_TRANS, sheaf_real(1), matrix,
                                                             &x, sheaf_real(0), &y));
    *potential = root_mean_square(y.values, all->count);
    free(room);
    return done;
}

/* How much the matrix's errors are magnified. A body counts as the sphere of its area. */
static double gain_of(const surface *all, const body_sums *sums, double potential)
{
    if (potential == 0)
        return 0;
    double gain = potential / root_mean_square(all->potentials, all->count);
    for (int32_t b = 0; b < all->body_count; b++)
        gain = fmax(gain, sqrt(four_pi * sums[b].area) * potential / sums[b].gross);
    return gain;
}

static bool find_gain(job *work, const surface *all, sheaf_hmatrix *matrix, double *gain)
{
    double potential = 0;
    if (!find_gross_potential(work, all, matrix, &potential))
        return false;
    if (ranks_lead(work)) {
        body_sums *sums = surface_sums(all, &work->error);
        if (!sums)
            return false;
        *gain = gain_of(all, sums, potential);
        free(sums);
    }
    return ranks_sum(work, gain, 1);
}

bool charges_check(job *work, const surface *all, sheaf_hmatrix *matrix, double residual, charge_check *check)
{
    const double wanted = work->given->tolerance, used = check->tolerance;
    double gain = 0;
    if (!find_gain(work, all, matrix, &gain))
        return false;
    const double error = fmax(used, residual) * gain / harmless_gain;
    const bool goes_on = error > wanted && used > fmax(residual, tightest_tolerance);
    check->tolerance = goes_on ? fmax(fmax(wanted / gain, used / longest_step), tightest_tolerance) : 0;
    check->doubt = !goes_on && error > fmax(wanted, usable_error) ? fmin(1, error) : 0;
    return true;
}
