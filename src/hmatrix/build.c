/* sheaf_hmatrix_build: its arguments, its steps, and clearing up. */
#include "hmatrix/builder.h"
#include "runtime/sized.h"

static sheaf_status settle_options(sheaf_context *ctx, sheaf_type type, sheaf_hmatrix_options *o)
{
    const double least = tightest_tolerance(type);
    o->tolerance = o->tolerance != 0 ? o->tolerance : 1e-4;
    o->admissibility = o->admissibility != 0 ? o->admissibility : 3;
    o->leaf_size = o->leaf_size ? o->leaf_size : USUAL_LEAF;
    if (!(o->tolerance >= least && o->tolerance < 1))
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    FUNCTION
                    ": options.tolerance is %g, but must be under 1, and at least %g in this precision",
                    o->tolerance, least);
    if (!(o->admissibility > 0 && isfinite(o->admissibility)))
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    FUNCTION ": options.admissibility is %g, but must be positive and finite",
                    o->admissibility);
    if (o->leaf_size < LEAST_LEAF || o->leaf_size > MOST_LEAF)
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": options.leaf_size is %d, but must be %d to %d",
                    o->leaf_size, LEAST_LEAF, MOST_LEAF);
    return o->memory_limit >= 0
               ? SHEAF_OK
               : fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": options.memory_limit is negative");
}

static sheaf_status take_order(builder *b, matrix_side side, const tree *t)
{
    int32_list *order = &b->h->orders[side];
    TRY(RESIZE(b->ctx, *order, t->sites.count));
    for (int64_t i = 0; i < order->count; i++)
        order->at[i] = t->sites.at[i].index;
    return SEND(b->ctx, *order);
}

static sheaf_status grow_trees(builder *b, const sheaf_points *rows, const sheaf_points *cols)
{
    b->rows = &b->trees[BY_ROWS];
    b->cols = b->h->one_set ? b->rows : &b->trees[BY_COLS];
    TRY(tree_build(b->ctx, rows, "rows", b->options.leaf_size, &b->trees[BY_ROWS]));
    if (!b->h->one_set)
        TRY(tree_build(b->ctx, cols, "cols", b->options.leaf_size, &b->trees[BY_COLS]));
    if (rows->dimensions != cols->dimensions)
        return fail(b->ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": rows.dimensions is %d, but cols.dimensions is %d",
                    rows->dimensions, cols->dimensions);
    TRY(take_order(b, BY_ROWS, b->rows));
    return take_order(b, BY_COLS, b->cols);
}

/* A covariance without a given tolerance is built for its solves, and keeps its formula for them. */
static bool has_oracle(const sheaf_hmatrix_options *o, const sheaf_points *rows, const sheaf_points *cols,
                       const sheaf_kernel *kernel)
{
    return o->tolerance == 0 && (!cols || cols == rows) && kernel && is_covariance(kernel->kind);
}

/* Solves will compare their solutions with some of the covariance's rows. */
static void hand_over_formula(builder *b)
{
    oracle *o = &b->h->oracle;
    o->points = b->source.targets;
    b->source.targets = (double_list){0};
    o->formula = b->source.formula;
    o->formula.sources = o->formula.targets;
    o->formula.rules = NULL;
    o->lacked_memory = !b->tightens && o->formula.shift > 0;
}

static sheaf_status build(builder *b, sheaf_type type, const sheaf_points *given_rows,
                          const sheaf_points *given_cols, const sheaf_kernel *kernel, bool may_tighten)
{
    sheaf_context *ctx = b->ctx;
    sheaf_points rows, cols;
    if (!given_rows || !kernel)
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": %s is NULL", kernel ? "rows" : "kernel");
    if (device_is_capturing(ctx))
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": cannot build during a graph capture");
    TRY(read_sized(ctx, FUNCTION, "rows", given_rows, &rows, sizeof rows));
    TRY(read_sized(ctx, FUNCTION, "cols", given_cols ? given_cols : given_rows, &cols, sizeof cols));
    TRY(read_sized(ctx, FUNCTION, "kernel", kernel, &b->source.kernel, sizeof *kernel));
    if (b->source.kernel.kind == SHEAF_KERNEL_MATERN && b->source.kernel.smoothness == INFINITY)
        b->source.kernel.kind = SHEAF_KERNEL_GAUSSIAN; /* its limit, with the same length */
    TRY(matrix_create(ctx, FUNCTION, type, max32(0, rows.count), max32(0, cols.count), &b->h));
    b->h->is_laplace = kernel->kind == SHEAF_KERNEL_LAPLACE && kernel->shift == 0;
    b->h->one_set = !given_cols || given_cols == given_rows;
    if (b->options.team)
        b->h->team = *b->options.team;
    b->h->is_judged = b->options.tolerance == 0;
    const bool keeps_formula = has_oracle(&b->options, given_rows, given_cols, kernel);
    b->tightens = may_tighten && keeps_formula && b->source.kernel.shift > 0;
    TRY(settle_options(ctx, type, &b->options));
    TRY(check_kernel(b, &cols));

    TRY(grow_trees(b, &rows, &cols));
    if (!is_callback(b))
        TRY(prepare_formula(b, &cols));
    TRY(survey(b));
    TRY(list_blocks(b));
    TRY(find_landmarks(b));
    TRY(compress_blocks(b));
    if (keeps_formula)
        hand_over_formula(b);
    return matrix_complete(b->h, b->collective);
}

static void builder_release(builder *b)
{
    sheaf_context *ctx = b->ctx;
    for (int side = 0; side < 2; side++) {
        tree_release(ctx, &b->trees[side]);
        RELEASE(ctx, b->profiles[side].scales);
        RELEASE(ctx, b->profiles[side].oddness);
        RELEASE(ctx, b->profiles[side].landmarks);
    }
    RELEASE(ctx, b->landmarks);
    source_release(ctx, &b->source);
    shelf_release(ctx, &b->shelf);
    recompression_release(ctx, &b->recompression);
    buffer_release(ctx, &b->room);
    RELEASE(ctx, b->near);
    RELEASE(ctx, b->far);
    RELEASE(ctx, b->requests);
    RELEASE(ctx, b->crosses);
    RELEASE(ctx, b->active);
    RELEASE(ctx, b->candidates);
    RELEASE(ctx, b->comparisons);
    RELEASE(ctx, b->measures);
    RELEASE(ctx, b->owners);
}

sheaf_status sheaf_hmatrix_build(sheaf_context *ctx, sheaf_type type, const sheaf_points *rows,
                                 const sheaf_points *cols, const sheaf_kernel *kernel,
                                 const sheaf_hmatrix_options *options, sheaf_hmatrix **h)
{
    if (h)
        *h = NULL;
    HOLD_CONTEXT(ctx);
    sheaf_hmatrix_options own;
    TRY(read_sized(ctx, FUNCTION, "options", options, &own, sizeof own));
    TRY(team_check(ctx, FUNCTION, own.team));

    /* If the matrix that solves need is too large, the usual one still serves for products. */
    double shown = 0;
    for (bool may_tighten = true;; may_tighten = false) {
        collective m = {.ctx = ctx, .team = own.team};
        builder b = {.ctx = ctx, .options = own, .collective = &m, .shown = shown};
        sheaf_status status = context_enter(ctx);
        if (status == SHEAF_OK) {
            status = h ? build(&b, type, rows, cols, kernel, may_tighten)
                       : fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": h is NULL");
            builder_release(&b);
            status = context_leave(ctx, status);
        }
        status = matrix_deliver(b.h, team_end(&m, status), h);
        if (status != SHEAF_NO_MEMORY || !may_tighten || !has_oracle(&own, rows, cols, kernel) ||
            !(kernel->shift > 0))
            return status;
        shown = b.shown;
    }
}
