/* A sparse matrix's diagonal as a dense vector. */
#include "sparse/sparse.h"

#include <inttypes.h>

static sheaf_status take_diagonal(const call *c, sheaf_sparse a, void *diagonal)
{
    sheaf_context *ctx = c->ctx;
    const int64_t length = min64(a.rows, a.cols);
    const bool is_compressed = a.format <= SHEAF_CSC;
    TRY(is_compressed ? check_for_reading(c, "a", &a) : check_indices(c, "a", &a));
    if (!length || !a.count)
        return SHEAF_OK;
    sheaf_sparse lines = a;
    lines.storage = NULL;
    if (!is_compressed)
        TRY(convert_in_workspace(c, &a, SHEAF_PART_DIAGONAL, &lines));
    const sparse_job job = {.a = lines, .result = {.type = a.type, .stride = length, .values = diagonal}};
    sheaf_status status =
        ctx->backend->zero_bytes(ctx, diagonal, (size_t)(length * a.count) * element_size(a.type));
    if (status == SHEAF_OK)
        status = for_each(ctx, STEP_write_diagonal, &job, length);
    release_sparse(ctx, &lines);
    return status;
}

sheaf_status sheaf_sparse_diagonal(sheaf_context *ctx, const sheaf_sparse *a, void *diagonal)
{
    call c;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    TRY(check_arrays(&c, "a", a, false));
    const int64_t count = min64(a->rows, a->cols) * a->count;
    if (count > (int64_t)1 << 56)
        return refuse(&c, "the diagonals have %" PRId64 " entries, which is over 2^56", count);
    if (count && !diagonal)
        return refuse(&c, "diagonal is NULL");
    if (count && ctx->backend->lies_in && !ctx->backend->lies_in(ctx, diagonal, a->memory))
        return refuse(&c, "diagonal does not lie where a does");
    TRY(check_apart(&c, "diagonal", (span){diagonal, count * element_size(a->type)}, "a", a));
    TRY(context_enter(ctx));
    return context_leave(ctx, take_diagonal(&c, *a, diagonal));
}
