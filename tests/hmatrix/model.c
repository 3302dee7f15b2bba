#include "hmatrix/model.h"

#include "support/guarded.h"

enum { SMALL_LEAF = 12 };

double draw_unit(random_state *rng)
{
    return (double)(draw(rng) >> 11) * 0x1p-53;
}

matrix draw_matrix(random_state *rng, sheaf_type type, int rows, int cols)
{
    const matrix a = zeros(rows, cols);
    for (size_t i = 0; i < element_count(a); i++) {
        const double re = 2 * draw_unit(rng) - 1;
        a.values[i] = make_number(re, 2 * draw_unit(rng) - 1);
    }
    round_to(type, a);
    return a;
}

int sized(int usual, int small)
{
    return settings.small ? small : usual;
}

double tightest(sheaf_type type)
{
    return is_single(type) ? 1e-6 : 1e-12;
}

sheaf_points points_at(const double *coordinates, int count, int dimensions)
{
    return (sheaf_points){sizeof(sheaf_points), count, dimensions, .coordinates = coordinates};
}

sheaf_points cloud(random_state *rng, int count, int dimensions, double start)
{
    double *coordinates = scratch(sizeof *coordinates * count * dimensions);
    for (int i = 0; i < count * dimensions; i++)
        coordinates[i] = i % dimensions ? 0.1 * draw_unit(rng) : start + draw_unit(rng);
    return points_at(coordinates, count, dimensions);
}

sheaf_points tube(int count)
{
    static const int forward[2][3] = {{0, 0, 1}, {1, 1, 0}}, around[2][3] = {{0, 1, 0}, {0, 1, 1}};
    const int rings = (count + 5) / 6;
    double *corners = scratch(sizeof *corners * 9 * count), *next = corners;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            const int ring = i / 6 + forward[i % 2][k], spoke = (i / 2 + around[i % 2][k]) % 3;
            const double share = (double)ring / rings, radius = (0.3 + share) / rings;
            *next++ = share * (1 + share) / 2;
            *next++ = radius * cos(2 * PI * spoke / 3 + 0.3 * ring);
            *next++ = radius * sin(2 * PI * spoke / 3 + 0.3 * ring);
        }
    return (sheaf_points){sizeof(sheaf_points), count, 3, .triangles = corners};
}

static model bare_model(const test *self, sheaf_points rows, sheaf_points cols, sheaf_kernel kernel)
{
    model m = {.ctx = self->ctx, .type = self->type, .rows = rows, .cols = cols, .kernel = kernel};
    m.kernel.size = sizeof m.kernel;
    m.options = (sheaf_hmatrix_options){sizeof m.options, .leaf_size = SMALL_LEAF, .seed = settings.seed};
    return m;
}

model built_in(const test *self, sheaf_points rows, sheaf_points cols, sheaf_kernel kernel)
{
    model m = bare_model(self, rows, cols, kernel);
    m.a = kernel_matrix(m.type, &rows, cols.size ? &cols : &rows, &kernel);
    return m;
}

model unchecked(const test *self, sheaf_points points, sheaf_kernel kernel)
{
    model m = bare_model(self, points, SAME_POINTS, kernel);
    m.options.leaf_size = 0;
    m.a = (matrix){points.count, points.count, NULL};
    return m;
}

/* The block's arrays are the host's. */
static bool answer(model *m, sheaf_entry_block block)
{
    const size_t element = sheaf_type_size(m->type);
    char *next = block.values;
    for (int j = 0; j < block.col_count; j++)
        for (int i = 0; i < block.row_count; i++, next += element) {
            const int row = block.rows[i], col = block.cols[j];
            if (row < 0 || row >= m->a.rows || col < 0 || col >= m->a.cols)
                return expect(false, "the callback is asked for entry (%d, %d)", row, col);
            store_numbers(m->type, next, 1, at(m->a, row, col), 1);
        }
    m->entries += (int64_t)block.row_count * block.col_count;
    return true;
}

static bool answer_on_device(model *m, sheaf_entry_block block)
{
    const size_t bytes = sheaf_type_size(m->type) * block.row_count * block.col_count;
    sheaf_entry_block copy = block;
    copy.rows = from_device(m->ctx, block.rows, sizeof *block.rows * block.row_count);
    copy.cols = from_device(m->ctx, block.cols, sizeof *block.cols * block.col_count);
    copy.values = scratch(bytes);
    return answer(m, copy) &&
           expect_ok(m->ctx, sheaf_copy_to_device(m->ctx, block.values, copy.values, bytes));
}

static int fill_from_table(void *user, const sheaf_entry_block *blocks, int64_t count)
{
    model *m = user;
    const bool on_device = m->kernel.memory == SHEAF_DEVICE;
    bool good = ++m->calls != m->failing_call && expect(count > 0, "the callback gets no block");
    scratch_block *mark = scratch_mark();
    if (good && on_device)
        blocks = from_device(m->ctx, blocks, count * sizeof *blocks);
    for (int64_t k = 0; good && k < count; k++)
        good =
            expect(blocks[k].row_count > 0 && blocks[k].col_count > 0, "the callback gets an empty block") &&
            (on_device ? answer_on_device : answer)(m, blocks[k]);
    scratch_release(mark);
    return !good;
}

model tabulated(const test *self, sheaf_points rows, sheaf_points cols)
{
    model m = bare_model(self, rows, cols, (sheaf_kernel){.fill = fill_from_table});
    m.a = zeros(rows.count, cols.size ? cols.count : rows.count);
    for (int j = 0; j < m.a.cols; j++) {
        const point q = point_of(cols.size ? &cols : &rows, j);
        for (int i = 0; i < m.a.rows; i++) {
            const point p = point_of(&rows, i);
            const double r = distance(p, q);
            *at(m.a, i, j) =
                make_number(2 + p.x / (1 + fabs(p.x)), (q.x - p.x + q.y) / (1 + r)) / (1 + 20 * r);
        }
    }
    round_to(m.type, m.a);
    return m;
}

void model_end(model *m)
{
    sheaf_hmatrix_destroy(m->h);
    m->h = NULL;
}

bool describe(model *m)
{
    m->info = (sheaf_hmatrix_info){.size = sizeof m->info};
    return expect_ok(m->ctx, sheaf_hmatrix_describe(m->h, &m->info));
}

sheaf_status try_build(model *m)
{
    model_end(m);
    m->calls = m->entries = 0;
    m->kernel.user = m;
    sheaf_hmatrix *h = (sheaf_hmatrix *)m; /* which a failure must clear */
    const sheaf_status status = sheaf_hmatrix_build(m->ctx, m->type, &m->rows, m->cols.size ? &m->cols : NULL,
                                                    &m->kernel, &m->options, &h);
    if (status == SHEAF_OK) {
        m->h = h;
        describe(m);
    } else
        expect(!h, "a failed build leaves a matrix");
    return status;
}

bool build(model *m)
{
    return !enough_complaints() && expect_ok(m->ctx, try_build(m));
}

static sheaf_scalar scalar_of(number x)
{
    return (sheaf_scalar){creal(x), cimag(x)};
}

matrix multiplied(const model *m, product_call call, matrix x, matrix y)
{
    const matrix result = filled(y.rows, y.cols, NAN);
    scratch_block *mark = scratch_mark();
    operand xs = {.name = "x", .layout = call.x_layout}, ys = {.name = "y", .layout = call.y_layout};
    if (operand_build(&xs, m->ctx, m->type, call.memory, &x, 1) && operand_upload(&xs, m->ctx) &&
        operand_build(&ys, m->ctx, m->type, call.memory, &y, 1) && operand_upload(&ys, m->ctx) &&
        expect_ok(m->ctx, sheaf_hmatrix_multiply(m->ctx, call.trans, scalar_of(call.alpha), m->h, &xs.batch,
                                                 scalar_of(call.beta), &ys.batch)) &&
        operand_fetch(&xs, m->ctx, NULL))
        operand_fetch(&ys, m->ctx, &result);
    operand_free(&xs, m->ctx);
    operand_free(&ys, m->ctx);
    scratch_release(mark);
    return result;
}

matrix applied(const model *m, sheaf_transpose trans, matrix x)
{
    const product_call call = {trans, 1, 0, .memory = SHEAF_DEVICE};
    return multiplied(m, call, x, filled(trans == SHEAF_NO_TRANS ? m->a.rows : m->a.cols, x.cols, NAN));
}

matrix expanded(const model *m)
{
    guarded_suspend(m->ctx, true); /* the tests of products have it on */
    const matrix h = applied(m, SHEAF_NO_TRANS, identity(m->a.cols));
    guarded_suspend(m->ctx, false);
    return h;
}

operand on_device(const model *m, const char *name, matrix x)
{
    operand placed = {.name = name};
    assert_true(operand_build(&placed, m->ctx, m->type, SHEAF_DEVICE, &x, 1) &&
                operand_upload(&placed, m->ctx));
    return placed;
}

layout draw_plain_layout(random_state *rng)
{
    layout l = draw_layout(rng, false, false);
    while (l.ragged)
        l = draw_layout(rng, false, false);
    return l;
}

static number draw_factor(random_state *rng, sheaf_type type)
{
    const int choice = draw_below(rng, 6);
    return choice < 2 ? choice : draw_matrix(rng, type, 1, 1).values[0];
}

void expect_product(const model *m, matrix dense, random_state *rng, sheaf_transpose trans, int vectors)
{
    scratch_block *mark = scratch_mark();
    product_call call = {.trans = trans, .memory = draw_below(rng, 2)};
    call.alpha = draw_factor(rng, m->type);
    call.beta = draw_factor(rng, m->type);
    call.x_layout = draw_plain_layout(rng);
    call.y_layout = draw_plain_layout(rng);
    const matrix op = transformed(dense, trans), x = draw_matrix(rng, m->type, op.cols, vectors),
                 y = draw_matrix(rng, m->type, op.rows, vectors);
    /* A factor of 0 must keep its operand from being read. */
    const matrix found = multiplied(m, call, call.alpha != 0 ? x : filled(x.rows, x.cols, NAN),
                                    call.beta != 0 ? y : filled(y.rows, y.cols, NAN));
    const matrix wanted = difference(scaled(product(op, x), call.alpha), scaled(y, -call.beta));
    /* For drawn vectors ‖H·x‖ is about ‖H‖·√vectors, which is far under the bound ‖H‖·‖x‖. */
    const double size =
        cabs(call.alpha) * frobenius_norm(op) * sqrt(vectors) + cabs(call.beta) * frobenius_norm(y);
    const double ratio = ratio_of(m->type, frobenius_norm(difference(found, wanted)), size);

    char x_text[128], y_text[128];
    describe_layout(x_text, sizeof x_text, call.x_layout);
    describe_layout(y_text, sizeof y_text, call.y_layout);
    expect(ratio < RATIO_LIMIT,
           "%c product, %d vectors on the %s, |alpha| %.2g, |beta| %.2g, x[%s] y[%s]: ratio %.3g",
           "NTC"[trans - SHEAF_NO_TRANS], vectors, call.memory ? "device" : "host", cabs(call.alpha),
           cabs(call.beta), x_text, y_text, ratio);
    scratch_release(mark);
}

double relative_error(matrix found, matrix wanted)
{
    scratch_block *mark = scratch_mark();
    const double error = frobenius_norm(difference(found, wanted));
    scratch_release(mark);
    return error == 0 ? 0 : error / frobenius_norm(wanted);
}

static void expect_permutation(const char *name, const int32_t *order, int count)
{
    bool *seen = scratch(count);
    for (int i = 0; i < count; i++) {
        if (!expect(order[i] >= 0 && order[i] < count && !seen[order[i]], "%s[%d] is %d", name, i, order[i]))
            return;
        seen[order[i]] = true;
    }
}

/* The leaves must cover each entry once, and agree with the totals. */
static void expect_partition(const sheaf_hmatrix_info *info)
{
    char *covers = scratch((size_t)info->rows * info->cols);
    int64_t dense = 0, ranks = 0;
    int largest = 0;
    for (int64_t k = 0; k < info->leaf_count; k++) {
        const sheaf_leaf l = info->leaves[k];
        if (!expect(l.row >= 0 && l.col >= 0 && l.row + l.rows <= info->rows && l.col + l.cols <= info->cols,
                    "leaf %lld lies outside", (long long)k))
            return;
        for (int j = l.col; j < l.col + l.cols; j++)
            for (int i = l.row; i < l.row + l.rows; i++)
                covers[i + (size_t)j * info->rows]++;
        dense += l.rank < 0;
        ranks += max32(l.rank, 0);
        largest = max32(largest, l.rank);
    }
    for (int64_t i = 0; i < (int64_t)info->rows * info->cols; i++)
        if (covers[i] != 1 && !expect(false, "%d leaves cover position %lld", covers[i], (long long)i))
            break;
    expect(info->dense_leaves == dense && info->low_rank_leaves == info->leaf_count - dense &&
               info->largest_rank == largest && fabs(info->mean_rank * info->low_rank_leaves - ranks) < 1e-6,
           "the totals are not those of the leaves");
}

static void expect_description(const model *m, double norm_of_h, double tolerance)
{
    const sheaf_hmatrix_info *info = &m->info;
    if (!expect(info->type == m->type && info->rows == m->a.rows && info->cols == m->a.cols &&
                    info->first_row == 0 && info->own_rows == info->rows && info->own_bytes == info->bytes,
                "it is described as %dx%d, of which it owns %d rows", info->rows, info->cols, info->own_rows))
        return;
    expect(fabs(info->norm - norm_of_h) <= fmax(tolerance, 1e-5) * norm_of_h,
           "it reports a norm of %.9g for %.9g", info->norm, norm_of_h);
    expect(info->error >= 0 && info->error <= tolerance, "the reported error is %.3g", info->error);
    scratch_block *mark = scratch_mark();
    expect_permutation("row_order", info->row_order, info->rows);
    expect_permutation("col_order", info->col_order, info->cols);
    expect_partition(info);
    scratch_release(mark);
}

matrix expect_compressed(model *m)
{
    if (!build(m))
        return (matrix){0};
    const matrix h = expanded(m);
    const double tolerance = m->options.tolerance ? m->options.tolerance : 1e-4,
                 error = relative_error(h, m->a);
    if (expect(error <= tolerance, "the error is %.3g, for a tolerance of %g", error, tolerance))
        expect_description(m, frobenius_norm(h), tolerance);
    return h;
}

void add_slow_test(const char *name, test_function *run)
{
    if (settings.device == ON_GUARDED)
        add_typed(NULL, "hmatrix", name, SHEAF_C128, run);
    else
        add_for_types("hmatrix", name, run);
}

void add_hmatrix_tests(void)
{
    add_hmatrix_accuracy_tests();
    add_hmatrix_product_tests();
    add_hmatrix_import_tests();
    add_hmatrix_solve_tests();
    if (settings.small)
        return;
    add_hmatrix_case_tests();
    add_hmatrix_point_tests();
    add_hmatrix_callback_tests();
    add_hmatrix_forward_tests();
    add_hmatrix_resource_tests();
    add_hmatrix_argument_tests();
}
