/* Cleaning a mesh. Equal nodes and equal triangles are found in hash tables of their indices. */
#include "io/mesh/draft.h"

#include "io/array.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Open addressing, at most half full. A slot holds an index plus 1, or 0. */
typedef struct table {
    int32_t *slots;
    uint64_t mask;
} table;

static bool table_create(table *set, int64_t count, const char *name, io_error *error)
{
    int64_t size = 2;
    while (size < 2 * count)
        size *= 2;
    *set = (table){io_allocate(size, sizeof(int32_t), name, error), (uint64_t)size - 1};
    return set->slots;
}

static uint64_t first_slot(const table *set, const uint64_t key[3])
{
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        hash = (hash ^ key[k] ^ key[k] >> 32) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash & set->mask;
}

/* The slot that holds this point, or else the empty one where it belongs. */
static int32_t *find_node(const table *set, const io_mesh *mesh, const double point[3])
{
    uint64_t key[3];
    memcpy(key, point, sizeof key);
    for (uint64_t at = first_slot(set, key);; at = (at + 1) & set->mask) {
        const double *held = set->slots[at] ? mesh->nodes[set->slots[at] - 1] : point;
        if (held[0] == point[0] && held[1] == point[1] && held[2] == point[2])
            return &set->slots[at];
    }
}

static bool join_nodes(mesh_draft *draft, io_mesh *mesh, io_error *error)
{
    table set = {0};
    int32_t *joined = io_allocate(draft->node_count, sizeof(int32_t), draft->name, error);
    const bool ready = joined && table_create(&set, draft->node_count, draft->name, error);
    mesh->nodes = draft->nodes;
    draft->nodes = NULL;
    for (int64_t i = 0; ready && i < draft->node_count; i++) {
        const double *given = mesh->nodes[i];
        const double point[3] = {given[0] + 0.0, given[1] + 0.0, given[2] + 0.0}; /* −0 becomes 0 */
        int32_t *slot = find_node(&set, mesh, point);
        if (!*slot) {
            memcpy(mesh->nodes[mesh->node_count], point, sizeof point);
            *slot = ++mesh->node_count;
        }
        joined[i] = *slot - 1;
    }
    for (int64_t f = 0; ready && f < draft->face_count; f++)
        for (int k = 0; k < 4 && draft->faces[f][k] != NO_NODE; k++)
            draft->faces[f][k] = joined[draft->faces[f][k]];
    free(set.slots);
    free(joined);
    return ready;
}

/* The corners in ascending order. */
static void triangle_key(const int32_t corners[3], uint64_t key[3])
{
    const uint64_t a = corners[0], b = corners[1], c = corners[2], low = a < b ? a : b, high = a < b ? b : a;
    key[0] = low < c ? low : c;
    key[2] = high > c ? high : c;
    key[1] = a + b + c - key[0] - key[2];
}

static int32_t *find_triangle(const table *set, const io_mesh *mesh, const int32_t corners[3])
{
    uint64_t key[3], held[3];
    triangle_key(corners, key);
    for (uint64_t at = first_slot(set, key);; at = (at + 1) & set->mask) {
        if (set->slots[at])
            triangle_key(mesh->triangles[set->slots[at] - 1], held);
        if (!set->slots[at] || memcmp(held, key, sizeof key) == 0)
            return &set->slots[at];
    }
}

static double larger(double size, double value)
{
    return fabs(value) > size ? fabs(value) : size;
}

/* Whether the triangle's height is lost in the rounding of its coordinates. */
static bool is_flat(const io_mesh *mesh, const int32_t corners[3])
{
    const double *a = mesh->nodes[corners[0]], *b = mesh->nodes[corners[1]], *c = mesh->nodes[corners[2]];
    double normal[3], area = 0, side = 0, reach = 0;
    triangle_normal(a, b, c, normal);
    for (int k = 0; k < 3; k++) {
        area = larger(area, normal[k]);
        side = larger(larger(side, b[k] - a[k]), c[k] - a[k]);
        reach = larger(larger(larger(reach, a[k]), b[k]), c[k]);
    }
    return area <= 8 * DBL_EPSILON * reach * side;
}

static void add_triangle(const table *set, const mesh_draft *draft, int64_t face, int first, io_mesh *mesh)
{
    const int32_t *all = draft->faces[face];
    const int32_t corners[3] = {all[first % 4], all[(first + 1) % 4], all[(first + 2) % 4]};
    int32_t *slot = is_flat(mesh, corners) ? NULL : find_triangle(set, mesh, corners);
    if (!slot || *slot) {
        mesh_omission *omission = slot ? &mesh->repeated : &mesh->flat;
        if (omission->count++ == 0)
            omission->first = face + 1;
        return;
    }
    memcpy(mesh->triangles[mesh->count], corners, sizeof corners);
    if (draft->potentials)
        mesh->potentials[mesh->count] = draft->potentials[face];
    *slot = ++mesh->count;
}

/* The corner at which a quadrilateral is cut: 0, unless that diagonal lies outside it, or an earlier copy of
 * it was cut the other way. */
static int choose_diagonal(const table *set, const io_mesh *mesh, const int32_t corners[4])
{
    double one[3], other[3], agreement = 0, scale = DBL_MIN;
    triangle_normal(mesh->nodes[corners[0]], mesh->nodes[corners[1]], mesh->nodes[corners[2]], one);
    triangle_normal(mesh->nodes[corners[2]], mesh->nodes[corners[3]], mesh->nodes[corners[0]], other);
    for (int k = 0; k < 3; k++)
        scale = larger(scale, one[k]);
    for (int k = 0; k < 3; k++)
        agreement += one[k] / scale * other[k];
    return agreement <= 0 || *find_triangle(set, mesh, corners + 1);
}

static bool keep_triangles(const mesh_draft *draft, io_mesh *mesh, io_error *error)
{
    int64_t most = draft->face_count;
    for (int64_t f = 0; f < draft->face_count; f++)
        most += draft->faces[f][3] != NO_NODE;
    if (most > INT32_MAX)
        return IO_REFUSE(error, "%s: %" PRId64 " triangles are over the limit of %d", draft->name, most,
                         INT32_MAX);
    mesh->triangles = io_allocate(most, sizeof *mesh->triangles, draft->name, error);
    if (draft->potentials)
        mesh->potentials = io_allocate(most, sizeof(double), draft->name, error);
    table set;
    if (!mesh->triangles || (draft->potentials && !mesh->potentials) ||
        !table_create(&set, most, draft->name, error))
        return false;

    for (int64_t f = 0; f < draft->face_count; f++) {
        const bool is_split = draft->faces[f][3] != NO_NODE;
        const int first = is_split ? choose_diagonal(&set, mesh, draft->faces[f]) : 0;
        add_triangle(&set, draft, f, first, mesh);
        if (is_split)
            add_triangle(&set, draft, f, first + 2, mesh);
    }
    free(set.slots);
    return mesh->count > 0 || IO_REFUSE(error, "%s: every triangle has zero area", draft->name);
}

bool draft_finish(mesh_draft *draft, io_mesh *mesh, io_error *error)
{
    mesh->unsupported = draft->unsupported;
    if (draft->face_count == 0)
        return IO_REFUSE(
            error, "%s: the file holds no triangles or quadrilaterals%s", draft->name,
            draft->unsupported ? "; polygons and curved elements (of order 2 or more) are ignored" : "");
    return join_nodes(draft, mesh, error) && keep_triangles(draft, mesh, error);
}

void draft_free(mesh_draft *draft)
{
    free(draft->nodes);
    free(draft->faces);
    free(draft->potentials);
}
