#include "io/printer.h"

#include <errno.h>

bool printer_begin(printer *out, FILE *file)
{
    out->file = file;
    out->failure = 0;
    out->end = out->block;
    out->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (out->c_locale)
        out->previous = uselocale(out->c_locale);
    return out->c_locale;
}

static void flush(printer *out)
{
    const size_t bytes = (size_t)(out->end - out->block);
    if (!out->failure && fwrite(out->block, 1, bytes, out->file) != bytes)
        out->failure = errno ? errno : EIO;
    out->end = out->block;
}

void printer_advance(printer *out, char *end)
{
    out->end = end;
    if (end - out->block >= PRINTER_BLOCK)
        flush(out);
}

bool printer_finish(printer *out)
{
    flush(out);
    (void)uselocale(out->previous);
    freelocale(out->c_locale);
    errno = out->failure;
    return !out->failure;
}
