#include "direct/systems.h"

#include <string.h>

int32_t *counting(int n)
{
    int32_t *order = scratch(n * sizeof *order);
    for (int k = 0; k < n; k++)
        order[k] = k;
    return order;
}

int32_t *shuffled(random_state *rng, int n)
{
    int32_t *order = counting(n);
    for (int k = 1; k < n; k++) {
        const int other = draw_below(rng, k + 1);
        order[k] = order[other];
        order[other] = k;
    }
    return order;
}

static void add_rounded(listing *l, int row, int col, number value)
{
    round_to(l->type, (matrix){1, 1, &value});
    add_entry(l, row, col, value);
}

/* An entry, and its mirror if that is wanted. */
static void add_link(listing *l, random_state *rng, bool positive, int row, int col, double size)
{
    const number value = size * draw_value(rng, l->type, true);
    add_rounded(l, row, col, value);
    if (positive)
        add_rounded(l, col, row, conj(value));
}

static listing draw_dominant(random_state *rng, random_state shape, sheaf_type type, bool positive,
                             graph_kind kind, int n)
{
    listing l = with_room((listing){type, n, n, .rough = true}, 9 * n);
    const int steps[][2] = {
        [SCATTERED] = {0, 0}, [MESH] = {1, (int)sqrt(n) + 1}, [CHAIN] = {1, 1}, [ARROW] = {0, 0}};
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 4; k++) {
            const int j = steps[kind][0]  ? i + steps[kind][k % 2]
                          : kind == ARROW ? n / 2
                                          : draw_below(&shape, n);
            if (j != i && j < n && draw_below(&shape, 4))
                add_link(&l, rng, positive, k < 2 ? i : j, k < 2 ? j : i, 1);
        }
    double *sums = scratch(n * sizeof *sums);
    for (const entry *e = l.entries; e < l.entries + l.count; e++) {
        sums[e->row] += magnitude(e->value);
        sums[e->col] += magnitude(e->value);
    }
    for (int i = 0; i < n; i++)
        add_rounded(&l, i, i, (1 + sums[i]) * (positive ? 1 : is_complex(type) ? I : -1));
    const int32_t *rows = positive ? counting(n) : shuffled(&shape, n);
    for (entry *e = l.entries; e < l.entries + l.count; e++)
        e->row = rows[e->row];
    return l;
}

family draw_family(random_state *rng, sheaf_type type, bool positive, graph_kind kind, int n, int count)
{
    const family f = {count, scratch((count + 1) * sizeof *f.members)};
    const random_state shape = draw(rng);
    for (int k = 0; k < max32(count, 1); k++)
        f.members[k] = draw_dominant(rng, shape, type, positive, kind, n);
    return f;
}

static listing draw_blocks(random_state *rng, sheaf_type type, bool positive, int pivots, int updates)
{
    const int border = 3 * pivots, n = border + updates, side = pivots + updates;
    listing l = with_room((listing){type, n, n, .rough = true}, 3 * side * side);
    for (int first = 0; first < n; first += first < border ? pivots : updates) {
        const int size = first < border ? pivots : updates;
        const int32_t *partners = positive ? counting(size) : shuffled(rng, size);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < (positive ? i + 1 : size); j++)
                if (j == partners[i])
                    add_rounded(&l, first + i, first + j, 2 + draw_below(rng, 2));
                else
                    add_link(&l, rng, positive, first + i, first + j, 1.0 / n);
            for (int j = border; j < n && first < border; j++) {
                add_link(&l, rng, positive, first + i, j, 1.0 / n);
                if (!positive)
                    add_link(&l, rng, false, j, first + i, 1.0 / n);
            }
        }
    }
    return l;
}

family bordered_blocks(random_state *rng, sheaf_type type, bool positive, int pivots, int updates, int count)
{
    const family f = {count, scratch(count * sizeof *f.members)};
    for (int k = 0; k < count; k++)
        f.members[k] = draw_blocks(rng, type, positive, pivots, updates);
    return f;
}

family literal_family(sheaf_type type, int n, const double *by_rows, int count)
{
    const family f = {count, scratch(count * sizeof *f.members)};
    for (int k = 0; k < count; k++) {
        f.members[k] = with_room((listing){type, n, n, .rough = true}, n * n);
        for (int e = 0; e < n * n; e++)
            if (by_rows[e] != NO_ENTRY)
                add_rounded(&f.members[k], e / n, e % n, by_rows[e]);
    }
    return f;
}

sheaf_sparse descriptor_of(family f, form how)
{
    how.members = 1;
    sheaf_sparse all = encoded(f.members[0], how);
    const size_t size = sheaf_type_size(all.type);
    all.count = f.count;
    all.stride = all.entries + how.gap;
    all.values = scratch((f.count + 1) * all.stride * size);
    for (int k = 0; k < f.count && all.entries; k++)
        memcpy((char *)all.values + k * all.stride * size, encoded(f.members[k], how).values,
               all.entries * size);
    return all;
}

factored factor_families(sheaf_context *ctx, random_state *rng, const family *families, int count,
                         sheaf_direct_options options)
{
    factored f = {ctx, .type = families->members->type};
    sheaf_sparse *systems = scratch(count * sizeof *systems);
    placed *on_device = scratch(count * sizeof *on_device);
    for (int p = 0; p < count; p++) {
        systems[p] = descriptor_of(families[p], rng ? draw_form(rng, draw_below(rng, SHEAF_DENSE))
                                                    : plain_form(SHEAF_COO));
        if (rng && draw_below(rng, 2)) {
            on_device[p] = place(ctx, systems[p], rng);
            systems[p] = on_device[p].matrix;
        }
        f.count += families[p].count;
    }
    f.members = scratch(f.count * sizeof *f.members);
    f.outcomes = scratch(f.count * sizeof *f.outcomes);
    for (int p = 0, i = 0; p < count; i += families[p++].count)
        memcpy(f.members + i, families[p].members, families[p].count * sizeof *f.members);
    options.size = sizeof options;
    assert_true(expect_ok(ctx, sheaf_direct_analyse(ctx, systems, count, &options, &f.direct)) &&
                expect_ok(ctx, sheaf_direct_factor(ctx, f.direct, systems)));
    for (int p = 0; p < count; p++)
        if (on_device[p].image)
            unplace(ctx, &on_device[p], false);
    return f;
}

static operand laid_out(const factored *f, random_state *rng, const char *name, sheaf_memory memory,
                        const matrix *members)
{
    bool ragged = false;
    for (int i = 0; i < f->count; i++)
        ragged |= members[i].rows != members->rows || members[i].cols != members->cols;
    operand x = {name, .layout = draw_layout(rng, ragged, false)};
    assert_true(operand_build(&x, f->ctx, f->type, memory, members, f->count) && operand_upload(&x, f->ctx));
    return x;
}

static sheaf_memory draw_memory(random_state *rng)
{
    return draw_below(rng, 2) ? SHEAF_HOST : SHEAF_DEVICE;
}

void refactor_family(factored *f, random_state *rng, family values)
{
    const sheaf_sparse a = descriptor_of(values, plain_form(SHEAF_COO));
    matrix *columns = scratch(f->count * sizeof *columns);
    for (int i = 0; i < f->count; i++) {
        columns[i] = zeros((int)a.entries, 1);
        for (int s = 0; s < a.entries; s++)
            columns[i].values[s] = value_at(&a, i * a.stride + s);
    }
    operand given = laid_out(f, rng, "values", draw_memory(rng), columns);
    expect_ok(f->ctx, sheaf_direct_refactor(f->ctx, f->direct, &given.batch));
    operand_fetch(&given, f->ctx, NULL);
    operand_free(&given, f->ctx);
    f->members = values.members;
}

matrix *draw_right_sides(const factored *f, random_state *rng, int columns)
{
    matrix *b = scratch(f->count * sizeof *b);
    for (int i = 0; i < f->count; i++) {
        b[i] = zeros(f->members[i].rows, columns < 0 ? draw_below(rng, 4) : columns);
        for (size_t e = 0; e < element_count(b[i]); e++)
            b[i].values[e] = draw_value(rng, f->type, true);
    }
    return b;
}

void solve_for(factored *f, random_state *rng, sheaf_transpose trans, const matrix *b)
{
    f->solutions = scratch(f->count * sizeof *f->solutions);
    for (int i = 0; i < f->count; i++)
        f->solutions[i] = filled(b[i].rows, b[i].cols, 7);
    const sheaf_memory memory = draw_memory(rng);
    operand given = laid_out(f, rng, "b", memory, b), x = laid_out(f, rng, "x", memory, f->solutions);
    memset(f->outcomes, -1, f->count * sizeof *f->outcomes);
    expect_ok(f->ctx, sheaf_direct_solve(f->ctx, f->direct, trans, &given.batch, &x.batch, f->outcomes));
    operand_fetch(&given, f->ctx, NULL);
    operand_fetch(&x, f->ctx, f->solutions);
    operand_free(&given, f->ctx);
    operand_free(&x, f->ctx);
}

double true_backward_error(listing a, sheaf_transpose trans, matrix x, matrix b)
{
    scratch_block *mark = scratch_mark();
    a = tidied(flipped(a, trans));
    const int *starts = row_starts(a);
    double worst = 0;
    for (int col = 0; col < b.cols; col++) {
        double residual = 0, a_norm = 0, x_norm = 0, b_norm = 0;
        for (int i = 0; i < a.rows; i++) {
            number rest = *at(b, i, col);
            double sum = 0;
            for (const entry *e = a.entries + starts[i]; e < a.entries + starts[i + 1]; e++) {
                rest -= e->value * *at(x, e->col, col);
                sum += cabs(e->value);
            }
            residual = worse(residual, cabs(rest));
            a_norm = worse(a_norm, sum);
            x_norm = worse(x_norm, cabs(*at(x, i, col)));
            b_norm = worse(b_norm, cabs(*at(b, i, col)));
        }
        worst = worse(worst, residual ? residual / (a_norm * x_norm + b_norm) : 0);
    }
    scratch_release(mark);
    return worst;
}

void expect_success(const factored *f, int system, sheaf_transpose trans, const matrix *b)
{
    const sheaf_direct_outcome o = f->outcomes[system];
    const double error = true_backward_error(f->members[system], trans, f->solutions[system], b[system]);
    const double limit = RATIO_LIMIT * unit_roundoff(f->type);
    expect(!o.info && o.rank == b[system].rows && error < limit && o.backward_error < 3 * limit,
           "system %d of %d rows, trans %d: info %d, rank %d, error %g, reported as %g", system,
           b[system].rows, trans, o.info, o.rank, error, o.backward_error);
}

void expect_failed(const factored *f, int system, int info)
{
    const sheaf_direct_outcome o = f->outcomes[system];
    expect(o.info == info, "system %d has info %d, not %d", system, o.info, info);
    expect(all_nan(f->solutions[system]), "system %d failed, but its solution is not NaN", system);
    expect(info == SHEAF_INFO_NO_CONVERGENCE || isnan(o.backward_error), "system %d failed, but has an error",
           system);
}

void expect_all_solved(factored *f, random_state *rng, sheaf_transpose trans, int columns)
{
    const matrix *b = draw_right_sides(f, rng, columns);
    solve_for(f, rng, trans, b);
    for (int i = 0; i < f->count && !enough_complaints(); i++)
        expect_success(f, i, trans, b);
}
