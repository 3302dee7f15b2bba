/* Adaptive cross approximation of one block, as steps between which its next entries are fetched. The back
 * ends do the arithmetic on vectors, and these functions decide. Shared by C and CUDA.
 *
 * Partial pivoting alone can stop early, since it sees only the rows that its own columns point to. So the
 * residual is also kept on a sample that is spread over the block. The approximation ends when both are
 * small, and else goes on from the sample's worst row. */
#ifndef SHEAF_STEPS_CROSS_H
#define SHEAF_STEPS_CROSS_H

#include "runtime/view.h"
#include <math.h>

/* `count` positions out of `size`, from `first` on. They start at an offset, and wrap around; or they are
 * listed in device memory, and the step is 0. */
typedef struct picks {
    int32_t first, size, count, offset, step;
    const int32_t *list;
} picks;

SHARED_INLINE picks all_of(int32_t first, int32_t size)
{
    const picks p = {first, size, size, 0, 1, 0};
    return p;
}

SHARED_INLINE bool is_consecutive(const picks *p)
{
    return p->step == 1 && !p->offset;
}

SHARED_INLINE int32_t picked(const picks *p, int32_t i)
{
    if (p->list)
        return p->list[i];
    return p->first + (is_consecutive(p) ? i : (int32_t)((p->offset + (int64_t)i * p->step) % p->size));
}

/* Entries of the matrix, for a column-major array without padding. There are under 2^31. */
typedef struct request {
    picks rows, cols;
    char *values;
} request;

SHARED_INLINE int32_t request_length(const request *r)
{
    return r->rows.count * r->cols.count;
}

/* Of an array: its 2-norm, found without overflow or underflow, and where the first element with the largest
 * real or imaginary part lies. If an element is not finite, so is the norm, and the place is such an
 * element's.
 */
typedef struct measure {
    double norm;
    int32_t place;
} measure;

typedef enum cross_state { CROSSING, CONVERGED, OUT_OF_ROOM, NOT_FINITE } cross_state;

/* The block is about u·vᵀ. The factors are column-major without padding, with room for `capacity` columns.
 * The sample's picks name the block's rows and columns, and its values hold the residual. */
typedef struct cross {
    char *u, *v;
    request sample;
    int32_t capacity, rank;
    int32_t pivot_row, pivot_col; /* within the block; if NOT_FINITE, the culprit */
    int32_t sample_row;           /* the sample's worst */
    cross_state state;
    bool forced;            /* the sample chose the pivot's row */
    double relative, floor; /* the residual may be hypot(relative·norm, floor) */
    double norm, row_norm, sample_norm;
} cross;

typedef enum cross_step {
    /* The sample is there. Measure it, and call note_sample. */
    SAMPLE_STEP,
    /* Row pivot_row is in column `rank` of v. Subtract that row of u·vᵀ, measure it, and call after_row. If
     * that returns true, divide it by its element pivot_col. */
    ROW_STEP,
    /* Column pivot_col is in column `rank` of u. Subtract that column of u·vᵀ, and measure it. Subtract the
     * new cross from the sample, and measure that. Call after_column. */
    COLUMN_STEP
} cross_step;

SHARED_INLINE double allowed_residual(const cross *c)
{
    return hypot(c->relative * c->norm, c->floor);
}

/* The norm of the whole block that a sample's stands for. */
SHARED_INLINE double extrapolated(const request *sample, double norm)
{
    return norm * sqrt((double)sample->rows.size * sample->cols.size / request_length(sample));
}

SHARED_INLINE void note_sample(cross *c, measure sample)
{
    const picks *rows = &c->sample.rows, *cols = &c->sample.cols;
    c->sample_norm = extrapolated(&c->sample, sample.norm);
    c->sample_row = picked(rows, sample.place % rows->count) - rows->first;
    if (!isfinite(c->sample_norm)) {
        c->state = NOT_FINITE;
        c->pivot_row = c->sample_row;
        c->pivot_col = picked(cols, sample.place / rows->count) - cols->first;
    }
}

/* Partial pivoting has found no more. */
SHARED_INLINE void consult_sample(cross *c)
{
    c->state = c->sample_norm <= allowed_residual(c) ? CONVERGED : CROSSING;
    c->pivot_row = c->sample_row;
    c->forced = true;
}

/* The request after a step: a column after a ROW_STEP, and else a row. A block whose request is empty does no
 * arithmetic in the next step, but still gets its next request. */
SHARED_INLINE request next_request(const cross *c, bool column, int32_t element_size)
{
    const picks *rows = &c->sample.rows, *cols = &c->sample.cols;
    request r = {all_of(rows->first, rows->size), all_of(cols->first, cols->size), 0};
    if (c->state != CROSSING || (column && c->pivot_col < 0))
        r.rows.count = r.cols.count = 0;
    else if (column) {
        r.cols = all_of(cols->first + c->pivot_col, 1);
        r.values = c->u + (int64_t)c->rank * rows->size * element_size;
    } else {
        r.rows = all_of(rows->first + c->pivot_row, 1);
        r.values = c->v + (int64_t)c->rank * cols->size * element_size;
    }
    return r;
}

/* Returns whether the row gives a cross. */
SHARED_INLINE bool after_row(cross *c, measure row)
{
    c->row_norm = row.norm;
    c->pivot_col = row.place;
    if (!isfinite(row.norm)) {
        c->state = NOT_FINITE;
        return false;
    }
    if (row.norm * sqrt((double)c->sample.rows.size) > (c->forced ? 0 : allowed_residual(c)))
        return true;
    c->pivot_col = -1;
    if (c->forced) /* only rounding errors were left in the sample */
        c->state = CONVERGED;
    else
        consult_sample(c);
    return false;
}

/* `pivot` is the modulus of the column's element pivot_row. The column's place leaves out that row, unless
 * the element there is not finite. */
SHARED_INLINE void after_column(cross *c, measure column, double pivot, measure sample)
{
    const double size =
        pivot > 0 ? column.norm * fmin(c->row_norm / pivot, sqrt(2.0 * c->sample.cols.size)) : 0;
    c->rank++;
    c->norm = fmax(c->norm, size);
    c->pivot_row = column.place;
    c->forced = false;
    if (!isfinite(column.norm))
        c->state = NOT_FINITE;
    else
        note_sample(c, sample);
    if (c->state == CROSSING && size <= allowed_residual(c))
        consult_sample(c);
    if (c->state == CROSSING && c->rank == c->capacity)
        c->state = OUT_OF_ROOM;
}

#endif
