/* The CPU's table for large eigenproblems. LAPACK finds the values of the tridiagonal matrix, and all vectors
 * of a dense one. */
#include "core/eigen_steps.h"
#include "core/exceptions.h"
#include "core/process.h"
#include "cpu/blas.h"
#include "cpu/instruction_sets.h"

#include <omp.h>

/* Up to this order LAPACK's one stage finds all vectors sooner, since the second stage's reflectors cost more
 * to apply than they save. */
enum { LAPACK_ORDER = 4096 };

void dsterf_(const int *n, double *d, double *e, int *info);
typedef void real_solver(const char *job, const char *triangle, const int *n, void *a, const int *ld,
                         void *values, void *work, const int *work_count, int *integers,
                         const int *integer_count, int *info, size_t job_length, size_t triangle_length);
typedef void complex_solver(const char *job, const char *triangle, const int *n, void *a, const int *ld,
                            void *values, void *work, const int *work_count, void *reals,
                            const int *real_count, int *integers, const int *integer_count, int *info,
                            size_t job_length, size_t triangle_length);
real_solver ssyevd_, dsyevd_;
complex_solver cheevd_, zheevd_;

static eigen_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    (void)ctx, (void)type;
    return (eigen_limits){WHOLE_ORDER + 1, .most_strips = MOST_STRIPS, .narrowest_strip = NARROWEST_STRIP};
}

/* Groups start in order, so the one that a thread waits for is always under way. */
static sheaf_status chase(sheaf_context *ctx, const chase_task *task)
{
    const instruction_set *set = ctx->state;
    const int32_t groups = (int32_t)divide_up(task->n - 1, CHASED_SWEEPS);
    const workspace_mark top = ctx->top;
    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)groups * sizeof(atomic_int), &memory));
    atomic_int *rounds_done = memory, next = 0;
    for (int32_t g = 0; g < groups; g++)
        atomic_init(&rounds_done[g], 0);
#pragma omp parallel num_threads(                                                                            \
    usable_threads(max32(1, min32(ctx->threads, task->n / BAND / CHASED_SWEEPS))))
    {
        HOLD_EXCEPTIONS;
        for (int32_t g = next++; g < groups; g = next++)
            set->spectral[task->type]->chase_group(task, g, rounds_done);
    }
    ctx->top = top;
    return SHEAF_OK;
}

static sheaf_status values(sheaf_context *ctx, const values_task *task)
{
    int unsolved = 0;
    TRY(blas_enter(ctx));
    OWN(&blas_library, dsterf_)(&task->n, task->d, task->e, &unsolved);
    blas_leave();
    if (unsolved)
        *task->info = SHEAF_INFO_NO_CONVERGENCE;
    return SHEAF_OK;
}

static sheaf_status for_each(sheaf_context *ctx, int step, const eigen_job *job, int32_t count)
{
    const bool repays = step >= LOAD_BAND && (double)count * job->n > THREAD_WORK;
#pragma omp parallel num_threads(usable_threads(repays ? ctx->threads : 1))
    {
        HOLD_EXCEPTIONS;
#pragma omp for schedule(dynamic, SHARE_GRAIN) nowait
        for (int32_t i = 0; i < count; i++)
            take_eigen_step((eigen_step)step, job, i);
    }
    return SHEAF_OK;
}

/* The work is LAPACK's least, and room for its blocked steps. */
static sheaf_status whole(sheaf_context *ctx, const whole_task *task)
{
    enum { BLOCKS = 256 };
    const view *a = &task->a;
    const bool pair = is_complex(a->type), single = real_type(a->type) == SHEAF_F32;
    const int n = a->rows, integer_count = 3 + 5 * n, real_count = pair ? 1 + 5 * n + 2 * n * n : 0;
    const int work_count = (pair ? 1 : 2) * n * n + BLOCKS * (n + BLOCKS);
    const size_t real_size = (size_t)element_size(real_type(a->type));
    const size_t work_bytes = (size_t)work_count * (size_t)a->element_size;
    const size_t bytes =
        work_bytes + (size_t)(real_count + n) * real_size + (size_t)integer_count * sizeof(int);
    const workspace_mark top = ctx->top;
    void *work = NULL;
    if (!device_has_room(ctx, (double)bytes - (double)workspace_size(ctx)))
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: a matrix of order %d needs %.3g GB more on %s", n,
                    1e-9 * (double)bytes, ctx->name);
    TRY(workspace_take(ctx, bytes, &work));
    char *found = (char *)work + work_bytes, *reals = found + (size_t)n * real_size;
    int *integers = (int *)(reals + (size_t)real_count * real_size), unsolved = 0;
    TRY(blas_check_room(ctx));
    TRY(blas_enter(ctx));
    if (pair)
        (single ? OWN(&blas_library, cheevd_)
                : OWN(&blas_library, zheevd_))("V", "L", &n, a->values, &a->ld, found, work, &work_count,
                                               reals, &real_count, integers, &integer_count, &unsolved, 1, 1);
    else
        (single ? OWN(&blas_library, ssyevd_)
                : OWN(&blas_library, dsyevd_))("V", "L", &n, a->values, &a->ld, found, work, &work_count,
                                               integers, &integer_count, &unsolved, 1, 1);
    blas_leave();
    for (int i = 0; i < n; i++)
        task->values[i] = real_entry(a->type, found, i);
    if (unsolved)
        *task->info = SHEAF_INFO_NO_CONVERGENCE;
    ctx->top = top;
    return SHEAF_OK;
}

const eigen_table cpu_eigen = {.limits = limits,
                               .chase = chase,
                               .values = values,
                               .for_each = for_each,
                               .whole = whole,
                               .whole_order = LAPACK_ORDER};
