/* What the CUDA module exports. The library loads it on demand, from its own folder. */
#ifndef SHEAF_CORE_MODULE_H
#define SHEAF_CORE_MODULE_H

#include "core/context.h"

#define CUDA_MODULE_FILE "libsheaf_cuda.so"
#define CUDA_MODULE_SYMBOL "sheaf_cuda_module"

typedef struct gpu_module {
    /* The two sides share inner structs, so they must come from one build. */
    const char *version;
    size_t layout;
    /* The number of GPUs and, if there is none, the reason. */
    int (*count)(const char **reason);
    const backend *table;
} gpu_module;

#define MODULE_LAYOUT (sizeof(struct sheaf_context) + sizeof(backend) + sizeof(view))

#endif
