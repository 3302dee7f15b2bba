#include "cpu/spread.h"

#include "runtime/workers.h"

#include <math.h>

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
typedef struct division {
    const kernel *operation;
    const void *task;
    int64_t count, length;
    int32_t pieces;
    char *scratch;
    size_t bytes; /* of each thread's scratch */
} division;

static void run_share_of(void *state, int64_t s, int thread)
{
    const division *d = state;
    const int64_t first = s / d->pieces * d->length;
    d->operation->run(d->task, &(share){.first = first,
                                        .end = min64(first + d->length, d->count),
                                        .piece = (int32_t)(s % d->pieces),
                                        .pieces = d->pieces,
                                        .scratch = d->bytes ? d->scratch + thread * d->bytes : NULL});
}

/* The work of a ragged batch is known only by its bounds, so its kernels look at the stop flag themselves. */
static int64_t share_length(const view *a, int threads, double work)
{
    int64_t shares = threads > 1 ? threads * SHARES_PER_THREAD : 1;
    if (!view_is_ragged(a) && work > (double)shares * UNBROKEN_WORK)
        shares = (int64_t)fmin(work / UNBROKEN_WORK, (double)a->count);
    const int64_t length = divide_up(a->count, shares);
    return a->count >= (int64_t)threads * SHARE_GRAIN ? divide_up(length, SHARE_GRAIN) * SHARE_GRAIN : length;
}

static sheaf_status run_in_shares(sheaf_context *ctx, division *d, const view *a, int threads, double work)
{
    const bool in_pieces = threads > 1 && d->operation->divisible && has_few_members(a, threads);
    d->pieces = in_pieces ? PIECES_PER_THREAD * threads : 1;
    d->length = in_pieces ? a->count : share_length(a, threads, work);
    return run_stoppable_shares(ctx, threads, divide_up(a->count, d->length) * d->pieces, run_share_of, d);
}

sheaf_status spread(sheaf_context *ctx, const kernel *operation, const void *task, const view *a,
                    double entries, double depth)
{
    TRY(check_stop(ctx));
    const size_t bytes = scratch_bytes(operation, a);
    const double work = (double)a->count * entries * (depth + ENTRY_WORK);
    const int threads = useful_threads(ctx, operation, a, work, bytes);
    const workspace_mark mark = ctx->top;
    void *scratch = NULL;
    if (bytes)
        TRY(workspace_take(ctx, threads * bytes, &scratch));
    sheaf_status status = SHEAF_OK;
    if (threads > 1 || (ctx->stop_flag && work > THREAD_WORK)) {
        division d = {
            .operation = operation, .task = task, .count = a->count, .scratch = scratch, .bytes = bytes};
        status = run_in_shares(ctx, &d, a, threads, work);
    } else
        operation->run(task, &(share){0, a->count, 0, 1, scratch});
    ctx->top = mark;
    return status;
}
