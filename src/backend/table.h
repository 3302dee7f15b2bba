/* What holds for every family of kernels. Each has a table, which is all that a driver may ask of a device.
 *
 * Kernels get checked views in device memory, with a count above 0, and may return before their work ends.
 * They give back the workspace that they take.
 * Each treats member i in this order:
 *   1. If an operand is `invalid`, or the shapes do not match as its task states, the valid outputs become
 * NaN (factorizations leave A as it is) and the failure is SHEAF_INFO_BAD_SHAPE.
 *   2. If `a` is `skipped`, no output changes and there is no failure.
 *   3. Otherwise the formula applies.
 * A task that is called `clipped` has no step 1, since `check_shapes` follows it where sizes may be wrong.
 * With such sizes its results mean nothing, but it stays within its operands. Its first operand may be
 * `skipped`.
 */
#ifndef SHEAF_BACKEND_TABLE_H
#define SHEAF_BACKEND_TABLE_H

#include "runtime/view.h"

/* A family lists its kernels once, as X(name, type of its task, the task's field that has the scalar type).
 * The list yields its table, and the entries of the CPU, the GPU and the guarded back end of the tests. */
#define KERNEL_POINTER(name, task_type, scalar_type)                                                         \
    sheaf_status (*name)(sheaf_context * ctx, const task_type *task); /* NOLINT: a declarator */
/* An entry that is the function of that name. */
#define KERNEL_BY_NAME(name, task_type, scalar_type) .name = (name),

/* Where failures go. A failed pivot j, counted from 0 in the view, is reported as base + j + 1. */
typedef struct report {
    int32_t *info;
    int32_t base;
    bool continued; /* a later step of a blocked algorithm: keep a failure that is there, and add to counts */
} report;

SHARED_INLINE void report_failure(const report *r, int64_t i, int32_t failure)
{
    if (!r->continued || (failure && !r->info[i]))
        r->info[i] = failure > 0 ? r->base + failure : failure;
}

typedef enum part { PART_ALL, PART_LOWER, PART_UPPER } part;

/* Up to this side a matrix's bits must not depend on its batch, so its own shape must choose its algorithm.
 */
enum { SAME_BITS_SIDE = 128 };

SHARED_INLINE bool is_empty(const member *m)
{
    return !m->rows || !m->cols;
}

#endif
