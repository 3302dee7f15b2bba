/* Each cluster is halved across its longest side, near the median. So the tree ends whatever the points are,
 * and the clusters of a level have about one size. All but the last have a multiple of 4 points, and need no
 * padding. */
#include "hmatrix/tree.h"
#include "backend/hmatrix.h"
#include "runtime/workers.h"

/* Squares of distances and of areas stay finite. */
#define LARGEST_COORDINATE 1e60

static sheaf_status check_numbers(sheaf_context *ctx, const char *name, const char *field,
                                  const double *values, int64_t count, int per_point)
{
    for (int64_t i = 0; values && i < count * per_point; i++)
        if (!(fabs(values[i]) <= LARGEST_COORDINATE))
            return fail(ctx, SHEAF_BAD_ARGUMENT,
                        "sheaf_hmatrix_build: %s.%s has %g at point %d, but must be finite and within 1e60",
                        name, field, values[i], (int)(i / per_point));
    return SHEAF_OK;
}

static sheaf_status check_points(sheaf_context *ctx, const sheaf_points *p, const char *name)
{
    if (p->count < 0)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_hmatrix_build: %s.count is negative (%d)", name,
                    p->count);
    if (p->dimensions < (p->triangles ? 3 : 1) || p->dimensions > 3)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_hmatrix_build: %s.dimensions is %d, but must be %s", name,
                    p->dimensions, p->triangles ? "3 for triangles" : "1 to 3");
    if (p->count && !p->coordinates && !p->triangles)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_hmatrix_build: %s has neither coordinates nor triangles",
                    name);
    TRY(check_numbers(ctx, name, "coordinates", p->coordinates, p->count, p->dimensions));
    TRY(check_numbers(ctx, name, "boxes", p->boxes, p->count, 2 * p->dimensions));
    return check_numbers(ctx, name, "triangles", p->triangles, p->count, 9);
}

static site site_of(const sheaf_points *p, int32_t i)
{
    site s = {.index = i};
    for (int k = 0; k < p->dimensions; k++)
        if (p->coordinates)
            s.at[k] = p->coordinates[(int64_t)i * p->dimensions + k];
        else {
            const double *corners = p->triangles + (int64_t)i * 9 + k;
            s.at[k] = (corners[0] + corners[3] + corners[6]) / 3;
        }
    return s;
}

static void include(box *b, const double *point, int dimensions)
{
    for (int k = 0; k < dimensions; k++) {
        b->low[k] = point[k] < b->low[k] ? point[k] : b->low[k];
        b->high[k] = point[k] > b->high[k] ? point[k] : b->high[k];
    }
}

static box box_of_sites(const site *sites, int32_t count)
{
    const double *first = sites[0].at;
    box b = {{first[0], first[1], first[2]}, {first[0], first[1], first[2]}};
    for (int32_t i = 1; i < count; i++)
        include(&b, sites[i].at, 3);
    return b;
}

/* Ties go by the next coordinates, which keeps the halves of a grid compact. */
static bool precedes(const site *a, const site *b, int along)
{
    for (int k = 0; k < 3; k++, along = along == 2 ? 0 : along + 1)
        if (a->at[along] != b->at[along])
            return a->at[along] < b->at[along];
    return a->index < b->index;
}

/* Brings the `wanted` first sites to the front: Hoare's selection, with scattered pivots. */
static void select_first(site *sites, int32_t count, int32_t wanted, int along)
{
    uint64_t rng = (uint64_t)count;
    for (int32_t low = 0, high = count - 1; low < high;) {
        rng = rng * 6364136223846793005U + 1442695040888963407U;
        const site pivot = sites[low + (rng >> 33) % (uint64_t)(high - low + 1)];
        int32_t i = low, j = high;
        while (i <= j) {
            while (precedes(&sites[i], &pivot, along))
                i++;
            while (precedes(&pivot, &sites[j], along))
                j--;
            if (i <= j) {
                const site held = sites[i];
                sites[i++] = sites[j];
                sites[j--] = held;
            }
        }
        low = wanted > j ? i : low;
        high = wanted < i ? j : high;
    }
}

static void halve(site *sites, int32_t count, int32_t wanted)
{
    const box b = box_of_sites(sites, count);
    int along = 0;
    for (int k = 1; k < 3; k++)
        along = b.high[k] - b.low[k] > b.high[along] - b.low[along] ? k : along;
    select_first(sites, count, wanted, along);
}

static void bound_cluster(const sheaf_points *p, tree *t, cluster *c)
{
    const site *sites = t->sites.at + c->first;
    const cluster *children = &t->clusters.at[c->child];
    c->bounds = c->child ? children[0].bounds : box_of_sites(sites, c->size);
    if (c->child) {
        include(&c->bounds, children[1].bounds.low, 3);
        include(&c->bounds, children[1].bounds.high, 3);
    }
    const double *corners = p->triangles ? p->triangles : p->boxes;
    const int each = p->triangles ? 3 : 2;
    for (int32_t i = 0; corners && !c->child && i < c->size; i++)
        for (int k = 0; k < each; k++)
            include(&c->bounds, corners + ((int64_t)sites[i].index * each + k) * p->dimensions,
                    p->dimensions);
    const double *low = c->bounds.low, *high = c->bounds.high;
    c->diameter = hypot(hypot(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
}

typedef struct tree_level {
    tree *t;
    int64_t first; /* of its clusters */
} tree_level;

static void halve_cluster(void *state, int64_t k, int thread)
{
    (void)thread;
    const tree_level *level = state;
    const tree *t = level->t;
    const cluster *c = &t->clusters.at[level->first + k];
    if (c->child)
        halve(t->sites.at + c->first, c->size, t->clusters.at[c->child].size);
}

sheaf_status tree_build(sheaf_context *ctx, const sheaf_points *points, const char *name, int32_t leaf_size,
                        tree *t)
{
    TRY(check_points(ctx, points, name));
    TRY(RESIZE(ctx, t->sites, points->count));
    for (int32_t i = 0; i < points->count; i++)
        t->sites.at[i] = site_of(points, i);

    if (points->count)
        TRY(APPEND(ctx, t->clusters, (cluster){.size = points->count}));
    for (int64_t level = 0, next = t->clusters.count; level < next; level = next, next = t->clusters.count) {
        for (int64_t i = level; i < next; i++) {
            const cluster c = t->clusters.at[i];
            if (c.size <= leaf_size)
                continue;
            const int32_t half = aligned_rows(c.size / 2 - 1);
            t->clusters.at[i].child = (int32_t)t->clusters.count;
            TRY(APPEND(ctx, t->clusters, (cluster){.first = c.first, .size = half}));
            TRY(APPEND(ctx, t->clusters, (cluster){.first = c.first + half, .size = c.size - half}));
        }
        TRY(check_stop(ctx));
        run_shares(points->count > 1 << 15 ? ctx->threads : 1, next - level, halve_cluster,
                   &(tree_level){t, level});
    }
    for (int64_t i = t->clusters.count - 1; i >= 0; i--)
        bound_cluster(points, t, &t->clusters.at[i]);
    return SHEAF_OK;
}

void tree_release(sheaf_context *ctx, tree *t)
{
    RELEASE(ctx, t->clusters);
    RELEASE(ctx, t->sites);
}

static double squared_gap(const double *low, const double *high, const box *b)
{
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        const double gap = low[k] > b->high[k]   ? low[k] - b->high[k]
                           : b->low[k] > high[k] ? b->low[k] - high[k]
                                                 : 0;
        sum += gap * gap;
    }
    return sum;
}

double box_distance(const box *a, const box *b)
{
    return sqrt(squared_gap(a->low, a->high, b));
}

const cluster *nearest_leaf(const tree *t, int32_t c, const box *target)
{
    const cluster *at = &t->clusters.at[c];
    while (at->child) {
        at = &t->clusters.at[at->child];
        at += box_distance(&at[1].bounds, target) < box_distance(&at[0].bounds, target);
    }
    return at;
}

int32_t nearest_position(const tree *t, int32_t c, const box *target)
{
    const cluster *at = nearest_leaf(t, c, target);
    int32_t nearest = at->first;
    double least = INFINITY;
    for (int32_t i = at->first; i < at->first + at->size; i++) {
        const double gap = squared_gap(t->sites.at[i].at, t->sites.at[i].at, target);
        nearest = gap < least ? i : nearest;
        least = gap < least ? gap : least;
    }
    return nearest;
}
