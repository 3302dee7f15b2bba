/* What the kernels of least squares share. */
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

/* The high_bits of the smallest and the largest row that is not zero, among every step-th from `first` on. */
template <typename T>
struct row_sizes {
    int least = INT32_MAX, most = 0;

    DEVICE row_sizes(const matrix<T> &a, int first, int step)
    {
#pragma unroll 1
        for (int64_t i = first; i < a.rows; i += step) {
            unsigned size = 0;
#pragma unroll 4
            for (int j = 0; j < a.cols; j++)
                size = max(size, high_bits(a(int(i), j)));
            least = size ? min(least, int(size)) : least;
            most = max(most, int(size));
        }
    }

    DEVICE row_sizes &join(int lanes)
    {
        least = join_lanes(least, 1, lanes, [](int a, int b) { return min(a, b); });
        most = join_lanes(most, 1, lanes, [](int a, int b) { return max(a, b); });
        return *this;
    }

    DEVICE bool are_uneven(int bits) const
    {
        return most - least > bits << exponents<T>::shift;
    }
};
