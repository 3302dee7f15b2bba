/* The .pbf of ppohBEM and HACApK: the nodes; four counts; the faces; their integer parameters, if any; and
 * their real ones, of which the first is the potential. */
#include "io/array.h"
#include "io/mesh/scan.h"

#include <inttypes.h>

static bool read_count(scanner *in, const char *role, int64_t *count)
{
    return scan_onward(in, "the four counts of the faces") && scan_count(in, NUMBER_I32, role, count);
}

static bool read_parameters(scanner *in, int64_t integers, int64_t reals)
{
    mesh_draft *draft = &in->draft;
    for (int64_t f = 0; integers > 0 && f < draft->face_count; f++)
        if (!scan_record(in, "a face's integer parameters") ||
            !scan_skip(in, NUMBER_I32, "parameter", integers) || !scan_record_end(in))
            return false;
    if (reals == 0)
        return true;

    draft->potentials = io_allocate(draft->face_count, sizeof(double), draft->name, in->text.error);
    for (int64_t f = 0; draft->potentials && f < draft->face_count; f++)
        if (!scan_record(in, "a face's potential") ||
            !scan_bounded(in, NUMBER_F64, "potential", &draft->potentials[f]) ||
            !scan_skip(in, NUMBER_F64, "parameter", reals - 1) || !scan_record_end(in))
            return false;
    return draft->potentials;
}

bool read_pbf(scanner *in)
{
    int64_t nodes = 0, faces = 0, corners = 0, integers = 0, reals = 0;
    if (!scan_count(in, NUMBER_I32, "number of nodes", &nodes))
        return false;
    for (int64_t i = 0; i < nodes; i++)
        if (!scan_record(in, "a node") || !scan_node(in, NUMBER_F64) || !scan_record_end(in))
            return false;

    if (!read_count(in, "number of faces", &faces) || !read_count(in, "number of nodes per face", &corners))
        return false;
    if (corners != 3 && corners != 4)
        return SCAN_REFUSE(in, "the number of nodes per face is %" PRId64 ", but must be 3 or 4", corners);
    if (!read_count(in, "number of integer parameters", &integers) ||
        !read_count(in, "number of real parameters", &reals) || !scan_record_end(in))
        return false;
    for (int64_t f = 0; f < faces; f++)
        if (!scan_record(in, "a face") || !scan_face(in, NUMBER_I32, corners, nodes) || !scan_record_end(in))
            return false;
    return read_parameters(in, integers, reals) && scan_file_end(in);
}
