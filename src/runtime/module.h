/* What the CUDA module exports. The library loads it on demand, from its own folder. */
#ifndef SHEAF_RUNTIME_MODULE_H
#define SHEAF_RUNTIME_MODULE_H

#include "runtime/context.h"
#include <sheaf/context.h>

#define CUDA_MODULE_FILE "libsheaf_cuda.so"
#define CUDA_MODULE_SYMBOL "sheaf_cuda_module"

typedef struct gpu_module {
    /* The two sides share inner structs and a set of types, so they must come from one build. */
    const char *version;
    size_t layout;
    /* The number of GPUs and, if there is none, the reason. */
    int (*count)(const char **reason);
    const backend *table;
} gpu_module;

#define MODULE_TYPES (SHEAF_WITH_S + 2 * SHEAF_WITH_D + 4 * SHEAF_WITH_C + 8 * SHEAF_WITH_Z)
#define MODULE_LAYOUT (16 * (sizeof(struct sheaf_context) + sizeof(backend) + sizeof(view)) + MODULE_TYPES)

#endif
