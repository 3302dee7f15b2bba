/* The CPU as a back end: its memory, and its tables. ctx->state points to the constant instruction_set in
 * use. */
#define _DEFAULT_SOURCE /* madvise */
#include "backend/shapes.h"
#include "backend/transfer.h"
#include "cpu/blas/kernels.h"
#include "cpu/convert.h"
#include "cpu/direct/kernels.h"
#include "cpu/factor/kernels.h"
#include "cpu/hmatrix/kernels.h"
#include "cpu/instruction_sets.h"
#include "cpu/qr/kernels.h"
#include "cpu/sparse/kernels.h"
#include "cpu/spectral/kernels.h"
#include "cpu/spread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static sheaf_status open_cpu(sheaf_context *ctx, int ordinal)
{
    (void)ordinal;
    const instruction_set *set = NULL;
    TRY(choose_instruction_set(ctx, &set));
    ctx->state = (void *)set;
    (void)snprintf(ctx->name, sizeof ctx->name, "cpu");
    (void)snprintf(ctx->description, sizeof ctx->description, "%s", set->description);
    return SHEAF_OK;
}

static void close_cpu(sheaf_context *ctx)
{
    ctx->state = NULL;
}

static void *allocate(sheaf_context *ctx, size_t bytes)
{
    (void)ctx;
    void *memory = NULL;
    const bool huge = bytes >= 2 * (size_t)HUGE_PAGE_BYTES;
    if (!host_has_room((double)bytes) || posix_memalign(&memory, huge ? HUGE_PAGE_BYTES : 64, bytes) != 0)
        return NULL;
    if (huge) /* spares most page faults */
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void release(sheaf_context *ctx, void *memory)
{
    (void)ctx;
    free(memory);
}

static sheaf_status copy_bytes(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                               copy_direction direction)
{
    (void)ctx;
    (void)direction;
    if (bytes)
        memmove(to, from, bytes);
    return SHEAF_OK;
}

static sheaf_status zero_bytes(sheaf_context *ctx, void *memory, size_t bytes)
{
    (void)ctx;
    if (bytes)
        memset(memory, 0, bytes);
    return SHEAF_OK;
}

static sheaf_status copy_lines(sheaf_context *ctx, const lines_task *t)
{
    (void)ctx;
    for (size_t i = 0; i < t->count; i++)
        memmove(t->to + i * t->to_step, t->from + i * t->from_step, t->bytes);
    return SHEAF_OK;
}

static sheaf_status set_pointers(sheaf_context *ctx, const pointers_task *t)
{
    (void)ctx;
    for (int64_t i = 0; i < t->count; i++)
        set_pointer(t, i);
    return SHEAF_OK;
}

static sheaf_status shift_indices(sheaf_context *ctx, const indices_task *t)
{
    (void)ctx;
    for (int64_t i = 0; i < t->count; i++)
        t->indices[i] += t->shift;
    return SHEAF_OK;
}

static sheaf_status find_failure(sheaf_context *ctx, const failures_task *t)
{
    (void)ctx;
    int32_t any = 0;
    for (int64_t i = 0; i < t->count; i++)
        any |= t->info[i];
    *t->found |= any != 0;
    return SHEAF_OK;
}

static const transfer_table transfers = {TRANSFER_KERNELS(KERNEL_BY_NAME)};

static sheaf_status check_shapes(sheaf_context *ctx, const shapes_task *t)
{
    (void)ctx;
    for (int64_t i = 0; i < t->operands[0].count; i++)
        check_member_shapes(t, i);
    return SHEAF_OK;
}

const backend cpu_backend = {
    .open = open_cpu,
    .close = close_cpu,
    .allocate = allocate,
    .release = release,
    .copy_bytes = copy_bytes,
    .zero_bytes = zero_bytes,
    .check_shapes = check_shapes,
    .blas = &cpu_blas,
    .factor = &cpu_factor,
    .qr = &cpu_qr,
    .spectral = &cpu_spectral,
    .hmatrix = &cpu_hmatrix,
    .sparse = &cpu_sparse,
    .direct = &cpu_direct,
    .eigen = &cpu_eigen,
    .transfer = &transfers,
};
