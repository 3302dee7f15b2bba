/* The choice among the builds of the kernels. */
#ifndef SHEAF_CPU_INSTRUCTION_SETS_H
#define SHEAF_CPU_INSTRUCTION_SETS_H

#include "core/context.h"
#include "cpu/direct_kernels.h"
#include "cpu/hmatrix_kernels.h"
#include "cpu/spectral_kernels.h"

typedef struct instruction_set {
    const char *name, *description;
    bool (*supported)(void);
    kernel_set kernels[SHEAF_C128 + 1]; /* by type; empty for a type that was left out */
    const spectral_kernels *spectral[SHEAF_C128 + 1];
    const hmatrix_kernels *hmatrix[SHEAF_C128 + 1];
    const direct_kernels *direct[SHEAF_C128 + 1], *interleaved[SHEAF_C128 + 1];
    const kernel *fill;
} instruction_set;

/* The one that SHEAF_ISA names, or else the widest that the processor has. */
sheaf_status choose_instruction_set(sheaf_context *ctx, const instruction_set **chosen);

#endif
