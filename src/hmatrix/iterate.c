/* The Krylov solver on H, with block-Jacobi or without it, whichever serves. */
#include "hmatrix/system.h"
#include "runtime/exceptions.h"

enum {
    /* Blocks in doubt are given up, from this iteration on, if they are too slow to end by that one. */
    TRIAL_ITERATIONS = 50,
    PACE_ITERATIONS = 150,
    /* Restarts forget the large eigenvalues, so GMRES may keep a basis as large as H, or of these bytes. */
    LEAST_RESTART = 100,
    MOST_RESTART = 1000,
    FREE_BASIS_BYTES = 64 << 20
};

sheaf_status make_whole(const linear_system *s, collective *m, const void **vector)
{
    const sheaf_hmatrix_info *info = &s->h->info;
    const int64_t size = element_size(info->type);
    if (!m->team)
        return SHEAF_OK;
    if (info->own_rows)
        TRY(m->ctx->backend->copy_bytes(m->ctx, s->whole.memory + info->first_row * size, *vector,
                                        (size_t)(info->own_rows * size), ON_DEVICE));
    *vector = s->whole.memory;
    return share_rows(s->h, m, s->whole.memory, size);
}

sheaf_status apply_matrix(void *system, sheaf_context *ctx, const void *x, void *y)
{
    const linear_system *s = system;
    collective m = {ctx, team_of(s->h), false};
    sheaf_status status = context_enter(ctx);
    if (status == SHEAF_OK) {
        status = make_whole(s, &m, &x);
        status = context_leave(ctx, status == SHEAF_OK ? multiply_own_rows(s->h, x, ON_DEVICE_AT(s->order), y)
                                                       : status);
    }
    return team_end(&m, status);
}

static sheaf_status apply_jacobi(void *system, sheaf_context *ctx, const void *x, void *y)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, jacobi_apply(((const linear_system *)system)->h, x, y));
}

/* One call of the Krylov solver. All ranks see the same residuals, and so give up together. */
typedef struct attempt {
    const linear_system *system;
    column *column;
    bool preconditioned, on_trial, given_up;
    double first, least; /* of its residuals */
} attempt;

static bool is_too_slow(attempt *a, int32_t iteration, double residual)
{
    const double usual = real_type(a->system->h->info.type) == SHEAF_F32 ? 1e-5 : 1e-8,
                 goal = a->column->tolerance != 0 ? a->column->tolerance : usual;
    const int32_t limit = a->system->options.most_iterations;
    a->first = iteration == 1 ? residual : a->first;
    a->least = iteration == 1 ? residual : fmin(a->least, residual);
    return iteration >= TRIAL_ITERATIONS && (!limit || a->column->iterations + iteration <= limit / 2) &&
           a->least > a->first * pow(goal / a->first, fmin(1, (double)iteration / PACE_ITERATIONS)) &&
           a->least > goal;
}

static int watch(void *user, int32_t iteration, double residual)
{
    attempt *a = user;
    const sheaf_krylov_options *o = &a->system->options;
    if (a->on_trial) {
        HOLD_EXCEPTIONS;
        a->given_up = is_too_slow(a, iteration, residual);
    }
    return a->given_up || (o->progress && o->progress(o->user, a->column->iterations + iteration, residual));
}

static sheaf_batch own_rows_of(const sheaf_hmatrix *h, void *values)
{
    sheaf_batch batch = sheaf_batch_strided(h->info.type, values, h->info.own_rows, values != NULL, 1);
    batch.memory = SHEAF_DEVICE;
    return batch;
}

static sheaf_status run(linear_system *s, attempt *a, int32_t restart)
{
    column *c = a->column;
    const sheaf_operator matrix = {sizeof matrix, apply_matrix, s},
                         inverse = {sizeof inverse, apply_jacobi, s};
    const sheaf_batch b = own_rows_of(s->h, c->b), x = own_rows_of(s->h, c->x);
    const int32_t limit = s->options.most_iterations;
    const sheaf_krylov_options options = {.size = sizeof options,
                                          .method = s->options.method,
                                          .has_guess = c->has_guess,
                                          .tolerance = c->tolerance,
                                          .most_iterations = limit ? limit - c->iterations : 0,
                                          .restart = restart,
                                          .progress = watch,
                                          .user = a};
    sheaf_krylov_result result = {.size = sizeof result};
    TRY(team_agree(s->collective));
    const sheaf_status status =
        sheaf_krylov_solve(s->collective->ctx, &matrix, a->preconditioned ? &inverse : NULL, &b, &x,
                           s->collective->team, &options, &result);
    c->iterations += result.iterations;
    c->residual = result.residual;
    c->has_guess |= status == SHEAF_OK || status == SHEAF_NO_CONVERGENCE;
    return status;
}

bool has_iterations_left(const linear_system *s, const column *c)
{
    return !s->options.most_iterations || c->iterations < s->options.most_iterations;
}

/* A long basis that finds no memory gives way to a short one. */
static sheaf_status make_attempt(linear_system *s, attempt *a)
{
    if (s->options.restart)
        return run(s, a, s->options.restart);
    const sheaf_hmatrix_info *info = &s->h->info;
    const int64_t vectors =
        max64(info->bytes, FREE_BASIS_BYTES) / max64(1, (int64_t)info->rows * element_size(info->type));
    const int32_t before = a->column->iterations;
    const sheaf_status status = run(s, a, (int32_t)max64(LEAST_RESTART, min64(vectors, MOST_RESTART)));
    const bool outgrown = status == SHEAF_NO_MEMORY && a->column->iterations - before > LEAST_RESTART;
    return outgrown && has_iterations_left(s, a->column) ? run(s, a, LEAST_RESTART) : status;
}

static bool may_go_on(const linear_system *s, const column *c, sheaf_status status)
{
    return status == SHEAF_NO_CONVERGENCE && isfinite(c->residual) && has_iterations_left(s, c);
}

sheaf_status iterate(linear_system *s, column *c)
{
    attempt first = {s, c, .preconditioned = s->merit >= JACOBI_IN_DOUBT,
                     .on_trial = s->merit == JACOBI_IN_DOUBT};
    sheaf_status status = make_attempt(s, &first);
    const bool given_up = status == SHEAF_CALLBACK_FAILED && first.given_up;
    if (s->merit == NO_JACOBI || !(given_up || may_go_on(s, c, status)))
        return status;
    status = make_attempt(s, &(attempt){s, c, .preconditioned = !first.preconditioned});
    if (given_up && status == SHEAF_OK)
        s->merit = JACOBI_HARMS;
    return given_up && may_go_on(s, c, status) ? make_attempt(s, &(attempt){s, c, .preconditioned = true})
                                               : status;
}
