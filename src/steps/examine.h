/* Whether factors can be trusted, in O(n²): step 2 of steps/doubt.h.
 *
 * Take vectors v and y, `right` and `left`, that the factors nearly annul. Rounding the entries of S moves
 * yᵀ·S·v by up to ε·|y|ᵀ·|S|·|v|. If that can make it zero, S is singular to working precision, however its
 * rows and columns are scaled. yᵀ·S·v is formed from S itself, with compensated sums. The errors in y and v
 * then count only by their product, so no luck in the factorization's rounding hides a singular matrix. */
#ifndef SHEAF_STEPS_EXAMINE_H
#define SHEAF_STEPS_EXAMINE_H

#include "steps/factored.h"
#include <float.h>

typedef struct compensated {
    double sum, error;
} compensated;

/* Knuth's error-free sum, if that is `wanted`. */
STEP compensated compensated_plus(compensated c, double addend, bool wanted)
{
    const double sum = c.sum + addend, taken = sum - c.sum;
    const compensated more = {sum, wanted ? c.error + ((c.sum - (sum - taken)) + (addend - taken)) : 0};
    return more;
}

/* Whether yᵀ·S·v is safe from roundings of S by `epsilon`, and is what the factors expect, to within
 * `tolerance`. It uses up y. */
STEP bool is_firm(const factored_system *s, wide_scalar expected, double epsilon, double tolerance)
{
    const bool exact = epsilon < FLT_EPSILON;
    FOR_THREADS (i, 0, s->order, s->threads) {
        compensated re = {0, 0}, im = {0, 0};
        double size = 0;
        for (int32_t j = 0; j < s->order; j++) {
            const wide_scalar a = entry_of_s(s, i, j), v = wide_at(s->right, j);
            re = compensated_plus(re, a.re * v.re, exact);
            if (IS_COMPLEX) {
                re = compensated_plus(re, -a.im * v.im, exact);
                im = compensated_plus(compensated_plus(im, a.re * v.im, exact), a.im * v.re, exact);
            }
            size += wide_size(a) * wide_size(v);
        }
        const wide_scalar y = wide_at(s->left, i);
        set_wide(s->left, i, wide_product(y, wide_of(re.sum + re.error, im.sum + im.error)));
        s->sizes[i] = wide_size(y) * size;
    }
    double size = 0;
    const wide_scalar found = vector_total(s, s->left, &size);
    return wide_size(found) > epsilon * size &&
           wide_size(wide_of(found.re - expected.re, found.im - expected.im)) <=
               tolerance * wide_size(expected);
}

/* The pivot that is smallest beside its terms, Σⱼ |lₖⱼ|·|uⱼₖ|, and their ratio. */
STEP int32_t most_cancelled_pivot(const factored_system *s, double *ratio)
{
    FOR_THREADS (k, 0, s->order, s->threads) {
        double terms = 0;
        for (int32_t j = 0; j < k; j++)
            terms += wide_size(grid_at(&s->lower, k, j)) * wide_size(grid_at(&s->upper, j, k));
        s->sizes[k] = terms / wide_size(pivot_at(s, k));
    }
    return largest_size(s, ratio);
}

/* The v and y of pivot k, whose entries k are 1, and whose later ones are 0. Returns yᵀ·L·U·v. */
STEP wide_scalar vectors_of_pivot(const factored_system *s, int32_t k)
{
    FOR_THREADS (i, 0, s->order, s->threads) {
        set_wide(s->right, i, i == k ? grid_at(&s->upper, k, k) : wide_of(0, 0));
        set_wide(s->left, i, i != k ? wide_of(0, 0) : s->unit ? wide_of(1, 0) : grid_at(&s->lower, k, k));
    }
    substitute_vector(s, UPPER_PLAIN, s->right, 0);
    substitute_vector(s, LOWER_TRANSPOSED, s->left, 0);
    return pivot_at(s, k);
}

/* A first v, from a probe by the rows' sizes in units of the pivots, and the weights of its entries in
 * s->sizes. */
STEP void probe_by_rows(const factored_system *s)
{
    barrier(s->threads);
    FOR_THREADS (j, 0, s->order, s->threads)
        s->left[j] = 1 / wide_size(grid_at(&s->upper, j, j));
    barrier(s->threads);
    FOR_THREADS (i, 0, s->order, s->threads) {
        set_wide(s->right, i, wide_of(0, 0));
        double largest = 0;
        for (int32_t j = 0; j < s->order; j++)
            largest = larger_of(wide_size(entry_of_s(s, i, j)) * s->left[j], largest);
        s->sizes[i] = s->unit ? largest : largest / wide_size(grid_at(&s->lower, i, i));
    }
    substitute_vector(s, UPPER_PLAIN, s->right, s->sizes);
    FOR_THREADS (i, 0, s->order, s->threads)
        s->sizes[i] = wide_size(grid_at(&s->upper, i, i)) / s->sizes[i];
}

/* s->sizes = |S|·|v| / unit, or the same with y and the transpose. */
STEP void weigh_terms(const factored_system *s, bool of_left, double unit)
{
    const double *x = of_left ? s->left : s->right;
    FOR_THREADS (i, 0, s->order, s->threads) {
        double size = 0;
        ROLLED
        for (int32_t j = 0; j < s->order; j++)
            size += wide_size(entry_of_s(s, of_left ? j : i, of_left ? i : j)) * wide_size(wide_at(x, j));
        s->sizes[i] = size / unit;
    }
}

/* v = (L·U)⁻¹·g, where g has the moduli s->sizes, and signs that make each yᵢ·gᵢ positive. Or the same for y.
 * Returns yᵀ·L·U·v. */
STEP double solve_for_vector(const factored_system *s, bool for_left)
{
    double *own = for_left ? s->left : s->right;
    barrier(s->threads);
    FOR_THREADS (i, 0, s->order, s->threads) {
        const wide_scalar x = wide_at(for_left ? s->right : s->left, i);
        const double size = wide_size(x), weight = s->sizes[i];
        const wide_scalar g =
            size > 0 ? wide_of(x.re / size * weight, -x.im / size * weight) : wide_of(weight, 0);
        set_wide(own, i, g);
        s->sizes[i] = wide_product(g, x).re;
    }
    double total = 0;
    (void)vector_total(s, own, &total);
    /* The forms are constants, or a GPU would keep the system in memory. */
    if (for_left) {
        substitute_vector(s, UPPER_TRANSPOSED, own, 0);
        substitute_vector(s, LOWER_TRANSPOSED, own, 0);
    } else {
        substitute_vector(s, LOWER_PLAIN, own, 0);
        substitute_vector(s, UPPER_PLAIN, own, 0);
    }
    return total;
}

/* The power of 2 between the largest pivot and the smallest. */
STEP int32_t pivot_spread(const factored_system *s)
{
    double least = DBL_MAX, most = DBL_MIN;
    ROLLED
    for (int32_t k = 0; k < s->order; k++) {
        const double size = wide_size(pivot_at(s, k));
        least = size < least ? size : least;
        most = larger_of(size, most);
    }
    return power_of(most) - power_of(least);
}

/* Bad scaling hides a null vector under the others, by about as much as the pivots differ. A round solves for
 * v and for y, and each solve brings it forward by 1/epsilon in both factors of yᵀ·S·v. The start is worth
 * half a round. */
STEP int32_t rounds_to_converge(const factored_system *s, double epsilon)
{
    const int32_t bits = -power_of(epsilon);
    return (pivot_spread(s) + 2 * bits) / (4 * bits);
}

/* A null vector that falls off steeply, as a Markov chain's does, leaves no pivot small. So v and y come from
 * the power method on |S⁻¹|·|S|, whose limit does not depend on the scale of rows or columns. The factors
 * have the precision `epsilon`. Returns yᵀ·L·U·v. */
STEP wide_scalar vectors_by_iteration(const factored_system *s, double epsilon, int32_t spare_rounds)
{
    const int32_t last = 2 * (rounds_to_converge(s, epsilon) + spare_rounds);
    double expected = 1;
    probe_by_rows(s);
    ROLLED
    for (int32_t step = 0; step <= last; step++) {
        if (step)
            weigh_terms(s, step % 2 == 0, expected);
        expected = solve_for_vector(s, step % 2 == 0);
    }
    return wide_of(expected, 0);
}

/* Whether elimination puts something where row i of S has a zero. */
STEP bool fills_row(const factored_system *s, int32_t i)
{
    ROLLED
    for (int32_t j = 0; j < s->order; j++)
        if (wide_size(entry_of_s(s, i, j)) == 0 &&
            wide_size(j < i ? grid_at(&s->lower, i, j) : grid_at(&s->upper, i, j)) > 0)
            return true;
    return false;
}

/* The largest entry of (L·U)⁻¹·g, for g in s->sizes. */
STEP double largest_response(const factored_system *s)
{
    barrier(s->threads);
    FOR_THREADS (i, 0, s->order, s->threads)
        set_wide(s->right, i, wide_of(s->sizes[i], 0));
    substitute_vector(s, LOWER_PLAIN, s->right, 0);
    substitute_vector(s, UPPER_PLAIN, s->right, 0);
    barrier(s->threads);
    FOR_THREADS (i, 0, s->order, s->threads)
        s->sizes[i] = wide_size(wide_at(s->right, i));
    double largest = 0;
    (void)largest_size(s, &largest);
    return largest;
}

/* Whether elimination swamps an equation of S·x = b: whether a term |lᵢⱼ|·|uⱼₖ|·|xₖ| is far above all of its
 * own. b is the first column of `sides`. Without those, x is all ones, which stands for any other.
 * It cannot where the columns' units are far apart: then any zero that is filled may be swamped. */
STEP bool swamps_a_row(const factored_system *s, const grid *sides)
{
    FOR_THREADS (i, 0, s->order, s->threads)
        set_wide(s->right, i, sides ? grid_at(sides, s->rows[i], 0) : wide_of(1, 0));
    if (sides) {
        substitute_vector(s, LOWER_PLAIN, s->right, 0);
        substitute_vector(s, UPPER_PLAIN, s->right, 0);
    }
    barrier(s->threads);
    double *of_upper = s->left, largest_x = 0;
    for (int32_t j = 0; j < s->order; j++)
        largest_x = larger_of(wide_size(wide_at(s->right, j)), largest_x);
    FOR_THREADS (i, 0, s->order, s->threads) {
        double largest = 0, widest = 0;
        for (int32_t j = i; j < s->order; j++) {
            const double size = wide_size(grid_at(&s->upper, i, j));
            largest = larger_of(size * wide_size(wide_at(s->right, j)), largest);
            widest = larger_of(size, widest);
        }
        of_upper[i] = largest;
        s->sizes[i] = widest > (1 << widening_bits(true)) * wide_size(grid_at(&s->upper, i, i));
    }
    /* Entries far under the largest need no digits of their own, unless the columns' units are as far apart.
     */
    const bool wide = any_size(s), far_apart = wide || pivot_spread(s) > widening_bits(IS_DOUBLE);
    const double least_x = far_apart ? 0 : largest_x * 0x1p-12;
    FOR_THREADS (i, 0, s->order, s->threads) {
        double added = 0;
        for (int32_t j = 0; j < i; j++)
            added = larger_of(wide_size(grid_at(&s->lower, i, j)) * of_upper[j], added);
        const double least = added / (1 << swamping_bits(IS_DOUBLE));
        bool swamped = least > 0;
        for (int32_t j = 0; swamped && j < s->order; j++)
            swamped =
                wide_size(entry_of_s(s, i, j)) * larger_of(wide_size(wide_at(s->right, j)), least_x) < least;
        s->sizes[i] = swamped ? added : far_apart && !sides && fills_row(s, i);
    }
    if (!any_size(s))
        return false;
    /* Pivots also lie far apart where the swamped equations only decide traces, as in a flame. */
    return wide || !far_apart || !sides ||
           !(largest_response(s) < largest_x * (1 << swamping_bits(IS_DOUBLE)) / 16);
}

/* Returns 0 or a doubt, in all threads. The factors are of the kernels' type, with no pivot that failed. `x`
 * holds the right-hand sides, unless this is an inverse. */
STEP int32_t examine_factors(const factored_system *s, solve_goal goal, const member *x)
{
    const double epsilon = IS_DOUBLE ? DBL_EPSILON : FLT_EPSILON;
    /* A larger error in yᵀ·S·v would show in the solution. */
    const double tolerance = 1.0 / 32;
    barrier(s->threads);
    double cancellation = 0;
    const int32_t k = most_cancelled_pivot(s, &cancellation), cols = goal == GOAL_INVERSE ? 0 : x->cols;
    const bool cancelled = !(cancellation * sqrt(epsilon) < 1);
    const grid sides = grid_of(x);
    bool sound = true;
    ROLLED
    for (int turn = cols ? 0 : 1; sound && !s->hermitian && turn <= (cols != 1); turn++)
        sound = !swamps_a_row(s, turn ? 0 : &sides);
    ROLLED
    for (int turn = 0; sound && turn <= (int)cancelled; turn++)
        sound = is_firm(s, turn ? vectors_of_pivot(s, k) : vectors_by_iteration(s, epsilon, 0), epsilon,
                        tolerance);
    return sound ? 0 : doubt_about(cancelled ? k + 1 : s->order);
}

#endif
