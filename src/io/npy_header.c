/* The header of a .npy file: magic, version, length, and a dictionary such as
 * {'descr': '<f8', 'fortran_order': False, 'shape': (10, 3, 3), } */
#include "io/npy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, PREFIX_BYTES = 8, DICTIONARY_MAX = 65535, WORD_MAX = 32 };
enum { HAS_DESCR = 1, HAS_ORDER = 2, HAS_SHAPE = 4, HAS_ALL = 7 };

static const char magic[] = "\x93NUMPY";
static const char native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

/* Each of the take functions passes over blanks and one item, or returns false. */
static bool take(const char **at, const char *token)
{
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

static bool take_string(const char **at, char word[WORD_MAX])
{
    if (!take(at, "'") && !take(at, "\""))
        return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end || end - *at >= WORD_MAX)
        return false;
    memcpy(word, *at, (size_t)(end - *at));
    word[end - *at] = '\0';
    *at = end + 1;
    return true;
}

static bool take_shape(const char **at, npy_header *header)
{
    if (!take(at, "("))
        return false;
    for (header->axes = 0; !take(at, ")");) {
        char *end = NULL;
        errno = 0;
        const int64_t size = strtoll(*at, &end, 10);
        if (end == *at || size < 0 || errno == ERANGE)
            return false;
        if (header->axes < NPY_AXES_MAX)
            header->shape[header->axes] = size;
        header->axes++;
        *at = end + (*end == 'L'); /* Python 2 marked long integers */
        if (!take(at, ","))
            return take(at, ")");
    }
    return true;
}

/* Takes a key and its value, and returns the key's flag, or 0. */
static int take_item(const char **at, npy_header *header, char descr[WORD_MAX])
{
    char key[WORD_MAX];
    if (!take_string(at, key) || !take(at, ":"))
        return 0;
    if (strcmp(key, "descr") == 0)
        return take_string(at, descr) ? HAS_DESCR : 0;
    if (strcmp(key, "shape") == 0)
        return take_shape(at, header) ? HAS_SHAPE : 0;
    if (strcmp(key, "fortran_order") != 0)
        return 0;
    header->fortran_order = take(at, "True");
    return header->fortran_order || take(at, "False") ? HAS_ORDER : 0;
}

static bool take_dictionary(const char **at, npy_header *header, char descr[WORD_MAX])
{
    if (!take(at, "{"))
        return false;
    for (int seen = 0; seen != HAS_ALL;) {
        const int key = take_item(at, header, descr);
        if (key == 0 || (seen & key))
            return false;
        seen |= key;
        if (!take(at, ",") && seen != HAS_ALL)
            return false;
    }
    return take(at, "}");
}

static bool parse_type(const char *descr, npy_header *header, const char *name, io_error *error)
{
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1",  "u2",
                                        "u4", "u8", "f4", "f8", "c8", "c16", NULL};
    const char *code = descr + (descr[0] != '\0' && strchr("<>|=", descr[0]));
    for (int i = 0; known[i]; i++)
        if (strcmp(code, known[i]) == 0) {
            header->kind = code[0];
            header->item_size = (int)strtol(code + 1, NULL, 10);
            header->swapped = (descr[0] == '<' || descr[0] == '>') && descr[0] != native_order;
            return true;
        }
    if (code[0] == 'O')
        return IO_REFUSE(error,
                         "%s: header: the array holds pickled Python objects, which are never loaded; "
                         "save matrices of mixed sizes with numpy.savez",
                         name);
    return IO_REFUSE(error,
                     "%s: header: the type '%s' is not float32, float64, complex64, complex128, an integer "
                     "or bool",
                     name, descr);
}

static bool parse_dictionary(const char *text, npy_header *header, char descr[WORD_MAX], const char *name,
                             io_error *error)
{
    const char *at = text;
    if (!take_dictionary(&at, header, descr)) {
        if (*at == '[' && descr[0] == '\0')
            return IO_REFUSE(error, "%s: header: the array holds records, not plain numbers", name);
        return IO_REFUSE(error, "%s: byte %lld: the header is not a valid descr, fortran_order and shape",
                         name, (long long)(header->bytes + (at - text)));
    }
    return true;
}

static bool read_part(const io_source *source, npy_header *header, void *to, int64_t bytes, io_error *error)
{
    const int64_t got = source->read(source, to, bytes, error);
    if (got >= 0 && got < bytes)
        return IO_REFUSE(error, "%s: byte %lld: the file is cut off in its header", source->name,
                         (long long)(header->bytes + got));
    return got == bytes;
}

static bool read_any_header(const io_source *source, npy_header *header, char descr[WORD_MAX],
                            io_error *error)
{
    *header = (npy_header){0};
    unsigned char prefix[PREFIX_BYTES];
    if (!read_part(source, header, prefix, PREFIX_BYTES, error))
        return false;
    if (memcmp(prefix, magic, MAGIC_BYTES) != 0)
        return IO_REFUSE(error, "%s: byte 0: this is not the start of a .npy array", source->name);
    const int major = prefix[MAGIC_BYTES], minor = prefix[MAGIC_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return IO_REFUSE(error, "%s: byte %d: the .npy format is %d.%d, not 1.0, 2.0 or 3.0", source->name,
                         MAGIC_BYTES, major, minor);
    header->bytes = PREFIX_BYTES;

    unsigned char digits[4] = {0};
    const int digit_count = major == 1 ? 2 : 4;
    if (!read_part(source, header, digits, digit_count, error))
        return false;
    const int64_t length = digits[0] | digits[1] << 8 | digits[2] << 16 | (int64_t)digits[3] << 24;
    if (length > DICTIONARY_MAX)
        return IO_REFUSE(error, "%s: byte %d: the header's length of %lld bytes is past the limit of %d",
                         source->name, PREFIX_BYTES, (long long)length, DICTIONARY_MAX);
    header->bytes += digit_count;

    char *text = io_allocate(length + 1, 1, source->name, error);
    const bool parsed = text && read_part(source, header, text, length, error) &&
                        parse_dictionary(text, header, descr, source->name, error);
    free(text);
    header->bytes += length;
    return parsed;
}

bool npy_read_header(const io_source *source, npy_header *header, io_error *error)
{
    char descr[WORD_MAX] = "";
    if (!read_any_header(source, header, descr, error) || !parse_type(descr, header, source->name, error))
        return false;
    if (header->axes < 1 || header->axes > NPY_AXES_MAX)
        return IO_REFUSE(error,
                         "%s: header: the array has %d axes, but a vector, matrix or stack has 1 to %d",
                         source->name, header->axes, NPY_AXES_MAX);
    int64_t extent = 1;
    for (int k = 0; k < header->axes - 3; k++)
        extent = io_product(extent, header->shape[k]);
    if (extent < 1 || extent > INT32_MAX)
        return IO_REFUSE(error,
                         "%s: header: the product of the batch axes before the last must be from 1 to %d",
                         source->name, INT32_MAX);
    return true;
}

bool npy_read_word(const io_source *source, char word[NPY_WORD_MAX], io_error *error)
{
    npy_header header;
    char descr[WORD_MAX] = "", bytes[4 * NPY_WORD_MAX];
    if (!read_any_header(source, &header, descr, error))
        return false;
    if (header.axes != 0 || !strpbrk(descr, "SU"))
        return IO_REFUSE(error, "%s: header: the array is not a single string", source->name);
    const int64_t got = source->read(source, bytes, sizeof bytes, error);
    /* A string is UTF-32, whose ASCII characters have three bytes of 0. */
    int length = 0;
    for (int64_t i = 0; i < got && length < NPY_WORD_MAX - 1; i++)
        if (bytes[i] != '\0')
            word[length++] = bytes[i];
    word[length] = '\0';
    return got >= 0;
}

void npy_format_header_as(const char *type, bool fortran_order, const char *shape,
                          char header[NPY_HEADER_BYTES])
{
    enum { START = PREFIX_BYTES + 2, LENGTH = NPY_HEADER_BYTES - START };
    memcpy(header, magic, MAGIC_BYTES);
    memcpy(header + MAGIC_BYTES, (const char[]){1, 0, LENGTH, 0}, START - MAGIC_BYTES);
    const int used = snprintf(header + START, LENGTH, "{'descr': '%c%s', 'fortran_order': %s, 'shape': %s, }",
                              native_order, type, fortran_order ? "True" : "False", shape);
    memset(header + START + used, ' ', (size_t)(LENGTH - used));
    header[NPY_HEADER_BYTES - 1] = '\n';
}

void npy_format_header(const io_array *array, char header[NPY_HEADER_BYTES])
{
    static const char *const types[] = {
        [SHEAF_F32] = "f4", [SHEAF_F64] = "f8", [SHEAF_C64] = "c8", [SHEAF_C128] = "c16"};
    const bool fortran_order = array->order == SHEAF_COLUMN_MAJOR && array->rows > 1 && array->cols > 1;
    npy_format_header_as(types[array->type], fortran_order, io_array_shape(array).text, header);
}
