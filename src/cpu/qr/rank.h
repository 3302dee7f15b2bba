/* The rank that a pivoted R shows: see steps/condition.h. */
#ifndef SHEAF_CPU_QR_RANK_H
#define SHEAF_CPU_QR_RANK_H

#include "cpu/qr/columns.h"
#include "steps/condition.h"

/* The adjoint of column j of A times column c of X, over the first `rows`. */
static scalar leading_product(const matrix *a, int32_t j, const matrix *x, int32_t c, int32_t rows)
{
    pack sum = zeros();
    for (ptrdiff_t i = 0; i < rows; i += LANES)
        sum = plus_conjugate_product(sum, read_above(a, i, j, rows), read_above(x, i, c, rows));
    return first_of(pack_total(sum));
}

/* Extends the estimate whose vector is column c of X by column k of R, in the given unit. */
static double extend_vector(const matrix *x, int32_t c, double size, const matrix *r, int32_t k, double unit,
                            bool largest)
{
    const scalar alpha = leading_product(x, c, r, k, k);
    const double gamma = *address(r, k, k),
                 modulus = IS_COMPLEX ? hypot((double)alpha.re, (double)alpha.im) : fabs((double)alpha.re);
    const estimate next = extend_estimate(size, modulus / unit, fabs(gamma) / unit, largest);
    const double keep = gamma < 0 ? -next.keep : next.keep;
    const scalar factor =
        modulus > 0 ? (scalar){(real)(keep * (alpha.re / modulus)), (real)(keep * (alpha.im / modulus))}
                    : (scalar){(real)keep, 0};
    for (ptrdiff_t i = 0; i < k; i += LANES)
        write_column(true, x, i, c, product(read_column(true, x, i, c), broadcast(factor)));
    set_entry(x, k, c, (scalar){(real)next.add, 0});
    return next.size;
}

/* The length of column k of R, if the rule asks for it, and else 1. */
static double unit_of(const matrix *r, int32_t k, const rank_rule *rule)
{
    if (!rule->unit_columns)
        return 1;
    const real squares = leading_product(r, k, r, k, k + 1).re;
    const matrix column = block(r, 0, k, k + 1, 1);
    return is_safe_square(squares) ? MATH(sqrt)(squares) : scaled_norm(&column);
}

static int32_t estimate_rank(const matrix *r, int32_t steps, const rank_rule *rule, char *scratch)
{
    if (steps <= 0)
        return 0;
    const columns vectors = take_columns(&scratch, steps, 2);
    const matrix *x = &vectors.entries;
    double smallest = fabs((double)*r->data) / unit_of(r, 0, rule), largest = smallest;
    clear_columns(&vectors);
    *address(x, 0, 0) = *address(x, 0, 1) = 1;
    int32_t rank = 1;
    for (; rank < steps; rank++) {
        const double unit = unit_of(r, rank, rule), before = smallest;
        smallest = extend_vector(x, 0, smallest, r, rank, unit, false);
        largest = extend_vector(x, 1, largest, r, rank, unit, true);
        if (!keeps_column(rule, before, smallest, largest, fabs((double)*address(r, rank, rank)) / unit,
                          unit / fabs((double)*r->data)))
            break;
    }
    return rank;
}

#endif
