/* Complex products of a few entries, in a batch of one shape. Packing their parts apart would take longer
 * than the scalar sums. */
#ifndef SHEAF_CPU_BLAS_TINY_PRODUCT_H
#define SHEAF_CPU_BLAS_TINY_PRODUCT_H

#include "backend/blas.h"
#include "cpu/simd/matrix.h"
#include "cpu/simd/schedule.h"

enum { TINY_SIDE = 4, TINY_VOLUME = 36 };

static bool suits_scalars(const gemm_task *t, const share *work)
{
    if (!IS_COMPLEX || view_is_ragged(&t->a) || view_is_ragged(&t->b) || view_is_ragged(&t->c) ||
        work->pieces > 1 || t->written != PART_ALL || is_zero(scalar_of(t->alpha)))
        return false;
    const member a = view_member(&t->a, 0), b = view_member(&t->b, 0), c = view_member(&t->c, 0);
    return !a.skipped && !b.skipped && gemm_matches(&a, &b, &c, t->partial) && a.cols && !is_empty(&c) &&
           max32(a.cols, max32(c.rows, c.cols)) <= TINY_SIDE && c.rows * c.cols * a.cols <= TINY_VOLUME;
}

INLINE void multiply_scalars(int depth, const gemm_task *t, const share *work)
{
    const sequence as = sequence_of(&t->a), bs = sequence_of(&t->b), cs = sequence_of(&t->c);
    matrix a = matrix_of(&as.first), b = matrix_of(&bs.first), c = matrix_of(&cs.first);
    const scalar alpha = scalar_of(t->alpha), beta = scalar_of(t->beta);
    const bool scales = alpha.re != 1 || alpha.im != 0, reads = !is_zero(beta);
    /* A·conj(B) is formed as conj(conj(A)·B). */
    const real row_sign = t->a.conjugated != t->b.conjugated ? -1 : 1, sum_sign = t->b.conjugated ? -1 : 1;
    for (int64_t k = work->first; k < work->end; k++) {
        a.data = member_address(&as, k);
        b.data = member_address(&bs, k);
        c.data = member_address(&cs, k);
        for (int32_t i = 0; i < c.rows; i++) {
            scalar row[TINY_SIDE];
            UNROLLED
            for (int l = 0; l < depth; l++) {
                row[l] = entry(&a, i, l);
                row[l].im *= row_sign;
            }
            for (int32_t j = 0; j < c.cols; j++) {
                scalar sum = scalar_product(row[0], entry(&b, 0, j));
                UNROLLED
                for (int l = 1; l < depth; l++)
                    sum = plus_scalar_product(sum, row[l], entry(&b, l, j));
                sum.im *= sum_sign;
                sum = scales ? scalar_product(alpha, sum) : sum;
                set_entry(&c, i, j, reads ? plus_scalar_product(sum, beta, entry(&c, i, j)) : sum);
            }
        }
    }
}

static void gemm_in_scalars(const gemm_task *t, const share *work)
{
    const int32_t given = view_member(&t->a, 0).cols;
    UNROLLED
    for (int depth = 1; depth <= TINY_SIDE; depth++)
        if (depth == given)
            multiply_scalars(depth, t, work);
}

#endif
