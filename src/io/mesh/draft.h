/* A mesh as its file has it, and the step that makes an io_mesh of that. */
#ifndef SHEAF_IO_MESH_DRAFT_H
#define SHEAF_IO_MESH_DRAFT_H

#include "io/mesh.h"

enum { NO_NODE = -1 };

typedef struct mesh_draft {
    const char *name; /* for messages */
    int64_t node_count, face_count;
    double (*nodes)[3];
    int32_t (*faces)[4]; /* a triangle ends in NO_NODE */
    double *potentials;  /* for each face, or NULL */
    int64_t unsupported;
} mesh_draft;

/* Joins nodes that coincide, splits quadrilaterals, and leaves out triangles that are flat or repeated.
 * The mesh takes over the nodes. */
bool draft_finish(mesh_draft *draft, io_mesh *mesh, io_error *error);

void draft_free(mesh_draft *draft);

/* (b − a) × (c − a) */
static inline void triangle_normal(const double a[3], const double b[3], const double c[3], double normal[3])
{
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] = (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    }
}

#endif
