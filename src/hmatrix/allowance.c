/* How far a block may be off. The near blocks are stored first. A far block B of m×n may then be off by
 *
 *     tolerance·√(‖B‖² + ‖near blocks‖²·m·n / (rows·cols)),
 *
 * and the squares of these add up to no more than the matrix may be off. That alone would drown rows and
 * columns of small scale. So the first term shrinks by how far the block's least row and column lie under its
 * usual ones, and the second by how far they lie under the matrix's. */
#include "hmatrix/builder.h"

/* Scales within this factor of the usual one count as equal to it. */
#define SCALE_SLACK 4
/* A cluster is mixed if its least lines need this much more than the precision gives. */
#define MIXED_EXCESS 8

/* Splitting more mixed clusters than this, which a few small bodies have, could make a large matrix dense. */
enum { MOST_MIXED = 256 };

double tightest_tolerance(sheaf_type type)
{
    return real_type(type) == SHEAF_F32 ? 1e-6 : 1e-12;
}

static double share_of(double least, double usual)
{
    return least / usual < 1.0 / SCALE_SLACK ? least / usual * SCALE_SLACK : 1;
}

/* Beside the cluster's own scale, or `overall` the matrix's. */
static double least_share(const builder *b, matrix_side side, int32_t c, bool overall)
{
    const profile *p = &b->profiles[side];
    return p->scales.count ? share_of(p->scales.at[c].least, p->scales.at[overall ? 0 : c].usual) : 1;
}

double scale_share(const builder *b, block at, bool overall)
{
    return least_share(b, BY_ROWS, at.row_cluster, overall) *
           least_share(b, BY_COLS, at.col_cluster, overall);
}

static bool is_mixed(const builder *b, matrix_side side, int32_t c)
{
    return MIXED_EXCESS * b->options.tolerance * least_share(b, side, c, false) <
           tightest_tolerance(b->h->info.type);
}

/* A line of zeros needs no accuracy. */
static scale_range leaf_range(const double *scales, int32_t count)
{
    scale_range r = {INFINITY, 0};
    const double weight = 1 / sqrt(count);
    for (int32_t i = 0; i < count; i++) {
        r.least = scales[i] > 0 ? fmin(r.least, scales[i]) : r.least;
        r.usual = hypot(r.usual, weight * scales[i]);
    }
    return r;
}

sheaf_status note_scales(builder *b, matrix_side side, const double *scales)
{
    const tree *t = tree_of(b, side);
    profile *p = &b->profiles[side];
    TRY(RESIZE(b->ctx, p->scales, t->clusters.count));
    for (int32_t i = (int32_t)t->clusters.count - 1; i >= 0; i--) {
        const cluster *c = &t->clusters.at[i];
        const scale_range *parts = &p->scales.at[c->child];
        p->scales.at[i] = c->child
                              ? (scale_range){fmin(parts[0].least, parts[1].least),
                                              hypot(sqrt(0.5) * parts[0].usual, sqrt(0.5) * parts[1].usual)}
                              : leaf_range(scales + c->first, c->size);
        p->mixed += is_mixed(b, side, i);
    }
    return SHEAF_OK;
}

bool mixes_scales(const builder *b, block at)
{
    return (b->profiles[BY_ROWS].mixed <= MOST_MIXED && is_mixed(b, BY_ROWS, at.row_cluster)) ||
           (b->profiles[BY_COLS].mixed <= MOST_MIXED && is_mixed(b, BY_COLS, at.col_cluster));
}

double relative_allowance(const builder *b, block at)
{
    return fmax(b->options.tolerance * scale_share(b, at, false), tightest_tolerance(b->h->info.type));
}

double allowance_floor(const builder *b, block at)
{
    const sheaf_leaf leaf = leaf_of(b, at);
    const double share = (double)leaf.rows / b->h->info.rows * leaf.cols / b->h->info.cols;
    return b->options.tolerance * b->near_norm * sqrt(share * (1 - ROUNDING_SHARE * ROUNDING_SHARE)) *
           scale_share(b, at, true);
}

/* No entry of a covariance's block exceeds that at the gap between its clusters. */
static double squares_bound(const builder *b, const block_list *blocks)
{
    const formula *f = &b->source.formula;
    double sum = 0;
    for (const block *at = blocks->at; at < blocks->at + blocks->count; at++) {
        const cluster *rows = rows_of(b, *at), *cols = cols_of(b, *at);
        const double largest = covariance(f, f->scale * box_distance(&rows->bounds, &cols->bounds));
        sum += largest * largest * rows->size * cols->size;
    }
    return sum;
}

/* No eigenvalue lies under the shift, so a solution's relative error is at most ‖A − H‖ / shift. */
void tighten_for_solves(builder *b)
{
    const double shift = b->source.kernel.shift;
    const double norm =
        sqrt(squares_bound(b, &b->near) + squares_bound(b, &b->far)) + shift * sqrt(b->h->info.rows);
    b->options.tolerance = fmin(b->options.tolerance, fmax(MATRIX_SHARE * FORWARD_TOLERANCE * shift / norm,
                                                           tightest_tolerance(b->h->info.type)));
}
