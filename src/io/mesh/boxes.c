#include "io/mesh/boxes.h"

#include "io/array.h"

#include <stdlib.h>

enum { LEAF_TRIANGLES = 4 };

static void include(box *b, const double low[3], const double high[3])
{
    for (int k = 0; k < 3; k++) {
        b->low[k] = low[k] < b->low[k] ? low[k] : b->low[k];
        b->high[k] = high[k] > b->high[k] ? high[k] : b->high[k];
    }
}

static box point_box(const double p[3])
{
    return (box){{p[0], p[1], p[2]}, {p[0], p[1], p[2]}};
}

box triangle_box(const io_mesh *mesh, int32_t triangle, double margin)
{
    const int32_t *corners = mesh->triangles[triangle];
    box b = point_box(mesh->nodes[corners[0]]);
    for (int k = 1; k < 3; k++)
        include(&b, mesh->nodes[corners[k]], mesh->nodes[corners[k]]);
    for (int k = 0; k < 3; k++) {
        b.low[k] -= margin;
        b.high[k] += margin;
    }
    return b;
}

bool boxes_meet(const box *a, const box *b)
{
    bool meet = true;
    for (int k = 0; k < 3; k++)
        meet &= (a->low[k] <= b->high[k]) & (b->low[k] <= a->high[k]);
    return meet;
}

int box_longest_axis(const box *b)
{
    int axis = 0;
    for (int k = 1; k < 3; k++)
        axis = b->high[k] - b->low[k] > b->high[axis] - b->low[axis] ? k : axis;
    return axis;
}

typedef struct item {
    double centre[3];
    int32_t triangle;
} item;

/* Hoare's selection: no item of the first half then lies beyond one of the second. The pivots are drawn,
 * since meshes come in regular orders. */
static void halve(item *items, int64_t count, int axis)
{
    uint64_t state = (uint64_t)count;
    for (int64_t first = 0, last = count - 1; first < last;) {
        state = state * 6364136223846793005 + 1442695040888963407;
        const double pivot = items[first + (int64_t)(state >> 33) % (last - first + 1)].centre[axis];
        int64_t i = first, j = last;
        while (i <= j) {
            while (items[i].centre[axis] < pivot)
                i++;
            while (items[j].centre[axis] > pivot)
                j--;
            if (i <= j) {
                const item kept = items[i];
                items[i++] = items[j];
                items[j--] = kept;
            }
        }
        first = j < count / 2 ? i : first;
        last = count / 2 < i ? j : last;
    }
}

static void build(const box_tree *tree, int64_t node, item *items, int32_t count)
{
    box *own = &tree->nodes[node];
    if (count <= LEAF_TRIANGLES) {
        *own = triangle_box(tree->mesh, items[0].triangle, 0);
        for (int32_t i = 1; i < count; i++) {
            const box next = triangle_box(tree->mesh, items[i].triangle, 0);
            include(own, next.low, next.high);
        }
        return;
    }
    box centres = point_box(items[0].centre);
    for (int32_t i = 1; i < count; i++)
        include(&centres, items[i].centre, items[i].centre);
    halve(items, count, box_longest_axis(&centres));
    build(tree, 2 * node, items, count / 2);
    build(tree, 2 * node + 1, items + count / 2, count - count / 2);
    *own = tree->nodes[2 * node];
    include(own, tree->nodes[2 * node + 1].low, tree->nodes[2 * node + 1].high);
}

bool box_tree_build(box_tree *tree, const io_mesh *mesh, const char *name, io_error *error)
{
    int64_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < mesh->count)
        leaves *= 2;
    *tree = (box_tree){.mesh = mesh,
                       .count = mesh->count,
                       .order = io_allocate(mesh->count, sizeof(int32_t), name, error),
                       .nodes = io_allocate(2 * leaves, sizeof(box), name, error)};
    item *items = tree->order && tree->nodes ? io_allocate(mesh->count, sizeof *items, name, error) : NULL;
    if (!items)
        return false;
    for (int32_t t = 0; t < mesh->count; t++) {
        const box b = triangle_box(mesh, t, 0);
        items[t].triangle = t;
        for (int k = 0; k < 3; k++)
            items[t].centre[k] = (b.low[k] + b.high[k]) / 2;
    }
    build(tree, 1, items, mesh->count);
    for (int32_t t = 0; t < mesh->count; t++)
        tree->order[t] = items[t].triangle;
    free(items);
    return true;
}

void box_tree_free(box_tree *tree)
{
    free(tree->order);
    free(tree->nodes);
}

typedef struct query {
    const box_tree *tree;
    const box *near;
    box_visitor *visit;
    void *user;
} query;

static void search(const query *q, int64_t node, const int32_t *triangles, int32_t count)
{
    if (!boxes_meet(&q->tree->nodes[node], q->near))
        return;
    if (count > LEAF_TRIANGLES) {
        search(q, 2 * node, triangles, count / 2);
        search(q, 2 * node + 1, triangles + count / 2, count - count / 2);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        const box own = triangle_box(q->tree->mesh, triangles[i], 0);
        if (boxes_meet(&own, q->near))
            q->visit(q->user, triangles[i]);
    }
}

void box_tree_search(const box_tree *tree, const box *near, box_visitor *visit, void *user)
{
    search(&(query){tree, near, visit, user}, 1, tree->order, tree->count);
}
