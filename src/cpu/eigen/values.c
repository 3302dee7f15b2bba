/* All eigenvalues of a tridiagonal matrix, by the sweeps of steps/sweeps.h in double precision. */
#include "cpu/eigen/steps.h"
#include "runtime/context.h"

#include <stdlib.h>

typedef double real;
#define SWEEP_INLINE static inline __attribute__((always_inline))
#include "steps/sweeps.h"

SWEEP_INLINE rotation make_rotation(real f, real g)
{
    const real r = hypot(f, g);
    return r > 0 ? (rotation){f / r, g / r, r} : (rotation){1, 0, 0};
}

SWEEP_INLINE real rough_reciprocal(real x)
{
    return 1 / x;
}

static int ascending(const void *one, const void *other)
{
    const double x = *(const double *)one, y = *(const double *)other;
    return (x > y) - (x < y);
}

sheaf_status find_tridiagonal_values(sheaf_context *ctx, const values_task *task)
{
    const workspace_mark top = ctx->top;
    void *starts = NULL;
    TRY(workspace_take(ctx, (size_t)task->n * sizeof(int32_t), &starts));
    chase c = start_chase(task->d, task->e, starts, task->n, false);
    while (find_block(&c, false)) {
        TRY(check_stop(ctx));
        turn unused;
        tridiagonal_sweep(&c, &unused, 0);
    }
    if (c.steps_left < 0)
        *task->info = SHEAF_INFO_NO_CONVERGENCE;
    qsort(task->d, (size_t)task->n, sizeof *task->d, ascending);
    ctx->top = top;
    return SHEAF_OK;
}
