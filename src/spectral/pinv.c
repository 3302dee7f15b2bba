/* The pseudo-inverse, from an SVD that is cut at a tolerance. No one tolerance suits the default: a value
 * near epsilon may be a rounding error, or belong to a column of small scale. So that cuts above all rounding
 * errors, and leaves the members that lose a value to pinv_redo.c. */
#include "spectral/pinv.h"
#include "blas/blas.h"

/* U, V and the values. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)job;
    return (rows + cols + 1) * min64(rows, cols);
}

/* A⁺ = (V·Σ⁻¹)·Uᴴ */
static sheaf_status invert_run(sheaf_context *ctx, const void *job, run r)
{
    spectrum_task task = spectrum_of_run(*(const spectrum_task *)job, &r);
    const view inverse = task.values;
    const int32_t shorter = min32(r.a.rows, r.a.cols);
    const view square = view_packed(r.a.type, NULL, shorter, shorter, r.count);
    task.left = take_slots(&r, view_shaped(r.a, square));
    task.right = take_slots(&r, view_shaped(view_transposed(r.a), square));
    task.values = take_slots(&r, view_packed(real_type(r.a.type), NULL, shorter, 1, r.count));
    task.inverts = true;
    TRY(find_spectrum(ctx, task));
    return ctx->backend->blas->gemm(
        ctx, &(gemm_task){.a = task.right, .b = view_adjoint(task.left), .c = inverse, .alpha = ONE});
}

static sheaf_status invert_at(sheaf_context *ctx, spectrum_task task, double relative)
{
    task.relative = relative;
    return in_runs_within(ctx, task.a, spectrum_budget(ctx, &task.a) / 3,
                          (run_steps){slot_elements, invert_run}, &task);
}

static sheaf_status redo_stretch(sheaf_context *ctx, const void *job, run r)
{
    return redo_pseudo_inverse(ctx, spectrum_of_run(*(const spectrum_task *)job, &r));
}

/* On a device that must not be waited for. The driver's launches cost a multiple of a small member's first
 * pass, even if they find nothing to do, so a kernel takes those members. */
static sheaf_status redo_unseen(sheaf_context *ctx, spectrum_task task)
{
    const spectral_table *table = ctx->backend->spectral;
    const view a = task.a;
    const int32_t side = table->redo_side;
    if (!table->redo_pinv)
        return redo_pseudo_inverse(ctx, task);
    if (view_bound(&a) <= side || (!view_is_ragged(&a) && (int64_t)a.rows * a.cols <= side * side))
        return table->redo_pinv(ctx, &task);
    if (view_is_ragged(&a)) {
        task.a = view_block(view_select(a, -1, side), 0, 0, side, side);
        TRY(table->redo_pinv(ctx, &task));
        task.a = view_select(a, side, REST);
    }
    return redo_pseudo_inverse(ctx, task);
}

sheaf_status find_pseudo_inverse(sheaf_context *ctx, spectrum_task task)
{
    const view *a = &task.a;
    const double epsilon = epsilon_of(a->type);
    if (task.relative >= 0 || task.absolute > 0 || !a->rows || !a->cols)
        return invert_at(ctx, task, task.relative);
    /* In so few doubles, rounding errors stay under the least value that counts. */
    if (real_type(a->type) == SHEAF_F64 && !view_is_ragged(a) && view_bound(a) <= LEAST_EPSILONS)
        return invert_at(ctx, task, LEAST_EPSILONS * epsilon);

    TRY(invert_at(ctx, task, NOISE_EPSILONS * epsilon));
    if (host_sees_ranks(ctx, a))
        return in_deficient_stretches(ctx, *a, task.ranks, redo_stretch, &task);
    return redo_unseen(ctx, task);
}
