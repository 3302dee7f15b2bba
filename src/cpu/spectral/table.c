/* The CPU's table for eigenvalues and the SVD. Each entry picks its kernel and estimates the work. */
#include "cpu/instruction_sets.h"
#include "cpu/spectral/kernels.h"
#include "cpu/spread.h"
#include "steps/level.h"

static const spectral_kernels *kernels(const sheaf_context *ctx, sheaf_type type)
{
    return instructions_of(ctx)->spectral[type];
}

static sheaf_status whole(sheaf_context *ctx, const spectrum_task *t)
{
    const double shorter = shorter_side(&t->a);
    return spread(ctx, &kernels(ctx, t->a.type)->whole, t, &t->a, area(&t->a),
                  8 * shorter + ROTATION_WORK / 2.0);
}

static void run_level(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        level_member(task, i);
}

static sheaf_status level(sheaf_context *ctx, const level_task *t)
{
    return spread(ctx, &(kernel){run_level, NULL, false}, t, &t->f, 6 * area(&t->f), 0);
}

static sheaf_status prepare(sheaf_context *ctx, const prepare_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->prepare, t, &t->a, 3 * area(&t->a), 0);
}

static sheaf_status tridiagonalize(sheaf_context *ctx, const reduce_task *t)
{
    return spread(ctx, &kernels(ctx, t->f.type)->tridiagonalize, t, &t->f, area(&t->f), t->f.cols);
}

static sheaf_status bidiagonalize(sheaf_context *ctx, const reduce_task *t)
{
    return spread(ctx, &kernels(ctx, t->f.type)->bidiagonalize, t, &t->f, area(&t->f), 2.0 * t->f.cols);
}

static sheaf_status iterate_members(sheaf_context *ctx, const iterate_task *t)
{
    return spread(ctx, &kernels(ctx, t->right.type)->iterate, t, &t->d, (double)t->d.rows * t->d.rows,
                  ROTATION_WORK + 4.0 * t->left.rows + 4.0 * t->right.rows);
}

static sheaf_status iterate(sheaf_context *ctx, const iterate_task *t)
{
    return suits_pieces(ctx, t) ? iterate_in_pieces(ctx, t, iterate_members) : iterate_members(ctx, t);
}

static sheaf_status finish(sheaf_context *ctx, const finish_task *t)
{
    const view *a = &t->task.a;
    return spread(ctx, &kernels(ctx, a->type)->finish, t, a,
                  a->rows + area(&t->long_vectors) + 2 * area(&t->short_vectors), 0);
}

static int32_t whole_side(const spectrum_task *task)
{
    (void)task;
    return WHOLE_ORDER;
}

const spectral_table cpu_spectral = {.whole_side = whole_side, SPECTRAL_KERNELS(KERNEL_BY_NAME)};
