/* sheaf add A B -o C, for C = alpha·A + beta·B. */
#include "algebra.h"
#include "job/device.h"
#include "process/progress.h"

#include <inttypes.h>

enum { PIECE_LENGTH = 1 << 20 };

static bool check_shapes(const algebra *all, io_error *error)
{
    for (int64_t i = 0; i < all->a.batch.count; i++) {
        const part *a = operand_part(&all->a, i), *b = operand_part(&all->b, i);
        if (a->array.rows != b->array.rows || a->array.cols != b->array.cols)
            return IO_REFUSE(error,
                             "%s: matrix %" PRId64 " is %" PRId64 " x %" PRId64
                             ", but its other term in %s is %" PRId64 " x %" PRId64,
                             b->label, all->b.count == 1 ? 0 : i, b->array.rows, b->array.cols, a->label,
                             a->array.rows, a->array.cols);
    }
    return true;
}

/* C = alpha·A·[1] + beta·C, where each of two results is taken as one long column. */
static bool add_columns(job *work, const result *a, const result *c)
{
    const sheaf_type type = c->batch.type;
    const int64_t size = element_size(type);
    int64_t length = 0;
    for (int64_t i = 0; i < c->batch.count; i++)
        length += matrix_bytes(batch_member(&c->batch, i)) / size;
    union {
        float singles[2];
        double doubles[2];
    } one;
    element_store(type, &one, 0, sheaf_real(1));
    const sheaf_batch unit = sheaf_batch_strided(type, &one, 1, 1, 1);

    const double start = clock_seconds();
    for (int64_t first = 0; first < length; first += PIECE_LENGTH) {
        const int64_t rows = length - first < PIECE_LENGTH ? length - first : PIECE_LENGTH;
        const sheaf_batch from = sheaf_batch_strided(type, (char *)a->values + first * size, rows, 1, 1),
                          to = sheaf_batch_strided(type, (char *)c->values + first * size, rows, 1, 1);
        if (!job_check(work, sheaf_gemm(work->ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, work->given->alpha, &from,
                                        &unit, work->given->beta, &to)))
            return false;
    }
    job_add_time(work, start);
    return true;
}

static bool add_dense(job *work, const algebra *all)
{
    result spread = {0};
    bool done = result_allocate(&spread, RESULT_PRODUCT, &all->a, &all->b, &work->error);
    if (done) {
        algebra_copy(&all->a, &spread);
        algebra_copy(&all->b, &all->dense);
        done = add_columns(work, &spread, &all->dense);
    }
    result_free(&spread);
    return done;
}

static bool calculate(job *work, algebra *all)
{
    return algebra_is_sparse(all)
               ? device_combine(work, operand_sparse(&all->a), operand_sparse(&all->b), &all->sparse)
               : add_dense(work, all);
}

static bool add(job *work, algebra *all)
{
    if (!check_shapes(all, &work->error) || !algebra_prepare(work, all))
        return false;
    progress_stage("adding");
    return calculate(work, all) && algebra_check(work, all, calculate) && algebra_write(work, all);
}

bool run_add(job *work)
{
    return algebra_run(work, add);
}
