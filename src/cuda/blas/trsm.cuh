/* What the kernels for triangular solves have in common. */
#pragma once

#include "backend/blas.h"
#include "cuda/tiles/matrix.cuh"
#include "cuda/tuning.cuh"

/* A member's shape alone decides its kernel, so its bits do not depend on the rest of a ragged batch. */
enum class trsm_shape { FEW_COLUMNS, SMALL, BLOCKED };

__host__ DEVICE trsm_shape shape_of(int rows, int cols)
{
    return cols <= FEW_COLUMNS  ? trsm_shape::FEW_COLUMNS
           : rows <= SMALL_SIDE ? trsm_shape::SMALL
                                : trsm_shape::BLOCKED;
}

/* Member i, or empty matrices unless it has the calling kernel's shape. An upper triangle is walked backward,
 * as a lower one. */
template <typename T>
struct trsm_operands {
    matrix<T> a, b;

    DEVICE trsm_operands(const trsm_task &task, int64_t i, bool present, trsm_shape shape, int64_t thread,
                         int64_t threads)
    {
        const members_at<2> at(i, task.a, task.b);
        const member &triangle = at.of[0], &right = at.of[1];
        const bool matches = trsm_matches(&triangle, &right, task.partial);
        /* Members that do not match are the first kernel's, which always runs where there can be any. */
        if (present && !matches && shape == trsm_shape::FEW_COLUMNS)
            fill_with_nan(matrix_of<T>(right), thread, threads);
        b = matrix_of<T>(right, present && matches && !triangle.skipped && !is_empty(&right) &&
                                    shape_of(right.rows, right.cols) == shape);
        a = matrix_of<T>(triangle);
        a.rows = a.cols = b.rows;
        if (!task.lower) {
            a = a.reversed();
            b = b.upside_down();
        }
    }
};
