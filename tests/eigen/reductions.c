/* The public reduction, and products with its Q. */
#include "eigen/problems.h"

#include <string.h>

/* Returns T, or an empty matrix. */
static matrix tridiagonalize(const test *self, random_state *rng, matrix a, int diagonals,
                             sheaf_reflectors **q)
{
    const sheaf_triangle triangle = draw_below(rng, 2) ? SHEAF_LOWER : SHEAF_UPPER;
    const int n = a.rows;
    stock s = open_stock(self, rng);
    const operand *given =
        stock_up(&s, NULL, "a", self->type,
                 as_given((recipe){self->type, ORDINARY, draw(rng)}, a, triangle, diagonals));
    const operand *d = stock_up(&s, NULL, "d", real_type(self->type), zeros(n, 1));
    const operand *e = stock_up(&s, NULL, "e", real_type(self->type), zeros(max32(n - 1, 0), 1)),
                  *info = stock_info(&s);
    expect_ok(self->ctx,
              (diagonals == DENSE ? sheaf_tridiagonalize : sheaf_tridiagonalize_band)(
                  self->ctx, triangle, &given->batch, &d->batch, &e->batch, q, info->batch.values));
    const matrix t = zeros(n, n), middle = contents(&s, d), beside = contents(&s, e);
    const int failure = (int)creal(contents(&s, info).values[0]);
    expect(failure == (all_finite(a) ? 0 : SHEAF_INFO_NOT_FINITE), "info is %d", failure);
    expect(!failure || (all_nan(middle) && all_nan(beside)), "T is not NaN after a failure");
    for (int j = 0; j < n; j++) {
        *at(t, j, j) = middle.values[j];
        if (j)
            *at(t, j, j - 1) = *at(t, j - 1, j) = beside.values[j - 1];
    }
    close_stock(&s);
    return t;
}

/* With `count` contexts, or with sheaf_back_transform if that is 0. */
static matrix transform(const test *self, random_state *rng, const sheaf_reflectors *q, sheaf_side side,
                        sheaf_transpose trans, matrix c, int count)
{
    const bool right = side == SHEAF_RIGHT;
    const int parts = max32(1, count);
    sheaf_context *contexts[MOST_CONTEXTS];
    sheaf_batch batches[MOST_CONTEXTS];
    int starts[MOST_CONTEXTS + 1];
    open_contexts(self, contexts, parts);
    draw_parts(rng, right ? c.rows : c.cols, parts, starts);
    stock s = open_stock(self, rng);
    for (int k = 0; k < parts; k++) {
        const int length = starts[k + 1] - starts[k];
        const matrix own =
            right ? block_of(c, starts[k], 0, length, c.cols) : block_of(c, 0, starts[k], c.rows, length);
        batches[k] = stock_up(&s, contexts[k], "c", self->type, own)->batch;
    }
    expect_ok(self->ctx, count ? sheaf_back_transform_contexts(contexts, count, q, side, trans, batches)
                               : sheaf_back_transform(self->ctx, q, side, trans, batches));
    const matrix result = zeros(c.rows, c.cols);
    for (int k = 0; k < parts; k++) {
        const matrix own = contents(&s, &s.operands[k]);
        for (int j = 0; j < own.cols; j++)
            memcpy(right ? at(result, starts[k], j) : at(result, 0, starts[k] + j), at(own, 0, j),
                   own.rows * sizeof(number));
    }
    close_stock(&s);
    close_contexts(contexts, parts);
    return result;
}

static void try_reduction(const test *self, random_state *rng, int n, int diagonals)
{
    const sheaf_type type = self->type;
    const matrix a =
        cut_to_band(scaled(sample_hermitian((recipe){type, ORDINARY, draw(rng)}, n), 1024), diagonals);
    sheaf_reflectors *kept = NULL;
    name_case("%s, order %d, %d diagonals", self->name, n, diagonals);
    const matrix t = tridiagonalize(self, rng, a, diagonals, &kept);
    expect(same_bits(t, tridiagonalize(self, rng, a, diagonals, NULL)), "T differs without Q");
    const matrix q = transform(self, rng, kept, SHEAF_LEFT, SHEAF_NO_TRANS, identity(n), 0);
    expect_orthonormal(type, q, q, "Qᴴ·Q - I");
    expect_ulps(type, norm(difference(product(a, q), product(q, t))), norm(a) * n, "A·Q - Q·T");
    for (int way = 0; way < (settings.tiny ? 1 : 4); way++) {
        const bool right = way % 2;
        const sheaf_transpose trans = way / 2 ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS;
        const int other = draw_below(rng, 50), count = (way + n) % (MOST_CONTEXTS + 1);
        name_case("%s, order %d, %d diagonals, right %d, trans %d, %d lines, %d contexts", self->name, n,
                  diagonals, right, trans, other, count);
        const matrix c =
            sample_entries((recipe){type, ORDINARY, draw(rng)}, right ? other : n, right ? n : other, 1);
        const matrix due = right ? product(c, transformed(q, trans)) : product(transformed(q, trans), c);
        const matrix got = transform(self, rng, kept, right ? SHEAF_RIGHT : SHEAF_LEFT, trans, c, count);
        expect_ulps(type, norm(difference(got, due)), norm(c) * n, "the product");
    }
    sheaf_reflectors_destroy(kept);
}

static void products(const test *self)
{
    static const int cases[][2] = {{99, DENSE}, {70, 3},   {0, DENSE}, {1, DENSE}, {2, 1},      {33, DENSE},
                                   {64, DENSE}, {101, 32}, {102, 40},  {35, 0},    {300, DENSE}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < (settings.tiny ? 1 : settings.small ? 5 : LENGTH(cases)); k++) {
        scratch_block *mark = scratch_mark();
        try_reduction(self, &rng, cases[k][0], cases[k][1]);
        scratch_release(mark);
    }
    const matrix spoiled = identity(40);
    *at(spoiled, 9, 9) = NAN;
    tridiagonalize(self, &rng, spoiled, DENSE, NULL);
}

/* Runs of several waves, and blocks of several panels, in both directions. */
static void long_runs(const test *self)
{
    enum { N = 2100 };
    const int columns = self->type == SHEAF_F64 && settings.device == ON_CUDA ? 5000 : 7;
    random_state rng = random_state_for(self);
    const recipe r = {self->type, ORDINARY, draw(&rng)};
    const matrix a = sample_hermitian(r, N), c = sample_entries(r, N, columns, 1);
    sheaf_reflectors *q = NULL;
    const matrix t = tridiagonalize(self, &rng, a, DENSE, &q);
    const matrix inner = product(t, transform(self, &rng, q, SHEAF_LEFT, SHEAF_CONJ_TRANS, c, 2));
    round_to(self->type, inner);
    const matrix got = transform(self, &rng, q, SHEAF_LEFT, SHEAF_NO_TRANS, inner, 3);
    expect_ulps(self->type, norm(difference(got, product(a, c))), norm(a) * norm(c), "Q·T·Qᴴ·C - A·C");
    sheaf_reflectors_destroy(q);
}

/* A GPU has a kernel of its own for these. Their Q comes from fewer columns. */
static void many_columns(const test *self)
{
    static const int orders[] = {97, 2, 33, 66, 200};
    random_state rng = random_state_for(self);
    for (int k = 0; k < (settings.small ? 1 : LENGTH(orders)); k++) {
        const int n = orders[k];
        const recipe r = {self->type, ORDINARY, draw(&rng)};
        sheaf_reflectors *kept = NULL;
        tridiagonalize(self, &rng, sample_hermitian(r, n), DENSE, &kept);
        const matrix q = transform(self, &rng, kept, SHEAF_LEFT, SHEAF_NO_TRANS, identity(n), 0);
        const matrix c = sample_entries(r, n, 2573 + 4000 * k, 1);
        for (sheaf_transpose trans = SHEAF_NO_TRANS; trans <= SHEAF_TRANS; trans++) {
            name_case("%s, order %d, trans %d", self->name, n, trans);
            const matrix got = transform(self, &rng, kept, SHEAF_LEFT, trans, c, 0);
            expect_ulps(self->type, norm(difference(got, product(transformed(q, trans), c))), norm(c) * n,
                        "the product");
        }
        sheaf_reflectors_destroy(kept);
    }
}

void add_reduction_tests(void)
{
    add_for_types("eigen", "products", products);
    add_typed(NULL, "eigen", "many-columns", SHEAF_F64, many_columns);
    if (!settings.small)
        add_for_types("huge", "long-runs", long_runs);
}
