/* The faces of elements, with their nodes in Gmsh's order: the corners, then in order 2 one on each edge. */
#include "io/mesh/draft.h"

typedef struct layout {
    int corner_count, face_count;
    int faces[6][4];
    int edges[12][2];
} layout;

static const layout layouts[] = {
    [SHAPE_TRIANGLE] = {3, 1, {{0, 1, 2, NO_NODE}}, {{0, 1}, {1, 2}, {2, 0}}},
    [SHAPE_QUADRILATERAL] = {4, 1, {{0, 1, 2, 3}}, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}},
    [SHAPE_TETRAHEDRON] = {4,
                           4,
                           {{0, 2, 1, NO_NODE}, {0, 1, 3, NO_NODE}, {0, 3, 2, NO_NODE}, {3, 1, 2, NO_NODE}},
                           {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}}},
    [SHAPE_HEXAHEDRON] =
        {
            8,
            6,
            {{0, 3, 2, 1}, {0, 1, 5, 4}, {0, 4, 7, 3}, {1, 2, 6, 5}, {2, 3, 7, 6}, {4, 5, 6, 7}},
            {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}}},
    [SHAPE_PRISM] = {6,
                     5,
                     {{0, 2, 1, NO_NODE}, {3, 4, 5, NO_NODE}, {0, 1, 4, 3}, {0, 3, 5, 2}, {1, 2, 5, 4}},
                     {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}}},
    [SHAPE_PYRAMID] = {
        5,
        5,
        {{0, 1, 4, NO_NODE}, {3, 0, 4, NO_NODE}, {1, 2, 4, NO_NODE}, {2, 3, 4, NO_NODE}, {0, 3, 2, 1}},
        {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}, {3, 4}}}};

int shape_corner_count(element_shape shape)
{
    return layouts[shape].corner_count;
}

int shape_face_count(element_shape shape)
{
    return layouts[shape].face_count;
}

static int find_edge(const layout *l, int from, int to)
{
    int e = 0;
    while (!(l->edges[e][0] == from && l->edges[e][1] == to) &&
           !(l->edges[e][0] == to && l->edges[e][1] == from))
        e++;
    return e;
}

element_face face_of_element(const mesh_draft *draft, const mesh_element *element, int which)
{
    const layout *l = &layouts[element->shape];
    const int32_t *nodes = draft->element_nodes + element->first;
    const int *own = l->faces[which];
    const int sides = own[3] == NO_NODE ? 3 : 4;
    element_face face = {{NO_NODE, NO_NODE, NO_NODE, NO_NODE}, {NO_NODE, NO_NODE, NO_NODE, NO_NODE}, 0};
    for (int k = 0; k < sides; k++) {
        const int from = own[k], to = own[(k + 1) % sides];
        if (nodes[from] == nodes[to])
            continue;
        if (element->count > l->corner_count)
            face.middles[face.count] = nodes[l->corner_count + find_edge(l, from, to)];
        face.corners[face.count++] = nodes[from];
    }
    return face;
}
