/* The public solves, and each system's outcome. */
#include "blas/blas.h"
#include "call/runs.h"
#include "direct/solver.h"
#include "sparse/sparse.h"

#include <inttypes.h>
#include <math.h>

/* Columns are solved together while their vectors take this much, or a quarter of the wave's factors. */
enum { COLUMN_BYTES = 32 << 20, MOST_COLUMNS = 128 };

typedef struct request {
    const call *c;
    sheaf_direct *direct;
    bool transposed, conjugated;
    int32_t columns;
    view b, x;
    sheaf_direct_outcome *outcomes;
} request;

/* Whether `direct` is the one to solve system i. */
static bool is_open(const sheaf_direct *direct, int64_t i)
{
    const sheaf_direct_outcome *known = &direct->verdicts[i].outcome;
    return !known->info && known->reanalysed == direct->is_rescue;
}

/* Where replaced pivots hide a null vector from examine.c, GMRES may still return one. */
static bool is_null_vector(const sheaf_direct *direct, const verdict *v, error_norms n)
{
    return v->outcome.replaced &&
           n.right_side + n.residual < 16 * epsilon_of(direct->type) * n.matrix * n.solution;
}

/* A singular matrix need not have a small pivot, if its null vectors are small in the last pivot's place. */
static bool is_huge(const sheaf_direct *direct, error_norms n)
{
    return n.right_side < pivot_bounds_for(direct->type).small * n.matrix * n.solution;
}

static void record_lane(const sheaf_direct *direct, const progress *lane, double error, verdict *v,
                        sheaf_direct_outcome *outcome)
{
    outcome->refinements = max32(outcome->refinements, lane->refinements);
    outcome->iterations = max32(outcome->iterations, lane->iterations);
    const bool solved = error < direct->options.tolerance;
    outcome->backward_error =
        fmax(outcome->backward_error, solved ? backward_error(lane->norms.plain) : error);
    outcome->componentwise_error = larger(outcome->componentwise_error, error);
    if (!v->suspicion && is_huge(direct, lane->norms.scaled))
        v->suspicion = HUGE_SOLUTION;
    if (solved && !is_null_vector(direct, v, lane->norms.scaled))
        return;
    v->doubted |= !direct->options.unrefined && isfinite(lane->norms.scaled.right_side);
    if (!outcome->info || outcome->info == SHEAF_INFO_NO_CONVERGENCE)
        outcome->info = solved         ? SHEAF_INFO_SINGULAR
                        : isnan(error) ? SHEAF_INFO_NOT_FINITE
                                       : SHEAF_INFO_NO_CONVERGENCE;
}

static sheaf_status solve_columns(const request *r, solver *s, int32_t first_column)
{
    sheaf_direct *direct = r->direct;
    sheaf_context *ctx = s->c->ctx;
    const wave *w = &s->plan->wave;
    for (int64_t l = 0; l < s->lanes; l += w->width) {
        const group *g = &s->plan->groups[l / w->width % w->group_count];
        for (int32_t k = 0; k < g->systems; k++) {
            s->busy[l + k] = is_open(direct, g->system + k);
            s->progress[l + k].has_replaced_pivots = direct->verdicts[g->system + k].outcome.replaced;
        }
    }
    TRY(choose_groups(s));
    if (!s->any_busy)
        return SHEAF_OK;

    exchange_task task = {.wave = *w,
                          .passage = PASS_IN,
                          .outer = r->b,
                          .vector = s->b,
                          .first_column = first_column,
                          .columns = s->columns,
                          .transposed = r->transposed,
                          .conjugated = r->conjugated};
    TRY(ctx->backend->direct->exchange(ctx, &task));
    TRY(solve_and_refine(s, &direct->options));
    task.passage = PASS_OUT;
    task.outer = r->x;
    task.vector = s->x;
    TRY(ctx->backend->direct->exchange(ctx, &task));
    for (int64_t l = 0; l < s->lanes; l += w->width) {
        const group *g = &s->plan->groups[l / w->width % w->group_count];
        for (int32_t k = 0; k < g->systems; k++)
            if (is_open(direct, g->system + k))
                record_lane(direct, &s->progress[l + k], s->errors[l + k].of_x,
                            &direct->verdicts[g->system + k], &r->outcomes[g->member + k]);
    }
    return SHEAF_OK;
}

static sheaf_status solve_wave(const call *c, const wave_plan *plan, const void *state)
{
    const request *r = state;
    for (int32_t g = 0; g < plan->wave.group_count && r->direct->is_rescue; g++)
        r->outcomes[plan->groups[g].member] = r->direct->verdicts[plan->groups[g].system].outcome;
    const double room = fmax(COLUMN_BYTES, (double)plan->factor_cells * (double)cell_bytes(&plan->wave) / 4);
    const int32_t most = (int32_t)fmax(1, fmin(MOST_COLUMNS, room / solving_bytes(&plan->wave, 1)));
    const workspace_mark top = c->ctx->top;
    for (int64_t first = 0; first < r->columns; first += most) {
        solver s;
        sheaf_status status =
            open_solver(&s, c, plan, (int32_t)min64(most, r->columns - first), r->transposed);
        if (status == SHEAF_OK)
            status = solve_columns(r, &s, (int32_t)first);
        close_solver(&s);
        TRY(status);
        c->ctx->top = top;
    }
    TRY(search_suspects(c, r->direct, plan));
    for (const group *g = plan->groups; g < plan->groups + plan->wave.group_count; g++)
        for (int32_t k = 0; k < g->systems; k++) {
            const sheaf_direct_outcome *known = &r->direct->verdicts[g->system + k].outcome;
            if (known->info)
                r->outcomes[g->member + k].info = known->info;
        }
    return SHEAF_OK;
}

/* A rescue's results replace those of the first analysis. */
static sheaf_status solve_systems(const request *whole, sheaf_direct *direct)
{
    request r = *whole;
    r.direct = direct;
    for (int64_t i = 0; i < direct->systems && !direct->is_rescue; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): begin_outcomes has refused NULL */
        r.outcomes[i] = direct->verdicts[i].outcome;
    return for_each_wave(r.c, direct, solve_wave, &r);
}

static sheaf_status mark_failures(const request *r)
{
    const int64_t count = r->direct->systems;
    bool any = false;
    for (sheaf_direct_outcome *o = r->outcomes; o < r->outcomes + count; o++) {
        any |= o->info != 0;
        if (o->info && o->info != SHEAF_INFO_NO_CONVERGENCE)
            o->backward_error = o->componentwise_error = NAN;
    }
    if (!any || !r->columns || !r->x.rows)
        return SHEAF_OK;
    void *failed = NULL;
    TRY(take_workspace(r->c, (double)count * sizeof(int32_t), &failed));
    pool work = {0};
    int32_t *infos = TAKE(&work, count, int32_t);
    for (int64_t i = 0; infos && i < count; i++)
        infos[i] = r->outcomes[i].info;
    const sheaf_status status =
        infos ? send_bytes(r->c->ctx, failed, infos, count * (int64_t)sizeof *infos) : lack_host_memory(r->c);
    pool_drain(&work);
    TRY(status);
    return mark_failed(r->c->ctx, r->x, failed);
}

static sheaf_status solve_all(const request *r)
{
    sheaf_direct *direct = r->direct, *rescue = NULL;
    TRY(examine_factors(r->c, direct));
    for (sheaf_direct *holder = direct; holder; holder = holder->rescue)
        TRY(solve_systems(r, holder));
    TRY(rescue_systems(r->c, direct, &rescue));
    if (rescue)
        TRY(solve_systems(r, rescue));
    TRY(mark_failures(r));
    return device_wait(r->c->ctx);
}

static sheaf_status run_solve(sheaf_context *ctx, const view *operands, const void *options)
{
    (void)ctx;
    request r = *(const request *)options;
    r.b = operands[0];
    r.x = operands[1];
    return solve_all(&r);
}

/* The solve waits anyway, so sizes that lie on the device only are fetched. */
static sheaf_status learn_sizes(const call *c, pool *work, view *v)
{
    if (view_has_host_shapes(v))
        return SHEAF_OK;
    int32_t *sizes = TAKE(work, 3 * v->count, int32_t);
    TRY(sizes ? context_enter(c->ctx) : lack_host_memory(c));
    return context_leave(c->ctx, fetch_sizes(c->ctx, v, sizes));
}

/* Also finds the most columns. */
static sheaf_status check_shapes(call *c, pool *work, request *r)
{
    view *b = &c->operands[0], *x = &c->operands[1];
    TRY(learn_sizes(c, work, b));
    TRY(learn_sizes(c, work, x));
    int64_t first = 0;
    for (const analysis *p = r->direct->patterns; p < r->direct->patterns + r->direct->count; p++) {
        const int64_t count =
            view_is_ragged(b) || view_is_ragged(x) ? p->summary.systems : min64(1, p->summary.systems);
        for (int64_t i = first; i < first + count; i++) {
            const member of_b = view_host_shape(b, i), of_x = view_host_shape(x, i);
            if (of_b.invalid || of_x.invalid)
                return refuse(c, "%s: matrix %" PRId64 " has invalid sizes", of_b.invalid ? "b" : "x", i);
            if (of_b.rows != p->summary.rows)
                return refuse(c, "b: matrix %" PRId64 " has %d rows, but its system has %" PRId64, i,
                              of_b.rows, p->summary.rows);
            if (of_x.rows != of_b.rows || of_x.cols != of_b.cols)
                return refuse(c, "x: matrix %" PRId64 " is %d×%d, but b's is %d×%d", i, of_x.rows, of_x.cols,
                              of_b.rows, of_b.cols);
            r->columns = max32(r->columns, of_b.rows ? of_b.cols : 0);
        }
        first += p->summary.systems;
    }
    const bool same = b->pointers ? b->pointers == x->pointers
                                  : !x->pointers && b->values == x->values && b->offsets == x->offsets;
    if (same && r->columns && b->row == x->row && b->col == x->col)
        return refuse(c, "x is b, but refinement needs them apart");
    return SHEAF_OK;
}

static sheaf_status begin_outcomes(call *c, sheaf_context *ctx, const char *function,
                                   const sheaf_direct *direct, const sheaf_direct_outcome *outcomes)
{
    TRY(begin_direct(c, ctx, function, direct));
    if (direct->systems && !outcomes)
        return refuse(c, "outcomes is NULL");
    if (direct->systems && !direct->factored)
        return refuse(
            c, "direct has no factors: factor it first, and again after a call that failed or was stopped");
    return refuse_capture(c, "wait for the outcomes");
}

sheaf_status sheaf_direct_check(sheaf_context *ctx, sheaf_direct *direct, sheaf_direct_outcome *outcomes)
{
    HOLD_CONTEXT(ctx);
    call c;
    TRY(begin_outcomes(&c, ctx, __func__, direct, outcomes));
    if (!direct->systems)
        return SHEAF_OK;
    TRY(context_enter(ctx));
    return context_leave(ctx, solve_all(&(request){&c, direct, .outcomes = outcomes}));
}

sheaf_status sheaf_direct_solve(sheaf_context *ctx, sheaf_direct *direct, sheaf_transpose trans,
                                const sheaf_batch *b, const sheaf_batch *x, sheaf_direct_outcome *outcomes)
{
    HOLD_CONTEXT(ctx);
    call c;
    TRY(begin_outcomes(&c, ctx, __func__, direct, outcomes));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(add_operand(&c, direct, "b", b, READ));
    TRY(add_operand(&c, direct, "x", x, WRITTEN));
    /* Aᴴ·x = b is Aᵀ·conj(x) = conj(b), and a Hermitian Aᵀ is conj(A). */
    const bool positive = direct->options.positive;
    request r = {&c, direct, .transposed = !positive && trans != SHEAF_NO_TRANS,
                 .conjugated = trans == (positive ? SHEAF_TRANS : SHEAF_CONJ_TRANS), .outcomes = outcomes};
    pool work = {0};
    sheaf_status status = check_shapes(&c, &work, &r);
    if (status == SHEAF_OK)
        status = call_run(&c, run_solve, &r);
    pool_drain(&work);
    return status;
}

sheaf_status sheaf_sparse_solve(sheaf_context *ctx, const sheaf_sparse *systems, int64_t count,
                                const sheaf_direct_options *options, const sheaf_batch *b,
                                const sheaf_batch *x, sheaf_direct_outcome *outcomes)
{
    HOLD_CONTEXT(ctx);
    sheaf_direct *direct = NULL;
    TRY(sheaf_direct_analyse(ctx, systems, count, options, &direct));
    sheaf_status status = sheaf_direct_factor(ctx, direct, systems);
    if (status == SHEAF_OK)
        status = sheaf_direct_solve(ctx, direct, SHEAF_NO_TRANS, b, x, outcomes);
    sheaf_direct_destroy(direct);
    return status;
}
