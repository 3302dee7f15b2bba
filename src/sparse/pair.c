/* The sum and the product of two sparse matrices, each in a symbolic and a numeric step. */
#include "sparse/sparse.h"

#include <inttypes.h>

/* The operands as sorted CSR. */
typedef struct pair {
    call call;
    bool is_product;
    const sheaf_sparse *given[2];
    sheaf_sparse sorted[2];
    sheaf_scalar factors[2];
} pair;

static const char *const names[] = {"a", "b"};

static sheaf_status begin_pair(pair *p, sheaf_context *ctx, const char *function, const sheaf_sparse *result)
{
    const call *c = &p->call;
    const sheaf_sparse *a = p->given[0], *b = p->given[1];
    TRY(begin_sparse(&p->call, ctx, function, "a", a));
    TRY(check_descriptor(c, "b", b));
    for (int k = 0; k < 2; k++) {
        TRY(check_arrays(c, names[k], p->given[k], false));
        if (p->given[k]->count != 1)
            return refuse(c, "%s.count is %" PRId64 ", but must be 1", names[k], p->given[k]->count);
        if (!is_complex(a->type) && p->factors[k].im != 0)
            return refuse(c, "%s is complex, but the matrices are real", k ? "beta" : "alpha");
    }
    if (a->type != b->type)
        return refuse(c, "b.type differs from a.type");
    if (p->is_product ? a->cols != b->rows : a->rows != b->rows || a->cols != b->cols)
        return refuse(
            c, "a is %" PRId64 " by %" PRId64 ", and b is %" PRId64 " by %" PRId64 ", which does not match",
            a->rows, a->cols, b->rows, b->cols);
    return result ? context_enter(ctx) : refuse(c, "c is NULL");
}

static sheaf_status sort_operands(pair *p)
{
    for (int k = 0; k < 2; k++) {
        sheaf_sparse own = *p->given[k];
        own.storage = NULL;
        TRY(check_indices(&p->call, names[k], &own));
        if (own.format == SHEAF_CSR && own.known & SHEAF_SORTED)
            p->sorted[k] = own;
        else
            TRY(convert_in_workspace(&p->call, &own, SHEAF_PART_ALL, &p->sorted[k]));
    }
    return SHEAF_OK;
}

static sheaf_status end_pair(pair *p, sheaf_status status)
{
    release_sparse(p->call.ctx, &p->sorted[0]);
    release_sparse(p->call.ctx, &p->sorted[1]);
    return status;
}

static plan_kind kind_of(const pair *p)
{
    return p->is_product ? PLAN_PRODUCT : PLAN_SUM;
}

static size_t plan_bytes(const pair *p)
{
    return (size_t)(p->given[0]->rows + 1) * sizeof(int64_t);
}

static pair_task task_of(const pair *p, const sheaf_sparse_plan *plan, const sheaf_sparse *c)
{
    return (pair_task){.a = p->sorted[0],
                       .b = p->sorted[1],
                       .c = *c,
                       .alpha = p->factors[0],
                       .beta = p->factors[1],
                       .starts = plan->memory};
}

static sheaf_status count_rows(const pair *p, int64_t *starts, sheaf_sparse_plan *plan, sheaf_sparse *c)
{
    sheaf_context *ctx = p->call.ctx;
    const sparse_table *table = ctx->backend->sparse;
    const sheaf_sparse *a = p->given[0], *b = p->given[1];
    *plan = (sheaf_sparse_plan){.ctx = ctx,
                                .kind = kind_of(p),
                                .memory = starts,
                                .sizes = {{a->rows, a->cols, a->entries}, {b->rows, b->cols, b->entries}}};
    *c = sheaf_sparse_csr(a->type, a->rows, b->cols, 0, NULL, NULL, NULL);
    c->memory = a->memory;
    c->base = a->base;
    c->index_bits = max32(a->index_bits, b->index_bits);
    const pair_task task = task_of(p, plan, c);
    TRY(ctx->backend->zero_bytes(ctx, starts + c->rows, sizeof *starts));
    if (c->rows)
        TRY((p->is_product ? table->count_product : table->count_sum)(ctx, &task));
    TRY(add_up_counts(ctx, starts, c->rows, &plan->entries));
    c->entries = c->stride = plan->entries;
    sheaf_sparse filled = *c;
    filled.known = SHEAF_CHECKED | SHEAF_SORTED;
    TRY(check_evenness(ctx, starts, 64, c->rows, &filled));
    plan->known = filled.known;
    return SHEAF_OK;
}

static sheaf_status fill_rows(const pair *p, const sheaf_sparse_plan *plan, sheaf_sparse *c)
{
    sheaf_context *ctx = p->call.ctx;
    const sparse_table *table = ctx->backend->sparse;
    const pair_task task = task_of(p, plan, c);
    TRY(for_each(ctx, STEP_write_start, &(sparse_job){.result = *c, .counts = plan->memory}, c->rows + 1));
    if (c->entries)
        TRY((p->is_product ? table->product : table->sum)(ctx, &task));
    c->known = plan->known;
    return SHEAF_OK;
}

static sheaf_status make_plan(pair *p, sheaf_sparse_plan **made, sheaf_sparse *c)
{
    void *memory = NULL;
    TRY(new_plan(&p->call, kind_of(p), made));
    TRY(sort_operands(p));
    TRY(device_allocate(p->call.ctx, plan_bytes(p), &memory));
    return count_rows(p, memory, *made, c);
}

static sheaf_status plan_pair(pair *p, sheaf_context *ctx, const char *function, sheaf_sparse *c,
                              sheaf_sparse_plan **plan)
{
    if (plan)
        *plan = NULL;
    TRY(begin_pair(p, ctx, function, c));
    if (!plan)
        return context_leave(ctx, refuse(&p->call, "plan is NULL"));
    sheaf_sparse_plan *made = NULL;
    sheaf_sparse shape = {0};
    const sheaf_status status = deliver_sparse(ctx, end_pair(p, make_plan(p, &made, &shape)), &shape, c);
    return deliver_plan(status, made, plan);
}

sheaf_status sheaf_sparse_plan_sum(sheaf_context *ctx, const sheaf_sparse *a, const sheaf_sparse *b,
                                   sheaf_sparse *c, sheaf_sparse_plan **plan)
{
    return plan_pair(&(pair){.given = {a, b}}, ctx, __func__, c, plan);
}

sheaf_status sheaf_sparse_plan_product(sheaf_context *ctx, const sheaf_sparse *a, const sheaf_sparse *b,
                                       sheaf_sparse *c, sheaf_sparse_plan **plan)
{
    return plan_pair(&(pair){.is_product = true, .given = {a, b}}, ctx, __func__, c, plan);
}

static sheaf_status take_both_steps(pair *p, const sheaf_sparse_provider *provider, sheaf_sparse *c)
{
    sheaf_sparse_plan plan;
    void *memory = NULL;
    TRY(refuse_capture(&p->call, "make a plan"));
    TRY(sort_operands(p));
    TRY(workspace_take(p->call.ctx, plan_bytes(p), &memory));
    TRY(count_rows(p, memory, &plan, c));
    TRY(provide_sparse(&p->call, provider, c, (extras){0}));
    for (int k = 0; provider && k < 2; k++)
        TRY(check_matrices_apart(&p->call, "the result", c, names[k], p->given[k]));
    return fill_rows(p, &plan, c);
}

static sheaf_status follow_plan(pair *p, const sheaf_sparse_plan *plan, sheaf_sparse *c)
{
    const call *own = &p->call;
    TRY(check_plan_kind(own, plan, kind_of(p)));
    if (plan->ctx != own->ctx)
        return refuse(own, "the plan belongs to another context");
    for (int k = 0; k < 2; k++)
        if (plan->sizes[k][0] != p->given[k]->rows || plan->sizes[k][1] != p->given[k]->cols ||
            plan->sizes[k][2] != p->given[k]->entries)
            return refuse(own, "%s's size or entries differ from those that the plan was made for", names[k]);
    TRY(check_descriptor(own, "c", c));
    if (c->format != SHEAF_CSR || c->type != p->given[0]->type || c->count != 1 ||
        c->rows != plan->sizes[0][0] || c->cols != plan->sizes[1][1] || c->entries != plan->entries)
        return refuse(
            own, "c must be one CSR matrix of a's type, with the plan's size and its %" PRId64 " entries",
            plan->entries);
    TRY(check_index_range(own, "c", c));
    TRY(check_arrays(own, "c", c, false));
    for (int k = 0; k < 2; k++)
        TRY(check_matrices_apart(own, "c", c, names[k], p->given[k]));
    TRY(sort_operands(p));
    return fill_rows(p, plan, c);
}

static sheaf_status combine(pair *p, sheaf_context *ctx, const char *function, const sheaf_sparse_plan *plan,
                            sheaf_sparse *c)
{
    TRY(begin_pair(p, ctx, function, c));
    if (plan)
        return context_leave(ctx, end_pair(p, follow_plan(p, plan, c)));
    sheaf_sparse made = {0};
    return deliver_sparse(ctx, end_pair(p, take_both_steps(p, NULL, &made)), &made, c);
}

sheaf_status sheaf_sparse_sum(sheaf_context *ctx, const sheaf_sparse_plan *plan, sheaf_scalar alpha,
                              const sheaf_sparse *a, sheaf_scalar beta, const sheaf_sparse *b,
                              sheaf_sparse *c)
{
    return combine(&(pair){.given = {a, b}, .factors = {alpha, beta}}, ctx, __func__, plan, c);
}

sheaf_status sheaf_sparse_product(sheaf_context *ctx, const sheaf_sparse_plan *plan, const sheaf_sparse *a,
                                  const sheaf_sparse *b, sheaf_sparse *c)
{
    return combine(&(pair){.is_product = true, .given = {a, b}}, ctx, __func__, plan, c);
}

static sheaf_status combine_into(pair *p, sheaf_context *ctx, const char *function,
                                 const sheaf_sparse_provider *provider, sheaf_sparse *c)
{
    TRY(begin_pair(p, ctx, function, c));
    sheaf_sparse_provider own;
    sheaf_sparse made = {0};
    sheaf_status status = read_provider(&p->call, provider, &own);
    if (status == SHEAF_OK)
        status = take_both_steps(p, &own, &made);
    return deliver_sparse(ctx, end_pair(p, status), &made, c);
}

sheaf_status sheaf_sparse_sum_into(sheaf_context *ctx, sheaf_scalar alpha, const sheaf_sparse *a,
                                   sheaf_scalar beta, const sheaf_sparse *b,
                                   const sheaf_sparse_provider *provider, sheaf_sparse *c)
{
    return combine_into(&(pair){.given = {a, b}, .factors = {alpha, beta}}, ctx, __func__, provider, c);
}

sheaf_status sheaf_sparse_product_into(sheaf_context *ctx, const sheaf_sparse *a, const sheaf_sparse *b,
                                       const sheaf_sparse_provider *provider, sheaf_sparse *c)
{
    return combine_into(&(pair){.is_product = true, .given = {a, b}}, ctx, __func__, provider, c);
}
