#include "eigen/problems.h"

#include <string.h>

stock open_stock(const test *self, random_state *rng)
{
    return (stock){self, rng, .memory = draw_below(rng, 3) ? SHEAF_DEVICE : SHEAF_HOST};
}

static operand *add_operand(stock *s, sheaf_context *ctx, operand x, sheaf_type type, matrix values)
{
    ctx = ctx ? ctx : s->self->ctx;
    operand *own = &s->operands[s->count];
    s->owners[s->count++] = ctx;
    *own = x;
    assert_true(operand_build(own, ctx, type, s->memory, &values, 1) && operand_upload(own, ctx));
    return own;
}

operand *stock_up(stock *s, sheaf_context *ctx, const char *name, sheaf_type type, matrix values)
{
    layout how = draw_layout(s->rng, draw_below(s->rng, 3) == 0, false);
    how.host_sizes = how.ragged;
    return add_operand(s, ctx, (operand){name, values.cols == 1, .layout = how}, type, values);
}

operand *stock_info(stock *s)
{
    return add_operand(s, NULL, (operand){.name = "info"}, SHEAF_I32, filled(1, 1, 77));
}

matrix contents(const stock *s, const operand *x)
{
    const layout *how = &x->layout;
    const int margin = how->viewed && !how->ragged ? 2 : 0;
    const matrix now =
        zeros(x->row_counts[0] - how->view_row - margin, x->col_counts[0] - how->view_col - margin);
    operand_fetch(x, s->owners[x - s->operands], &now);
    return now;
}

void close_stock(stock *s)
{
    for (int k = 0; k < s->count; k++)
        operand_free(&s->operands[k], s->owners[k]);
}

matrix cut_to_band(matrix a, int diagonals)
{
    const matrix band = copy_of(a);
    for (int j = 0; j < a.cols && diagonals != DENSE; j++)
        for (int i = j + diagonals + 1; i < a.rows; i++)
            *at(band, i, j) = *at(band, j, i) = 0;
    return band;
}

matrix as_given(recipe r, matrix a, sheaf_triangle triangle, int diagonals)
{
    const matrix dense = hermitian_with_junk(r, a, triangle);
    if (diagonals == DENSE)
        return dense;
    const matrix band = filled(diagonals + 1, a.cols, NAN);
    for (int j = 0; j < a.cols; j++)
        for (int row = 0; row <= diagonals; row++) {
            const int i = j + row - (triangle == SHEAF_UPPER ? diagonals : 0);
            if (i >= 0 && i < a.rows)
                *at(band, row, j) = *at(dense, i, j);
        }
    return band;
}

void open_contexts(const test *self, sheaf_context **contexts, int count)
{
    contexts[0] = self->ctx;
    for (int k = 1; k < count; k++)
        assert_true(open_context(&contexts[k]) == SHEAF_OK && sheaf_set_threads(contexts[k], 1) == SHEAF_OK);
}

void close_contexts(sheaf_context **contexts, int count)
{
    for (int k = 1; k < count; k++)
        sheaf_destroy(contexts[k]);
}

void draw_parts(random_state *rng, int length, int count, int *starts)
{
    starts[0] = 0;
    for (int k = 1; k < count; k++)
        starts[k] = starts[k - 1] + (draw_below(rng, 5) ? draw_below(rng, length - starts[k - 1] + 1) : 0);
    starts[count] = length;
}

answer ask(const test *self, random_state *rng, question q)
{
    const sheaf_triangle triangle = draw_below(rng, 2) ? SHEAF_LOWER : SHEAF_UPPER;
    const int n = q.a.rows, count = q.end - q.first, parts = max32(1, q.contexts);
    sheaf_context *contexts[MOST_CONTEXTS];
    int starts[MOST_CONTEXTS + 1];
    open_contexts(self, contexts, parts);
    draw_parts(rng, count, parts, starts);
    stock s = open_stock(self, rng);
    const operand *a =
        stock_up(&s, NULL, "a", self->type,
                 as_given((recipe){self->type, ORDINARY, draw(rng)}, q.a, triangle, q.diagonals));
    const operand *values = stock_up(&s, NULL, "values", real_type(self->type), filled(count + 1, 1, 5));
    const operand *info = stock_info(&s), *own[MOST_CONTEXTS];
    sheaf_batch batches[MOST_CONTEXTS], *vectors = q.wants_vectors ? batches : NULL;
    for (int k = 0; k < parts && vectors; k++) {
        own[k] = stock_up(&s, contexts[k], "vectors", self->type, filled(n, starts[k + 1] - starts[k], NAN));
        batches[k] = own[k]->batch;
    }
    answer got = {.vectors = zeros(n, vectors ? count : 0)};
    got.given = expect_ok(self->ctx,
                          q.contexts ? sheaf_eigh_contexts(contexts, parts, triangle, &a->batch, q.first,
                                                           q.end, &values->batch, vectors, info->batch.values)
                                     : (q.diagonals == DENSE ? sheaf_eigh_range : sheaf_eigh_band)(
                                           self->ctx, triangle, &a->batch, q.first, q.end, &values->batch,
                                           vectors, info->batch.values));
    operand_fetch(a, self->ctx, NULL);
    got.info = (int)creal(contents(&s, info).values[0]);
    got.values = contents(&s, values);
    expect(got.values.values[--got.values.rows] == 5, "a value was written past the range");
    for (int k = 0; k < parts && vectors; k++) {
        const matrix part = contents(&s, own[k]);
        memcpy(at(got.vectors, 0, starts[k]), part.values, element_count(part) * sizeof(number));
    }
    close_stock(&s);
    close_contexts(contexts, parts);
    return got;
}

void expect_answer(const test *self, question q, answer got, matrix due)
{
    const sheaf_type type = self->type;
    if (!got.given || !expect(!got.info, "info is %d", got.info) || q.first == q.end)
        return;
    balanced b = balance(type, q.a);
    due = due.rows ? unscaled(due, b.scale) : lapack_eigenvalues(type, b.a, NULL);
    b.due = block_of(due, q.first, 0, q.end - q.first, 1);
    const matrix values = unscaled(got.values, b.scale), z = got.vectors;
    if (!expect_values(&b, values, true) || !q.wants_vectors)
        return;
    expect_ulps(type, norm(difference(product(b.a, z), times_diagonal(z, values))), b.size * b.side,
                "A·Z - Z·Λ");
    expect_orthonormal(type, z, z, "Zᴴ·Z - I");
    for (int j = 0; j < z.cols && expect_sign(type, z, j, 0); j++)
        ;
}
