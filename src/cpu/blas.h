/* Large products, which OpenBLAS computes on its own threads. */
#ifndef SHEAF_CPU_BLAS_H
#define SHEAF_CPU_BLAS_H

#include "core/context.h"

/* Computes the members of `task` that the gemm kernel leaves. `small` is the back end's gemm. */
sheaf_status multiply_large(sheaf_context *ctx, const gemm_task *task,
                            sheaf_status (*small)(sheaf_context *, const gemm_task *));

#endif
