/* One eigenproblem whose vectors are spread over a team. */
#include "eigen/eigen.h"
#include "spectral/spectrum.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct request {
    const char *function;
    sheaf_triangle triangle;
    const sheaf_batch *a;
    int64_t first, end;
    const sheaf_batch *values, *vectors;
    int32_t *info;
} request;

/* The places of the operands that this rank has, or 0. */
typedef struct rank_part {
    collective *m;
    sheaf_triangle triangle;
    eigenproblem problem;
    int values, vectors, info;
} rank_part;

static sheaf_status run_part(sheaf_context *ctx, const view *operands, const void *options)
{
    (void)ctx;
    const rank_part *own = options;
    eigenproblem p = own->problem;
    const view none = no_vectors(operands);
    p.a.a = hermitian_of(single_member(operands[0], 0), own->triangle, false).a;
    p.values = own->values ? view_block(single_member(operands[own->values], 0), 0, 0, p.count, 1) : none;
    p.vectors = own->vectors ? single_member(operands[own->vectors], 0) : none;
    p.info = own->info ? (int32_t *)operands[own->info].values : NULL;
    return solve_large(own->m, &p);
}

/* The other ranks get an empty A of rank 0's type. */
static sheaf_status agree_on_problem(call *c, collective *m, const request *r, eigenproblem *p)
{
    enum { TYPE, ORDER, FIRST, END, VECTORS, FACTS };
    double facts[FACTS] = {[FIRST] = (double)r->first, (double)r->end, r->vectors != NULL};
    if (is_root(m)) {
        TRY(begin_hermitian(c, m->ctx, r->function, r->triangle, r->a, false));
        TRY(check_single(c));
        facts[TYPE] = r->a->type;
        facts[ORDER] = c->operands[0].cols;
    }
    TRY(learn_from_root(m, facts, FACTS));
    if (!is_root(m)) {
        sheaf_batch empty = sheaf_batch_strided((sheaf_type)facts[TYPE], NULL, 0, 0, 1);
        empty.memory = r->vectors ? r->vectors->memory : r->values ? r->values->memory : SHEAF_HOST;
        TRY(call_begin(c, m->ctx, r->function, "a", &empty, READ));
    }
    if (facts[FIRST] != (double)r->first || facts[END] != (double)r->end ||
        facts[VECTORS] != (r->vectors != NULL))
        return refuse(c, "the range, or whether there are vectors, differs from rank 0's");
    TRY(check_range(c, r->first, r->end, (int32_t)facts[ORDER]));
    *p = (eigenproblem){{.n = (int32_t)facts[ORDER]},
                        (int32_t)r->first,
                        (int32_t)(r->end - r->first),
                        .wants_vectors = r->vectors};
    return SHEAF_OK;
}

static sheaf_status deal_columns(const call *c, collective *m, const view *vectors, eigenproblem *p)
{
    if (vectors->rows != p->a.n)
        return refuse(c, "vectors has %d rows, but the order is %d", vectors->rows, p->a.n);
    double *columns = calloc((size_t)m->team->count, sizeof *columns), all = 0;
    if (!columns)
        return fail(c->ctx, SHEAF_NO_MEMORY, "out of host memory");
    columns[m->team->rank] = vectors->cols;
    const sheaf_status status = team_sum(m, columns, m->team->count);
    for (int32_t rank = 0; rank < m->team->count; rank++) {
        if (rank == m->team->rank)
            p->own_first = p->first + (int32_t)fmin(all, p->count);
        all += columns[rank];
    }
    free(columns);
    TRY(status);
    return all == p->count ? SHEAF_OK
                           : refuse(c, "the ranks' vectors have %.0f columns, but the range has %d values",
                                    all, p->count);
}

static sheaf_status solve_part(collective *m, const request *r)
{
    call c = {0};
    rank_part own = {m, .triangle = r->triangle};
    TRY(agree_on_problem(&c, m, r, &own.problem));
    if (r->values || is_root(m)) {
        own.values = c.operand_count;
        TRY(add_reals(&c, "values", r->values, own.problem.count));
    }
    if (r->info || is_root(m)) {
        own.info = c.operand_count;
        TRY(call_add_array(&c, "info", r->info, SHEAF_I32));
    }
    if (r->vectors) {
        own.vectors = c.operand_count;
        TRY(call_add_placed(&c, "vectors", r->vectors, WRITTEN, WITHIN));
        TRY(check_known_sizes(&c));
        TRY(deal_columns(&c, m, &c.operands[own.vectors], &own.problem));
    }
    TRY(refuse_capture(&c, "work with a team"));
    return call_run(&c, run_part, &own);
}

static sheaf_status solve_as_rank(sheaf_context *ctx, const sheaf_team *team, const request *r)
{
    collective m = {ctx, team, false};
    return team_end(&m, solve_part(&m, r));
}

sheaf_status sheaf_eigh_team(sheaf_context *ctx, const sheaf_team *team, sheaf_triangle triangle,
                             const sheaf_batch *a, int64_t first, int64_t end, const sheaf_batch *values,
                             const sheaf_batch *vectors, int32_t *info)
{
    TRY(check_broadcasts(ctx, __func__, team));
    return solve_as_rank(ctx, team, &(request){__func__, triangle, a, first, end, values, vectors, info});
}

static sheaf_status solve_as_context(sheaf_context *ctx, const sheaf_team *team, const void *state)
{
    request r = *(const request *)state;
    r.vectors = r.vectors ? r.vectors + team->rank : NULL;
    r.values = team->rank ? NULL : r.values;
    r.info = team->rank ? NULL : r.info;
    return solve_as_rank(ctx, team, &r);
}

sheaf_status sheaf_eigh_contexts(sheaf_context *const *contexts, int32_t count, sheaf_triangle triangle,
                                 const sheaf_batch *a, int64_t first, int64_t end, const sheaf_batch *values,
                                 const sheaf_batch *vectors, int32_t *info)
{
    return run_local_team(contexts, count, __func__, solve_as_context,
                          &(request){__func__, triangle, a, first, end, values, vectors, info});
}
