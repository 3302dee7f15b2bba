/* The CPU's table for LU, Cholesky and their solves. Each entry picks its kernel and estimates the work. */
#include "cpu/factor/kernels.h"
#include "cpu/instruction_sets.h"
#include "cpu/spread.h"

static const factor_kernels *kernels(const sheaf_context *ctx, sheaf_type type)
{
    return instructions_of(ctx)->factor[type];
}

static factor_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    return (factor_limits){.lu = WHOLE_ORDER,
                           .lu_panel = kernels(ctx, type)->panel_width,
                           .cholesky = WHOLE_ORDER,
                           .solve = WHOLE_ORDER,
                           .least_shared_order = SHARED_ORDER,
                           .shared_work = SHARED_WORK};
}

static sheaf_status getrf(sheaf_context *ctx, const getrf_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->getrf, t, &t->a, area(&t->a), t->a.cols / 3.0);
}

static sheaf_status cholesky(sheaf_context *ctx, const cholesky_task *t)
{
    const view *a = &t->task.a;
    return spread(ctx, &kernels(ctx, a->type)->potrf, t, a, area(a) / 2, a->cols / 3.0);
}

static sheaf_status potrf(sheaf_context *ctx, const potrf_task *t)
{
    return cholesky(ctx, &(cholesky_task){.task = *t});
}

static sheaf_status solve(sheaf_context *ctx, const solve_task *t)
{
    const double entries = area(&t->a) + (t->goal == GOAL_DETERMINANT ? 0 : 3 * area(&t->x));
    return spread(ctx, &kernels(ctx, t->a.type)->solve, t, &t->a, entries, t->a.cols / 3.0);
}

static sheaf_status swap_rows(sheaf_context *ctx, const swap_task *t)
{
    const double swaps = max32(0, min32(t->last, t->b.rows) - t->first);
    return spread(ctx, &kernels(ctx, t->b.type)->swap_rows, t, &t->b, 2 * swaps * t->b.cols, 0);
}

static sheaf_status conclude(sheaf_context *ctx, const conclude_task *t)
{
    const view *a = &t->task.a;
    const double entries = t->task.goal == GOAL_DETERMINANT ? area(a) / 2 : area(&t->task.x);
    return spread(ctx, &kernels(ctx, a->type)->conclude, t, a, entries, 0);
}

static sheaf_status examine(sheaf_context *ctx, const examine_task *t)
{
    const view *a = &t->task.a;
    const bool is_settled = t->what == SHARED_FACTORS_FOR_EACH && *t->verdict != UNCLEARED;
    return spread(ctx, &kernels(ctx, a->type)->examine, t, a, is_settled ? 1 : area(a) / 2, 1);
}

static sheaf_status redo(sheaf_context *ctx, const redo_task *t)
{
    const view *a = &t->task.a;
    kernel chosen = kernels(ctx, a->type)->redo;
    if (t->room)
        chosen.scratch_bytes = NULL;
    return spread(ctx, &chosen, t, a, area(a), a->cols);
}

static bool takes_substitution(const sheaf_context *ctx, const substitute_task *t)
{
    return kernels(ctx, t->b.type)->takes_substitution(t->b.rows, t->b.cols);
}

static sheaf_status substitute(sheaf_context *ctx, const substitute_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->substitute, t, &t->a, area(&t->a) + 2 * area(&t->b),
                  t->b.cols);
}

const factor_table cpu_factor = {.limits = limits,
                                 .takes_substitution = takes_substitution,
                                 .substitute = substitute,
                                 FACTOR_KERNELS(KERNEL_BY_NAME)};
