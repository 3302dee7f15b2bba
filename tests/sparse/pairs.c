/* Sums and products of two sparse matrices, against sorted lists of their terms. */
#include "sparse/model.h"

sheaf_status plan_pair(sheaf_context *ctx, pairing how, const sheaf_sparse *a, const sheaf_sparse *b,
                       sheaf_sparse *c, sheaf_sparse_plan **plan)
{
    return (how.is_product ? sheaf_sparse_plan_product : sheaf_sparse_plan_sum)(ctx, a, b, c, plan);
}

sheaf_status combine(sheaf_context *ctx, pairing how, const sheaf_sparse_plan *plan, const sheaf_sparse *a,
                     const sheaf_sparse *b, sheaf_sparse *c)
{
    if (how.is_product)
        return sheaf_sparse_product(ctx, plan, a, b, c);
    return sheaf_sparse_sum(ctx, plan, scalar_of(how.alpha), a, scalar_of(how.beta), b, c);
}

listing combined(pairing how, listing a, listing b)
{
    return how.is_product ? product_of(a, b) : sum_of(how.alpha, a, how.beta, b);
}

typedef struct operands {
    pairing how;
    listing lists[2];
    form forms[2];
    placed placed[2];
} operands;

/* Both are CSR, with indices of their own kinds. */
static operands draw_operands(random_state *rng, bool is_product, listing a, listing b)
{
    operands o = {{.is_product = is_product}, .lists = {a, b}};
    o.how.alpha = draw_value(rng, a.type, a.rough);
    o.how.beta = draw_value(rng, a.type, a.rough);
    for (int k = 0; k < 2; k++) {
        o.forms[k] = draw_form(rng, SHEAF_CSR);
        o.forms[k].options.diagonal_first = false;
    }
    return o;
}

/* Returns the result that is due. */
static listing place_operands(sheaf_context *ctx, random_state *rng, operands *o)
{
    const listing *l = o->lists;
    name_case("%c, %dx%d with %d entries in %s %s %dx%d with %d in %s", type_letter(l->type), l[0].rows,
              l[0].cols, l[0].count, form_name(o->forms[0]), o->how.is_product ? "times" : "plus", l[1].rows,
              l[1].cols, l[1].count, form_name(o->forms[1]));
    listing meant[2];
    for (int k = 0; k < 2; k++) {
        const sheaf_sparse host = encoded(l[k], o->forms[k]);
        meant[k] = decoded(&host, l[k].rough);
        o->placed[k] = place(ctx, host, rng);
    }
    return combined(o->how, meant[0], meant[1]);
}

static void unplace_operands(sheaf_context *ctx, operands *o)
{
    unplace(ctx, &o->placed[0], false);
    unplace(ctx, &o->placed[1], false);
}

static void expect_described(const sheaf_sparse *c, const operands *o)
{
    const sheaf_conversion *a = &o->forms[0].options, *b = &o->forms[1].options;
    expect(c->base == a->base && c->index_bits == max32(a->index_bits, b->index_bits),
           "the result has %d bits from %d", c->index_bits, c->base);
}

static void expect_without_plan(sheaf_context *ctx, random_state *rng, operands o)
{
    scratch_block *mark = scratch_mark();
    const listing due = place_operands(ctx, rng, &o);
    sheaf_sparse c;
    if (expect_ok(ctx, combine(ctx, o.how, NULL, &o.placed[0].matrix, &o.placed[1].matrix, &c))) {
        expect_described(&c, &o);
        expect_listed(ctx, &c, due);
        expect_ok(ctx, sheaf_sparse_free(ctx, &c));
    }
    unplace_operands(ctx, &o);
    scratch_release(mark);
}

/* Plans with `first`, and takes a numeric step with `later`, into the caller's arrays. If the patterns are
 * not the same, only C's indices must be valid. */
static void expect_with_plan(sheaf_context *ctx, random_state *rng, operands first, operands later, bool same)
{
    scratch_block *mark = scratch_mark();
    sheaf_sparse_plan *plan = NULL;
    sheaf_sparse shape;
    for (int k = 0; k < 2; k++)
        first.placed[k] = place(ctx, encoded(first.lists[k], first.forms[k]), rng);
    const listing due = place_operands(ctx, rng, &later);
    expect_ok(ctx,
              plan_pair(ctx, first.how, &first.placed[0].matrix, &first.placed[1].matrix, &shape, &plan));
    unplace_operands(ctx, &first);
    if (plan) {
        expect_described(&shape, &first);
        expect(!shape.values && !shape.starts && !shape.col_indices && !shape.storage, "c has arrays");
        shape.index_bits = 32 << draw_below(rng, 2);
        shape.base = draw_below(rng, 2);
        placed c = place(ctx, shape, rng);
        const sheaf_sparse *a = &later.placed[0].matrix, *b = &later.placed[1].matrix;
        bool good = true;
        for (int turn = 0; good && turn < (settings.small ? 1 : 2); turn++)
            good = expect_ok(ctx, combine(ctx, later.how, plan, a, b, &c.matrix)) &&
                   (same ? expect_listed(ctx, &c.matrix, due)
                         : expect_ok(ctx, sheaf_sparse_check(ctx, &c.matrix)));
        unplace(ctx, &c, true);
    }
    sheaf_sparse_plan_destroy(plan);
    unplace_operands(ctx, &later);
    scratch_release(mark);
}

/* Without a plan, or with one and then new values. */
static void expect_pair(sheaf_context *ctx, random_state *rng, operands o, bool planned)
{
    if (enough_complaints())
        return;
    operands first = o;
    for (int k = 0; planned && k < 2; k++)
        if (o.forms[k].options.format != SHEAF_DENSE)
            first.lists[k] = revalued(rng, o.lists[k]);
    if (planned)
        expect_with_plan(ctx, rng, first, o, true);
    else
        expect_without_plan(ctx, rng, o);
}

/* A GPU gives a row more lanes as the mean length grows. One row is far above the mean. */
static void sums(const test *self)
{
    static const int means[] = {1, 3, 6, 12, 24, 50, 150};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < LENGTH(means) * (settings.small ? 1 : 2) * settings.rounds; turn++) {
        scratch_block *mark = scratch_mark();
        const int mean = means[turn % LENGTH(means)], rows = settings.small ? 21 : 3 + 6000 / (mean + 4);
        const listing shape = {self->type, rows, 3 * mean + 40, .rough = turn % 3 == 2};
        int *lengths = scratch(rows * sizeof *lengths);
        for (int i = 0; i < rows; i++)
            lengths[i] = i == 2 ? shape.cols : draw_below(&rng, 2 * mean + 1);
        const listing a = with_lengths(&rng, shape, lengths);
        const listing b = turn % 5 == 4 ? revalued(&rng, a) : with_mean_length(&rng, shape, mean);
        const bool swapped = draw_below(&rng, 2);
        expect_pair(self->ctx, &rng, draw_operands(&rng, false, swapped ? b : a, swapped ? a : b), turn % 2);
        scratch_release(mark);
    }
}

static void products(const test *self)
{
    static const int sides[] = {1, 5, 33, 150, 400}, means[] = {1, 3, 8, 20};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 16 * settings.rounds; turn++) {
        scratch_block *mark = scratch_mark();
        listing a = {self->type, DRAW_FROM(&rng, sides), .rough = turn % 3 == 2}, b = a;
        a.cols = b.rows = DRAW_FROM(&rng, sides);
        b.cols = DRAW_FROM(&rng, sides);
        a = with_mean_length(&rng, a, DRAW_FROM(&rng, means));
        b = with_mean_length(&rng, b, DRAW_FROM(&rng, means));
        expect_pair(self->ctx, &rng, draw_operands(&rng, true, a, b), turn % 2);
        scratch_release(mark);
    }
}

/* Most rows repeat the one above, a column further right. The CPU reuses their patterns. */
static listing gapped_band(random_state *rng, listing shape)
{
    static const int offsets[] = {-7, -1, 0, 5};
    listing l = with_room(shape, LENGTH(offsets) * shape.rows);
    for (int i = 0; i < l.rows; i++)
        for (int k = 0; k < LENGTH(offsets); k++)
            if (i + offsets[k] >= 0 && i + offsets[k] < l.cols && draw_below(rng, 50))
                add_entry(&l, i, i + offsets[k], draw_value(rng, l.type, l.rough));
    return l;
}

static void bands(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 8 * settings.rounds; turn++) {
        const listing shape = {self->type, 300, .cols = 300}, a = gapped_band(&rng, shape);
        const listing b = turn & 4 ? revalued(&rng, a) : gapped_band(&rng, shape);
        expect_pair(self->ctx, &rng, draw_operands(&rng, turn % 2, a, b), turn & 2);
    }
}

static void other_formats(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 4 * FORMATS * settings.rounds; turn++) {
        const listing shape = {self->type, 23, .cols = 23};
        const listing a = disordered(&rng, with_mean_length(&rng, shape, 2));
        operands o = draw_operands(&rng, turn % 2, a, with_mean_length(&rng, shape, 3));
        o.forms[0] = draw_form(&rng, turn % FORMATS);
        o.forms[1] = draw_form(&rng, (turn + turn / FORMATS) % FORMATS);
        o.forms[0].untidy = true;
        expect_pair(self->ctx, &rng, o, turn / 2 % 2);
    }
}

/* A row of a product: its multiplications, and its length. */
typedef struct row_class {
    int work, length;
} row_class;

/* Ascending columns: scattered, alike in their low bits, across the edge of a window, or the last ones. */
static const int *draw_columns(random_state *rng, int length, int cols)
{
    enum { WINDOW = 1 << 18 };
    int *columns = scratch(length * sizeof *columns), power = 1;
    const int kind = draw_below(rng, 4), step = cols / length;
    while (power <= step / 2)
        power *= 2;
    for (int i = 0; i < length; i++)
        columns[i] = kind == 0                    ? i * step + draw_below(rng, step)
                     : kind == 1                  ? i * power
                     : kind == 2 && cols > WINDOW ? WINDOW - length / 2 + i
                                                  : cols - length + i;
    return columns;
}

/* Adds a row to A, and its own rows to B, which go round the columns. They are few and long, many and short,
 * or in between; some are empty. */
static void add_row(random_state *rng, row_class row, listing *a, listing *b)
{
    const int fewest = (row.work + row.length - 1) / row.length, choices[] = {1, 7, 8, 9, 33, 257, 600};
    const int wanted = DRAW_FROM(rng, choices), parts = max32(fewest, min32(row.work, wanted));
    const int *columns = draw_columns(rng, row.length, b->cols);
    for (int part = 0; part < parts; part++) {
        if (!draw_below(rng, 16))
            add_entry(a, a->rows, b->rows++, 1);
        const int first = part * row.work / parts, count = (part + 1) * row.work / parts - first;
        const int wrapped = max32(0, first % row.length + count - row.length);
        for (int k = 0; k < count; k++)
            add_entry(b, b->rows, columns[k < wrapped ? k : first % row.length + k - wrapped],
                      draw_value(rng, b->type, b->rough));
        add_entry(a, a->rows, b->rows++, draw_value(rng, a->type, a->rough));
    }
    a->rows += 1 + !draw_below(rng, 4);
    a->cols = b->rows;
}

static void draw_factors(random_state *rng, listing shape, const row_class *rows, int count, listing *a,
                         listing *b)
{
    int work = 0;
    for (int i = 0; i < count; i++)
        work += rows[i].work;
    *a = with_room(shape, 2 * work);
    *b = with_room(shape, work);
    for (int i = 0; i < count; i++)
        add_row(rng, rows[i], a, b);
}

void draw_mixed_factors(random_state *rng, listing shape, listing *a, listing *b)
{
    static const row_class rows[] = {{5, 3},       {4200, 2100}, {60, 30},    {64, 50},
                                     {200, 20},    {300, 100},   {1000, 400}, {900, 600},
                                     {2000, 1500}, {1100, 90},   {4100, 300}};
    draw_factors(rng, shape, rows, LENGTH(rows), a, b);
}

static void mixed_rows(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < (settings.tiny ? 1 : 2) * settings.rounds; turn++) {
        listing a, b;
        draw_mixed_factors(&rng, (listing){self->type, .cols = turn % 2 ? 3000 : 600000, .rough = turn % 2},
                           &a, &b);
        expect_pair(self->ctx, &rng, draw_operands(&rng, true, a, b), turn % 2);
    }
}

/* A GPU picks a row's kernels by its multiplications, and by its length. Each pair of edges goes to one of
 * the widths. */
static void class_edges(const test *self)
{
    static const int lengths[] = {1,   31,  32,  33,  64,   65,   127,  128,
                                  129, 511, 512, 513, 2047, 2048, 2049, 5000};
    static const int works[] = {0, 63, 64, 65, 1023, 1024, 1025, 4095, 4096, 4097};
    static const int widths[] = {5000, (1 << 20) + 5, INT32_MAX};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < LENGTH(widths) * settings.rounds; turn++) {
        scratch_block *mark = scratch_mark();
        row_class rows[LENGTH(lengths) * LENGTH(works)];
        int count = 0;
        for (int i = 0; i < LENGTH(lengths); i++)
            for (int j = 0; j < LENGTH(works); j++)
                if ((!j || works[j] > lengths[i]) && (i + j + turn + self->type) % LENGTH(widths) == 0)
                    rows[count++] = (row_class){max32(works[j], lengths[i]), lengths[i]};
        listing a, b;
        draw_factors(&rng, (listing){self->type, .cols = widths[turn % LENGTH(widths)]}, rows, count, &a, &b);
        expect_pair(self->ctx, &rng, draw_operands(&rng, true, a, b), draw_below(&rng, 2));
        scratch_release(mark);
    }
}

/* Many rows of each class, which a GPU works on side by side. */
static void crowded_classes(const test *self)
{
    enum { CLASSES = 5 };
    static const int lengths[] = {20, 100, 400, 1200, 4200, 1, 3}, repeats[] = {9000, 1500, 400, 150, 80};
    random_state rng = random_state_for(self);
    const listing b = with_lengths(&rng, (listing){self->type, LENGTH(lengths), .cols = 600000}, lengths);
    listing a = with_room((listing){self->type, .cols = b.rows}, 4 * repeats[0]);
    for (int j = 0; j < CLASSES; j++)
        for (int i = 0; i < repeats[j] / (settings.device == ON_CUDA ? 1 : 8); i++, a.rows++) {
            add_entry(&a, a.rows, j, draw_value(&rng, a.type, false));
            add_entry(&a, a.rows, CLASSES + i % 2, draw_value(&rng, a.type, false));
        }
    expect_pair(self->ctx, &rng, draw_operands(&rng, true, a, b), false);
}

/* As many entries, in other rows and columns. */
static listing rearranged(random_state *rng, listing l)
{
    const int *starts = row_starts(l), shift = 1 + draw_below(rng, l.rows);
    int *lengths = scratch(l.rows * sizeof *lengths);
    for (int i = 0; i < l.rows; i++)
        lengths[(i + shift) % l.rows] = starts[i + 1] - starts[i];
    return with_lengths(rng, l, lengths);
}

/* Rows turn out longer than planned, or shorter. */
static void changed_patterns(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < (settings.small ? 2 : 4) * settings.rounds; turn++) {
        const listing shape = {self->type, 40, .cols = 90};
        listing a = with_mean_length(&rng, shape, 9), b = revalued(&rng, a);
        if (turn % 2)
            draw_mixed_factors(&rng, (listing){self->type, .cols = 600000}, &a, &b);
        const operands one = draw_operands(&rng, turn % 2, a, b);
        operands other = one;
        other.lists[0] = rearranged(&rng, a);
        other.lists[1] = rearranged(&rng, b);
        expect_with_plan(self->ctx, &rng, turn & 2 ? other : one, turn & 2 ? one : other, false);
    }
}

/* So many rows that each of a GPU's hash tables serves several. */
static void reused_tables(const test *self)
{
    random_state rng = random_state_for(self);
    const listing b = with_mean_length(&rng, (listing){self->type, 50, .cols = 30}, 1);
    const listing a = with_mean_length(&rng, (listing){self->type, 400000, .cols = b.rows}, 14);
    expect_pair(self->ctx, &rng, draw_operands(&rng, true, a, b), false);
}

static void cancelling_sum(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    const listing l = with_mean_length(&rng, (listing){self->type, 50, 60, .rough = true}, 4);
    listing due = with_room(l, l.count);
    for (int s = 0; s < l.count; s++)
        add_entry(&due, l.entries[s].row, l.entries[s].col, 0);
    placed a = place(ctx, encoded(l, plain_form(SHEAF_CSR)), &rng);
    sheaf_sparse c = {0};
    if (expect_ok(ctx, combine(ctx, (pairing){false, 1, -1}, NULL, &a.matrix, &a.matrix, &c)))
        expect_listed(ctx, &c, due);
    expect_ok(ctx, sheaf_sparse_free(ctx, &c));
    unplace(ctx, &a, false);
}

static void empty_operands(const test *self)
{
    /* Three sizes, and the operands' mean lengths. */
    static const int cases[][5] = {{0, 0, 0, 0, 0}, {0, 4, 6, 0, 2}, {5, 0, 6, 0, 0}, {5, 4, 0, 2, 0},
                                   {5, 4, 6, 0, 2}, {5, 4, 6, 2, 0}, {5, 4, 6, 0, 0}};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 4 * LENGTH(cases); turn++) {
        const int *sizes = cases[turn / 4], is_product = turn % 2;
        const listing a = with_mean_length(&rng, (listing){self->type, sizes[0], .cols = sizes[1]}, sizes[3]);
        const listing b = with_mean_length(
            &rng, (listing){self->type, sizes[is_product], .cols = sizes[1 + is_product]}, sizes[4]);
        expect_pair(self->ctx, &rng, draw_operands(&rng, is_product, a, b), turn & 2);
    }
}

void add_sparse_pair_tests(void)
{
    add_for_types("sparse", "sums", sums);
    add_for_types("sparse", "mixed-rows", mixed_rows);
    if (!settings.tiny)
        add_for_types("sparse", "changed-patterns", changed_patterns);
    if (settings.small)
        return;
    add_for_types("sparse", "products", products);
    add_for_types("sparse", "bands", bands);
    add_for_types("sparse", "class-edges", class_edges);
    add_for_types("sparse", "other-formats", other_formats);
    add_for_types("sparse", "cancelling-sum", cancelling_sum);
    add_sparse_case("crowded-classes", crowded_classes);
    if (settings.device == ON_CUDA)
        add_sparse_case("reused-tables", reused_tables);
    add_sparse_case("empty-operands", empty_operands);
}
