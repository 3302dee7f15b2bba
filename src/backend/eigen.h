/* The part of the back-end table for one large Hermitian eigenproblem. All arrays lie in device memory. The
 * matrix is finite, with its largest entry near 1, so kernels may drop a column's tail whose squares would
 * underflow. */
#ifndef SHEAF_BACKEND_EIGEN_H
#define SHEAF_BACKEND_EIGEN_H

#include "backend/table.h"

/* The first stage leaves BAND diagonals under the main one. Bulges double that, so entry (i, j) of a band
 * lies at i + j·BAND_STEP. Zeros follow its last row and column, for 2·BAND more of each. */
enum { BAND = SHEAF_QR_BLOCK, BAND_STEP = 2 * BAND - 1 };

typedef struct eigen_limits {
    int32_t least_order; /* from which sheaf_eigh takes two stages */
    /* The lower triangle is held in strips of columns. More of them save work, and cost calls. */
    int32_t most_strips, narrowest_strip;
    int32_t slid_columns; /* the fewest for which `slide` is faster than larfb; 0 if it never is */
} eigen_limits;

/* Makes a band of order n >= 2 tridiagonal, with a real off-diagonal. Sweep s takes column s, and its step t
 * reflects BAND rows from row s + 1 + t·BAND on, while that is under n. Step t may follow step t + 1 of the
 * sweep before. Unless `reflectors` is NULL, each goes to its reflector_place, with tau in the stead of its
 * leading 1. */
typedef struct chase_task {
    sheaf_type type;
    int32_t n;
    void *band, *reflectors;
} chase_task;

/* The reflectors of one step of BAND neighbouring sweeps are a block. A wave is blocks that commute: they lie
 * 2·BAND rows apart. Q·C takes the waves in order. */

SHARED_INLINE int32_t block_rows_of(int32_t n)
{
    return (int32_t)divide_up(n - 1, BAND);
}

SHARED_INLINE int32_t wave_count_of(int32_t n)
{
    return max32(0, 2 * block_rows_of(n) - 1);
}

SHARED_INLINE int64_t blocks_before(int32_t n, int64_t w)
{
    const int64_t rows = block_rows_of(n), later = 2 * rows - w;
    return w < rows ? (w + 1) * (w + 1) / 4 : rows * (rows + 1) / 2 - later * later / 4;
}

SHARED_INLINE int32_t first_row_of(int32_t n, int32_t w)
{
    const int32_t past_middle = w - (block_rows_of(n) - 1);
    return 1 + BAND * max32(past_middle, -past_middle);
}

SHARED_INLINE int64_t reflector_place(int32_t n, int32_t sweep, int32_t step)
{
    const int32_t earlier = sweep / BAND;
    const int64_t block = blocks_before(n, block_rows_of(n) - 1 + step - earlier) + min32(earlier, step);
    return (block * BAND + sweep % BAND) * BAND;
}

/* C = Q·C or Qᴴ·C for the waves from `first` to `end` - 1, whose first block lies at `reflectors`, and its T
 * at `t`. C is one column-major matrix, with BAND more rows than the blocks have, and columns aligned to 16
 * bytes. */
typedef struct slide_task {
    int32_t n, first, end;
    bool adjoint;
    const void *reflectors, *t;
    view c;
} slide_task;

/* Replaces d[i] by eigenvalue i of the tridiagonal (d, e), at least for `first` <= i < `end`, to the
 * precision of `type`. It may spoil e, and set *info to SHEAF_INFO_NO_CONVERGENCE. */
typedef struct values_task {
    sheaf_type type;
    int32_t n, first, end;
    double *d, *e;
    int32_t *info;
} values_task;

/* All values, and the vectors in the place of A, from its lower triangle. */
typedef struct whole_task {
    view a;
    double *values;
    int32_t *info;
} whole_task;

/* A = Q·T·Qᴴ from A's lower triangle, where T has the diagonals d and e. Q's reflectors replace A, with a
 * factor for each in `tau`. Later, Z = Q·Z. Both matrices are column-major. */
typedef struct one_stage_task {
    view a, z;
    double *d, *e;
    sheaf_scalar *tau;
} one_stage_task;

struct eigen_job;

typedef struct eigen_table {
    eigen_limits (*limits)(const sheaf_context *ctx, sheaf_type type);
    sheaf_status (*chase)(sheaf_context *ctx, const chase_task *task);
    sheaf_status (*slide)(sheaf_context *ctx, const slide_task *task); /* may be NULL */
    sheaf_status (*values)(sheaf_context *ctx, const values_task *task);
    /* Takes a step of eigen_steps.h for each item under `count`, which is above 0. */
    sheaf_status (*for_each)(sheaf_context *ctx, int step, const struct eigen_job *job, int32_t count);
    /* The vendor's routine, for the orders at which it is faster for all vectors. May be NULL. */
    sheaf_status (*whole)(sheaf_context *ctx, const whole_task *task);
    int32_t whole_order;
    /* The same for a reduction without a band between. */
    sheaf_status (*reduce_in_one_stage)(sheaf_context *ctx, const one_stage_task *task);
    sheaf_status (*transform_in_one_stage)(sheaf_context *ctx, const one_stage_task *task);
    int32_t one_stage_order;
} eigen_table;

#endif
