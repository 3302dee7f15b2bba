/* What all plans share, and the plan for products with vectors: a copy of the pattern as the kernel takes it.
 * Where that is sorted anew, the kernel finds each entry's value by its slot, so no value is ever moved. */
#include "sparse/sparse.h"

#include <stdlib.h>
#include <string.h>

sheaf_status new_plan(const call *c, plan_kind kind, sheaf_sparse_plan **made)
{
    TRY(refuse_capture(c, "make a plan"));
    *made = calloc(1, sizeof **made);
    if (!*made) {
        (void)fail(c->ctx, SHEAF_NO_MEMORY, "out of host memory");
        return SHEAF_NO_MEMORY;
    }
    (*made)->ctx = c->ctx;
    (*made)->kind = kind;
    return SHEAF_OK;
}

sheaf_status deliver_plan(sheaf_status status, sheaf_sparse_plan *made, sheaf_sparse_plan **plan)
{
    if (status == SHEAF_OK)
        *plan = made;
    else
        sheaf_sparse_plan_destroy(made);
    return status;
}

sheaf_status check_plan_kind(const call *c, const sheaf_sparse_plan *plan, plan_kind kind)
{
    static const char *const names[] = {
        [PLAN_SUM] = "a sum", [PLAN_PRODUCT] = "a product", [PLAN_MULTIPLY] = "products with vectors"};
    return plan->kind == kind ? SHEAF_OK : refuse(c, "the plan is for %s", names[plan->kind]);
}

void sheaf_sparse_plan_destroy(sheaf_sparse_plan *plan)
{
    if (plan && plan->memory) {
        ENTER_TO_RELEASE(plan->ctx);
        device_release(plan->ctx, plan->memory);
    }
    free(plan);
}

/* A batch without members has no values. */
static sheaf_sparse pattern_of(sheaf_sparse a)
{
    a.count = 0;
    return a;
}

static extras extras_in_plan(const sheaf_sparse *a)
{
    return (extras){.lengths = a->format == SHEAF_ELL && a->lengths};
}

/* op(A) as CSR, without arrays. */
static sheaf_sparse sorted_pattern(const sheaf_sparse *a, bool transposed)
{
    return (sheaf_sparse){.type = a->type,
                          .format = SHEAF_CSR,
                          .memory = a->memory,
                          .index_bits = a->entries < INT32_MAX ? a->index_bits : 64,
                          .known = SHEAF_CHECKED,
                          .rows = transposed ? a->cols : a->rows,
                          .cols = transposed ? a->rows : a->cols,
                          .entries = a->entries};
}

/* A sorted pattern is followed by its slots. */
static int64_t plan_bytes(const sheaf_context *ctx, const sheaf_sparse *a, bool transposed)
{
    const arrangement way = arrangement_for(ctx, a, transposed);
    const sheaf_sparse kept = way == AS_IT_LIES ? pattern_of(*a) : sorted_pattern(a, transposed);
    const int64_t slots = way == SORTED_BY_ROWS ? a->entries : 0;
    return storage_bytes(&kept, extras_in_plan(&kept)) + slots * (int64_t)sizeof(int64_t);
}

/* Stores 64-bit integers as the indices of `a`. */
static sheaf_status write_indices(sheaf_context *ctx, const sheaf_sparse *a, void *to, int64_t *from,
                                  int64_t count)
{
    const sparse_job job = {.result = {.index_bits = a->index_bits, .starts = to}, .counts = from};
    return for_each(ctx, STEP_write_start, &job, count);
}

static sheaf_status keep_pattern(sheaf_context *ctx, sheaf_sparse_plan *plan, char *storage)
{
    sparse_multiply_task *task = &plan->task;
    const sheaf_sparse arranged = task->a;
    if (!task->slots) {
        lay_out_sparse(&task->a, extras_in_plan(&arranged), storage);
        return copy_arrays(ctx, arranged, task->a);
    }
    sheaf_sparse *a = &task->a;
    *a = sorted_pattern(&plan->given, plan->transposed);
    lay_out_sparse(a, (extras){0}, storage);
    TRY(write_indices(ctx, a, a->starts, arranged.starts, a->rows + 1));
    TRY(write_indices(ctx, a, a->col_indices, arranged.col_indices, a->entries));
    const int64_t *sorted = task->slots;
    void *slots = storage + storage_bytes(a, (extras){0});
    task->slots = slots;
    return a->entries
               ? ctx->backend->copy_bytes(ctx, slots, sorted, (size_t)a->entries * sizeof *sorted, ON_DEVICE)
               : SHEAF_OK;
}

static sheaf_status make_plan(const call *c, const sheaf_sparse *pattern, bool transposed, void *storage,
                              sheaf_sparse_plan **made)
{
    sheaf_context *ctx = c->ctx;
    TRY(new_plan(c, PLAN_MULTIPLY, made));
    sheaf_sparse_plan *plan = *made;
    memcpy(plan->device, ctx->name, sizeof plan->device);
    plan->given = *pattern;
    plan->transposed = transposed;
    TRY(check_indices(c, "a", &plan->given));
    plan->task = (sparse_multiply_task){.a = plan->given, .transposed = transposed};
    TRY(arrange_pattern(ctx, &plan->task));
    if (!storage)
        TRY(device_allocate(ctx, (size_t)plan_bytes(ctx, &plan->given, transposed), &plan->memory));
    TRY(keep_pattern(ctx, plan, storage ? storage : plan->memory));
    return device_wait(ctx); /* so that any stream may use it */
}

static sheaf_status check_storage(const call *c, const void *storage)
{
    const backend *table = c->ctx->backend;
    if ((uintptr_t)storage % sizeof(int64_t))
        return refuse(c, "storage is not aligned to 8 bytes");
    if (storage && table->lies_in && !table->lies_in(c->ctx, storage, SHEAF_DEVICE))
        return refuse(c, "storage is not in this GPU's memory");
    return SHEAF_OK;
}

sheaf_status sheaf_sparse_plan_multiply(sheaf_context *ctx, sheaf_transpose trans, const sheaf_sparse *a,
                                        void *storage, sheaf_sparse_plan **plan)
{
    call c;
    if (plan)
        *plan = NULL;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    if (!plan)
        return refuse(&c, "plan is NULL");
    const sheaf_sparse pattern = pattern_of(*a);
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_arrays(&c, "a", &pattern, false));
    TRY(check_storage(&c, storage));
    TRY(context_enter(ctx));
    sheaf_sparse_plan *made = NULL;
    const sheaf_status status = make_plan(&c, &pattern, trans != SHEAF_NO_TRANS, storage, &made);
    return deliver_plan(context_leave(ctx, status), made, plan);
}

sheaf_status sheaf_sparse_plan_bytes(sheaf_context *ctx, sheaf_transpose trans, const sheaf_sparse *a,
                                     int64_t *bytes)
{
    call c;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    if (!bytes)
        return refuse(&c, "bytes is NULL");
    *bytes = plan_bytes(ctx, a, trans != SHEAF_NO_TRANS);
    return SHEAF_OK;
}

static sheaf_status check_plan(const call *c, const sheaf_sparse_plan *plan, const sparse_multiply_task *task)
{
    const sheaf_sparse *a = &task->a, *given = &plan->given;
    TRY(check_plan_kind(c, plan, PLAN_MULTIPLY));
    if (strcmp(plan->device, c->ctx->name) != 0)
        return refuse(c, "the plan lies on %s, but the context works on %s", plan->device, c->ctx->name);
    if (plan->transposed != task->transposed)
        return refuse(c, "the plan is for %s",
                      plan->transposed ? "a's transpose or adjoint" : "a without transposition");
    if (a->format != given->format || a->rows != given->rows || a->cols != given->cols ||
        a->entries != given->entries ||
        (a->format > SHEAF_COO && (a->order != given->order || a->block != given->block)))
        return refuse(c, "a's format, size or entries differ from those that the plan was made for");
    return SHEAF_OK;
}

sheaf_status sheaf_sparse_multiply_planned(sheaf_context *ctx, const sheaf_sparse_plan *plan,
                                           sheaf_transpose trans, sheaf_scalar alpha, const sheaf_sparse *a,
                                           const sheaf_batch *x, sheaf_scalar beta, const sheaf_batch *y)
{
    call c;
    sparse_multiply_task task;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    if (!plan)
        return refuse(&c, "plan is NULL");
    TRY(pose_multiply(&c, trans, alpha, a, x, beta, y, &task));
    TRY(check_plan(&c, plan, &task));
    task.transposed = plan->task.transposed;
    task.slots = plan->task.slots;
    task.a = plan->task.a;
    task.a.type = a->type;
    task.a.memory = a->memory;
    task.a.count = a->count;
    task.a.stride = a->stride;
    task.a.values = a->values;
    TRY(check_arrays(&c, "a", &task.a, false));
    return run_multiply(&c, &task);
}
