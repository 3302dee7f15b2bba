#include "reference.h"

#include <stdbool.h>
#include <string.h>

void reference_product(const sheaf_sparse *a, int64_t k, const double *x, inner_product *y)
{
    const bool by_rows = a->format == SHEAF_CSR;
    const int32_t *starts = a->starts, *indices = by_rows ? a->col_indices : a->row_indices;
    const double *values = (const double *)a->values + k * a->stride;
    memset(y, 0, a->rows * sizeof *y);
    for (int64_t line = 0; line < (by_rows ? a->rows : a->cols); line++)
        for (int32_t s = starts[line]; s < starts[line + 1]; s++)
            add_term(&y[by_rows ? line : indices[s]], values[s], x[by_rows ? indices[s] : line]);
}

double backward_error(int64_t n, const inner_product *y, const double *x, const double *b)
{
    double residual = 0, a_norm = 0, x_norm = 0, b_norm = 0;
    for (int64_t i = 0; i < n; i++) {
        residual = worse(residual, fabs(y[i].value - b[i]));
        a_norm = worse(a_norm, y[i].row_norm);
        x_norm = worse(x_norm, fabs(x[i]));
        b_norm = worse(b_norm, fabs(b[i]));
    }
    return residual / (a_norm * x_norm + b_norm);
}
