#include "sparse_checks.h"

#include "accuracy.h"
#include "io/sparse.h"

#include <math.h>

static int64_t start_of(const sheaf_sparse *a, int64_t row)
{
    return io_sparse_index(a, a->starts, row);
}

bool sparse_is_finite(const sheaf_sparse *a)
{
    return matrix_is_finite((matrix){a->type, a->entries, 1, .values = a->values});
}

static sheaf_scalar entry_at(const sheaf_sparse *a, int64_t row, int64_t col)
{
    for (int64_t low = start_of(a, row), high = start_of(a, row + 1); low < high;) {
        const int64_t middle = low + (high - low) / 2, found = io_sparse_index(a, a->col_indices, middle);
        if (found == col)
            return element_load(a->type, a->values, middle);
        if (found < col)
            low = middle + 1;
        else
            high = middle;
    }
    return sheaf_real(0);
}

bool sparse_find_asymmetry(const sheaf_sparse *a, int64_t *row, int64_t *col)
{
    for (int64_t i = 0; i < a->rows; i++) {
        const double a_ii = entry_at(a, i, i).re;
        for (int64_t s = start_of(a, i); s < start_of(a, i + 1); s++) {
            const int64_t j = io_sparse_index(a, a->col_indices, s);
            if (is_asymmetric(a->type, element_load(a->type, a->values, s), entry_at(a, j, i), a_ii,
                              entry_at(a, j, j).re)) {
                *row = i > j ? i : j;
                *col = i > j ? j : i;
                return true;
            }
        }
    }
    return false;
}

/* On x86-64 and 64-bit Arm, its range holds any product of doubles, and its square. */
typedef long double wide;

static wide modulus(wide re, wide im)
{
    return im ? sqrtl(re * re + im * im) : fabsl(re);
}

static wide larger(wide a, wide b)
{
    return a > b ? a : b;
}

static double column_error(const sheaf_sparse *a, matrix x, matrix b, int64_t col)
{
    wide residual = 0, a_norm = 0, x_norm = 0, b_norm = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        const sheaf_scalar own = matrix_entry(x, i, col), wanted = matrix_entry(b, i, col);
        wide re = wanted.re, im = wanted.im, sum = 0;
        for (int64_t s = start_of(a, i); s < start_of(a, i + 1); s++) {
            const sheaf_scalar u = element_load(a->type, a->values, s);
            const sheaf_scalar v = matrix_entry(x, io_sparse_index(a, a->col_indices, s), col);
            re -= (wide)u.re * v.re - (wide)u.im * v.im;
            im -= (wide)u.re * v.im + (wide)u.im * v.re;
            sum += modulus(u.re, u.im);
        }
        residual = larger(residual, modulus(re, im));
        a_norm = larger(a_norm, sum);
        x_norm = larger(x_norm, modulus(own.re, own.im));
        b_norm = larger(b_norm, modulus(wanted.re, wanted.im));
    }
    return residual > 0 ? (double)(residual / (a_norm * x_norm + b_norm)) : 0;
}

double sparse_backward_error(const sheaf_sparse *a, matrix x, matrix b)
{
    double worst = 0;
    for (int64_t col = 0; col < x.cols; col++)
        worst = fmax(worst, column_error(a, x, b, col));
    return worst;
}
