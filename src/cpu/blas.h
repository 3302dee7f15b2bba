/* The BLAS and LAPACK, which work on threads of their own. */
#ifndef SHEAF_CPU_BLAS_H
#define SHEAF_CPU_BLAS_H

#include "core/context.h"
#include "core/dependency.h"

extern dependency blas_library;

/* Bracket calls of OWN(&blas_library, ...), which then take no more than the context's threads. */
sheaf_status blas_enter(sheaf_context *ctx);
void blas_leave(void);

/* Call it before a function of the BLAS that multiplies matrices. */
sheaf_status blas_check_room(sheaf_context *ctx);

/* Computes the members of `task` that the gemm kernel leaves. */
sheaf_status multiply_large(sheaf_context *ctx, const gemm_task *task);

#endif
