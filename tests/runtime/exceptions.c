/* Benign input takes no floating-point trap, and leaves no flag for invalid, divide-by-zero or overflow. */
#define _GNU_SOURCE /* NOLINT: feenableexcept */
#include "support/tour.h"
#include "support/trial.h"

#include <fenv.h>

enum { THREADS = 2, GRAVE = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static void set_traps(int traps)
{
    feclearexcept(FE_ALL_EXCEPT);
    fedisableexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
}

static void expect_no_exception(int traps)
{
    const int raised = fetestexcept(GRAVE), lost = traps & ~fegetexcept();
    set_traps(0);
    expect(!raised && !lost, "exceptions %#x were raised, and traps %#x were lost", raised, lost);
}

static int grave_traps(void)
{
    const bool has_traps = feenableexcept(GRAVE) >= 0;
    fedisableexcept(GRAVE);
    return has_traps ? GRAVE : 0;
}

static void no_exceptions(const test *self)
{
    static const int sizes[] = {3, 12, 40}, counts[] = {1, 701, 13};
    random_state rng = random_state_for(self);
    expect_ok(self->ctx, sheaf_set_threads(self->ctx, THREADS));
    for (int i = 0; i < LENGTH(sizes); i++) {
        trial t = trial_draw(self, &rng, i == 2 ? RAGGED : UNIFORM, sizes[i], counts[i]);
        const int traps = draw_below(&rng, 3) ? grave_traps() : 0;
        if (trial_place(&t) && trial_upload(&t)) {
            set_traps(traps);
            expect_ok(t.ctx, trial_call(&t));
            expect_no_exception(traps);
        }
        trial_end(&t);
    }
}

/* Their rotations and reflectors divide zero by zero. */
static void spectra_of_identities(sheaf_context *ctx, int n, int count)
{
    double *entries = scratch((size_t)count * n * (2 * n + 1) * sizeof *entries);
    const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, entries, n, n, count);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, entries + count * n * n, n, n, count);
    const sheaf_batch values = sheaf_batch_strided(SHEAF_F64, entries + 2 * count * n * n, n, 1, count);
    int32_t *info = scratch(count * sizeof *info), *ranks = scratch(count * sizeof *ranks);
    for (int column = 0; column < count * n; column++)
        entries[column * n + column % n] = 1;
    name_case("%d identities of order %d", count, n);
    expect_ok(ctx, sheaf_eigh(ctx, SHEAF_LOWER, &a, &values, &x, info));
    expect_ok(ctx, sheaf_svd(ctx, SHEAF_THIN, &a, &values, NULL, NULL, info));
    expect_ok(ctx, sheaf_pinv(ctx, &a, 0, 1e-10, &x, ranks, info));
    expect(*(double *)values.values == 1 && *(double *)x.values == 1 && *ranks == n, "the results are wrong");
}

/* Far points make a covariance the identity, whose solve leaves no residual. */
static void solve_identity(sheaf_context *ctx)
{
    enum { N = 400 };
    double *numbers = scratch(3 * sizeof *numbers * N);
    for (int i = 0; i < N; i++)
        numbers[i] = 1000.0 * i, numbers[N + i] = 1;
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, numbers + N, N, 1, 1);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, numbers + 2 * N, N, 1, 1);
    const sheaf_points points = {sizeof points, N, 1, .coordinates = numbers};
    const sheaf_kernel kernel = {sizeof kernel, SHEAF_KERNEL_EXPONENTIAL, .length = 1};
    sheaf_hmatrix *h = NULL;
    name_case("an H-matrix that is the identity");
    if (expect_ok(ctx, sheaf_hmatrix_build(ctx, SHEAF_F64, &points, NULL, &kernel, NULL, &h)))
        expect_ok(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &x, NULL, NULL));
    sheaf_hmatrix_destroy(h);
}

static sheaf_status apply_under_traps(void *traps, sheaf_context *ctx, const void *x, void *y)
{
    const sheaf_status status = sheaf_copy_on_device(ctx, y, x, sizeof(double));
    expect(fegetexcept() == *(const int *)traps, "a callback has the traps %#x", fegetexcept());
    return status;
}

static void call_back(sheaf_context *ctx, int traps)
{
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, &(double){1}, 1, 1, 1);
    const sheaf_operator identity = {sizeof identity, apply_under_traps, &traps};
    expect_ok(ctx, sheaf_krylov_solve(ctx, &identity, NULL, &x, &x, NULL, NULL, NULL));
}

static void no_exceptions_in_drivers(const test *self)
{
    expect_ok(self->ctx, sheaf_set_threads(self->ctx, THREADS));
    for (int turn = 0; turn < 2; turn++) {
        const int traps = turn ? grave_traps() : 0;
        set_traps(traps);
        take_tour(self);
        spectra_of_identities(self->ctx, 4, 5001);
        spectra_of_identities(self->ctx, 50, 20);
        spectra_of_identities(self->ctx, 400, 1);
        solve_identity(self->ctx);
        call_back(self->ctx, traps);
        expect_no_exception(traps);
    }
}

void add_exception_tests(void)
{
    if (settings.device != ON_CPU)
        return;
    add_test("process", "no-exceptions", SHEAF_F64, no_exceptions_in_drivers);
    add_for_operations("no-exceptions", no_exceptions);
}
