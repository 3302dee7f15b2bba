/* Error messages. */
#include "runtime/context.h"
#include "runtime/stop.h"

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

sheaf_status report_stop(sheaf_context *ctx)
{
    return fail(ctx, SHEAF_STOPPED, "the call was stopped, since the stop flag is set");
}

sheaf_status check_stop(sheaf_context *ctx)
{
    return is_raised(ctx->stop_flag) ? report_stop(ctx) : SHEAF_OK;
}
