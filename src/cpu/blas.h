/* Large products, which OpenBLAS computes on its own threads. */
#ifndef SHEAF_CPU_BLAS_H
#define SHEAF_CPU_BLAS_H

#include "core/backend.h"

/* Computes the members of `task` that the gemm kernel leaves. */
void multiply_large(const gemm_task *task);

#endif
