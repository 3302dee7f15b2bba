/* A sparse matrix times dense vectors. */
#include "blas/blas.h"
#include "sparse/sparse.h"

#include <inttypes.h>

/* The transpose of CSR, CSC, COO or a dense matrix, in the same arrays. */
static sheaf_sparse flipped(sheaf_sparse a)
{
    sheaf_sparse t = a;
    t.rows = a.cols;
    t.cols = a.rows;
    t.row_indices = a.format == SHEAF_CSC ? NULL : a.col_indices;
    t.col_indices = a.row_indices;
    t.format = a.format == SHEAF_CSR ? SHEAF_CSC : a.format == SHEAF_CSC ? SHEAF_CSR : a.format;
    t.known = a.format == SHEAF_COO ? SHEAF_CHECKED : a.known;
    return t;
}

/* Sorted COO lacks only the starts of CSR. */
static sheaf_status add_starts(sheaf_context *ctx, sheaf_sparse *a)
{
    int64_t *starts = NULL;
    TRY(take_integers(ctx, a->rows + 1, &starts));
    TRY(for_each(ctx, STEP_find_row_start, &(sparse_job){.a = *a, .result.starts = starts}, a->rows + 1));
    a->format = SHEAF_CSR;
    a->starts = starts;
    return SHEAF_OK;
}

/* Gives op(A) the pattern of a CSR matrix, whose values stay where they are. */
static sheaf_status sort_by_rows(sheaf_context *ctx, sparse_multiply_task *task)
{
    sheaf_sparse *a = &task->a;
    sparse_job job = {.a = *a,
                      .transposed = task->transposed,
                      .lines_only = true,
                      .square = 1,
                      .lines = task->transposed ? a->cols : a->rows,
                      .distinct = a->entries};
    TRY(sort_slots(ctx, &job));
    TRY(take_integers(ctx, job.lines + 1, &job.line_starts));
    job.distinct_keys = job.keys;
    TRY(for_each(ctx, STEP_find_line_start, &job, job.lines + 1));
    TRY(for_each(ctx, STEP_list_column, &job, a->entries));
    *a = (sheaf_sparse){.type = a->type,
                        .format = SHEAF_CSR,
                        .index_bits = 64,
                        .rows = job.lines,
                        .cols = task->transposed ? a->rows : a->cols,
                        .memory = a->memory,
                        .known = SHEAF_CHECKED,
                        .entries = a->entries,
                        .count = a->count,
                        .stride = a->stride,
                        .values = a->values,
                        .starts = job.line_starts,
                        .col_indices = job.firsts};
    task->transposed = false;
    task->slots = job.slots;
    return SHEAF_OK;
}

arrangement arrangement_for(const sheaf_context *ctx, const sheaf_sparse *a, bool transposed)
{
    const bool has_rows = a->format == SHEAF_CSC ? transposed : a->format != SHEAF_COO && !transposed;
    if (ctx->backend->sparse->scatters || has_rows || a->format == SHEAF_DENSE)
        return AS_IT_LIES;
    const bool in_order = a->format == SHEAF_COO && !transposed && a->known & SHEAF_SORTED;
    return in_order && a->entries < INT32_MAX ? WITH_STARTS : SORTED_BY_ROWS;
}

sheaf_status arrange_pattern(sheaf_context *ctx, sparse_multiply_task *task)
{
    sheaf_sparse *a = &task->a;
    const arrangement way = arrangement_for(ctx, a, task->transposed);
    if (task->transposed && a->format <= SHEAF_COO) {
        *a = flipped(*a);
        task->transposed = false;
    }
    return way == AS_IT_LIES ? SHEAF_OK : way == WITH_STARTS ? add_starts(ctx, a) : sort_by_rows(ctx, task);
}

/* For a dense A, and for one that adds nothing. */
static sheaf_status multiply_dense(sheaf_context *ctx, const sparse_multiply_task *task, bool counts)
{
    const sheaf_sparse *a = &task->a;
    view dense = view_packed(a->type, a->values, (int32_t)a->rows, (int32_t)a->cols, task->y.count);
    dense.row_major = a->order == SHEAF_ROW_MAJOR;
    dense.conjugated = task->conjugated;
    dense.stride = a->stride;
    dense = view_block(task->transposed ? view_transposed(dense) : dense, 0, 0, REST, counts ? REST : 0);
    return ctx->backend->blas->gemm(ctx, &(gemm_task){.a = dense,
                                                      .b = view_block(task->x, 0, 0, dense.cols, REST),
                                                      .c = task->y,
                                                      .alpha = task->alpha,
                                                      .beta = task->beta,
                                                      .written = PART_ALL,
                                                      .partial = false});
}

static sheaf_status multiply(const call *c, sparse_multiply_task task)
{
    sheaf_context *ctx = c->ctx;
    sheaf_sparse *a = &task.a;
    TRY(check_for_reading(c, "a", a));
    if (!task.y.count || !task.y.rows || !task.y.cols)
        return SHEAF_OK;
    a->stride = a->count > 1 ? a->stride : 0;
    const bool counts = a->entries && task.x.rows && (task.alpha.re != 0 || task.alpha.im != 0);
    if (a->format == SHEAF_DENSE || !counts)
        return multiply_dense(ctx, &task, counts);
    TRY(arrange_pattern(ctx, &task));
    return ctx->backend->sparse->multiply(ctx, &task);
}

/* As much from the batch's first entry on as has no gaps, if the host can tell where that lies. */
static span first_span(const call *c, const view *v)
{
    const bool strided = !v->pointers && !v->offsets;
    if (!v->count || !v->rows || !v->cols || (!strided && c->ctx->backend->upload))
        return (span){0};
    const member m = view_member(v, 0);
    const int64_t line = v->row_major ? m.cols : m.rows, area = (int64_t)m.rows * m.cols;
    const bool packed = (v->row_major ? m.row_step : m.col_step) == line;
    return (span){m.data, (!packed                        ? line
                           : strided && v->stride == area ? area * v->count
                                                          : area) *
                              v->element_size};
}

static sheaf_status check_vectors(call *c, const sheaf_sparse *a, bool transposed)
{
    if (c->operands[0].type != a->type)
        return refuse(c, "x.type differs from a.type");
    if (c->memory != a->memory && c->ctx->backend->upload)
        return refuse(c, "x.memory differs from a.memory: all operands lie on the device");
    if (a->count != 1 && a->count != c->operands[0].count)
        return refuse(c, "x.count is %" PRId64 ", but a.count is %" PRId64, c->operands[0].count, a->count);
    for (int k = 0; k < 2; k++) {
        const view *v = &c->operands[k];
        const bool by_rows = k != transposed;
        if (view_is_ragged(v))
            return refuse(c, "%s is ragged, but its members must have one size", c->names[k]);
        if (v->rows != (by_rows ? a->rows : a->cols))
            return refuse(c, "%s has %d rows, but a has %" PRId64 " %s", c->names[k], v->rows,
                          by_rows ? a->rows : a->cols, by_rows ? "rows" : "columns");
    }
    return check_equal(c, 1, COLS, 0, COLS);
}

sheaf_status pose_multiply(call *c, sheaf_transpose trans, sheaf_scalar alpha, const sheaf_sparse *a,
                           const sheaf_batch *x, sheaf_scalar beta, const sheaf_batch *y,
                           sparse_multiply_task *task)
{
    TRY(call_begin(c, c->ctx, c->function, "x", x, READ));
    TRY(call_add(c, "y", y, UPDATED));
    TRY(check_flag(c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_scalar(c, "alpha", alpha));
    TRY(check_scalar(c, "beta", beta));
    *task = (sparse_multiply_task){.a = *a,
                                   .transposed = trans != SHEAF_NO_TRANS,
                                   .conjugated = trans == SHEAF_CONJ_TRANS,
                                   .x = c->operands[0],
                                   .y = c->operands[1],
                                   .alpha = alpha,
                                   .beta = beta};
    TRY(check_vectors(c, a, task->transposed));
    return check_overlaps(c);
}

sheaf_status run_multiply(const call *c, const sparse_multiply_task *task)
{
    TRY(check_apart(c, "y", first_span(c, &task->y), "a", &task->a));
    TRY(context_enter(c->ctx));
    return context_leave(c->ctx, multiply(c, *task));
}

sheaf_status sheaf_sparse_multiply(sheaf_context *ctx, sheaf_transpose trans, sheaf_scalar alpha,
                                   const sheaf_sparse *a, const sheaf_batch *x, sheaf_scalar beta,
                                   const sheaf_batch *y)
{
    call c;
    sparse_multiply_task task;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    TRY(check_arrays(&c, "a", a, false));
    TRY(pose_multiply(&c, trans, alpha, a, x, beta, y, &task));
    return run_multiply(&c, &task);
}

static sheaf_status apply(void *user, sheaf_context *ctx, const void *x, void *y)
{
    const sheaf_sparse *a = user;
    if (!a || a->rows != a->cols || a->count != 1)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_sparse_operator: a must be one square matrix");
    sheaf_batch from = sheaf_batch_strided(a->type, x, a->cols, 1, 1),
                to = sheaf_batch_strided(a->type, y, a->rows, 1, 1);
    from.memory = to.memory = SHEAF_DEVICE;
    return sheaf_sparse_multiply(ctx, SHEAF_NO_TRANS, ONE, a, &from, ZERO, &to);
}

sheaf_status check_sparse_operator(const call *c, const char *name, const sheaf_operator *op)
{
    const sheaf_sparse *a = op->apply == apply ? op->user : NULL;
    if (a && a->type != c->operands[0].type)
        return refuse(c, "the sparse matrix of %s differs from %s in its type", name, c->names[0]);
    if (a && a->rows == a->cols && a->rows != c->operands[0].rows)
        return refuse(c, "%s has %d rows, but the sparse matrix of %s has %" PRId64, c->names[0],
                      c->operands[0].rows, name, a->rows);
    return SHEAF_OK;
}

sheaf_operator sheaf_sparse_operator(const sheaf_sparse *a)
{
    return (sheaf_operator){sizeof(sheaf_operator), apply, (void *)a};
}
