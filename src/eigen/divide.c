/* Divide and conquer on a tridiagonal matrix: see steps/merge_steps.h. Its vectors are the leaves' times each
 * level's U. That product is formed from the root down, on the wanted columns alone. */
#include "eigen/eigen.h"
#include "spectral/spectrum.h"

enum { LARGEST_LEAF = 32, MOST_LEVELS = 32 };

typedef struct division {
    sheaf_type type; /* real */
    int32_t n, leaf, level_count;
    merge_level levels[MOST_LEVELS]; /* from the leaves up */
    merge_job merge;
    view leaves, leaf_values, spare; /* blocks lie side by side */
    int32_t *failures;
    void *blocks;
} division;

static merge_level carve_level(carver *room, int32_t n, int32_t size)
{
    merge_level level = {.size = size};
    level.counts = CARVE(room, divide_up(n, size), node_counts);
    level.rotations = CARVE(room, n, rotation);
    level.poles = CARVE(room, n, pole);
    level.roots = CARVE(room, n, secular_root);
    level.scales = CARVE(room, n, double);
    level.rows = CARVE(room, n, int32_t);
    level.places = CARVE(room, n, int32_t);
    return level;
}

static division lay_out(carver *room, sheaf_type type, int32_t n, int32_t columns)
{
    division d = {real_type(type), n, .level_count = 1};
    while (n > (int64_t)LARGEST_LEAF << d.level_count)
        d.level_count++;
    d.leaf = (int32_t)divide_up(n, 1 << d.level_count);
    for (int32_t l = 0; l < d.level_count; l++)
        d.levels[l] = carve_level(room, n, d.leaf << (l + 1));
    d.merge = (merge_job){.n = n, .epsilon = d.type == SHEAF_F32 ? 0x1p-23 : 0x1p-52};
    d.merge.pairs = CARVE(room, n, eigenpair);
    d.merge.sorted = CARVE(room, n, merged_vector);
    d.merge.placed = CARVE(room, n, merged_vector);
    d.leaves = carve_matrix(room, d.type, d.leaf, n, d.leaf);
    d.leaf_values = carve_matrix(room, d.type, n, 1, n);
    d.failures = CARVE(room, divide_up(n, d.leaf), int32_t);
    d.spare = carve_matrix(room, d.type, n, columns, padded_ld(n));
    d.blocks = carve(room, (int64_t)n * (d.leaf << (d.level_count - 1)), element_size(d.type));
    return d;
}

int64_t division_bytes(sheaf_type type, int32_t n, int32_t columns)
{
    carver room = {0};
    lay_out(&room, type, n, columns);
    return room.used;
}

/* The nodes of one size are two batches: the whole ones, and a last one that may be short. */
typedef struct nodes {
    int32_t first, size, count;
} nodes;

static nodes nodes_of(int32_t n, int32_t size, bool last)
{
    return last ? (nodes){n - n % size, n % size, n % size > 0} : (nodes){0, size, n / size};
}

static view blocks_of(view side_by_side, nodes some)
{
    return repeated(view_block(side_by_side, 0, some.first, some.size, some.size), some.count,
                    (int64_t)some.size * side_by_side.ld);
}

static view rows_of(view a, nodes some)
{
    return repeated(view_block(a, some.first, 0, some.size, REST), some.count, some.size);
}

static sheaf_status solve_leaves(sheaf_context *ctx, const division *d, eigen_job job)
{
    job.ld = d->leaf;
    job.matrix = d->leaves.values;
    TRY(take_steps(ctx, FILL_LEAF, &job, d->n));
    for (int last = 0; last < 2; last++) {
        const nodes some = nodes_of(d->n, d->leaf, last);
        const view leaves = blocks_of(d->leaves, some);
        if (some.count)
            TRY(find_spectrum(ctx, (spectrum_task){.a = leaves,
                                                   .values = rows_of(d->leaf_values, some),
                                                   .left = no_vectors(&leaves),
                                                   .right = leaves,
                                                   .hermitian = true,
                                                   .info = d->failures + some.first / d->leaf}));
    }
    job.vectors = d->leaves.values;
    job.matrix = d->leaf_values.values;
    job.failures = d->failures;
    return take_steps(ctx, TAKE_LEAF, &job, d->n);
}

static sheaf_status merge_halves(sheaf_context *ctx, const eigen_job *job)
{
    static const eigen_step steps[] = {SORT_HALVES, DEFLATE_NODE, LIST_POLE,
                                       PLACE_ROOT,  REWEIGH_POLE, RANK_ROOT};
    for (size_t k = 0; k < sizeof steps / sizeof *steps; k++)
        TRY(take_steps(ctx, steps[k], job,
                       steps[k] == DEFLATE_NODE ? (int32_t)divide_up(job->n, job->merge.level.size)
                                                : job->n));
    return SHEAF_OK;
}

static sheaf_status form_columns(sheaf_context *ctx, eigen_job job, merge_level level, int32_t first, view to)
{
    job.merge.level = level;
    job.first = first;
    job.ld = to.ld;
    job.matrix = to.values;
    return take_steps(ctx, FORM_COLUMN, &job, to.cols);
}

sheaf_status divide_and_conquer(sheaf_context *ctx, tridiagonal t, int32_t first, view z, carver room)
{
    const int32_t n = z.rows;
    const division d = lay_out(&room, z.type, n, z.cols);
    eigen_job job = {d.merge, z.type, n, .d = t.d, t.e, t.info};
    job.merge.e = t.e;
    TRY(solve_leaves(ctx, &d, job));
    for (int32_t l = 0; l < d.level_count; l++) {
        job.merge.level = d.levels[l];
        TRY(merge_halves(ctx, &job));
    }
    TRY(take_steps(ctx, TAKE_VALUE, &job, n));

    /* The product of level l goes to turns[l % 2], and the leaves' to `spare`. */
    const view turns[] = {matrix_at(d.type, z.values, n, z.cols, z.ld), d.spare};
    TRY(form_columns(ctx, job, d.levels[d.level_count - 1], first, turns[(d.level_count - 1) % 2]));
    for (int32_t l = d.level_count - 2; l >= -1; l--) {
        const int32_t size = d.leaf << (l + 1);
        const view blocks = l < 0 ? d.leaves : matrix_at(d.type, d.blocks, size, n, size);
        if (l >= 0)
            TRY(form_columns(ctx, job, d.levels[l], 0, blocks));
        for (int last = 0; last < 2; last++) {
            const nodes some = nodes_of(n, size, last);
            TRY(add_product(ctx, ONE, blocks_of(blocks, some), rows_of(turns[(l + 1) % 2], some), ZERO,
                            rows_of(turns[(l + 2) % 2], some)));
        }
    }
    job.ld = z.ld;
    job.matrix = z.values;
    job.vectors = d.spare.values;
    return take_steps(ctx, WIDEN, &job, z.cols);
}
