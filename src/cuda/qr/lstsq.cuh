/* What the kernels of least squares share. */
#pragma once

#include "backend/qr.h"
#include "cuda/tiles/row_sizes.cuh"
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

/* A thread takes a whole [A B] of up to so many rows and columns, and holds so many of its entries at once.
 */
constexpr int TINY_FIT_ROWS = 48;
template <typename T>
constexpr int TINY_FIT_COLS = sizeof(T) == 16 ? 5 : 8;
template <typename T>
constexpr int TINY_FIT_ENTRIES = sizeof(T) == 16 ? 20 : 48;

/* Whether the squares of ‖R‖ and ‖R⁻¹‖ prove that pivoting would have kept every column. */
template <typename T>
DEVICE bool proves_full_rank(const lstsq_operands<T> &o, double size, double inverse_size, double rcond)
{
    rcond = fmax(rcond_to_prove(rcond, !exponents<T>::wide, o.b.rows, o.a.cols),
                 rcond_by_size(!exponents<T>::wide, o.b.rows, o.a.cols));
    return size * inverse_size * rcond * rcond < 0.25;
}

/* Whether the same squares make A weighted, if its rows are uneven. */
DEVICE bool is_steep(double size, double inverse_size, int bits)
{
    return size * inverse_size > double(1ll << 2 * bits);
}
