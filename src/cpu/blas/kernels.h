/* The CPU's kernels for backend/blas.h: see cpu/kernels.h. */
#ifndef SHEAF_CPU_BLAS_KERNELS_H
#define SHEAF_CPU_BLAS_KERNELS_H

#include "backend/blas.h"
#include "cpu/kernels.h"

extern const blas_table cpu_blas;

typedef struct blas_kernels {
    kernel gemm, gemv, trsm, trmm, assign, norm;
} blas_kernels;

/* The BLAS conjugates an operand only while it transposes it. */
static inline bool suits_blas(const view *input, const view *c)
{
    return !input->conjugated || !is_complex(c->type) || input->row_major != c->row_major;
}

/* Whether the gemm kernel leaves an m×k by k×n product to BLAS. The blocks of a factorization stay: they
 * alternate with other kernels, and the BLAS's idle threads would spin on the cores that those need. */
static inline bool is_for_blas(const gemm_task *task, int32_t m, int32_t n, int32_t k)
{
    return !task->partial && task->written == PART_ALL && min32(m, min32(n, k)) > BLAS_SIDE &&
           (double)m * n * k > BLAS_VOLUME && (task->alpha.re != 0 || task->alpha.im != 0) &&
           suits_blas(&task->a, &task->c) && suits_blas(&task->b, &task->c);
}

#endif
