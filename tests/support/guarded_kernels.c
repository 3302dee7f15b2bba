#include "support/guarded_kernels.h"

#include "support/guarded.h"
#include "support/harness.h"

#include "steps/eigen_steps.h" /* first, since its local names are types in the others */

#include "backend/blas.h"
#include "backend/direct.h"
#include "backend/factor.h"
#include "backend/hmatrix.h"
#include "backend/qr.h"
#include "backend/shapes.h"
#include "backend/sparse.h"
#include "backend/spectral.h"
#include "backend/transfer.h"
#include <stdlib.h>
#include <string.h>

enum {
    LIMIT = 128,
    PANEL = 8,
    QR_LIMIT = 32,
    QR_PANEL = 32 * 160,
    SPREAD_ROWS = 1200,
    BATCH_BYTES = 1 << 20
};

/* A family's list fills its table, and then a few entries are replaced. */
#pragma GCC diagnostic ignored "-Woverride-init"

static factor_limits guarded_factor_limits(const sheaf_context *ctx, sheaf_type type)
{
    const int32_t lu_panel = min32(PANEL, cpu_backend.factor->limits(ctx, type).lu_panel);
    return (factor_limits){.lu = LIMIT,
                           .lu_panel = lu_panel,
                           .cholesky = LIMIT,
                           .solve = LIMIT,
                           .least_shared_order = LIMIT / 4};
}

static qr_limits guarded_qr_limits(const sheaf_context *ctx, sheaf_type type)
{
    (void)ctx, (void)type;
    return (qr_limits){.qr = QR_LIMIT,
                       .qr_panel = QR_PANEL,
                       .reflect = QR_LIMIT,
                       .spread_rows = SPREAD_ROWS,
                       .enough_members = 3,
                       .enough_strips = 24,
                       .unsplit_rows = SPREAD_ROWS,
                       .leaf_rows = QR_PANEL / 32,
                       .reduced_cols = LIMIT + 1};
}

#define GUARDED_ENTRY(table, name, task_type)                                                                \
    static sheaf_status guarded_##name(sheaf_context *ctx, const task_type *task)                            \
    {                                                                                                        \
        guarded_unlock(ctx);                                                                                 \
        return guarded_lock(ctx, (table)->name(ctx, task));                                                  \
    }
#define GUARD_BLAS(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.blas, name, task_type)
#define GUARD_FACTOR(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.factor, name, task_type)
#define GUARD_QR(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.qr, name, task_type)
#define GUARD_SPECTRAL(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.spectral, name, task_type)
#define GUARD_HMATRIX(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.hmatrix, name, task_type)
#define GUARD_DIRECT(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.direct, name, task_type)
#define GUARD_SPARSE(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.sparse, name, task_type)
#define GUARD_TRANSFER(name, task_type, scalar_type) GUARDED_ENTRY(cpu_backend.transfer, name, task_type)
#define GUARDED_BY_NAME(name, task_type, scalar_type) .name = guarded_##name,

BLAS_KERNELS(GUARD_BLAS)
FACTOR_KERNELS(GUARD_FACTOR)
QR_KERNELS(GUARD_QR)
SPECTRAL_KERNELS(GUARD_SPECTRAL)
HMATRIX_KERNELS(GUARD_HMATRIX)
DIRECT_KERNELS(GUARD_DIRECT)
SPARSE_KERNELS(GUARD_SPARSE)
TRANSFER_KERNELS(GUARD_TRANSFER)
GUARDED_ENTRY(&cpu_backend, check_shapes, shapes_task)

static side_range divided_sides(const sheaf_context *ctx, sheaf_type type)
{
    (void)ctx, (void)type;
    return (side_range){24, 100};
}

static int64_t tree_bytes(int64_t side)
{
    return 16 * side;
}

/* The QR iteration stands in for divide and conquer. */
static sheaf_status divide_member(sheaf_context *ctx, const divide_task *task, int64_t i)
{
    const member d = view_member(&task->d, i), to = view_member(&task->vectors, i);
    const int32_t n = d.rows;
    if (n < 1 || task->info[i])
        return SHEAF_OK;
    const sheaf_type type = task->vectors.type, real = task->d.type;
    const view z = view_packed(type, calloc((size_t)n * n, sizeof(double[2])), n, n, 1);
    double *found = malloc(n * sizeof *found);
    int32_t info = 0;
    for (int64_t j = 0; j < n; j++)
        set_number(type, z.values, j * n + j, 1, 0);
    const iterate_task whole = {.d = view_slice(task->d, i, 1),
                                .e = view_slice(task->e, i, 1),
                                .left = view_packed(type, NULL, 0, 0, 1),
                                .right = z,
                                .bidiagonal = false,
                                .info = &info};
    const sheaf_status status = cpu_backend.spectral->iterate(ctx, &whole);
    for (int32_t j = 0; j < n; j++)
        found[j] = real_entry(real, d.data, j);
    for (int64_t j = 0; j < n; j++) {
        int64_t place = 0;
        for (int32_t other = 0; other < n; other++)
            place += found[other] < found[j] || (found[other] == found[j] && other < j);
        set_real_entry(real, d.data, place, found[j]);
        for (int64_t row = 0; place < to.cols && row < min32(n, to.rows); row++)
            set_number(type, to.data, row * to.row_step + place * to.col_step,
                       number_at(type, z.values, j * n + row).re, 0);
    }
    free(found);
    free(z.values);
    return status;
}

static sheaf_status guarded_divide(sheaf_context *ctx, const divide_task *task)
{
    sheaf_status status = SHEAF_OK;
    guarded_unlock(ctx);
    for (int64_t i = 0; i < task->d.count && status == SHEAF_OK; i++) {
        const int32_t n = view_member(&task->d, i).rows;
        if (task->vectors.rows)
            memset(view_member(&task->tree, i).data, 0xff, tree_bytes(n));
        status = divide_member(ctx, task, i);
    }
    return guarded_lock(ctx, status);
}

static side_range isolated_sides(const sheaf_context *ctx)
{
    (void)ctx;
    return (side_range){32, 200};
}

/* It stands in for isolation too, and leaves out every other member. */
static sheaf_status guarded_isolate(sheaf_context *ctx, const isolate_task *task)
{
    sheaf_status status = SHEAF_OK;
    guarded_unlock(ctx);
    for (int side = 0; side < 2 && task->left.rows && status == SHEAF_OK; side++) {
        const view z = side ? task->right : task->left;
        status = cpu_backend.blas->assign(ctx, &(assign_task){.a = z,
                                                              .b = z,
                                                              .below = CONSTANT,
                                                              .diagonal = CONSTANT,
                                                              .above = CONSTANT,
                                                              .on_diagonal = {1, 0}});
    }
    for (int64_t i = 0; i < task->d.count && status == SHEAF_OK; i += 2) {
        int32_t info = task->info[i];
        const iterate_task one = {.d = view_slice(task->d, i, 1),
                                  .e = view_slice(task->e, i, 1),
                                  .left = view_slice(task->left, i, 1),
                                  .right = view_slice(task->right, i, 1),
                                  .bidiagonal = true,
                                  .info = &info};
        status = cpu_backend.spectral->iterate(ctx, &one);
        memset(view_member(&one.e, 0).data, 0, (size_t)one.e.rows * one.e.element_size);
    }
    return guarded_lock(ctx, status);
}

/* As on a GPU, one kernel does a whole task only for the smallest matrices. */
static const spectral_table guarded_spectral = {SPECTRAL_KERNELS(GUARDED_BY_NAME).divided_sides =
                                                    divided_sides,
                                                .tree_bytes = tree_bytes,
                                                .divide = guarded_divide,
                                                .isolated_sides = isolated_sides,
                                                .isolate = guarded_isolate,
                                                .line_bytes = 64,
                                                .jacobi_side = 4,
                                                .jacobi = guarded_whole};

static const transfer_table guarded_transfer = {TRANSFER_KERNELS(GUARDED_BY_NAME)};

GUARDED_ENTRY(cpu_backend.hmatrix, fill, fill_task)

/* Even a small matrix is built in many batches. */
static const hmatrix_table guarded_hmatrix = {.batch_bytes_per_row = 1,
                                              .least_batch_bytes = BATCH_BYTES,
                                              .most_batch_bytes = BATCH_BYTES,
                                              .fill = guarded_fill,
                                              HMATRIX_KERNELS(GUARDED_BY_NAME)};

GUARDED_ENTRY(cpu_backend.direct, settle, fronts_task)

/* As on a GPU, each job is one front. Even a small system has several strips, and large fronts. */
static direct_limits guarded_direct_limits(const sheaf_context *ctx, sheaf_type type)
{
    direct_limits own = cpu_backend.direct->limits(ctx, type);
    own.lane_side = 48;
    own.factor_side = 16;
    own.sweep_side = 24;
    own.strip_cells = 128;
    own.stage_jobs = 32;
    own.wave_groups = 16;
    own.wave_bytes = 1;
    own.shares_waves = false;
    own.takes_subtrees = false;
    return own;
}

static const direct_table guarded_direct = {
    .limits = guarded_direct_limits, .settle = guarded_settle, DIRECT_KERNELS(GUARDED_BY_NAME)};

GUARDED_ENTRY(cpu_backend.eigen, chase, chase_task)
GUARDED_ENTRY(cpu_backend.eigen, values, values_task)

static eigen_limits guarded_eigen_limits(const sheaf_context *ctx, sheaf_type type)
{
    (void)ctx, (void)type;
    return (eigen_limits){LIMIT + 1, .most_strips = 3, .narrowest_strip = BAND};
}

static sheaf_status guarded_eigen_steps(sheaf_context *ctx, int step, const eigen_job *job, int32_t count)
{
    expect(count > 0, "eigen step %d got nothing to do", step);
    guarded_unlock(ctx);
    return guarded_lock(ctx, cpu_backend.eigen->for_each(ctx, step, job, count));
}

/* As on a GPU, the strips are few, and no vendor takes a whole problem. */
static const eigen_table guarded_eigen = {.limits = guarded_eigen_limits,
                                          .chase = guarded_chase,
                                          .values = guarded_values,
                                          .for_each = guarded_eigen_steps};

static sheaf_status guarded_for_each(sheaf_context *ctx, sparse_step step, const sparse_job *job,
                                     int64_t count, int64_t *least)
{
    expect(count > 0, "sparse step %d got nothing to do", (int)step);
    guarded_controls_of(ctx)->waits += least != NULL;
    guarded_unlock(ctx);
    return guarded_lock(ctx, cpu_backend.sparse->for_each(ctx, step, job, count, least));
}

static sheaf_status guarded_scan(sheaf_context *ctx, int64_t *values, int64_t count)
{
    guarded_unlock(ctx);
    return guarded_lock(ctx, cpu_backend.sparse->scan(ctx, values, count));
}

static sheaf_status guarded_sort(sheaf_context *ctx, sort_task *task)
{
    guarded_unlock(ctx);
    int64_t all = 0;
    for (int64_t i = 0; i < task->count; i++)
        all |= task->keys[i];
    expect(task->count > 0 && !(all >> task->bits), "the sort got no keys, or some of over %d bits",
           task->bits);
    const int32_t low = task->ordered_bits; /* as on a GPU, those bits steer nothing */
    int64_t *lows = malloc(task->count * sizeof *lows);
    for (int64_t i = 0; i < task->count; i++) {
        lows[task->slots[i]] = task->keys[i] & (((int64_t)1 << low) - 1);
        task->keys[i] -= lows[task->slots[i]];
    }
    const sheaf_status status = cpu_backend.sparse->sort(ctx, task);
    for (int64_t i = 0; i < task->count; i++)
        task->keys[i] += lows[task->slots[i]];
    free(lows);
    return guarded_lock(ctx, status);
}

/* The CPU's kernel knows no slots, so it gets a copy of the values in their order. */
static sheaf_status multiply_by_slots(sheaf_context *ctx, sparse_multiply_task task)
{
    sheaf_sparse *a = &task.a;
    const int64_t entries = start_of(a, a->rows), count = a->stride ? a->count : 1;
    const size_t size = element_size(a->type);
    char *values = malloc(count * entries * size + 1);
    if (!values)
        abort();
    for (int64_t k = 0; k < count; k++)
        for (int64_t s = 0; s < entries; s++)
            memcpy(values + (k * entries + s) * size,
                   (char *)a->values + (k * a->stride + task.slots[s]) * size, size);
    a->values = values;
    a->stride = a->stride ? entries : 0;
    task.slots = NULL;
    const sheaf_status status = cpu_backend.sparse->multiply(ctx, &task);
    free(values);
    return status;
}

static sheaf_status multiply_by_rows(sheaf_context *ctx, const sparse_multiply_task *task)
{
    const sheaf_format format = task->a.format;
    const bool padded = format == SHEAF_ELL || format == SHEAF_SELL || format == SHEAF_BCSR;
    expect(!task->transposed && (format == SHEAF_CSR || (padded && !task->slots)),
           "the sparse product got format %d, whose rows do not lie together", (int)format);
    expect(task->a.entries && task->y.count && task->y.rows && task->y.cols &&
               (task->alpha.re != 0 || task->alpha.im != 0),
           "the sparse product got nothing to add");
    if (!task->slots)
        return guarded_multiply(ctx, task);
    guarded_unlock(ctx);
    return guarded_lock(ctx, multiply_by_slots(ctx, *task));
}

/* As on a GPU, nothing is scattered. */
static const sparse_table guarded_sparse = {.for_each = guarded_for_each,
                                            .scan = guarded_scan,
                                            .sort = guarded_sort,
                                            SPARSE_KERNELS(GUARDED_BY_NAME).multiply = multiply_by_rows};

/* The CPU's kernels take more than a GPU's, so these check what they are given. */
static void expect_within(const char *kernel, const view *a, int32_t rows, int32_t cols)
{
    for (int64_t i = 0; i < a->count; i++) {
        const member m = view_member(a, i);
        expect(m.skipped || (m.rows <= rows && m.cols <= cols), "the %s kernel got a %dx%d matrix", kernel,
               m.rows, m.cols);
    }
}

#define LIMITED_KERNEL(name, task_type, operand, rows, cols)                                                 \
    static sheaf_status limited_##name(sheaf_context *ctx, const task_type *task)                            \
    {                                                                                                        \
        guarded_unlock(ctx);                                                                                 \
        expect_within(#name, &task->operand, rows, cols);                                                    \
        (void)guarded_lock(ctx, SHEAF_OK);                                                                   \
        return guarded_##name(ctx, task);                                                                    \
    }

LIMITED_KERNEL(trmm, trsm_task, a, LIMIT, REST)
LIMITED_KERNEL(geqrf, geqrf_task, a, REST, SHEAF_QR_BLOCK)
LIMITED_KERNEL(larfb, larfb_task, v, REST, SHEAF_QR_BLOCK)
LIMITED_KERNEL(reflect, reflect_task, v, QR_LIMIT, REST)

static sheaf_status guarded_spread_panel(sheaf_context *ctx, const panel_task *task)
{
    const view a = task->a;
    expect(a.rows <= SPREAD_ROWS && a.cols <= SHEAF_QR_BLOCK && !view_is_ragged(&a),
           "spread_panel got a %dx%d matrix", a.rows, a.cols);
    double numbers[SHEAF_QR_BLOCK][2];
    const view tau = task->tau.rows ? task->tau : view_packed(a.type, numbers, a.cols, 1, 1);
    const assign_task complete = {.a = a,
                                  .b = task->v,
                                  .below = COPIED,
                                  .diagonal = CONSTANT,
                                  .above = CONSTANT,
                                  .on_diagonal = {1, 0}};
    TRY(guarded_geqrf(ctx, &(geqrf_task){.a = a, .tau = tau}));
    TRY(guarded_larft(ctx, &(larft_task){.v = a, .tau = tau, .t = task->t}));
    return guarded_assign(ctx, &complete);
}

/* The CPU's gemv sums in parts as short as larfb's only above PLAIN_ROWS. Others get their parts here. */
static sheaf_status guarded_overlaps(sheaf_context *ctx, const overlaps_task *task)
{
    enum { PLAIN_ROWS = 1024, SUMMED_ROWS = 128 };
    const int32_t rows = task->v.rows, height = rows > PLAIN_ROWS ? rows : SUMMED_ROWS;
    sheaf_status status = SHEAF_OK;
    guarded_unlock(ctx);
    for (int32_t j = 0; j < task->c.cols; j++)
        for (int32_t top = 0; top < rows && status == SHEAF_OK; top += height)
            status = cpu_backend.blas->gemv(
                ctx, &(gemv_task){.a = view_adjoint(view_block(task->v, top, 0, height, REST)),
                                  .x = view_block(task->c, top, j, height, 1),
                                  .y = view_block(task->sums, 0, j, REST, 1),
                                  .alpha = {1, 0},
                                  .beta = {top > 0, 0}});
    return guarded_lock(ctx, status);
}

static const blas_table guarded_blas = {.triangular_side = LIMIT,
                                        BLAS_KERNELS(GUARDED_BY_NAME).trmm = limited_trmm};
static const factor_table guarded_factor_table = {.limits = guarded_factor_limits,
                                                  FACTOR_KERNELS(GUARDED_BY_NAME)};
static const qr_table guarded_qr = {.limits = guarded_qr_limits,
                                    QR_KERNELS(GUARDED_BY_NAME).geqrf = limited_geqrf,
                                    .larfb = limited_larfb,
                                    .reflect = limited_reflect,
                                    .spread_panel = guarded_spread_panel,
                                    .overlaps = guarded_overlaps};

void guarded_add_kernels(backend *table)
{
    table->check_shapes = guarded_check_shapes;
    table->blas = &guarded_blas;
    table->factor = &guarded_factor_table;
    table->qr = &guarded_qr;
    table->spectral = &guarded_spectral;
    table->hmatrix = &guarded_hmatrix;
    table->sparse = &guarded_sparse;
    table->direct = &guarded_direct;
    table->eigen = &guarded_eigen;
    table->transfer = &guarded_transfer;
}
