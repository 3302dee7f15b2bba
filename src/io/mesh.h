/* Surfaces of flat triangles, from files or built in. */
#ifndef SHEAF_IO_MESH_H
#define SHEAF_IO_MESH_H

#include "io/error.h"

#include <stdint.h>

enum { MESH_SPHERE_LEVEL_MAX = 13 /* the last whose triangles can be counted in 32 bits */ };

/* The largest size of a coordinate or a potential. */
#define MESH_VALUE_MAX 1e60

/* Triangles that were left out. `first` counts the file's faces from 1, and then those of its volumes'
 * boundary. */
typedef struct mesh_omission {
    int64_t count, first;
} mesh_omission;

/* No two nodes coincide, every triangle has an area, and none is there twice. They keep the file's order, and
 * the boundary of its volumes follows. */
typedef struct io_mesh {
    int32_t node_count, count;
    double (*nodes)[3];
    int32_t (*triangles)[3];
    double *potentials; /* for each triangle, or NULL */
    mesh_omission flat, repeated;
    int64_t flat_volumes; /* that were left out, since they touch no other and enclose nothing */
    /* From mesh_merge_contacts, whose pieces have nodes of their own */
    int64_t covered;  /* the triangles that were cut back or left out */
    int32_t *parents; /* for each node, in a forest with a tree for each body; or NULL */
} io_mesh;

/* Reads .pbf, OBJ, STL, OFF, PLY or Gmsh, as the content says. Free the mesh even if one of these fails. */
bool mesh_read(io_mesh *mesh, const char *path, io_error *error);

/* The unit sphere as an icosahedron whose triangles were quartered `level` times: 20·4^level of them. */
bool mesh_sphere(io_mesh *mesh, int level, io_error *error);

/* Joins the bodies whose triangles touch, and cuts away what lies on other triangles, where the potentials
 * are equal. Gaps as small as the rounding in files do not count. */
bool mesh_merge_contacts(io_mesh *mesh, const char *name, io_error *error);

void mesh_scale(io_mesh *mesh, double factor);

void mesh_free(io_mesh *mesh);

double mesh_area(const io_mesh *mesh, int32_t triangle);

/* Nine coordinates for each triangle, as sheaf_points wants them, to be released with free; or NULL. */
double *mesh_corners(const io_mesh *mesh, io_error *error);

/* For each triangle its body, to be released with free; or NULL. Triangles that share a corner belong to one
 * body, and bodies count from 0 in the order of their first triangles. */
int32_t *mesh_bodies(const io_mesh *mesh, int32_t *body_count, io_error *error);

#endif
