/* The choice among the builds of the kernels. */
#ifndef SHEAF_CPU_INSTRUCTION_SETS_H
#define SHEAF_CPU_INSTRUCTION_SETS_H

#include "cpu/kernels.h"
#include "runtime/context.h"

/* Each family that is compiled for every instruction set and type, with the struct of its kernels. */
/* clang-format off */
#define CPU_FAMILIES(X, set) \
    X(blas, blas_kernels, set) \
    X(factor, factor_kernels, set) \
    X(qr, qr_kernels, set) \
    X(spectral, spectral_kernels, set) \
    X(hmatrix, hmatrix_kernels, set) \
    X(sparse, sparse_kernels, set) \
    X(direct, direct_kernels, set) \
    X(interleaved, direct_kernels, set)
/* clang-format on */

/* By type; NULL for a type that was left out. */
#define FAMILY_POINTERS(name, kernels, set) const struct kernels *name[SHEAF_C128 + 1];

typedef struct instruction_set {
    const char *name, *description;
    bool (*supported)(void);
    CPU_FAMILIES(FAMILY_POINTERS, )
    const kernel *fill;
} instruction_set;

static inline const instruction_set *instructions_of(const sheaf_context *ctx)
{
    return ctx->state;
}

/* The one that SHEAF_ISA names, or else the widest that the processor has. */
sheaf_status choose_instruction_set(sheaf_context *ctx, const instruction_set **chosen);

#endif
