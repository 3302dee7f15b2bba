/* Cleaning a mesh. Equal nodes and equal triangles are found in hash tables of their indices. */
#include "io/mesh/draft.h"

#include "io/array.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A node that lies this share of its edge's length off the line bends the edge. */
#define BENT_SHARE 1e-6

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
    for (int64_t i = 0; ready && i < draft->element_node_count; i++)
        draft->element_nodes[i] = joined[draft->element_nodes[i]];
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

/* Where the triangles go, and the face that they come from. */
typedef struct cutter {
    table set;
    const mesh_draft *draft;
    io_mesh *mesh;
    int64_t face; /* from face_count on, of the volumes' boundary, which the file may well have too */
} cutter;

static void omit(const cutter *c, mesh_omission *omission)
{
    if (omission->count++ == 0)
        omission->first = c->face + 1;
}

static void add_triangle(const cutter *c, const int32_t corners[3])
{
    io_mesh *mesh = c->mesh;
    int32_t *slot = is_flat(mesh, corners) ? NULL : find_triangle(&c->set, mesh, corners);
    if (!slot || (*slot && c->face < c->draft->face_count))
        omit(c, slot ? &mesh->repeated : &mesh->flat);
    if (!slot || *slot)
        return;
    memcpy(mesh->triangles[mesh->count], corners, sizeof *mesh->triangles);
    if (c->draft->potentials)
        mesh->potentials[mesh->count] = c->draft->potentials[c->face];
    *slot = ++mesh->count;
}

/* The cosine between the halves of a quadrilateral that is cut at corner `first`. NaN if one is flat. */
static double agreement_of_halves(const io_mesh *mesh, const int32_t corners[4], int first)
{
    double normals[2][3], products[3] = {0};
    for (int h = 0; h < 2; h++) {
        const int k = first + 2 * h;
        triangle_normal(mesh->nodes[corners[k]], mesh->nodes[corners[(k + 1) % 4]],
                        mesh->nodes[corners[(k + 2) % 4]], normals[h]);
        const double length = hypot(hypot(normals[h][0], normals[h][1]), normals[h][2]);
        for (int axis = 0; axis < 3; axis++)
            products[axis] = normals[h][axis] / length * (h ? products[axis] : 1);
    }
    return products[0] + products[1] + products[2];
}

/* It then folds back at either diagonal. One that is only warped or concave does not. */
static bool crosses_itself(const io_mesh *mesh, const int32_t face[4])
{
    return face[3] != NO_NODE && agreement_of_halves(mesh, face, 0) < -0.99 &&
           agreement_of_halves(mesh, face, 1) < -0.99 && !is_flat(mesh, face) && !is_flat(mesh, face + 1);
}

/* The corner at which a quadrilateral is cut: 0, unless that diagonal lies outside it, or an earlier copy of
 * a half of it was cut the other way. */
static int choose_diagonal(const table *set, const io_mesh *mesh, const int32_t corners[4])
{
    return !(agreement_of_halves(mesh, corners, 0) > 0) || *find_triangle(set, mesh, corners + 1) ||
           *find_triangle(set, mesh, (const int32_t[]){corners[3], corners[0], corners[1]});
}

/* A triangle or a quadrilateral. */
static void add_plain(const cutter *c, const int32_t all[4])
{
    const bool is_split = all[3] != NO_NODE;
    const int first = is_split ? choose_diagonal(&c->set, c->mesh, all) : 0;
    for (int k = first; k <= first + 2 * is_split; k += 2)
        add_triangle(c, (const int32_t[]){all[k % 4], all[(k + 1) % 4], all[(k + 2) % 4]});
}

static bool is_bent(const io_mesh *mesh, const element_face *face)
{
    for (int i = 0; i < face->count && face->middles[i] != NO_NODE; i++) {
        const double *from = mesh->nodes[face->corners[i]],
                     *to = mesh->nodes[face->corners[(i + 1) % face->count]];
        double normal[3], area = 0, side = 0;
        triangle_normal(from, to, mesh->nodes[face->middles[i]], normal);
        for (int k = 0; k < 3; k++) {
            area = larger(area, normal[k]);
            side = larger(side, to[k] - from[k]);
        }
        if (area > BENT_SHARE * side * side)
            return true;
    }
    return false;
}

/* A face with bent edges is cut between the nodes in their middles. */
static void add_element_face(const cutter *c, element_face face)
{
    const bool bent = face.count >= 3 && is_bent(c->mesh, &face);
    for (int k = 0; bent && k < face.count; k++)
        add_triangle(c, (const int32_t[]){face.middles[(k + face.count - 1) % face.count], face.corners[k],
                                          face.middles[k]});
    if (face.count >= 3)
        add_plain(c, bent ? face.middles : face.corners);
    else if (c->face < c->draft->face_count)
        omit(c, &c->mesh->flat);
}

static bool add_polygon(const cutter *c, const mesh_element *polygon, io_error *error)
{
    int32_t *nodes = c->draft->element_nodes + polygon->first;
    const int32_t count = polygon_without_repeats(nodes, polygon->count);
    if (count < 3) {
        omit(c, &c->mesh->flat);
        return true;
    }
    int32_t(*triangles)[3] = io_allocate(count - 2, sizeof *triangles, c->draft->name, error);
    const bool done =
        triangles && polygon_cut(c->mesh, nodes, count, triangles, c->draft->name, c->face + 1, error);
    for (int32_t t = 0; done && t < count - 2; t++)
        add_triangle(c, triangles[t]);
    free(triangles);
    return done;
}

static bool add_faces(cutter *c, const uint8_t *outer, io_error *error)
{
    const mesh_draft *draft = c->draft;
    for (; c->face < draft->face_count; c->face++) {
        const int32_t *face = draft->faces[c->face];
        if (face[0] != NO_NODE && crosses_itself(c->mesh, face))
            return IO_REFUSE(error, "%s: face %" PRId64 " is a quadrilateral that crosses itself",
                             draft->name, c->face + 1);
        if (face[0] != NO_NODE)
            add_plain(c, face);
        else if (draft->elements[face[1]].shape != SHAPE_POLYGON)
            add_element_face(c, face_of_element(draft, &draft->elements[face[1]], 0));
        else if (!add_polygon(c, &draft->elements[face[1]], error))
            return false;
    }
    for (int64_t e = 0; e < draft->element_count; e++)
        for (int f = 0; outer[e] >> f; f++)
            if (outer[e] >> f & 1) {
                add_element_face(c, face_of_element(draft, &draft->elements[e], f));
                c->face++;
            }
    return true;
}

static int64_t most_triangles(const mesh_draft *draft, const uint8_t *outer)
{
    enum { OF_A_BENT_FACE = 6 };
    int64_t most = 0;
    for (int64_t f = 0; f < draft->face_count; f++) {
        const int32_t *face = draft->faces[f];
        most += face[0] == NO_NODE ? draft->elements[face[1]].count - 2 : 1 + (face[3] != NO_NODE);
    }
    for (int64_t e = 0; e < draft->element_count; e++)
        most += (int64_t)OF_A_BENT_FACE * __builtin_popcount(outer[e]);
    return most;
}

static bool keep_triangles(const mesh_draft *draft, const uint8_t *outer, io_mesh *mesh, io_error *error)
{
    const int64_t most = most_triangles(draft, outer);
    if (most > INT32_MAX)
        return IO_REFUSE(error, "%s: %" PRId64 " triangles are over the limit of %d", draft->name, most,
                         INT32_MAX);
    mesh->triangles = io_allocate(most, sizeof *mesh->triangles, draft->name, error);
    if (draft->potentials)
        mesh->potentials = io_allocate(most, sizeof(double), draft->name, error);
    cutter c = {.draft = draft, .mesh = mesh};
    if (!mesh->triangles || (draft->potentials && !mesh->potentials) ||
        !table_create(&c.set, most, draft->name, error))
        return false;
    const bool done = add_faces(&c, outer, error);
    free(c.set.slots);
    return done && (mesh->count > 0 || IO_REFUSE(error, "%s: every triangle has zero area%s", draft->name,
                                                 draft->face_count ? "" : ", or every volume is flat"));
}

bool draft_finish(mesh_draft *draft, io_mesh *mesh, io_error *error)
{
    if (draft->face_count == 0 && draft->element_count == 0)
        return IO_REFUSE(error, "%s: the file holds no triangles, polygons or volumes", draft->name);
    uint8_t *outer = join_nodes(draft, mesh, error) ? find_boundary(draft, mesh, error) : NULL;
    const bool done = outer && keep_triangles(draft, outer, mesh, error);
    free(outer);
    return done;
}

void draft_free(mesh_draft *draft)
{
    free(draft->nodes);
    free(draft->faces);
    free(draft->potentials);
    free(draft->elements);
    free(draft->element_nodes);
}
