/* A mesh as its file has it, and the step that makes an io_mesh of that. */
#ifndef SHEAF_IO_MESH_DRAFT_H
#define SHEAF_IO_MESH_DRAFT_H

#include "io/mesh.h"

enum { NO_NODE = -1 };

typedef enum element_shape {
    SHAPE_POLYGON,
    SHAPE_TRIANGLE,
    SHAPE_QUADRILATERAL,
    SHAPE_TETRAHEDRON,
    SHAPE_HEXAHEDRON,
    SHAPE_PRISM,
    SHAPE_PYRAMID
} element_shape;

/* A polygon, a face of order 2 or a volume. Its nodes start at `first` of the draft's element_nodes. */
typedef struct mesh_element {
    int64_t first;
    int32_t count;
    element_shape shape;
} mesh_element;

typedef struct mesh_draft {
    const char *name; /* for messages */
    int64_t node_count, face_count, element_count, element_node_count;
    double (*nodes)[3];
    /* A triangle ends in NO_NODE. A face that starts with it is the element whose number follows. */
    int32_t (*faces)[4];
    double *potentials; /* for each face, or NULL; only without volumes */
    mesh_element *elements;
    int32_t *element_nodes;
} mesh_draft;

/* Joins nodes that coincide, cuts the faces and the volumes' boundary into triangles, and leaves out those
 * that are flat or repeated. The mesh takes over the nodes. */
bool draft_finish(mesh_draft *draft, io_mesh *mesh, io_error *error);

void draft_free(mesh_draft *draft);

/* shapes.c; not for polygons */

/* Edge k starts at corner k, and in order 2 has a node in its middle. Edges without a length are left out. */
typedef struct element_face {
    int32_t corners[4], middles[4]; /* NO_NODE where there is none */
    int count;
} element_face;

static inline bool is_volume(element_shape shape)
{
    return shape >= SHAPE_TETRAHEDRON;
}

int shape_corner_count(element_shape shape);
int shape_face_count(element_shape shape);
element_face face_of_element(const mesh_draft *draft, const mesh_element *element, int which);

/* boundary.c */

/* For each element, a bit for each of its faces that bounds the volumes; to be released with free; or NULL.
 */
uint8_t *find_boundary(const mesh_draft *draft, io_mesh *mesh, io_error *error);

/* geometry.c */

/* For each node its parent, in a forest with a tree for each body; to be released with free; or NULL. */
int32_t *forest_of(const io_mesh *mesh, const char *name, io_error *error);
int32_t forest_root(int32_t *parents, int32_t node);

/* polygon.c */

/* Closes up corners that repeat the one before, and returns how many are left. */
int32_t polygon_without_repeats(int32_t *nodes, int32_t count);

/* Writes count − 2 triangles, for 3 corners or more. `name` and `face` are for messages. */
bool polygon_cut(const io_mesh *mesh, const int32_t *nodes, int32_t count, int32_t (*triangles)[3],
                 const char *name, int64_t face, io_error *error);

/* (b − a) × (c − a) */
static inline void triangle_normal(const double a[3], const double b[3], const double c[3], double normal[3])
{
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] = (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    }
}

#endif
