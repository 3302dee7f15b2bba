/* The kernels, in families. The build compiles each family's file once for each type and instruction set,
 * with IS_DOUBLE, IS_COMPLEX, VECTOR_BYTES and the name KERNEL_TABLE. A kernel runs on one thread, and cannot
 * fail. It calls stop_point wherever one member, or a ragged batch, could keep it long. */
#ifndef SHEAF_CPU_KERNELS_H
#define SHEAF_CPU_KERNELS_H

#include "backend/table.h"
#include "cpu/tuning.h"
#include "runtime/stop.h"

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

#endif
