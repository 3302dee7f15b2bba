/* Results that go into the caller's own arrays: a provider's, and the diagonal. */
#include "sparse/model.h"

#include <string.h>

typedef struct supplier {
    sheaf_context *ctx;
    random_state *rng;
    placed arrays;
    int calls;
} supplier;

static sheaf_status supply(void *user, sheaf_sparse *result)
{
    supplier *s = user;
    s->arrays = place(s->ctx, *result, s->rng);
    s->calls++;
    *result = s->arrays.matrix;
    return SHEAF_OK;
}

static void expect_supplied(supplier *s, sheaf_status status, const sheaf_sparse *c, listing due)
{
    if (expect_ok(s->ctx, status) && expect(s->calls == 1, "the provider had %d calls", s->calls)) {
        expect(!c->storage && c->values == s->arrays.matrix.values, "the values are not the provider's");
        expect_listed(s->ctx, c, due);
        unplace(s->ctx, &s->arrays, true);
    }
    s->calls = 0;
}

static void provided_arrays(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    supplier s = {.ctx = ctx, .rng = &rng};
    const sheaf_sparse_provider provider = {sizeof provider, supply, &s};
    for (int turn = 0; turn < 8; turn++) {
        const listing shape = {self->type, 1 + 23 * turn, .cols = 1 + 23 * turn},
                      l = disordered(&rng, with_mean_length(&rng, shape, turn));
        const form from = plain_form(turn % 2 ? SHEAF_COO : SHEAF_CSR);
        name_case("%s, %d rows in %s", self->name, l.rows, form_name(from));
        placed a = place(ctx, encoded(l, from), &rng);
        const sheaf_sparse *given = &a.matrix;
        sheaf_sparse c;
        expect_supplied(&s, sheaf_sparse_convert_into(ctx, given, NULL, &provider, &c), &c, tidied(l));
        expect_supplied(&s,
                        sheaf_sparse_sum_into(ctx, sheaf_real(2), given, sheaf_real(1), given, &provider, &c),
                        &c, sum_of(2, l, 1, l));
        expect_supplied(&s, sheaf_sparse_product_into(ctx, given, given, &provider, &c), &c,
                        product_of(l, l));
        unplace(ctx, &a, false);
    }
}

static sheaf_status supply_nothing(void *user, sheaf_sparse *result)
{
    (void)result;
    return *(const sheaf_status *)user;
}

static void failing_providers(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    const listing l = with_mean_length(&rng, (listing){self->type, 20, .cols = 20}, 3);
    placed a = place(ctx, encoded(l, plain_form(SHEAF_CSR)), &rng);
    sheaf_status answer = SHEAF_NO_MEMORY;
    const sheaf_sparse_provider provider = {sizeof provider, supply_nothing, &answer};
    sheaf_sparse c = {0};
    expect_error(ctx, sheaf_sparse_convert_into(ctx, &a.matrix, NULL, &provider, &c), answer,
                 "the provider failed");
    answer = SHEAF_OK;
    expect_error(ctx, sheaf_sparse_product_into(ctx, &a.matrix, &a.matrix, &provider, &c), SHEAF_BAD_ARGUMENT,
                 "the provider left values NULL");
    expect_error(ctx, sheaf_sparse_convert_into(ctx, &a.matrix, NULL, NULL, &c), SHEAF_BAD_ARGUMENT,
                 "provider");
    expect(!c.rows, "a failed call wrote its result");
    expect_error(ctx, sheaf_sparse_diagonal(ctx, &a.matrix, NULL), SHEAF_BAD_ARGUMENT, "diagonal is NULL");
    expect_error(ctx, sheaf_sparse_diagonal(ctx, &a.matrix, a.matrix.values), SHEAF_BAD_ARGUMENT, "diagonal");
    unplace(ctx, &a, false);
}

static void diagonals(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 3 * FORMATS; turn++) {
        form f = draw_form(&rng, turn % FORMATS);
        f.members = 1 + turn % 3;
        f.gap = draw_below(&rng, 3);
        const listing shape = {self->type, 9 + 5 * turn, .cols = 60};
        const sheaf_sparse host = encoded(disordered(&rng, with_mean_length(&rng, shape, 20)), f);
        const listing due = tidied(part_of(decoded(&host, false), SHEAF_PART_DIAGONAL));
        name_case("%s, %d rows in %s", self->name, shape.rows, form_name(f));
        const int length = min32(shape.rows, shape.cols);
        const size_t bytes = (size_t)length * f.members * sheaf_type_size(self->type);
        placed a = place(ctx, host, &rng);
        void *diagonal = to_device(ctx, memset(scratch(bytes), 0xff, bytes), bytes);
        expect_ok(ctx, sheaf_sparse_diagonal(ctx, &a.matrix, diagonal));
        const matrix got = zeros(length, f.members);
        load_numbers(self->type, got.values, take_from_device(ctx, diagonal, bytes), 1, length * f.members);
        for (int k = 0; k < f.members; k++)
            for (int i = 0; i < due.count; i++)
                *at(got, due.entries[i].row, k) -= due.entries[i].value * member_factor(k);
        expect(norm(got) == 0, "the diagonal is off by %g", norm(got));
        unplace(ctx, &a, false);
    }
}

void add_sparse_provider_tests(void)
{
    add_for_types("sparse", "provided-arrays", provided_arrays);
    add_for_types("sparse", "diagonals", diagonals);
    add_sparse_case("failing-providers", failing_providers);
}
