/* Puts the guarded back end in the place of GPU 0, through the linker's --wrap. All queues share one context,
 * since its memory is its own. */
#include "support/guarded.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern long (*count_waits)(void);
test_settings settings = {.device = ON_GUARDED};
static sheaf_context *gpu;

bool expect(bool good, const char *format, ...)
{
    if (good)
        return true;
    printf("WRONG in the guarded back end: %s\n", format);
    exit(EXIT_FAILURE);
}

static long waits(void)
{
    return (long)guarded_controls_of(gpu)->waits;
}

sheaf_status __real_sheaf_create(sheaf_context **ctx, const char *device);
void __real_sheaf_destroy(sheaf_context *ctx);

sheaf_status __wrap_sheaf_create(sheaf_context **ctx, const char *device)
{
    if (strcmp(device, "cuda:0") != 0)
        return __real_sheaf_create(ctx, device);
    const sheaf_status status = gpu ? SHEAF_OK : guarded_create(&gpu);
    count_waits = waits;
    *ctx = gpu;
    return status;
}

void __wrap_sheaf_destroy(sheaf_context *ctx)
{
    if (ctx != gpu)
        __real_sheaf_destroy(ctx);
}

int __wrap_sheaf_gpu_count(void)
{
    return 1;
}
