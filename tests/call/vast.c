/* Batches that outgrow 32-bit counts, or the GPU. */
#include "support/harness.h"

#include "runtime/context.h"
#include <math.h>

enum { N = 8, COUNT = (1 << 25) + 3 };

static sheaf_batch on_device(sheaf_context *ctx, sheaf_type type, int rows, int cols)
{
    sheaf_batch b = sheaf_batch_strided(type, NULL, rows, cols, COUNT);
    b.values = to_device(ctx, NULL, sheaf_type_size(type) * rows * cols * COUNT);
    b.memory = SHEAF_DEVICE;
    return b;
}

/* Each member's last diagonal entry, copied to `corners`, has this size. Then A starts again. */
static void expect_corners(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *corners,
                           const char *what, double due)
{
    const sheaf_batch last = sheaf_batch_view(*a, N - 1, N - 1, 1, 1);
    scratch_block *mark = scratch_mark();
    expect_ok(ctx, sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &last, corners));
    const float *found = from_device(ctx, corners->values, sizeof *found * COUNT);
    int64_t i = 0;
    while (i < COUNT && fabs(fabsf(found[i]) - due) < 1e-5 * due)
        i++;
    expect(i == COUNT, "%s: member %lld ends in %g, not %g", what, (long long)i, found[i % COUNT], due);
    scratch_release(mark);
    expect_ok(ctx, sheaf_set(ctx, SHEAF_WHOLE, sheaf_real(1), sheaf_real(2), a));
}

/* A = I + ones has the leading minors 2, 3, ..., and its inverse is I - ones/(N + 1). */
static void past_32_bits(const test *self)
{
    sheaf_context *ctx = self->ctx;
    int64_t room = 0;
    if (device_free_bytes(ctx, &room) || room < 12LL << 30)
        skip_because("it needs 12 GB of free memory");
    const sheaf_batch a = on_device(ctx, SHEAF_F32, N, N), corners = on_device(ctx, SHEAF_F32, 1, 1);
    sheaf_batch column = on_device(ctx, SHEAF_F32, N, 1), pivots = column;
    pivots.type = SHEAF_I32;
    int32_t *info = corners.values;
    expect_ok(ctx, sheaf_set(ctx, SHEAF_WHOLE, sheaf_real(1), sheaf_real(2), &a));
    expect_ok(ctx, sheaf_getrf(ctx, &a, &pivots, info));
    expect_corners(ctx, &a, &corners, "getrf", (N + 1.0) / N);
    expect_ok(ctx, sheaf_potrf(ctx, SHEAF_UPPER, &a, info));
    expect_corners(ctx, &a, &corners, "potrf", sqrt((N + 1.0) / N));
    expect_ok(ctx, sheaf_geqrf(ctx, &a, &column));
    expect_corners(ctx, &a, &corners, "geqrf", (N + 1) / sqrt(N * N + N - 1));
    expect_ok(ctx, sheaf_inverse(ctx, &a, &a, info));
    expect_corners(ctx, &a, &corners, "inverse", N / (N + 1.0));
    const sheaf_batch left = sheaf_batch_view(a, 0, 0, N, N - 1), right = sheaf_batch_view(a, 0, N - 1, N, 1);
    const sheaf_batch factor = sheaf_batch_view(column, 0, 0, N - 1, 1);
    expect_ok(ctx, sheaf_set(ctx, SHEAF_WHOLE, sheaf_real(1), sheaf_real(1), &column));
    expect_ok(ctx, sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &left, &factor,
                              sheaf_real(1), &right));
    expect_corners(ctx, &a, &corners, "gemm", N + 1);
    void *const memory[] = {a.values, corners.values, column.values};
    for (int k = 0; k < LENGTH(memory); k++)
        expect_ok(ctx, sheaf_free(ctx, memory[k]));
}

/* The members point to a few matrices, but each passes through the device by itself. */
static void past_the_gpu(const test *self)
{
    enum { SIDE = 64, KINDS = 7, CELLS = SIDE * SIDE };
    sheaf_context *ctx = self->ctx;
    int64_t room = 0;
    expect_ok(ctx, device_free_bytes(ctx, &room));
    const int64_t count = room / (CELLS * (int64_t)sizeof(double)) * 17 / 16;
    double *kinds = scratch(sizeof *kinds * KINDS * CELLS), *norms = scratch(sizeof *norms * count);
    void **pointers = scratch(sizeof *pointers * count);
    for (int k = 0; k < KINDS; k++)
        kinds[(k + 1) * CELLS - 1] = k + 1;
    for (int64_t i = 0; i < count; i++)
        pointers[i] = kinds + i % KINDS * CELLS;
    const sheaf_batch a = sheaf_batch_pointers(SHEAF_F64, pointers, SIDE, SIDE, count);
    expect_ok(ctx, sheaf_norm(ctx, SHEAF_NORM_MAX, &a, norms));
    int64_t i = 0;
    while (i < count && norms[i] == (double)(i % KINDS + 1))
        i++;
    expect(i == count && sheaf_workspace_size(ctx) < 64 << 20, "member %lld is wrong, or the workspace large",
           (long long)i);
}

void add_vast_tests(void)
{
    if (!settings.small)
        add_test("huge", "past-32-bits", SHEAF_F32, past_32_bits);
    if (!settings.small && settings.device == ON_CUDA)
        add_test("huge", "past-the-gpu", SHEAF_F64, past_the_gpu);
}
