/* The reference: matrices by their definitions. */
#include "harness.h"

matrix zeros(int rows, int cols)
{
    return (matrix){rows, cols, on_host(sizeof(number) * rows * cols)};
}

matrix identity(int n)
{
    return triangle(zeros(n, n), MagmaUpper, MagmaUnit);
}

matrix block(matrix a, int row, int col, int rows, int cols)
{
    const matrix b = zeros(rows, cols);
    for (int j = 0; j < cols; j++)
        for (int i = 0; i < rows; i++)
            AT(b, i, j) = AT(a, row + i, col + j);
    return b;
}

matrix triangle(matrix a, magma_uplo_t uplo, magma_diag_t diag)
{
    const matrix b = zeros(a.rows, a.cols);
    for (int j = 0; j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            if (uplo == MagmaFull || (uplo == MagmaUpper ? i <= j : i >= j))
                AT(b, i, j) = i == j && diag == MagmaUnit ? 1 : AT(a, i, j);
    return b;
}

matrix op(magma_trans_t trans, matrix a)
{
    if (trans == MagmaNoTrans)
        return a;
    const matrix b = zeros(a.cols, a.rows);
    for (int j = 0; j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            AT(b, j, i) = trans == MagmaTrans ? AT(a, i, j) : conj(AT(a, i, j));
    return b;
}

matrix times(matrix a, matrix b)
{
    const matrix c = zeros(a.rows, b.cols);
    if (!CHECK(a.cols == b.rows))
        return c;
    for (int j = 0; j < c.cols; j++)
        for (int k = 0; k < a.cols; k++)
            for (int i = 0; i < c.rows; i++)
                AT(c, i, j) += AT(a, i, k) * AT(b, k, j);
    return c;
}

matrix combined(number alpha, matrix a, number beta, matrix b)
{
    const matrix c = zeros(a.rows, a.cols);
    if (!CHECK(a.rows == b.rows && a.cols == b.cols))
        return c;
    for (int i = 0; i < c.rows * c.cols; i++)
        c.values[i] = alpha * a.values[i] + beta * b.values[i];
    return c;
}

double distance(matrix got, matrix wanted)
{
    if (got.rows != wanted.rows || got.cols != wanted.cols)
        return INFINITY;
    double worst = 0, scale = 1;
    for (int i = 0; i < got.rows * got.cols; i++) {
        const double difference = cabs(got.values[i] - wanted.values[i]);
        worst = isnan(difference) ? INFINITY : fmax(worst, difference);
        scale = fmax(scale, cabs(wanted.values[i]));
    }
    return worst / scale;
}
