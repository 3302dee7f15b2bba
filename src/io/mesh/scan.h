/* What the formats share. A file is a series of records, each of some numbers: in text, the words of a line;
 * in a binary file, bytes without separators. So one reader serves both forms of a format. */
#ifndef SHEAF_IO_MESH_SCAN_H
#define SHEAF_IO_MESH_SCAN_H

#include "io/mesh/draft.h"
#include "io/text.h"

#include <stddef.h>

typedef enum number_type {
    NUMBER_I8,
    NUMBER_U8,
    NUMBER_I16,
    NUMBER_U16,
    NUMBER_I32,
    NUMBER_U32,
    NUMBER_I64,
    NUMBER_F32,
    NUMBER_F64
} number_type;

typedef enum encoding { AS_TEXT, AS_LITTLE_ENDIAN, AS_BIG_ENDIAN } encoding;

typedef struct scanner {
    text_reader text;
    encoding encoding;
    char *rest; /* of the line, from its next word on; NULL at the end of the file */
    mesh_draft draft;
    int64_t node_room, face_room, element_room, element_node_room;
    int64_t open_nodes; /* the last of the draft's element_nodes, which belong to no element yet */
} scanner;

/* Each starts with the file's first line as `rest`, but for binary STL, which has no lines. */
bool read_pbf(scanner *in);
bool read_obj(scanner *in);
bool read_text_stl(scanner *in);
bool read_binary_stl(scanner *in);
bool read_off(scanner *in);
bool read_ply(scanner *in);
bool read_gmsh(scanner *in);

bool is_obj_statement(const scanner *in);
/* The length of a keyword like OFF or CNOFF that the text starts with, or 0. */
size_t off_keyword_length(const char *text);

#define SCAN_REFUSE(in, ...) TEXT_REFUSE(&(in)->text, __VA_ARGS__)

/* Moves to the next line that has words, outside a comment that starts with #. */
bool scan_line(scanner *in);

/* Whether the line has another word; whether that is `word`, in any letter case; and the same, taking it. */
bool scan_has_word(const scanner *in);
bool scan_sees(const scanner *in, const char *word);
bool scan_takes(scanner *in, const char *word);

/* Takes the line's next word, which is empty if there is none. */
char *scan_word(scanner *in);

/* Starts a record, which must be there: in text, the next line. Ending it refuses words that are left. */
bool scan_record(scanner *in, const char *role);
bool scan_record_end(scanner *in);

/* Starts a record unless the line has more words, for numbers that may share a line or not. */
bool scan_onward(scanner *in, const char *role);

/* Refuses anything but blanks up to the end of the file, after the last of what the header declares. */
bool scan_file_end(scanner *in);

/* The record's next number. `type` is how a binary file holds it, and `role` names it in a message. */
bool scan_integer(scanner *in, number_type type, const char *role, int64_t *value);
bool scan_real(scanner *in, number_type type, const char *role, double *value);
bool scan_skip(scanner *in, number_type type, const char *role, int64_t count);

/* A number of things, each of which takes a byte of the file at least. */
bool scan_count(scanner *in, number_type type, const char *role, int64_t *count);

/* A coordinate or potential within MESH_VALUE_MAX. */
bool scan_bounded(scanner *in, number_type type, const char *role, double *value);

/* Three coordinates, which become the next node. */
bool scan_node(scanner *in, number_type type);

/* `count` indices, from 0 and under `node_count`, which become the next face. */
bool scan_face(scanner *in, number_type type, int64_t count, int64_t node_count);

bool scan_add_node(scanner *in, const double point[3]);

/* The next node of a face or a volume. */
bool scan_add_corner(scanner *in, int32_t node);

/* Makes a face or a volume of the nodes since the last. A polygon that is a point or a line adds nothing. */
bool scan_end_element(scanner *in, element_shape shape);

/* The array with room for item number `count`, or NULL with the array as it was. */
void *scan_grow(scanner *in, void *items, int64_t count, int64_t *room, size_t size);

#endif
