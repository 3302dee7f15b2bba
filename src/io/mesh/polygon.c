/* Cutting a polygon by its ears: corners whose triangle with their two neighbours lies inside it. The ear
 * with the shortest cut goes first, and ties go by the nodes, so a copy is cut alike wherever it starts. */
#include "io/array.h"
#include "io/mesh/draft.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The work grows with the square of the corners. */
enum { CORNERS_MAX = 20000 };

/* Points this near a line, for their distances, lie on it but for the digits that files have. */
#define ON_LINE 1e-6

/* In a ring, and in the plane of the coordinates that shows most of the polygon. */
typedef struct corner {
    double x, y;
    double cut; /* its squared length for an ear, and else infinite */
    int32_t node, before, after;
    bool convex;
} corner;

typedef struct ring {
    const io_mesh *mesh;
    corner *corners;
    int32_t first, count;
    double slack;
} ring;

/* 1 if c lies to the left of the line from a to b, -1 if to the right, and 0 if on it. */
static int side_of(const corner *a, const corner *b, const corner *c, double slack)
{
    const double ux = b->x - a->x, uy = b->y - a->y, vx = c->x - a->x, vy = c->y - a->y;
    const double turn = ux * vy - uy * vx, least = slack * (fabs(ux) + fabs(uy)) * (fabs(vx) + fabs(vy));
    return (turn > least) - (turn < -least);
}

static int turn_at(const ring *r, const corner *c, double slack)
{
    return side_of(c, &r->corners[c->after], &r->corners[c->before], slack);
}

/* The ring will run counterclockwise. */
static void project(ring *r, const int32_t *nodes)
{
    const double(*points)[3] = (const double(*)[3])r->mesh->nodes;
    double area[3] = {0}, swept[3] = {0}, normal[3];
    for (int32_t i = 2; i < r->count; i++) {
        triangle_normal(points[nodes[0]], points[nodes[i - 1]], points[nodes[i]], normal);
        for (int k = 0; k < 3; k++) {
            area[k] += normal[k];
            swept[k] += fabs(normal[k]);
        }
    }
    int up = 0;
    for (int k = 1; k < 3; k++)
        up = swept[k] > swept[up] ? k : up;
    for (int32_t i = 0; i < r->count; i++)
        r->corners[i] = (corner){.x = points[nodes[i]][(up + 1) % 3],
                                 .y = points[nodes[i]][(up + 2) % 3] * copysign(1, area[up]),
                                 .node = nodes[i],
                                 .before = (i + r->count - 1) % r->count,
                                 .after = (i + 1) % r->count};
}

static bool straddles(const corner *a, const corner *b, const corner *c, const corner *d)
{
    return side_of(a, b, c, ON_LINE) * side_of(a, b, d, ON_LINE) < 0;
}

/* Edges may touch, as those that lead to a hole do. */
static bool crosses_itself(const ring *r)
{
    for (const corner *a = r->corners; a < r->corners + r->count; a++)
        for (const corner *c = r->corners; c < a; c++) {
            const corner *b = &r->corners[a->after], *d = c + 1;
            if (straddles(a, b, c, d) && straddles(c, d, a, b))
                return true;
        }
    return false;
}

/* If any corner lies in the triangle, one that is not convex does. */
static void examine(ring *r, corner *c)
{
    const corner *a = &r->corners[c->before], *b = &r->corners[c->after];
    c->cut = INFINITY;
    if (!c->convex)
        return;
    for (const corner *p = &r->corners[b->after]; p != a; p = &r->corners[p->after])
        if (!p->convex && p->node != a->node && p->node != b->node && p->node != c->node &&
            side_of(b, a, p, r->slack) >= 0 && side_of(a, c, p, 0) >= 0 && side_of(c, b, p, 0) >= 0)
            return;
    const double *from = r->mesh->nodes[a->node], *to = r->mesh->nodes[b->node];
    c->cut = 0;
    for (int k = 0; k < 3; k++)
        c->cut += (to[k] - from[k]) * (to[k] - from[k]);
}

static void examine_all(ring *r, double slack)
{
    r->slack = slack;
    corner *c = &r->corners[r->first];
    for (int32_t i = 0; i < r->count; i++, c = &r->corners[c->after])
        c->convex = turn_at(r, c, slack) > 0;
    for (int32_t i = 0; i < r->count; i++, c = &r->corners[c->after])
        examine(r, c);
}

/* The best ear or, failing that, a corner that takes no area with it. NULL if there is neither. */
static corner *choose_corner(ring *r)
{
    corner *c = &r->corners[r->first], *best = c;
    for (int32_t i = 0; i < r->count; i++, c = &r->corners[c->after])
        best = c->cut < best->cut || (c->cut == best->cut && c->node < best->node) ? c : best;
    if (best->cut < INFINITY)
        return best;
    if (r->slack > 0) {
        examine_all(r, 0);
        return choose_corner(r);
    }
    for (int32_t i = 0; i < r->count; i++, c = &r->corners[c->after])
        if (turn_at(r, c, ON_LINE) == 0)
            return c;
    return NULL;
}

static void remove_corner(ring *r, const corner *c)
{
    corner *a = &r->corners[c->before], *b = &r->corners[c->after];
    r->first = a->after = c->after;
    b->before = c->before;
    if (--r->count < 3)
        return;
    a->convex = turn_at(r, a, r->slack) > 0;
    b->convex = turn_at(r, b, r->slack) > 0;
    examine(r, a);
    examine(r, b);
}

static bool cut_ears(ring *r, int32_t (*triangles)[3])
{
    examine_all(r, ON_LINE);
    for (; r->count >= 3; triangles++) {
        const corner *c = choose_corner(r);
        if (!c)
            return false;
        (*triangles)[0] = r->corners[c->before].node;
        (*triangles)[1] = c->node;
        (*triangles)[2] = r->corners[c->after].node;
        remove_corner(r, c);
    }
    return true;
}

int32_t polygon_without_repeats(int32_t *nodes, int32_t count)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (!kept || nodes[i] != nodes[kept - 1])
            nodes[kept++] = nodes[i];
    return kept - (kept > 1 && nodes[0] == nodes[kept - 1]);
}

bool polygon_cut(const io_mesh *mesh, const int32_t *nodes, int32_t count, int32_t (*triangles)[3],
                 const char *name, int64_t face, io_error *error)
{
    if (count > CORNERS_MAX)
        return IO_REFUSE(error,
                         "%s: face %" PRId64 " has %d corners, but the limit is %d: save it as triangles",
                         name, face, count, CORNERS_MAX);
    ring r = {.mesh = mesh, .corners = io_allocate(count, sizeof(corner), name, error), .count = count};
    if (!r.corners)
        return false;
    project(&r, nodes);
    const bool done = !crosses_itself(&r) && cut_ears(&r, triangles);
    free(r.corners);
    return done ||
           IO_REFUSE(error, "%s: face %" PRId64 " is a polygon that crosses itself, or is far from plane",
                     name, face);
}
