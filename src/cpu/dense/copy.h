/* The copy kernel. It works along the target's contiguous lines, in bands that keep a transposed source in
 * the cache. */
#ifndef SHEAF_CPU_DENSE_COPY_H
#define SHEAF_CPU_DENSE_COPY_H

#include "cpu/matrix.h"

static void copy_lines(const matrix *to, const matrix *from, bool conjugated)
{
    if (has_contiguous_rows(from) && !conjugated) {
        for (int32_t i = 0; i < to->rows; i++)
            memmove(address(to, i, 0), address(from, i, 0), (size_t)to->cols * PARTS * REAL_BYTES);
        return;
    }
    const ptrdiff_t band = 64 / REAL_BYTES;
    for (ptrdiff_t first = 0; first < to->rows; first += band) {
        for (ptrdiff_t j = 0; j < to->cols; j++) {
            for (ptrdiff_t i = first; i < min64(first + band, to->rows); i++) {
                const scalar x = entry(from, i, j);
                set_entry(to, i, j, (scalar){x.re, conjugated ? -x.im : x.im});
            }
        }
    }
}

static void copy_member(const copy_task *t, int64_t i, const share *work)
{
    const member a = view_member(t->a, i), b = view_member(t->b, i);
    if (a.skipped || is_empty(&b) || a.rows != b.rows || a.cols != b.cols)
        return;
    matrix from = matrix_of(&a), to = matrix_of(&b);
    if (!has_contiguous_rows(&to)) {
        from = transposed(&from);
        to = transposed(&to);
    }
    const range lines = piece_of(work, to.rows);
    from = block(&from, lines.first, 0, lines.end - lines.first, REST);
    to = block(&to, lines.first, 0, lines.end - lines.first, REST);
    if (!t->identity) {
        copy_lines(&to, &from, IS_COMPLEX && t->a->conjugated);
        return;
    }
    fill(&to, PART_ALL, 0);
    for (int32_t j = lines.first; j < min32(lines.end, to.cols); j++)
        *address(&to, j - lines.first, j) = 1;
}

static void run_copy(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        copy_member(task, i, work);
}

#endif
