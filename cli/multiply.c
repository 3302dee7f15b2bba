/* sheaf multiply A B -o C, with the shapes of NumPy's A @ B. */
#include "commands.h"
#include "output.h"
#include "progress.h"

#include <inttypes.h>

typedef struct products {
    operand a, b;
    result c;
} products;

/* Lets an operand of one matrix serve all of the other's. */
static bool match_counts(products *all, const path_list *files, io_error *error)
{
    if (all->a.count == all->b.count)
        return true;
    if (all->a.count == 1)
        operand_share(&all->a, all->b.count);
    else if (all->b.count == 1)
        operand_share(&all->b, all->a.count);
    else
        return IO_REFUSE(error,
                         "%s: it holds %" PRId64 " matrices, but %s holds %" PRId64
                         "; give as many, or one to share",
                         files->paths[1], all->b.count, files->paths[0], all->a.count);
    return true;
}

static bool check_shapes(const products *all, io_error *error)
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

static bool read_factors(products *all, const path_list *files, io_error *error)
{
    if (!operand_read(&all->a, files->paths[0], error) || !operand_read(&all->b, files->paths[1], error) ||
        !operands_pair_by_name(&all->a, &all->b, error))
        return false;
    const sheaf_type type = operands_type(&all->a, &all->b);
    return operand_make_batch(&all->a, type, operand_order(&all->a), error) &&
           operand_make_batch(&all->b, type, operand_order(&all->b), error) &&
           match_counts(all, files, error) && check_shapes(all, error);
}

static sheaf_status multiply_some(sheaf_context *ctx, const void *operands, int64_t first, int64_t end)
{
    const products *all = operands;
    const sheaf_batch a = batch_slice(&all->a.batch, first, end), b = batch_slice(&all->b.batch, first, end),
                      c = batch_slice(&all->c.batch, first, end);
    return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &a, &b, sheaf_real(0), &c);
}

static bool multiply(job *work, products *all)
{
    const char *path = work->given->output;
    if (!read_factors(all, &work->given->files, &work->error) ||
        !result_allocate(&all->c, RESULT_PRODUCT, &all->a, &all->b, &work->error) ||
        !output_check_shapes(path, &all->c, &work->error))
        return false;
    report_batch(work->report, &all->c.batch);
    progress_stage("multiplying");
    return job_run(work, multiply_some, all, &all->a.batch, &all->b.batch, 0) &&
           output_write(path, &all->c, &work->error);
}

bool run_multiply(job *work)
{
    products all = {0};
    const bool done = multiply(work, &all);
    result_free(&all.c);
    operand_free(&all.b);
    operand_free(&all.a);
    return done;
}
