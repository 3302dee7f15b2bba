/* Sums of many terms. Terms that are alike round the same way, so a plain sum of them loses a digit for each
 * digit of its length. */
#include "support/placed.h"
#include "support/trial.h"

enum { CONSTANT_TERMS, RISING_TERMS, RANDOM_TERMS, KINDS };

/* The columns of rising terms are those of Vandermonde's matrix on [0, 1]. */
static matrix tall_matrix(const test *self, random_state *rng, int kind, int rows, int cols)
{
    const matrix a = kind == RANDOM_TERMS ? positive_entries(self->type, rng, rows, cols) : zeros(rows, cols);
    const number unit = is_complex(self->type) ? 0.8 + 0.6 * I : 1;
    for (int j = 0; j < cols && kind != RANDOM_TERMS; j++)
        for (int i = 0; i < rows; i++)
            *at(a, i, j) = kind == CONSTANT_TERMS ? 0.1 * (j + 1) * unit
                           : j                    ? *at(a, i, j - 1) * (i / (rows - 1.0))
                                                  : unit;
    round_to(self->type, a);
    return a;
}

typedef void matrix_test(const test *self, matrix a, sheaf_order order);

static void with_each_kind(const test *self, int rows, int cols, int first_kind, matrix_test *check)
{
    random_state rng = random_state_for(self);
    for (int kind = first_kind; kind < KINDS; kind++) {
        scratch_block *mark = scratch_mark();
        const matrix a = tall_matrix(self, &rng, kind, rows, cols);
        for (int by_rows = 0; by_rows <= 1; by_rows++) {
            name_case("%s, %dx%d of kind %d, by %s", self->name, rows, cols, kind,
                      by_rows ? "rows" : "columns");
            check(self, a, by_rows ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR);
            literals_free(self->ctx);
        }
        scratch_release(mark);
    }
}

static int many_rows(void)
{
    return settings.small ? 20011 : 200003;
}

static void check_products(const test *self, matrix a, sheaf_order order)
{
    sheaf_context *ctx = self->ctx;
    const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
    const matrix due = exact_inner_products(a, a);
    const sheaf_batch tall = placed(self, self->type, a, order),
                      c = placed(self, self->type, zeros(a.cols, a.cols), order);
    expect_ok(ctx, sheaf_herk(ctx, SHEAF_LOWER, SHEAF_CONJ_TRANS, 1, &tall, 0, &c));
    expect_near(self, "herk", read_back(self, &c),
                triangle_of(due, a.cols, a.cols, SHEAF_LOWER, SHEAF_NON_UNIT), 2 * RATIO_LIMIT);
    expect_ok(ctx, sheaf_gemm(ctx, SHEAF_CONJ_TRANS, SHEAF_NO_TRANS, one, &tall, &tall, zero, &c));
    expect_near(self, "gemm", read_back(self, &c), due, 2 * RATIO_LIMIT);

    const sheaf_batch x = placed(self, self->type, block_of(a, 0, 1, a.rows, 1), order),
                      y = placed(self, self->type, zeros(a.cols, 1), order);
    expect_ok(ctx, sheaf_gemv(ctx, SHEAF_CONJ_TRANS, one, &tall, &x, 1, zero, &y, 1));
    expect_near(self, "gemv", read_back(self, &y), block_of(due, 0, 1, a.cols, 1), RATIO_LIMIT);
}

static void products(const test *self)
{
    with_each_kind(self, 3 * many_rows(), 2, CONSTANT_TERMS, check_products);
}

static void expect_norm(const test *self, sheaf_norm_kind kind, const sheaf_batch *a, double due)
{
    const sheaf_batch norms = literal_array(self, real_type(self->type), 1);
    expect_ok(self->ctx, sheaf_norm(self->ctx, kind, a, norms.values));
    expect_entries(self, kind == SHEAF_NORM_FROBENIUS ? "the Frobenius norm" : "the largest sum", &norms,
                   NUMBERS(due), 16);
}

static void check_norms(const test *self, matrix a, sheaf_order order)
{
    const matrix moduli = copy_of(a), all = {a.rows * a.cols, 1, a.values};
    for (size_t e = 0; e < element_count(a); e++)
        moduli.values[e] = sqrt(creal(a.values[e] * conj(a.values[e])));
    const double largest_sum = norm(exact_inner_products(filled(a.rows, 1, 1), moduli)),
                 length = sqrt(creal(*exact_inner_products(all, all).values)),
                 tiny = is_single(self->type) ? 0x1p-80 : 0x1p-600;
    const sheaf_batch tall = placed(self, self->type, a, order),
                      wide = placed(self, self->type, transformed(a, SHEAF_TRANS), order),
                      minute = placed(self, self->type, scaled(a, tiny), order);
    expect_norm(self, SHEAF_NORM_ONE, &tall, largest_sum);
    expect_norm(self, SHEAF_NORM_INFINITY, &wide, largest_sum);
    expect_norm(self, SHEAF_NORM_FROBENIUS, &tall, length);
    expect_norm(self, SHEAF_NORM_FROBENIUS, &minute, length * tiny);
}

static void matrix_norms(const test *self)
{
    with_each_kind(self, many_rows(), 2, CONSTANT_TERMS, check_norms);
}

/* `pivots` is NULL for plain QR. */
static void expect_factors(const test *self, matrix a, const sheaf_batch *factors, const sheaf_batch *tau,
                           const sheaf_batch *pivots, double units)
{
    const matrix r = triangle_of(read_back(self, factors), a.cols, a.cols, SHEAF_UPPER, SHEAF_NON_UNIT);
    expect_ok(self->ctx, sheaf_orgqr(self->ctx, factors, tau, NULL, factors));
    const matrix q = read_back(self, factors), ordered = copy_of(a),
                 places = pivots ? read_back(self, pivots) : a;
    for (int j = 0; pivots && j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            *at(ordered, i, j) = *at(a, i, integer_at(places, j) - 1);
    expect_near(self, "Qᴴ·Q", exact_inner_products(q, q), identity(a.cols), units);
    expect_near(self, "Q·R", product(q, r), ordered, units);
}

static void expect_plain_qr(const test *self, matrix a, sheaf_order order, double units)
{
    const sheaf_batch factors = placed(self, self->type, a, order),
                      tau = placed(self, self->type, zeros(a.cols, 1), order);
    expect_ok(self->ctx, sheaf_geqrf(self->ctx, &factors, &tau));
    expect_factors(self, a, &factors, &tau, NULL, units);
}

static void check_qr(const test *self, matrix a, sheaf_order order)
{
    expect_plain_qr(self, a, order, RATIO_LIMIT);
    const sheaf_batch factors = placed(self, self->type, a, order),
                      tau = placed(self, self->type, zeros(a.cols, 1), order);
    const sheaf_batch pivots = literal(self, SHEAF_I32, a.cols, 1, 1, NULL),
                      ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_geqp3(self->ctx, &factors, &pivots, &tau, 0, ranks.values, info.values));
    expect_factors(self, a, &factors, &tau, &pivots, RATIO_LIMIT);
}

/* A constant column, and others that are not. */
static void check_qr_with_intercept(const test *self, matrix a, sheaf_order order)
{
    for (int i = 0; i < a.rows; i++)
        *at(a, i, 0) = 0.3F;
    check_qr(self, a, order);
}

static void qr_factors(const test *self)
{
    with_each_kind(self, many_rows(), 3, RISING_TERMS, check_qr_with_intercept);
    with_each_kind(self, 2000, 50, RANDOM_TERMS, check_qr_with_intercept);
    with_each_kind(self, many_rows() / 20, 35, RANDOM_TERMS, check_qr_with_intercept);
}

static void check_svd(const test *self, matrix a, sheaf_order order)
{
    const bool wide = order == SHEAF_ROW_MAJOR;
    const matrix given = wide ? transformed(a, SHEAF_CONJ_TRANS) : a;
    const sheaf_batch batch = placed(self, self->type, given, order),
                      u = placed(self, self->type, zeros(given.rows, a.cols), order),
                      vh = placed(self, self->type, zeros(a.cols, given.cols), order),
                      values = literal(self, real_type(self->type), a.cols, 1, 1, NULL),
                      info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_svd(self->ctx, SHEAF_THIN, &batch, &values, &u, &vh, info.values));
    const matrix left = read_back(self, &u), right = transformed(read_back(self, &vh), SHEAF_CONJ_TRANS),
                 sigma = read_back(self, &values);
    const matrix longer = wide ? right : left, diagonal = zeros(a.cols, a.cols);
    for (int j = 0; j < a.cols; j++)
        *at(diagonal, j, j) = sigma.values[j];
    expect_near(self, "the long vectors' products", exact_inner_products(longer, longer), identity(a.cols),
                RATIO_LIMIT);
    expect_near(self, "Uᴴ·A·V", product(exact_inner_products(longer, a), wide ? left : right), diagonal,
                RATIO_LIMIT);
}

static void singular_values(const test *self)
{
    with_each_kind(self, many_rows(), 2, CONSTANT_TERMS, check_svd);
}

static void check_fit(const test *self, matrix a, sheaf_order order)
{
    const matrix x = filled(a.cols, 1, 3), b = product(a, x);
    round_to(self->type, b);
    expect_near(self, "x", fit_by_default(self, a, b, order).x, x, RATIO_LIMIT);
}

static void fits(const test *self)
{
    with_each_kind(self, many_rows(), 2, RISING_TERMS, check_fit);
}

static void ten_million_ones(const test *self)
{
    check_fit(self, filled(10000000, 1, 1), SHEAF_COLUMN_MAJOR);
}

static void vandermonde(const test *self)
{
    const double bound = 1e-6 / unit_roundoff(self->type), size_of_identity = 2;
    expect_plain_qr(self, tall_matrix(self, NULL, RISING_TERMS, 1000000, 4), SHEAF_ROW_MAJOR,
                    bound / size_of_identity);
}

/* The compensation must not turn an infinite sum into NaN. */
static void infinite_term(const test *self)
{
    const matrix a = filled(20000, 1, 1), ones = copy_of(a);
    *at(a, 700, 0) = INFINITY;
    const sheaf_batch column = placed(self, self->type, a, SHEAF_COLUMN_MAJOR),
                      x = placed(self, self->type, ones, SHEAF_COLUMN_MAJOR);
    const sheaf_batch sum = literal_array(self, self->type, 1);
    expect_ok(self->ctx, sheaf_gemm(self->ctx, SHEAF_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &column, &x,
                                    sheaf_real(0), &sum));
    expect_entries(self, "gemm", &sum, NUMBERS(INFINITY), 0);
    expect_ok(self->ctx,
              sheaf_gemv(self->ctx, SHEAF_TRANS, sheaf_real(-1), &column, &x, 1, sheaf_real(0), &sum, 1));
    expect_entries(self, "gemv", &sum, NUMBERS(-INFINITY), 0);
    expect_norm(self, SHEAF_NORM_ONE, &column, INFINITY);
    expect_norm(self, SHEAF_NORM_FROBENIUS, &column, INFINITY);
}

/* Long sums with any options and layout, also for a C of several blocks. Their bits do not depend on the
 * threads, nor those of small neighbours on them. */
static void long_terms(const test *self)
{
    static const shape deep[] = {{3, 5, 4097}, {1, 1, 20000}, {200, 7, 4200}, {66, 70, 4100}},
                       vectors[] = {{3, 16500, 0}, {16500, 3, 0}, {1100, 1030, 0}, {70, 4100, 0}},
                       updates[] = {{3, 16500, 0}, {1, 4097, 0}, {20, 5000, 0}, {70, 4100, 0}};
    random_state rng = random_state_for(self);
    const shape *shapes = self->operation == &gemm_operation   ? deep
                          : self->operation == &gemv_operation ? vectors
                                                               : updates;
    for (int i = 0; i < (settings.small ? 2 : 2 * LENGTH(deep)) * settings.rounds; i++) {
        const bool ragged = i % 2;
        trial t = trial_draw(self, &rng, ragged ? RAGGED : UNIFORM, 100, ragged ? 3 : 1 + (i < 4));
        if (!ragged)
            set_shapes(&t, shapes[i / 2 % LENGTH(deep)]);
        t.problems[0].shape = shapes[i / 2 % LENGTH(deep)];
        for (int s = 0; s < slot_count(t.operation); s++) {
            layout *l = &t.operands[s].layout;
            l->terse = false; /* a lone member must still be a ragged batch */
            l->own_lds = l->ragged;
        }
        if (expect_ok(t.ctx, sheaf_set_threads(t.ctx, 1)) && trial_run(&t)) {
            const problem *first = &t.problems[ragged];
            trial again = trial_like(&t, ragged ? 1 : t.count);
            again.problems[0] = *first;
            if (expect_ok(t.ctx, sheaf_set_threads(t.ctx, 3)) && trial_run(&again))
                expect_same_bits(&again, 0, first);
            trial_end(&again);
        }
        trial_end(&t);
    }
}

void add_long_sum_tests(void)
{
    add_for_types("long-sums", "products", products);
    add_for_types("long-sums", "norms", matrix_norms);
    add_for_types("long-sums", "factors", qr_factors);
    add_for_types("long-sums", "singular-values", singular_values);
    add_for_types("long-sums", "fits", fits);
    add_typed(NULL, "long-sums", "infinite-term", SHEAF_F32, infinite_term);
    add_for_operation(&gemm_operation, "long-terms", long_terms);
    add_for_operation(&gemv_operation, "long-terms", long_terms);
    add_for_operation(&syrk_operation, "long-terms", long_terms);
    add_for_operation(&herk_operation, "long-terms", long_terms);
    if (settings.small)
        return;
    add_typed(NULL, "long-sums", "ten-million-ones", SHEAF_F32, ten_million_ones);
    add_typed(NULL, "long-sums", "vandermonde", SHEAF_F32, vandermonde);
}
