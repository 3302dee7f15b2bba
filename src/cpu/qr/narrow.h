/* The reflect kernel for few, long reflectors. They would leave most of a tile idle, so the vectors run down
 * the columns instead, a group of C's at a time. */
#ifndef SHEAF_CPU_QR_NARROW_H
#define SHEAF_CPU_QR_NARROW_H

#include "backend/qr.h"
#include "cpu/qr/blocks.h"

/* C's columns come and go this many at a time, which uses whole lines of the cache if it lies by rows. */
enum { NARROW_GROUP = 4 * COLUMN_GROUP };

static size_t narrow_scratch_bytes(int32_t rows, int32_t cols)
{
    return columns_bytes(rows, min32(rows, cols)) + columns_bytes(rows, NARROW_GROUP);
}

INLINE bool suits_narrow(int32_t rows, int32_t reflectors, int32_t cols)
{
    return rows > WHOLE_ORDER || (rows >= 2 * LANES && max32(reflectors, cols) <= COLUMN_GROUP) ||
           (rows >= 8 * LANES && (cols < LANES || reflectors < TILE_ROWS)) ||
           (!MANY_REGISTERS && rows >= 8 * TILE_ROWS && max32(reflectors, cols) <= 3 * TILE_ROWS);
}

static void reflect_narrow(const reflect_task *t, const matrix *v, const matrix *tau, const matrix *c,
                           char *scratch)
{
    const columns own = take_columns(&scratch, v->rows, v->cols),
                  room = take_columns(&scratch, v->rows, NARROW_GROUP);
    const matrix packed = transposed(&own.entries);
    load_columns(&own, v);
    if (t->v.conjugated)
        conjugate_packed(&packed, v->cols, v->rows);
    const bool adjoint = t->goal == APPLY_Q_ADJOINT, forming = t->goal == FORM_Q;
    for (int32_t first = 0; first < c->cols; first += NARROW_GROUP) {
        const matrix result = block(c, 0, first, v->rows, NARROW_GROUP);
        const columns loaded = some_columns(&room, 0, result.cols);
        forming ? clear_columns(&loaded) : load_columns(&loaded, &result);
        for (int32_t j = 0; forming && j < result.cols && first + j < v->rows; j++)
            *address(&loaded.entries, first + j, j) = 1;
        for (int32_t j = 0; j < result.cols; j += COLUMN_GROUP) {
            const columns taken = some_columns(&loaded, j, COLUMN_GROUP);
            /* Later reflectors would meet only zeros in the identity's columns. */
            const int32_t count = forming ? min32(v->cols, first + j + taken.entries.cols) : v->cols;
            for (int32_t step = 0; step < count; step++) {
                const int32_t k = adjoint ? step : count - 1 - step;
                const scalar factor = entry(tau, k, 0);
                const columns met = some_columns(&taken, forming ? max32(0, k - first - j) : 0, REST);
                reflect_columns(&own, k, adjoint != t->v.conjugated ? scalar_conjugate(factor) : factor,
                                &met);
            }
        }
        store_columns(&loaded, &result);
    }
}

#endif
