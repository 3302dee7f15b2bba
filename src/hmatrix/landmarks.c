/* The landmarks of a cluster: those of its points that differ most from each other, the most telling first. A
 * random sample misses a point that is rare, such as the only copy of a site or the only one off a line.
 *
 * They are the pivots of Cholesky's method on the smooth kernel 1 / (1 + r²), with the cluster's width as the
 * unit. So the next is the point at which the earlier ones predict a smooth function worst. Once rounding
 * ends that, it is the point farthest from them. A callback's odd rows or columns take every other turn.
 *
 * A leaf chooses among all its points, and any other cluster among its children's landmarks. */
#include "hmatrix/builder.h"
#include "runtime/workers.h"

enum {
    LANDMARKS_PER_DIGIT = 8, /* somewhat more than the ranks on a surface */
    ODD_LANDMARKS = 32,
    MOST_WORKERS = 16
};

#define LEAST_VARIANCE 1e-14

/* The candidates of one cluster. Each array has an item for each, and `factor` a column for each pivot. */
typedef struct ballot {
    int32_t count, pivots;
    double *positions, *at[3], *oddness;
    double *variance; /* what the pivots leave of the kernel's diagonal */
    double *gap;      /* the squared distance from the nearest landmark */
    double *factor;
} ballot;

enum { BALLOT_ARRAYS = 7 };

static ballot ballot_in(double *room, int64_t most)
{
    return (ballot){.positions = room,
                    .at = {room + most, room + 2 * most, room + 3 * most},
                    .oddness = room + 4 * most,
                    .variance = room + 5 * most,
                    .gap = room + 6 * most,
                    .factor = room + BALLOT_ARRAYS * most};
}

static void nominate(const builder *b, matrix_side side, int32_t position, ballot *v)
{
    const profile *p = &b->profiles[side];
    const int32_t i = v->count++;
    v->positions[i] = position;
    for (int k = 0; k < 3; k++)
        v->at[k][i] = tree_of(b, side)->sites.at[position].at[k];
    v->oddness[i] = p->oddness.count ? p->oddness.at[position] : 0;
}

static void gather(const builder *b, matrix_side side, const cluster *c, ballot *v)
{
    const sheaf_hmatrix_info *info = &b->h->info;
    const bool own =
        side == BY_COLS || (c->first >= info->first_row && c->first < info->first_row + info->own_rows);
    for (int32_t i = 0; own && !c->child && i < c->size; i++)
        nominate(b, side, c->first + i, v);
    for (int k = 0; c->child && k < 2; k++) {
        const span s = b->profiles[side].landmarks.at[c->child + k];
        for (int32_t i = 0; i < s.count; i++)
            nominate(b, side, b->landmarks.at[s.first + i], v);
    }
}

/* Centres the candidates in a box of width 1. The first landmark will be the one farthest out. */
static void normalize(ballot *v)
{
    double middle[3], width = 0;
    for (int k = 0; k < 3; k++) {
        double low = v->at[k][0], high = low;
        for (int32_t i = 1; i < v->count; i++) {
            low = v->at[k][i] < low ? v->at[k][i] : low;
            high = v->at[k][i] > high ? v->at[k][i] : high;
        }
        middle[k] = (low + high) / 2;
        width = fmax(width, high - low);
    }
    for (int32_t i = 0; i < v->count; i++) {
        v->variance[i] = v->gap[i] = 4;
        for (int k = 0; k < 3; k++) {
            v->at[k][i] = width > 0 ? (v->at[k][i] - middle[k]) / width : 0;
            v->gap[i] += v->at[k][i] * v->at[k][i];
        }
    }
}

/* The first of the largest, or -1 unless it is over `least`. */
static int32_t largest_over(const double *values, int32_t count, double least)
{
    int32_t best = -1;
    for (int32_t i = 0; i < count; i++)
        if (values[i] > least)
            least = values[best = i];
    return best;
}

static int32_t elect(const ballot *v, int32_t turn)
{
    int32_t best = turn % 2 ? largest_over(v->oddness, v->count, 0) : -1;
    if (best < 0 && turn)
        best = largest_over(v->variance, v->count, LEAST_VARIANCE);
    if (best < 0)
        best = largest_over(v->gap, v->count, 0);
    return best < 0 ? largest_over(v->oddness, v->count, 0) : best;
}

/* One step of Cholesky's method, for the kernel times 4. */
static void admit(ballot *v, int32_t chosen)
{
    const int64_t count = v->count;
    const double x = v->at[0][chosen], y = v->at[1][chosen], z = v->at[2][chosen];
    double *column = v->factor + v->pivots * count;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const double dx = v->at[0][i] - x, dy = v->at[1][i] - y, dz = v->at[2][i] - z;
        const double squared = dx * dx + dy * dy + dz * dz;
        v->gap[i] = squared < v->gap[i] ? squared : v->gap[i];
        column[i] = 4 / (1 + squared);
    }
    v->oddness[chosen] = 0;
    if (v->variance[chosen] <= LEAST_VARIANCE)
        return;
    for (const double *earlier = v->factor; earlier < column; earlier += count) {
        const double weight = earlier[chosen];
#pragma omp simd
        for (int64_t i = 0; i < count; i++)
            column[i] -= weight * earlier[i];
    }
    const double scale = 1 / sqrt(v->variance[chosen]);
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        column[i] *= scale;
        v->variance[i] -= column[i] * column[i];
    }
    v->variance[chosen] = 0;
    v->pivots++;
}

/* The cluster's span has room for `count` landmarks. */
static void choose(builder *b, matrix_side side, int64_t c, ballot v)
{
    span *s = &b->profiles[side].landmarks.at[c];
    const int32_t room = s->count;
    s->count = 0;
    gather(b, side, &tree_of(b, side)->clusters.at[c], &v);
    if (v.count)
        normalize(&v);
    for (int32_t chosen = 0; s->count < room && (chosen = elect(&v, s->count)) >= 0;) {
        b->landmarks.at[s->first + s->count++] = (int32_t)v.positions[chosen];
        admit(&v, chosen);
    }
}

/* For the clusters from `first` on. Each thread has `each` numbers of the room. */
typedef struct elections {
    builder *b;
    matrix_side side;
    int64_t first;
    double *room;
    int64_t each, candidates;
} elections;

static void choose_in_level(void *state, int64_t k, int thread)
{
    const elections *e = state;
    choose(e->b, e->side, e->first + k, ballot_in(e->room + thread * e->each, e->candidates));
}

/* Level by level, from the last: a level starts after the last cluster that has a child in it. */
static sheaf_status choose_all(builder *b, matrix_side side, int32_t most, double_list *room)
{
    const tree *t = tree_of(b, side);
    profile *p = &b->profiles[side];
    const int64_t candidates = max32(2 * most, b->options.leaf_size),
                  each = (BALLOT_ARRAYS + most) * candidates;
    const int workers = t->sites.count > 1 << 12 ? min32(b->ctx->threads, MOST_WORKERS) : 1;
    int64_t total = b->landmarks.count;
    TRY(RESIZE(b->ctx, p->landmarks, t->clusters.count));
    for (int64_t c = 0; c < t->clusters.count; total += p->landmarks.at[c++].count)
        p->landmarks.at[c] = (span){total, min32(most, t->clusters.at[c].size)};
    TRY(RESIZE(b->ctx, b->landmarks, total));
    TRY(RESIZE(b->ctx, *room, workers * each));
    for (int64_t end = t->clusters.count, first = end; end > 0; end = first) {
        while (first > 0 && (!t->clusters.at[first - 1].child || t->clusters.at[first - 1].child >= end))
            first--;
        TRY(check_stop(b->ctx));
        run_shares(workers, end - first, choose_in_level,
                   &(elections){b, side, first, room->at, each, candidates});
    }
    return SHEAF_OK;
}

/* Then the rows' landmarks serve for the columns. */
static bool sides_are_alike(const builder *b)
{
    return b->h->one_set && b->h->info.own_rows == b->h->info.rows && !is_callback(b);
}

sheaf_status find_landmarks(builder *b)
{
    if (!b->far.count)
        return SHEAF_OK;
    const int32_t most = LANDMARKS_PER_DIGIT * (int32_t)lround(fmax(4, -log10(b->options.tolerance))) +
                         ODD_LANDMARKS * is_callback(b);
    double_list room = {0};
    sheaf_status status = choose_all(b, BY_ROWS, most, &room);
    if (status == SHEAF_OK && !sides_are_alike(b))
        status = choose_all(b, BY_COLS, most, &room);
    RELEASE(b->ctx, room);
    TRY(status);
    return SEND(b->ctx, b->landmarks);
}

picks landmarks_of(const builder *b, block at, matrix_side side, int32_t most)
{
    const sheaf_leaf leaf = leaf_of(b, at);
    const span s = b->profiles[sides_are_alike(b) ? BY_ROWS : side]
                       .landmarks.at[side == BY_ROWS ? at.row_cluster : at.col_cluster];
    return (picks){.first = side == BY_ROWS ? leaf.row : leaf.col,
                   .size = side == BY_ROWS ? leaf.rows : leaf.cols,
                   .count = min32(most, s.count),
                   .list = (const int32_t *)ON_DEVICE_AT(b->landmarks) + s.first};
}

int32_t picked_on_host(const builder *b, const picks *p, int32_t i)
{
    return p->list ? b->landmarks.at[p->list - (const int32_t *)ON_DEVICE_AT(b->landmarks) + i]
                   : picked(p, i);
}
