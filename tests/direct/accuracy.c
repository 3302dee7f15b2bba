/* Forward errors against exact solutions, and systems whose small residuals mislead. */
#include "direct/systems.h"

enum { INTERLEAVED = 19 };

static const sheaf_direct_options defaults = {0};

static family copies_of(listing a, int count)
{
    const family f = {count, scratch(count * sizeof *f.members)};
    for (int k = 0; k < count; k++)
        f.members[k] = a;
    return f;
}

static matrix image_of(listing a, matrix x)
{
    const matrix b = zeros(a.rows, 1);
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        b.values[e->row] += e->value * x.values[e->col];
    return b;
}

/* All copies get the same right side. */
static void solve_copies(factored *f, random_state *rng, sheaf_transpose trans, matrix b)
{
    matrix *sides = scratch(f->count * sizeof *sides);
    for (int k = 0; k < f->count; k++)
        sides[k] = b;
    solve_for(f, rng, trans, sides);
}

static double largest_entry(matrix x)
{
    double most = 0;
    for (size_t e = 0; e < element_count(x); e++)
        most = worse(most, cabs(x.values[e]));
    return most;
}

static void expect_near(const factored *f, matrix x, double bound)
{
    for (int k = 0; k < f->count; k++) {
        const double error = largest_entry(difference(f->solutions[k], x)) / largest_entry(x);
        expect(!f->outcomes[k].info && error <= bound, "system %d has info %d, and is off by %g, not %g", k,
               f->outcomes[k].info, error, bound);
    }
}

/* ‖|A⁻¹|·|A|·|x|‖ / ‖x‖, by Gauss-Jordan elimination in double precision. */
static double skeel_condition(listing a, matrix x)
{
    const int n = a.rows;
    const matrix both = zeros(n, 2 * n), terms = zeros(n, 1);
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        *at(both, e->row, e->col) += e->value;
        *at(both, e->row, n + e->row) = 1;
        terms.values[e->row] += cabs(e->value * x.values[e->col]);
    }
    for (int k = 0; k < n; k++) {
        int best = k;
        for (int i = k; i < n; i++)
            best = cabs(*at(both, i, k)) > cabs(*at(both, best, k)) ? i : best;
        const number pivot = *at(both, best, k);
        for (int j = k; j < 2 * n; j++) {
            const number own = *at(both, best, j) / pivot;
            *at(both, best, j) = *at(both, k, j);
            *at(both, k, j) = own;
        }
        for (int j = k + 1; j < 2 * n; j++)
            for (int i = 0; i < n; i++)
                *at(both, i, j) -= i == k ? 0 : *at(both, i, k) * *at(both, k, j);
    }
    return largest_entry(product(magnitudes(block_of(both, 0, n, n, n)), terms)) / largest_entry(x);
}

/* An interior-point step [D Bᵀ; B −δ·I] for a flow along arcs between nodes, of which −1 has no equation. */
static listing flow_step(sheaf_type type, int nodes, int arcs, int (*ends)[2], const double *costs,
                         double delta)
{
    listing a = with_room((listing){type, arcs + nodes, arcs + nodes, .rough = true}, 5 * arcs + nodes);
    const number unit = is_complex(type) ? I : 1;
    for (int k = 0; k < arcs; k++) {
        add_entry(&a, k, k, costs[k]);
        for (int side = 0; side < 2; side++)
            if (ends[k][side] >= 0) {
                add_entry(&a, arcs + ends[k][side], k, side ? -unit : unit);
                add_entry(&a, k, arcs + ends[k][side], conj(side ? -unit : unit));
            }
    }
    for (int i = arcs; i < arcs + nodes; i++)
        add_entry(&a, i, i, -delta);
    return a;
}

/* One pass through its factors gives a normwise backward error of 3e-17, and an x that is off by 1. */
static void hidden_equations(const test *self)
{
    int ends[][2] = {{-1, -1}, {0, 2}, {1, 3}, {2, 4}, {3, 5}, {-1, 6}, {0, 1}, {2, 3}, {4, 5}, {6, -1}};
    const double costs[] = {1e9, 1e-7, 1e-8, 1e-8, 1e-7, 1e-7, 1e-7, 1e-8, 1e-8, 1e-8};
    const listing a = flow_step(self->type, 7, LENGTH(costs), ends, costs, 1e-8);
    const matrix x = filled(a.rows, 1, 1);
    random_state rng = random_state_for(self);
    for (int k = 0; k < 4; k++) {
        const family all = copies_of(a, k % 2 ? INTERLEAVED : 1);
        const sheaf_transpose trans = k / 2 ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS;
        name_case("%s, %d systems, trans %d", self->name, all.count, trans);
        factored f = factor_families(self->ctx, NULL, &all, 1, defaults);
        solve_copies(&f, &rng, trans, image_of(a, x));
        expect_near(&f, x, 1e-7);
        expect(f.outcomes->componentwise_error < 1e-13, "its error is %g", f.outcomes->componentwise_error);
        sheaf_direct_destroy(f.direct);

        f = factor_families(self->ctx, NULL, &all, 1, (sheaf_direct_options){.unrefined = 1});
        solve_copies(&f, &rng, trans, image_of(a, x));
        if (f.outcomes->info)
            expect_failed(&f, 0, SHEAF_INFO_NO_CONVERGENCE);
        else
            expect_near(&f, x, 1e-5);
        sheaf_direct_destroy(f.direct);
    }
}

/* Powers of 2 and a solution of zeros and ones make b exact. A few steps may be reported, but none be wrong.
 */
static void flow_steps(const test *self)
{
    enum { MOST_ARCS = 24 };
    const int rounds = 300 * settings.rounds, reach = is_single(self->type) ? 12 : 30;
    random_state rng = random_state_for(self);
    int reported = 0;
    for (int round = 0; round < rounds && !enough_complaints(); round++) {
        name_case("%s, round %d", self->name, round);
        scratch_block *mark = scratch_mark();
        const int nodes = 3 + draw_below(&rng, 10), arcs = nodes + draw_below(&rng, MOST_ARCS / 2),
                  dear = draw_below(&rng, 8);
        int ends[MOST_ARCS][2];
        double costs[MOST_ARCS];
        for (int k = 0; k < arcs; k++) {
            ends[k][0] = k < nodes ? k : draw_below(&rng, nodes);
            ends[k][1] = draw_below(&rng, ends[k][0] + 1) - 1;
            costs[k] = ldexp(1, (draw_below(&rng, 8) < dear ? 1 : -1) * (reach - draw_below(&rng, 7)));
        }
        const listing a = flow_step(self->type, nodes, arcs, ends, costs, ldexp(1, 3 - reach));
        const matrix x = filled(a.rows, 1, 1);
        for (int i = 1; i < a.rows && round % 2; i++)
            x.values[i] = !draw_below(&rng, 4);
        const family all = copies_of(a, round % 16 < 2 ? INTERLEAVED : 1);
        factored f = factor_families(self->ctx, NULL, &all, 1, defaults);
        solve_copies(&f, &rng, SHEAF_NO_TRANS, image_of(a, x));
        reported += f.outcomes->info != 0;
        if (!f.outcomes->info)
            expect_near(&f, x, 2000 * unit_roundoff(self->type) * skeel_condition(a, x));
        sheaf_direct_destroy(f.direct);
        scratch_release(mark);
    }
    expect(reported <= rounds / 10, "%d of %d are not solved", reported, rounds);
}

/* The rows of a cube's graph, which add up to `shift`. Links weigh 1 to `most`, and `drift` more in one
 * direction. */
static listing laplacian(random_state *rng, sheaf_type type, int side, int axes, int most, int drift,
                         double shift)
{
    const int n = (int)lround(pow(side, axes));
    listing a = with_room((listing){type, n, n, .rough = true}, (1 + 4 * axes) * n);
    const number turn = is_complex(type) ? I : 1;
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, shift);
        for (int step = 1; step < n; step *= side) {
            const int weight = 1 + draw_below(rng, most), j = i + step;
            if (i / step % side == side - 1)
                continue;
            add_entry(&a, i, i, weight + drift);
            add_entry(&a, i, j, -(weight + drift) * turn);
            add_entry(&a, j, j, weight);
            add_entry(&a, j, i, -weight * conj(turn));
        }
    }
    return a;
}

static matrix whole_numbers(random_state *rng, int n, int one_in)
{
    const matrix x = zeros(n, 1);
    for (int i = 0; i < n; i++)
        x.values[i] = draw_below(rng, one_in) ? 0 : draw_below(rng, 19) - 9;
    x.values[draw_below(rng, n)] = 1;
    return x;
}

/* Rounding leaves the last pivot of the larger ones far from zero, and with a drift no pivot need be small.
 */
static void singular_laplacians(const test *self)
{
    static const int shapes[][2] = {{5, 1}, {60, 1}, {9, 2}, {40, 2}, {6, 3}, {20, 3}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < 4 * LENGTH(shapes); k++) {
        const int *shape = shapes[k / 4], positive = k % 4 < 2, drift = k % 4 == 3 ? 3 : 0;
        name_case("%s, %d^%d, kind %d", self->name, shape[0], shape[1], k % 4);
        scratch_block *mark = scratch_mark();
        const listing a = laplacian(&rng, self->type, shape[0], shape[1], k % 4 ? 5 : 1, drift, 0);
        const family all = copies_of(a, a.rows < 100 ? INTERLEAVED : 1);
        const matrix x = whole_numbers(&rng, a.rows, 1);
        factored f = factor_families(self->ctx, NULL, &all, 1, (sheaf_direct_options){.positive = positive});
        for (int fits = 1; fits >= 0; fits--) {
            solve_copies(&f, &rng, SHEAF_NO_TRANS, fits ? image_of(a, x) : x);
            const bool by_pivot = positive && f.outcomes->info == SHEAF_INFO_NOT_POSITIVE;
            expect_failed(&f, f.count - 1, by_pivot ? SHEAF_INFO_NOT_POSITIVE : SHEAF_INFO_SINGULAR);
        }
        sheaf_direct_destroy(f.direct);
        scratch_release(mark);
    }
}

/* The values turn singular on an analysis that has served before. */
static void turning_singular(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < 24 * settings.rounds; round++) {
        const int axes = 1 + round % 2, side = (axes == 1 ? 30 : 4) + draw_below(&rng, 12),
                  drift = draw_below(&rng, 6);
        name_case("%s, %d^%d, drift %d", self->name, side, axes, drift);
        random_state same = rng;
        const family regular = copies_of(laplacian(&same, self->type, side, axes, 5, drift, 1), 1);
        factored f = factor_families(self->ctx, NULL, &regular, 1, defaults);
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
        refactor_family(&f, &rng, copies_of(laplacian(&rng, self->type, side, axes, 5, drift, 0), 1));
        solve_for(&f, &rng, round % 4 < 2 ? SHEAF_NO_TRANS : SHEAF_TRANS, draw_right_sides(&f, &rng, 1));
        expect_failed(&f, 0, SHEAF_INFO_SINGULAR);
        sheaf_direct_destroy(f.direct);
    }
}

/* In many rows, all terms are zero but for rounding. The condition is under 2·(1 + 4·5 + 2·3). */
static void sparse_solutions(const test *self)
{
    random_state rng = random_state_for(self);
    for (int k = 0; k < 16; k++) {
        const sheaf_direct_options options = {.positive = k % 2, .unrefined = k / 2 % 2};
        name_case("%s, case %d", self->name, k);
        const listing a = laplacian(&rng, self->type, k < 8 ? 7 : 30, 2, 5, options.positive ? 0 : 3, 1);
        const family all = copies_of(a, k / 4 % 2 ? INTERLEAVED : 1);
        const matrix x = whole_numbers(&rng, a.rows, 40);
        factored f = factor_families(self->ctx, NULL, &all, 1, options);
        solve_copies(&f, &rng, SHEAF_NO_TRANS, image_of(a, x));
        expect_near(&f, x, 54 * RATIO_LIMIT * unit_roundoff(self->type));
        sheaf_direct_destroy(f.direct);
    }
}

/* With 1 on the diagonal and −2 above it, x doubles from row to row. Without scaling, that looks singular. */
static void growing_solutions(const test *self)
{
    enum { N = 100 };
    random_state rng = random_state_for(self);
    listing a = with_room((listing){self->type, N, N, .rough = true}, 2 * N), flat = with_room(a, 2 * N);
    const matrix x = zeros(N, 1);
    for (int i = 0; i < N; i++) {
        for (int j = i; j < min32(i + 2, N); j++) {
            add_entry(&a, i, j, i == j ? 1 : -2);
            add_entry(&flat, i, j, i == j ? 1 : 0.5);
        }
        x.values[i] = ldexp(1, N - 1 - i);
    }
    const family first = copies_of(flat, 1);
    factored f = factor_families(self->ctx, NULL, &first, 1, defaults);
    refactor_family(&f, &rng, copies_of(a, 1));
    solve_copies(&f, &rng, SHEAF_NO_TRANS, image_of(a, x));
    expect_near(&f, x, 0);
    sheaf_direct_destroy(f.direct);
}

/* A stiff spring between two soft ones. The second of its pivots is so small that it is replaced. */
static void stiff_link(const test *self)
{
    random_state rng = random_state_for(self);
    const double springs[] = {1, 0.0625, is_single(self->type) ? 1e4 : 1e13, 1, 0};
    listing a = with_room((listing){self->type, 4, 4, .rough = true}, 10);
    for (int i = 0; i < 4; i++)
        for (int j = max32(0, i - 1); j < min32(4, i + 2); j++)
            add_entry(&a, i, j, i == j ? springs[i] + springs[i + 1] : -springs[max32(i, j)]);
    const matrix x = {4, 1, (number[]){1, 2, 3, 4}};
    for (int count = 1; count <= INTERLEAVED; count += INTERLEAVED - 1) {
        const family all = copies_of(a, count);
        factored f = factor_families(self->ctx, NULL, &all, 1, defaults);
        solve_copies(&f, &rng, SHEAF_NO_TRANS, image_of(a, x));
        expect_near(&f, x, skeel_condition(a, x) * unit_roundoff(self->type));
        sheaf_direct_destroy(f.direct);
    }
}

/* The lower triangle, the upper one, the whole, and two wholes that are not Hermitian. */
static void stored_triangles(const test *self)
{
    random_state rng = random_state_for(self);
    for (int k = 0; k < 10; k++) {
        const int kind = k / 2;
        name_case("%s, kind %d, interleaved %d", self->name, kind, k % 2);
        const listing whole = laplacian(&rng, self->type, k % 2 ? 5 : 14, 3 - k % 2, 5, 0, 1);
        listing a = with_room(whole, whole.count + 2);
        for (const entry *e = whole.entries; e < whole.entries + whole.count; e++)
            if (kind >= 2 || (kind ? e->row <= e->col : e->row >= e->col))
                add_entry(&a, e->row, e->col, e->value);
        if (kind >= 2) /* far from the others, and without a mirror */
            add_entry(&a, 0, a.rows - 1, kind == 3 ? 0.25 : 0);
        if (kind == 4)
            add_entry(&a, 1, is_complex(self->type) ? 1 : 0, is_complex(self->type) ? I : 0.25);
        const family all = copies_of(a, k % 2 ? INTERLEAVED : 1);
        const matrix x = whole_numbers(&rng, a.rows, 1);
        factored f = factor_families(self->ctx, NULL, &all, 1,
                                     (sheaf_direct_options){.positive = SHEAF_POSITIVE_AS_STORED});
        solve_copies(&f, &rng, SHEAF_NO_TRANS, image_of(whole, x));
        if (kind < 3)
            expect_near(&f, x, 62 * RATIO_LIMIT * unit_roundoff(self->type));
        else
            expect_failed(&f, f.count - 1, SHEAF_INFO_NOT_HERMITIAN);
        sheaf_direct_destroy(f.direct);
    }
}

void add_direct_accuracy_tests(void)
{
    add_typed(NULL, "direct", "hidden-equations", SHEAF_F64, hidden_equations);
    add_typed(NULL, "direct", "hidden-equations", SHEAF_C128, hidden_equations);
    if (settings.small)
        return;
    add_for_types("direct", "flow-steps", flow_steps);
    add_for_types("direct", "stiff-link", stiff_link);
    add_for_types("direct", "singular-laplacians", singular_laplacians);
    add_for_types("direct", "turning-singular", turning_singular);
    add_for_types("direct", "sparse-solutions", sparse_solutions);
    add_for_types("direct", "growing-solutions", growing_solutions);
    add_for_types("direct", "stored-triangles", stored_triangles);
}
