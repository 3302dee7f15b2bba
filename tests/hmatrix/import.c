/* HACApK's leaves. */
#include "hmatrix/model.h"

enum { LOW_RANK = 1, DENSE = 2, MOST_LEAVES = 512 };

/* Its model has only the matrix that the leaves add up to. */
typedef struct foreign {
    model m;
    int32_t *lod;
    sheaf_hacapk_leaf leaves[MOST_LEAVES];
    int count;
} foreign;

static foreign *no_leaves(const test *self, random_state *rng, int order, bool permuted)
{
    foreign *f = scratch(sizeof *f);
    f->m = (model){.ctx = self->ctx, .type = self->type, .a = zeros(order, order)};
    f->lod = permuted ? scratch(order * sizeof *f->lod) : NULL;
    for (int i = 0; permuted && i < order; i++) {
        const int other = draw_below(rng, i + 1);
        f->lod[i] = f->lod[other];
        f->lod[other] = i + 1;
    }
    return f;
}

static const void *typed_copy(sheaf_type type, matrix a)
{
    void *values = scratch(sheaf_type_size(type) * element_count(a));
    store_numbers(type, values, 1, a.values, element_count(a));
    return values;
}

static void add_leaf(foreign *f, random_state *rng, sheaf_leaf l)
{
    const bool dense = l.rank < 0;
    const matrix a1 = draw_matrix(rng, f->m.type, l.cols, dense ? l.rows : l.rank);
    const matrix a2 = draw_matrix(rng, f->m.type, l.rows, dense ? 0 : l.rank);
    const matrix block = dense ? transformed(a1, SHEAF_TRANS) : product(a2, transformed(a1, SHEAF_TRANS));
    assert_true(f->count < MOST_LEAVES);
    f->leaves[f->count++] = (sheaf_hacapk_leaf){.ltmtx = dense ? DENSE : LOW_RANK,
                                                .kt = dense ? 0 : l.rank,
                                                .nstrtl = l.row + 1,
                                                .ndl = l.rows,
                                                .nstrtt = l.col + 1,
                                                .ndt = l.cols,
                                                .a1 = typed_copy(f->m.type, a1),
                                                .a2 = dense ? NULL : typed_copy(f->m.type, a2)};
    for (int j = l.col; j < l.col + l.cols; j++)
        for (int i = l.row; i < l.row + l.rows; i++)
            *at(f->m.a, f->lod ? f->lod[i] - 1 : i, f->lod ? f->lod[j] - 1 : j) =
                *at(block, i - l.row, j - l.col);
}

/* Cuts the block at drawn places, so that the leaves' rows follow no tree. Some leaves are left out. */
static void add_leaves(foreign *f, random_state *rng, sheaf_leaf l, int depth, int most_rank)
{
    if (!depth || l.rows < 2 || l.cols < 2) {
        l.rank = draw_below(rng, 2) ? -1 : draw_below(rng, most_rank + 2) - 1;
        if (draw_below(rng, 8))
            add_leaf(f, rng, l);
        return;
    }
    const int top = 1 + draw_below(rng, l.rows - 1), left = 1 + draw_below(rng, l.cols - 1);
    for (int k = 3; k >= 0; k--) {
        const sheaf_leaf part = {l.row + k % 2 * top, l.col + k / 2 * left, k % 2 ? l.rows - top : top,
                                 k / 2 ? l.cols - left : left, 0};
        add_leaves(f, rng, part, depth - 1, most_rank);
    }
}

static sheaf_status try_import(foreign *f)
{
    model *m = &f->m;
    model_end(m);
    return sheaf_hmatrix_import(m->ctx, m->type, m->a.rows, f->lod, f->leaves, f->count, &m->h);
}

static bool expect_imported(foreign *f, random_state *rng)
{
    model *m = &f->m;
    if (!expect_ok(m->ctx, try_import(f)) || !describe(m))
        return false;
    expect(m->info.leaf_count == f->count && isnan(m->info.norm) && m->info.error == 0,
           "it is described with %lld leaves, norm %g and error %g", (long long)m->info.leaf_count,
           m->info.norm, m->info.error);
    for (int i = 0; i < sized(6, 3); i++)
        expect_product(m, m->a, rng, SHEAF_NO_TRANS + i % 3, i % 2 ? 5 : 1);
    return true;
}

static void drawn_leaves(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < settings.rounds * sized(6, 1); turn++) {
        name_case("%s, turn %d", self->name, turn);
        const int order = 20 + draw_below(&rng, sized(200, 60));
        foreign *f = no_leaves(self, &rng, order, turn % 2 == 0);
        add_leaves(f, &rng, (sheaf_leaf){.rows = order, .cols = order}, 2 + turn % 3, 9);
        expect_imported(f, &rng);
        model_end(&f->m);
    }
}

/* Each side, and a rank, spans several tiles. */
static void large_leaves(const test *self)
{
    random_state rng = random_state_for(self);
    foreign *f = no_leaves(self, &rng, sized(601, 331), true);
    const int order = f->m.a.rows, top = order - 270;
    add_leaf(f, &rng, (sheaf_leaf){0, 0, top, order, -1});
    add_leaf(f, &rng, (sheaf_leaf){top, 0, 1, order, 3});
    add_leaf(f, &rng, (sheaf_leaf){top + 1, 0, 269, order - 1, sized(261, 67)});
    add_leaf(f, &rng, (sheaf_leaf){top + 1, order - 1, 269, 1, -1});
    expect_imported(f, &rng);
    model_end(&f->m);
}

static void bit_for_bit(const test *self)
{
    random_state rng = random_state_for(self);
    for (int depth = -1; depth <= 3; depth += 2) {
        foreign *f = no_leaves(self, &rng, 90, true);
        if (depth > 0)
            add_leaves(f, &rng, (sheaf_leaf){.rows = 90, .cols = 90}, depth, -1);
        if (expect_imported(f, &rng))
            expect(!relative_error(expanded(&f->m), f->m.a), "%d dense leaves have changed", f->count);
        model_end(&f->m);
    }
}

static void expect_refused(foreign *f, const char *words)
{
    expect_error(f->m.ctx, try_import(f), SHEAF_BAD_ARGUMENT, words);
    expect(!f->m.h, "a failed import leaves a matrix");
}

static void bad_leaves(const test *self)
{
    random_state rng = random_state_for(self);
    foreign *f = no_leaves(self, &rng, 10, true);
    add_leaf(f, &rng, (sheaf_leaf){0, 0, 4, 10, -1});
    add_leaf(f, &rng, (sheaf_leaf){4, 2, 6, 8, 2});
    sheaf_hacapk_leaf *l = &f->leaves[1];
    const struct {
        int32_t *field, value;
        const char *words;
    } faults[] = {{&l->ltmtx, 0, "ltmtx"},
                  {&l->ltmtx, 3, "ltmtx"},
                  {&l->kt, -1, "kt"},
                  {&l->nstrtl, 0, "leaves[1]"},
                  {&l->nstrtl, 6, "leaves[1]"},
                  {&l->nstrtl, INT32_MAX, "leaves[1]"},
                  {&l->nstrtt, INT32_MIN, "leaves[1]"},
                  {&l->ndl, -1, "leaves[1]"},
                  {&l->ndt, 9, "leaves[1]"},
                  {&l->ndt, INT32_MAX, "leaves[1]"},
                  {&f->lod[3], 0, "lod"},
                  {&f->lod[3], 11, "lod"},
                  {&f->lod[3], f->lod[8], "lod"},
                  {&f->m.a.rows, -1, "n "},
                  {&f->count, -1, "count"}};
    for (int i = 0; i < LENGTH(faults); i++) {
        name_case("%s, fault %d", self->name, i);
        const int32_t kept = *faults[i].field;
        *faults[i].field = faults[i].value;
        expect_refused(f, faults[i].words);
        *faults[i].field = kept;
    }
    const void **arrays[] = {&f->leaves[0].a1, &l->a1, &l->a2};
    for (int i = 0; i < LENGTH(arrays); i++) {
        name_case("%s, array %d", self->name, i);
        const void *kept = *arrays[i];
        *arrays[i] = NULL;
        expect_refused(f, "NULL");
        *arrays[i] = kept;
    }
    expect_error(f->m.ctx, sheaf_hmatrix_import(f->m.ctx, f->m.type, 10, NULL, NULL, 2, &f->m.h),
                 SHEAF_BAD_ARGUMENT, "leaves");
    expect_imported(f, &rng);
    model_end(&f->m);
}

/* The preconditioner inverts a matrix of dense leaves on the diagonal, whatever their sizes and order. */
static void imported_solve(const test *self)
{
    random_state rng = random_state_for(self);
    foreign *f = no_leaves(self, &rng, 200, true);
    add_leaf(f, &rng, (sheaf_leaf){60, 60, 140, 140, -1});
    add_leaf(f, &rng, (sheaf_leaf){0, 0, 1, 1, -1});
    add_leaf(f, &rng, (sheaf_leaf){1, 1, 59, 59, -1});
    solve_call call = usual_solve(self->type, SHEAF_GMRES);
    call.options.tolerance = is_single(self->type) ? 1e-3 : 1e-9;
    if (expect_imported(f, &rng) &&
        expect_solution(&f->m, f->m.a, &call, draw_matrix(&rng, self->type, 200, 1)))
        expect(call.result.iterations <= 2, "it took %d iterations", call.result.iterations);
    model_end(&f->m);
}

void add_hmatrix_import_tests(void)
{
    add_for_types("hmatrix", "import", drawn_leaves);
    if (settings.tiny)
        return;
    add_for_types("hmatrix", "import-large", large_leaves);
    if (settings.small)
        return;
    add_for_types("hmatrix", "import-bits", bit_for_bit);
    add_for_types("hmatrix", "import-solve", imported_solve);
    add_typed(NULL, "hmatrix-cases", "bad-leaves", SHEAF_F64, bad_leaves);
}
