/* Comparing blocks with their entries: with their landmarks, with a fresh sample, which is larger where a
 * part may hide, or with all. */
#include "hmatrix/builder.h"

enum { PATCH_SIDE = 256 };

/* Entries for each row and each column of a block. */
enum { STRIP_WIDTH = 12, MOST_STRIP_WIDTH = 96, LANDMARK_STRIP_WIDTH = 8, RIM_WIDTH = 64 };

/* Landmarks beyond the rank, since the residual vanishes on as many rows and columns as that. */
enum { SPARE_LANDMARKS = 8 };

/* A callback with no more entries than this is compared with all. A larger one gets about as many, or more.
 */
#define AFFORDABLE_ENTRIES 0x1p26
#define STEEP_FALL 1e-3
#define RIM_DEPTH 0.4 /* of a leaf's diameter */
/* A cluster that is this many times as wide as the other is too near it for landmarks to stand for it. */
#define LOPSIDED 4

/* Runs the comparisons that have been listed. */
static sheaf_status settle(builder *b, buffer *room)
{
    if (!b->comparisons.count)
        return SHEAF_OK;
    TRY(compare_in(b, room));
    for (int64_t i = 0; i < b->comparisons.count; i++) {
        candidate *c = &b->candidates.at[b->owners.at[i].candidate];
        const double norm = b->measures.at[i].norm;
        if (b->owners.at[i].extrapolates)
            c->error = hypot(c->error, extrapolated(&b->comparisons.at[i].entries, norm));
        else
            c->seen = hypot(c->seen, norm);
    }
    b->comparisons.count = b->owners.count = 0;
    return SHEAF_OK;
}

static sheaf_status add_comparison(builder *b, owner o, request entries, buffer *room)
{
    const candidate *c = &b->candidates.at[o.candidate];
    if (b->listed_bytes + (int64_t)request_length(&entries) * element_size(b->h->info.type) >
        b->batch_bytes) {
        TRY(settle(b, room));
        TRY(report_progress(b));
    }
    TRY(APPEND(b->ctx, b->owners, o));
    return list_comparison(b, (comparison){entries, c->u, c->v, c->leaf.row, c->leaf.col, c->leaf.rows,
                                           c->leaf.cols, c->leaf.rank, c->wide});
}

/* A covariance needs more, since on a line or a grid its rank is far under that of the landmarks' kernel. A
 * callback may be one, and has its odd lines among them. */
request landmark_grid(const builder *b, block at, int32_t rank)
{
    const int32_t side = (rank + SPARE_LANDMARKS) * (is_callback(b)                         ? 3
                                                     : is_covariance(b->source.kernel.kind) ? 2
                                                                                            : 1);
    return (request){landmarks_of(b, at, BY_ROWS, side), landmarks_of(b, at, BY_COLS, side), NULL};
}

/* The factors still lie in the batch's room. */
sheaf_status verify_crosses(builder *b)
{
    b->comparisons.count = b->owners.count = 0;
    for (int64_t k = 0; k < b->candidates.count; k++) {
        const candidate *c = &b->candidates.at[k];
        const double height = rows_of(b, c->block)->diameter, width = cols_of(b, c->block)->diameter;
        request grid = landmark_grid(b, c->block, c->leaf.rank);
        if (height > LOPSIDED * width && (int64_t)c->leaf.rows * grid.cols.count < INT32_MAX)
            grid.rows = all_of(c->leaf.row, c->leaf.rows);
        if (width > LOPSIDED * height && (int64_t)c->leaf.cols * grid.rows.count < INT32_MAX)
            grid.cols = all_of(c->leaf.col, c->leaf.cols);
        TRY(add_comparison(b, (owner){k, true}, grid, &b->recompression.scratch));
    }
    return settle(b, &b->recompression.scratch);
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
    const block first = {down ? rows->child : at.row_cluster, down ? at.col_cluster : cols->child, 0, false},
                second = {first.row_cluster + down, first.col_cluster + !down, 0, false};
    const bool swapped = gap_of(b, second) < gap_of(b, first);
    halves[swapped] = first;
    halves[!swapped] = second;
    return true;
}

/* Where a block's clusters face each other: the pairs of leaves within `reach`, while `entries` last. */
typedef struct rim {
    int64_t candidate, entries;
    double reach;
} rim;

static sheaf_status add_rim(builder *b, rim *r, block at)
{
    const sheaf_leaf leaf = leaf_of(b, at);
    if (r->entries <= 0 || gap_of(b, at) > r->reach)
        return SHEAF_OK;
    block halves[2];
    if (halve(b, at, halves)) {
        TRY(add_rim(b, r, halves[0]));
        return add_rim(b, r, halves[1]);
    }
    r->entries -= (int64_t)leaf.rows * leaf.cols;
    return add_comparison(b, (owner){r->candidate, true},
                          (request){all_of(leaf.row, leaf.rows), all_of(leaf.col, leaf.cols), NULL},
                          &b->room);
}

static sheaf_status add_lines(builder *b, owner o, request grid)
{
    const sheaf_leaf leaf = b->candidates.at[o.candidate].leaf;
    TRY(add_comparison(b, o, (request){grid.rows, all_of(leaf.col, leaf.cols), NULL}, &b->room));
    return add_comparison(b, o, (request){all_of(leaf.row, leaf.rows), grid.cols, NULL}, &b->room);
}

/* A grid finds a hidden part only if it meets both its rows and its columns; whole rows and whole columns
 * find it if they meet either. A kernel of short range has its part on the rim. The first landmarks are the
 * far corners and the oddest lines. */
static sheaf_status add_strips(builder *b, int64_t k)
{
    const candidate *c = &b->candidates.at[k];
    block nearest = c->block, halves[2];
    while (halve(b, nearest, halves))
        nearest = halves[0];
    const double depth = RIM_DEPTH * fmin(rows_of(b, nearest)->diameter, cols_of(b, nearest)->diameter);
    rim r = {k, RIM_WIDTH * ((int64_t)c->leaf.rows + c->leaf.cols), gap_of(b, nearest) + depth};
    TRY(add_rim(b, &r, c->block));
    TRY(add_lines(b, (owner){k, true}, sample_of(b, c->leaf, b->strip_width * b->strip_width, 1)));
    if (!is_callback(b))
        return SHEAF_OK;
    return add_lines(b, (owner){k, false},
                     (request){landmarks_of(b, c->block, BY_ROWS, LANDMARK_STRIP_WIDTH),
                               landmarks_of(b, c->block, BY_COLS, LANDMARK_STRIP_WIDTH), NULL});
}

static sheaf_status add_patches(builder *b, int64_t k)
{
    const sheaf_leaf leaf = b->candidates.at[k].leaf;
    for (int32_t j = 0; j < leaf.cols; j += PATCH_SIDE)
        for (int32_t i = 0; i < leaf.rows; i += PATCH_SIDE) {
            const request patch = {all_of(leaf.row + i, min32(PATCH_SIDE, leaf.rows - i)),
                                   all_of(leaf.col + j, min32(PATCH_SIDE, leaf.cols - j)), NULL};
            TRY(add_comparison(b, (owner){k, true}, patch, &b->room));
        }
    return SHEAF_OK;
}

/* Whether most of the block may lie in a few entries. Of a callback nothing is known. A covariance is suspect
 * where it falls steeply across a block that is not negligible. */
static bool may_hide(const builder *b, const candidate *c)
{
    const formula *f = &b->source.formula;
    if (!is_covariance(b->source.kernel.kind))
        return is_callback(b);
    const double gap = gap_of(b, c->block), largest = covariance(f, f->scale * gap);
    const double width = (rows_of(b, c->block)->diameter + cols_of(b, c->block)->diameter) / 2;
    return largest * sqrt((double)c->leaf.rows * c->leaf.cols) > c->allowed &&
           covariance(f, f->scale * (gap + width)) < STEEP_FALL * largest;
}

/* Recompression leaves its rounding errors in a few rows and columns, and they grow with the block. */
static bool is_near_rounding(const builder *b, const candidate *c)
{
    enum { LONG_SIDE = 128 };
    return real_type(b->h->info.type) == SHEAF_F32 && max32(c->leaf.rows, c->leaf.cols) > LONG_SIDE &&
           c->allowed < 4 * tightest_tolerance(SHEAF_F32) * c->norm;
}

void plan_strips(builder *b)
{
    double sides = 1;
    for (const block *at = b->far.at; at < b->far.at + b->far.count; at++)
        sides += (double)rows_of(b, *at)->size + cols_of(b, *at)->size;
    b->strip_width = is_callback(b)
                         ? (int32_t)fmax(STRIP_WIDTH, fmin(MOST_STRIP_WIDTH, AFFORDABLE_ENTRIES / sides))
                         : STRIP_WIDTH;
}

static scrutiny scrutiny_for(const builder *b, const candidate *c)
{
    const int64_t rows = c->leaf.rows, cols = c->leaf.cols;
    if (b->options.checks_all ||
        (is_callback(b) && (double)b->h->info.rows * b->h->info.cols <= AFFORDABLE_ENTRIES))
        return WHOLE;
    if (!may_hide(b, c) && !is_near_rounding(b, c))
        return GRID;
    return rows * cols <= 4 * (rows + cols) * b->strip_width ? WHOLE : STRIPS;
}

sheaf_status verify(builder *b)
{
    b->comparisons.count = b->owners.count = 0;
    for (int64_t k = 0; k < b->candidates.count; k++) {
        candidate *c = &b->candidates.at[k];
        c->error = 0;
        if (c->leaf.rank < 0)
            continue;
        c->scrutiny = scrutiny_for(b, c);
        if (c->scrutiny == GRID)
            TRY(add_comparison(b, (owner){k, true},
                               sample_of(b, c->leaf, ((double)c->leaf.rows + c->leaf.cols) / 2, 1),
                               &b->room));
        else
            TRY((c->scrutiny == WHOLE ? add_patches : add_strips)(b, k));
    }
    TRY(settle(b, &b->room));
    for (candidate *c = b->candidates.at; c < b->candidates.at + b->candidates.count; c++) {
        if (c->scrutiny == STRIPS) /* the rows and the columns each stand for the whole block */
            c->error = fmax(c->error / sqrt(2), c->seen);
        if (is_near_rounding(b, c)) /* and a product rounds otherwise than a comparison */
            c->error = hypot(c->error, 6 * NARROW_ROUNDOFF * c->norm);
    }
    return SHEAF_OK;
}
