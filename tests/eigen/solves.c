/* Values and vectors in two stages. A band takes that way at any order, so small ones serve for most cases.
 */
#include "eigen/problems.h"
#include "support/published.h"

static const matrix FROM_LAPACK = {0};

static answer try_question(const test *self, random_state *rng, const char *kind, question q, matrix due)
{
    name_case("%s, %s of order %d, %d diagonals, values %d to %d, vectors %d, %d contexts", self->name, kind,
              q.a.rows, q.diagonals, q.first, q.end, q.wants_vectors, q.contexts);
    const answer got = ask(self, rng, q);
    expect_answer(self, q, got, due);
    return got;
}

static void try_both_ways(const test *self, random_state *rng, const char *kind, matrix a, int diagonals,
                          int contexts, matrix due)
{
    scratch_block *mark = scratch_mark();
    for (int vectors = 0; vectors < 2; vectors++)
        try_question(self, rng, kind, (question){a, diagonals, 0, a.rows, vectors, contexts}, due);
    scratch_release(mark);
}

static matrix draw_hermitian(const test *self, random_state *rng, flavour kind, int n)
{
    return sample_hermitian((recipe){self->type, kind, draw(rng)}, n);
}

/* On both sides of whole panels, blocks of sweeps and leaves. */
static void orders(const test *self)
{
    static const int sides[] = {67, 1, 2, 0, 3, 31, 32, 33, 34, 63, 64, 65, 66, 97, 129, 130, 200, 321};
    random_state rng = random_state_for(self);
    for (int k = 0; k < (settings.tiny ? 1 : settings.small ? 8 : LENGTH(sides)); k++)
        try_both_ways(self, &rng, "dense", draw_hermitian(self, &rng, ORDINARY, sides[k]), DENSE, 1,
                      FROM_LAPACK);
}

static void bands(const test *self)
{
    static const int widths[] = {0, 1, 2, 7, 31, 32, 33, 50, 140}, sides[] = {1, 2, 20, 70, 133};
    random_state rng = random_state_for(self);
    for (int k = 0; k < (settings.small ? 1 : 3) * LENGTH(widths) * settings.rounds; k++) {
        const int diagonals = widths[k % LENGTH(widths)];
        const matrix a = cut_to_band(draw_hermitian(self, &rng, ORDINARY, DRAW_FROM(&rng, sides)), diagonals);
        try_both_ways(self, &rng, "a band", a, diagonals, 0, FROM_LAPACK);
    }
}

static void try_kinds(const test *self, int least_order)
{
    static const flavour kinds[] = {TIED,           ENORMOUS,      MINUTE,         SUBNORMAL,    GRADED,
                                    DEFICIENT,      NEAR_OVERFLOW, NEAR_UNDERFLOW, ZERO_COLUMNS, ALL_ZERO,
                                    SCALED_COLUMNS, CLUSTERED,     REPEATED,       WILKINSON,    GLUED,
                                    HOLLOW,         HOLED,         ONES,           DUST};
    random_state rng = random_state_for(self);
    for (int k = 0; k < LENGTH(kinds) * settings.rounds; k++) {
        const flavour kind = kinds[k % LENGTH(kinds)];
        try_both_ways(self, &rng, flavour_names[kind],
                      draw_hermitian(self, &rng, kind, least_order + draw_below(&rng, 100)), DENSE, 1,
                      FROM_LAPACK);
    }
}

static void matrix_kinds(const test *self)
{
    try_kinds(self, 70);
}

/* A GPU gives these orders to cuSOLVER, and a CPU takes them in one stage on the BLAS. */
static void vendor_kinds(const test *self)
{
    try_kinds(self, settings.device == ON_CUDA ? 256 : 385);
}

/* Small matrices are solved whole, and large ones only for the range. */
static void ranges(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < (settings.small ? 4 : 14) * settings.rounds; round++) {
        scratch_block *mark = scratch_mark();
        const int n = round % 7 == 6 ? 390 : 1 + draw_below(&rng, 150), first = draw_below(&rng, n + 1);
        const int end = first + draw_below(&rng, n - first + 1), diagonals = round % 7 == 1 ? 9 : DENSE;
        const matrix a =
            cut_to_band(draw_hermitian(self, &rng, round % 3 ? ORDINARY : REPEATED, n), diagonals);
        try_question(self, &rng, "a range", (question){a, diagonals, first, end, round % 4 != 3, 0},
                     FROM_LAPACK);
        scratch_release(mark);
    }
}

static void contexts(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < (settings.small ? 2 : 9) * settings.rounds; round++) {
        scratch_block *mark = scratch_mark();
        const int n = round == 4 ? 2 : 71 + draw_below(&rng, 100), first = round % 2 * draw_below(&rng, n);
        const question q = {draw_hermitian(self, &rng, round % 2 ? ORDINARY : CLUSTERED, n),
                            DENSE,
                            first,
                            n,
                            round != 7,
                            MOST_CONTEXTS - round % MOST_CONTEXTS};
        try_question(self, &rng, "spread", q, FROM_LAPACK);
        scratch_release(mark);
    }
}

static void failures(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < 9; round++) {
        const int n = round % 3 ? 75 : settings.small ? 130 : 400, diagonals = round % 3 == 1 ? 5 : DENSE;
        const matrix a = cut_to_band(draw_hermitian(self, &rng, ORDINARY, n), diagonals);
        const double most = is_single(self->type) ? 0x1p127 : 0x1p1023;
        *at(a, 40, 41) = *at(a, 41, 40) = round < 3 ? NAN : round < 6 ? INFINITY : most;
        *at(a, 40, 40) = *at(a, 41, 41) = round < 6 ? 1 : 1.5 * most; /* a value overflows */
        name_case("%s, round %d", self->name, round);
        const answer got =
            ask(self, &rng, (question){a, diagonals, 0, n, round != 4, round % 3 == 2 ? 2 : 0});
        expect(got.info == SHEAF_INFO_NOT_FINITE && all_nan(got.values) && all_nan(got.vectors),
               "info is %d, or the results are not NaN", got.info);
    }
}

static void second_difference(const test *self)
{
    const int n = settings.small ? 100 : 500;
    random_state rng = random_state_for(self);
    const matrix a = scaled(identity(n), 2), due = zeros(n, 1);
    for (int j = 0; j < n; j++) {
        due.values[j] = 2 - 2 * cos((j + 1) * acos(-1) / (n + 1));
        if (j)
            *at(a, j, j - 1) = *at(a, j - 1, j) = -1;
    }
    try_both_ways(self, &rng, "a band", a, 1, 0, due);
    try_both_ways(self, &rng, "dense", a, DENSE, 0, due);
}

static matrix disguised(sheaf_type type, random_state *rng, matrix a)
{
    const matrix v = sample_entries((recipe){type, ORDINARY, draw(rng)}, a.rows, a.cols, 1),
                 t = lapack_geqrt(v);
    const matrix tau = zeros(a.rows, 1);
    for (int j = 0; j < a.rows; j++)
        tau.values[j] = *at(t, j % SHEAF_QR_BLOCK, j);
    const matrix b = lapack_unmqr(SHEAF_RIGHT, SHEAF_CONJ_TRANS, v, tau,
                                  lapack_unmqr(SHEAF_LEFT, SHEAF_NO_TRANS, v, tau, a));
    for (int j = 0; j < a.cols; j++)
        for (int i = j; i < a.rows; i++)
            *at(b, j, i) = i == j ? creal(*at(b, i, j)) : conj(*at(b, i, j));
    round_to(type, b);
    return b;
}

static void try_published(const test *self, int first, int end)
{
    random_state rng = random_state_for(self);
    for (int i = first; i < end; i++) {
        scratch_block *mark = scratch_mark();
        const published_matrix p = read_published(i);
        if (p.a.rows <= 200 || self->type == SHEAF_F64) {
            try_both_ways(self, &rng, p.name, disguised(self->type, &rng, p.a), DENSE, 1, p.values);
            round_to(self->type, p.a);
            try_both_ways(self, &rng, p.name, p.a, 1, 0, p.values);
        }
        scratch_release(mark);
    }
}

static void published(const test *self)
{
    try_published(self, 0, SMALL_PUBLISHED);
}

static void glued_wilkinson(const test *self)
{
    try_published(self, SMALL_PUBLISHED, ALL_PUBLISHED);
}

/* From order 2,048 on, the updates of several panels wait for each other. */
static void delayed_updates(const test *self)
{
    random_state rng = random_state_for(self);
    const int n = is_complex(self->type) ? 2083 : 3101;
    const question q = {draw_hermitian(self, &rng, ORDINARY, n), DENSE, n / 3, n / 3 + 70, true, 0};
    const answer got = ask(self, &rng, q);
    const matrix due = zeros(n, 1); /* the residual judges the values, and the other way their place */
    const answer alone = ask(self, &rng, (question){q.a, DENSE, 0, n, false, 0});
    for (int j = 0; j < n; j++)
        due.values[j] = alone.values.values[j];
    expect_answer(self, q, got, due);
}

/* sheaf_eigh and sheaf_eigh_range choose for each member, and may work in place. */
static void mixed_batch(const test *self)
{
    enum { COUNT = 5, FIRST = 2, END = 5 };
    static const int sides[COUNT] = {9, 420, 140, 391, 40};
    random_state rng = random_state_for(self);
    for (int whole = 0; whole < 2; whole++) {
        matrix a[COUNT], values[COUNT], vectors[COUNT], infos[COUNT];
        for (int i = 0; i < COUNT; i++) {
            a[i] = draw_hermitian(self, &rng, ORDINARY, sides[i]);
            vectors[i] = copy_of(a[i]);
            values[i] = zeros(whole ? sides[i] : END - FIRST, 1);
            infos[i] = filled(1, 1, 77);
        }
        const layout ragged = {OFFSETS, .ragged = true, .host_sizes = true};
        operand x[] = {{"a", .layout = ragged}, {"values", true, .layout = ragged}, {.name = "info"}};
        const matrix *const members[] = {vectors, values, infos};
        const sheaf_type types[] = {self->type, real_type(self->type), SHEAF_I32};
        for (int k = 0; k < LENGTH(x); k++)
            assert_true(operand_build(&x[k], self->ctx, types[k], SHEAF_DEVICE, members[k], COUNT) &&
                        operand_upload(&x[k], self->ctx));
        const sheaf_batch columns = sheaf_batch_view(x[0].batch, 0, 0, 1000, END - FIRST);
        expect_ok(self->ctx, whole ? sheaf_eigh(self->ctx, SHEAF_LOWER, &x[0].batch, &x[1].batch, &x[0].batch,
                                                x[2].batch.values)
                                   : sheaf_eigh_range(self->ctx, SHEAF_UPPER, &x[0].batch, FIRST, END,
                                                      &x[1].batch, &columns, x[2].batch.values));
        for (int k = 0; k < LENGTH(x); k++) {
            operand_fetch(&x[k], self->ctx, members[k]);
            operand_free(&x[k], self->ctx);
        }
        for (int i = 0; i < COUNT; i++) {
            name_case("%s, whole %d, member %d", self->name, whole, i);
            const question q = {a[i], DENSE, whole ? 0 : FIRST, whole ? sides[i] : END, true, 0};
            vectors[i].cols = q.end - q.first;
            expect_answer(self, q, (answer){true, (int)creal(infos[i].values[0]), values[i], vectors[i]},
                          FROM_LAPACK);
        }
    }
}

static void same_bits_again(const test *self)
{
    random_state rng = random_state_for(self);
    const question q = {draw_hermitian(self, &rng, ORDINARY, 600), DENSE, 0, 90, true, 0};
    expect_ok(self->ctx, sheaf_set_threads(self->ctx, 1));
    const answer first = ask(self, &rng, q);
    expect_ok(self->ctx, sheaf_set_threads(self->ctx, 3));
    const answer again = ask(self, &rng, q);
    expect(!first.info && same_bits(first.values, again.values) && same_bits(first.vectors, again.vectors),
           "the bits differ");
}

void add_eigen_solve_tests(void)
{
    add_for_types("eigen", "orders", orders);
    if (settings.tiny)
        return;
    add_for_types("eigen", "bands", bands);
    add_for_types("eigen", "ranges", ranges);
    add_for_types("eigen", "contexts", contexts);
    add_for_types("eigen", "failures", failures);
    add_for_types("eigen", "second-difference", second_difference);
    if (settings.small)
        return;
    add_for_types("eigen", "matrix-kinds", matrix_kinds);
    if (settings.device == ON_CUDA)
        add_for_types("eigen", "vendor-kinds", vendor_kinds);
    else if (settings.device == ON_CPU)
        add_typed(NULL, "eigen", "vendor-kinds", SHEAF_C64, vendor_kinds);
    add_for_types("eigen", "published", published);
    add_for_types("eigen", "mixed-batch", mixed_batch);
    add_for_types("eigen", "same-bits-again", same_bits_again);
    add_for_types("huge", "delayed-updates", delayed_updates);
    add_typed(NULL, "huge", "glued-wilkinson", SHEAF_F64, glued_wilkinson);
}
