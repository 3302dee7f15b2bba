/* Outputs that share memory with other operands are refused, and those that only interleave with them work.
 */
#include "support/literal.h"

#include <string.h>

enum { N = 3, COUNT = 4, ARENA = 1024, MIDDLE = ARENA / 2 };

static const sheaf_scalar ONE = {1, 0}, ZERO = {0, 0};

static sheaf_batch some_matrices(const test *self)
{
    return literal(self, self->type, N, N, COUNT, NUMBERS(4, 1, 0, 1, 4, 2, 0, 2, 4));
}

static void expect_overlap(const test *self, sheaf_status status, const char *words)
{
    expect_error(self->ctx, status, SHEAF_BAD_ARGUMENT, words);
}

static void refuse_aliases(const test *self, sheaf_batch a, const sheaf_batch *b)
{
    sheaf_context *ctx = self->ctx;
    int32_t *info = literal_array(self, SHEAF_I32, COUNT).values;
    const sheaf_batch values = literal(self, real_type(self->type), N, 1, COUNT, NULL),
                      column = sheaf_batch_view(a, 0, 0, N, 1);
    expect_overlap(self, sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, ONE, &a, b, ZERO, &a),
                   "c is an output, but overlaps a");
    expect_overlap(self, sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_TRANS, ONE, b, &a, ONE, &a), "overlaps b");
    expect_overlap(self, sheaf_gemv(ctx, SHEAF_NO_TRANS, ONE, b, &column, 1, ZERO, &column, 1), "overlaps x");
    expect_overlap(self, sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_TRANS, &a, &a), "overlaps a");
    expect_overlap(self, sheaf_herk(ctx, SHEAF_LOWER, SHEAF_NO_TRANS, 1, &a, 0, &a), "overlaps a");
    expect_overlap(self, sheaf_trmm(ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_UNIT, ONE, &a, &a),
                   "overlaps a");
    expect_overlap(self, sheaf_solve(ctx, &a, &a, info), "b is an output, but overlaps a");
    expect_overlap(self, sheaf_potrs(ctx, SHEAF_LOWER, &a, &a), "overlaps factor");
    expect_overlap(self, sheaf_geqrf(ctx, &a, &column), "tau is an output, but overlaps a");
    expect_overlap(self, sheaf_svd(ctx, SHEAF_THIN, b, &values, &a, &a, info),
                   "vh is an output, but overlaps u");
    expect_overlap(self, sheaf_eigh_generalized(ctx, SHEAF_LOWER, b, &a, &values, &a, info),
                   "vectors is an output, but overlaps b");
    expect_overlap(self, sheaf_pinv(ctx, b, 0, -1, &a, info, info), "ranks is an output, but overlaps info");
}

/* The same matrices, by pointers that lie on the device. */
static sheaf_batch by_pointers(const test *self, sheaf_batch a)
{
    void *pointers[COUNT];
    for (int i = 0; i < COUNT; i++)
        pointers[i] = (char *)a.values + i * a.stride * element_size(a.type);
    a.pointers = to_device(self->ctx, (const void *)pointers, sizeof pointers);
    a.values = NULL;
    return a;
}

static void aliases(const test *self)
{
    const sheaf_batch a = some_matrices(self), b = some_matrices(self);
    sheaf_batch pointed = by_pointers(self, a);
    refuse_aliases(self, a, &b);
    refuse_aliases(self, pointed, &b);
    pointed.row_counts = to_device(self->ctx, (const int32_t[COUNT]){N, N, N, N}, COUNT * sizeof(int32_t));
    refuse_aliases(self, pointed, &b);
    expect_entries(self, "a", &a, NUMBERS(4, 1, 0, 1, 4, 2, 0, 2, 4), 0);
    expect_ok(self->ctx, sheaf_free(self->ctx, (void *)pointed.row_counts));
    expect_ok(self->ctx, sheaf_free(self->ctx, (void *)pointed.pointers));
}

static void nearly_in_place(const test *self)
{
    sheaf_context *ctx = self->ctx;
    int32_t *info = literal_array(self, SHEAF_I32, COUNT).values;
    const sheaf_batch a = some_matrices(self);
    sheaf_batch flipped = a, shared = a, crowded = a, early = by_pointers(self, a);
    flipped.order = SHEAF_COLUMN_MAJOR;
    shared.stride = 0;
    crowded.stride--;
    early.count--;
    sheaf_batch late = early;
    late.pointers++;
    expect_overlap(self, sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &a, &flipped), "not in place");
    expect_overlap(self, sheaf_inverse(ctx, &shared, &a, info), "inverse overlaps a, but not in place");
    expect_overlap(self, sheaf_cholesky(ctx, SHEAF_LOWER, &early, &late, info), "not in place");
    expect_overlap(self, sheaf_potrf(ctx, SHEAF_LOWER, &crowded, info), "its matrix 0 overlaps another");
    expect_ok(ctx, sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &early, &early));
    expect_entries(self, "a", &a, NUMBERS(4, 1, 0, 1, 4, 2, 0, 2, 4), 0);
    expect_ok(ctx, sheaf_free(ctx, (void *)early.pointers));
}

static void blocks_of_one_matrix(const test *self)
{
    for (int pointed = 0; pointed < 2; pointed++) {
        const sheaf_batch stack = some_matrices(self), a = pointed ? by_pointers(self, stack) : stack;
        const sheaf_batch left = sheaf_batch_view(a, 1, 0, 2, 1), top = sheaf_batch_view(a, 0, 1, 1, 2),
                          rest = sheaf_batch_view(a, 1, 1, 2, 2), wide = sheaf_batch_view(a, 1, 0, 2, 2);
        expect_ok(self->ctx, sheaf_gemm(self->ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(-1), &left,
                                        &top, ONE, &rest));
        expect_overlap(self, sheaf_copy(self->ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &wide, &rest), "overlaps a");
        expect_entries(self, "a", &stack, NUMBERS(4, 1, 0, 1, 3, 2, 0, 2, 4), 0);
        expect_ok(self->ctx, sheaf_free(self->ctx, (void *)a.pointers));
    }
}

/* Counts the uses of each element of the arena. */
static void mark(const sheaf_batch *x, const char *arena, int uses[ARENA])
{
    const int64_t first = ((const char *)x->values - arena) / (int64_t)sheaf_type_size(x->type);
    memset(uses, 0, ARENA * sizeof *uses);
    for (int64_t k = 0; k < x->count; k++)
        for (int64_t j = 0; j < x->cols; j++)
            for (int64_t i = 0; i < x->rows; i++)
                uses[first + k * x->stride + j * x->ld + i]++;
}

static bool truly_overlap(const sheaf_batch *a, const sheaf_batch *b, const char *arena)
{
    int reads[ARENA], writes[ARENA];
    mark(a, arena, reads);
    mark(b, arena, writes);
    for (int k = 0; k < ARENA; k++)
        if (writes[k] > !reads[k])
            return true;
    return false;
}

static sheaf_batch drawn(random_state *state, sheaf_batch x, int rows, int cols, int count)
{
    x.values = (char *)x.values + (MIDDLE + draw_below(state, 24)) * element_size(x.type);
    x.order = SHEAF_COLUMN_MAJOR;
    x.rows = rows;
    x.cols = cols;
    x.count = count;
    x.ld = rows + draw_below(state, 12);
    x.stride = (1 + draw_below(state, 40)) * (draw_below(state, 4) ? 1 : -1);
    return x;
}

/* A refusal is always right. Blocks of one parent, or of parents that follow each other, are never missed. */
static void drawn_layouts(const test *self)
{
    const sheaf_batch arena = literal(self, self->type, 1, 1, ARENA, NULL);
    random_state state = random_state_for(self);
    for (int round = 0; round < 3000 && !enough_complaints(); round++) {
        const int rows = 1 + draw_below(&state, 3), cols = 1 + draw_below(&state, 3);
        const int count = 1 + draw_below(&state, COUNT), regular = draw_below(&state, 2);
        sheaf_batch a = drawn(&state, arena, rows, cols, count), b = drawn(&state, arena, cols, rows, count);
        if (regular) {
            a.ld = b.ld = max64(a.ld, b.ld);
            a.stride = b.stride = 3 * a.ld + draw_below(&state, 5);
        }
        name_case("%s, round %d", self->name, round);
        const bool overlap = truly_overlap(&a, &b, arena.values);
        const sheaf_status status = sheaf_copy(self->ctx, SHEAF_WHOLE, SHEAF_TRANS, &a, &b);
        if (!overlap)
            expect_ok(self->ctx, status);
        else if (regular)
            expect_overlap(self, status, "overlaps");
    }
}

/* As in the MAGMA layer, which has no array of the shorter sides. */
static void pivots_described_by_the_longer_side(const test *self)
{
    const int32_t rows[] = {3, 3}, cols[] = {1, 1};
    int32_t packed[4] = {0};
    sheaf_batch a = sheaf_batch_strided(self->type, scratch(6 * sheaf_type_size(self->type)), 3, 1, 2);
    a.row_counts = rows;
    a.col_counts = cols;
    const sheaf_batch pivots =
        sheaf_batch_ragged(SHEAF_I32, (void *[]){packed, packed + 1}, rows, NULL, 3, 1, 2);
    if (settings.device != ON_CPU)
        skip_because("staging copies all that a descriptor spans");
    expect_ok(self->ctx, sheaf_getrf(self->ctx, &a, &pivots, packed + 2));
    expect(packed[0] == 1 && packed[1] == 1, "the pivots are %d and %d", packed[0], packed[1]);
}

static void vectors_of_a_sparse_product(const test *self)
{
    const sheaf_batch x = literal(self, self->type, N, 1, 1, NULL);
    sheaf_sparse a = sheaf_sparse_csr(self->type, N, N, N * N, NULL, NULL, some_matrices(self).values);
    a.format = SHEAF_DENSE;
    a.memory = SHEAF_DEVICE;
    sheaf_sparse rows = {0};
    expect_ok(self->ctx, sheaf_sparse_convert(self->ctx, &a, NULL, &rows));
    expect_overlap(self, sheaf_sparse_multiply(self->ctx, SHEAF_NO_TRANS, ONE, &rows, &x, ZERO, &x),
                   "overlaps x");
    const sheaf_batch wide = literal(self, self->type, N, 3, 1, NULL),
                      first = sheaf_batch_view(wide, 0, 0, N, 2), second = sheaf_batch_view(wide, 0, 1, N, 2);
    sheaf_operator product = sheaf_sparse_operator(&rows);
    expect_overlap(self, sheaf_krylov_solve(self->ctx, &product, NULL, &first, &second, NULL, NULL, NULL),
                   "overlaps b");
    expect_ok(self->ctx, sheaf_sparse_free(self->ctx, &rows));
}

void add_overlap_tests(void)
{
    add_for_types("overlaps", "aliases", aliases);
    add_for_types("overlaps", "nearly-in-place", nearly_in_place);
    add_for_types("overlaps", "blocks-of-one-matrix", blocks_of_one_matrix);
    add_for_types("overlaps", "drawn-layouts", drawn_layouts);
    add_test("overlaps", "long-pivots", SHEAF_F64, pivots_described_by_the_longer_side);
    add_for_types("overlaps", "sparse-vectors", vectors_of_a_sparse_product);
}
