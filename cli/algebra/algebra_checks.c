/* The checks of a product or a sum.
 *
 * One of integers is exact if the same formula on their moduli stays under 2^53, for then so does each
 * partial sum, in any order. A rough bound usually shows that without a second calculation. */
#include "algebra.h"
#include "checks/accuracy.h"

#include <inttypes.h>
#include <math.h>

/* A member's numbers; those of a sparse matrix as one column. */
static matrix numbers_of(const sheaf_sparse *sparse, const sheaf_batch *batch, int64_t index)
{
    return sparse ? (matrix){sparse->type, sparse->entries, 1, 1, 1, sparse->values}
                  : batch_member(batch, index);
}

static matrix of_operand(const operand *input, int64_t index)
{
    return numbers_of(operand_sparse(input), &input->batch, index);
}

static matrix of_result(const algebra *all, int64_t index)
{
    return numbers_of(algebra_is_sparse(all) ? &all->sparse : NULL, &all->dense.batch, index);
}

static double size_of(sheaf_scalar value)
{
    return fabs(value.re) + fabs(value.im);
}

/* A bound on an entry, or with repeats on a sum of any of them. */
static double reach(matrix a, bool summed)
{
    double bound = 0;
    for (int64_t k = 0; k < a.rows * a.cols; k++) {
        const double size = size_of(element_load(a.type, a.values, k));
        bound = summed ? bound + size : size > bound ? size : bound;
    }
    return bound;
}

static bool is_whole(const algebra *all, int64_t index)
{
    return operand_part(&all->a, index)->array.whole && operand_part(&all->b, index)->array.whole;
}

static bool has_whole_factors(const options *given)
{
    const double parts[] = {given->alpha.re, given->alpha.im, given->beta.re, given->beta.im};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        if (parts[k] != floor(parts[k]))
            return false;
    return true;
}

/* Over the members that are integers. */
static double operand_reach(const operand *input)
{
    double bound = 0;
    for (int64_t i = 0; i < input->count; i++)
        if (operand_part(input, i)->array.whole)
            bound = fmax(bound, reach(of_operand(input, i), operand_sparse(input)));
    return bound;
}

static bool may_have_rounded(const algebra *all, const options *given)
{
    const double a = operand_reach(&all->a), b = operand_reach(&all->b);
    if (given->command == COMMAND_ADD)
        return has_whole_factors(given) &&
               size_of(given->alpha) * a + size_of(given->beta) * b >= IO_WHOLE_LIMIT;
    const double terms = operand_sparse(&all->a) || operand_sparse(&all->b) ? 1 : (double)all->a.batch.cols;
    return a * b * terms >= IO_WHOLE_LIMIT;
}

static void take_moduli(const operand *input)
{
    for (int64_t i = 0; i < input->count; i++) {
        const matrix a = of_operand(input, i);
        for (int64_t k = 0; k < a.rows * a.cols; k++)
            element_store(a.type, a.values, k, sheaf_real(size_of(element_load(a.type, a.values, k))));
    }
}

static bool check_exact(job *work, const algebra *all, algebra_step *calculate)
{
    options positive = *work->given;
    positive.alpha = sheaf_real(size_of(positive.alpha));
    positive.beta = sheaf_real(size_of(positive.beta));
    take_moduli(&all->a);
    take_moduli(&all->b);
    job aside = {.given = &positive, .ctx = work->ctx, .report = json_object()};
    algebra bounds = {.a = all->a, .b = all->b};
    bool done = (algebra_is_sparse(all) ||
                 result_allocate(&bounds.dense, RESULT_PRODUCT, &all->a, &all->b, &aside.error)) &&
                calculate(&aside, &bounds);
    for (int64_t i = 0; done && i < all->a.batch.count; i++) {
        const double bound = is_whole(all, i) ? reach(of_result(&bounds, i), false) : 0;
        done =
            bound < IO_WHOLE_LIMIT ||
            IO_REFUSE(&aside.error,
                      "%s: with the integers of %s, matrix %" PRId64
                      " has sums of up to %.3g, which double precision may round; save one of them as real "
                      "numbers to accept that",
                      operand_part(&all->a, i)->label, operand_part(&all->b, i)->label, i, bound);
    }
    work->error = aside.error;
    json_decref(aside.report);
    (void)sheaf_sparse_free(work->ctx, &bounds.sparse);
    result_free(&bounds.dense);
    return done;
}

bool algebra_check(job *work, algebra *all, algebra_step *calculate)
{
    for (int64_t i = 0; i < all->a.batch.count; i++)
        if (!matrix_is_finite(of_result(all, i)) && matrix_is_finite(of_operand(&all->a, i)) &&
            matrix_is_finite(of_operand(&all->b, i))) {
            matrix_fill_nan(of_result(all, i));
            report_failure(work->report, i, operand_part(&all->a, i)->label,
                           explain_failure(SHEAF_INFO_NOT_FINITE));
        }
    return !may_have_rounded(all, work->given) || check_exact(work, all, calculate);
}
