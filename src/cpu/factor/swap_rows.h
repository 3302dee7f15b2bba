/* The swap_rows kernel. Threads share the columns of a large matrix. */
#ifndef SHEAF_CPU_FACTOR_SWAP_ROWS_H
#define SHEAF_CPU_FACTOR_SWAP_ROWS_H

#include "backend/factor.h"
#include "cpu/simd/matrix.h"

/* The swaps of one member, in the order in which they are made. */
typedef struct swap_list {
    const int32_t *pivots;
    ptrdiff_t pivot_step;
    int32_t first, count, step;
} swap_list;

static void swap_whole_rows(const swap_list *s, const matrix *b)
{
    for (int32_t k = 0, i = s->first; k < s->count; k++, i += s->step) {
        real *one = address(b, i, 0), *other = address(b, s->pivots[i * s->pivot_step] - 1, 0);
        ptrdiff_t j = 0;
        const ptrdiff_t reals = (ptrdiff_t)b->cols * PARTS;
        for (; j + LANES <= reals; j += LANES) {
            const vector x = load(one + j);
            store(one + j, load(other + j));
            store(other + j, x);
        }
        for (; j < reals; j++) {
            const real x = one[j];
            one[j] = other[j];
            other[j] = x;
        }
    }
}

static void swap_within_columns(const swap_list *s, const matrix *b)
{
    for (int32_t j = 0; j < b->cols; j++) {
        real *column = address(b, 0, j);
        for (ptrdiff_t k = 0, i = s->first; k < s->count; k++, i += s->step) {
            real *one = column + i * PARTS,
                 *other = column + (ptrdiff_t)(s->pivots[i * s->pivot_step] - 1) * PARTS;
            const scalar x = load_scalar(one, 1);
            store_scalar(one, 1, load_scalar(other, 1));
            store_scalar(other, 1, x);
        }
    }
}

/* Makes B NaN instead, unless the list is `valid` and stays within its rows. */
static void swap_or_spoil(const swap_list *s, const matrix *b, bool valid)
{
    for (int32_t k = 0, i = s->first; valid && k < s->count; k++, i += s->step)
        valid = i < b->rows && (uint32_t)s->pivots[i * s->pivot_step] - 1 < (uint32_t)b->rows;
    if (!valid)
        fill(b, PART_ALL, NAN);
    else if (has_contiguous_rows(b))
        swap_whole_rows(s, b);
    else
        swap_within_columns(s, b);
}

static void swap_member(const swap_task *t, int64_t i, const share *work)
{
    const member a = view_member(&t->a, i), pivots = view_member(&t->pivots, i), b = view_member(&t->b, i);
    const range cols = piece_of(work, b.cols);
    if (is_empty(&b) || cols.first == cols.end)
        return;
    const int32_t last = min32(t->last, min32(a.rows, a.cols));
    const swap_list swaps = {(const int32_t *)pivots.data, pivots.row_step, t->reverse ? last - 1 : t->first,
                             last - t->first, t->reverse ? -1 : 1};
    const bool valid =
        !a.invalid && !pivots.invalid && (swaps.count <= 0 || (pivots.cols && pivots.rows >= last));
    if (valid && a.skipped)
        return;
    const matrix all = matrix_of(&b), piece = block(&all, 0, cols.first, REST, cols.end - cols.first);
    swap_or_spoil(&swaps, &piece, valid);
}

static void run_swap_rows(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        swap_member(task, i, work);
}

#endif
