/* What the two kernels of least squares share. */
#pragma once

#include "backend/qr.h"
#include "cuda/tiles/matrix.cuh"
#include "steps/condition.h"

template <typename T>
struct lstsq_operands {
    matrix<T> a, b, x;
    matrix<real_of<T>> residuals;
    bool wanted;

    DEVICE lstsq_operands(const lstsq_task &task, int64_t i)
    {
        const members_at<4> at(i, task.a, task.b, task.x, task.residuals);
        a = matrix_of<T>(at.of[0]);
        b = matrix_of<T>(at.of[1]);
        x = matrix_of<T>(at.of[2]);
        residuals = matrix_of<real_of<T>>(at.of[3]);
        wanted = !at.of[0].skipped && b.rows >= a.rows && x.rows == a.cols && x.cols == b.cols;
    }
};
