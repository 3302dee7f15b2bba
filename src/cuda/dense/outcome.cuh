/* The operands and the last step of a solve_task, for every kernel that ends one. */
#pragma once

#include "cuda/matrix.cuh"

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
};

/* A product of pivots, as a sign and a logarithm. */
template <typename T>
struct determinant {
    T sign = from_real<T>(1);
    double log_abs = 0;

    DEVICE void multiply(T pivot, bool swapped)
    {
        const real_of<T> scale = scale_for_reciprocal(pivot);
        sign = sign * sign_of(swapped ? -pivot : pivot);
        log_abs += log(double(modulus(pivot * scale)));
        if (scale != 1)
            log_abs -= log(double(scale));
    }

    /* Multiplies the group's parts, and stores the result for member i if `wanted`. */
    template <int W>
    DEVICE void store(const solve_task &task, int64_t i, int failure, bool wanted)
    {
        const int lane = lane_in_group<W>();
#pragma unroll
        for (int distance = 1; distance < W; distance *= 2) {
            sign = sign * shuffle<W>(sign, lane ^ distance);
            log_abs += shuffle<W>(log_abs, lane ^ distance);
        }
        if (!wanted || lane)
            return;
        /* Adding zero drops the sign of a zero part, which depends on the group's width. */
        static_cast<T *>(task.sign)[i] = failure > 0 ? T{}
                                         : failure   ? not_a_number<T>()
                                                     : sign_of(sign) + T{};
        static_cast<real_of<T> *>(task.log_abs)[i] = failure > 0 ? -INFINITY : failure ? NAN : log_abs;
    }
};
