/* The messages of the checks that only Fortran can make. */
#include "core/context.h"
#include "support.h"

void set_message(sheaf_context *ctx, const char *text)
{
    if (ctx)
        (void)fail(ctx, SHEAF_BAD_ARGUMENT, "%s", text);
}
