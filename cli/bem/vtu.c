/* VTK's XML format for an unstructured grid. Each array is its length in bytes and then its values, in the
 * machine's byte order, as one run of Base64. */
#include "surface.h"

#include <string.h>

enum { VTK_TRIANGLE = 5, GROUPS = 4096 };

typedef struct encoder {
    FILE *file;
    size_t held;
    unsigned char bytes[3 * GROUPS];
} encoder;

/* Only an array's last bytes can be a part of a group of three. */
static void flush(encoder *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t groups = (out->held + 2) / 3, missing = 3 * groups - out->held;
    char text[4 * GROUPS];
    memset(out->bytes + out->held, 0, missing);
    for (size_t g = 0; g < groups; g++) {
        const unsigned char *three = out->bytes + 3 * g;
        const unsigned bits = three[0] << 16 | three[1] << 8 | three[2];
        for (int k = 0; k < 4; k++)
            text[4 * g + k] = digits[bits >> (18 - 6 * k) & 63];
    }
    memset(text + 4 * groups - missing, '=', missing);
    (void)fwrite(text, 4, groups, out->file);
    out->held = 0;
}

static void put(encoder *out, const void *values, size_t bytes)
{
    for (size_t done = 0, taken = 0; done < bytes; done += taken) {
        const size_t room = sizeof out->bytes - out->held;
        taken = bytes - done < room ? bytes - done : room;
        memcpy(out->bytes + out->held, (const char *)values + done, taken);
        out->held += taken;
        if (taken == room)
            flush(out);
    }
}

static void begin_array(encoder *out, const char *attributes, uint64_t bytes)
{
    (void)fprintf(out->file, "<DataArray %s format=\"binary\">\n", attributes);
    put(out, &bytes, sizeof bytes);
}

static void end_array(encoder *out)
{
    flush(out);
    (void)fputs("\n</DataArray>\n", out->file);
}

static void write_array(encoder *out, const char *attributes, const void *values, size_t count, size_t size)
{
    begin_array(out, attributes, count * size);
    put(out, values, count * size);
    end_array(out);
}

static void write_cells(encoder *out, const io_mesh *mesh)
{
    write_array(out, "type=\"Int32\" Name=\"connectivity\"", mesh->triangles, mesh->count,
                sizeof *mesh->triangles);
    begin_array(out, "type=\"Int64\" Name=\"offsets\"", mesh->count * sizeof(int64_t));
    for (int64_t t = 0; t < mesh->count; t++)
        put(out, &(int64_t){3 * (t + 1)}, sizeof(int64_t));
    end_array(out);
    begin_array(out, "type=\"UInt8\" Name=\"types\"", mesh->count);
    for (int32_t t = 0; t < mesh->count; t++)
        put(out, &(uint8_t){VTK_TRIANGLE}, 1);
    end_array(out);
}

bool surface_write_vtu(FILE *file, const surface *all)
{
    const io_mesh *mesh = &all->mesh;
    encoder out = {.file = file};
    (void)fprintf(
        file,
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
        "<UnstructuredGrid>\n<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n<Points>\n",
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian", mesh->node_count, mesh->count);
    write_array(&out, "type=\"Float64\" Name=\"Points\" NumberOfComponents=\"3\"", mesh->nodes,
                mesh->node_count, sizeof *mesh->nodes);
    (void)fputs("</Points>\n<Cells>\n", file);
    write_cells(&out, mesh);
    (void)fputs("</Cells>\n<CellData Scalars=\"charge_density\">\n", file);
    write_array(&out, "type=\"Float64\" Name=\"charge_density\"", all->densities, mesh->count,
                sizeof(double));
    write_array(&out, "type=\"Float64\" Name=\"potential\"", all->potentials, mesh->count, sizeof(double));
    write_array(&out, "type=\"Int32\" Name=\"body\"", all->bodies, mesh->count, sizeof(int32_t));
    (void)fputs("</CellData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n", file);
    return !ferror(file);
}
