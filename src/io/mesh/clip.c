#include "io/mesh/clip.h"

#include "io/mesh/draft.h"

#include <math.h>
#include <string.h>

enum { PIECE_CORNERS_MAX = 32 };

/* A convex polygon. */
typedef struct piece {
    int count;
    double corners[PIECE_CORNERS_MAX][3];
} piece;

static const double origin[3] = {0};

static double height(const double point[3], const double base[3], const double direction[3])
{
    return (point[0] - base[0]) * direction[0] + (point[1] - base[1]) * direction[1] +
           (point[2] - base[2]) * direction[2];
}

static void normalize(double v[3])
{
    const double scale = 1 / sqrt(height(v, origin, v));
    for (int k = 0; k < 3; k++)
        v[k] *= scale;
}

facet facet_of(const io_mesh *mesh, int32_t triangle)
{
    facet f;
    for (int k = 0; k < 3; k++)
        memcpy(f.corners[k], mesh->nodes[mesh->triangles[triangle][k]], sizeof f.corners[k]);
    triangle_normal(f.corners[0], f.corners[1], f.corners[2], f.normal);
    normalize(f.normal);
    for (int k = 0; k < 3; k++) {
        const double *from = f.corners[k], *to = f.corners[(k + 1) % 3];
        const double edge[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        triangle_normal(origin, edge, f.normal, f.outward[k]);
        normalize(f.outward[k]);
    }
    return f;
}

static bool is_in_plane(const facet *f, const double point[3], double gap)
{
    return fabs(height(point, f->corners[0], f->normal)) <= gap;
}

bool facet_is_level_with(const facet *f, const io_mesh *mesh, int32_t triangle, double gap)
{
    for (int k = 0; k < 3; k++)
        if (!is_in_plane(f, mesh->nodes[mesh->triangles[triangle][k]], gap))
            return false;
    return true;
}

/* The edges' margins reach far beyond a sharp corner, so the coordinates are bounded too. */
static bool holds(const facet *f, const double point[3], double gap)
{
    bool inside = is_in_plane(f, point, gap);
    for (int k = 0; inside && k < 3; k++)
        inside = height(point, f->corners[k], f->outward[k]) <= gap &&
                 point[k] >= fmin(fmin(f->corners[0][k], f->corners[1][k]), f->corners[2][k]) - gap &&
                 point[k] <= fmax(fmax(f->corners[0][k], f->corners[1][k]), f->corners[2][k]) + gap;
    return inside;
}

bool facet_touches(const facet *a, const facet *b, double gap)
{
    return holds(b, a->corners[0], gap) || holds(b, a->corners[1], gap) || holds(b, a->corners[2], gap);
}

/* Whether all the points lie beyond one of the facet's edges. */
static bool shuts_out(const facet *f, const double (*points)[3], int count, double gap)
{
    for (int k = 0; k < 3; k++) {
        int beyond = 0;
        while (beyond < count && height(points[beyond], f->corners[k], f->outward[k]) >= -gap)
            beyond++;
        if (beyond == count)
            return true;
    }
    return false;
}

bool facets_overlap(const facet *a, const facet *b, double gap)
{
    return !shuts_out(a, b->corners, 3, gap) && !shuts_out(b, a->corners, 3, gap);
}

static void add_corner(piece *p, const double point[3])
{
    if (p->count < PIECE_CORNERS_MAX)
        memcpy(p->corners[p->count++], point, sizeof *p->corners);
}

/* The part of a piece beyond an edge if `sign` is 1, and before it if that is −1. It is empty unless it is
 * wider than the gap. */
static piece cut(const piece *p, const facet *f, int edge, double sign, double gap)
{
    piece part = {0};
    bool is_wide = false;
    for (int i = 0; i < p->count; i++) {
        const double *from = p->corners[i], *to = p->corners[(i + 1) % p->count];
        const double here = sign * height(from, f->corners[edge], f->outward[edge]),
                     next = sign * height(to, f->corners[edge], f->outward[edge]);
        is_wide = is_wide || here > gap;
        if (here >= -gap)
            add_corner(&part, from);
        if (fmin(here, next) < -gap && fmax(here, next) > gap) {
            double crossing[3];
            for (int k = 0; k < 3; k++)
                crossing[k] = from[k] + here / (here - next) * (to[k] - from[k]);
            add_corner(&part, crossing);
        }
    }
    part.count *= is_wide;
    return part;
}

static bool is_wider_than(const double *a, const double *b, const double *c, double gap)
{
    double normal[3], squares = 0;
    triangle_normal(a, b, c, normal);
    for (int k = 0; k < 3; k++)
        squares += (b[k] - a[k]) * (b[k] - a[k]) + (c[k] - a[k]) * (c[k] - a[k]);
    return height(normal, origin, normal) > gap * gap * squares;
}

typedef struct subtraction {
    const facet *end; /* of the covers */
    double gap;
    piece_visitor *visit;
    void *user;
} subtraction;

/* What lies beyond each edge of a cover in turn goes on to the next cover, and the rest lies under it. */
static bool subtract(const subtraction *s, piece p, const facet *cover)
{
    while (cover < s->end && shuts_out(cover, (const double(*)[3])p.corners, p.count, s->gap))
        cover++;
    if (cover == s->end) {
        for (int i = 2; i < p.count; i++)
            if (is_wider_than(p.corners[0], p.corners[i - 1], p.corners[i], s->gap) &&
                !s->visit(s->user, p.corners[0], p.corners[i - 1], p.corners[i]))
                return false;
        return true;
    }
    for (int edge = 0; edge < 3; edge++) {
        if (!subtract(s, cut(&p, cover, edge, 1, s->gap), cover + 1))
            return false;
        p = cut(&p, cover, edge, -1, s->gap);
    }
    return true;
}

bool facet_subtract(const facet *f, const facet *covers, int count, double gap, piece_visitor *visit,
                    void *user)
{
    piece whole = {.count = 3};
    memcpy(whole.corners, f->corners, sizeof f->corners);
    return subtract(&(subtraction){covers + count, gap, visit, user}, whole, covers);
}
