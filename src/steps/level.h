/* The rank of a matrix with heavy rows. Shared by C and CUDA.
 *
 * Rounding moves a row by a share of its own size. So beside a heavy row, the others can pass for rounding
 * errors, and their rank shows only once the rows are level. Powers of 2 raise them to the heaviest. In a
 * tall matrix none rises further than a row of the mean exponent does, since a far lighter one may be all
 * that cancellation has left. A matrix that is nearly square needs every row.
 *
 * Levelling can also hide a rank, so it only ever adds to the one that the matrix shows as it is. */
#ifndef SHEAF_STEPS_LEVEL_H
#define SHEAF_STEPS_LEVEL_H

#include "backend/spectral.h"
#include "steps/balance.h"
#include "steps/step_lanes.h"

/* The steps count doubles. `im` leads to an entry's imaginary part, or is 0. */
typedef struct double_matrix {
    double *data;
    int64_t row_step, col_step, im;
    int32_t rows, cols;
} double_matrix;

SHARED_INLINE double_matrix doubles_at(void *data, bool is_complex, int32_t rows, int32_t cols,
                                       int64_t row_step, int64_t col_step)
{
    const int parts = is_complex ? 2 : 1;
    const double_matrix m = {(double *)data, row_step * parts, col_step * parts, parts - 1, rows, cols};
    return m;
}

SHARED_INLINE double size_of_row(const double_matrix *m, int32_t i)
{
    const double *x = m->data + i * m->row_step;
    double size = 0;
    for (int32_t j = 0; j < m->cols; j++, x += m->col_step)
        size = fmax(size, fmax(fabs(x[0]), fabs(x[m->im])));
    return size;
}

/* Gives each row the balancing power `wanted`, as if its own were at most `most`. */
SHARED_INLINE void raise_rows(const double_matrix *m, int wanted, int most)
{
    AWAIT_LANES();
    FOR_LANES(i, 0, m->rows)
    {
        const int power = min32(balancing_power(size_of_row(m, i)), most) - wanted;
        double *x = m->data + i * m->row_step;
        for (int32_t j = 0; power && j < m->cols; j++, x += m->col_step) {
            const double re = ldexp(x[0], power), im = ldexp(x[m->im], power);
            x[m->im] = im;
            x[0] = re;
        }
    }
}

SHARED_INLINE void level_rows(const double_matrix *m)
{
    double sum = 0, count = 0, lightest = -INFINITY, heaviest = INFINITY;
    FOR_LANES(i, 0, m->rows)
    {
        const double size = size_of_row(m, i), power = balancing_power(size);
        if (size > 0) {
            sum += power;
            count++;
            lightest = fmax(lightest, power);
            heaviest = fmin(heaviest, power);
        }
    }
    sum = lanes_sum(sum);
    count = lanes_sum(count);
    lightest = lanes_max(lightest);
    heaviest = -lanes_max(-heaviest);
    const bool is_tall = count - m->cols > 0.25 * m->cols;
    if (count > 0)
        raise_rows(m, (int)heaviest, (int)(is_tall ? rint(sum / count) : lightest));
}

/* The same for a matrix near 1, whose columns are then brought near 1 too, as if none were under `least`. */
SHARED_INLINE void level_rows_and_columns(const double_matrix *m, double least)
{
    const double_matrix turned = {m->data, m->col_step, m->row_step, m->im, m->cols, m->rows};
    level_rows(m);
    raise_rows(&turned, 0, balancing_power(least));
}

SHARED_INLINE void level_member(const level_task *t, int64_t i)
{
    const member f = view_member(&t->f, i), to = view_member(&t->levelled, i);
    const bool is_complex = t->f.type == SHEAF_C128;
    const double_matrix from = doubles_at(f.data, is_complex, f.rows, f.cols, f.row_step, f.col_step),
                        m = doubles_at(to.data, is_complex, f.rows, f.cols, to.row_step, to.col_step);
    for (int64_t j = 0; j < m.cols; j++)
        FOR_LANES(row, 0, m.rows)
    for (int64_t p = 0; p <= m.im; p++)
        m.data[row * m.row_step + j * m.col_step + p] =
            from.data[row * from.row_step + j * from.col_step + p];
    level_rows_and_columns(&m, t->least);
}

#endif
