/* The pseudo-inverse, from an SVD that is cut at a tolerance. No one tolerance suits the default: a value
 * near epsilon may be a rounding error, or belong to a column of small scale. So that cuts above all rounding
 * errors, and leaves the members that lose a value to pinv_redo.c.
 *
 * Large members of one size first try their QR factorization, which as a rule proves that no value would be
 * cut, and that its inverse is as good as the SVD's. */
#include "spectral/pinv.h"
#include "qr/qr.h"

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
    return multiply_views(ctx, task.right, view_adjoint(task.left), inverse);
}

static sheaf_status invert_by_svd(sheaf_context *ctx, spectrum_task task)
{
    return in_runs_within(ctx, task.a, spectrum_budget(ctx, &task.a) / 3,
                          (run_steps){slot_elements, invert_run}, &task);
}

/* Q, R, tau and the proof. */
static int64_t qr_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)job;
    const int64_t shorter = min64(rows, cols);
    return (max64(rows, cols) + shorter + 1) * shorter + proving_elements(shorter, BY_WHOLE_ON_BOTH_SIDES);
}

/* With F = Q·R for A, or for a wide A's adjoint, F⁺ = R⁻¹·Qᴴ. */
static sheaf_status try_qr(sheaf_context *ctx, const void *job, run r)
{
    const spectrum_task task = spectrum_of_run(*(const spectrum_task *)job, &r);
    const bool wide = r.a.rows < r.a.cols;
    const view f = wide ? view_adjoint(r.a) : r.a,
               square = view_packed(f.type, NULL, f.cols, f.cols, r.count);
    const view q = take_slots(&r, f), triangle = take_slots(&r, square),
               tau = take_slots(&r, view_block(square, 0, 0, REST, 1));
    const double epsilon = epsilon_of(f.type),
                 relative = task.relative < 0 ? f.rows * epsilon : task.relative;
    TRY(copy_whole(ctx, f, q));
    TRY(blocked_geqrf(ctx, q, tau, NULL));
    TRY(copy_triangle(ctx, SHEAF_UPPER, q, triangle));
    TRY(prove_full_rank(ctx, triangle, r, BY_WHOLE_ON_BOTH_SIDES,
                        &(proof_task){.count = r.count,
                                      .rcond = fmax(relative, epsilon),
                                      .least = task.absolute,
                                      .ranks = task.ranks,
                                      .info = task.info}));
    TRY(blocked_reflect(ctx, (reflect_task){.v = q, .tau = tau, .c = q, .goal = FORM_Q}, NULL));
    const view inverse = take_slots(&r, square);
    return wide ? multiply_views(ctx, q, view_adjoint(inverse), task.values)
                : multiply_views(ctx, inverse, view_adjoint(q), task.values);
}

static sheaf_status invert_stretch(sheaf_context *ctx, const void *job, run r)
{
    return invert_by_svd(ctx, spectrum_of_run(*(const spectrum_task *)job, &r));
}

/* The members that have no proof, on a device that must not be waited for. */
static sheaf_status invert_unseen(sheaf_context *ctx, spectrum_task task)
{
    const workspace_mark top = ctx->top;
    int32_t *rows = NULL;
    TRY(workspace_take(ctx, (size_t)task.a.count * 4 * sizeof(int64_t), (void **)&rows));
    int32_t *cols = rows + 2 * task.a.count;
    TRY(list_sizes(ctx, task.a, rows, cols));
    TRY(keep_deficient(ctx, task.a, task.ranks, rows, cols));
    const view inverses = task.values;
    int32_t *inverse_rows = cols + 2 * task.a.count, *inverse_cols = inverse_rows + 2 * task.a.count;
    TRY(list_sizes(ctx, inverses, inverse_rows, inverse_cols));
    TRY(keep_deficient(ctx, task.a, task.ranks, inverse_rows, inverse_cols));
    task.a = unless_empty(sized(task.a, rows, cols));
    task.values = sized(inverses, inverse_rows, inverse_cols);
    TRY(invert_by_svd(ctx, task));
    ctx->top = top;
    return SHEAF_OK;
}

static sheaf_status invert_at(sheaf_context *ctx, spectrum_task task, double relative)
{
    const view *a = &task.a;
    task.relative = relative;
    if (view_is_ragged(a) || view_is_ragged(&task.values) || task.factors ||
        view_bound(a) <= SAME_BITS_SIDE || !a->rows || !a->cols)
        return invert_by_svd(ctx, task);
    TRY(in_runs_within(ctx, *a, spectrum_budget(ctx, a) / 2, (run_steps){qr_elements, try_qr}, &task));
    return host_sees_ranks(ctx, a) ? in_deficient_stretches(ctx, *a, task.ranks, invert_stretch, &task)
                                   : invert_unseen(ctx, task);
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
