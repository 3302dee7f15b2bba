/* Copies between single and double precision. Shared by C and CUDA. */
#ifndef SHEAF_STEPS_CONVERT_H
#define SHEAF_STEPS_CONVERT_H

#include "runtime/view.h"
#include <math.h>

/* `to` becomes `from`, which has the other precision, for the members that `selection` does not skip.
 * Clipped. */
typedef struct convert_task {
    view selection, from, to;
    /* For rounding to single precision; either may be NULL. A member whose info is not 0 gets NaN. With
     * `ranks`, an entry that overflows makes its member's info SHEAF_INFO_NOT_FINITE, and its rank 0. */
    int32_t *info, *ranks;
} convert_task;

/* One member's operands, with the rows and columns that both have. */
typedef struct conversion {
    member from, to;
    int32_t rows, cols;
} conversion;

SHARED_INLINE conversion conversion_of(const convert_task *task, int64_t i)
{
    const member from = view_member(&task->from, i), to = view_member(&task->to, i);
    const bool skipped = view_shape(&task->selection, &task->selection.sizes, i).skipped;
    const conversion c = {from, to, skipped ? 0 : min32(from.rows, to.rows), min32(from.cols, to.cols)};
    return c;
}

/* Rows `first`, first + step and so on, below `end`, of column j of member i. */
SHARED_INLINE void convert_rows(const convert_task *task, int64_t i, const conversion *c, int64_t j,
                                int64_t first, int64_t end, int64_t step)
{
    const int parts = is_complex(task->to.type) ? 2 : 1;
    const bool widens = real_type(task->to.type) == SHEAF_F64, failed = task->info && task->info[i];
    for (int p = 0; p < parts; p++) {
        for (int64_t row = first; row < end; row += step) {
            const int64_t from = (row * c->from.row_step + j * c->from.col_step) * parts + p,
                          to = (row * c->to.row_step + j * c->to.col_step) * parts + p;
            if (widens) {
                ((double *)c->to.data)[to] = ((const float *)c->from.data)[from];
                continue;
            }
            const float rounded = failed ? NAN : (float)((const double *)c->from.data)[from];
            ((float *)c->to.data)[to] = rounded;
            if (task->ranks && fabsf(rounded) == INFINITY) {
                task->info[i] = SHEAF_INFO_NOT_FINITE;
                task->ranks[i] = 0;
            }
        }
    }
}

#endif
