#define _DEFAULT_SOURCE /* MAP_ANONYMOUS */
#include "support/guarded.h"

#include "support/harness.h"

#include "core/direct.h"
#include "core/hmatrix.h"
#include "core/sparse.h"
#include "core/spectral.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, LIMIT = 128, PANEL = 8, QR_LIMIT = 32, QR_PANEL = 32 * 160, BATCH_BYTES = 1 << 20 };

/* An allocation. It ends, but for alignment, at a page that is never accessible. */
typedef struct region {
    struct region *next;
    char *pages, *memory;
    size_t length; /* without that page */
} region;

typedef struct transfer {
    void *to;
    const void *from;
    size_t bytes;
} transfer;

typedef struct guarded {
    backend table; /* first, so that ctx->backend leads here; ctx->state stays the CPU's */
    guarded_controls controls;
    region *regions;
    int depth;                         /* of calls into the table */
    transfer downloads[STAGING_SLOTS]; /* put off for as long as the contract allows */
} guarded;

static guarded *guard_of(const sheaf_context *ctx)
{
    return (guarded *)ctx->backend;
}

guarded_controls *guarded_controls_of(sheaf_context *ctx)
{
    return &guard_of(ctx)->controls;
}

static void protect(const region *r, bool accessible)
{
    if (r && mprotect(r->pages, r->length, accessible ? PROT_READ | PROT_WRITE : PROT_NONE))
        abort();
}

static const region *region_of(const sheaf_context *ctx, const void *memory)
{
    const region *r = guard_of(ctx)->regions;
    while (r && (uintptr_t)memory - (uintptr_t)r->pages > r->length)
        r = r->next;
    return r;
}

static void change_depth(sheaf_context *ctx, int step)
{
    guarded *g = guard_of(ctx);
    const bool was_open = g->depth;
    g->depth += step;
    for (const region *r = g->regions; r && was_open != (g->depth > 0); r = r->next)
        protect(r, g->depth);
}

void guarded_suspend(sheaf_context *ctx, bool suspended)
{
    if (settings.device == ON_GUARDED)
        change_depth(ctx, suspended ? 1 : -1);
}

static void unlock(sheaf_context *ctx)
{
    change_depth(ctx, 1);
}

static sheaf_status lock(sheaf_context *ctx, sheaf_status status)
{
    change_depth(ctx, -1);
    return status;
}

static void *allocate(sheaf_context *ctx, size_t bytes)
{
    guarded *g = guard_of(ctx);
    const size_t page = sysconf(_SC_PAGESIZE), length = (bytes + page - 1) / page * page;
    region *r = malloc(sizeof *r);
    char *pages = mmap(NULL, length + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!r)
        abort();
    if (pages == MAP_FAILED) {
        free(r);
        return NULL;
    }
    *r = (region){g->regions, pages, pages + (length - bytes) / ALIGNMENT * ALIGNMENT, length};
    g->regions = r;
    g->controls.allocations++;
    madvise(pages, length, MADV_HUGEPAGE); /* protection costs by the page */
    protect(r, true);
    memset(pages, 0xff, length); /* NaN, so that nothing can count on zeros */
    protect(r, g->depth);
    return r->memory;
}

static void release(sheaf_context *ctx, void *memory)
{
    region **place = &guard_of(ctx)->regions;
    while (*place && (*place)->memory != memory)
        place = &(*place)->next;
    region *r = *place;
    if (!r)
        abort();
    *place = r->next;
    munmap(r->pages, r->length + sysconf(_SC_PAGESIZE));
    free(r);
}

static bool lies_in(sheaf_context *ctx, const void *memory, sheaf_memory claimed)
{
    return claimed == (region_of(ctx, memory) ? SHEAF_DEVICE : SHEAF_HOST);
}

static sheaf_status carry_out(sheaf_context *ctx, transfer what)
{
    const region *target = region_of(ctx, what.to), *source = region_of(ctx, what.from);
    protect(target, true);
    protect(source, true);
    if (what.bytes)
        memmove(what.to, what.from, what.bytes);
    protect(target, guard_of(ctx)->depth);
    protect(source, guard_of(ctx)->depth);
    return SHEAF_OK;
}

static sheaf_status wait_for_device(sheaf_context *ctx)
{
    guard_of(ctx)->controls.waits++;
    return SHEAF_OK;
}

static sheaf_status copy_bytes(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                               copy_direction direction)
{
    guard_of(ctx)->controls.waits += direction != ON_DEVICE;
    return carry_out(ctx, (transfer){to, from, bytes});
}

static sheaf_status zero_bytes(sheaf_context *ctx, void *memory, size_t bytes)
{
    unlock(ctx);
    return lock(ctx, cpu_backend.zero_bytes(ctx, memory, bytes));
}

static bool capturing(sheaf_context *ctx)
{
    return guard_of(ctx)->controls.capturing;
}

static void *allocate_pinned(sheaf_context *ctx, size_t bytes)
{
    guarded_controls *controls = guarded_controls_of(ctx);
    controls->allocations++;
    return controls->refuse_pinned ? NULL : malloc(bytes);
}

static void release_pinned(sheaf_context *ctx, void *memory)
{
    (void)ctx;
    free(memory);
}

static sheaf_status upload(sheaf_context *ctx, void *to, const void *from, size_t bytes)
{
    guard_of(ctx)->controls.uploads++;
    return carry_out(ctx, (transfer){to, from, bytes});
}

static sheaf_status download(sheaf_context *ctx, int slot, void *to, const void *from, size_t bytes)
{
    guard_of(ctx)->downloads[slot] = (transfer){to, from, bytes};
    return SHEAF_OK;
}

static sheaf_status await_slot(sheaf_context *ctx, int slot)
{
    guarded *g = guard_of(ctx);
    const transfer pending = g->downloads[slot];
    g->downloads[slot] = (transfer){0};
    g->controls.waits++;
    return carry_out(ctx, pending);
}

static kernel_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    const int32_t lu_panel = min32(PANEL, cpu_backend.limits(ctx, type).lu_panel);
    return (kernel_limits){.lu = LIMIT,
                           .lu_panel = lu_panel,
                           .cholesky = LIMIT,
                           .triangular = LIMIT,
                           .solve = LIMIT,
                           .qr = QR_LIMIT,
                           .qr_panel = QR_PANEL,
                           .reflect = QR_LIMIT};
}

#define GUARDED_ENTRY(table, name, task_type)                                                                \
    static sheaf_status guarded_##name(sheaf_context *ctx, const task_type *task)                            \
    {                                                                                                        \
        unlock(ctx);                                                                                         \
        return lock(ctx, (table)->name(ctx, task));                                                          \
    }
#define GUARDED_KERNEL(name, task_type) GUARDED_ENTRY(&cpu_backend, name, task_type)

GUARDED_KERNEL(gemm, gemm_task)
GUARDED_KERNEL(trsm, trsm_task)
GUARDED_KERNEL(getrf, getrf_task)
GUARDED_KERNEL(potrf, potrf_task)
GUARDED_KERNEL(solve, solve_task)
GUARDED_KERNEL(swap_rows, swap_task)
GUARDED_KERNEL(conclude, conclude_task)
GUARDED_KERNEL(gemv, gemv_task)
GUARDED_KERNEL(assign, assign_task)
GUARDED_KERNEL(norm, norm_task)
GUARDED_KERNEL(screen, screen_task)
GUARDED_KERNEL(larft, larft_task)
GUARDED_KERNEL(geqp3, geqp3_task)
GUARDED_KERNEL(lstsq, lstsq_task)
GUARDED_ENTRY(cpu_backend.spectral, prepare, prepare_task)
GUARDED_ENTRY(cpu_backend.spectral, tridiagonalize, reduce_task)
GUARDED_ENTRY(cpu_backend.spectral, bidiagonalize, reduce_task)
GUARDED_ENTRY(cpu_backend.spectral, iterate, iterate_task)
GUARDED_ENTRY(cpu_backend.spectral, finish, finish_task)

/* As on a GPU, no kernel does a whole task. */
static const spectral_table guarded_spectral = {.prepare = guarded_prepare,
                                                .tridiagonalize = guarded_tridiagonalize,
                                                .bidiagonalize = guarded_bidiagonalize,
                                                .iterate = guarded_iterate,
                                                .finish = guarded_finish};

GUARDED_ENTRY(cpu_backend.hmatrix, fill, fill_task)
GUARDED_ENTRY(cpu_backend.hmatrix, cross, cross_task)
GUARDED_ENTRY(cpu_backend.hmatrix, compare, compare_task)
GUARDED_ENTRY(cpu_backend.hmatrix, move, move_task)
GUARDED_ENTRY(cpu_backend.hmatrix, tiles, tiles_task)
GUARDED_ENTRY(cpu_backend.hmatrix, sums, sums_task)
GUARDED_ENTRY(cpu_backend.hmatrix, reorder, reorder_task)

/* Even a small matrix is built in many batches. */
static const hmatrix_table guarded_hmatrix = {.batch_bytes_per_row = 1,
                                              .least_batch_bytes = BATCH_BYTES,
                                              .most_batch_bytes = BATCH_BYTES,
                                              .fill = guarded_fill,
                                              .cross = guarded_cross,
                                              .compare = guarded_compare,
                                              .move = guarded_move,
                                              .tiles = guarded_tiles,
                                              .sums = guarded_sums,
                                              .reorder = guarded_reorder};

GUARDED_ENTRY(cpu_backend.direct, load, load_task)
GUARDED_ENTRY(cpu_backend.direct, factor, fronts_task)
GUARDED_ENTRY(cpu_backend.direct, assemble, fronts_task)
GUARDED_ENTRY(cpu_backend.direct, settle, fronts_task)
GUARDED_ENTRY(cpu_backend.direct, sweep, sweep_task)
GUARDED_ENTRY(cpu_backend.direct, exchange, exchange_task)
GUARDED_ENTRY(cpu_backend.direct, residual, residual_task)
GUARDED_ENTRY(cpu_backend.direct, dot, dot_task)
GUARDED_ENTRY(cpu_backend.direct, combine, combine_task)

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
    guarded_direct_limits, guarded_load,     guarded_factor,   guarded_assemble, guarded_settle,
    guarded_sweep,         guarded_exchange, guarded_residual, guarded_dot,      guarded_combine};

static sheaf_status guarded_for_each(sheaf_context *ctx, sparse_step step, const sparse_job *job,
                                     int64_t count, int64_t *least)
{
    expect(count > 0, "sparse step %d got nothing to do", (int)step);
    guard_of(ctx)->controls.waits += least != NULL;
    unlock(ctx);
    return lock(ctx, cpu_backend.sparse->for_each(ctx, step, job, count, least));
}

static sheaf_status guarded_scan(sheaf_context *ctx, int64_t *values, int64_t count)
{
    unlock(ctx);
    return lock(ctx, cpu_backend.sparse->scan(ctx, values, count));
}

static sheaf_status guarded_sort(sheaf_context *ctx, sort_task *task)
{
    unlock(ctx);
    int64_t all = 0;
    for (int64_t i = 0; i < task->count; i++)
        all |= task->keys[i];
    expect(task->count > 0 && !(all >> task->bits), "the sort got no keys, or some of over %d bits",
           task->bits);
    return lock(ctx, cpu_backend.sparse->sort(ctx, task));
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

static sheaf_status guarded_multiply(sheaf_context *ctx, const sparse_multiply_task *task)
{
    const sheaf_format format = task->a.format;
    const bool padded = format == SHEAF_ELL || format == SHEAF_SELL || format == SHEAF_BCSR;
    expect(!task->transposed && (format == SHEAF_CSR || (padded && !task->slots)),
           "the sparse product got format %d, whose rows do not lie together", (int)format);
    expect(task->a.entries && task->y.count && task->y.rows && task->y.cols &&
               (task->alpha.re != 0 || task->alpha.im != 0),
           "the sparse product got nothing to add");
    unlock(ctx);
    return lock(ctx, task->slots ? multiply_by_slots(ctx, *task) : cpu_backend.sparse->multiply(ctx, task));
}

GUARDED_ENTRY(cpu_backend.sparse, count_sum, pair_task)
GUARDED_ENTRY(cpu_backend.sparse, sum, pair_task)
GUARDED_ENTRY(cpu_backend.sparse, count_product, pair_task)
GUARDED_ENTRY(cpu_backend.sparse, product, pair_task)

/* As on a GPU, nothing is scattered. */
static const sparse_table guarded_sparse = {.for_each = guarded_for_each,
                                            .scan = guarded_scan,
                                            .sort = guarded_sort,
                                            .multiply = guarded_multiply,
                                            .count_sum = guarded_count_sum,
                                            .sum = guarded_sum,
                                            .count_product = guarded_count_product,
                                            .product = guarded_product};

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
    static sheaf_status guarded_##name(sheaf_context *ctx, const task_type *task)                            \
    {                                                                                                        \
        unlock(ctx);                                                                                         \
        expect_within(#name, &task->operand, rows, cols);                                                    \
        return lock(ctx, cpu_backend.name(ctx, task));                                                       \
    }

LIMITED_KERNEL(trmm, trsm_task, a, LIMIT, REST)
LIMITED_KERNEL(geqrf, geqrf_task, a, REST, SHEAF_QR_BLOCK)
LIMITED_KERNEL(larfb, larfb_task, v, REST, SHEAF_QR_BLOCK)
LIMITED_KERNEL(reflect, reflect_task, v, QR_LIMIT, REST)

static void close_guarded(sheaf_context *ctx)
{
    cpu_backend.close(ctx);
    free(guard_of(ctx));
}

sheaf_status guarded_create(sheaf_context **ctx)
{
    guarded *g = calloc(1, sizeof *g);
    if (!g)
        abort();
    g->table = (backend){.open = cpu_backend.open,
                         .close = close_guarded,
                         .enter = cpu_backend.enter,
                         .leave = cpu_backend.leave,
                         .allocate = allocate,
                         .release = release,
                         .copy_bytes = copy_bytes,
                         .zero_bytes = zero_bytes,
                         .lies_in = lies_in,
                         .wait = wait_for_device,
                         .capturing = capturing,
                         .allocate_pinned = allocate_pinned,
                         .release_pinned = release_pinned,
                         .upload = upload,
                         .download = download,
                         .await_slot = await_slot,
                         .limits = limits,
                         .gemm = guarded_gemm,
                         .trsm = guarded_trsm,
                         .getrf = guarded_getrf,
                         .potrf = guarded_potrf,
                         .solve = guarded_solve,
                         .swap_rows = guarded_swap_rows,
                         .conclude = guarded_conclude,
                         .gemv = guarded_gemv,
                         .trmm = guarded_trmm,
                         .assign = guarded_assign,
                         .norm = guarded_norm,
                         .screen = guarded_screen,
                         .geqrf = guarded_geqrf,
                         .larft = guarded_larft,
                         .larfb = guarded_larfb,
                         .reflect = guarded_reflect,
                         .geqp3 = guarded_geqp3,
                         .lstsq = guarded_lstsq,
                         .spectral = &guarded_spectral,
                         .hmatrix = &guarded_hmatrix,
                         .sparse = &guarded_sparse,
                         .direct = &guarded_direct};
    return context_create(ctx, &g->table, 0);
}
