#include "io/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void io_describe(io_error *error, io_fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->fault = fault;
    (void)vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void io_describe_errno(io_error *error, const char *name, const char *action, int number)
{
    const bool exhausted = number == ENOMEM || number == ENOSPC || number == EDQUOT || number == EFBIG;
    io_describe(error, exhausted ? IO_NO_RESOURCE : IO_BAD_INPUT, "%s: cannot %s: %s", name, action,
                strerror(number));
}
