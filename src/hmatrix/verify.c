/* Comparing blocks with their entries: with a fresh sample of them, which is larger where a part may hide, or
 * with all. */
#include "hmatrix/builder.h"

enum { LEAST_SAMPLE_SIDE = 4, MOST_SAMPLE_SIDE = 96, PATCH_SIDE = 256 };

/* Entries for each row and each column of a block. */
enum { STRIP_WIDTH = 12, RIM_WIDTH = 64 };

#define STEEP_FALL 1e-3
#define RIM_DEPTH 0.4 /* of a leaf's diameter */

static uint64_t scrambled(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static bool are_coprime(int32_t a, int32_t b)
{
    return b ? are_coprime(b, a % b) : a == 1;
}

/* Steps of the golden ratio spread any number of picks evenly. With no factor in common with the size, they
 * also reach each of several unknowns that take turns. */
static picks spread_picks(builder *b, int32_t first, int32_t size, int32_t count, uint64_t luck)
{
    if (count >= size)
        return all_of(first, size);
    int32_t *known = b->steps[size / TILE_ALIGNMENT % (sizeof b->steps / sizeof *b->steps)];
    if (known[0] != size)
        for (known[0] = size, known[1] = (int32_t)(0.618034 * size); !are_coprime(size, known[1]);)
            known[1]++;
    return (picks){first, size, count, (int32_t)((luck >> 32) * (uint64_t)size >> 32), known[1]};
}

request sample_of(builder *b, sheaf_leaf leaf, double entries, uint64_t salt)
{
    const int32_t side = max32(LEAST_SAMPLE_SIDE, min32((int32_t)sqrt(entries), MOST_SAMPLE_SIDE));
    const uint64_t luck = scrambled(scrambled(2 * b->options.seed + salt + 1) +
                                    ((uint64_t)leaf.row << 32 | (uint32_t)leaf.col));
    return (request){spread_picks(b, leaf.row, leaf.rows, side, luck),
                     spread_picks(b, leaf.col, leaf.cols, side, luck << 32), NULL};
}

sheaf_status compare(builder *b)
{
    sheaf_context *ctx = b->ctx;
    const int64_t count = b->comparisons.count;
    int64_t largest = 0;
    TRY(RESIZE(ctx, b->requests, count));
    for (int64_t i = 0; i < count; i++) {
        b->requests.at[i] = b->comparisons.at[i].entries;
        largest = max64(largest, request_length(&b->requests.at[i]));
    }
    TRY(SEND(ctx, b->requests));
    TRY(SEND(ctx, b->comparisons));
    TRY(AWAIT(ctx, b->measures, count));
    TRY(answer(b, largest, true));
    TRY(ctx->backend->hmatrix->compare(ctx, &(compare_task){b->h->info.type, ON_DEVICE_AT(b->comparisons),
                                                            ON_DEVICE_AT(b->measures), count, largest}));
    TRY(FETCH(ctx, b->measures));
    for (int64_t i = 0; i < count; i++) {
        const request *r = &b->requests.at[i];
        const measure m = b->measures.at[i];
        if (!isfinite(m.norm))
            return refuse_entry(b, picked(&r->rows, m.place % r->rows.count),
                                picked(&r->cols, m.place / r->rows.count));
    }
    return SHEAF_OK;
}

/* Runs the comparisons that have been listed, of so many bytes. */
static sheaf_status settle(builder *b, int64_t *bytes)
{
    if (!*bytes)
        return SHEAF_OK;
    TRY(buffer_reserve(b->ctx, &b->room, *bytes));
    char *memory = b->room.memory;
    for (comparison *c = b->comparisons.at; c < b->comparisons.at + b->comparisons.count; c++) {
        c->entries.values = memory;
        memory += (int64_t)request_length(&c->entries) * element_size(b->h->info.type);
    }
    TRY(compare(b));
    for (int64_t i = 0; i < b->comparisons.count; i++) {
        candidate *c = &b->candidates.at[b->owners.at[i]];
        c->error = hypot(c->error, extrapolated(&b->comparisons.at[i].entries, b->measures.at[i].norm));
    }
    b->comparisons.count = b->owners.count = *bytes = 0;
    return SHEAF_OK;
}

static sheaf_status add_comparison(builder *b, int64_t owner, request entries, int64_t *bytes)
{
    const candidate *c = &b->candidates.at[owner];
    const int64_t more = (int64_t)request_length(&entries) * element_size(b->h->info.type);
    if (*bytes + more > b->batch_bytes) {
        TRY(settle(b, bytes));
        TRY(report_progress(b));
    }
    *bytes += more;
    TRY(APPEND(b->ctx, b->owners, owner));
    return APPEND(b->ctx, b->comparisons,
                  (comparison){entries, c->u, c->v, c->leaf.row, c->leaf.col, c->leaf.rows, c->leaf.cols,
                               c->leaf.rank, c->wide});
}

static const cluster *rows_of(const builder *b, block at)
{
    return &b->rows->clusters.at[at.row_cluster];
}

static const cluster *cols_of(const builder *b, block at)
{
    return &b->cols->clusters.at[at.col_cluster];
}

/* Infinite for a block of another rank's rows. */
static double gap_of(const builder *b, block at)
{
    return leaf_of(b, at).rows ? box_distance(&rows_of(b, at)->bounds, &cols_of(b, at)->bounds) : INFINITY;
}

/* Halves the wider cluster, unless both are leaves. The half with the smaller gap comes first. */
static bool halve(const builder *b, block at, block *halves)
{
    const cluster *rows = rows_of(b, at), *cols = cols_of(b, at);
    if (!rows->child && !cols->child)
        return false;
    const bool down = rows->child && (!cols->child || rows->diameter >= cols->diameter);
    const block first = {down ? rows->child : at.row_cluster, down ? at.col_cluster : cols->child, 0},
                second = {first.row_cluster + down, first.col_cluster + !down, 0};
    const bool swapped = gap_of(b, second) < gap_of(b, first);
    halves[swapped] = first;
    halves[!swapped] = second;
    return true;
}

/* Where a block's clusters face each other: the pairs of leaves within `reach`, while `entries` last. */
typedef struct rim {
    int64_t owner, entries;
    double reach;
} rim;

static sheaf_status add_rim(builder *b, rim *r, block at, int64_t *bytes)
{
    const sheaf_leaf leaf = leaf_of(b, at);
    if (r->entries <= 0 || gap_of(b, at) > r->reach)
        return SHEAF_OK;
    block halves[2];
    if (halve(b, at, halves)) {
        TRY(add_rim(b, r, halves[0], bytes));
        return add_rim(b, r, halves[1], bytes);
    }
    r->entries -= (int64_t)leaf.rows * leaf.cols;
    return add_comparison(b, r->owner,
                          (request){all_of(leaf.row, leaf.rows), all_of(leaf.col, leaf.cols), NULL}, bytes);
}

/* A grid finds a hidden part only if it meets both its rows and its columns; whole rows and whole columns
 * find it if they meet either. A kernel of short range has its part on the rim. */
static sheaf_status add_strips(builder *b, int64_t owner, int64_t *bytes)
{
    const candidate *c = &b->candidates.at[owner];
    const sheaf_leaf leaf = c->leaf;
    block nearest = c->block, halves[2];
    while (halve(b, nearest, halves))
        nearest = halves[0];
    const double depth = RIM_DEPTH * fmin(rows_of(b, nearest)->diameter, cols_of(b, nearest)->diameter);
    rim r = {owner, RIM_WIDTH * ((int64_t)leaf.rows + leaf.cols), gap_of(b, nearest) + depth};
    TRY(add_rim(b, &r, c->block, bytes));

    const request grid = sample_of(b, leaf, STRIP_WIDTH * STRIP_WIDTH, 1);
    TRY(add_comparison(b, owner, (request){grid.rows, all_of(leaf.col, leaf.cols), NULL}, bytes));
    return add_comparison(b, owner, (request){all_of(leaf.row, leaf.rows), grid.cols, NULL}, bytes);
}

static sheaf_status add_patches(builder *b, int64_t owner, int64_t *bytes)
{
    const sheaf_leaf leaf = b->candidates.at[owner].leaf;
    for (int32_t j = 0; j < leaf.cols; j += PATCH_SIDE)
        for (int32_t i = 0; i < leaf.rows; i += PATCH_SIDE) {
            const request patch = {all_of(leaf.row + i, min32(PATCH_SIDE, leaf.rows - i)),
                                   all_of(leaf.col + j, min32(PATCH_SIDE, leaf.cols - j)), NULL};
            TRY(add_comparison(b, owner, patch, bytes));
        }
    return SHEAF_OK;
}

/* Whether most of the block may lie in a few entries. Of a callback nothing is known. A covariance is suspect
 * where it falls steeply across a block that is not negligible. */
static bool may_hide(const builder *b, const candidate *c)
{
    const formula *f = &b->source.formula;
    const sheaf_kernel_kind kind = b->source.kernel.kind;
    if (kind == SHEAF_KERNEL_CALLBACK || kind == SHEAF_KERNEL_LAPLACE || kind == SHEAF_KERNEL_HELMHOLTZ)
        return kind == SHEAF_KERNEL_CALLBACK;
    const double gap = gap_of(b, c->block), largest = covariance(f, f->scale * gap);
    const double width = (rows_of(b, c->block)->diameter + cols_of(b, c->block)->diameter) / 2;
    return largest * sqrt((double)c->leaf.rows * c->leaf.cols) > c->allowed &&
           covariance(f, f->scale * (gap + width)) < STEEP_FALL * largest;
}

static scrutiny scrutiny_for(const builder *b, const candidate *c)
{
    const int64_t rows = c->leaf.rows, cols = c->leaf.cols;
    if (b->options.checks_all)
        return WHOLE;
    if (!may_hide(b, c))
        return GRID;
    return rows * cols <= 4 * STRIP_WIDTH * (rows + cols) ? WHOLE : STRIPS;
}

sheaf_status verify(builder *b)
{
    int64_t bytes = 0;
    b->comparisons.count = b->owners.count = 0;
    for (int64_t k = 0; k < b->candidates.count; k++) {
        candidate *c = &b->candidates.at[k];
        if (c->leaf.rank < 0)
            continue;
        c->scrutiny = scrutiny_for(b, c);
        if (c->scrutiny == GRID)
            TRY(add_comparison(b, k, sample_of(b, c->leaf, ((double)c->leaf.rows + c->leaf.cols) / 2, 1),
                               &bytes));
        else
            TRY((c->scrutiny == WHOLE ? add_patches : add_strips)(b, k, &bytes));
    }
    TRY(settle(b, &bytes));
    for (candidate *c = b->candidates.at; c < b->candidates.at + b->candidates.count; c++)
        c->error /= c->scrutiny == STRIPS ? sqrt(2) : 1; /* each strip stands for the whole block */
    return SHEAF_OK;
}
