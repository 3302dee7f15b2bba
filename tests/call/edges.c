/* Corners of dense.h that drawn problems do not reach. */
#include "support/literal.h"

#include <float.h>

static const int orders[] = {5, 20, 70, 140, 515};

/* Only a GPU needs the last to get past its fused kernels. */
static int order_count(void)
{
    return LENGTH(orders) - (settings.device != ON_CUDA);
}

static void pivots_out_of_range(const test *self)
{
    static const int wrong[] = {0, -3, INT32_MAX, 141, 516};
    for (int k = 0; k < order_count(); k++) {
        const int order = orders[k];
        const matrix swaps = zeros(order, 1);
        for (int j = 0; j < order; j++)
            swaps.values[j] = j == order - 2 ? wrong[k] : j + 1;
        const sheaf_batch lu = literal(self, self->type, order, order, 2, identity(order).values);
        const sheaf_batch pivots = literal(self, SHEAF_I32, order, 1, 2, swaps.values);
        for (sheaf_transpose trans = SHEAF_NO_TRANS; trans <= SHEAF_TRANS; trans++) {
            name_case("%s, order %d, trans %d", self->name, order, trans);
            const sheaf_batch b = literal(self, self->type, order, 2, 2, NULL);
            expect_ok(self->ctx, sheaf_getrs(self->ctx, trans, &lu, &pivots, &b));
            expect_entries(self, "x", &b, filled(order, 2, NAN).values, 0);
        }
    }
}

static void replaced_pivots(const test *self)
{
    const number turn = is_complex(self->type) ? I : 1;
    const number given[] = {0, -0x1p-20, 0x1p-20 * turn, 0.25, -3},
                 due[] = {0.25, -0.25, 0.25 * turn, 0.25, -3};
    for (int k = 0; k < order_count(); k++) {
        const int order = orders[k];
        name_case("%s, order %d", self->name, order);
        const matrix before = zeros(order, order), after = zeros(order, order);
        for (int j = 0; j < order; j++) {
            *at(before, j, j) = given[j % 5];
            *at(after, j, j) = due[j % 5];
        }
        const sheaf_batch replaced = literal_array(self, SHEAF_I32, 3),
                          info = literal_array(self, SHEAF_I32, 3);
        for (int counting = 0; counting <= 1; counting++) {
            const sheaf_batch a = literal(self, self->type, order, order, 3, before.values);
            expect_ok(self->ctx, sheaf_getrf_nopivot(self->ctx, &a, 0.25, counting ? replaced.values : NULL,
                                                     info.values));
            expect_entries(self, "factors", &a, after.values, 2);
            expect_entries(self, "info", &info, NUMBERS(0), 0);
        }
        const int small_pivots = order / 5 * 3;
        expect_entries(self, "replaced", &replaced, NUMBERS(small_pivots), 0);
    }
}

/* The matrix is fine; the solution overflows, or the right-hand side holds NaN. */
static void solution_not_finite(const test *self)
{
    for (int k = 0; k < order_count(); k++) {
        const int order = orders[k];
        const sheaf_batch a =
            literal(self, self->type, order, order, 1, scaled(identity(order), 0.25).values);
        const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
        for (int turn = 0; turn < 4; turn++) {
            name_case("%s, order %d, turn %d", self->name, order, turn);
            const matrix sides = filled(35, order, 1);
            *at(sides, 34, order - 2) = turn % 2 ? NAN : is_single(self->type) ? FLT_MAX : DBL_MAX;
            const sheaf_batch b = literal(self, self->type, order, 35, 1, sides.values);
            expect_ok(self->ctx, turn / 2 ? sheaf_solve_positive(self->ctx, SHEAF_LOWER, &a, &b, info.values)
                                          : sheaf_solve(self->ctx, &a, &b, info.values));
            expect_entries(self, "info", &info, NUMBERS(SHEAF_INFO_NOT_FINITE), 0);
            expect_entries(self, "x", &b, filled(35, order, NAN).values, 0);
        }
    }
}

static void transposed_product(const test *self)
{
    const sheaf_batch a = literal(self, self->type, 2, 3, 1, NUMBERS(1, 2, 3, 4, 5, 6));
    const sheaf_batch x = literal(self, self->type, 2, 1, 1, NUMBERS(1, 1));
    const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
    for (int by_gemv = 0; by_gemv <= 1; by_gemv++) {
        const sheaf_batch y = literal(self, self->type, 3, 1, 1, NUMBERS(NAN, NAN, NAN));
        expect_ok(self->ctx, by_gemv
                                 ? sheaf_gemv(self->ctx, SHEAF_TRANS, one, &a, &x, 1, zero, &y, 1)
                                 : sheaf_gemm(self->ctx, SHEAF_TRANS, SHEAF_NO_TRANS, one, &a, &x, zero, &y));
        expect_entries(self, by_gemv ? "gemv's y" : "gemm's y", &y, NUMBERS(5, 7, 9), 0);
    }
}

static void empty_batch(const test *self)
{
    const sheaf_batch a = sheaf_batch_strided(self->type, NULL, 3, 3, 0);
    const sheaf_batch pivots = sheaf_batch_strided(SHEAF_I32, NULL, 3, 1, 0);
    expect_ok(self->ctx,
              sheaf_gemm(self->ctx, SHEAF_TRANS, SHEAF_TRANS, sheaf_real(1), &a, &a, sheaf_real(0), &a));
    expect_ok(self->ctx, sheaf_getrf(self->ctx, &a, &pivots, NULL));
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &a, NULL));
    expect_ok(self->ctx, sheaf_logdet(self->ctx, &a, NULL, NULL, NULL));
    const sheaf_batch tau = sheaf_batch_strided(self->type, NULL, 3, 1, 0);
    expect_ok(self->ctx,
              sheaf_gemv(self->ctx, SHEAF_TRANS, sheaf_real(1), &a, &tau, 2, sheaf_real(0), &tau, -1));
    expect_ok(self->ctx, sheaf_geqrt(self->ctx, &a, &tau, &a, &a));
    expect_ok(self->ctx, sheaf_geqp3(self->ctx, &a, &pivots, &tau, 0, NULL, NULL));
    expect_ok(self->ctx, sheaf_lstsq(self->ctx, &a, &a, &a, -1, NULL, NULL, NULL));
}

void add_edge_tests(void)
{
    add_for_types("edges", "pivots-out-of-range", pivots_out_of_range);
    add_for_types("edges", "replaced-pivots", replaced_pivots);
    add_for_types("edges", "solution-not-finite", solution_not_finite);
    add_for_types("edges", "transposed-product", transposed_product);
    add_for_types("edges", "empty-batch", empty_batch);
}
