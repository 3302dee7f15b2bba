/* Products and sums of sparse matrices, worked out where they lie. */
#include "sparse.h"

static void need_together(call *c, const matrix *a, const matrix *b)
{
    if (a->memory_location != b->memory_location)
        give_up(c, MAGMA_ERR_INVALID_PTR, "the operands must all lie on the host, or all on the device");
}

static sheaf_batch vectors_of(const call *c, const matrix *x, int64_t rows, int64_t count)
{
    sheaf_batch b = sheaf_batch_strided(c->type, x->val, rows, count, 1);
    b.memory = x->memory_location == Magma_DEV ? SHEAF_DEVICE : SHEAF_HOST;
    b.order = x->major == MagmaRowMajor && count > 1 ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR;
    return b;
}

/* As in MAGMA, a column of x may hold several vectors end to end, and a single vector may be longer than it
 * need be. */
magma_int_t run_spmv(call c, sheaf_scalar alpha, matrix a, matrix x, sheaf_scalar beta, matrix y)
{
    if (x.storage_type != Magma_DENSE || y.storage_type != Magma_DENSE)
        give_up(&c, MAGMA_ERR_NOT_SUPPORTED, "x and y must be Magma_DENSE");
    need_sparse(&c, &a, 2);
    need_sparse(&c, &x, 3);
    need_sparse(&c, &y, 5);
    need_together(&c, &a, &x);
    need_together(&c, &a, &y);
    const int64_t count = (int64_t)x.num_cols * (a.num_cols > 0 ? x.num_rows / a.num_cols : 1),
                  x_length = (int64_t)x.num_rows * x.num_cols, y_length = (int64_t)y.num_rows * y.num_cols;
    need(&c, x.num_rows >= a.num_cols && count <= INT32_MAX && (count == 1 || x_length == count * a.num_cols),
         3);
    if (c.result)
        return end(&c);
    need(&c, count == 1 ? y_length >= a.num_rows : y_length == count * a.num_rows, 5);

    sheaf_sparse s = describe(&c, &a);
    /* Not SHEAF_SORTED, which a program may undo by changing the indices. */
    s.known = a.sheaf_known & (SHEAF_CHECKED | SHEAF_EVEN);
    if (s.format == SHEAF_DENSE && a.major != MagmaRowMajor)
        s.order = SHEAF_COLUMN_MAJOR;
    const sheaf_batch from = vectors_of(&c, &x, a.num_cols, count),
                      to = vectors_of(&c, &y, a.num_rows, count);
    sheaf_context *ctx = context_for(&c, a.memory_location);
    RUN_ON(&c, ctx, sheaf_sparse_multiply, SHEAF_NO_TRANS, alpha, &s, &from, beta, &to);
    return end(&c);
}

static sheaf_sparse need_csr(call *c, const matrix *a, int position)
{
    need_sparse(c, a, position);
    const sheaf_sparse s = describe(c, a);
    if (s.format != SHEAF_CSR)
        give_up(c, MAGMA_ERR_NOT_SUPPORTED, "the operands must be Magma_CSR");
    return s;
}

static magma_int_t deliver_csr(call *c, sheaf_sparse *made, magma_location_t where, void *result)
{
    const matrix like = {Magma_CSR, where, .fill_mode = MagmaFull};
    return deliver(c, adopt(c, made, like), result);
}

magma_int_t run_cuspmm(call c, matrix a, matrix b, void *result)
{
    const sheaf_sparse left = need_csr(&c, &a, 1);
    const sheaf_sparse right = need_csr(&c, &b, 2);
    need(&c, b.num_rows == a.num_cols, 2);
    need(&c, result, 3);
    need_together(&c, &a, &b);
    sheaf_context *ctx = context_for(&c, a.memory_location);
    sheaf_sparse made = {0};
    RUN_ON(&c, ctx, sheaf_sparse_product, NULL, &left, &right, &made);
    return deliver_csr(&c, &made, a.memory_location, result);
}

magma_int_t run_cuspaxpy(call c, const void *alpha, matrix a, const void *beta, matrix b, void *result)
{
    need(&c, alpha, 1);
    const sheaf_sparse left = need_csr(&c, &a, 2);
    need(&c, beta, 3);
    const sheaf_sparse right = need_csr(&c, &b, 4);
    need(&c, b.num_rows == a.num_rows && b.num_cols == a.num_cols, 4);
    need(&c, result, 5);
    need_together(&c, &a, &b);
    sheaf_context *ctx = context_for(&c, a.memory_location);
    sheaf_sparse made = {0};
    RUN_ON(&c, ctx, sheaf_sparse_sum, NULL, scalar_at(c.type, alpha), &left, scalar_at(c.type, beta), &right,
           &made);
    return deliver_csr(&c, &made, a.memory_location, result);
}
