/* sheaf_krylov_solve: the checks, the columns and the report. */
#include "krylov/method.h"
#include "runtime/sized.h"
#include "sparse/sparse.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { B, X };
enum { USUAL_ITERATIONS = 1000, USUAL_RESTART = 100 };

static const char FUNCTION[] = "sheaf_krylov_solve";

static sheaf_status check_operands(call *c, sheaf_context *ctx, const sheaf_batch *b, const sheaf_batch *x)
{
    TRY(call_begin(c, ctx, FUNCTION, "b", b, READ));
    if (b->count != 1)
        return refuse(c, "b.count is %" PRId64 ", but must be 1: right-hand sides are its columns", b->count);
    TRY(call_add_placed(c, "x", x, UPDATED, IN_PLACE));
    if (!view_has_host_shapes(&c->operands[B]) || !view_has_host_shapes(&c->operands[X]))
        return refuse(c, "a ragged b or x needs the host's copy of its sizes");
    TRY(check_equal(c, X, ROWS, B, ROWS));
    TRY(check_equal(c, X, COLS, B, COLS));
    if (c->operands[B].rows > MOST_ROWS)
        return refuse(c, "b has %d rows, but a rank may have at most %d", c->operands[B].rows, MOST_ROWS);
    TRY(check_overlaps(c));
    TRY(context_enter(ctx));
    return context_leave(ctx, device_is_capturing(ctx) ? refuse(c, "a solve cannot be captured in a graph")
                                                       : SHEAF_OK);
}

static sheaf_status check_operator(const call *c, const char *name, const sheaf_operator *op)
{
    if (!op)
        return refuse(c, "%s is NULL", name);
    return op->size < sizeof *op || !op->apply ? refuse(c, "%s needs its size and apply set", name)
                                               : check_sparse_operator(c, name, op);
}

static sheaf_status read_options(const call *c, const sheaf_krylov_options *given, solver *s)
{
    sheaf_krylov_options *o = &s->options;
    TRY(read_sized(c->ctx, FUNCTION, "options", given, o, sizeof *o));
    TRY(check_flag(c, "options.method", (int)o->method, SHEAF_GMRES, SHEAF_CG));
    if (!(o->tolerance >= 0 && o->tolerance < INFINITY))
        return refuse(c, "options.tolerance is %g, but must be finite and not negative", o->tolerance);
    if (o->most_iterations < 0)
        return refuse(c, "options.most_iterations is negative (%d)", o->most_iterations);
    if (o->restart < 0)
        return refuse(c, "options.restart is negative (%d)", o->restart);
    const bool single = real_type(c->operands[B].type) == SHEAF_F32;
    s->roundoff = single ? FLT_EPSILON : DBL_EPSILON;
    o->tolerance = o->tolerance ? o->tolerance : single ? 1e-5 : 1e-8;
    o->most_iterations = o->most_iterations ? o->most_iterations : USUAL_ITERATIONS;
    o->restart = min32(o->restart ? o->restart : USUAL_RESTART, o->most_iterations);
    return SHEAF_OK;
}

/* Ranks that differ in any of these would lose step with each other. */
static sheaf_status check_agreement(const call *c, collective *m, const solver *s)
{
    const sheaf_krylov_options *o = &s->options;
    const struct {
        const char *name;
        double value;
    } own[] = {{"the type", c->operands[B].type},
               {"the number of columns", c->operands[B].cols},
               {"having a preconditioner", s->preconditioner != NULL},
               {"options.method", o->method},
               {"options.has_guess", o->has_guess != 0},
               {"options.tolerance", o->tolerance},
               {"options.most_iterations", o->most_iterations},
               {"options.restart", o->restart}};
    enum { COUNT = sizeof own / sizeof *own };
    double first[COUNT];
    for (int i = 0; i < COUNT; i++)
        first[i] = m->team && m->team->rank ? 0 : own[i].value;
    TRY(team_sum(m, first, COUNT));
    for (int i = 0; i < COUNT; i++)
        if (first[i] != own[i].value)
            return refuse(c, "this rank differs from rank 0 in %s", own[i].name);
    return SHEAF_OK;
}

static sheaf_status report_miss(const call *c, const solver *s, int32_t column)
{
    static const char *const methods[] = {
        [SHEAF_GMRES] = "GMRES", [SHEAF_BICGSTAB] = "BiCGStab", [SHEAF_CG] = "CG"};
    static const char *const causes[] = {[STAGNANT] = "the residual stagnates",
                                         [OUT_OF_ITERATIONS] = "that is the limit of iterations",
                                         [BROKEN_DOWN] = "the recurrence broke down; try GMRES",
                                         [SINGULAR] = "the matrix or the preconditioner is singular",
                                         [INDEFINITE_MATRIX] = "the matrix is not positive definite",
                                         [INDEFINITE_PRECONDITIONER] =
                                             "the preconditioner is not positive definite",
                                         [NOT_FINITE] = "an operator's result or the solution is not finite",
                                         [BAD_RIGHT_SIDE] = "b is not finite",
                                         [BAD_GUESS] = "the guess is not finite"};
    char place[32] = "";
    if (c->operands[B].cols > 1)
        (void)snprintf(place, sizeof place, " in column %d", column);
    if (s->residual <= s->options.tolerance && s->ending != NOT_FINITE)
        return fail(c->ctx, SHEAF_NO_CONVERGENCE,
                    "%s did not converge%s: the residual is %.3g after %d iteration%s, but %s",
                    methods[s->options.method], place, s->residual, s->iterations,
                    s->iterations == 1 ? "" : "s",
                    s->ending == SINGULAR
                        ? "only by the luck of rounding: the matrix is singular to working precision"
                        : "the preconditioner shows that x is still far off: scale the rows alike");
    return fail(c->ctx, SHEAF_NO_CONVERGENCE,
                "%s did not converge%s: the residual is %.3g, not %.3g, after %d iteration%s: %s",
                methods[s->options.method], place, s->residual, s->options.tolerance, s->iterations,
                s->iterations == 1 ? "" : "s", causes[s->ending]);
}

/* A column that does not converge keeps no other from its solution. */
static sheaf_status solve_columns(const call *c, solver *s, sheaf_krylov_result *result)
{
    solver missed = {.ending = REACHED};
    int32_t missed_column = 0;
    double worst = 0;
    for (int32_t column = 0; column < c->operands[B].cols; column++) {
        TRY(space_grow(s->space, RESIDUAL + 1, RESIDUAL + 1));
        TRY(space_load(s->space, RIGHT_SIDE, c, B, column));
        if (s->options.has_guess)
            TRY(space_load(s->space, SOLUTION, c, X, column));
        const sheaf_status status = solve_column(s);
        result->iterations = max32(result->iterations, s->iterations);
        TRY(status);
        TRY(space_store(s->space, SOLUTION, c, X, column));
        worst = s->residual > worst || isnan(s->residual) ? s->residual : worst;
        if (missed.ending == REACHED) {
            missed = *s;
            missed_column = column;
        }
    }
    result->residual = worst;
    TRY(team_agree(s->space->team)); /* a real failure on another rank comes first */
    return missed.ending == REACHED ? SHEAF_OK : report_miss(c, &missed, missed_column);
}

static sheaf_status check_and_solve(collective *m, solver s, const sheaf_batch *b, const sheaf_batch *x,
                                    const sheaf_krylov_options *options, sheaf_krylov_result *result)
{
    call c;
    sheaf_krylov_result unwanted;
    TRY(check_operands(&c, m->ctx, b, x));
    TRY(check_operator(&c, "a", s.a));
    if (s.preconditioner)
        TRY(check_operator(&c, "preconditioner", s.preconditioner));
    TRY(read_options(&c, options, &s));
    TRY(read_sized(m->ctx, FUNCTION, "result", result, &unwanted, sizeof unwanted));
    TRY(check_agreement(&c, m, &s));

    result = result ? result : &unwanted;
    result->iterations = 0;
    result->residual = NAN;
    space vectors = space_of(m, b->type, c.operands[B].rows);
    s.space = &vectors;
    const sheaf_status status = solve_columns(&c, &s, result);
    space_free(&vectors);
    return status;
}

sheaf_status sheaf_krylov_solve(sheaf_context *ctx, const sheaf_operator *a,
                                const sheaf_operator *preconditioner, const sheaf_batch *b,
                                const sheaf_batch *x, const sheaf_team *team,
                                const sheaf_krylov_options *options, sheaf_krylov_result *result)
{
    HOLD_CONTEXT(ctx);
    TRY(team_check(ctx, FUNCTION, team));
    collective m = {.ctx = ctx, .team = team};
    const solver s = {.a = a, .preconditioner = preconditioner};
    return team_end(&m, check_and_solve(&m, s, b, x, options, result));
}
