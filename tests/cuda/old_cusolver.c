/* Stands in for a cuSOLVER from before syevBatched. Sheaf must call none of it. */
#include <stdlib.h>

#define TRAP(name)                                                                                           \
    __attribute__((visibility("default"))) void name(void)                                                   \
    {                                                                                                        \
        abort();                                                                                             \
    }

TRAP(cusolverDnCreate)
TRAP(cusolverDnCreateParams)
TRAP(cusolverDnSetStream)
TRAP(cusolverDnDestroyParams)
TRAP(cusolverDnDestroy)
