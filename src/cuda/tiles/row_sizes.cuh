/* How far the rows of a matrix differ in size, and the way into steps/level.h. */
#pragma once

#include "cuda/tiles/matrix.cuh"
#include "steps/level.h"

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

/* For a whole warp. All warps get the same answer. */
template <typename T>
__device__ __noinline__ bool warp_finds_uneven(const matrix<T> a, int bits)
{
    return row_sizes<T>(a, lane_in_group(), WARP_SIZE).join(WARP_SIZE).are_uneven(bits);
}

template <typename T>
DEVICE double_matrix doubles_of(const matrix<T> &m)
{
    static_assert(exponents<T>::wide);
    return doubles_at(m.data, traits<T>::is_complex, m.rows, m.cols, m.row_step, m.col_step);
}
