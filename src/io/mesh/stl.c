/* STL: each facet lists its own corners. Normals are not read, since orientation does not matter. */
#include "io/mesh/scan.h"

#include <inttypes.h>
#include <string.h>

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };

/* A face of the last `count` nodes. */
static bool add_facet(scanner *in, int64_t count)
{
    for (int64_t node = in->draft.node_count - count; node < in->draft.node_count; node++)
        if (!scan_add_corner(in, (int32_t)node))
            return false;
    return scan_end_element(in, SHAPE_POLYGON);
}

static bool expect(scanner *in, const char *word)
{
    return scan_takes(in, word) || SCAN_REFUSE(in, "expected '%s', but found '%.40s'", word, scan_word(in));
}

/* "endloop" or "end loop", and the like. */
static bool expect_end(scanner *in, const char *word)
{
    return expect(in, scan_takes(in, "end") ? word + strlen("end") : word);
}

static bool read_facet(scanner *in)
{
    if (!expect(in, "facet") || !scan_record(in, "'outer loop'") || !expect(in, "outer") ||
        !scan_record(in, "a vertex"))
        return false;
    int64_t count = 0;
    for (; count < 3 || scan_sees(in, "vertex"); count++)
        if (!expect(in, "vertex") || !scan_node(in, NUMBER_F64) || !scan_record_end(in) ||
            !scan_record(in, "a vertex or 'endloop'"))
            return false;
    return expect_end(in, "endloop") && scan_onward(in, "'endfacet'") && expect_end(in, "endfacet") &&
           add_facet(in, count);
}

bool read_text_stl(scanner *in)
{
    static const char sequel[] = "a facet or 'endsolid'";
    while (in->rest) {
        if (!expect(in, "solid") || !scan_record(in, sequel))
            return false;
        while (!scan_sees(in, "endsolid") && !scan_sees(in, "end"))
            if (!read_facet(in) || !scan_onward(in, sequel))
                return false;
        if (!scan_line(in))
            return false;
    }
    return true;
}

bool read_binary_stl(scanner *in)
{
    int64_t count = 0;
    in->encoding = AS_LITTLE_ENDIAN;
    if (!scan_skip(in, NUMBER_U8, "title", TITLE_BYTES) ||
        !scan_integer(in, NUMBER_U32, "number of triangles", &count))
        return false;
    if (count > (in->text.source->capacity - HEADER_BYTES) / FACET_BYTES)
        return SCAN_REFUSE(in,
                           "as binary STL, the file declares %" PRId64
                           " triangles, but is too short for so many: it is cut off, or not a mesh",
                           count);
    /* A program that writes to a stream cannot go back to fill in the count, and leaves it 0. */
    for (int64_t f = 0; f < count || count == 0; f++) {
        bool ended = false;
        if (!text_has_ended(&in->text, &ended))
            return false;
        if (ended && count == 0)
            break;
        if (!scan_skip(in, NUMBER_F32, "normal", 3) || !scan_node(in, NUMBER_F32) ||
            !scan_node(in, NUMBER_F32) || !scan_node(in, NUMBER_F32) ||
            !scan_skip(in, NUMBER_U16, "attribute", 1) || !add_facet(in, 3))
            return false;
    }
    return scan_file_end(in);
}
