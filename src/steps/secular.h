/* The secular equation 1/rho + Σ weight²/(pole - λ) = 0. Its roots are the eigenvalues of diag(pole) +
 * rho·weight·weightᵀ. The poles ascend strictly, rho is positive, and the weights are not 0 and have a norm
 * of at most 1. Shared by C and CUDA. */
#ifndef SHEAF_STEPS_SECULAR_H
#define SHEAF_STEPS_SECULAR_H

#include "steps/step_lanes.h"

typedef struct pole {
    double at, weight;
} __attribute__((aligned(16))) pole;

/* A root is kept as the nearer pole and a shift, so that its distance from each pole has all its digits. */
typedef struct secular_root {
    double origin, shift;
} __attribute__((aligned(16))) secular_root;

SHARED_INLINE double distance_to(secular_root root, double pole_at)
{
    return pole_at - root.origin - root.shift;
}

/* The pole's entry in the root's eigenvector, before that is normalized. */
SHARED_INLINE double vector_entry(pole p, secular_root root)
{
    return QUOTIENT(p.weight, distance_to(root, p.at));
}

/* Some terms of the equation, and their derivative. */
typedef struct secular_part {
    double sum, slope;
} secular_part;

SHARED_INLINE secular_part plus_term(secular_part own, double weight, double entry)
{
    const secular_part more = {PLUS_PRODUCT(own.sum, entry, weight), PLUS_PRODUCT(own.slope, entry, entry)};
    return more;
}

/* For `count` poles that lie `step` apart. The nearest, which count most, should come last. */
SHARED_INLINE secular_part add_up_poles(const pole *poles, int32_t count, int64_t step, secular_root root)
{
    secular_part own = {0, 0};
    FOR_LANES(i, 0, count)
    own = plus_term(own, poles[i * step].weight, vector_entry(poles[i * step], root));
    own.sum = lanes_sum(own.sum);
    own.slope = lanes_sum(own.slope);
    return own;
}

/* The terms before pole `split`, and the others. */
SHARED_INLINE void add_up_sides(const pole *poles, int32_t k, int32_t split, secular_root root,
                                secular_part *left, secular_part *right)
{
    /* The roots of a warp have different splits, and keep in step only in one loop. */
#if defined __CUDA_ARCH__ && defined ONE_LANE_STEPS
    enum { RUN = 4 };
    *left = *right = {0, 0};
#pragma unroll 1
    for (int32_t first = 0; first < k; first += RUN) {
        pole own[RUN];
        double entries[RUN];
        for (int32_t i = 0; i < RUN; i++)
            own[i] = poles[min32(first + i, k - 1)];
        for (int32_t i = 0; i < RUN; i++)
            entries[i] = vector_entry(own[i], root);
        for (int32_t i = 0; i < RUN; i++) {
            if (first + i < split)
                *left = plus_term(*left, own[i].weight, entries[i]);
            if (first + i >= split && first + i < k)
                *right = plus_term(*right, own[i].weight, entries[i]);
        }
    }
#else
    *left = add_up_poles(poles, split, 1, root);
    *right = add_up_poles(poles + k - 1, k - split, -1, root);
#endif
}

/* The x with constant - near/x + far/(gap - x) = 0: between 0 and a positive `gap`, or else over 0. */
SHARED_INLINE double root_beside_pole(double constant, double near, double far, double gap)
{
    const double level = constant * gap, middle = level + near + far, skew = level - near + far;
    const double spread = copysign(sqrt(skew * skew + 4 * near * far), gap);
    const bool adds = (middle > 0) == (gap > 0);
    return QUOTIENT(adds ? 2 * near * gap : middle - spread, adds ? middle + spread : 2 * constant);
}

/* Root j of k. Each step fits two poles to the terms on either side (Li's middle way), or for the last root
 * to the last term and the others. No pole is nearer than the origin, so a step of h·x leaves an error of
 * about 2·h²·x at most. Steps that leave the bracket are replaced by halving, and so is every other one once
 * that has proved slow, which bounds their number. */
SHARED_INLINE secular_root find_root(const pole *poles, int32_t k, int32_t j, double rho)
{
    enum { TRUSTED_STEPS = 16, MOST_STEPS = 200 };
    const bool last = j == k - 1;
    const double epsilon = 0x1p-53, inverse = 1 / rho;
    const double gap = k > 1 ? poles[last ? j - 1 : j + 1].at - poles[j].at : -rho;
    double x = last ? rho : gap / 2, low = 0, high = last ? 2 * rho : x, sign = 1; /* the shift is sign·x */
    secular_root root = {poles[j].at, x};
    for (int step = 0; step < MOST_STEPS; step++) {
        secular_part left, right;
        add_up_sides(poles, k, last ? j : j + 1, root, &left, &right);
        const double value = inverse + left.sum + right.sum, size = fabs(right.sum) - left.sum;
        if (fabs(value) <= epsilon * (2 * inverse + 8 * size + x * (left.slope + right.slope)))
            break;
        if (!step && value < 0 && !last) {
            root.origin = poles[j + 1].at;
            sign = -1;
        }
        low = sign * value < 0 ? x : low;
        high = sign * value < 0 ? high : x;

        const bool from_left = sign > 0 && !last;
        const double near = x * (from_left ? left.slope : right.slope);
        const double far = (gap - x) * (from_left ? right.slope : left.slope);
        double next = root_beside_pole(sign * value + near - far, near * x, far * (gap - x), gap);
        const bool settled = fabs(next - x) <= 0x1p-28 * x;
        if (!settled && (!(next > low && next < high) || (step >= TRUSTED_STEPS && step % 2)))
            next = low > 0 ? sqrt(low) * sqrt(high) : high * 0x1p-10;
        x = next;
        root.shift = sign * x;
        if (settled || high - low <= 4 * epsilon * high)
            break;
    }
    return root;
}

#endif
