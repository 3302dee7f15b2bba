#include "io/source.h"

#include "io/array.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    DEFLATE_RATIO_MAX = 1032,
    READ_MAX = 1 << 30, /* gzread counts in int */
    BUFFER_BYTES = 1 << 16,
};

static bool check_stream(const io_source *source, io_error *error)
{
    const int number = errno;
    int code = Z_OK;
    (void)gzerror(source->handle, &code);
    switch (code) {
    case Z_OK:
        return true;
    case Z_ERRNO:
        return IO_ERRNO(error, source->name, "read", number);
    case Z_MEM_ERROR:
        return IO_ERRNO(error, source->name, "read", ENOMEM);
    default:
        return IO_REFUSE(error, "%s: byte %lld: the gzip stream is %s", source->name,
                         (long long)gzoffset(source->handle), code == Z_BUF_ERROR ? "cut off" : "damaged");
    }
}

static int64_t read_file(const io_source *source, void *to, int64_t bytes, io_error *error)
{
    int64_t done = 0;
    while (done < bytes) {
        const int wanted = bytes - done < READ_MAX ? (int)(bytes - done) : READ_MAX;
        const int got = gzread(source->handle, (char *)to + done, (unsigned)wanted);
        if (!check_stream(source, error))
            return -1;
        done += got;
        if (got < wanted)
            break;
    }
    return done;
}

static bool detect_format(const io_source *source, io_format *format, io_error *error)
{
    unsigned char start[3] = {0};
    int64_t got = read_file(source, start, 2, error);
    /* After PK, an archive has a control character, and a table's header has none. */
    const int64_t more = memcmp(start, "PK", 2) == 0 ? read_file(source, start + 2, 1, error) : 0;
    if (got < 0 || more < 0)
        return false;
    got += more;
    if (got == 0)
        return IO_REFUSE(error, "%s: the file is empty", source->name);
    for (int64_t i = got - 1; i >= 0; i--)
        (void)gzungetc(start[i], source->handle);

    if (start[0] == 0x93)
        *format = IO_NPY;
    else
        *format = memcmp(start, "PK", 2) == 0 && start[2] < '\t' ? IO_NPZ : IO_MATRIX_MARKET;
    return true;
}

bool io_is_standard(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

bool io_file_open(io_source *source, io_format *format, const char *path, io_error *error)
{
    struct stat status = {0};
    gzFile file = io_is_standard(path)       ? gzdopen(dup(STDIN_FILENO), "rb")
                  : stat(path, &status) == 0 ? gzopen(path, "rb")
                                             : NULL;
    const char *name = io_is_standard(path) ? "standard input" : path;
    if (!file)
        return IO_ERRNO(error, name, "open", errno);
    (void)gzbuffer(file, BUFFER_BYTES);

    *source = (io_source){.name = name, .capacity = INT64_MAX, .read = read_file, .handle = file};
    if (!detect_format(source, format, error)) {
        io_file_close(source);
        return false;
    }
    if (S_ISREG(status.st_mode))
        source->capacity = io_product(status.st_size, gzdirect(file) ? 1 : DEFLATE_RATIO_MAX);
    return true;
}

void io_file_close(io_source *source)
{
    (void)gzclose(source->handle);
    source->handle = NULL;
}
