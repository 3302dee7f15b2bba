#include "sample.h"

#include "../harness/reference.h"

#include <math.h>
#include <string.h>

matrix zeros(const sample *s, int64_t rows, int64_t cols)
{
    const size_t bytes = rows * cols * sizeof(number);
    return (matrix){rows, cols, memset(arena_take(s->memory, bytes), 0, bytes)};
}

static number widen(sheaf_type type, const void *values, int64_t i)
{
    switch (type) {
    case SHEAF_F32:
        return ((const float *)values)[i];
    case SHEAF_F64:
        return ((const double *)values)[i];
    case SHEAF_C64:
        return ((const float complex *)values)[i];
    case SHEAF_C128:
        return ((const double complex *)values)[i];
    default:
        return ((const int32_t *)values)[i];
    }
}

matrix load(const sample *s, role r, moment when)
{
    const operand *x = &s->p->operands[r];
    sheaf_context *ctx = s->p->device->ctx;
    const size_t bytes = (member_offset(x, s->index + 1) - member_offset(x, s->index)) * x->element_bytes;
    char *raw = arena_take(s->memory, bytes);
    if (when == BEFORE)
        problem_generate(s->p, r, s->index, raw);
    else
        require(ctx, sheaf_copy_to_host(ctx, raw, member(s->p, r, s->index), bytes));

    const member_shape shape = shape_of(x, s->index);
    const matrix a = zeros(s, shape.rows, shape.cols);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            a.at[i + j * a.rows] = widen(x->batch.type, raw, i * shape.row_step + j * shape.col_step);
    return a;
}

matrix random_column(const sample *s, int64_t rows)
{
    const matrix x = zeros(s, rows, 1);
    for (int64_t i = 0; i < rows; i++) {
        const double entry = random_entry(COLUMN_STREAM, i);
        x.at[i] = entry + copysign(0.5, entry);
    }
    return x;
}

matrix times(const sample *s, matrix a, matrix x)
{
    const matrix y = zeros(s, a.rows, 1);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            y.at[i] += a.at[i + j * a.rows] * x.at[j];
    return y;
}

double norm(const sample *s, matrix a)
{
    const matrix sums = zeros(s, a.rows, 1);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            sums.at[i] += fabs(creal(a.at[i + j * a.rows])) + fabs(cimag(a.at[i + j * a.rows]));
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        largest = worse(largest, creal(sums.at[i]));
    return largest;
}

double distance(const sample *s, matrix x, matrix y)
{
    const matrix difference = zeros(s, x.rows, 1);
    for (int64_t i = 0; i < x.rows; i++)
        difference.at[i] = x.at[i] - y.at[i];
    return norm(s, difference);
}

static number entry_of(matrix a, part which, int64_t i, int64_t j)
{
    if (i < j && (which == LOWER_ADJOINT || which == HERMITIAN))
        return conj(a.at[j + i * a.rows]);
    if (i < j && which == SYMMETRIC)
        return a.at[j + i * a.rows];
    if (i == j && which == UNIT_LOWER)
        return 1;
    const bool is_upper = which == UPPER || which == LOWER_ADJOINT;
    return (is_upper ? i <= j : i >= j) ? a.at[i + j * a.rows] : 0;
}

matrix expand(const sample *s, matrix a, part which)
{
    const int64_t side = a.rows < a.cols ? a.rows : a.cols;
    const matrix full = zeros(s, which == UPPER ? side : a.rows, which == UPPER ? a.cols : side);
    for (int64_t j = 0; j < full.cols; j++)
        for (int64_t i = 0; i < full.rows; i++)
            full.at[i + j * full.rows] = entry_of(a, which, i, j);
    return full;
}

matrix transposed(const sample *s, matrix a, sheaf_transpose how)
{
    const matrix t = zeros(s, a.cols, a.rows);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            t.at[j + i * t.rows] =
                how == SHEAF_CONJ_TRANS ? conj(a.at[i + j * a.rows]) : a.at[i + j * a.rows];
    return t;
}
