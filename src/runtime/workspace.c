/* The workspace: a stack spread over a list of blocks. Blocks above the top are idle, so one of them can be
 * replaced by a larger one in the middle of a call. Blocks only grow, which makes a repeated call free. */
#include "runtime/context.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 256, /* what cuBLAS asks of its workspace */
    SMALLEST_BLOCK = 1 << 16,
    FREE_BUDGET = 52 << 20 /* leaves the kernels' own lists room under the 64 MB promised */
};

struct workspace_block {
    workspace_block *next;
    char *memory;
    size_t size;
    bool captured;
};

static void free_block(sheaf_context *ctx, workspace_block *block)
{
    device_release(ctx, block->memory);
    free(block);
}

/* Puts a block of `bytes` in the place of the idle block at *place, if any. */
static sheaf_status grow(sheaf_context *ctx, workspace_block **place, size_t bytes)
{
    if (device_is_capturing(ctx))
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    "the workspace cannot grow by %zu bytes during a graph capture: make the call once "
                    "beforehand, or use sheaf_reserve",
                    bytes);
    workspace_block *outgrown = *place;
    if (outgrown) {
        *place = outgrown->next;
        if (outgrown->captured) {
            outgrown->next = ctx->retired;
            ctx->retired = outgrown;
        } else
            free_block(ctx, outgrown);
    }

    workspace_block *block = calloc(1, sizeof *block);
    if (!block)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    block->size = bytes < SMALLEST_BLOCK ? SMALLEST_BLOCK : bytes;
    void *memory = NULL;
    const sheaf_status status = device_allocate(ctx, block->size, &memory);
    if (status != SHEAF_OK) {
        free(block);
        return status;
    }
    block->memory = memory;
    block->next = *place;
    *place = block;
    return SHEAF_OK;
}

sheaf_status workspace_take(sheaf_context *ctx, size_t bytes, void **memory)
{
    if (bytes <= PTRDIFF_MAX)
        bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    workspace_mark top = ctx->top;
    if (!top.block || bytes > top.block->size - top.used) {
        workspace_block **idle = top.block ? &top.block->next : &ctx->blocks;
        workspace_block *block = *idle;
        while (block && block->size < bytes)
            block = block->next;
        if (!block) {
            TRY(grow(ctx, idle, bytes));
            block = *idle;
        }
        top = (workspace_mark){block, 0};
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot see that fail() never gives SHEAF_OK */
    top.block->captured = top.block->captured || device_is_capturing(ctx);
    *memory = top.block->memory + top.used;
    ctx->top = (workspace_mark){top.block, top.used + bytes};
    return SHEAF_OK;
}

sheaf_status workspace_reserve(sheaf_context *ctx, size_t bytes)
{
    if (!bytes || (ctx->blocks && ctx->blocks->size >= bytes))
        return SHEAF_OK;
    return grow(ctx, &ctx->blocks, bytes);
}

size_t workspace_size(const sheaf_context *ctx)
{
    size_t total = 0;
    for (const workspace_block *block = ctx->blocks; block; block = block->next)
        total += block->size;
    for (const workspace_block *block = ctx->retired; block; block = block->next)
        total += block->size;
    return total;
}

static void free_list(sheaf_context *ctx, workspace_block **list)
{
    while (*list) {
        workspace_block *block = *list;
        *list = block->next;
        free_block(ctx, block);
    }
}

void workspace_free(sheaf_context *ctx)
{
    free_list(ctx, &ctx->blocks);
    free_list(ctx, &ctx->retired);
    ctx->top = (workspace_mark){0};
}

int64_t workspace_budget(const sheaf_context *ctx, const view *a)
{
    size_t taken = ctx->top.used;
    for (const workspace_block *block = ctx->blocks; ctx->top.block && block != ctx->top.block;
         block = block->next)
        taken += block->size;
    return max64(view_bytes(a) / 4 + FREE_BUDGET - (int64_t)taken, FREE_BUDGET / 4);
}
