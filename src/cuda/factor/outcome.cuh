/* The operands and the last step of a solve_task, for every kernel that ends one. */
#pragma once

#include "backend/factor.h"
#include "cuda/tiles/matrix.cuh"
#include "steps/doubt.h"
#include <initializer_list>

/* Finding a member in general takes a third of the instructions of a 4×4 solve. Where the members are alike
 * and evenly spaced, the host finds the first. */
struct even_operands {
    bool given = false;
    member a = {}, x = {};

    explicit even_operands(const solve_task &task)
    {
        for (const view *v : {&task.a, &task.x})
            if (view_is_ragged(v) || v->pointers || v->offsets || v->selective)
                return;
        a = view_member(&task.a, 0);
        x = view_member(&task.x, 0);
        given = task.goal == GOAL_DETERMINANT ? is_square(&a) : solve_matches(&a, &x, task.goal);
    }
};

/* Member i. `a` is empty if there is nothing to solve, and `x` if it must not be written. */
template <typename T>
struct solve_operands {
    matrix<T> a, x;
    int failure;
    bool owned; /* whether this call settles the member */

    DEVICE solve_operands(const solve_task &task, int64_t i, bool present = true)
    {
        const members_at<2> at(i, task.a, task.x);
        const member &m = at.of[0], &solution = at.of[1];
        const bool matches =
            task.goal == GOAL_DETERMINANT ? is_square(&m) : solve_matches(&m, &solution, task.goal);
        owned = present && (!matches || !m.skipped);
        a = matrix_of<T>(m, owned && matches);
        x = matrix_of<T>(solution, owned);
        failure = matches ? 0 : SHEAF_INFO_BAD_SHAPE;
    }

    DEVICE solve_operands(const solve_task &task, const even_operands &even, int64_t i, bool present)
        : a(matrix_of<T>(even.a, present)), x(matrix_of<T>(even.x, present)), failure(0), owned(present)
    {
        a.data += i * task.a.stride;
        x.data += i * task.x.stride;
        if (!even.given)
            *this = solve_operands(task, i, present);
    }
};

/* See `uneven_ratio`. The sizes are high_bits. */
template <typename T>
DEVICE bool is_uneven(unsigned largest, unsigned least_pivot)
{
    using field = exponents<T>;
    const unsigned power =
        (high_bits(uneven_ratio(field::wide)) >> exponents<float>::shift) - exponents<float>::bias;
    return int(largest - least_pivot) > int(power << field::shift);
}

/* The same for a block, where each warp reads some of U's rows by at(i, j). It synchronizes. */
template <typename T, typename F>
DEVICE bool has_uneven_rows(int n, F at)
{
    unsigned largest = 0;
    int least = INT32_MAX;
    for (int k = lane_in_group(); k < n; k += WARP_SIZE)
        least = min(least, int(high_bits(at(k, k))));
#pragma unroll 2
    for (int i = threadIdx.x / WARP_SIZE; i < n; i += blockDim.x / WARP_SIZE)
#pragma unroll 2
        for (int j = i + lane_in_group(); j < n; j += WARP_SIZE)
            largest = max(largest, high_bits(at(i, j)));
    return __syncthreads_or(is_uneven<T>(largest, warp_min(least)));
}

template <typename T>
DEVICE bool is_uneven(const matrix<T> &factors)
{
    return has_uneven_rows<T>(factors.rows,
                              factors.has_contiguous_columns() ? factors.transposed().reversed() : factors);
}

/* A product of pivots, as a number near 1 and a power of 2. */
template <typename T>
struct determinant {
    using R = real_of<T>;

    T fraction = from_real<T>(1);
    int exponent = 0;

    /* x over the power of 2 that this adds to the exponent. */
    DEVICE T near_one(T x)
    {
        using field = exponents<T>;
        const R scale = scale_for_reciprocal(x);
        x = x * scale;
        const int power = int(high_bits(x) >> field::shift) - field::bias;
        exponent += power - (int(high_bits(scale) >> field::shift) - field::bias);
        return x * power_of_two<R>(-power);
    }

    DEVICE void multiply(T pivot, bool swapped)
    {
        fraction = near_one(fraction * near_one(swapped ? -pivot : pivot));
    }

    /* Multiplies the group's parts, and stores the result for member i if `wanted`: NaN after a failure or
     * doubt. */
    template <int W>
    DEVICE void store(const solve_task &task, int64_t i, int failure, bool wanted)
    {
        const int lane = lane_in_group<W>();
#pragma unroll
        for (int distance = 1; distance < W; distance *= 2) {
            fraction = fraction * shuffle<W>(fraction, lane ^ distance);
            exponent += shuffle<W>(exponent, lane ^ distance);
        }
        if (!wanted || lane)
            return;
        const T value = task.log_abs ? sign_of(fraction) : times_power_of_two(fraction, exponent);
        /* Adding zero drops the sign of a zero part, which depends on the group's width. */
        static_cast<T *>(task.sign)[i] = failure ? not_a_number<T>() : value + T{};
        if (task.log_abs)
            static_cast<R *>(task.log_abs)[i] =
                failure ? NAN : fma(double(exponent), M_LN2, log(double(modulus(fraction))));
    }
};
