/* Error messages. */
#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>

sheaf_status fail(sheaf_context *ctx, sheaf_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(ctx->message, sizeof ctx->message, format, arguments);
    va_end(arguments);
    return status;
}
