/* Geomview's OFF: a keyword, which may be absent; the numbers of vertices, faces and edges; the vertices; and
 * the faces, each with its number of corners first. The binary form is big-endian. */
#include "io/mesh/scan.h"

#include <string.h>
#include <strings.h>

size_t off_keyword_length(const char *text)
{
    const size_t prefix = strspn(text, "STCN4n");
    if (strncasecmp(text + prefix, "OFF", 3) != 0)
        return 0;
    /* Some collections join the first count to the keyword. */
    return strchr(" \t0123456789", text[prefix + 3]) ? prefix + 3 : 0;
}

/* Finds how many numbers follow a vertex's coordinates: its normal, colour and place in a texture. */
static bool read_keyword(scanner *in, int *extras)
{
    const size_t length = off_keyword_length(in->rest);
    for (size_t i = 0; i < length; i++) {
        const char letter = in->rest[i];
        if (letter == '4' || letter == 'n')
            return SCAN_REFUSE(in, "4OFF and nOFF are not read: the vertices must have 3 coordinates");
        *extras += 3 * (letter == 'N') + 4 * (letter == 'C') + 2 * (letter == 'T');
    }
    in->rest += length + strspn(in->rest + length, " \t");
    if (scan_takes(in, "BINARY"))
        in->encoding = AS_BIG_ENDIAN;
    return true;
}

/* In text, whatever follows on a line is a colour or the like, in one of several forms. */
static bool skip_extras(scanner *in, int64_t count)
{
    double unused = 0;
    for (int64_t i = 0; in->encoding == AS_TEXT ? scan_has_word(in) : i < count; i++)
        if (!scan_real(in, NUMBER_F32, "colour", &unused))
            return false;
    return true;
}

/* Many programs write colours or normals without a prefix. Then the first vertex has them too, which tells
 * them from a face that a wrong count would make a vertex. */
static bool read_vertices(scanner *in, int64_t count, int extras)
{
    for (int64_t i = 0; i < count; i++) {
        if (!scan_record(in, "a vertex") || !scan_node(in, NUMBER_F32))
            return false;
        if (i == 0 && !extras && in->encoding == AS_TEXT && scan_has_word(in)) {
            extras = 3;
            if (!scan_skip(in, NUMBER_F32, "rest of the colour", extras))
                return false;
        }
        if (!(extras ? skip_extras(in, extras) : scan_record_end(in)))
            return false;
    }
    return true;
}

bool read_off(scanner *in)
{
    int extras = 0;
    int64_t nodes = 0, faces = 0;
    if (!read_keyword(in, &extras) || !scan_onward(in, "the counts") ||
        !scan_count(in, NUMBER_I32, "number of vertices", &nodes) ||
        !scan_count(in, NUMBER_I32, "number of faces", &faces) ||
        !scan_skip(in, NUMBER_I32, "number of edges", in->encoding != AS_TEXT || scan_has_word(in)) ||
        !scan_record_end(in) || !read_vertices(in, nodes, extras))
        return false;
    for (int64_t f = 0, corners = 0, colours = 0; f < faces; f++)
        if (!scan_record(in, "a face") || !scan_count(in, NUMBER_I32, "number of corners", &corners) ||
            !scan_face(in, NUMBER_I32, corners, nodes) ||
            (in->encoding != AS_TEXT && !scan_count(in, NUMBER_I32, "number of colours", &colours)) ||
            !skip_extras(in, colours))
            return false;
    return scan_file_end(in);
}
