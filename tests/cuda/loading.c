/* test-cuda-loading MODULE with|without: the CUDA back end must load, which takes no GPU, and give
 * eigenproblems to cuSOLVER or not. */
#include "backend/eigen.h"
#include "runtime/module.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    const gpu_module *module = library ? dlsym(library, CUDA_MODULE_SYMBOL) : NULL;
    if (!module) {
        puts(dlerror());
        return 1;
    }
    const eigen_table *eigen = module->table->eigen;
    printf("cuSOLVER takes the orders up to %d.\n", eigen->whole_order);
    return eigen->chase && (eigen->whole_order > 0) == (strcmp(argv[2], "with") == 0) ? 0 : 1;
}
