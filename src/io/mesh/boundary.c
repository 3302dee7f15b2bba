/* The boundary of a mesh of volumes: the faces that only one of them has. Sorting brings equal ones together.
 */
#include "io/array.h"
#include "io/mesh/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CORNERS_MAX = 8 };

/* A volume is flat if no corner lies this share of its size off the plane of one of its faces. */
#define FLAT_SHARE 1e-12

/* A volume or one of its faces, by its corners in ascending order. */
typedef struct keyed {
    int32_t corners[CORNERS_MAX];
    int32_t element, face;
} keyed;

static keyed keyed_by(const int32_t *corners, int count, int32_t element, int32_t face)
{
    keyed item = {.element = element, .face = face};
    for (int i = 0; i < CORNERS_MAX; i++) {
        const int32_t corner = i < count ? corners[i] : INT32_MAX;
        int k = i;
        for (; k > 0 && item.corners[k - 1] > corner; k--)
            item.corners[k] = item.corners[k - 1];
        item.corners[k] = corner;
    }
    return item;
}

static int compare_corners(const keyed *a, const keyed *b)
{
    return memcmp(a->corners, b->corners, sizeof a->corners);
}

static int by_corners(const void *a, const void *b)
{
    const int order = compare_corners(a, b);
    return order ? order : ((const keyed *)a)->element - ((const keyed *)b)->element;
}

/* Gmsh 2 repeats a volume for each of its physical groups. The first copy gets a bit for each face. */
static void mark_volumes(const mesh_draft *draft, keyed *items, uint8_t *outer)
{
    int64_t count = 0;
    for (int32_t e = 0; e < draft->element_count; e++) {
        const mesh_element *each = &draft->elements[e];
        if (is_volume(each->shape))
            items[count++] =
                keyed_by(draft->element_nodes + each->first, shape_corner_count(each->shape), e, 0);
    }
    qsort(items, (size_t)count, sizeof *items, by_corners);
    for (int64_t i = 0; i < count; i++)
        if (i == 0 || compare_corners(&items[i - 1], &items[i]))
            outer[items[i].element] =
                (uint8_t)((1U << shape_face_count(draft->elements[items[i].element].shape)) - 1);
}

static void unmark_shared_faces(const mesh_draft *draft, keyed *items, uint8_t *outer)
{
    int64_t count = 0;
    for (int32_t e = 0; e < draft->element_count; e++)
        for (int f = 0; outer[e] >> f; f++) {
            const element_face face = face_of_element(draft, &draft->elements[e], f);
            items[count++] = keyed_by(face.corners, face.count, e, f);
        }
    qsort(items, (size_t)count, sizeof *items, by_corners);
    for (int64_t i = 1; i < count; i++)
        for (int k = 0; k < 2 && !compare_corners(&items[i - 1], &items[i]); k++)
            outer[items[i - k].element] &= (uint8_t) ~(1U << items[i - k].face);
}

static bool is_flat(const mesh_draft *draft, const io_mesh *mesh, const mesh_element *volume)
{
    const int32_t *nodes = draft->element_nodes + volume->first;
    for (int f = 0; f < shape_face_count(volume->shape); f++) {
        const element_face face = face_of_element(draft, volume, f);
        if (face.count < 3)
            continue;
        const double *origin = mesh->nodes[face.corners[0]];
        double normal[3];
        triangle_normal(origin, mesh->nodes[face.corners[1]], mesh->nodes[face.corners[2]], normal);
        for (int i = 0; i < shape_corner_count(volume->shape); i++) {
            double height = 0, size = 0;
            for (int k = 0; k < 3; k++) {
                height += normal[k] * (mesh->nodes[nodes[i]][k] - origin[k]);
                size += fabs(normal[k] * (mesh->nodes[nodes[i]][k] - origin[k]));
            }
            if (fabs(height) > FLAT_SHARE * size)
                return false;
        }
    }
    return true;
}

/* A flat volume among others is part of their boundary. Alone, its faces would only cover each other. */
static void unmark_flat_volumes(const mesh_draft *draft, io_mesh *mesh, uint8_t *outer)
{
    for (int64_t e = 0; e < draft->element_count; e++) {
        const mesh_element *each = &draft->elements[e];
        if (is_volume(each->shape) && outer[e] == (1U << shape_face_count(each->shape)) - 1 &&
            is_flat(draft, mesh, each)) {
            outer[e] = 0;
            mesh->flat_volumes++;
        }
    }
}

uint8_t *find_boundary(const mesh_draft *draft, io_mesh *mesh, io_error *error)
{
    int64_t faces = 0;
    for (int64_t e = 0; e < draft->element_count; e++)
        faces += is_volume(draft->elements[e].shape) ? shape_face_count(draft->elements[e].shape) : 0;
    keyed *items = io_allocate(faces, sizeof *items, draft->name, error);
    uint8_t *outer = items ? io_allocate(draft->element_count, 1, draft->name, error) : NULL;
    if (outer) {
        mark_volumes(draft, items, outer);
        unmark_shared_faces(draft, items, outer);
        unmark_flat_volumes(draft, mesh, outer);
    }
    free(items);
    return outer;
}
