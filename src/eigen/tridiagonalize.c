/* The reduction as a public call, whose reflectors the caller keeps. */
#include "eigen/eigen.h"

#include <stdlib.h>

enum { A, D, E, INFO };

typedef struct request {
    sheaf_triangle triangle;
    bool banded;
    sheaf_reflectors *kept; /* may be NULL */
} request;

static sheaf_status keep_reflectors(sheaf_context *ctx, sheaf_reflectors *q, sheaf_reflectors *kept)
{
    const int64_t bytes = max64(1, reflector_bytes(q));
    void *memory = NULL;
    if (!device_has_room(ctx, (double)bytes) || device_allocate(ctx, (size_t)bytes, &memory) != SHEAF_OK)
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: the reflectors of order %d need %.3g GB on %s",
                    q->n, 1e-9 * (double)bytes, ctx->name);
    q->memory = memory;
    *kept = *q;
    return SHEAF_OK;
}

static sheaf_status run_reduction(sheaf_context *ctx, const view *operands, const void *options)
{
    const request *r = options;
    const hermitian a = hermitian_of(single_member(operands[A], 0), r->triangle, r->banded);
    int32_t *info = (int32_t *)operands[INFO].values;
    sheaf_reflectors q = reflectors_for(ctx, &a);
    TRY(check_order(ctx, a.n));
    if (r->kept)
        TRY(keep_reflectors(ctx, &q, r->kept));
    if (!a.n)
        return zero_counts(ctx, info, 1);

    carver room = {0};
    carve_tridiagonal(&room, a.n);
    TRY(take_room(ctx, a.n, room.used + reduction_bytes(ctx, &q), &room));
    const tridiagonal t = carve_tridiagonal(&room, a.n);
    const view d = view_block(single_member(operands[D], 0), 0, 0, a.n, 1);
    const view e = view_block(single_member(operands[E], 0), 0, 0, a.n - 1, 1);
    TRY(reduce_to_tridiagonal(ctx, &a, &q, t, room));
    TRY(write_values(ctx, t, t.d, 0, a.n, d, room));
    TRY(write_values(ctx, t, t.e, 0, a.n - 1, e, room));
    TRY(mark_failed(ctx, d, t.info));
    TRY(mark_failed(ctx, e, t.info));
    return ctx->backend->copy_bytes(ctx, info, t.info, sizeof *info, ON_DEVICE);
}

static sheaf_status tridiagonalize(sheaf_context *ctx, const char *function, request r, const sheaf_batch *a,
                                   const sheaf_batch *d, const sheaf_batch *e, sheaf_reflectors **q,
                                   int32_t *info)
{
    call c;
    if (q)
        *q = NULL;
    TRY(begin_hermitian(&c, ctx, function, r.triangle, a, r.banded));
    TRY(check_single(&c));
    TRY(add_reals(&c, "d", d, c.operands[A].cols));
    TRY(add_reals(&c, "e", e, c.operands[A].cols - 1));
    TRY(call_add_array(&c, "info", info, SHEAF_I32));
    if (!q)
        return call_run(&c, run_reduction, &r);
    TRY(refuse_capture(&c, "allocate reflectors"));
    r.kept = calloc(1, sizeof *r.kept);
    if (!r.kept)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    const sheaf_status status = call_run(&c, run_reduction, &r);
    if (status == SHEAF_OK)
        *q = r.kept;
    else
        sheaf_reflectors_destroy(r.kept);
    return status;
}

sheaf_status sheaf_tridiagonalize(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                  const sheaf_batch *d, const sheaf_batch *e, sheaf_reflectors **q,
                                  int32_t *info)
{
    return tridiagonalize(ctx, __func__, (request){triangle, .banded = false}, a, d, e, q, info);
}

sheaf_status sheaf_tridiagonalize_band(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *band,
                                       const sheaf_batch *d, const sheaf_batch *e, sheaf_reflectors **q,
                                       int32_t *info)
{
    return tridiagonalize(ctx, __func__, (request){triangle, .banded = true}, band, d, e, q, info);
}

void sheaf_reflectors_destroy(sheaf_reflectors *q)
{
    if (q && q->memory) {
        ENTER_TO_RELEASE(q->ctx);
        device_release(q->ctx, q->memory);
    }
    free(q);
}
