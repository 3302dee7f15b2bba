/* libFuzzer's entry to the file readers: see scripts/fuzz. An input is a matrix file, or with SHEAF_FUZZ_MESH
 * a mesh. One that starts with MARK is packed into an archive first, since mutations would break its
 * checksums. */
#define _GNU_SOURCE /* memmem */
#include "../../cli/files/operand.h"
#include "io/mesh.h"
#include "io/sparse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

/* It comes before each member's name and a line break. */
static const char MARK[] = "\n--member ";

static void insist(bool holds)
{
    if (!holds)
        abort();
}

static void write_archive(const char *path, const char *data, const char *end)
{
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    insist(archive);
    while (data < end) {
        const char *name = data + strlen(MARK), *next = memmem(name, end - name, MARK, strlen(MARK));
        data = next ? next : end;
        const char *content = memchr(name, '\n', data - name);
        char own[32];
        snprintf(own, sizeof own, "%.*s", content ? (int)(content++ - name) : 0, name);
        zip_source_t *source = zip_source_buffer(archive, content, content ? data - content : 0, 0);
        const zip_int64_t index = zip_file_add(archive, own, source, 0);
        if (index < 0)
            zip_source_free(source);
        else
            zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive))
        zip_discard(archive);
}

static void write_input(const char *path, const char *data, size_t size)
{
    if (size >= strlen(MARK) && !memcmp(data, MARK, strlen(MARK))) {
        write_archive(path, data, data + size);
        return;
    }
    FILE *file = fopen(path, "wb");
    insist(file && fwrite(data, 1, size, file) == size && !fclose(file));
}

static void check_entry(void *user, int64_t row, int64_t col, sheaf_scalar value)
{
    const sheaf_sparse *a = user;
    (void)value;
    insist(row >= 0 && row < a->rows && col >= 0 && col < a->cols);
}

static bool read_matrices(const char *path, io_error *error)
{
    operand input = {.keeps_sparse = true};
    const bool done = operand_read(&input, path, error);
    for (part *each = input.parts; done && each < input.parts + input.part_count; each++)
        if (each->sparse.values)
            io_sparse_visit(&each->sparse, check_entry, &each->sparse);
        else
            insist(io_array_convert(&each->array, SHEAF_C128, SHEAF_ROW_MAJOR, path, error));
    operand_free(&input);
    return done;
}

static bool read_mesh(const char *path, io_error *error)
{
    io_mesh mesh;
    int32_t bodies = 0;
    const bool done = mesh_read(&mesh, path, error) && mesh_merge_contacts(&mesh, path, error);
    for (int32_t t = 0; done && t < mesh.count; t++)
        insist(mesh_area(&mesh, t) > 0);
    if (done)
        free(mesh_bodies(&mesh, &bodies, error));
    mesh_free(&mesh);
    return done;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[48];
    snprintf(path, sizeof path, "/dev/shm/sheaf-fuzz-%d", (int)getpid());
    write_input(path, (const char *)data, size);
    io_error error;
    error.text[0] = 0;
    const bool done = (getenv("SHEAF_FUZZ_MESH") ? read_mesh : read_matrices)(path, &error);
    insist(done || strstr(error.text, path));
    unlink(path);
    return 0;
}
