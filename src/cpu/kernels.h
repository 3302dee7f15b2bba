/* The kernels, in families. The build compiles each family's file once for each type and instruction set,
 * with IS_DOUBLE, IS_COMPLEX, VECTOR_BYTES and the name KERNEL_TABLE. A kernel runs on one thread, and cannot
 * fail. It calls stop_point wherever one member, or a ragged batch, could keep it long. */
#ifndef SHEAF_CPU_KERNELS_H
#define SHEAF_CPU_KERNELS_H

#include "core/backend.h"
#include "core/stop.h"
#include "cpu/tuning.h"

/* One thread's part of a task. */
typedef struct share {
    int64_t first, end;    /* the members */
    int32_t piece, pieces; /* where kernel.divisible, this piece of each member's output */
    void *scratch;         /* aligned to 64 bytes */
} share;

/* Where a piece of `length` things begins. */
static inline int32_t piece_start(int32_t length, int32_t piece, int32_t pieces)
{
    return pieces == 1 ? piece * length : (int32_t)((int64_t)length * piece / pieces);
}

typedef struct kernel {
    void (*run)(const void *task, const share *work);
    /* The scratch for members whose `a` has at most these sizes. NULL if there is none. */
    size_t (*scratch_bytes)(int32_t rows, int32_t cols);
    bool divisible; /* several threads can work on one member */
} kernel;

typedef struct blas_kernels {
    kernel gemm, gemv, trmm, assign, norm;
} blas_kernels;

typedef struct factor_kernels {
    kernel trsm, getrf, potrf, solve, swap_rows, conclude, examine, redo;
    int32_t panel_width; /* getrf takes any number of rows with this many columns */
} factor_kernels;

typedef struct qr_kernels {
    kernel geqrf, larft, larfb, apply_q, form_q, geqp3, lstsq;
} qr_kernels;

typedef struct kernel_set {
    const blas_kernels *blas;
    const factor_kernels *factor;
    const qr_kernels *qr;
} kernel_set;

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
