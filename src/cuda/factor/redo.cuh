/* Step 3 of steps/doubt.h for one member. */
#pragma once

#include "cuda/factor/steps.cuh"
#include "cuda/tiles/matrix.cuh"
#include "steps/redo.h"

/* By a warp or a block, unless the member is skipped. `room` has redo_bytes. */
DEVICE void settle_doubt(const solve_task &task, int64_t i, int doubt, char *room, int threads)
{
    const members_at<2> at(i, task.a, task.x);
    if (at.of[0].skipped)
        return;
    const int failure = redo_member(&task, i, &at.of[0], &at.of[1], doubt, room, threads);
    if (failure)
        fill_with_nan(matrix_of<compiled_type>(at.of[1]), thread_rank(threads), threads);
    if (failure && task.goal == GOAL_DETERMINANT && !thread_rank(threads))
        store_failed_determinant(&task, i, failure);
    if (!thread_rank(threads))
        task.report.info[i] = failure > 0 ? task.report.base + failure : failure;
    barrier(threads);
}
