/* Gmsh's MSH 2.2 and 4.1: sections from $Name to $EndName, of which $Nodes and $Elements are read. Elements
 * name their nodes by tags, which need be neither dense nor in order. */
#include "io/mesh/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_TYPE = 19, MARK_BYTES = 64 };

/* The elements of orders 1 and 2. Points and lines have no shape. */
static const struct {
    int nodes;
    element_shape shape;
} types[LAST_TYPE + 1] = {[1] = {.nodes = 2},
                          [2] = {3, SHAPE_TRIANGLE},
                          [3] = {4, SHAPE_QUADRILATERAL},
                          [4] = {4, SHAPE_TETRAHEDRON},
                          [5] = {8, SHAPE_HEXAHEDRON},
                          [6] = {6, SHAPE_PRISM},
                          [7] = {5, SHAPE_PYRAMID},
                          [8] = {.nodes = 3},
                          [9] = {6, SHAPE_TRIANGLE},
                          [10] = {9, SHAPE_QUADRILATERAL},
                          [11] = {10, SHAPE_TETRAHEDRON},
                          [12] = {27, SHAPE_HEXAHEDRON},
                          [13] = {18, SHAPE_PRISM},
                          [14] = {14, SHAPE_PYRAMID},
                          [15] = {.nodes = 1},
                          [16] = {8, SHAPE_QUADRILATERAL},
                          [17] = {20, SHAPE_HEXAHEDRON},
                          [18] = {15, SHAPE_PRISM},
                          [19] = {13, SHAPE_PYRAMID}};

typedef struct tagged_node {
    int64_t tag, line;
    int32_t index;
} tagged_node;

typedef struct gmsh {
    scanner *in;
    int version; /* 2 or 4, once it is known */
    encoding encoding;
    number_type size_type; /* of counts and tags */
    tagged_node *tags;     /* in ascending order, between sections */
    int64_t tag_count, tag_room;
} gmsh;

static bool read_format(gmsh *file)
{
    scanner *in = file->in;
    double version = 0;
    int64_t is_binary = 0, size = 0, one = 1;
    if (!scan_record(in, "the version") || !scan_real(in, NUMBER_F64, "version", &version) ||
        !scan_integer(in, NUMBER_I32, "file type", &is_binary) ||
        !scan_integer(in, NUMBER_I32, "data size", &size))
        return false;
    if (!(version >= 2 && version < 3) && version != 4.1)
        return SCAN_REFUSE(in, "version %g of Gmsh's format is not read: save the mesh as 2.2 or 4.1",
                           version);
    file->version = (int)version;
    file->size_type = file->version == 4 && size == 8 ? NUMBER_I64 : NUMBER_U32;
    if (!is_binary)
        return true;
    if (size != 8 && !(size == 4 && file->version == 4))
        return SCAN_REFUSE(in, "the data size is %" PRId64 ", but must be 8", size);

    in->encoding = AS_LITTLE_ENDIAN;
    if (!scan_integer(in, NUMBER_I32, "mark of the byte order", &one))
        return false;
    file->encoding = one == 1 ? AS_LITTLE_ENDIAN : AS_BIG_ENDIAN;
    return one == 1 || one == 1 << 24 ||
           SCAN_REFUSE(in, "the mark of the byte order is not 1 in either order");
}

static bool read_tag(gmsh *file)
{
    scanner *in = file->in;
    tagged_node *tags = scan_grow(in, file->tags, file->tag_count, &file->tag_room, sizeof *tags);
    if (!tags)
        return false;
    file->tags = tags;
    tags[file->tag_count] = (tagged_node){.line = in->text.line, .index = (int32_t)file->tag_count};
    return scan_integer(in, file->size_type, "node tag", &tags[file->tag_count++].tag);
}

static int compare_tags(const void *a, const void *b)
{
    const int64_t left = ((const tagged_node *)a)->tag, right = ((const tagged_node *)b)->tag;
    return (left > right) - (left < right);
}

static bool sort_tags(gmsh *file)
{
    if (file->tags)
        qsort(file->tags, (size_t)file->tag_count, sizeof *file->tags, compare_tags);
    for (int64_t i = 1; file->tags && i < file->tag_count; i++) {
        const tagged_node *one = &file->tags[i - 1], *other = &file->tags[i];
        if (one->tag == other->tag) {
            file->in->text.line = one->line > other->line ? one->line : other->line;
            return SCAN_REFUSE(file->in, "two nodes have the tag %" PRId64, one->tag);
        }
    }
    return true;
}

static bool read_corner(gmsh *file)
{
    tagged_node wanted = {0};
    if (!scan_integer(file->in, file->size_type, "node tag", &wanted.tag))
        return false;
    const tagged_node *found = NULL;
    if (wanted.tag >= 1 && wanted.tag <= file->tag_count && file->tags[wanted.tag - 1].tag == wanted.tag)
        found = &file->tags[wanted.tag - 1];
    else if (file->tags)
        found = bsearch(&wanted, file->tags, (size_t)file->tag_count, sizeof wanted, compare_tags);
    if (!found)
        return SCAN_REFUSE(file->in, "no node has the tag %" PRId64, wanted.tag);
    return scan_add_corner(file->in, found->index);
}

/* The nodes that end an element's record. */
static bool read_element(gmsh *file, int64_t type)
{
    scanner *in = file->in;
    if (type < 1 || type > LAST_TYPE)
        return SCAN_REFUSE(in, "elements of type %" PRId64 " are not read: save the mesh with order 1 or 2",
                           type);
    if (!types[type].shape)
        return scan_skip(in, file->size_type, "node tag", types[type].nodes) && scan_record_end(in);
    for (int k = 0; k < types[type].nodes; k++)
        if (!read_corner(file))
            return false;
    return scan_record_end(in) && scan_end_element(in, types[type].shape);
}

/* Version 2 starts a section with its count, as text even in a binary file. */
static bool read_line_of_count(gmsh *file, const char *role, int64_t *count)
{
    scanner *in = file->in;
    const bool done =
        scan_record(in, "a count") && scan_count(in, NUMBER_I32, role, count) && scan_record_end(in);
    in->encoding = file->encoding;
    return done;
}

static bool read_nodes_2(gmsh *file, bool is_parametric)
{
    scanner *in = file->in;
    int64_t count = 0, dimension = 0;
    if (!read_line_of_count(file, "number of nodes", &count))
        return false;
    for (int64_t i = 0; i < count; i++) {
        if (!scan_record(in, "a node") || !read_tag(file) || !scan_node(in, NUMBER_F64))
            return false;
        if (is_parametric &&
            !(scan_count(in, NUMBER_I32, "dimension", &dimension) && scan_skip(in, NUMBER_I32, "entity", 1) &&
              scan_skip(in, NUMBER_F64, "parameter", dimension % 3)))
            return false;
        if (!scan_record_end(in))
            return false;
    }
    return true;
}

/* A line has its element's type and number of labels. A binary file has them once for a run of elements. */
static bool read_elements_2(gmsh *file)
{
    scanner *in = file->in;
    const bool is_text = file->encoding == AS_TEXT;
    int64_t count = 0, type = 0, run = 1, labels = 0;
    if (!read_line_of_count(file, "number of elements", &count))
        return false;
    for (; count > 0; count -= run) {
        if (!scan_record(in, "an element") || !scan_skip(in, NUMBER_I32, "element tag", is_text) ||
            !scan_integer(in, NUMBER_I32, "element type", &type) ||
            (!is_text && !scan_count(in, NUMBER_I32, "number of elements", &run)) ||
            !scan_count(in, NUMBER_I32, "number of tags", &labels))
            return false;
        if (run > count)
            return SCAN_REFUSE(in, "there are more elements than the section declares");
        for (int64_t i = 0; i < run; i++)
            if (!scan_skip(in, NUMBER_I32, "tag", labels + !is_text) || !read_element(file, type))
                return false;
    }
    return true;
}

/* What starts a block of version 4. `kind` is whether its nodes are parametric, or its elements' type. */
typedef struct block {
    int64_t dimension, kind, count;
} block;

static bool read_node_block(gmsh *file, block nodes)
{
    scanner *in = file->in;
    for (int64_t i = 0; i < nodes.count; i++)
        if (!scan_onward(in, "a node tag") || !read_tag(file))
            return false;
    for (int64_t i = 0; i < nodes.count; i++)
        if (!scan_record_end(in) || !scan_record(in, "a node") || !scan_node(in, NUMBER_F64) ||
            !scan_skip(in, NUMBER_F64, "parameter", nodes.kind ? nodes.dimension : 0))
            return false;
    return scan_record_end(in);
}

static bool read_element_block(gmsh *file, block elements)
{
    for (int64_t i = 0; i < elements.count; i++)
        if (!scan_record(file->in, "an element") || !scan_skip(file->in, file->size_type, "element tag", 1) ||
            !read_element(file, elements.kind))
            return false;
    return true;
}

static bool read_blocks(gmsh *file, const char *role, bool (*read_block)(gmsh *, block))
{
    scanner *in = file->in;
    int64_t blocks = 0, declared = 0, held = 0;
    in->encoding = file->encoding;
    if (!scan_record(in, "the counts") || !scan_count(in, file->size_type, "number of blocks", &blocks) ||
        !scan_count(in, file->size_type, role, &declared) ||
        !scan_skip(in, file->size_type, "range of tags", 2) || !scan_record_end(in))
        return false;
    for (block each = {0}; blocks > 0; blocks--, held += each.count)
        if (!scan_record(in, "a block") || !scan_count(in, NUMBER_I32, "dimension", &each.dimension) ||
            !scan_skip(in, NUMBER_I32, "entity", 1) || !scan_integer(in, NUMBER_I32, "type", &each.kind) ||
            !scan_count(in, file->size_type, role, &each.count) || !scan_record_end(in) ||
            !read_block(file, each))
            return false;
    return held == declared ||
           SCAN_REFUSE(in, "the %s is declared as %" PRId64 ", but the blocks hold %" PRId64, role, declared,
                       held);
}

/* Passes over a section that is not read, up to its end mark. */
static bool skip_section(gmsh *file, const char *mark)
{
    scanner *in = file->in;
    if (file->encoding == AS_TEXT) {
        while (!scan_sees(in, mark))
            if (!scan_record(in, mark))
                return false;
        return true;
    }
    for (const char *wanted = mark; *wanted;) {
        char byte = 0;
        const int64_t got = text_read_bytes(&in->text, &byte, 1);
        if (got <= 0)
            return got == 0 && SCAN_REFUSE(in, "the file ends where %s should follow", mark);
        wanted = byte == *wanted ? wanted + 1 : mark + (byte == *mark);
    }
    return true;
}

static bool read_section(gmsh *file)
{
    scanner *in = file->in;
    char mark[MARK_BYTES];
    if (in->rest[0] != '$')
        return SCAN_REFUSE(in, "expected a section such as $Nodes, but found '%.40s'", scan_word(in));
    (void)snprintf(mark, sizeof mark, "$End%.*s", (int)strcspn(in->rest + 1, " \t"), in->rest + 1);

    bool done = false;
    const bool is_parametric = scan_sees(in, "$ParametricNodes");
    if (scan_sees(in, "$MeshFormat"))
        done = read_format(file);
    else if (file->version == 0 && !scan_sees(in, "$Comments"))
        return SCAN_REFUSE(in,
                           "a Gmsh file must start with $MeshFormat: save the mesh as version 2.2 or 4.1");
    else if (scan_sees(in, "$Nodes") || is_parametric)
        done = (file->version == 2 ? read_nodes_2(file, is_parametric)
                                   : read_blocks(file, "number of nodes", read_node_block)) &&
               sort_tags(file);
    else if (scan_sees(in, "$Elements"))
        done = file->version == 2 ? read_elements_2(file)
                                  : read_blocks(file, "number of elements", read_element_block);
    else
        return skip_section(file, mark);

    in->encoding = AS_TEXT;
    return done && scan_record(in, mark) &&
           (scan_sees(in, mark) ||
            SCAN_REFUSE(in, "expected %s, but the section holds more than it declares", mark));
}

bool read_gmsh(scanner *in)
{
    gmsh file = {.in = in};
    bool done = true;
    while (done && in->rest)
        done = read_section(&file) && scan_line(in);
    free(file.tags);
    return done;
}
