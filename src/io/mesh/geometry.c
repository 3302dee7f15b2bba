/* What follows from a finished mesh. */
#include "io/array.h"
#include "io/mesh/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void mesh_free(io_mesh *mesh)
{
    free(mesh->nodes);
    free(mesh->triangles);
    free(mesh->potentials);
    free(mesh->parents);
    *mesh = (io_mesh){0};
}

void mesh_scale(io_mesh *mesh, double factor)
{
    for (int32_t i = 0; i < mesh->node_count; i++)
        for (int k = 0; k < 3; k++)
            mesh->nodes[i][k] *= factor;
}

double mesh_area(const io_mesh *mesh, int32_t triangle)
{
    const int32_t *corners = mesh->triangles[triangle];
    double normal[3];
    triangle_normal(mesh->nodes[corners[0]], mesh->nodes[corners[1]], mesh->nodes[corners[2]], normal);
    return hypot(hypot(normal[0], normal[1]), normal[2]) / 2;
}

double *mesh_corners(const io_mesh *mesh, io_error *error)
{
    double *corners = io_allocate(mesh->count, 9 * sizeof(double), "the triangles", error);
    for (int64_t t = 0; corners && t < mesh->count; t++)
        for (int k = 0; k < 3; k++)
            memcpy(corners + 9 * t + 3 * k, mesh->nodes[mesh->triangles[t][k]], sizeof *mesh->nodes);
    return corners;
}

/* Halves the path on the way. */
int32_t forest_root(int32_t *parents, int32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

int32_t *forest_of(const io_mesh *mesh, const char *name, io_error *error)
{
    int32_t *parents = io_allocate(mesh->node_count, sizeof(int32_t), name, error);
    if (!parents)
        return NULL;
    for (int32_t i = 0; i < mesh->node_count; i++)
        parents[i] = mesh->parents ? mesh->parents[i] : i;
    for (int32_t t = 0; t < mesh->count; t++) {
        const int32_t root = forest_root(parents, mesh->triangles[t][0]);
        parents[forest_root(parents, mesh->triangles[t][1])] = root;
        parents[forest_root(parents, mesh->triangles[t][2])] = root;
    }
    return parents;
}

int32_t *mesh_bodies(const io_mesh *mesh, int32_t *body_count, io_error *error)
{
    int32_t *parents = forest_of(mesh, "the bodies", error);
    int32_t *bodies = parents ? io_allocate(mesh->count, sizeof(int32_t), "the bodies", error) : NULL;
    if (!bodies) {
        free(parents);
        return NULL;
    }
    for (int32_t t = 0; t < mesh->count; t++)
        bodies[t] = forest_root(parents, mesh->triangles[t][0]);

    /* Each root's entry now takes its body's number, complemented. */
    *body_count = 0;
    for (int32_t t = 0; t < mesh->count; t++) {
        int32_t *number = &parents[bodies[t]];
        if (*number >= 0)
            *number = ~(*body_count)++;
        bodies[t] = ~*number;
    }
    free(parents);
    return bodies;
}
