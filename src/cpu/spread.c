#include "cpu/spread.h"

#include "core/exceptions.h"
#include "core/process.h"

#include <omp.h>

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t scratch_bytes(const kernel *operation, const view *a)
{
    if (!operation->scratch_bytes)
        return 0;
    int32_t rows = min32(a->rows, view_bound(a)), cols = min32(a->cols, view_bound(a));
    size_t bytes = 0;
    if (view_is_ragged(a) && view_bound(a) > WHOLE_ORDER) { /* the bounds may be far too wide */
        rows = min32(rows, WHOLE_ORDER);
        cols = min32(cols, WHOLE_ORDER);
        for (int64_t i = 0; i < a->count; i++) {
            const member m = view_shape(a, &a->sizes, i);
            if (!m.skipped && max32(m.rows, m.cols) > WHOLE_ORDER)
                bytes = larger(bytes, operation->scratch_bytes(m.rows, m.cols));
        }
    }
    return (larger(bytes, operation->scratch_bytes(rows, cols)) + 63) / 64 * 64;
}

static int useful_threads(const sheaf_context *ctx, const kernel *operation, const view *a, double work,
                          size_t scratch)
{
    if (ctx->threads == 1 || work < 2 * THREAD_WORK)
        return 1;
    int64_t threads =
        work < (double)ctx->threads * THREAD_WORK ? (int64_t)(work / THREAD_WORK) : ctx->threads;
    if (!operation->divisible)
        threads = min64(threads, a->count);
    if (threads * (int64_t)scratch > SCRATCH_BYTES)
        threads = min64(threads, max64(SCRATCH_BYTES, view_bytes(a) / 8) / (int64_t)scratch);
    return (int)max64(threads, 1);
}

/* Whether too few members are at work to give each thread one. */
static bool has_few_members(const view *a, int threads)
{
    if (!a->selective)
        return a->count < threads;
    int active = 0;
    for (int64_t i = 0; i < a->count && active < threads; i++)
        active += !view_shape(a, &a->sizes, i).skipped;
    return active < threads;
}

/* A share is either a run of members, or one piece of every member. */
static void run_in_parallel(const kernel *operation, const void *task, const view *a, int threads,
                            char *scratch, size_t bytes)
{
    const int64_t count = a->count;
    const int32_t pieces =
        operation->divisible && has_few_members(a, threads) ? PIECES_PER_THREAD * threads : 1;
    int64_t length = pieces > 1 ? count : divide_up(count, (int64_t)threads * SHARES_PER_THREAD);
    if (count >= (int64_t)threads * SHARE_GRAIN)
        length = divide_up(length, SHARE_GRAIN) * SHARE_GRAIN;
    const int64_t shares = divide_up(count, length) * pieces;

#pragma omp parallel for num_threads(usable_threads(threads)) schedule(dynamic)
    for (int64_t s = 0; s < shares; s++) {
        HOLD_EXCEPTIONS;
        const int64_t first = s / pieces * length;
        const share work = {first, min64(first + length, count), (int32_t)(s % pieces), pieces,
                            bytes ? scratch + omp_get_thread_num() * bytes : NULL};
        operation->run(task, &work);
    }
}

sheaf_status spread(sheaf_context *ctx, const kernel *operation, const void *task, const view *a,
                    double entries, double depth)
{
    const size_t bytes = scratch_bytes(operation, a);
    const int threads =
        useful_threads(ctx, operation, a, (double)a->count * entries * (depth + ENTRY_WORK), bytes);
    const workspace_mark mark = ctx->top;
    void *scratch = NULL;
    if (bytes)
        TRY(workspace_take(ctx, threads * bytes, &scratch));
    if (threads == 1)
        operation->run(task, &(share){0, a->count, 0, 1, scratch});
    else
        run_in_parallel(operation, task, a, threads, scratch, bytes);
    ctx->top = mark;
    return SHEAF_OK;
}
