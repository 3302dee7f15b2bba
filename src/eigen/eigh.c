/* The Hermitian eigenproblem, plain and generalized. */
#include "eigen/eigen.h"
#include "factor/factor.h"
#include "spectral/spectrum.h"

typedef struct pencil {
    spectrum_task task;
    view b;
    int32_t base; /* the column at which the view of B starts */
} pencil;

/* F, L, the values, two sizes and two integers. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)job;
    return 2 * rows * cols + rows + 4;
}

/* With B = L·Lᴴ, the values are those of F = L⁻¹·A·L⁻ᴴ, and the vectors L⁻ᴴ times F's. */
static sheaf_status solve_pencils(sheaf_context *ctx, const void *job, run r)
{
    const pencil *p = job;
    const spectral_table *table = ctx->backend->spectral;
    const spectrum_task task = spectrum_of_run(p->task, &r);
    int32_t *powers = take_counts(&r), *pivots = take_counts(&r);
    const view room = take_slots(&r, view_packed(r.a.type, NULL, r.a.rows, r.a.cols, r.count));
    const view l = take_slots(&r, view_shaped(r.a, r.a));
    const view values = take_slots(&r, view_packed(real_type(r.a.type), NULL, r.a.rows, 1, r.count));
    const view size = view_packed(real_type(r.a.type), NULL, 1, 1, r.count);
    char *of_factor = take_slots(&r, size).values, *of_reduced = take_slots(&r, size).values;
    const view f = take_slots(&(run){.memory = room.values}, l),
               vectors = task.right.rows ? f : no_vectors(&f);

    TRY(table->prepare(
        ctx, &(prepare_task){.a = r.a, .f = room, .hermitian = true, .powers = powers, .info = task.info}));
    TRY(copy_triangle(ctx, SHEAF_LOWER, run_slice(&r, p->b), l));
    TRY(blocked_potrf(ctx, (potrf_task){.a = l, .report = {.info = pivots, .base = p->base}}));
    TRY(blocked_trsm(ctx, (trsm_task){.a = l, .b = f, .alpha = ONE, .lower = true}));
    TRY(blocked_trsm(
        ctx, (trsm_task){.a = view_conjugated(l), .b = view_transposed(f), .alpha = ONE, .lower = true}));
    TRY(ctx->backend->blas->norm(ctx, &(norm_task){.a = l, .kind = SHEAF_NORM_MAX, .norms = of_factor}));
    TRY(ctx->backend->blas->norm(ctx, &(norm_task){.a = f, .kind = SHEAF_NORM_MAX, .norms = of_reduced}));
    TRY(find_eigenpairs(ctx, (spectrum_task){.a = f,
                                             .values = values,
                                             .left = no_vectors(&f),
                                             .right = vectors,
                                             .hermitian = true,
                                             .info = task.info}));
    if (vectors.rows)
        TRY(blocked_trsm(ctx, (trsm_task){.a = view_adjoint(l), .b = f, .alpha = ONE, .lower = false}));
    return table->finish(ctx, &(finish_task){.task = task,
                                             .d = values,
                                             .long_vectors = no_vectors(&f),
                                             .short_vectors = vectors,
                                             .powers = powers,
                                             .earlier = pivots,
                                             .of_factor = of_factor,
                                             .of_reduced = of_reduced});
}

enum { A, VALUES, INFO };

/* The places of the optional operands, or 0. */
typedef struct eigh_options {
    sheaf_triangle triangle;
    int vectors, b;
    int32_t base;
} eigh_options;

static view lower_of(view a, sheaf_triangle triangle)
{
    return triangle == SHEAF_LOWER ? a : view_adjoint(a);
}

static sheaf_status run_eigh(sheaf_context *ctx, const view *operands, const void *options)
{
    const eigh_options *o = options;
    const spectrum_task task = {.a = lower_of(operands[A], o->triangle),
                                .values = operands[VALUES],
                                .left = no_vectors(&operands[A]),
                                .right = o->vectors ? operands[o->vectors] : no_vectors(&operands[A]),
                                .hermitian = true,
                                .info = (int32_t *)operands[INFO].values};
    if (!o->b)
        return find_eigenpairs(ctx, task);
    return in_runs_within(ctx, task.a, spectrum_budget(ctx, &task.a),
                          (run_steps){slot_elements, solve_pencils},
                          &(pencil){task, lower_of(operands[o->b], o->triangle), o->base});
}

/* Adds an operand of A's shape, and gives its place. */
static sheaf_status add_square(call *c, const char *name, const sheaf_batch *batch, usage use, int *place)
{
    *place = c->operand_count;
    TRY(call_add_placed(c, name, batch, use, use == READ ? APART : IN_PLACE));
    TRY(require_equal(c, *place, ROWS, A, ROWS));
    return require_equal(c, *place, COLS, A, COLS);
}

static sheaf_status begin(call *c, sheaf_context *ctx, const char *function, const sheaf_batch *a,
                          const sheaf_batch *values, const sheaf_batch *vectors, int32_t *info,
                          eigh_options *o)
{
    TRY(call_begin(c, ctx, function, "a", a, READ));
    TRY(call_add_typed(c, "values", values, UPDATED, real_type(a->type)));
    TRY(call_add_array(c, "info", info, SHEAF_I32));
    TRY(check_flag(c, "triangle", o->triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(require_square(c));
    TRY(require_column(c, VALUES, A, ROWS, AT_LEAST));
    return vectors ? add_square(c, "vectors", vectors, WRITTEN, &o->vectors) : SHEAF_OK;
}

sheaf_status sheaf_eigh(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                        const sheaf_batch *values, const sheaf_batch *vectors, int32_t *info)
{
    call c;
    eigh_options options = {.triangle = triangle};
    TRY(begin(&c, ctx, __func__, a, values, vectors, info, &options));
    return call_run_clipped(&c, run_eigh, &options, info);
}

sheaf_status sheaf_eigh_generalized(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                    const sheaf_batch *b, const sheaf_batch *values,
                                    const sheaf_batch *vectors, int32_t *info)
{
    call c;
    eigh_options options = {.triangle = triangle};
    TRY(begin(&c, ctx, __func__, a, values, vectors, info, &options));
    TRY(add_square(&c, "b", b, READ, &options.b));
    options.base = c.operands[options.b].col;
    return call_run_clipped(&c, run_eigh, &options, info);
}
