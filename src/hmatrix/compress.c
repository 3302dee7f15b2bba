/* Working through the blocks a batch at a time, and first through a few of them if memory may run out. */
#include "hmatrix/builder.h"
#include "runtime/exceptions.h"

enum { PILOT_BLOCKS = 4096, LEAST_PILOT_STEP = 8 };

/* An error that is estimated from a small sample may be this many times the true one. */
#define SAMPLE_SLACK 3
/* For the lists of inputs, the padding and the plan. */
#define OVERHEAD 1.06

static sheaf_status refuse_size(const builder *b, double bytes)
{
    const double unit = bytes >= 1e9 ? 1e9 : bytes >= 1e6 ? 1e6 : 1e3;
    const char *name = unit == 1e9 ? "GB" : unit == 1e6 ? "MB" : "kB";
    return fail(b->ctx, SHEAF_NO_MEMORY,
                "out of memory: the H-matrix needs about %.1f %s on %s, but %s %.1f %s", bytes / unit, name,
                b->ctx->name, b->options.memory_limit ? "the limit is" : "there is room for",
                (double)b->memory_limit / unit, name);
}

static double projected_bytes(const builder *b, double work)
{
    return OVERHEAD * (double)b->shelf.weight * work / b->done;
}

sheaf_status report_progress(builder *b)
{
    if (b->shelf.dry || !b->options.progress)
        return SHEAF_OK;
    b->shown = fmax(b->shown, b->work > 0 ? fmin(1, b->done / b->work) : 0);
    (void)context_leave(b->ctx, SHEAF_OK);
    const int code = CALL_BACK(b->options.progress(b->options.user, b->shown));
    TRY(context_enter(b->ctx));
    return code ? fail(b->ctx, SHEAF_CALLBACK_FAILED, FUNCTION ": options.progress returned %d", code)
                : SHEAF_OK;
}

static sheaf_status end_batch(builder *b)
{
    if (!b->shelf.dry && b->shelf.weight > b->memory_limit)
        return refuse_size(b, projected_bytes(b, b->work));
    return report_progress(b);
}

static sheaf_status store_dense_batch(builder *b, int64_t *next)
{
    const int64_t first = *next;
    b->comparisons.count = 0;
    for (; *next < b->near.count && b->listed_bytes < b->batch_bytes / 2; ++*next) {
        const sheaf_leaf leaf = leaf_of(b, b->near.at[*next]);
        TRY(list_comparison(
            b, (comparison){.entries = {all_of(leaf.row, leaf.rows), all_of(leaf.col, leaf.cols), NULL}}));
    }
    char *memory = NULL;
    TRY(shelf_take(&b->shelf, b->listed_bytes, &memory));
    TRY(compare_at(b, memory));

    const bool narrows =
        real_type(b->h->info.type) == SHEAF_F64 && NARROW_ROUNDOFF <= ROUNDING_SHARE * b->options.tolerance;
    for (int64_t i = 0; i < b->comparisons.count; i++) {
        const block at = b->near.at[first + i];
        const double norm = b->measures.at[i].norm;
        const bool narrow = narrows && norm <= MOST_NARROW &&
                            (norm * scale_share(b, at, false) >= LEAST_NARROW || norm == 0 ||
                             b->norm * scale_share(b, at, true) >= 1);
        b->norm = hypot(b->norm, norm);
        b->error = narrow ? hypot(b->error, NARROW_ROUNDOFF * norm) : b->error;
        b->done += block_work(b, at, true);
        TRY(shelf_put_dense(&b->shelf, leaf_of(b, at), b->comparisons.at[i].entries.values, narrow, false));
    }
    return end_batch(b);
}

static sheaf_status store_dense(builder *b)
{
    for (int64_t next = 0; next < b->near.count;)
        TRY(store_dense_batch(b, &next));
    b->near.count = 0;
    return SHEAF_OK;
}

/* An estimate may pass the allowance only by what earlier blocks have spared, so the total never does. */
static bool is_accurate(const builder *b, const candidate *c)
{
    return c->error <= c->allowed || (c->scrutiny != WHOLE && c->error <= SAMPLE_SLACK * c->allowed &&
                                      hypot(b->far_error, c->error) <= hypot(b->far_allowed, c->allowed));
}

/* A block that misses its allowance is tried again in parts, whose samples are denser. */
static sheaf_status store_far_batch(builder *b, int64_t *next)
{
    TRY(approximate(b, next));
    TRY(recompress(b));
    TRY(verify(b));
    for (const candidate *c = b->candidates.at; c < b->candidates.at + b->candidates.count; c++)
        if (c->leaf.rank < 0)
            TRY(make_dense(b, c->block));
        else if (!is_accurate(b, c))
            TRY(split_block(b, c->block));
        else {
            b->norm = hypot(b->norm, c->norm);
            b->error = hypot(b->error, c->error);
            b->far_error = hypot(b->far_error, c->error);
            b->far_allowed = hypot(b->far_allowed, c->allowed);
            b->sampled |= c->scrutiny != WHOLE;
            TRY(shelf_put_factors(&b->shelf, c->leaf, c->u, c->v, c->wide));
        }
    return end_batch(b);
}

static sheaf_status join_norms(collective *m, double *norm)
{
    TRY(team_norm(m, norm));
    return isfinite(*norm) ? SHEAF_OK
                           : fail(m->ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": the matrix's norm overflows");
}

/* The near blocks at hand are one in `step` of all. */
static sheaf_status store_all(builder *b, collective *m, int64_t step)
{
    TRY(store_dense(b));
    b->near_norm = b->norm;
    TRY(join_norms(m, &b->near_norm));
    b->near_norm *= sqrt((double)step);
    for (int64_t next = 0; next < b->far.count;)
        TRY(store_far_batch(b, &next));
    return store_dense(b);
}

static sheaf_status thin_out(builder *b, const block_list *all, block_list *few, int64_t step, bool dense)
{
    for (int64_t i = 0; i < all->count; i += step) {
        const block at = all->at[min64(all->count - 1, i + (i / step * 7919) % step)];
        b->work += block_work(b, at, dense);
        TRY(APPEND(b->ctx, *few, at));
    }
    return SHEAF_OK;
}

/* Weighs a few blocks of each kind, and leaves no trace. */
static sheaf_status run_pilot(builder *b, int64_t step)
{
    const block_list near = b->near, far = b->far;
    const double work = b->work;
    b->near = b->far = (block_list){0};
    b->work = 0;
    b->shelf.dry = true;
    sheaf_status status = thin_out(b, &near, &b->near, step, true);
    if (status == SHEAF_OK)
        status = thin_out(b, &far, &b->far, step, false);
    const double share = b->work / work;
    if (status == SHEAF_OK)
        status = store_all(b, &(collective){.ctx = b->ctx}, step);
    const double bytes = OVERHEAD * (double)b->shelf.weight / share;

    RELEASE(b->ctx, b->near);
    RELEASE(b->ctx, b->far);
    b->near = near;
    b->far = far;
    b->work = work;
    b->done = b->norm = b->error = b->far_error = b->far_allowed = 0;
    b->capacity = 0;
    b->shelf.dry = b->sampled = false;
    b->shelf.weight = b->shelf.used = 0;
    return status == SHEAF_OK && bytes > (double)b->memory_limit ? refuse_size(b, bytes) : status;
}

sheaf_status compress_blocks(builder *b)
{
    const hmatrix_table *table = b->ctx->backend->hmatrix;
    sheaf_hmatrix_info *info = &b->h->info;
    const double guess = b->work * element_size(info->type);
    b->batch_bytes = max64(table->least_batch_bytes,
                           min64(table->batch_bytes_per_row * info->own_rows, table->most_batch_bytes));
    b->shelf.matrix = b->h;
    b->shelf.capacity =
        (int64_t)fmin(guess, (double)max64(b->batch_bytes, min64(8 * b->batch_bytes, 128 << 20)));
    b->memory_limit = b->options.memory_limit;
    if (!b->memory_limit) {
        TRY(device_free_bytes(b->ctx, &b->memory_limit));
        b->memory_limit =
            max64(b->memory_limit / 2, b->memory_limit - b->shelf.capacity - 2 * b->batch_bytes);
    }
    plan_strips(b);
    const int64_t blocks = b->near.count + b->far.count;
    if (blocks > PILOT_BLOCKS && 4 * guess > (double)b->memory_limit)
        TRY(run_pilot(b, max64(LEAST_PILOT_STEP, blocks / PILOT_BLOCKS)));

    TRY(store_all(b, b->collective, 1));
    TRY(shelf_pack(&b->shelf));
    TRY(join_norms(b->collective, &b->norm));
    TRY(join_norms(b->collective, &b->error));
    double sampled = b->sampled;
    TRY(team_largest(b->collective, &sampled));
    info->error_is_estimate = sampled > 0;
    info->tolerance = b->options.tolerance;
    info->norm = b->norm;
    info->error = b->norm > 0 ? b->error / b->norm : 0;
    return SHEAF_OK;
}
