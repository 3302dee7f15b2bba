/* The operands of one least-squares problem. The kernel for doubles also takes floats, which are `narrow`. */
#ifndef SHEAF_CPU_QR_FIT_OPERANDS_H
#define SHEAF_CPU_QR_FIT_OPERANDS_H

#include "cpu/qr/columns.h"

typedef struct fit_operand {
    member m;
    bool narrow;
} fit_operand;

INLINE fit_operand fit_operand_of(const view *v, int64_t i)
{
    return (fit_operand){view_member(v, i), IS_DOUBLE && real_type(v->type) == SHEAF_F32};
}

/* The first `rows` rows of `cols` columns from `first` on. */
INLINE fit_operand some_of(fit_operand o, int32_t rows, int32_t first, int32_t cols)
{
    o.m.data += (ptrdiff_t)first * o.m.col_step * PARTS * (o.narrow ? (int)sizeof(float) : REAL_BYTES);
    o.m.rows = rows;
    o.m.cols = cols;
    return o;
}

INLINE void widen_column(real *to, ptrdiff_t im, const float *from, ptrdiff_t step, int32_t count)
{
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; i++)
        store_scalar(to + i, im, (scalar){from[i * step], IS_COMPLEX ? from[i * step + 1] : 0});
}

/* For padded columns of its size. */
static void load_operand(const columns *c, const fit_operand *o)
{
    enum { HEIGHT = 128 }; /* so many rows stay in the cache, if they lie together */
    const member *m = &o->m;
    const matrix to = c->entries, given = matrix_of(m);
    if (is_empty(m))
        return;
    if (!o->narrow) {
        load_columns(c, &given);
        return;
    }
    for (int32_t j = 0; j < m->cols; j++)
        write_column(true, &to, (m->rows - 1) & -LANES, j, zeros());
    for (int64_t top = 0; top < m->rows; top += HEIGHT)
        for (int32_t j = 0, count = (int32_t)min64(HEIGHT, m->rows - top); j < m->cols; j++) {
            const float *from = (const float *)m->data + top * given.row_step + j * given.col_step;
            if (m->row_step == 1)
                widen_column(address(&to, top, j), to.im, from, PARTS, count);
            else
                widen_column(address(&to, top, j), to.im, from, given.row_step, count);
        }
}

/* Stores real number `place` of the operand. Returns whether it is finite there. */
INLINE bool store_real(const fit_operand *o, ptrdiff_t place, real value)
{
    if (o->narrow)
        return isfinite(((float *)o->m.data)[place] = (float)value);
    return isfinite(((real *)o->m.data)[place] = value);
}

INLINE bool store_entry(const fit_operand *o, ptrdiff_t i, ptrdiff_t j, scalar x)
{
    const ptrdiff_t place = (i * o->m.row_step + j * o->m.col_step) * PARTS;
    const bool finite = store_real(o, place, x.re);
    return (!IS_COMPLEX || store_real(o, place + 1, x.im)) && finite;
}

INLINE void set_residual(const fit_operand *residuals, int32_t col, real value)
{
    if (residuals->m.cols && col < residuals->m.rows)
        store_real(residuals, (ptrdiff_t)col * residuals->m.row_step, value);
}

#endif
