/* From a device's name to its back end. */
#define _GNU_SOURCE /* NOLINT: dladdr */
#include "backend/transfer.h"
#include "runtime/module.h"
#include "runtime/process.h"
#include <sheaf/transfer.h>

#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The module, or NULL and the reason. It is never unloaded, since the CUDA runtime does not survive that. */
static const gpu_module *load_module(const char **reason)
{
    Dl_info self = {0};
    const char *slash = dladdr(&cpu_backend, &self) ? strrchr(self.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s" CUDA_MODULE_FILE, slash ? (int)(slash + 1 - self.dli_fname) : 0,
                   slash ? self.dli_fname : "");

    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const gpu_module *module = library ? dlsym(library, CUDA_MODULE_SYMBOL) : NULL;
    if (!module) {
        *reason = dlerror();
        return NULL;
    }
    if (strcmp(module->version, SHEAF_VERSION) != 0 || module->layout != MODULE_LAYOUT) {
        *reason = CUDA_MODULE_FILE " belongs to another build of Sheaf";
        return NULL;
    }
    return module;
}

int sheaf_gpu_count(void)
{
    const char *reason = NULL;
    const gpu_module *module = load_module(&reason);
    return module ? module->count(&reason) : 0;
}

int sheaf_current_gpu(void)
{
    const char *reason = NULL;
    const gpu_module *module = load_module(&reason);
    return module ? module->table->transfer->current_gpu() : -1;
}

static sheaf_status open_gpu(sheaf_context *ctx, long ordinal)
{
    if (gpu_is_the_parents())
        return fail(ctx, SHEAF_NO_DEVICE, PARENTS_GPU);
    const char *reason = NULL;
    const gpu_module *module = load_module(&reason);
    if (!module)
        return fail(ctx, SHEAF_NO_DEVICE, "no GPU: the CUDA back end is not built or cannot be loaded (%s)",
                    reason);
    const int count = module->count(&reason);
    if (!count)
        return fail(ctx, SHEAF_NO_DEVICE, "no GPU: %s", reason);
    if (ordinal >= count)
        return fail(ctx, SHEAF_NO_DEVICE, "there is no GPU cuda:%ld; the last is cuda:%d", ordinal,
                    count - 1);
    note_open_gpu();
    return context_open(ctx, module->table, (int)ordinal);
}

sheaf_status sheaf_create(sheaf_context **ctx, const char *device)
{
    if (!ctx)
        return SHEAF_BAD_ARGUMENT;
    *ctx = context_allocate();
    if (!*ctx)
        return SHEAF_NO_MEMORY;

    if (!device || !strcmp(device, "auto"))
        device = sheaf_gpu_count() ? "cuda" : "cpu";
    if (!strcmp(device, "cpu"))
        return context_open(*ctx, &cpu_backend, 0);
    if (!strcmp(device, "cuda"))
        return open_gpu(*ctx, 0);
    if (!strncmp(device, "cuda:", 5) && isdigit((unsigned char)device[5])) {
        char *end = NULL;
        const long ordinal = strtol(device + 5, &end, 10);
        if (!*end)
            return open_gpu(*ctx, ordinal);
    }
    return fail(*ctx, SHEAF_BAD_ARGUMENT, "unknown device \"%.64s\": expected auto, cpu, cuda or cuda:N",
                device);
}
