/* Cross approximation of a batch of blocks in step, so that each round asks for many rows, or many columns,
 * at once. */
#include "hmatrix/builder.h"

enum {
    FIRST_CAPACITY = 32,
    LEAST_CAPACITY = 12,
    MOST_CAPACITY = 256 /* the work grows with the rank's square, so a block that needs more is split */
};

/* Landmarks lie at the edges, so they suggest more than the true error. This share of the allowance passes.
 */
#define LANDMARK_SHARE 0.8

/* Past this, not even recompression will make the factors smaller than the block. */
static int32_t useful_rank(sheaf_leaf leaf)
{
    const int64_t even = (int64_t)leaf.rows * leaf.cols / ((int64_t)leaf.rows + leaf.cols);
    return (int32_t)min64(even + even / 2 + 2, min32(leaf.rows, leaf.cols));
}

static cross start_cross(builder *b, block at)
{
    const sheaf_leaf leaf = leaf_of(b, at);
    const double noise = real_type(b->h->info.type) == SHEAF_F32 ? 0x1p-21 : 0x1p-50;
    const int32_t nearest = nearest_position(b->rows, at.row_cluster, &cols_of(b, at)->bounds);
    const int32_t capacity = min32(max32(at.capacity, b->capacity ? b->capacity : FIRST_CAPACITY),
                                   min32(MOST_CAPACITY, useful_rank(leaf)));
    return (cross){.sample = at.thorough ? landmark_grid(b, at, capacity)
                                         : sample_of(b, leaf, (double)leaf.rows + leaf.cols, 0),
                   .capacity = capacity,
                   .pivot_row = max32(0, min32(nearest - leaf.row, leaf.rows - 1)),
                   .relative = fmax(CROSS_SHARE * relative_allowance(b, at), noise),
                   .floor = CROSS_SHARE * allowance_floor(b, at)};
}

static int64_t cross_elements(const cross *c)
{
    return ((int64_t)c->sample.rows.size + c->sample.cols.size) * c->capacity + request_length(&c->sample);
}

/* Gives as many blocks their room as a batch holds. */
static sheaf_status start_batch(builder *b, int64_t first, cross_task *task, int64_t *largest_sample)
{
    sheaf_context *ctx = b->ctx;
    const int64_t size = element_size(task->type);
    int64_t bytes = 0;
    b->crosses.count = 0;
    for (int64_t i = first; i < b->far.count; i++) {
        const cross c = start_cross(b, b->far.at[i]);
        if (bytes && bytes + cross_elements(&c) * size > b->batch_bytes)
            break;
        bytes += cross_elements(&c) * size;
        TRY(APPEND(ctx, b->crosses, c));
    }
    TRY(buffer_reserve(ctx, &b->room,
                       first + b->crosses.count < b->far.count ? max64(bytes, b->batch_bytes) : bytes));
    TRY(RESIZE(ctx, b->requests, b->crosses.count));
    char *memory = b->room.memory;
    for (int64_t i = 0; i < b->crosses.count; i++) {
        cross *c = &b->crosses.at[i];
        c->u = memory;
        c->v = c->u + (int64_t)c->sample.rows.size * c->capacity * size;
        c->sample.values = c->v + (int64_t)c->sample.cols.size * c->capacity * size;
        memory += cross_elements(c) * size;
        b->requests.at[i] = c->sample;
        task->longest = max32(task->longest, max32(c->sample.rows.size, c->sample.cols.size));
        *largest_sample = max64(*largest_sample, request_length(&c->sample));
    }
    TRY(SEND(ctx, b->crosses));
    TRY(SEND(ctx, b->requests));
    TRY(AWAIT(ctx, b->active, 1));
    task->blocks = ON_DEVICE_AT(b->crosses);
    task->requests = ON_DEVICE_AT(b->requests);
    task->count = b->crosses.count;
    task->active = ON_DEVICE_AT(b->active);
    return SHEAF_OK;
}

static sheaf_status take_step(builder *b, cross_task task, cross_step step, int64_t largest)
{
    task.step = step;
    TRY(answer(b, largest, step == SAMPLE_STEP));
    return b->ctx->backend->hmatrix->step_crosses(b->ctx, &task);
}

static sheaf_status queue_again(builder *b, block at)
{
    b->work += block_work(b, at, false);
    return APPEND(b->ctx, b->far, at);
}

static sheaf_status sort_out(builder *b, block at, const cross *c)
{
    sheaf_leaf leaf = leaf_of(b, at);
    if (c->state == NOT_FINITE)
        return refuse_entry(b, leaf.row + c->pivot_row, leaf.col + c->pivot_col);
    if (c->state == CONVERGED) {
        leaf.rank = c->rank;
        return APPEND(b->ctx, b->candidates,
                      (candidate){.block = at,
                                  .leaf = leaf,
                                  .u = c->u,
                                  .v = c->v,
                                  .wide = c->rank,
                                  .allowed = allowed_residual(c) / CROSS_SHARE});
    }
    if (c->capacity == useful_rank(leaf))
        return make_dense(b, at);
    if (c->capacity == MOST_CAPACITY)
        return split_block(b, at);
    at.capacity = 2 * c->capacity;
    return queue_again(b, at);
}

/* A block that misses its landmarks is tried again with them as its sample, and after that in parts. */
static sheaf_status keep_verified(builder *b)
{
    TRY(verify_crosses(b));
    int64_t kept = 0;
    for (const candidate *c = b->candidates.at; c < b->candidates.at + b->candidates.count; c++) {
        block at = c->block;
        at.thorough = true;
        if (c->error <= LANDMARK_SHARE * c->allowed)
            b->candidates.at[kept++] = *c;
        else
            TRY((c->block.thorough ? split_block : queue_again)(b, at));
    }
    b->candidates.count = kept;
    return SHEAF_OK;
}

sheaf_status approximate(builder *b, int64_t *next)
{
    sheaf_context *ctx = b->ctx;
    cross_task task = {.type = b->h->info.type};
    int64_t largest_sample = 0;
    TRY(start_batch(b, *next, &task, &largest_sample));
    TRY(take_step(b, task, SAMPLE_STEP, largest_sample));
    do {
        TRY(take_step(b, task, ROW_STEP, task.longest));
        TRY(ctx->backend->zero_bytes(ctx, task.active, sizeof *task.active));
        TRY(take_step(b, task, COLUMN_STEP, task.longest));
        TRY(FETCH(ctx, b->active));
    } while (b->active.at[0]);

    TRY(FETCH(ctx, b->crosses));
    b->candidates.count = 0;
    b->capacity = LEAST_CAPACITY;
    for (const cross *c = b->crosses.at; c < b->crosses.at + b->crosses.count; c++) {
        const block at = b->far.at[(*next)++];
        b->capacity = max32(b->capacity, c->rank + c->rank / 4 + 2);
        b->done += block_work(b, at, false);
        TRY(sort_out(b, at, c));
    }
    return keep_verified(b);
}
