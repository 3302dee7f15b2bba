/* Stanford's PLY: a header of text that lists kinds of elements and their properties, then the elements. Only
 * a vertex's x, y and z and a face's list of vertices are kept. */
#include "io/mesh/scan.h"

enum { ELEMENTS_MAX = 64, PROPERTIES_MAX = 1024 };

typedef enum purpose { FOR_X, FOR_Y, FOR_Z, FOR_CORNERS, FOR_UNKNOWN_CORNERS, FOR_NOTHING } purpose;

typedef struct property {
    purpose purpose;
    bool is_list;
    number_type length_type, type;
} property;

typedef struct element {
    enum { OTHER, VERTEX, FACE, STRIPS } kind;
    int64_t count;
    int first, end;    /* of its properties */
    unsigned purposes; /* a bit for each that they serve */
} element;

typedef struct header {
    element elements[ELEMENTS_MAX];
    property properties[PROPERTIES_MAX];
    int element_count, property_count;
    int64_t vertex_count;
} header;

static bool read_type(scanner *in, number_type *type)
{
    static const char *const names[][2] = {
        [NUMBER_I8] = {"char", "int8"},      [NUMBER_U8] = {"uchar", "uint8"},
        [NUMBER_I16] = {"short", "int16"},   [NUMBER_U16] = {"ushort", "uint16"},
        [NUMBER_I32] = {"int", "int32"},     [NUMBER_U32] = {"uint", "uint32"},
        [NUMBER_I64] = {"int64", "uint64"},  [NUMBER_F32] = {"float", "float32"},
        [NUMBER_F64] = {"double", "float64"}};
    for (*type = NUMBER_I8; *type <= NUMBER_F64; ++*type)
        if (scan_takes(in, names[*type][0]) || scan_takes(in, names[*type][1]))
            return true;
    return SCAN_REFUSE(in, "'%.40s' is not a type of PLY", scan_word(in));
}

static bool read_element_line(scanner *in, header *all)
{
    if (all->element_count == ELEMENTS_MAX)
        return SCAN_REFUSE(in, "the header is over the limit of %d kinds of element", ELEMENTS_MAX);
    element *added = &all->elements[all->element_count++];
    *added = (element){.first = all->property_count, .end = all->property_count};
    if (scan_sees(in, "vertex"))
        added->kind = VERTEX;
    else if (scan_sees(in, "face"))
        added->kind = FACE;
    else if (scan_sees(in, "tristrips"))
        added->kind = STRIPS;
    (void)scan_word(in);
    if (!scan_count(in, NUMBER_I32, "number of elements", &added->count))
        return false;
    all->vertex_count += added->kind == VERTEX ? added->count : 0;
    return scan_record_end(in);
}

static purpose find_purpose(const scanner *in, const element *owner, bool is_list)
{
    static const char *const axes[] = {"x", "y", "z"};
    for (purpose axis = FOR_X; owner->kind == VERTEX && !is_list && axis <= FOR_Z; axis++)
        if (scan_sees(in, axes[axis]))
            return axis;
    const bool names_corners = scan_sees(in, "vertex_indices") || scan_sees(in, "vertex_index");
    if (!is_list || !names_corners || owner->kind == VERTEX)
        return FOR_NOTHING;
    return owner->kind == FACE ? FOR_CORNERS : FOR_UNKNOWN_CORNERS;
}

static bool read_property_line(scanner *in, header *all)
{
    if (all->element_count == 0)
        return SCAN_REFUSE(in, "a property comes before any element");
    if (all->property_count == PROPERTIES_MAX)
        return SCAN_REFUSE(in, "the header is over the limit of %d properties", PROPERTIES_MAX);
    element *owner = &all->elements[all->element_count - 1];
    property *added = &all->properties[all->property_count];
    owner->end = ++all->property_count;
    added->is_list = scan_takes(in, "list");
    if ((added->is_list && !read_type(in, &added->length_type)) || !read_type(in, &added->type))
        return false;
    added->purpose = find_purpose(in, owner, added->is_list);
    if (added->purpose != FOR_NOTHING && owner->purposes >> added->purpose & 1)
        return SCAN_REFUSE(in, "the property '%.40s' is there twice", scan_word(in));
    owner->purposes |= 1U << added->purpose;
    return true;
}

static bool check_purposes(scanner *in, const header *all)
{
    const unsigned axes = 1U << FOR_X | 1U << FOR_Y | 1U << FOR_Z;
    for (const element *each = all->elements; each < all->elements + all->element_count; each++) {
        if (each->kind == VERTEX && (each->purposes & axes) != axes)
            return SCAN_REFUSE(in, "a vertex needs the properties x, y and z");
        if (each->kind == FACE && each->count > 0 && !(each->purposes >> FOR_CORNERS & 1))
            return SCAN_REFUSE(in, "a face needs the list vertex_indices");
        if (each->kind == STRIPS && each->count > 0)
            return SCAN_REFUSE(in, "strips of triangles are not read: save them as faces");
    }
    return true;
}

static bool read_format_line(scanner *in, encoding *format)
{
    static const char *const names[] = {[AS_TEXT] = "ascii",
                                        [AS_LITTLE_ENDIAN] = "binary_little_endian",
                                        [AS_BIG_ENDIAN] = "binary_big_endian"};
    for (*format = AS_TEXT; *format <= AS_BIG_ENDIAN; ++*format)
        if (scan_sees(in, names[*format]))
            return true;
    return SCAN_REFUSE(in, "the format '%.40s' is not ascii, binary_little_endian or binary_big_endian",
                       scan_word(in));
}

static bool read_header(scanner *in, header *all)
{
    encoding format = AS_TEXT;
    for (bool good = true; good && scan_record(in, "'end_header'");) {
        if (scan_sees(in, "end_header")) {
            in->encoding = format;
            return check_purposes(in, all);
        }
        if (scan_takes(in, "format"))
            good = read_format_line(in, &format);
        else if (scan_takes(in, "element"))
            good = read_element_line(in, all);
        else if (scan_takes(in, "property"))
            good = read_property_line(in, all);
        else if (!scan_sees(in, "comment") && !scan_sees(in, "obj_info"))
            good = SCAN_REFUSE(in, "'%.40s' does not belong in the header of a PLY file", scan_word(in));
    }
    return false;
}

static bool read_property(scanner *in, const header *all, const property *each, double point[3])
{
    int64_t length = 1;
    if (each->is_list && !scan_count(in, each->length_type, "length of a list", &length))
        return false;
    if (each->purpose == FOR_UNKNOWN_CORNERS && length >= 3)
        return SCAN_REFUSE(in, "an element that is no face has %d vertices: save the surface as faces",
                           (int)length);
    if (each->purpose >= FOR_UNKNOWN_CORNERS)
        return scan_skip(in, each->type, "property", length);
    if (each->purpose == FOR_CORNERS)
        return scan_face(in, each->type, length, all->vertex_count);
    return scan_bounded(in, each->type, "coordinate", &point[each->purpose]);
}

static bool read_elements(scanner *in, const header *all, const element *kind)
{
    static const char *const roles[] = {
        [OTHER] = "an element", [VERTEX] = "a vertex", [FACE] = "a face", [STRIPS] = "a strip"};
    for (int64_t i = 0; kind->first < kind->end && i < kind->count; i++) {
        double point[3] = {0};
        if (!scan_record(in, roles[kind->kind]))
            return false;
        for (int p = kind->first; p < kind->end; p++)
            if (!read_property(in, all, &all->properties[p], point))
                return false;
        if (!scan_record_end(in) || (kind->kind == VERTEX && !scan_add_node(in, point)))
            return false;
    }
    return true;
}

bool read_ply(scanner *in)
{
    header all = {0};
    if (!read_header(in, &all))
        return false;
    for (int e = 0; e < all.element_count; e++)
        if (!read_elements(in, &all, &all.elements[e]))
            return false;
    return scan_file_end(in);
}
