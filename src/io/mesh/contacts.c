/* Where triangles of one potential touch, their bodies are one. Where they lie on each other, the two layers
 * could share their charge in any way, so each triangle gives up what larger ones cover. */
#include "io/array.h"
#include "io/mesh/boxes.h"
#include "io/mesh/clip.h"
#include "io/mesh/draft.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A gap is closed if it is under both these shares. The second is what six digits leave open, and the first
 * keeps the small bodies of a large scene apart. */
static const double share_of_triangle = 1e-4, share_of_mesh = 4e-6;

/* Only larger triangles cover one, so few do. */
enum { COVERS_MAX = 64 };

/* A triangle of the result: one of the mesh as it is, or a piece of one, with the three nodes from `first`
 * on. */
typedef struct remnant {
    int32_t triangle, first;
} remnant;

typedef struct merger {
    io_mesh *mesh;
    double *areas;
    /* The triangle at hand */
    int32_t triangle;
    facet own, covers[COVERS_MAX];
    int cover_count;
    double gap;
    /* The result */
    remnant *remnants;
    int64_t count, room, node_room;
} merger;

static void meet(void *user, int32_t other)
{
    merger *m = user;
    const io_mesh *mesh = m->mesh;
    const int32_t own = m->triangle;
    if (m->areas[other] < m->areas[own] || (m->areas[other] == m->areas[own] && other >= own) ||
        (mesh->potentials && mesh->potentials[other] != mesh->potentials[own]))
        return;
    const int32_t root = forest_root(mesh->parents, mesh->triangles[own][0]),
                  other_root = forest_root(mesh->parents, mesh->triangles[other][0]);
    const facet larger = facet_of(mesh, other);
    const bool covers =
        facet_is_level_with(&larger, mesh, own, m->gap) && facets_overlap(&m->own, &larger, m->gap);
    if (covers && m->cover_count < COVERS_MAX)
        m->covers[m->cover_count++] = larger;
    if (root != other_root &&
        (covers || facet_touches(&m->own, &larger, m->gap) || facet_touches(&larger, &m->own, m->gap)))
        mesh->parents[root] = other_root;
}

static bool resize(void **items, int64_t count, size_t size)
{
    void *resized = count <= INT32_MAX ? realloc(*items, (size_t)count * size) : NULL;
    *items = resized ? resized : *items;
    return resized;
}

static bool add_remnant(merger *m, int32_t first)
{
    if (m->count == m->room) {
        m->room += m->room / 2 + 64;
        if (!resize((void **)&m->remnants, m->room, sizeof(remnant)))
            return false;
    }
    m->remnants[m->count++] = (remnant){m->triangle, first};
    return true;
}

static bool add_piece(void *user, const double *a, const double *b, const double *c)
{
    merger *m = user;
    io_mesh *mesh = m->mesh;
    if (m->node_room - mesh->node_count < 3) {
        m->node_room += m->node_room / 2 + 64;
        if (!resize((void **)&mesh->nodes, m->node_room, sizeof *mesh->nodes) ||
            !resize((void **)&mesh->parents, m->node_room, sizeof *mesh->parents))
            return false;
    }
    const double *corners[] = {a, b, c};
    for (int k = 0; k < 3; k++) {
        memcpy(mesh->nodes[mesh->node_count], corners[k], sizeof *mesh->nodes);
        mesh->parents[mesh->node_count++] = mesh->triangles[m->triangle][0];
    }
    return add_remnant(m, mesh->node_count - 3);
}

static double longest_side(box b)
{
    const int axis = box_longest_axis(&b);
    return b.high[axis] - b.low[axis];
}

static bool find_remnants(merger *m, const box_tree *tree)
{
    io_mesh *mesh = m->mesh;
    const double widest_gap = share_of_mesh * longest_side(tree->nodes[1]);
    for (int32_t t = 0; t < mesh->count; t++)
        m->areas[t] = mesh_area(mesh, t);
    for (int32_t t = 0; t < mesh->count; t++) {
        m->triangle = t;
        m->own = facet_of(mesh, t);
        m->gap = fmin(widest_gap, share_of_triangle * longest_side(triangle_box(mesh, t, 0)));
        m->cover_count = 0;
        const box near = triangle_box(mesh, t, m->gap);
        box_tree_search(tree, &near, meet, m);
        mesh->covered += m->cover_count > 0;
        if (m->cover_count ? !facet_subtract(&m->own, m->covers, m->cover_count, m->gap, add_piece, m)
                           : !add_remnant(m, NO_NODE))
            return false;
    }
    return true;
}

static bool keep_remnants(const merger *m, const char *name, io_error *error)
{
    io_mesh *mesh = m->mesh, old = *mesh;
    mesh->count = (int32_t)m->count;
    mesh->triangles = io_allocate(m->count, sizeof *mesh->triangles, name, error);
    mesh->potentials = old.potentials ? io_allocate(m->count, sizeof(double), name, error) : NULL;
    const bool ready = mesh->triangles && (mesh->potentials || !old.potentials);
    for (int64_t t = 0; ready && t < m->count; t++) {
        const remnant r = m->remnants[t];
        for (int k = 0; k < 3; k++)
            mesh->triangles[t][k] = r.first == NO_NODE ? old.triangles[r.triangle][k] : r.first + k;
        if (old.potentials)
            mesh->potentials[t] = old.potentials[r.triangle];
    }
    free(old.triangles);
    free(old.potentials);
    return ready;
}

bool mesh_merge_contacts(io_mesh *mesh, const char *name, io_error *error)
{
    box_tree tree = {0};
    merger m = {.mesh = mesh,
                .areas = io_allocate(mesh->count, sizeof(double), name, error),
                .node_room = mesh->node_count};
    mesh->parents = forest_of(mesh, name, error);
    const bool done = m.areas && mesh->parents && box_tree_build(&tree, mesh, name, error) &&
                      (find_remnants(&m, &tree) || IO_ERRNO(error, name, "read", ENOMEM)) &&
                      (mesh->covered == 0 || keep_remnants(&m, name, error));
    box_tree_free(&tree);
    free(m.remnants);
    free(m.areas);
    return done;
}
