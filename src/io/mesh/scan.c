#include "io/mesh/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char blanks[] = " \t\v\f";

static const int number_bytes[] = {
    [NUMBER_I8] = 1,  [NUMBER_U8] = 1,  [NUMBER_I16] = 2, [NUMBER_U16] = 2, [NUMBER_I32] = 4,
    [NUMBER_U32] = 4, [NUMBER_I64] = 8, [NUMBER_F32] = 4, [NUMBER_F64] = 8};

bool scan_line(scanner *in)
{
    do {
        if (!text_next_line(&in->text, &in->rest))
            return false;
        if (!in->rest)
            return true;
        in->rest[strcspn(in->rest, "#")] = '\0';
        in->rest += strspn(in->rest, blanks);
    } while (!scan_has_word(in));
    return true;
}

bool scan_has_word(const scanner *in)
{
    return in->rest && *in->rest;
}

bool scan_sees(const scanner *in, const char *word)
{
    const size_t length = strlen(word);
    return in->rest && strncasecmp_l(in->rest, word, length, in->text.c_locale) == 0 &&
           strchr(blanks, in->rest[length]);
}

bool scan_takes(scanner *in, const char *word)
{
    return scan_sees(in, word) && scan_word(in);
}

char *scan_word(scanner *in)
{
    char *word = in->rest, *end = word + strcspn(word, blanks);
    in->rest = end + strspn(end, blanks);
    *end = '\0';
    return word;
}

bool scan_record(scanner *in, const char *role)
{
    if (in->encoding != AS_TEXT)
        return true;
    return scan_line(in) && (in->rest || SCAN_REFUSE(in, "the file ends where %s should follow", role));
}

bool scan_record_end(scanner *in)
{
    return in->encoding != AS_TEXT || !scan_has_word(in) ||
           SCAN_REFUSE(in, "the line should end before '%.40s'", scan_word(in));
}

bool scan_onward(scanner *in, const char *role)
{
    return scan_has_word(in) || scan_record(in, role);
}

bool scan_file_end(scanner *in)
{
    static const char excess[] = "the file goes on after all that its header declares";
    if (in->encoding == AS_TEXT)
        return scan_line(in) && (!in->rest || SCAN_REFUSE(in, excess));
    for (char byte = 0;;) {
        const int64_t got = text_read_bytes(&in->text, &byte, 1);
        if (got <= 0)
            return got == 0;
        if (!strchr(" \t\r\n", byte)) /* which also finds NUL */
            return SCAN_REFUSE(in, excess);
    }
}

static bool next_word(scanner *in, const char *role, char **word)
{
    if (!scan_has_word(in))
        return SCAN_REFUSE(in, "the line ends where the %s should follow", role);
    *word = scan_word(in);
    for (const char *at = *word; *at; at++)
        if ((unsigned char)*at > 127)
            return SCAN_REFUSE(in,
                               "the %s '%.40s' is not ASCII; it may hold a no-break space or a typeset minus",
                               role, *word);
    return true;
}

static bool next_bits(scanner *in, number_type type, const char *role, uint64_t *bits)
{
    unsigned char bytes[8];
    const int size = number_bytes[type];
    const int64_t got = text_read_bytes(&in->text, bytes, size);
    if (got < size)
        return got >= 0 && SCAN_REFUSE(in, "the file ends where the %s should follow", role);
    *bits = 0;
    for (int i = 0; i < size; i++)
        *bits = *bits << 8 | bytes[in->encoding == AS_BIG_ENDIAN ? i : size - 1 - i];
    return true;
}

static int64_t integer_of(uint64_t bits, number_type type)
{
    if (type == NUMBER_I8)
        return (int64_t)(bits ^ 0x80) - 0x80;
    if (type == NUMBER_I16)
        return (int16_t)bits;
    return type == NUMBER_I32 ? (int32_t)bits : (int64_t)bits;
}

bool scan_real(scanner *in, number_type type, const char *role, double *value)
{
    char *word = NULL;
    if (in->encoding == AS_TEXT)
        return next_word(in, role, &word) && text_real(&in->text, word, value);

    union {
        uint64_t bits;
        double value;
    } wide = {0};
    if (!next_bits(in, type, role, &wide.bits))
        return false;
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    if (type < NUMBER_F32)
        *value = (double)integer_of(wide.bits, type);
    else
        *value = type == NUMBER_F32 ? narrow.value : wide.value;
    return true;
}

bool scan_integer(scanner *in, number_type type, const char *role, int64_t *value)
{
    char *word = NULL;
    uint64_t bits = 0;
    double real = 0;
    if (type >= NUMBER_F32) {
        if (!scan_real(in, type, role, &real))
            return false;
        if (real != floor(real) || fabs(real) > 0x1p53)
            return SCAN_REFUSE(in, "the %s %g is not a whole number", role, real);
        *value = (int64_t)real;
        return true;
    }
    if (in->encoding == AS_TEXT)
        return next_word(in, role, &word) && text_integer(&in->text, word, role, value);
    if (!next_bits(in, type, role, &bits))
        return false;
    *value = integer_of(bits, type);
    return true;
}

bool scan_skip(scanner *in, number_type type, const char *role, int64_t count)
{
    char *word = NULL;
    uint64_t bits = 0;
    for (int64_t i = 0; i < count; i++)
        if (in->encoding == AS_TEXT ? !next_word(in, role, &word) : !next_bits(in, type, role, &bits))
            return false;
    return true;
}

bool scan_count(scanner *in, number_type type, const char *role, int64_t *count)
{
    if (!scan_integer(in, type, role, count))
        return false;
    if (*count < 0 || *count > INT32_MAX)
        return SCAN_REFUSE(in, "the %s is %" PRId64 ", but must be from 0 to %d", role, *count, INT32_MAX);
    return *count <= in->text.source->capacity ||
           SCAN_REFUSE(in, "the %s is %" PRId64 ", but the file is too short for so many", role, *count);
}

bool scan_bounded(scanner *in, number_type type, const char *role, double *value)
{
    return scan_real(in, type, role, value) &&
           (fabs(*value) <= MESH_VALUE_MAX ||
            SCAN_REFUSE(in, "the %s is %g, but must be finite and at most %g in size", role, *value,
                        MESH_VALUE_MAX));
}

bool scan_node(scanner *in, number_type type)
{
    double point[3];
    return scan_bounded(in, type, "x coordinate", &point[0]) &&
           scan_bounded(in, type, "y coordinate", &point[1]) &&
           scan_bounded(in, type, "z coordinate", &point[2]) && scan_add_node(in, point);
}

bool scan_face(scanner *in, number_type type, int64_t count, int64_t node_count)
{
    for (int64_t k = 0, index = 0; k < count; k++) {
        if (!scan_integer(in, type, "index", &index))
            return false;
        if (index < 0 || index >= node_count)
            return SCAN_REFUSE(
                in, "the index %" PRId64 " is out of range: the file has %" PRId64 " nodes, counted from 0",
                index, node_count);
        if (!scan_add_corner(in, (int32_t)index))
            return false;
    }
    return scan_end_element(in, SHAPE_POLYGON);
}

/* Arrays grow with what the file holds, so no count in a header can claim memory. */
void *scan_grow(scanner *in, void *items, int64_t count, int64_t *room, size_t size)
{
    if (count == INT32_MAX) {
        text_describe(&in->text, "the mesh is over the limit of %d nodes or faces", INT32_MAX);
        return NULL;
    }
    if (count < *room)
        return items;
    const int64_t wanted = 2 * count + 1024;
    void *grown = realloc(items, (size_t)wanted * size);
    if (grown)
        *room = wanted;
    else
        io_describe_errno(in->text.error, in->draft.name, "read", ENOMEM);
    return grown;
}

bool scan_add_node(scanner *in, const double point[3])
{
    mesh_draft *draft = &in->draft;
    void *nodes = scan_grow(in, draft->nodes, draft->node_count, &in->node_room, sizeof *draft->nodes);
    if (!nodes)
        return false;
    draft->nodes = nodes;
    memcpy(draft->nodes[draft->node_count++], point, sizeof *draft->nodes);
    return true;
}

bool scan_add_corner(scanner *in, int32_t node)
{
    mesh_draft *draft = &in->draft;
    int32_t *nodes =
        scan_grow(in, draft->element_nodes, draft->element_node_count, &in->element_node_room, sizeof *nodes);
    if (!nodes)
        return false;
    draft->element_nodes = nodes;
    nodes[draft->element_node_count++] = node;
    in->open_nodes++;
    return true;
}

static bool add_face(scanner *in, const int32_t face[4])
{
    mesh_draft *draft = &in->draft;
    void *faces = scan_grow(in, draft->faces, draft->face_count, &in->face_room, sizeof *draft->faces);
    if (!faces)
        return false;
    draft->faces = faces;
    memcpy(draft->faces[draft->face_count++], face, sizeof *draft->faces);
    return true;
}

bool scan_end_element(scanner *in, element_shape shape)
{
    mesh_draft *draft = &in->draft;
    const mesh_element added = {draft->element_node_count - in->open_nodes, (int32_t)in->open_nodes, shape};
    in->open_nodes = 0;
    if (!is_volume(shape) && added.count <= 4) {
        draft->element_node_count = added.first;
        if (added.count < 3)
            return true;
        const int32_t *nodes = draft->element_nodes + added.first;
        return add_face(
            in, (const int32_t[]){nodes[0], nodes[1], nodes[2], added.count == 4 ? nodes[3] : NO_NODE});
    }
    mesh_element *elements =
        scan_grow(in, draft->elements, draft->element_count, &in->element_room, sizeof added);
    if (!elements)
        return false;
    draft->elements = elements;
    const int32_t number = (int32_t)draft->element_count++;
    elements[number] = added;
    return is_volume(shape) || add_face(in, (const int32_t[]){NO_NODE, number, NO_NODE, NO_NODE});
}
