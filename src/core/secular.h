/* The secular equation 1/rho + Σ weight²/(pole - λ) = 0. Its roots are the eigenvalues of diag(pole) +
 * rho·weight·weightᵀ. The poles ascend strictly, rho is positive, and the weights are not 0 and have a norm
 * of at most 1. Shared by C and CUDA. */
#ifndef SHEAF_CORE_SECULAR_H
#define SHEAF_CORE_SECULAR_H

#include "core/step_lanes.h"

typedef struct pole {
    double at, weight;
} pole;

/* A root is kept as the nearer pole and a shift, so that its distance from each pole has all its digits. */
typedef struct secular_root {
    double origin, shift;
} secular_root;

SHARED_INLINE double distance_to(secular_root root, double pole_at)
{
    return pole_at - root.origin - root.shift;
}

/* Some terms of the equation, and their derivative. */
typedef struct secular_part {
    double sum, slope;
} secular_part;

/* For `count` poles that lie `step` apart. The nearest, which count most, should come last. */
SHARED_INLINE secular_part add_up_poles(const pole *poles, int32_t count, int64_t step, secular_root root)
{
    secular_part own = {0, 0};
    FOR_LANES(i, 0, count)
    {
        const pole p = poles[i * step];
        const double ratio = p.weight / distance_to(root, p.at);
        own.sum += ratio * p.weight;
        own.slope += ratio * ratio;
    }
    own.sum = lanes_sum(own.sum);
    own.slope = lanes_sum(own.slope);
    return own;
}

/* The x between 0 and `gap` with constant - near/x + far/(gap - x) = 0. */
SHARED_INLINE double root_between_poles(double constant, double near, double far, double gap)
{
    const double level = constant * gap, middle = level + near + far, skew = level - near + far;
    const double spread = sqrt(skew * skew + 4 * near * far);
    return middle > 0 ? 2 * near * gap / (middle + spread) : (middle - spread) / (2 * constant);
}

/* Root j of k. Each step fits two poles to the terms on either side (Li's middle way). Steps that leave the
 * bracket are replaced by halving, and so is every other one once that has proved slow, which bounds their
 * number. */
SHARED_INLINE secular_root find_root(const pole *poles, int32_t k, int32_t j, double rho)
{
    enum { TRUSTED_STEPS = 16, MOST_STEPS = 200 };
    const double epsilon = 0x1p-53;
    const bool last = j == k - 1;
    const double gap = last ? 4 * rho : poles[j + 1].at - poles[j].at;
    double x = gap / 2, low = 0, high = x, sign = 1; /* the shift is sign·x */
    secular_root root = {poles[j].at, x};
    for (int step = 0; step < MOST_STEPS; step++) {
        const secular_part left = add_up_poles(poles, j + 1, 1, root);
        const secular_part right = add_up_poles(poles + k - 1, k - 1 - j, -1, root);
        const double value = 1 / rho + left.sum + right.sum;
        if (fabs(value) <= epsilon * (2 / rho + 8 * (right.sum - left.sum) + x * (left.slope + right.slope)))
            break;
        if (!step && value < 0 && !last) {
            root.origin = poles[j + 1].at;
            sign = -1;
        }
        low = sign * value < 0 ? x : low;
        high = sign * value < 0 ? high : x;

        const double near = x * (sign > 0 ? left.slope : right.slope);
        const double far = (gap - x) * (sign > 0 ? right.slope : left.slope);
        double next = root_between_poles(sign * value + near - far, near * x, far * (gap - x), gap);
        if (fabs(next - x) <= 2 * epsilon * x)
            break;
        if (!(next > low && next < high) || (step >= TRUSTED_STEPS && step % 2))
            next = low > 0 ? sqrt(low) * sqrt(high) : high * 0x1p-10;
        x = next;
        root.shift = sign * x;
        if (high - low <= 4 * epsilon * high)
            break;
    }
    return root;
}

#endif
