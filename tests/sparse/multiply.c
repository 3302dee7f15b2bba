/* A sparse matrix times dense vectors, against a loop over its entries. */
#include "sparse/model.h"
#include "support/operand.h"

#include <string.h>

enum { MOST_MEMBERS = 3 };

typedef struct multiplication {
    listing a;
    form form;
    sheaf_transpose trans;
    number alpha, beta;
    int vectors, members;
    layout x, y;
} multiplication;

static matrix draw_vectors(random_state *rng, listing a, int rows, int vectors)
{
    const matrix x = zeros(rows, vectors);
    for (size_t i = 0; i < element_count(x); i++)
        x.values[i] = draw_value(rng, a.type, a.rough);
    return x;
}

/* NaN stands wherever nothing may be read. `a` is op(A). */
static matrix draw_input(random_state *rng, const multiplication *m, listing a)
{
    const matrix x = draw_vectors(rng, a, a.cols, m->vectors);
    const bool reads_more = m->form.options.format == SHEAF_BCSR || m->form.options.format == SHEAF_DENSE;
    bool *used = scratch(a.cols);
    for (int s = 0; s < a.count; s++)
        used[a.entries[s].col] = true;
    for (int i = 0; i < x.rows; i++)
        for (int j = 0; j < x.cols && (m->alpha == 0 || !(used[i] || reads_more)); j++)
            *at(x, i, j) = NAN;
    return x;
}

static bool expect_member(const multiplication *m, listing a, int k, matrix x, matrix before, matrix after)
{
    const number alpha = m->alpha * member_factor(m->form.members > 1 ? k : 0);
    entry *due = scratch(a.rows * sizeof *due);
    for (int j = 0; j < m->vectors; j++) {
        for (int i = 0; i < a.rows; i++) {
            const number kept = m->beta == 0 ? 0 : m->beta * *at(before, i, j);
            due[i] = (entry){i, j, kept, (float)magnitude(kept), 1};
        }
        for (const entry *e = a.entries; alpha != 0 && e < a.entries + a.count; e++) {
            const number factor = alpha * *at(x, e->col, j);
            due[e->row].value += e->value * factor;
            due[e->row].size += (float)(e->size * magnitude(factor));
            due[e->row].terms++;
        }
        for (int i = 0; i < a.rows; i++) {
            const number got = *at(after, i, j);
            if (!agrees(a.type, a.rough, got, due[i]))
                return expect(false, "y[%d](%d, %d), of %d terms, is %.17g%+.17gi, not %.17g%+.17gi", k, i, j,
                              due[i].terms - 1, creal(got), cimag(got), creal(due[i].value),
                              cimag(due[i].value));
        }
    }
    return true;
}

static void name_multiplication(const multiplication *m)
{
    char x[128], y[128];
    describe_layout(x, sizeof x, m->x);
    describe_layout(y, sizeof y, m->y);
    name_case("%c, %dx%d with %d entries, %s, trans %d, alpha %g%+gi, beta %g%+gi, %d members of %d vectors, "
              "x %s, y %s",
              type_letter(m->a.type), m->a.rows, m->a.cols, m->a.count, form_name(m->form), m->trans,
              creal(m->alpha), cimag(m->alpha), creal(m->beta), cimag(m->beta), m->members, m->vectors, x, y);
}

/* The plan gets no values, and the product no indices. The caller's storage lies between guard zones. */
static bool multiply_by_plan(sheaf_context *ctx, random_state *rng, const multiplication *m, sheaf_sparse a,
                             const sheaf_batch *x, const sheaf_batch *y)
{
    enum { GUARD = 264, FILLING = 0xa5 };
    if (draw_below(rng, 2))
        expect_ok(ctx, sheaf_sparse_check(ctx, &a));
    sheaf_sparse pattern = a;
    pattern.values = a.starts = a.row_indices = a.col_indices = a.lengths = NULL;
    const sheaf_transpose planned =
        m->trans == SHEAF_NO_TRANS ? SHEAF_NO_TRANS : SHEAF_TRANS + draw_below(rng, 2);
    int64_t bytes = 0;
    expect_ok(ctx, sheaf_sparse_plan_bytes(ctx, planned, &pattern, &bytes));
    const size_t whole = bytes + 2 * GUARD;
    char *image = memset(scratch(whole), FILLING, whole), *live = to_device(ctx, image, whole);
    sheaf_sparse_plan *plan = NULL;
    const bool good =
        expect_ok(ctx, sheaf_sparse_plan_multiply(ctx, planned, &pattern,
                                                  draw_below(rng, 2) ? live + GUARD : NULL, &plan)) &&
        expect_ok(ctx, sheaf_sparse_multiply_planned(ctx, plan, m->trans, scalar_of(m->alpha), &a, x,
                                                     scalar_of(m->beta), y));
    sheaf_sparse_plan_destroy(plan);
    const char *after = take_from_device(ctx, live, whole);
    return good && expect(!memcmp(after, image, GUARD) && !memcmp(after + GUARD + bytes, image, GUARD),
                          "the plan reaches past its storage");
}

static void expect_multiplied(sheaf_context *ctx, random_state *rng, const multiplication *m)
{
    if (enough_complaints())
        return;
    scratch_block *mark = scratch_mark();
    name_multiplication(m);
    const listing op = flipped(m->a, m->trans);
    matrix xs[MOST_MEMBERS], before[MOST_MEMBERS], after[MOST_MEMBERS], planned[MOST_MEMBERS];
    for (int k = 0; k < m->members; k++) {
        xs[k] = k && m->x.addressing == SHARED ? xs[0] : draw_input(rng, m, op);
        before[k] =
            m->beta == 0 ? filled(op.rows, m->vectors, NAN) : draw_vectors(rng, op, op.rows, m->vectors);
        after[k] = zeros(op.rows, m->vectors);
        planned[k] = zeros(op.rows, m->vectors);
    }
    placed a = place(ctx, encoded(m->a, m->form), rng);
    operand x = {"x", .layout = m->x}, y = {"y", .layout = m->y};
    bool good = operand_build(&x, ctx, op.type, SHEAF_DEVICE, xs, m->members) && operand_upload(&x, ctx) &&
                operand_build(&y, ctx, op.type, SHEAF_DEVICE, before, m->members) &&
                operand_upload(&y, ctx) &&
                expect_ok(ctx, sheaf_sparse_multiply(ctx, m->trans, scalar_of(m->alpha), &a.matrix, &x.batch,
                                                     scalar_of(m->beta), &y.batch)) &&
                operand_fetch(&x, ctx, NULL) && operand_fetch(&y, ctx, after);
    for (int k = 0; good && k < m->members; k++)
        good = expect_member(m, op, k, xs[k], before[k], after[k]);
    good = good && operand_upload(&y, ctx) && multiply_by_plan(ctx, rng, m, a.matrix, &x.batch, &y.batch) &&
           operand_fetch(&y, ctx, planned);
    for (int k = 0; good && k < m->members; k++)
        good = expect(!memcmp((char *)planned[k].values, (char *)after[k].values,
                              element_count(after[k]) * sizeof(number)),
                      "y[%d] has other bits with a plan", k);
    operand_free(&x, ctx);
    operand_free(&y, ctx);
    unplace(ctx, &a, false);
    scratch_release(mark);
}

static layout draw_uniform_layout(random_state *rng, bool may_share)
{
    layout l = draw_layout(rng, false, may_share);
    while (l.ragged)
        l = draw_layout(rng, false, may_share);
    return l;
}

static multiplication draw_multiplication(random_state *rng, listing a, sheaf_format format, int vectors)
{
    multiplication m = {a, draw_form(rng, format), SHEAF_NO_TRANS, 1, .vectors = vectors, .members = 1};
    while (draw_below(rng, 2) || m.alpha == 0)
        m.alpha = draw_value(rng, a.type, a.rough);
    m.beta = draw_below(rng, 2) ? draw_value(rng, a.type, a.rough) : 0;
    m.x = draw_uniform_layout(rng, true);
    m.y = draw_uniform_layout(rng, false);
    return m;
}

static void draw_batch(random_state *rng, multiplication *m)
{
    m->members = 1 + draw_below(rng, MOST_MEMBERS);
    m->form.members = draw_below(rng, 3) ? m->members : 1;
    m->form.gap = draw_below(rng, 3);
}

static void formats(const test *self)
{
    static const int sides[] = {1, 3, 31, 32, 33, 64, 130, 257}, means[] = {1, 2, 5, 12, 40};
    random_state rng = random_state_for(self);
    const int turns = settings.tiny ? 2 : settings.small ? 4 : 27;
    for (int turn = 0; turn < turns * settings.rounds; turn++)
        for (sheaf_format format = SHEAF_CSR; format <= SHEAF_DENSE; format++) {
            scratch_block *mark = scratch_mark();
            listing a = {self->type, DRAW_FROM(&rng, sides), .rough = turn % 4 == 3};
            a.cols = DRAW_FROM(&rng, sides);
            a = with_mean_length(&rng, a, format == SHEAF_BCSR ? 3 : DRAW_FROM(&rng, means));
            const int vectors = settings.small ? 1 + turn * 4 % 9 : 1 + turn % 9;
            multiplication m =
                draw_multiplication(&rng, draw_below(&rng, 2) ? disordered(&rng, a) : a, format, vectors);
            m.trans = settings.small ? (turn < 2 ? SHEAF_NO_TRANS : SHEAF_TRANS + turn % 2)
                                     : SHEAF_NO_TRANS + turn / 9 % 3;
            m.form.untidy = draw_below(&rng, 2);
            draw_batch(&rng, &m);
            expect_multiplied(self->ctx, &rng, &m);
            scratch_release(mark);
        }
}

/* Stretches of rows: how many, and their length. A stretch of no rows ends them. */
typedef struct stretch {
    int rows, length;
} stretch;

static listing with_stretches(random_state *rng, listing shape, const stretch *stretches)
{
    for (const stretch *s = stretches; s->rows; s++) {
        shape.rows += s->rows;
        shape.cols = max32(shape.cols, s->length + 100);
    }
    int *lengths = scratch(shape.rows * sizeof *lengths), row = 0;
    for (const stretch *s = stretches; s->rows; s++)
        for (int i = 0; i < s->rows; i++)
            lengths[row++] = s->length;
    return with_lengths(rng, shape, lengths);
}

/* A GPU cuts rows and entries into tiles of a thousand or two, so a row may span many tiles, and a tile may
 * have no entries. */
static void uneven_rows(const test *self)
{
    static const stretch mixtures[][12] = {
        {{3, 1}, {1, 4500}, {2300, 0}, {9, 30}, {2, 500}, {40, 1}, {5, 0}},
        {{1, 2048}, {1, 1024}, {1, 1023}, {1, 2047}, {1024, 1}, {1, 1791}, {1, 1279}},
        {{5000, 0}, {3, 5000}, {1, 0}, {200, 30}, {7000, 0}, {9, 500}, {3000, 1}, {1, 5000}, {4500, 0}},
        {{1, 1}, {1, 100000}, {1, 30}, {2, 0}, {1, 5000}},
    };
    random_state rng = random_state_for(self);
    for (int i = 0; i < (settings.small ? 1 : LENGTH(mixtures)); i++) {
        scratch_block *mark = scratch_mark();
        const listing a = with_stretches(&rng, (listing){.type = self->type}, mixtures[i]);
        for (int turn = 0; turn < (settings.tiny ? 2 : 3) * settings.rounds; turn++) {
            multiplication m = draw_multiplication(&rng, a, SHEAF_CSR, turn % 3 == 1 ? (i < 3 ? 5 : 2) : 1);
            m.x.padding = m.y.padding = 0;
            if (turn % 3 == 2) { /* the same rows, but not together */
                m.a = flipped(a, SHEAF_TRANS);
                m.form.options.format = draw_below(&rng, 3);
                m.trans = SHEAF_CONJ_TRANS;
            }
            if (i < 2)
                draw_batch(&rng, &m);
            expect_multiplied(self->ctx, &rng, &m);
        }
        scratch_release(mark);
    }
}

/* Enough rows for many threads and thread blocks, and a few long ones. */
static void many_rows(const test *self)
{
    static const stretch stretches[] = {{3000, 3}, {2, 40}, {700, 0}, {2500, 7}, {0}};
    random_state rng = random_state_for(self);
    const listing a = with_stretches(&rng, (listing){self->type, .cols = 4099, .rough = true}, stretches);
    for (sheaf_format format = SHEAF_CSR; format < SHEAF_DENSE; format++) {
        multiplication m = draw_multiplication(&rng, a, format, 1 + draw_below(&rng, 2));
        m.form.options.block = format == SHEAF_BCSR ? 2 : 32;
        m.trans = draw_below(&rng, 3) ? SHEAF_NO_TRANS : SHEAF_CONJ_TRANS;
        expect_multiplied(self->ctx, &rng, &m);
    }
}

static void largest_blocks(const test *self)
{
    static const int sides[] = {16, 33, 130};
    random_state rng = random_state_for(self);
    const listing a = with_mean_length(&rng, (listing){self->type, 150, .cols = 141}, 4);
    for (int i = 0; i < 2 * LENGTH(sides); i++) {
        multiplication m = draw_multiplication(&rng, a, i % 2 ? SHEAF_SELL : SHEAF_BCSR, 1 + i / 2);
        m.form.options.block = i == 1 ? 1024 : sides[i / 2];
        expect_multiplied(self->ctx, &rng, &m);
    }
}

/* No entries, rows, columns or vectors; and alpha = 0, with NaN in A. */
static void nothing_to_add(const test *self)
{
    static const int shapes[][4] = {{7, 5, 0, 2}, {0, 5, 0, 2}, {7, 0, 0, 1}, {7, 5, 2, 0}, {7, 5, 2, 3}};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(shapes); i++)
        for (sheaf_format format = SHEAF_CSR; format <= SHEAF_DENSE; format++) {
            const int *shape = shapes[i];
            const listing a =
                with_mean_length(&rng, (listing){self->type, shape[0], .cols = shape[1]}, shape[2]);
            for (int s = 0; s < a.count; s++)
                a.entries[s].value = NAN;
            multiplication m = draw_multiplication(&rng, a, format, shape[3]);
            m.alpha = i == LENGTH(shapes) - 1 ? 0 : m.alpha;
            m.trans = SHEAF_NO_TRANS + draw_below(&rng, 3);
            draw_batch(&rng, &m);
            expect_multiplied(self->ctx, &rng, &m);
        }
}

/* A tridiagonal matrix whose diagonal dominates, so that the error is within a few residuals. */
static void krylov_operator(const test *self)
{
    enum { ORDER = 200 };
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    listing l = with_room((listing){self->type, ORDER, .cols = ORDER}, 3 * ORDER);
    for (int i = 0; i < ORDER; i++)
        for (int j = max32(0, i - 1); j < min32(ORDER, i + 2); j++)
            add_entry(&l, i, j, i == j ? 20 : draw_value(&rng, l.type, false));
    const matrix due = draw_vectors(&rng, l, ORDER, 1), image = zeros(ORDER, 1), got = zeros(ORDER, 1);
    for (int s = 0; s < l.count; s++)
        image.values[l.entries[s].row] += l.entries[s].value * due.values[l.entries[s].col];
    const size_t bytes = ORDER * sheaf_type_size(l.type);
    const sheaf_batch b = sheaf_batch_strided(l.type, scratch(bytes), ORDER, 1, 1);
    store_numbers(l.type, b.values, 1, image.values, ORDER);
    for (sheaf_format format = SHEAF_CSR; format <= SHEAF_DENSE; format++) {
        name_case("%s, format %d", self->name, format);
        const sheaf_batch x = sheaf_batch_strided(l.type, scratch(bytes), ORDER, 1, 1);
        placed a = place(ctx, encoded(l, draw_form(&rng, format)), &rng);
        const sheaf_operator op = sheaf_sparse_operator(&a.matrix);
        expect_ok(ctx, sheaf_sparse_check(ctx, &a.matrix));
        expect_ok(ctx, sheaf_krylov_solve(ctx, &op, NULL, &b, &x, NULL, NULL, NULL));
        load_numbers(l.type, got.values, x.values, 1, ORDER);
        const double error = frobenius_norm(difference(got, due)) / frobenius_norm(due);
        expect(error < (is_single(l.type) ? 3e-5 : 3e-8), "the solution has an error of %g", error);
        unplace(ctx, &a, false);
    }
}

void add_sparse_multiply_tests(void)
{
    add_for_types("sparse", "multiply", formats);
    add_for_types("sparse", "uneven-rows", uneven_rows);
    if (settings.small)
        return;
    add_for_types("sparse", "many-rows", many_rows);
    add_for_types("sparse", "largest-blocks", largest_blocks);
    add_for_types("sparse", "nothing-to-add", nothing_to_add);
    add_for_types("sparse", "krylov-operator", krylov_operator);
}
