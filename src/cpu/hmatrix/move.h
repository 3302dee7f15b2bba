/* Copies: of blocks into and out of panels, and of vectors into and out of the clusters' order. */
#ifndef SHEAF_CPU_HMATRIX_MOVE_H
#define SHEAF_CPU_HMATRIX_MOVE_H

#include "cpu/hmatrix/kernels.h"
#include "cpu/simd/pack.h"

/* Part of a panel's column, from `offset` on, and the elements that lie `step` reals apart in `line`. */
INLINE void move_line(char *values, int64_t offset, real *line, ptrdiff_t step, int32_t length, bool narrow,
                      bool back)
{
    float *narrow_part = (float *)values + offset * PARTS;
    real *wide_part = narrow ? NULL : (real *)values + offset * PARTS;
    for (int32_t i = 0; i < length; i++, line += step) {
        UNROLLED
        for (int p = 0; p < PARTS; p++) {
            if (back)
                line[p] = narrow ? narrow_part[i * PARTS + p] : wide_part[i * PARTS + p];
            else if (narrow)
                narrow_part[i * PARTS + p] = (float)line[p];
            else
                wide_part[i * PARTS + p] = line[p];
        }
    }
}

/* The columns from `first` up to `end`, strip by strip. */
INLINE void move_columns(const move *m, int32_t first, int32_t end, bool narrow, bool back)
{
    const panel *p = &m->panel;
    for (int32_t i = 0, length; i < m->rows; i += length) {
        const int32_t row = m->row + i, top = row / p->height * p->height;
        const int32_t stride = aligned_rows(min32(p->height, p->rows - top));
        const int64_t corner = panel_offset(p, row, m->col);
        length = min32(m->rows - i, p->height - (row - top));
        for (int32_t j = first; j < end; j++)
            move_line(p->values, corner + (int64_t)j * stride,
                      (real *)m->values + ((ptrdiff_t)i * m->row_step + (ptrdiff_t)j * m->col_step) * PARTS,
                      (ptrdiff_t)m->row_step * PARTS, length, narrow, back);
    }
}

static void run_move(const void *task, const share *work)
{
    const move_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const move *m = &t->moves[i];
        const int32_t first = piece_start(m->cols, work->piece, work->pieces),
                      end = piece_start(m->cols, work->piece + 1, work->pieces);
        const bool narrow = IS_DOUBLE && m->panel.narrow;
        if (t->back)
            move_columns(m, first, end, narrow, true);
        else if (narrow)
            move_columns(m, first, end, true, false);
        else
            move_columns(m, first, end, false, false);
    }
}

INLINE real *element_of(const member *m, ptrdiff_t i, ptrdiff_t j)
{
    return (real *)m->data + (i * m->row_step + j * m->col_step) * PARTS;
}

/* A factor of 1 keeps even an infinite complex x. */
INLINE scalar times(scalar factor, scalar x)
{
    return IS_COMPLEX && factor.re == 1 && factor.im == 0 ? x : scalar_product(factor, x);
}

static void run_reorder(const void *task, const share *work)
{
    const reorder_task *t = task;
    const member from = view_member(&t->from, 0), to = view_member(&t->to, 0);
    const scalar alpha = {(real)t->alpha.re, IS_COMPLEX ? (real)t->alpha.im : 0},
                 beta = {(real)t->beta.re, IS_COMPLEX ? (real)t->beta.im : 0};
    const int32_t read_cols = is_zero(alpha) ? 0 : from.cols;
    const int32_t end = piece_start(to.rows, work->piece + 1, work->pieces);
    for (int32_t i = piece_start(to.rows, work->piece, work->pieces); i < end; i++) {
        const int32_t source = t->order ? t->order[i] : i;
        for (int32_t j = 0; j < to.cols; j++) {
            scalar sum = {0, 0};
            if (j < read_cols) {
                const scalar x = load_scalar(element_of(&from, source, j), 1);
                sum = times(alpha, t->from.conjugated ? scalar_conjugate(x) : x);
            }
            if (!is_zero(beta)) {
                const scalar kept = times(beta, load_scalar(element_of(&to, i, j), 1));
                sum = (scalar){sum.re + kept.re, sum.im + kept.im};
            }
            store_scalar(element_of(&to, i, j), 1, sum);
        }
    }
}

#endif
