#include "sparse_checks.h"

#include "accuracy.h"
#include "io/sparse.h"

#include <float.h>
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

static wide size_of(sheaf_scalar x)
{
    return modulus(x.re, x.im);
}

/* A row's terms are tiny under 1000·rows·ε of ‖row‖₁·‖x‖∞ (Arioli, Demmel and Duff). This is a little more
 * than the solver allows itself, so that the two agree at the edge. */
static double tiny_share(const sheaf_sparse *a)
{
    return 4 * fmin(1000 * (double)a->rows * (type_is_single(a->type) ? FLT_EPSILON : DBL_EPSILON), 0x1p-10);
}

static void measure_column(const sheaf_sparse *a, matrix x, matrix b, int64_t col, sparse_errors *worst)
{
    const double tiny = tiny_share(a);
    wide residual = 0, a_norm = 0, x_norm = 0, b_norm = 0;
    for (int64_t i = 0; i < a->rows; i++)
        x_norm = larger(x_norm, size_of(matrix_entry(x, i, col)));
    for (int64_t i = 0; i < a->rows; i++) {
        const sheaf_scalar wanted = matrix_entry(b, i, col);
        wide re = wanted.re, im = wanted.im, sum = 0, terms = size_of(wanted);
        for (int64_t s = start_of(a, i); s < start_of(a, i + 1); s++) {
            const sheaf_scalar u = element_load(a->type, a->values, s);
            const sheaf_scalar v = matrix_entry(x, io_sparse_index(a, a->col_indices, s), col);
            const wide size = size_of(u);
            re -= (wide)u.re * v.re - (wide)u.im * v.im;
            im -= (wide)u.re * v.im + (wide)u.im * v.re;
            sum += size;
            terms += size * size_of(v);
        }
        const wide rest = modulus(re, im), reach = sum * x_norm;
        if (rest > 0)
            worst->componentwise =
                fmax(worst->componentwise, (double)(rest / (terms > tiny * reach ? terms : terms + reach)));
        residual = larger(residual, rest);
        a_norm = larger(a_norm, sum);
        b_norm = larger(b_norm, size_of(wanted));
    }
    if (residual > 0)
        worst->normwise = fmax(worst->normwise, (double)(residual / (a_norm * x_norm + b_norm)));
}

sparse_errors sparse_backward_errors(const sheaf_sparse *a, matrix x, matrix b)
{
    sparse_errors worst = {0, 0};
    for (int64_t col = 0; col < x.cols; col++)
        measure_column(a, x, b, col, &worst);
    return worst;
}

double sparse_error_limit(const sheaf_sparse *a)
{
    int64_t longest = 0;
    for (int64_t i = 0; i < a->rows; i++) {
        const int64_t length = start_of(a, i + 1) - start_of(a, i);
        longest = length > longest ? length : longest;
    }
    return type_is_single(a->type) ? 5e-5 + (double)(longest + 2) * FLT_EPSILON
                                   : 1e-13 + (double)(longest + 2) * DBL_EPSILON;
}
