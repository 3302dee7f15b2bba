/* sheaf multiply A B -o C, with the shapes of NumPy's A @ B. */
#include "algebra.h"
#include "job/device.h"
#include "process/progress.h"

#include <inttypes.h>

static bool check_shapes(const algebra *all, io_error *error)
{
    for (int64_t i = 0; i < all->a.batch.count; i++) {
        const part *a = operand_part(&all->a, i), *b = operand_part(&all->b, i);
        if (a->array.vector)
            return IO_REFUSE(error, "%s: shape %s is a vector, but the left factor must be a matrix",
                             a->label, io_array_shape(&a->array).text);
        if (a->array.cols != b->array.rows)
            return IO_REFUSE(error,
                             "%s: matrix %" PRId64 " has %" PRId64
                             " rows, but its left factor in %s has %" PRId64 " columns",
                             b->label, all->b.count == 1 ? 0 : i, b->array.rows, a->label, a->array.cols);
    }
    return true;
}

static sheaf_status multiply_some(sheaf_context *ctx, const void *operands, int64_t first, int64_t end)
{
    const algebra *all = operands;
    const sheaf_batch a = batch_slice(&all->a.batch, first, end), b = batch_slice(&all->b.batch, first, end),
                      c = batch_slice(&all->dense.batch, first, end);
    return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &a, &b, sheaf_real(0), &c);
}

static sheaf_batch transposed(sheaf_batch batch)
{
    const int64_t rows = batch.rows;
    batch.rows = batch.cols;
    batch.cols = rows;
    batch.order = batch.order == SHEAF_ROW_MAJOR ? SHEAF_COLUMN_MAJOR : SHEAF_ROW_MAJOR;
    return batch;
}

/* One sparse factor serves each array of the other. On the right, it gives Cᵀ = Bᵀ·Aᵀ. */
static bool multiply_mixed(job *work, const algebra *all)
{
    const bool on_left = operand_sparse(&all->a) != NULL;
    const operand *dense = on_left ? &all->b : &all->a;
    sheaf_sparse placed = {0};
    bool done = device_place(work, operand_sparse(on_left ? &all->a : &all->b), SHEAF_CSR,
                             on_left ? SHEAF_NO_TRANS : SHEAF_TRANS, &placed);
    for (const part *each = dense->parts; done && each < dense->parts + dense->part_count; each++) {
        if (io_array_length(&each->array) == 0 || placed.rows == 0)
            continue;
        io_array products;
        (void)result_array(&all->dense, each->first, each->first + each->array.count, &products);
        const sheaf_batch x = on_left ? array_batch(&each->array) : transposed(array_batch(&each->array)),
                          y = on_left ? array_batch(&products) : transposed(array_batch(&products));
        done = device_multiply(work, &placed, &x, &y);
    }
    (void)sheaf_sparse_free(work->ctx, &placed);
    return done;
}

static bool calculate(job *work, algebra *all)
{
    const sheaf_sparse *a = operand_sparse(&all->a), *b = operand_sparse(&all->b);
    return a && b   ? device_combine(work, a, b, &all->sparse)
           : a || b ? multiply_mixed(work, all)
                    : job_run(work, multiply_some, all, &all->a.batch, &all->b.batch, 0);
}

static bool multiply(job *work, algebra *all)
{
    if (!check_shapes(all, &work->error) || !algebra_prepare(work, all))
        return false;
    progress_stage("multiplying");
    return calculate(work, all) && algebra_check(work, all, calculate) && algebra_write(work, all);
}

bool run_multiply(job *work)
{
    return algebra_run(work, multiply);
}
