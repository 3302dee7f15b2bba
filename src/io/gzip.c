#include "io/gzip.h"

#include <unistd.h>
#include <zlib.h>

static ssize_t write_packed(void *packer, const char *bytes, size_t count)
{
    return (ssize_t)gzfwrite(bytes, 1, count, packer);
}

static int close_packed(void *packer)
{
    return gzclose(packer) == Z_OK ? 0 : EOF;
}

FILE *gzip_open(FILE *file)
{
    gzFile packer = gzdopen(dup(fileno(file)), "wb");
    FILE *packed = packer ? fopencookie(packer, "wb",
                                        (cookie_io_functions_t){.write = write_packed, .close = close_packed})
                          : NULL;
    if (packer && !packed)
        (void)gzclose(packer);
    return packed;
}
