/* The partition of the matrix into near and far blocks, and of its rows among the ranks. */
#include "hmatrix/builder.h"

#include <string.h>

enum { LARGEST_DENSE = 1 << 20 };

sheaf_leaf leaf_of(const builder *b, block at)
{
    const cluster *rows = rows_of(b, at), *cols = cols_of(b, at);
    const sheaf_hmatrix_info *info = &b->h->info;
    const int32_t first = max32(rows->first, info->first_row),
                  end = min32(rows->first + rows->size, info->first_row + info->own_rows);
    return (sheaf_leaf){first, cols->first, max32(0, end - first), cols->size, -1};
}

double block_work(const builder *b, block at, bool dense)
{
    const sheaf_leaf leaf = leaf_of(b, at);
    const double rank = -0.45 * ilogb(b->options.tolerance); /* one and a half per digit */
    return dense ? (double)leaf.rows * leaf.cols : rank * ((double)leaf.rows + leaf.cols);
}

/* Lists the parts that have rows of this rank. A cluster is not halved while the other is twice as wide. */
static sheaf_status add_parts(builder *b, block at, block_list *to)
{
    const cluster *rows = rows_of(b, at), *cols = cols_of(b, at);
    const bool down = rows->child && (!cols->child || 2 * rows->diameter >= cols->diameter),
               across = cols->child && (!rows->child || 2 * cols->diameter >= rows->diameter);
    for (int i = 0; i <= down; i++)
        for (int j = 0; j <= across; j++) {
            const block child = {down ? rows->child + i : at.row_cluster,
                                 across ? cols->child + j : at.col_cluster, at.capacity, at.thorough};
            if (leaf_of(b, child).rows)
                TRY(APPEND(b->ctx, *to, child));
        }
    return SHEAF_OK;
}

static bool has_parts(const builder *b, block at)
{
    return rows_of(b, at)->child || cols_of(b, at)->child;
}

static sheaf_status queue_dense(builder *b, block at)
{
    b->work += block_work(b, at, true);
    return APPEND(b->ctx, b->near, at);
}

sheaf_status split_block(builder *b, block at)
{
    if (!has_parts(b, at))
        return queue_dense(b, at);
    const int64_t first = b->far.count;
    TRY(add_parts(b, at, &b->far));
    for (int64_t i = first; i < b->far.count; i++)
        b->work += block_work(b, b->far.at[i], false);
    return SHEAF_OK;
}

sheaf_status make_dense(builder *b, block at)
{
    return block_work(b, at, true) > LARGEST_DENSE ? split_block(b, at) : queue_dense(b, at);
}

static bool is_far(const builder *b, block at)
{
    const cluster *rows = rows_of(b, at), *cols = cols_of(b, at);
    return rows != cols && !mixes_scales(b, at) &&
           fmin(rows->diameter, cols->diameter) <=
               b->options.admissibility * box_distance(&rows->bounds, &cols->bounds);
}

/* Level by level, so that the blocks of a batch have about one size, and lie close together. */
static sheaf_status descend(builder *b, block_list *level, block_list *next)
{
    if (b->h->info.rows && b->h->info.cols)
        TRY(APPEND(b->ctx, *level, (block){0}));
    while (level->count) {
        next->count = 0;
        for (int64_t i = 0; i < level->count; i++) {
            const block at = level->at[i];
            if (is_far(b, at))
                TRY(APPEND(b->ctx, b->far, at));
            else
                TRY(has_parts(b, at) ? add_parts(b, at, next) : APPEND(b->ctx, b->near, at));
        }
        block_list *const done = level;
        level = next;
        next = done;
    }
    return SHEAF_OK;
}

typedef struct row_load {
    double change; /* of the work per row, from the row before */
    bool starts_leaf;
} row_load;

typedef LIST(row_load) load_list;

/* Cuts the rows between leaves, into parts of about equal storage. */
static sheaf_status divide_rows(builder *b, load_list *loads)
{
    sheaf_hmatrix *h = b->h;
    const int32_t rows = h->info.rows, ranks = h->team.count;
    TRY(RESIZE(b->ctx, *loads, rows + 1));
    TRY(RESIZE(b->ctx, h->starts, (int64_t)ranks + 1));
    memset(loads->at, 0, (size_t)LIST_BYTES(*loads));
    for (int64_t i = 0; i < b->rows->clusters.count; i++)
        loads->at[b->rows->clusters.at[i].first].starts_leaf = true;
    double total = 0;
    for (int dense = 0; dense < 2; dense++) {
        const block_list *blocks = dense ? &b->near : &b->far;
        for (int64_t i = 0; i < blocks->count; i++) {
            const sheaf_leaf leaf = leaf_of(b, blocks->at[i]);
            const double work =
                ceil(block_work(b, blocks->at[i], dense) / leaf.rows * 16); /* exact on every rank */
            loads->at[leaf.row].change += work;
            loads->at[leaf.row + leaf.rows].change -= work;
            total += work * leaf.rows;
        }
    }
    double per_row = 0, before = 0;
    int32_t rank = 0;
    uint32_t digest = (uint32_t)h->info.cols;
    for (int32_t i = 0; i <= rows; i++) {
        for (; rank <= ranks &&
               (i == rows || (loads->at[i].starts_leaf && rank < ranks && before * ranks >= total * rank));
             rank++) {
            h->starts.at[rank] = i;
            digest = digest * 31 + (uint32_t)i;
        }
        per_row += loads->at[i].change;
        before += per_row;
        digest = digest * 31 + (uint32_t)(i < rows ? h->orders[BY_ROWS].at[i] : 0);
    }
    h->info.first_row = h->starts.at[h->team.rank];
    h->info.own_rows = h->starts.at[h->team.rank + 1] - h->info.first_row;
    for (int32_t j = 0; j < h->info.cols; j++)
        digest = digest * 31 + (uint32_t)h->orders[BY_COLS].at[j];
    return require_same(b->collective, FUNCTION, digest * 8 + h->info.type, "their points, types or options");
}

static void keep_own(builder *b, block_list *blocks, bool dense)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < blocks->count; i++)
        if (leaf_of(b, blocks->at[i]).rows) {
            b->work += block_work(b, blocks->at[i], dense);
            blocks->at[kept++] = blocks->at[i];
        }
    blocks->count = kept;
}

sheaf_status list_blocks(builder *b)
{
    block_list level = {0}, next = {0};
    load_list loads = {0};
    sheaf_status status = descend(b, &level, &next);
    if (status == SHEAF_OK && b->tightens)
        tighten_for_solves(b);
    if (status == SHEAF_OK && team_of(b->h))
        status = divide_rows(b, &loads);
    RELEASE(b->ctx, level);
    RELEASE(b->ctx, next);
    RELEASE(b->ctx, loads);
    keep_own(b, &b->near, true);
    keep_own(b, &b->far, false);
    return status;
}
