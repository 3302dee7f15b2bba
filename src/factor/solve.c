/* The calls that factor A for their own use: solves, the inverse and the determinant. */
#include "blas/blas.h"
#include "call/call.h"
#include "factor/factor.h"

enum { A, INFO, X, SIGN = X, LOG_ABS };

typedef struct solve_options {
    solve_goal goal;
    bool positive, upper, logarithm;
    int32_t base;
} solve_options;

static sheaf_status run_solve(sheaf_context *ctx, const view *operands, const void *options)
{
    const solve_options *o = options;
    solve_task task = {.a = o->upper ? view_adjoint(operands[A]) : operands[A],
                       .goal = o->goal,
                       .positive = o->positive,
                       .report = {.info = (int32_t *)operands[INFO].values, .base = o->base}};
    if (o->goal == GOAL_DETERMINANT) {
        task.sign = operands[SIGN].values;
        task.log_abs = o->logarithm ? operands[LOG_ABS].values : NULL;
    } else
        task.x = operands[X];
    return blocked_solve(ctx, task);
}

static sheaf_status begin(call *c, sheaf_context *ctx, const char *function, const sheaf_batch *a,
                          int32_t *info)
{
    TRY(call_begin(c, ctx, function, "a", a, READ));
    TRY(call_add_array(c, "info", info, SHEAF_I32));
    return check_square(c);
}

static sheaf_status finish(const call *c, solve_options options)
{
    if (options.goal != GOAL_DETERMINANT)
        TRY(check_equal(c, X, ROWS, A, ROWS));
    options.base = c->operands[A].col;
    return call_run(c, run_solve, &options);
}

sheaf_status sheaf_solve(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *b, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, info));
    TRY(call_add(&c, "b", b, UPDATED));
    return finish(&c, (solve_options){.goal = GOAL_SOLUTION});
}

sheaf_status sheaf_solve_positive(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                  const sheaf_batch *b, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, info));
    TRY(call_add(&c, "b", b, UPDATED));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    return finish(&c,
                  (solve_options){.goal = GOAL_SOLUTION, .positive = true, .upper = triangle == SHEAF_UPPER});
}

sheaf_status sheaf_inverse(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *inverse,
                           int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, info));
    TRY(call_add_placed(&c, "inverse", inverse, WRITTEN, IN_PLACE));
    TRY(check_equal(&c, X, COLS, A, COLS));
    return finish(&c, (solve_options){.goal = GOAL_INVERSE});
}

sheaf_status sheaf_logdet(sheaf_context *ctx, const sheaf_batch *a, void *sign, void *log_abs, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, info));
    TRY(call_add_array(&c, "sign", sign, a->type));
    TRY(call_add_array(&c, "log_abs", log_abs, real_type(a->type)));
    return finish(&c, (solve_options){.goal = GOAL_DETERMINANT, .logarithm = true});
}

sheaf_status sheaf_det(sheaf_context *ctx, const sheaf_batch *a, void *det, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, info));
    TRY(call_add_array(&c, "det", det, a->type));
    return finish(&c, (solve_options){.goal = GOAL_DETERMINANT});
}
