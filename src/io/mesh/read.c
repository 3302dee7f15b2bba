/* Telling a mesh file's format by its content. */
#include "io/mesh/scan.h"

#include <string.h>

enum { STL_TITLE_BYTES = 80, STL_FIRST_END = 134 /* of the first triangle */ };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Binary STL has no mark, and its title may even start with "solid". But its count and first triangle hold
 * a zero byte, which otherwise only the marked binary formats and UTF-16 do. */
static bool is_binary_stl(const char *start, int64_t length)
{
    static const char *const marks[] = {"ply\n", "ply\r", "$MeshFormat", "$Comments", "\xff\xfe", "\xfe\xff"};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++)
        if (starts_with(start, marks[i]))
            return false;
    const int64_t end = length < STL_FIRST_END ? length : STL_FIRST_END;
    return end > STL_TITLE_BYTES && memchr(start + STL_TITLE_BYTES, 0, (size_t)(end - STL_TITLE_BYTES)) &&
           !strstr(start, "OFF BINARY");
}

static bool read_by_content(scanner *in)
{
    const char *start = NULL;
    int64_t length = 0;
    if (!text_peek(&in->text, &start, &length))
        return false;
    if (is_binary_stl(start, length))
        return read_binary_stl(in);
    if (!scan_record(in, "a mesh"))
        return false;

    const size_t digits = strspn(in->rest, "+-0123456789"), blanks = strspn(in->rest + digits, " \t");
    if (digits > 0 && in->rest[digits + blanks] == '\0')
        return read_pbf(in);
    if ((digits > 0 && blanks > 0) || off_keyword_length(in->rest) > 0)
        return read_off(in);
    if (in->rest[0] == '$')
        return read_gmsh(in);
    if (scan_sees(in, "ply"))
        return read_ply(in);
    if (scan_sees(in, "solid"))
        return read_text_stl(in);
    if (strncmp(in->rest, "ISO-10303-21", strlen("ISO-10303-21")) == 0)
        return SCAN_REFUSE(in, "this is a STEP file, which has no mesh: make one with gmsh -2 FILE");
    if (is_obj_statement(in))
        return read_obj(in);
    return SCAN_REFUSE(in, "no .pbf, OBJ, STL, OFF, PLY or Gmsh file starts with '%.40s'", scan_word(in));
}

bool mesh_read(io_mesh *mesh, const char *path, io_error *error)
{
    *mesh = (io_mesh){0};
    io_source source;
    io_format unused = IO_NPY;
    if (!io_file_open(&source, &unused, path, error))
        return false;
    scanner in = {.draft.name = source.name};
    const bool done =
        text_open(&in.text, &source, error) && read_by_content(&in) && draft_finish(&in.draft, mesh, error);
    draft_free(&in.draft);
    text_close(&in.text);
    io_file_close(&source);
    return done;
}
