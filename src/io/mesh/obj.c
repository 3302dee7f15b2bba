/* Wavefront OBJ: "v x y z" and "f a b c", where a corner may read a/t/n, and counts from 1 or back from −1.
 */
#include "io/mesh/scan.h"

#include <inttypes.h>
#include <string.h>

/* The highest index so far, and where it stands. It may name a vertex that is still to come. */
typedef struct highest_index {
    int64_t index, line;
} highest_index;

/* Other words are refused, since a vertex that is passed over would shift all later indices. */
bool is_obj_statement(const scanner *in)
{
    static const char *const statements[] = {
        "v",      "vt",         "vn",        "f",     "vp",       "vc",       "p",      "l",
        "g",      "s",          "o",         "mg",    "lod",      "usemtl",   "mtllib", "usemap",
        "maplib", "bevel",      "ctech",     "stech", "c_interp", "d_interp", "deg",    "bmat",
        "step",   "shadow_obj", "trace_obj", "curv",  "curv2",    "surf",     "cstype", "parm",
        "trim",   "hole",       "scrv",      "sp",    "end",      "con"};
    for (size_t i = 0; i < sizeof statements / sizeof statements[0]; i++)
        if (scan_sees(in, statements[i]))
            return true;
    return false;
}

/* A backslash continues a statement on the next line. */
static bool follow_line(scanner *in)
{
    while (scan_sees(in, "\\"))
        if (!scan_record(in, "the rest of the statement"))
            return false;
    return true;
}

static bool read_vertex(scanner *in)
{
    static const char *const roles[] = {"x coordinate", "y coordinate", "z coordinate"};
    double point[3], unused = 0;
    for (int k = 0; k < 3; k++)
        if (!follow_line(in) || !scan_bounded(in, NUMBER_F64, roles[k], &point[k]))
            return false;
    while (scan_has_word(in))
        if (!follow_line(in) || !scan_real(in, NUMBER_F64, "weight or colour", &unused))
            return false;
    return scan_add_node(in, point);
}

static bool read_corner(scanner *in, highest_index *highest)
{
    int64_t index = 0;
    char *word = scan_word(in);
    word[1 + strcspn(word + 1, "/")] = '\0';
    if (!text_integer(&in->text, word, "index", &index))
        return false;
    if (index == 0)
        return SCAN_REFUSE(in, "the index is 0, but indices start at 1");
    if (index < -in->draft.node_count || index > INT32_MAX)
        return SCAN_REFUSE(in, "the index %" PRId64 " is out of range: %" PRId64 " vertices come before it",
                           index, in->draft.node_count);
    if (index > highest->index)
        *highest = (highest_index){index, in->text.line};
    return scan_add_corner(in, (int32_t)(index < 0 ? in->draft.node_count + index : index - 1));
}

static bool read_face(scanner *in, highest_index *highest)
{
    while (scan_has_word(in))
        if (!follow_line(in) || !read_corner(in, highest))
            return false;
    return scan_end_element(in, SHAPE_POLYGON);
}

static bool skip_statement(scanner *in)
{
    if (!is_obj_statement(in))
        return text_check_ascii(&in->text, in->rest) &&
               SCAN_REFUSE(in, "'%.40s' is not a statement of OBJ", scan_word(in));
    if (scan_sees(in, "surf"))
        return SCAN_REFUSE(in, "free-form surfaces are not read: save them as polygons");
    for (; scan_has_word(in); (void)scan_word(in))
        if (!follow_line(in))
            return false;
    return true;
}

static bool read_statement(scanner *in, highest_index *highest)
{
    if (scan_takes(in, "v"))
        return read_vertex(in);
    return scan_takes(in, "f") ? read_face(in, highest) : skip_statement(in);
}

bool read_obj(scanner *in)
{
    highest_index highest = {0};
    while (in->rest)
        if (!read_statement(in, &highest) || !scan_line(in))
            return false;
    in->text.line = highest.line;
    return highest.index <= in->draft.node_count ||
           SCAN_REFUSE(in, "the index %" PRId64 " is out of range: the file has %" PRId64 " vertices",
                       highest.index, in->draft.node_count);
}
