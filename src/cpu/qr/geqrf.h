/* The geqrf kernel. It is left-looking: a strip of A takes all earlier reflectors, and then gives up its
 * columns a block at a time. Each block is reduced in padded columns, and goes from there to the caller. */
#ifndef SHEAF_CPU_QR_GEQRF_H
#define SHEAF_CPU_QR_GEQRF_H

#include "backend/qr.h"
#include "cpu/qr/blocks.h"
#include "cpu/qr/lanes/householder.h"

static size_t geqrf_scratch_bytes(int32_t rows, int32_t cols)
{
    return rows <= QR_STRIP_ROWS ? blocked_scratch_bytes(rows, cols)
                                 : or_lane_scratch(working_bytes(rows, cols));
}

/* A strip that leaves the first-level cache pays only if several others follow it. */
INLINE bool suits_strips(int32_t rows, int32_t cols)
{
    return rows <= QR_STRIP_ROWS && cols > (rows <= QR_STRIP_ROWS / 8 ? TILE_ROWS : 2 * STRIP_COLS);
}

/* Takes `width` columns from j on out of the strip, and reduces them as the columns from `first` on. */
INLINE void reduce_block(const blocks *b, int32_t j, int32_t first, int32_t width, const matrix *tau)
{
    const columns panel = some_columns(&b->v, first, width);
    const matrix to = transposed(&panel.entries), from = block(&b->strip, 0, j, REST, width);
    transpose_packed(&to, &from);
    factor_panel(&b->v, tau, first, first + width);
}

/* Readies that block, of `count` reflectors in all, and applies it to the rest of the strip. */
INLINE void pass_block_on(const blocks *b, const matrix *strip, int32_t j, int32_t first, int32_t count,
                          const matrix *tau, lookahead *ahead)
{
    couple_block(b, first, count, tau, false);
    if (j + TILE_ROWS < strip->cols) {
        const matrix rest = block(strip, 0, (j + TILE_ROWS) & -LANES, REST, REST);
        apply_blocks(b, (range){first, first + 1}, true, &rest, ahead);
    }
}

/* `strip` holds the columns of A from `col` on. */
static void factor_strip(const blocks *b, const matrix *strip, const matrix *a, int32_t col,
                         const matrix *tau, lookahead *ahead)
{
    const int32_t count = min32(a->rows, a->cols);
    for (int32_t j = 0; j < strip->cols; j += TILE_ROWS) {
        const int32_t first = col + j, width = min32(TILE_ROWS, strip->cols - j);
        const columns panel = some_columns(&b->v, first, width);
        const matrix result = block(a, 0, first, REST, width);
        reduce_block(b, j, first, width, tau);
        store_columns(&panel, &result);
        if (first < count && first + width < a->cols)
            pass_block_on(b, strip, j, first, count, tau, ahead);
    }
}

static void factor_by_strips(const matrix *a, const matrix *tau, char *scratch, lookahead *ahead)
{
    const int32_t m = a->rows, count = min32(m, a->cols);
    const blocks b = take_blocks(scratch, m, count);
    const matrix padding = block(&b.strip, m, 0, REST, REST);
    clear_packed(&padding);
    set_pace(ahead, tile_steps((float)count * (float)max32(m - count / 2, 0) *
                               (float)max32(a->cols - count / 2, 0)));
    for (int32_t col = 0; col < a->cols; col += STRIP_COLS) {
        const matrix given = block(a, 0, col, REST, STRIP_COLS), strip = block(&b.strip, 0, 0, m, given.cols);
        load_packed(&strip, &given, false);
        apply_blocks(&b, (range){0, min32(col, count)}, true, &strip, ahead);
        if (col < count)
            factor_strip(&b, &strip, a, col, tau, ahead);
        else
            store_packed(&strip, &given, false);
    }
}

static void geqrf_member(job *j, int64_t i)
{
    const geqrf_task *t = j->task;
    const member shape = view_member(&t->a, i);
    const matrix a = matrix_of(&shape), tau = tau_of(&t->tau, i);
    if (shape.skipped || is_empty(&shape) || tau.rows < min32(a.rows, a.cols))
        return;
    if (suits_strips(a.rows, a.cols)) {
        factor_by_strips(&a, &tau, j->work->scratch, &j->ahead);
        return;
    }
    const columns work = working_columns(j->work->scratch, &a);
    factor_columns(&work, &tau);
    if (work.padded)
        store_columns(&work, &a);
}

static bool geqrf_suits_lanes(const void *task, const member *a, const member *tau)
{
    (void)task;
    return !a->skipped && tau->cols && tau->rows >= min32(a->rows, a->cols) &&
           fits_reflector_lanes(a->rows, a->cols);
}

INLINE unsigned geqrf_stack(bool tiny, const matrix *a, real *taus, job *j, const group *g)
{
    const matrix tau = stack_at(taus, min32(a->rows, a->cols), 1);
    load_stack(tiny, a, g, 0, PART_ALL);
    const unsigned declined = factor_qr_lanes(tiny, a, tau.rows, taus, &j->ahead);
    if (RARELY(declined))
        return declined;
    store_stack(tiny, a, g, 0, PART_ALL);
    store_stack(tiny, &tau, g, 1, PART_ALL);
    return 0;
}

INLINE unsigned geqrf_tiny(int n, job *j, const group *g)
{
    real entries[TINY_ORDER * TINY_ORDER * PACK_REALS] ALIGNED, taus[TINY_ORDER * PACK_REALS] ALIGNED;
    const matrix a = stack_at(entries, n, n);
    return geqrf_stack(true, &a, taus, j, g);
}

static unsigned geqrf_group(job *j, const group *g)
{
    const int32_t rows = g->shapes[0].rows, cols = g->shapes[0].cols;
    RETURN_IF_TINY(rows == cols ? rows : 0, geqrf_tiny, j, g)
    const matrix a = stack_at(j->work->scratch, rows, cols);
    return geqrf_stack(false, &a, address(&a, 0, cols), j, g);
}

static void run_geqrf(const void *task, const share *work)
{
    const geqrf_task *t = task;
    const operation op = {{&t->a, &t->tau}, geqrf_suits_lanes, geqrf_group, geqrf_member, true};
    run_share(&op, task, work);
}

#endif
