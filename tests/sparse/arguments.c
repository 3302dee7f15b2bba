/* What is refused, and in which words. */
#include "sparse/model.h"

#include <stdio.h>
#include <string.h>

enum { STARTS = 1, ROW_INDICES, COL_INDICES, LENGTHS };

/* 5×7, with rows of 2, 0, 3, 1 and 2 entries. */
static listing example(void)
{
    static const int positions[][2] = {{0, 0}, {0, 4}, {2, 1}, {2, 2}, {2, 6}, {3, 3}, {4, 0}, {4, 5}};
    listing l = with_room((listing){SHEAF_F64, 5, .cols = 7}, LENGTH(positions));
    for (int s = 0; s < LENGTH(positions); s++)
        add_entry(&l, positions[s][0], positions[s][1], s + 1);
    return l;
}

static sheaf_batch vector_on_device(void *values, int rows)
{
    sheaf_batch x = sheaf_batch_strided(SHEAF_F64, values, rows, 1, 1);
    x.memory = SHEAF_DEVICE;
    return x;
}

static sheaf_status multiply(sheaf_context *ctx, const sheaf_sparse *a, sheaf_batch x, sheaf_batch y)
{
    return sheaf_sparse_multiply(ctx, SHEAF_NO_TRANS, sheaf_real(1), a, &x, sheaf_real(0), &y);
}

static void refused(sheaf_context *ctx, sheaf_status status, const char *words)
{
    expect_error(ctx, status, SHEAF_BAD_ARGUMENT, words);
}

/* Every call that reads the matrix objects alike, and leaves its result alone. */
static void refused_by_all(sheaf_context *ctx, sheaf_sparse a, const char *words)
{
    double *vectors = to_device(ctx, NULL, 12 * sizeof *vectors);
    sheaf_sparse c = {.rows = 77};
    sheaf_sparse_plan *plan = NULL;
    refused(ctx, multiply(ctx, &a, vector_on_device(vectors, 7), vector_on_device(vectors + 7, 5)), words);
    refused(ctx, sheaf_sparse_convert(ctx, &a, NULL, &c), words);
    refused(ctx, sheaf_sparse_plan_sum(ctx, &a, &a, &c, &plan), words);
    if (!strstr(words, "values")) /* which this plan does not read */
        refused(ctx, sheaf_sparse_plan_multiply(ctx, SHEAF_TRANS, &a, NULL, &plan), words);
    refused(ctx, combine(ctx, (pairing){false, 1, 1}, NULL, &a, &a, &c), words);
    refused(ctx, sheaf_sparse_check(ctx, &a), words);
    expect(c.rows == 77 && !c.storage && !plan, "a failed call has a result");
    expect_ok(ctx, sheaf_free(ctx, vectors));
}

/* All numbers count from 0. Slices and squares have 2 rows. */
typedef struct fault {
    sheaf_format format;
    int array, place;
    int64_t value, least, most;
} fault;

static void expect_named(sheaf_context *ctx, random_state *rng, fault f, int bits, int base)
{
    static const char *const names[] = {"", "starts", "row_indices", "col_indices", "lengths"};
    form kind = plain_form(f.format);
    kind.options.index_bits = bits;
    kind.options.base = base;
    kind.options.block = 2;
    kind.options.with_lengths = f.array == LENGTHS;
    sheaf_sparse host = encoded(example(), kind);
    const long long shift = f.array == LENGTHS ? 0 : base;
    void *array = *array_at(&host, f.array);
    set_index(&host, array, (int64_t)bytes_of(&host, f.array) * 8 / bits - 1,
              -9); /* only the first is named */
    set_index(&host, array, f.place, f.value + shift);
    char words[128];
    const int length = snprintf(words, sizeof words, "a.%s[%d] is %lld, but must be %lld", names[f.array],
                                f.place, f.value + shift, f.least + shift);
    snprintf(words + length, sizeof words - length, f.least == f.most ? "," : " to %lld", f.most + shift);
    name_case("%s", form_name(kind));
    placed a = place(ctx, host, rng);
    refused_by_all(ctx, a.matrix, words);
    unplace(ctx, &a, false);
}

static void bad_indices(const test *self)
{
    static const fault faults[] = {
        {SHEAF_CSR, STARTS, 0, 1, 0, 0},        {SHEAF_CSR, STARTS, 0, -1, 0, 0},
        {SHEAF_CSR, STARTS, 2, 1, 2, 8},        {SHEAF_CSR, STARTS, 3, 9, 2, 8},
        {SHEAF_CSR, STARTS, 5, 7, 8, 8},        {SHEAF_CSR, STARTS, 5, 9, 8, 8},
        {SHEAF_CSR, COL_INDICES, 3, 7, 0, 6},   {SHEAF_CSR, COL_INDICES, 0, -1, 0, 6},
        {SHEAF_CSC, STARTS, 7, 7, 8, 8},        {SHEAF_CSC, ROW_INDICES, 2, 5, 0, 4},
        {SHEAF_COO, ROW_INDICES, 7, -1, 0, 4},  {SHEAF_COO, COL_INDICES, 4, 7, 0, 6},
        {SHEAF_ELL, COL_INDICES, 1, -2, -1, 6}, {SHEAF_ELL, COL_INDICES, 5, 7, -1, 6},
        {SHEAF_ELL, LENGTHS, 2, 4, 0, 3},       {SHEAF_ELL, LENGTHS, 0, -1, 0, 3},
        {SHEAF_SELL, STARTS, 1, 3, 0, 14},      {SHEAF_SELL, COL_INDICES, 10, 7, -1, 6},
        {SHEAF_BCSR, STARTS, 3, 8, 7, 7},       {SHEAF_BCSR, COL_INDICES, 1, 4, 0, 3}};
    random_state rng = random_state_for(self);
    for (int i = 0; i < 2 * LENGTH(faults); i++)
        expect_named(self->ctx, &rng, faults[i / 2], 32 << draw_below(&rng, 2), i % 2);
    expect_named(self->ctx, &rng, (fault){SHEAF_CSR, COL_INDICES, 2, (1LL << 32) + 1, 0, 6}, 64, 0);
}

/* Neighbours are swapped, or made equal. */
static void known_order(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 9; turn++) {
        const listing l = example();
        const sheaf_format format = turn / 3;
        const int first = format == SHEAF_CSC ? 0 : 3, second = format == SHEAF_CSC ? 6 : 4;
        const entry own = l.entries[first];
        if (turn % 3 == 1)
            l.entries[first] = l.entries[second];
        if (turn % 3)
            l.entries[second] = own;
        placed a = place(self->ctx, encoded(l, plain_form(format)), &rng);
        a.matrix.known = SHEAF_CHECKED | SHEAF_SORTED;
        expect_ok(self->ctx, sheaf_sparse_check(self->ctx, &a.matrix));
        expect(a.matrix.known ==
                   (SHEAF_CHECKED | (turn % 3 ? 0 : SHEAF_SORTED) | (format == SHEAF_COO ? 0 : SHEAF_EVEN)),
               "known is %d in turn %d", a.matrix.known, turn);
        unplace(self->ctx, &a, false);
    }
}

#define REFUSED_WITH(change, words)                                                                          \
    do {                                                                                                     \
        sheaf_sparse a = good.matrix;                                                                        \
        change;                                                                                              \
        refused_by_all(ctx, a, words);                                                                       \
    } while (0)

static void bad_descriptors(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    const sheaf_sparse host = encoded(example(), plain_form(SHEAF_CSR));
    placed good = place(ctx, host, &rng);
    REFUSED_WITH(a.type = SHEAF_I32, "type");
    REFUSED_WITH(a.format = 7, "a.format is 7");
    REFUSED_WITH(a.memory = 2, "a.memory is 2");
    REFUSED_WITH(a.order = 2, "a.order is 2");
    REFUSED_WITH(a.index_bits = 16, "a.index_bits is 16");
    REFUSED_WITH(a.base = 2, "a.base is 2");
    REFUSED_WITH(a.known = 8, "a.known is 8");
    REFUSED_WITH(a.rows = -1, "a.rows is -1");
    REFUSED_WITH(a.cols = 1LL << 31, "a.cols is 2147483648");
    REFUSED_WITH(a.entries = INT64_MAX, "a.entries is 9223372036854775807");
    REFUSED_WITH(a.count = -1, "a.count is -1");
    REFUSED_WITH((a.count = 2, a.stride = 7), "a.stride is 7");
    REFUSED_WITH((a.count = 2, a.stride = INT64_MAX), "too large");
    REFUSED_WITH(a.reserved[7] = 1, "a.reserved");
    REFUSED_WITH(a.format = SHEAF_SELL, "a.block is 0");
    REFUSED_WITH((a.format = SHEAF_BCSR, a.block = 3), "no multiple");
    REFUSED_WITH((a.format = SHEAF_ELL, a.width = 2), "call for 10");
    REFUSED_WITH(a.format = SHEAF_DENSE, "call for 35");
    REFUSED_WITH(a.format = SHEAF_COO, "a.row_indices is NULL");
    REFUSED_WITH(a.values = NULL, "a.values is NULL");
    REFUSED_WITH(a.starts = NULL, "a.starts is NULL");
    REFUSED_WITH(a.col_indices = (char *)a.col_indices + 2, "a.col_indices is not aligned");
    if (settings.device != ON_CPU)
        REFUSED_WITH(a = host, "transfer it");
    if (settings.device == ON_GUARDED) /* some GPUs can read any host memory */
        REFUSED_WITH(a.values = host.values, "a.values is not in");
    unplace(ctx, &good, false);
}

static void bad_conversions(const test *self)
{
    static const struct {
        sheaf_conversion options;
        const char *words;
    } cases[] = {{{.format = 7}, "options.format"},
                 {{.trans = 1}, "options.trans"},
                 {{.part = 6}, "options.part"},
                 {{.order = 2}, "options.order"},
                 {{.index_bits = 8}, "options.index_bits"},
                 {{.base = -1}, "options.base"},
                 {{.block = 1025}, "options.block"},
                 {{.alignment = -1}, "options.alignment"},
                 {{.most_bytes = -1}, "options.most_bytes"}};
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    placed a = place(ctx, encoded(example(), plain_form(SHEAF_CSR)), &rng);
    sheaf_sparse c;
    for (int i = 0; i < LENGTH(cases); i++) {
        sheaf_conversion options = cases[i].options;
        options.size = sizeof options;
        refused(ctx, sheaf_sparse_convert(ctx, &a.matrix, &options, &c), cases[i].words);
    }
    refused(ctx, sheaf_sparse_convert(ctx, &a.matrix, &(sheaf_conversion){0}, &c), "size");
    refused(ctx, sheaf_sparse_convert(ctx, NULL, NULL, &c), "a is NULL");
    refused(ctx, sheaf_sparse_convert(ctx, &a.matrix, NULL, NULL), "result is NULL");
    refused(ctx, sheaf_sparse_transfer(ctx, &a.matrix, 2, &c), "memory");
    refused(ctx, sheaf_sparse_transfer(ctx, &a.matrix, SHEAF_HOST, NULL), "copy is NULL");
    expect(sheaf_sparse_convert(NULL, &a.matrix, NULL, &c) == SHEAF_BAD_ARGUMENT, "no context is accepted");
    expect_ok(ctx, sheaf_sparse_free(ctx, NULL));
    expect_ok(ctx, sheaf_sparse_free(ctx, &a.matrix)); /* the arrays stay the caller's */
    unplace(ctx, &a, false);
}

static void bad_vectors(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    form pair = plain_form(SHEAF_CSR);
    pair.members = 2;
    placed p = place(ctx, encoded(example(), pair), &rng);
    double *vectors = to_device(ctx, scratch(32 * sizeof *vectors), 32 * sizeof *vectors);
    const sheaf_batch x = vector_on_device(vectors, 7), y = vector_on_device(vectors + 16, 5);
    const sheaf_scalar one = sheaf_real(1);
    sheaf_sparse *a = &p.matrix;
    refused(ctx, multiply(ctx, a, x, y), "a.count is 2");
    a->count = 1;
    refused(ctx, multiply(ctx, a, y, x), "x has 5 rows, but a has 7 columns");
    refused(ctx, multiply(ctx, a, x, vector_on_device(y.values, 6)), "y has 6 rows, but a has 5 rows");
    refused(ctx, sheaf_sparse_multiply(ctx, SHEAF_TRANS, one, a, &x, one, &y),
            "x has 7 rows, but a has 5 rows");
    refused(ctx, sheaf_sparse_multiply(ctx, 0, one, a, &x, one, &y), "trans");
    refused(ctx, sheaf_sparse_multiply(ctx, SHEAF_NO_TRANS, scalar_of(I), a, &x, one, &y), "alpha");
    refused(ctx, sheaf_sparse_multiply(ctx, SHEAF_NO_TRANS, one, a, NULL, one, &y), "x is NULL");
    refused(ctx, multiply(ctx, a, x, vector_on_device((double *)a->values + 3, 5)), "overlaps a.values");
    sheaf_batch wide = y;
    wide.cols = 2;
    refused(ctx, multiply(ctx, a, x, wide), "columns");
    const sheaf_operator op = sheaf_sparse_operator(a);
    refused(ctx, op.apply(op.user, ctx, x.values, y.values), "square");
    expect_ok(ctx, sheaf_free(ctx, vectors));
    unplace(ctx, &p, false);
}

static void bad_pairs(const test *self)
{
    sheaf_context *ctx = self->ctx, *other = NULL;
    random_state rng = random_state_for(self);
    const pairing sum = {false, 1, 1};
    placed p = place(ctx, encoded(example(), plain_form(SHEAF_CSR)), &rng);
    sheaf_sparse *a = &p.matrix, b = *a, c;
    sheaf_sparse_plan *plan = NULL;
    refused(ctx, sheaf_sparse_product(ctx, NULL, a, a, &c), "a is 5 by 7, and b is 5 by 7");
    refused(ctx, combine(ctx, (pairing){false, 1, I}, NULL, a, a, &c), "beta is complex");
    refused(ctx, combine(ctx, sum, NULL, a, NULL, &c), "b is NULL");
    refused(ctx, combine(ctx, sum, NULL, a, a, NULL), "c is NULL");
    refused(ctx, sheaf_sparse_plan_sum(ctx, a, a, &c, NULL), "plan is NULL");
    b.cols = 8;
    refused(ctx, combine(ctx, sum, NULL, a, &b, &c), "b is 5 by 8");
    if (expect_ok(ctx, sheaf_sparse_plan_sum(ctx, a, a, &c, &plan))) {
        refused(ctx, combine(ctx, sum, plan, a, a, &c), "c.values is NULL");
        expect_ok(ctx, sheaf_sparse_allocate(ctx, &c));
        refused(ctx, sheaf_sparse_allocate(ctx, &c), "already");
        refused(ctx, combine(ctx, sum, plan, &b, &b, &c), "a's size or entries differ");
        b = sheaf_sparse_coo(SHEAF_F64, 7, 7, 0, NULL, NULL, NULL);
        b.memory = SHEAF_DEVICE;
        refused(ctx, sheaf_sparse_product(ctx, plan, a, &b, &c), "the plan is for a sum");
        if (expect(open_context(&other) == SHEAF_OK, "there is no second context"))
            refused(other, combine(other, sum, plan, &b, &b, &c), "another context");
        b = c;
        b.values = a->values;
        refused(ctx, combine(ctx, sum, plan, a, a, &b), "c is an output, but overlaps a.values");
        c.entries--;
        refused(ctx, combine(ctx, sum, plan, a, a, &c), "its 8 entries");
        expect_ok(ctx, sheaf_sparse_free(ctx, &c));
    }
    sheaf_destroy(other);
    sheaf_sparse_plan_destroy(plan);
    unplace(ctx, &p, false);
}

/* One full row of 50,000 makes ELL 50,000² entries of 12 bytes. */
static void blow_ups(const test *self)
{
    enum { ORDER = 50000 };
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    listing l = with_room((listing){SHEAF_F64, ORDER, .cols = ORDER}, ORDER);
    for (int j = 0; j < ORDER; j++)
        add_entry(&l, 7, j, 1);
    placed a = place(ctx, encoded(l, plain_form(SHEAF_COO)), &rng);
    sheaf_sparse c = {0};
    sheaf_conversion o = {sizeof o, .format = SHEAF_ELL};
    expect_error(ctx, sheaf_sparse_convert(ctx, &a.matrix, &o, &c), SHEAF_NO_MEMORY,
                 "needs 30000000000 bytes");
    o = (sheaf_conversion){sizeof o, SHEAF_SELL, .block = 1024};
    expect_error(ctx, sheaf_sparse_convert(ctx, &a.matrix, &o, &c), SHEAF_NO_MEMORY, "needs 614400200 bytes");
    o.format = SHEAF_BCSR;
    expect_error(ctx, sheaf_sparse_convert(ctx, &a.matrix, &o, &c), SHEAF_NO_MEMORY, "needs 411042188 bytes");
    o = (sheaf_conversion){sizeof o, SHEAF_COO, .most_bytes = 16 * ORDER - 1};
    expect_error(ctx, sheaf_sparse_convert(ctx, &a.matrix, &o, &c), SHEAF_NO_MEMORY, "needs 800000 bytes");
    o.most_bytes++;
    expect_ok(ctx, sheaf_sparse_convert(ctx, &a.matrix, &o, &c));
    expect_ok(ctx, sheaf_sparse_free(ctx, &c));
    a.matrix.rows = a.matrix.cols = INT32_MAX;
    o = (sheaf_conversion){sizeof o, .format = SHEAF_DENSE};
    expect_error(ctx, sheaf_sparse_convert(ctx, &a.matrix, &o, &c), SHEAF_NO_MEMORY,
                 "4611686014132420609 entries");
    unplace(ctx, &a, false);
}

static void failed_allocate(const test *self)
{
    sheaf_sparse a = sheaf_sparse_csr(SHEAF_F64, 9, 9, 1LL << 50, NULL, NULL, NULL);
    a.known = SHEAF_CHECKED;
    refused(self->ctx, sheaf_sparse_allocate(self->ctx, &a), "32-bit");
    a.index_bits = 64;
    expect_error(self->ctx, sheaf_sparse_allocate(self->ctx, &a), SHEAF_NO_MEMORY,
                 "1125899906842624 entries");
    expect(a.known == SHEAF_CHECKED && !a.storage && !a.values, "the descriptor has changed");
}

static void outer_product(const test *self)
{
    enum { ORDER = 46341 };
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    listing l = with_room((listing){SHEAF_F64, ORDER, .cols = 1}, ORDER);
    for (int i = 0; i < ORDER; i++)
        add_entry(&l, i, 0, 1);
    placed a = place(ctx, encoded(l, plain_form(SHEAF_CSR)), &rng),
           b = place(ctx, encoded(flipped(l, SHEAF_TRANS), plain_form(SHEAF_CSR)), &rng);
    sheaf_sparse c;
    sheaf_sparse_plan *plan = NULL;
    refused(ctx, sheaf_sparse_product(ctx, NULL, &a.matrix, &b.matrix, &c), "2147488281 entries");
    if (expect_ok(ctx, sheaf_sparse_plan_product(ctx, &a.matrix, &b.matrix, &c, &plan)) &&
        expect(c.entries == 2147488281, "it counts %lld entries", (long long)c.entries))
        refused(ctx, sheaf_sparse_product(ctx, plan, &a.matrix, &b.matrix, &c), "set index_bits to 64");
    sheaf_sparse_plan_destroy(plan);
    unplace(ctx, &a, false);
    unplace(ctx, &b, false);
}

void add_sparse_argument_tests(void)
{
    add_sparse_case("bad-indices", bad_indices);
    add_sparse_case("known-order", known_order);
    add_sparse_case("bad-descriptors", bad_descriptors);
    add_sparse_case("bad-conversions", bad_conversions);
    add_sparse_case("bad-vectors", bad_vectors);
    add_sparse_case("bad-pairs", bad_pairs);
    add_sparse_case("blow-ups", blow_ups);
    add_sparse_case("failed-allocate", failed_allocate);
    add_sparse_case("outer-product", outer_product);
}
