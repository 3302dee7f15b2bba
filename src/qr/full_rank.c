/* A proof of full rank from the R of a plain QR factorization, by the norms of R and of its inverse. A member
 * that has one needs neither pivoting nor an SVD. */
#include "call/runs.h"
#include "qr/qr.h"
#include "steps/condition.h"

/* A block of the inverse's columns needs only the rows down to its last. */
static sheaf_status invert_triangle(sheaf_context *ctx, view r, view inverse)
{
    enum { BLOCKS = 4, NARROWEST = 96 };
    const int32_t width = max32(NARROWEST, (int32_t)divide_up(r.cols, BLOCKS * 32) * 32);
    TRY(set_whole(ctx, inverse, inverse, ONE));
    for (int32_t j = 0; j < r.cols; j += width)
        TRY(blocked_trsm(ctx, (trsm_task){.a = view_block(r, 0, 0, j + width, j + width),
                                          .b = view_block(inverse, 0, j, j + width, width),
                                          .alpha = ONE}));
    return SHEAF_OK;
}

/* R's columns lie at even steps through all its members. */
static sheaf_status find_longest_columns(sheaf_context *ctx, view r, void *lengths, void *longest)
{
    const view columns = repeated(view_block(r, 0, 0, REST, 1), r.count * r.cols, r.ld);
    TRY(blocked_norm(ctx, (norm_task){.a = columns, .kind = SHEAF_NORM_FROBENIUS, .norms = lengths}));
    const view listed = view_packed(real_type(r.type), lengths, r.cols, 1, r.count);
    return blocked_norm(ctx, (norm_task){.a = listed, .kind = SHEAF_NORM_MAX, .norms = longest});
}

/* The diagonal of R⁻¹·R is 1 in any case. */
static sheaf_status measure_misfits(sheaf_context *ctx, view r, view inverse, run room, proof_task *proof)
{
    const view product = take_slots(&room, inverse);
    proof->misfits = room.memory;
    TRY(multiply_views(ctx, inverse, r, product));
    TRY(ctx->backend->blas->assign(ctx, &(assign_task){.a = product, .b = product, .diagonal = CONSTANT}));
    return blocked_norm(ctx, (norm_task){.a = product, .kind = SHEAF_NORM_FROBENIUS, .norms = room.memory});
}

sheaf_status prove_full_rank(sheaf_context *ctx, view r, run room, proof_kind kind, proof_task *proof)
{
    const view inverse = take_slots(&room, view_packed(r.type, NULL, r.cols, r.cols, r.count));
    void *lengths = take_slots(&room, view_packed(r.type, NULL, r.cols, 1, r.count)).values;
    void *sizes = take_slots(&room, view_packed(r.type, NULL, 1, 1, r.count)).values,
         *inverse_sizes = take_slots(&room, view_packed(r.type, NULL, 1, 1, r.count)).values;
    TRY(invert_triangle(ctx, r, inverse));
    TRY(blocked_norm(ctx, (norm_task){.a = inverse, .kind = SHEAF_NORM_FROBENIUS, .norms = inverse_sizes}));
    TRY(kind == BY_LONGEST_COLUMN
            ? find_longest_columns(ctx, r, lengths, sizes)
            : blocked_norm(ctx, (norm_task){.a = r, .kind = SHEAF_NORM_FROBENIUS, .norms = sizes}));
    if (kind == BY_WHOLE_ON_BOTH_SIDES)
        TRY(measure_misfits(ctx, r, inverse, room, proof));
    proof->type = r.type;
    proof->order = r.cols;
    proof->is_shared = r.count < proof->count;
    proof->sizes = sizes;
    proof->inverse_sizes = inverse_sizes;
    return ctx->backend->qr->prove(ctx, proof);
}
