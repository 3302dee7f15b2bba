/* A tree of bounding boxes, which finds the triangles near a given one. */
#ifndef SHEAF_IO_MESH_BOXES_H
#define SHEAF_IO_MESH_BOXES_H

#include "io/mesh.h"

typedef struct box {
    double low[3], high[3];
} box;

/* Node 1 holds all of `order`, and nodes 2k and 2k + 1 hold the halves of node k's part. */
typedef struct box_tree {
    const io_mesh *mesh;
    int32_t count, *order;
    box *nodes;
} box_tree;

/* Free the tree even if this fails. */
bool box_tree_build(box_tree *tree, const io_mesh *mesh, const char *name, io_error *error);
void box_tree_free(box_tree *tree);

box triangle_box(const io_mesh *mesh, int32_t triangle, double margin);
bool boxes_meet(const box *a, const box *b);
int box_longest_axis(const box *b);

/* Visits each triangle whose box meets `near`. */
typedef void box_visitor(void *user, int32_t triangle);
void box_tree_search(const box_tree *tree, const box *near, box_visitor *visit, void *user);

#endif
