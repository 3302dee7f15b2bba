/* Conversions and transfers, array for array against the tests' own encoders. */
#include "sparse/model.h"

#include <string.h>

/* Converts `a`, which stands for `l`, and returns the result on the device. */
static sheaf_sparse expect_converted(sheaf_context *ctx, const sheaf_sparse *a, listing l, form to)
{
    const sheaf_conversion *o = &to.options;
    sheaf_sparse result = {0};
    if (!expect_ok(ctx, sheaf_sparse_convert(ctx, a, o, &result)))
        return result;
    to.members = (int)a->count;
    const sheaf_sparse got = fetched(ctx, &result),
                       due = encoded(tidied(part_of(flipped(l, o->trans), o->part)), to);
    sheaf_sparse checked = result;
    if (expect_same_matrix(&got, &due) && expect_ok(ctx, sheaf_sparse_check(ctx, &checked)))
        expect(result.known & SHEAF_CHECKED && !(result.known & ~checked.known),
               "known is %d, but a check finds %d", result.known, checked.known);
    return result;
}

static void expect_round_trip(sheaf_context *ctx, random_state *rng, listing l, form from, form to)
{
    name_case("%dx%d with %d entries, %s to %s, trans %d, part %d", l.rows, l.cols, l.count, form_name(from),
              form_name(to), to.options.trans, to.options.part);
    const sheaf_sparse host = encoded(l, from);
    placed a = place(ctx, host, rng);
    sheaf_sparse there = expect_converted(ctx, &a.matrix, decoded(&host, false), to), back = {0};
    if (there.storage && !complaint_count()) {
        const sheaf_sparse middle = fetched(ctx, &there);
        from.untidy = false;
        back = expect_converted(ctx, &there, decoded(&middle, false), from);
    }
    expect_ok(ctx, sheaf_sparse_free(ctx, &there));
    expect_ok(ctx, sheaf_sparse_free(ctx, &back));
    unplace(ctx, &a, false);
}

static void try_pair(const test *self, random_state *rng, listing l, int pair, bool plain)
{
    form from = draw_form(rng, pair / FORMATS), to = draw_form(rng, pair % FORMATS);
    if (!plain) {
        from.untidy = draw_below(rng, 2);
        from.members = 1 + draw_below(rng, 3);
        from.gap = draw_below(rng, 3);
        to.options.trans = SHEAF_NO_TRANS + draw_below(rng, 3);
        to.options.part = draw_below(rng, 2) ? SHEAF_PART_ALL : draw_below(rng, SHEAF_PART_ABOVE + 1);
    }
    expect_round_trip(self->ctx, rng, !plain && draw_below(rng, 2) ? disordered(rng, l) : l, from, to);
}

/* A small run takes each format once as the source, and once as the target. */
static void pairs_of_formats(const test *self)
{
    static const int sides[] = {1, 2, 7, 16, 17, 32, 33, 70};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < (settings.small ? 1 : 3) * settings.rounds; turn++)
        for (int pair = 0; pair < FORMATS * FORMATS && !enough_complaints(); pair++) {
            if (settings.small && pair % FORMATS != (pair / FORMATS + 3 + turn) % FORMATS)
                continue;
            scratch_block *mark = scratch_mark();
            listing shape = {self->type, .rows = DRAW_FROM(&rng, sides)};
            shape.cols = DRAW_FROM(&rng, sides);
            try_pair(self, &rng, with_mean_length(&rng, shape, 1 + draw_below(&rng, 5)), pair, turn % 3 == 1);
            scratch_release(mark);
        }
}

static void empty_matrices(const test *self)
{
    static const int shapes[][2] = {{0, 0}, {0, 5}, {5, 0}, {6, 9}};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(shapes); i++)
        for (int pair = 0; pair < FORMATS * FORMATS; pair++)
            try_pair(self, &rng, with_room((listing){self->type, shapes[i][0], .cols = shapes[i][1]}, 0),
                     pair, false);
}

/* Past the sizes at which sorts and prefix sums are shared out. */
static void large_matrices(const test *self)
{
    random_state rng = random_state_for(self);
    const listing l =
        disordered(&rng, with_mean_length(&rng, (listing){self->type, 20011, .cols = 70001}, 4));
    for (sheaf_format format = SHEAF_CSR; format < SHEAF_DENSE; format++) {
        scratch_block *mark = scratch_mark();
        form to = plain_form(format);
        to.options.block = format == SHEAF_BCSR ? 2 : 32;
        placed a =
            place(self->ctx, encoded(l, plain_form(format == SHEAF_CSR ? SHEAF_COO : SHEAF_CSR)), &rng);
        name_case("%s, to %s", self->name, form_name(to));
        sheaf_sparse result = expect_converted(self->ctx, &a.matrix, l, to);
        expect_ok(self->ctx, sheaf_sparse_free(self->ctx, &result));
        unplace(self->ctx, &a, false);
        scratch_release(mark);
    }
}

/* A position has 62 bits. */
static void largest_sizes(const test *self)
{
    static const int places[] = {0, 1, 65536, 1 << 30, INT32_MAX - 2, INT32_MAX - 1};
    random_state rng = random_state_for(self);
    for (sheaf_format format = SHEAF_CSR; format < SHEAF_DENSE; format++) {
        listing l =
            with_room((listing){self->type, format == SHEAF_COO ? INT32_MAX : 9, .cols = INT32_MAX}, 40);
        while (l.count < 40) {
            const int row = DRAW_FROM(&rng, places) % l.rows, col = DRAW_FROM(&rng, places);
            add_entry(&l, row, col, draw_value(&rng, l.type, false));
        }
        form from = plain_form(SHEAF_COO), to = draw_form(&rng, format);
        from.options.base = 1;
        to.options.trans = format == SHEAF_CSC || format == SHEAF_COO ? SHEAF_TRANS : SHEAF_NO_TRANS;
        expect_round_trip(self->ctx, &rng, l, from, to);
    }
}

static void default_options(const test *self)
{
    random_state rng = random_state_for(self);
    const listing l = with_mean_length(&rng, (listing){self->type, 40, .cols = 30}, 3);
    form from = plain_form(SHEAF_CSC);
    from.options.index_bits = 64;
    from.options.base = 1;
    placed a = place(self->ctx, encoded(l, from), &rng);
    for (sheaf_format format = SHEAF_CSR; format <= SHEAF_DENSE; format++) {
        const sheaf_conversion options = {sizeof options, .format = format};
        form to = plain_form(format);
        to.options.index_bits = 64;
        sheaf_sparse result;
        if (!expect_ok(self->ctx,
                       sheaf_sparse_convert(self->ctx, &a.matrix, format ? &options : NULL, &result)))
            continue;
        const sheaf_sparse got = fetched(self->ctx, &result), due = encoded(l, to);
        expect_same_matrix(&got, &due);
        expect_ok(self->ctx, sheaf_sparse_free(self->ctx, &result));
    }
    unplace(self->ctx, &a, false);
}

/* A position is an entry if any member has no zero there. */
static void dense_batch(const test *self)
{
    const double values[2][4] = {{1, 0, 0, 0}, {0, 0, 2, 0}}, kept[] = {1, 0, 0, 2};
    const int32_t starts[] = {0, 2, 2}, cols[] = {0, 1};
    random_state rng = random_state_for(self);
    sheaf_sparse dense = sheaf_sparse_coo(SHEAF_F64, 2, 2, 4, NULL, NULL, values), result,
                 due = sheaf_sparse_csr(SHEAF_F64, 2, 2, 2, starts, cols, kept);
    dense.format = SHEAF_DENSE;
    dense.count = due.count = 2;
    placed a = place(self->ctx, dense, &rng);
    if (expect_ok(self->ctx, sheaf_sparse_convert(self->ctx, &a.matrix, NULL, &result))) {
        const sheaf_sparse got = fetched(self->ctx, &result);
        expect_same_matrix(&got, &due);
        expect_ok(self->ctx, sheaf_sparse_free(self->ctx, &result));
    }
    unplace(self->ctx, &a, false);
}

/* Every real number is -0, subnormal, infinite, a NaN with a payload, or any bits at all. */
static void fill_with_oddities(random_state *rng, const sheaf_sparse *a)
{
    const uint64_t doubles[] = {1ULL << 63, 1, 0xfffULL << 52, 0x7ff8000000012345, 0x7ff0000000012345};
    const uint32_t floats[] = {1U << 31, 1, 0x1ffU << 23, 0x7fc12345, 0x7f812345};
    const size_t size = is_single(a->type) ? sizeof *floats : sizeof *doubles;
    for (size_t i = 0; i < bytes_of(a, 0) / size; i++) {
        const uint64_t any = draw(rng);
        const int kind = draw_below(rng, LENGTH(floats) + 1);
        const void *odd = is_single(a->type) ? (const void *)(floats + kind) : doubles + kind;
        memcpy((char *)a->values + i * size, kind < LENGTH(floats) ? odd : &any, size);
    }
}

/* The matrix is full, so that BCSR adds no entries. */
static void kept_bits(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    const int lengths[] = {9, 9, 9, 9, 9, 9};
    const listing l = with_lengths(&rng, (listing){self->type, LENGTH(lengths), .cols = 9}, lengths);
    const sheaf_sparse host = encoded(l, plain_form(SHEAF_CSR));
    fill_with_oddities(&rng, &host);
    placed a = place(ctx, host, &rng);
    for (sheaf_format format = SHEAF_CSR; format < SHEAF_DENSE; format++) {
        const sheaf_conversion to = {sizeof to, format, .trans = SHEAF_TRANS},
                               from = {sizeof to, .trans = SHEAF_TRANS};
        sheaf_sparse there = {0}, back = {0};
        if (expect_ok(ctx, sheaf_sparse_convert(ctx, &a.matrix, &to, &there)) &&
            expect_ok(ctx, sheaf_sparse_convert(ctx, &there, &from, &back))) {
            const sheaf_sparse got = fetched(ctx, &back);
            expect(have_same_bytes(&got, &host), "format %d changes the values' bits", format);
        }
        expect_ok(ctx, sheaf_sparse_free(ctx, &there));
        expect_ok(ctx, sheaf_sparse_free(ctx, &back));
    }
    unplace(ctx, &a, false);
}

static void transfers(const test *self)
{
    static const sheaf_memory route[] = {SHEAF_HOST, SHEAF_DEVICE, SHEAF_DEVICE, SHEAF_HOST};
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 3 * FORMATS; turn++) {
        form f = draw_form(&rng, turn % FORMATS);
        f.members = 1 + turn % 3;
        f.gap = draw_below(&rng, 3);
        const listing shape = {self->type, turn < FORMATS ? 0 : 37, .cols = 21};
        const sheaf_sparse host = encoded(disordered(&rng, with_mean_length(&rng, shape, 3)), f);
        sheaf_sparse a = host, copy;
        for (int i = 0; i < LENGTH(route); i++) {
            name_case("%s, %s, leg %d", self->name, form_name(f), i);
            if (!expect_ok(ctx, sheaf_sparse_transfer(ctx, &a, route[i], &copy)))
                break;
            expect(copy.memory == route[i] && copy.storage && copy.storage != a.storage,
                   "it is no new matrix");
            expect_ok(ctx, sheaf_sparse_free(ctx, &a));
            expect(!a.values && !a.storage && !a.cols, "the freed descriptor is not clear");
            a = copy;
            const sheaf_sparse got = a.memory == SHEAF_HOST ? a : fetched(ctx, &a);
            expect(expect_same_matrix(&got, &host) && have_same_bytes(&got, &host), "the copy differs");
        }
        expect_ok(ctx, sheaf_sparse_free(ctx, &a));
    }
}

void add_sparse_conversion_tests(void)
{
    add_for_types("sparse", "pairs-of-formats", pairs_of_formats);
    if (settings.small)
        return;
    add_for_types("sparse", "kept-bits", kept_bits);
    add_for_types("sparse", "transfers", transfers);
    add_sparse_case("empty-conversions", empty_matrices);
    add_sparse_case("large-conversions", large_matrices);
    add_sparse_case("largest-sizes", largest_sizes);
    add_sparse_case("default-options", default_options);
    add_sparse_case("dense-batch", dense_batch);
}
