#include "npz.h"

#include "io/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { COPY_BYTES = 1 << 16 };

static const char suffix[] = ".npy";

static bool zip_failure(const char *name, const char *action, zip_error_t *cause, io_error *error)
{
    io_describe(error, zip_error_code_zip(cause) == ZIP_ER_MEMORY ? IO_NO_RESOURCE : IO_BAD_INPUT,
                "%s: cannot %s: %s", name, action, zip_error_strerror(cause));
    return false;
}

static int64_t read_member(const io_source *source, void *to, int64_t bytes, io_error *error)
{
    int64_t done = 0;
    for (int64_t got = 1; got > 0 && done < bytes; done += got) {
        /* libzip hands each request to zlib, which counts in 32 bits. */
        got = zip_fread(source->handle, (char *)to + done, bytes - done < INT_MAX ? bytes - done : INT_MAX);
        if (got < 0) {
            (void)zip_failure(source->name, "unpack", zip_file_get_error(source->handle), error);
            return -1;
        }
    }
    return done;
}

static bool visit_member(zip_t *archive, const zip_stat_t *status, const char *path, npz_visitor *visit,
                         void *user, io_error *error)
{
    size_t length = strlen(status->name);
    if (length >= strlen(suffix) && strcmp(status->name + length - strlen(suffix), suffix) == 0)
        length -= strlen(suffix);
    char *name = strndup(status->name, length), *label = NULL;
    if (!name || asprintf(&label, "%s[%s]", path, name) < 0) {
        free(name);
        return IO_ERRNO(error, path, "read", ENOMEM);
    }

    const io_source member = {.name = label,
                              .capacity = status->size < INT64_MAX ? (int64_t)status->size : INT64_MAX,
                              .read = read_member,
                              .handle = zip_fopen_index(archive, status->index, 0)};
    const bool done = member.handle ? visit(user, &member, name, error)
                                    : zip_failure(label, "unpack", zip_get_error(archive), error);
    if (member.handle)
        (void)zip_fclose(member.handle);
    free(label);
    free(name);
    return done;
}

bool npz_read(const npz_file *file, npz_visitor *visit, void *user, io_error *error)
{
    zip_t *archive = file->archive;
    const char *path = file->name;
    const int64_t count = zip_get_num_entries(archive, 0);
    if (count == 0)
        return IO_REFUSE(error, "%s: the archive holds no arrays", path);
    for (int64_t i = 0; i < count; i++) {
        zip_stat_t status;
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &status) != 0)
            return zip_failure(path, "list the archive", zip_get_error(archive), error);
        if (!visit_member(archive, &status, path, visit, user, error))
            return false;
    }
    return true;
}

static bool has_member(const npz_file *file, const char *name)
{
    return zip_name_locate(file->archive, name, 0) >= 0;
}

bool npz_is_sparse(const npz_file *file)
{
    return has_member(file, "format.npy") && has_member(file, "shape.npy") && has_member(file, "data.npy");
}

/* An archive is read from its end, so a pipe is held in memory. Returns its size, or -1. */
static int64_t read_pipe(npz_file *file, const io_source *source, io_error *error)
{
    for (int64_t size = 0, room = COPY_BYTES;; room *= 2) {
        char *bytes = realloc(file->bytes, (size_t)room);
        if (!bytes) {
            io_describe_errno(error, file->name, "read", ENOMEM);
            return -1;
        }
        file->bytes = bytes;
        const int64_t got = source->read(source, bytes + size, room - size, error);
        size += got;
        if (size < room)
            return got < 0 ? -1 : size;
    }
}

bool npz_open(npz_file *file, const io_source *source, io_error *error)
{
    *file = (npz_file){.name = source->name};
    const int64_t size = source->capacity == INT64_MAX ? read_pipe(file, source, error) : 0;
    if (size < 0)
        return false;
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *content = file->bytes ? zip_source_buffer_create(file->bytes, (zip_uint64_t)size, 0, &cause)
                                        : zip_source_file_create(file->name, 0, -1, &cause);
    file->archive = content ? zip_open_from_source(content, ZIP_RDONLY, &cause) : NULL;
    if (!file->archive) {
        zip_source_free(content);
        if (zip_error_code_zip(&cause) == ZIP_ER_NOZIP)
            io_describe(error, IO_BAD_INPUT,
                        "%s: the archive's table of contents is missing: the file is cut off or no .npz",
                        file->name);
        else
            (void)zip_failure(file->name, "open the archive", &cause, error);
    }
    zip_error_fini(&cause);
    if (file->archive && (has_member(file, "xl/workbook.xml") || has_member(file, "content.xml")))
        return IO_REFUSE(error,
                         "%s: this is a spreadsheet's workbook, which is not read; save the sheet as CSV",
                         file->name);
    return file->archive;
}

void npz_close(npz_file *file)
{
    if (file->archive)
        zip_discard(file->archive);
    free(file->bytes);
}

/* `header` and the values are read when the archive is closed. */
static bool add_member(zip_t *archive, const npz_member *member, int64_t index, char *header)
{
    const io_array *array = &member->array;
    if (member->type)
        npy_format_header_as(member->type, false, member->is_scalar ? "()" : io_array_shape(array).text,
                             header);
    else
        npy_format_header(array, header);
    const int64_t item_size = member->type ? member->item_size : element_size(array->type);
    const zip_buffer_fragment_t fragments[] = {
        {(zip_uint8_t *)header, NPY_HEADER_BYTES},
        {array->values, (zip_uint64_t)(io_array_length(array) * item_size)}};

    char *name = NULL;
    if ((member->name ? asprintf(&name, "%s%s", member->name, suffix)
                      : asprintf(&name, "arr_%" PRId64 "%s", index, suffix)) < 0) {
        zip_error_set(zip_get_error(archive), ZIP_ER_MEMORY, 0);
        return false;
    }
    zip_source_t *source = zip_source_buffer_fragment(archive, fragments, 2, 0);
    const int64_t added = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_GUESS) : -1;
    free(name);
    if (added < 0)
        zip_source_free(source);
    return added >= 0 && zip_set_file_compression(archive, (zip_uint64_t)added, ZIP_CM_STORE, 0) == 0;
}

static bool pack(zip_source_t *buffer, const char *path, const npz_member *members, int64_t count,
                 io_error *error)
{
    char *headers = io_allocate(count, NPY_HEADER_BYTES, path, error);
    zip_t *archive = headers ? zip_open_from_source(buffer, ZIP_TRUNCATE, NULL) : NULL;
    if (!archive) {
        free(headers);
        return IO_ERRNO(error, path, "write", ENOMEM);
    }
    zip_source_keep(buffer);

    bool done = true;
    for (int64_t i = 0; done && i < count; i++)
        done = add_member(archive, &members[i], i, headers + i * NPY_HEADER_BYTES);
    done = done && zip_close(archive) == 0;
    if (!done) {
        (void)zip_failure(path, "write", zip_get_error(archive), error);
        zip_discard(archive);
    }
    free(headers);
    return done;
}

static bool copy_out(zip_source_t *buffer, FILE *file, const char *path, io_error *error)
{
    if (zip_source_open(buffer) != 0)
        return zip_failure(path, "write", zip_source_error(buffer), error);
    char block[COPY_BYTES];
    int64_t got = 0;
    while ((got = zip_source_read(buffer, block, sizeof block)) > 0)
        if (fwrite(block, 1, (size_t)got, file) != (size_t)got)
            return IO_ERRNO(error, path, "write", errno);
    return got == 0 || zip_failure(path, "write", zip_source_error(buffer), error);
}

/* The archive is packed in memory: on disk, libzip would use a temporary file that a signal leaves behind. */
bool npz_write(FILE *file, const char *path, const npz_member *members, int64_t count, io_error *error)
{
    /* libzip writes nothing for an archive without members. */
    static const char empty_archive[22] = "PK\5\6";
    if (count == 0)
        return fwrite(empty_archive, sizeof empty_archive, 1, file) == 1 ||
               IO_ERRNO(error, path, "write", errno);

    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    if (!buffer)
        return IO_ERRNO(error, path, "write", ENOMEM);
    const bool done = pack(buffer, path, members, count, error) && copy_out(buffer, file, path, error);
    zip_source_free(buffer);
    return done;
}
