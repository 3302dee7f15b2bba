/* The cluster tree of a set of points. */
#ifndef SHEAF_HMATRIX_TREE_H
#define SHEAF_HMATRIX_TREE_H

#include "hmatrix/list.h"
#include <sheaf/hmatrix.h>

typedef struct box {
    double low[3], high[3];
} box;

typedef struct cluster {
    int32_t first, size;
    int32_t child; /* the first of two, or 0 in a leaf */
    double diameter;
    box bounds;
} cluster;

typedef struct site {
    double at[3];
    int32_t index; /* the caller's */
} site;

typedef struct tree {
    LIST(cluster) clusters; /* the root comes first */
    LIST(site) sites;       /* by position */
} tree;

/* `name` is the argument's, for messages. */
sheaf_status tree_build(sheaf_context *ctx, const sheaf_points *points, const char *name, int32_t leaf_size,
                        tree *t);
void tree_release(sheaf_context *ctx, tree *t);

double box_distance(const box *a, const box *b);

/* A leaf within cluster c that is among the nearest to `target`. */
const cluster *nearest_leaf(const tree *t, int32_t c, const box *target);

/* The position of a point of cluster c that is among the nearest to `target`. */
int32_t nearest_position(const tree *t, int32_t c, const box *target);

#endif
