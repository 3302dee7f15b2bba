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

/* Members that need no redo cost less to pass over than a new start does, up to so many in a row. */
enum { LONGEST_GAP = 32, RANKS_FETCHED = 4096 };

static sheaf_status redo_members(sheaf_context *ctx, spectrum_task task, int64_t first, int64_t end)
{
    const run r = {first, end - first, view_slice(task.a, first, end - first), NULL};
    return r.count ? redo_pseudo_inverse(ctx, spectrum_of_run(task, &r)) : SHEAF_OK;
}

/* The host finds the members to redo, which is for a device that it need not wait for. */
static sheaf_status redo_stretches(sheaf_context *ctx, const spectrum_task *task)
{
    const view *a = &task->a;
    const bool ragged = view_is_ragged(a);
    int32_t ranks[RANKS_FETCHED];
    int64_t first = 0, end = 0;
    for (int64_t i = 0; i < a->count; i++) {
        if (i % RANKS_FETCHED == 0)
            TRY(fetch_bytes(ctx, ranks, task->ranks + i,
                            min64(RANKS_FETCHED, a->count - i) * (int64_t)sizeof *ranks));
        const member shape = ragged ? view_host_shape(a, i) : (member){.rows = a->rows, .cols = a->cols};
        if (ranks[i % RANKS_FETCHED] == min32(shape.rows, shape.cols))
            continue;
        if (first == end || i - end > LONGEST_GAP) {
            TRY(redo_members(ctx, *task, first, end));
            first = i;
        }
        end = i + 1;
    }
    return redo_members(ctx, *task, first, end);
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
    if (!ctx->backend->wait && view_has_host_shapes(a))
        return redo_stretches(ctx, &task);
    return redo_pseudo_inverse(ctx, task);
}
