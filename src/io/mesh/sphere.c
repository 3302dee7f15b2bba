/* The icosphere. Each face of the icosahedron carries a triangular grid of nodes, filled from coarse to fine
 * with midpoints that are moved out to the sphere. Neighbouring faces get the same bits along their edge. */
#include "io/array.h"
#include "io/mesh/draft.h"

#include <math.h>
#include <string.h>

enum { FACES = 20 };

#define GOLDEN 1.6180339887498949

static const double vertices[12][3] = {{-1, GOLDEN, 0}, {1, GOLDEN, 0}, {-1, -GOLDEN, 0}, {1, -GOLDEN, 0},
                                       {0, -1, GOLDEN}, {0, 1, GOLDEN}, {0, -1, -GOLDEN}, {0, 1, -GOLDEN},
                                       {GOLDEN, 0, -1}, {GOLDEN, 0, 1}, {-GOLDEN, 0, -1}, {-GOLDEN, 0, 1}};

static const int faces[FACES][3] = {{0, 11, 5}, {0, 5, 1},  {0, 1, 7},   {0, 7, 10}, {0, 10, 11},
                                    {1, 5, 9},  {5, 11, 4}, {11, 10, 2}, {10, 7, 6}, {7, 1, 8},
                                    {3, 9, 4},  {3, 4, 2},  {3, 2, 6},   {3, 6, 8},  {3, 8, 9},
                                    {4, 9, 5},  {2, 4, 11}, {6, 2, 10},  {8, 6, 7},  {9, 8, 1}};

/* Row i of a grid has the nodes 0 to i. */
static int32_t at(int32_t i, int32_t j)
{
    return i * (i + 1) / 2 + j;
}

static void place_between(const double a[3], const double b[3], double node[3])
{
    const double x = a[0] + b[0], y = a[1] + b[1], z = a[2] + b[2], length = sqrt(x * x + y * y + z * z);
    node[0] = x / length, node[1] = y / length, node[2] = z / length;
}

static void fill_grid(double (*grid)[3], const int face[3], int32_t side)
{
    const int32_t corners[3] = {at(0, 0), at(side, 0), at(side, side)};
    for (int k = 0; k < 3; k++)
        place_between(vertices[face[k]], vertices[face[k]], grid[corners[k]]);
    for (int32_t step = side, half = step / 2; half > 0; step = half, half /= 2)
        for (int32_t i = 0; i < side; i += step)
            for (int32_t j = 0; j <= i; j += step) {
                const double *top = grid[at(i, j)], *left = grid[at(i + step, j)],
                             *right = grid[at(i + step, j + step)];
                place_between(top, left, grid[at(i + half, j)]);
                place_between(top, right, grid[at(i + half, j + half)]);
                place_between(left, right, grid[at(i + step, j + half)]);
            }
}

static void add_face(mesh_draft *draft, int32_t a, int32_t b, int32_t c)
{
    const int32_t first = (int32_t)draft->node_count;
    const int32_t corners[4] = {first + a, first + b, first + c, NO_NODE};
    memcpy(draft->faces[draft->face_count++], corners, sizeof corners);
}

bool mesh_sphere(io_mesh *mesh, int level, io_error *error)
{
    *mesh = (io_mesh){0};
    if (level < 0 || level > MESH_SPHERE_LEVEL_MAX)
        return IO_REFUSE(error, "the sphere's level is %d, but must be from 0 to %d", level,
                         MESH_SPHERE_LEVEL_MAX);
    const int32_t side = 1 << level, grid_nodes = at(side + 1, 0);
    mesh_draft draft = {.name = "the sphere"};
    draft.nodes = io_allocate(FACES * grid_nodes, sizeof *draft.nodes, draft.name, error);
    draft.faces = io_allocate(FACES * side * side, sizeof *draft.faces, draft.name, error);
    const bool ready = draft.nodes && draft.faces;
    for (int f = 0; ready && f < FACES; f++, draft.node_count += grid_nodes) {
        fill_grid(draft.nodes + draft.node_count, faces[f], side);
        for (int32_t i = 0; i < side; i++)
            for (int32_t j = 0; j <= i; j++) {
                add_face(&draft, at(i, j), at(i + 1, j), at(i + 1, j + 1));
                if (j < i)
                    add_face(&draft, at(i, j), at(i + 1, j + 1), at(i, j + 1));
            }
    }
    const bool done = ready && draft_finish(&draft, mesh, error);
    draft_free(&draft);
    return done;
}
