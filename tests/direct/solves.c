/* Solutions of well-posed systems. Most are not refined, since that would hide a fault of the factors. */
#include "direct/systems.h"
#include "runtime/context.h"
#include "support/guarded.h"

static const sheaf_transpose transposes[] = {SHEAF_NO_TRANS, SHEAF_TRANS, SHEAF_CONJ_TRANS};

/* Each call mixes patterns, sizes, formats and memories. */
static void mixed_batches(const test *self)
{
    static const int sizes[] = {0, 1, 2, 5, 12, 31, 64, 150}, counts[] = {0, 1, 1, 2, 8, 19};
    random_state rng = random_state_for(self);
    for (int round = 0; round < (settings.tiny ? 2 : settings.small ? 4 : 16) * settings.rounds; round++) {
        name_case("%s, round %d", self->name, round);
        scratch_block *mark = scratch_mark();
        const sheaf_direct_options options = {
            .positive = round % 2, .ordering = draw_below(&rng, 4), .unrefined = round % 4 < 3};
        family families[4];
        for (int p = 0; p < LENGTH(families); p++) {
            const int n = DRAW_FROM(&rng, sizes), count = DRAW_FROM(&rng, counts);
            families[p] = draw_family(&rng, self->type, options.positive, draw_below(&rng, GRAPH_KINDS), n,
                                      p ? count : count + 1);
        }
        factored f = factor_families(self->ctx, &rng, families, LENGTH(families), options);
        for (int t = 0; t < LENGTH(transposes); t++)
            expect_all_solved(&f, &rng, transposes[t], t == round % 3 ? -1 : 1 + t);
        sheaf_direct_destroy(f.direct);
        scratch_release(mark);
    }
}

static void try_fronts(const test *self, random_state *rng, int pivots, int updates, int count)
{
    for (int positive = 0; positive < 2; positive++) {
        name_case("%s, %d + %d rows, %d systems, positive %d", self->name, pivots, updates, count, positive);
        scratch_block *mark = scratch_mark();
        const family blocks = bordered_blocks(rng, self->type, positive, pivots, updates, count);
        factored f = factor_families(
            self->ctx, NULL, &blocks, 1,
            (sheaf_direct_options){.positive = positive, SHEAF_ORDERING_NATURAL, .unrefined = 1});
        expect_all_solved(&f, rng, SHEAF_NO_TRANS, 1 + positive);
        expect_all_solved(&f, rng, SHEAF_CONJ_TRANS, 2 - positive);
        for (int i = 0; i < f.count; i++)
            expect(!f.outcomes[i].replaced && !f.outcomes[i].reanalysed,
                   "system %d was not factored as it is", i);
        sheaf_direct_destroy(f.direct);
        scratch_release(mark);
    }
}

/* On both sides of the back ends' limits, alone and interleaved. */
static void front_sizes(const test *self)
{
    static const int sizes[][2] = {{3, 4},   {9, 24}, {40, 25}, {1, 0},   {1, 9},  {8, 0},
                                   {7, 9},   {5, 12}, {13, 12}, {17, 31}, {2, 47}, {30, 34},
                                   {33, 39}, {1, 72}, {21, 75}, {60, 37}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < (settings.small ? 3 : LENGTH(sizes)); k++) {
        try_fronts(self, &rng, sizes[k][0], sizes[k][1], 2);
        try_fronts(self, &rng, sizes[k][0], sizes[k][1], is_single(self->type) ? 17 : 9);
    }
    /* The CPU has code of its own for each small side. */
    for (int side = 2; side <= 16 && !settings.small; side++)
        for (int pivots = side; pivots > 0; pivots /= 2)
            try_fronts(self, &rng, pivots, side - pivots, is_single(self->type) ? 17 : 9);
}

static void large_fronts(const test *self)
{
    random_state rng = random_state_for(self);
    try_fronts(self, &rng, 140, 117, 2);
    try_fronts(self, &rng, 70, 450, 1);
    if (!is_single(self->type)) /* there a diagonal entry loses most of its 1,590 terms, which only refinement
                                   mends */
        try_fronts(self, &rng, 530, 40, 1);

    /* Here a GPU looks for pivots within blocks. The second system's best ones lie anywhere. */
    const family blocks = bordered_blocks(&rng, self->type, false, 530, 3, 2);
    factored f = factor_families(self->ctx, NULL, &blocks, 1,
                                 (sheaf_direct_options){.ordering = SHEAF_ORDERING_NATURAL});
    expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
    expect_all_solved(&f, &rng, SHEAF_CONJ_TRANS, 1);
    sheaf_direct_destroy(f.direct);
}

/* Many strips, levels and jobs, and fronts of mixed sizes for the dense kernels. */
static void large_systems(const test *self)
{
    random_state rng = random_state_for(self);
    guarded_suspend(self->ctx, true);
    for (int positive = 0; positive < 2; positive++) {
        const family families[] = {draw_family(&rng, self->type, positive, MESH, 12000, 1),
                                   draw_family(&rng, self->type, positive, SCATTERED, 900, 2),
                                   draw_family(&rng, self->type, positive, MESH, 1100, 17),
                                   draw_family(&rng, self->type, positive, CHAIN, 2000, 1),
                                   draw_family(&rng, self->type, positive, ARROW, 300, 1)};
        factored f = factor_families(self->ctx, NULL, families, LENGTH(families),
                                     (sheaf_direct_options){.positive = positive, .unrefined = 1});
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
        expect_all_solved(&f, &rng, SHEAF_TRANS, 2);
        sheaf_direct_destroy(f.direct);
    }
    guarded_suspend(self->ctx, false);
}

/* The columns are more than one pass takes. */
static void new_values(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < 6; round++) {
        const int count = round < 2 ? 1 : round < 4 ? 3 : 21;
        const family both = draw_family(&rng, self->type, round % 2, MESH, 30, 2 * count);
        factored f = factor_families(self->ctx, NULL, &(family){count, both.members}, 1,
                                     (sheaf_direct_options){.positive = round % 2, .unrefined = 1});
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
        refactor_family(&f, &rng, (family){count, both.members + count});
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, count == 3 ? 131 : 1);
        sheaf_direct_destroy(f.direct);
    }
}

/* Each system, row and column has a scale of its own. The unscaled system judges the solution. */
static void extreme_scales(const test *self)
{
    enum { N = 20, COUNT = 18 };
    random_state rng = random_state_for(self);
    const int reach = is_single(self->type) ? 24 : 240;
    for (int positive = 0; positive < 2; positive++) {
        const family plain = draw_family(&rng, self->type, positive, MESH, N, COUNT),
                     spread = {COUNT, scratch(COUNT * sizeof(listing))};
        double rows[N], cols[N];
        for (int i = 0; i < N; i++) {
            rows[i] = ldexp(1, draw_below(&rng, 2 * reach) - reach);
            cols[i] = positive ? rows[i] : ldexp(1, draw_below(&rng, 2 * reach) - reach);
        }
        for (int k = 0; k < COUNT; k++) {
            spread.members[k] = with_room(plain.members[k], plain.members[k].count);
            for (const entry *e = plain.members[k].entries;
                 e < plain.members[k].entries + plain.members[k].count; e++)
                add_entry(&spread.members[k], e->row, e->col,
                          e->value * rows[e->row] * cols[e->col] * ldexp(1, (k % 3 - 1) * 2 * reach));
        }
        factored f =
            factor_families(self->ctx, NULL, &spread, 1, (sheaf_direct_options){.positive = positive});
        matrix *b = draw_right_sides(&f, &rng, 1), *spread_b = draw_right_sides(&f, &rng, 1);
        for (int e = 0; e < N * COUNT; e++)
            spread_b[e / N].values[e % N] =
                b[e / N].values[e % N] * rows[e % N] * ldexp(1, (e / N % 3 - 1) * reach);
        solve_for(&f, &rng, SHEAF_NO_TRANS, spread_b);
        for (int e = 0; e < N * COUNT; e++)
            f.solutions[e / N].values[e % N] *= cols[e % N] * ldexp(1, (e / N % 3 - 1) * reach);
        f.members = plain.members;
        for (int k = 0; k < COUNT; k++)
            expect_success(&f, k, SHEAF_NO_TRANS, b);
        sheaf_direct_destroy(f.direct);
    }
}

static void same_bits_again(const test *self)
{
    static const int threads[] = {1, 2, 7};
    const matrix *first = NULL;
    guarded_suspend(self->ctx, true);
    for (int t = 0; t < LENGTH(threads); t++) {
        random_state rng = random_state_for(self);
        const family families[] = {draw_family(&rng, self->type, false, MESH, 9000, 1),
                                   draw_family(&rng, self->type, false, SCATTERED, 700, 1),
                                   draw_family(&rng, self->type, false, MESH, 100, 1500)};
        expect_ok(self->ctx, sheaf_set_threads(self->ctx, threads[t]));
        factored f = factor_families(self->ctx, NULL, families, LENGTH(families), (sheaf_direct_options){0});
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 2);
        first = first ? first : f.solutions;
        for (int i = 0; i < f.count; i++)
            expect(same_bits(f.solutions[i], first[i]), "system %d differs with %d threads", i, threads[t]);
        sheaf_direct_destroy(f.direct);
    }
    guarded_suspend(self->ctx, false);
}

/* Arrows that fill in wholly, in one system. Each has 4 on its diagonal, 512 at its tip, and 1 beside it. */
static void many_factors(const test *self)
{
    enum { SIDE = 512, ARROWS = 8200, N = SIDE * ARROWS };
#ifdef __SANITIZE_ADDRESS__
    skip_because("it takes too long under a sanitizer");
#endif
    if (settings.device == ON_CPU && !host_has_room(13e9))
        skip_because("it needs 13 GB");
    int32_t *starts = scratch((N + 1) * sizeof *starts), *cols = scratch(2L * N * sizeof *cols), count = 0;
    float *values = scratch(2L * N * sizeof *values), *b = scratch(N * sizeof *b),
          *x = scratch(N * sizeof *x);
    for (int i = 0; i < N; i++) {
        const int tip = i - i % SIDE, scale = 1 + i / SIDE;
        cols[count] = tip;
        values[count++] = (float)(i == tip ? SIDE * scale : scale);
        if (i != tip) {
            cols[count] = i;
            values[count++] = (float)(4 * scale);
        }
        starts[i + 1] = count;
        b[i] = (float)((i == tip ? 2 * SIDE - 1 : 5) * scale);
    }
    const sheaf_sparse a = sheaf_sparse_csr(SHEAF_F32, N, N, count, starts, cols, values);
    const sheaf_direct_options options = {sizeof options, .positive = 1, SHEAF_ORDERING_NATURAL,
                                          .unrefined = 1};
    const sheaf_batch bs = sheaf_batch_strided(SHEAF_F32, b, N, 1, 1),
                      xs = sheaf_batch_strided(SHEAF_F32, x, N, 1, 1);
    sheaf_direct *direct = NULL;
    sheaf_direct_summary s = {.size = sizeof s};
    sheaf_direct_outcome outcome = {0};
    sheaf_context *ctx = self->ctx;
    if (expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, &options, &direct)) &&
        expect_ok(ctx, sheaf_direct_describe(ctx, direct, 0, &s)) &&
        expect_ok(ctx, sheaf_direct_factor(ctx, direct, &a)))
        expect_ok(ctx, sheaf_direct_solve(ctx, direct, SHEAF_NO_TRANS, &bs, &xs, &outcome));
    sheaf_direct_destroy(direct);
    double worst = 0;
    for (int i = 0; i < N; i++)
        worst = worse(worst, fabs(x[i] - 1.0));
    expect(s.factor_bytes / 4 > INT32_MAX, "the factors have only %lld bytes", (long long)s.factor_bytes);
    expect(!outcome.info && worst < 1e-3, "info is %d, and the solution is off by %g", outcome.info, worst);
}

void add_direct_solve_tests(void)
{
    add_for_types("direct", "mixed-batches", mixed_batches);
    add_for_types("direct", "front-sizes", front_sizes);
    if (settings.small)
        return;
    add_for_types("direct", "new-values", new_values);
    add_for_types("direct", "extreme-scales", extreme_scales);
    add_for_types("direct", "large-fronts", large_fronts);
    add_for_types("direct", "large-systems", large_systems);
    add_typed(NULL, "direct", "same-bits", SHEAF_F64, same_bits_again);
    add_typed(NULL, "direct", "same-bits", SHEAF_C64, same_bits_again);
    add_test("huge", "sparse-factors", SHEAF_F32, many_factors);
}
