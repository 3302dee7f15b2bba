/* How two triangles lie to each other, where lengths up to `gap` count as nothing. */
#ifndef SHEAF_IO_MESH_CLIP_H
#define SHEAF_IO_MESH_CLIP_H

#include "io/mesh.h"

typedef struct facet {
    double corners[3][3];
    double normal[3],
        outward[3][3]; /* of length 1; outward[k] lies in the plane, across the edge from corner k */
} facet;

facet facet_of(const io_mesh *mesh, int32_t triangle);

/* Whether all corners of a triangle lie in the facet's plane. */
bool facet_is_level_with(const facet *f, const io_mesh *mesh, int32_t triangle, double gap);

/* Whether a corner of `a` lies on `b`. */
bool facet_touches(const facet *a, const facet *b, double gap);

/* Whether two facets of one plane have some area in common. */
bool facets_overlap(const facet *a, const facet *b, double gap);

/* Visits triangles that make up what `count` covers in its plane leave of a facet, until a visit fails. */
typedef bool piece_visitor(void *user, const double *a, const double *b, const double *c);
bool facet_subtract(const facet *f, const facet *covers, int count, double gap, piece_visitor *visit,
                    void *user);

#endif
