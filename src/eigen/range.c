/* The public calls for a range of values, on one device. */
#include "eigen/eigen.h"
#include "spectral/spectrum.h"

#include <inttypes.h>

enum { A, VALUES, INFO, VECTORS };

typedef struct request {
    sheaf_triangle triangle;
    bool banded, wants_vectors;
    int32_t first, end;
} request;

static sheaf_status run_range(sheaf_context *ctx, const view *operands, const void *options)
{
    const request *r = options;
    const view a = operands[A], vectors = r->wants_vectors ? operands[VECTORS] : no_vectors(&a);
    int32_t *info = (int32_t *)operands[INFO].values;
    if (!r->banded)
        return find_range(ctx,
                          (spectrum_task){.a = hermitian_of(a, r->triangle, false).a,
                                          .values = operands[VALUES],
                                          .left = no_vectors(&a),
                                          .right = vectors,
                                          .hermitian = true,
                                          .info = info},
                          r->first, r->end);
    for (int64_t i = 0; i < a.count; i++) {
        const int32_t count = r->end - r->first;
        const eigenproblem p = {hermitian_of(single_member(a, i), r->triangle, true),
                                r->first,
                                count,
                                r->first,
                                r->wants_vectors,
                                view_block(single_member(operands[VALUES], i), 0, 0, count, 1),
                                single_member(vectors, i),
                                info + i};
        TRY(solve_large(&(collective){.ctx = ctx}, &p));
    }
    return SHEAF_OK;
}

static sheaf_status add_vectors(call *c, const sheaf_batch *vectors, int64_t count)
{
    TRY(call_add_placed(c, "vectors", vectors, WRITTEN, WITHIN));
    TRY(check_known_sizes(c));
    TRY(check_equal(c, VECTORS, ROWS, A, COLS));
    for (int64_t i = 0; i < vectors->count; i++) {
        const int32_t cols = view_host_shape(&c->operands[VECTORS], i).cols;
        if (cols != count)
            return refuse(c,
                          "vectors: matrix %" PRId64 " has %d columns, but the range has %" PRId64 " values",
                          i, cols, count);
    }
    return SHEAF_OK;
}

static sheaf_status solve_range(call *c, request r, int64_t first, int64_t end, const sheaf_batch *values,
                                const sheaf_batch *vectors, int32_t *info)
{
    const view *a = &c->operands[A];
    int32_t order = a->count ? a->cols : REST;
    for (int64_t i = 0; view_is_ragged(a) && i < a->count; i++)
        order = min32(order, view_host_shape(a, i).cols);
    TRY(check_range(c, first, end, order));
    TRY(add_reals(c, "values", values, end - first));
    TRY(call_add_array(c, "info", info, SHEAF_I32));
    if (vectors)
        TRY(add_vectors(c, vectors, end - first));
    r.wants_vectors = vectors;
    r.first = (int32_t)first;
    r.end = (int32_t)end;
    return call_run(c, run_range, &r);
}

sheaf_status sheaf_eigh_range(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                              int64_t first, int64_t end, const sheaf_batch *values,
                              const sheaf_batch *vectors, int32_t *info)
{
    call c;
    TRY(begin_hermitian(&c, ctx, __func__, triangle, a, false));
    return solve_range(&c, (request){triangle, .banded = false}, first, end, values, vectors, info);
}

sheaf_status sheaf_eigh_band(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *band,
                             int64_t first, int64_t end, const sheaf_batch *values,
                             const sheaf_batch *vectors, int32_t *info)
{
    call c;
    TRY(begin_hermitian(&c, ctx, __func__, triangle, band, true));
    return solve_range(&c, (request){triangle, .banded = true}, first, end, values, vectors, info);
}
