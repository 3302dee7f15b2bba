/* Products with a reduction's Q as public calls. They work on a padded copy of C, or from the right of Cᴴ. */
#include "eigen/eigen.h"

typedef struct request {
    const char *function;
    const sheaf_reflectors *q;
    sheaf_side side;
    sheaf_transpose trans;
    const sheaf_batch *c;
    collective *m;
} request;

static sheaf_status run_transformation(sheaf_context *ctx, const view *operands, const void *options)
{
    const request *r = options;
    const bool right = r->side == SHEAF_RIGHT;
    const view given = single_member(operands[0], 0), c = right ? view_adjoint(given) : given;
    if (!c.rows)
        return SHEAF_OK;
    carver room = {0};
    carve_matrix(&room, c.type, c.rows, c.cols, padded_ld(c.rows));
    TRY(take_room(ctx, c.rows, room.used + transformation_bytes(r->q, c.cols), &room));
    const view own = carve_matrix(&room, c.type, c.rows, c.cols, padded_ld(c.rows));
    TRY(copy_whole(ctx, c, matrix_at(c.type, own.values, own.ld, c.cols, own.ld)));
    TRY(transform_back(r->m, r->q, (r->trans != SHEAF_NO_TRANS) != right, own, room));
    return copy_whole(ctx, right ? view_adjoint(own) : own, given);
}

static sheaf_status transform_part(collective *m, request r)
{
    enum { TYPE, ORDER, WIDTH, SIDE, TRANS, FACTS };
    double facts[FACTS] = {[SIDE] = r.side, r.trans};
    sheaf_reflectors q = {0};
    call c;
    TRY(call_begin(&c, m->ctx, r.function, "c", r.c, UPDATED));
    TRY(check_single(&c));
    TRY(check_flag(&c, "side", r.side, SHEAF_LEFT, SHEAF_RIGHT));
    TRY(check_transposition(&c, r.trans, SHEAF_CONJ_TRANS));
    if (m->team)
        TRY(refuse_capture(&c, "work with a team"));
    if (is_root(m)) {
        if (!r.q || r.q->ctx != m->ctx)
            return refuse(&c, r.q ? "q was made by another context" : "q is NULL");
        facts[TYPE] = r.q->type;
        facts[ORDER] = r.q->n;
        facts[WIDTH] = r.q->width;
        q.memory = r.q->memory;
    }
    TRY(learn_from_root(m, facts, FACTS));
    q = (sheaf_reflectors){m->ctx, (sheaf_type)facts[TYPE], (int32_t)facts[ORDER], (int32_t)facts[WIDTH],
                           q.memory};
    const bool right = r.side == SHEAF_RIGHT;
    const int32_t length = right ? c.operands[0].cols : c.operands[0].rows;
    if (facts[SIDE] != r.side || facts[TRANS] != r.trans)
        return refuse(&c, "side or trans differs from rank 0's");
    if (c.operands[0].type != q.type)
        return refuse(&c, "c.type is not that of the reflectors");
    if (length != q.n)
        return refuse(&c, "c has %d %s, but Q's order is %d", length, right ? "columns" : "rows", q.n);
    r.q = &q;
    r.m = m;
    return call_run(&c, run_transformation, &r);
}

static sheaf_status transform_as_rank(sheaf_context *ctx, const sheaf_team *team, request r)
{
    collective m = {ctx, team, false};
    return team_end(&m, transform_part(&m, r));
}

sheaf_status sheaf_back_transform(sheaf_context *ctx, const sheaf_reflectors *q, sheaf_side side,
                                  sheaf_transpose trans, const sheaf_batch *c)
{
    return transform_as_rank(ctx, NULL, (request){__func__, q, side, trans, .c = c});
}

sheaf_status sheaf_back_transform_team(sheaf_context *ctx, const sheaf_team *team, const sheaf_reflectors *q,
                                       sheaf_side side, sheaf_transpose trans, const sheaf_batch *c)
{
    TRY(check_broadcasts(ctx, __func__, team));
    return transform_as_rank(ctx, team, (request){__func__, q, side, trans, .c = c});
}

static sheaf_status transform_as_context(sheaf_context *ctx, const sheaf_team *team, const void *state)
{
    request r = *(const request *)state;
    r.c = r.c ? r.c + team->rank : NULL;
    return transform_as_rank(ctx, team, r);
}

sheaf_status sheaf_back_transform_contexts(sheaf_context *const *contexts, int32_t count,
                                           const sheaf_reflectors *q, sheaf_side side, sheaf_transpose trans,
                                           const sheaf_batch *c)
{
    return run_local_team(contexts, count, __func__, transform_as_context,
                          &(request){__func__, q, side, trans, .c = c});
}
