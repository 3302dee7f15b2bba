/* One matrix, either the caller's or a packed copy.
 *
 * A packed copy lies in scratch. Its rows are aligned and padded to whole packs, and a complex row is
 * its real parts followed by its imaginary parts. */
#ifndef SHEAF_CPU_SIMD_MATRIX_H
#define SHEAF_CPU_SIMD_MATRIX_H

#include "cpu/kernels.h"
#include "cpu/simd/pack.h"

/* The steps count reals, and may be negative. */
typedef struct matrix {
    real *data;
    ptrdiff_t row_step, col_step, im;
    int32_t rows, cols;
} matrix;

INLINE matrix matrix_of(const member *m)
{
    return (matrix){
        (real *)m->data, (ptrdiff_t)m->row_step * PARTS, (ptrdiff_t)m->col_step * PARTS, 1, m->rows, m->cols};
}

INLINE scalar scalar_of(sheaf_scalar x)
{
    return (scalar){(real)x.re, IS_COMPLEX ? (real)x.im : 0};
}

INLINE real *address(const matrix *m, ptrdiff_t i, ptrdiff_t j)
{
    return m->data + i * m->row_step + j * m->col_step;
}

INLINE scalar entry(const matrix *m, ptrdiff_t i, ptrdiff_t j)
{
    return load_scalar(address(m, i, j), m->im);
}

INLINE void set_entry(const matrix *m, ptrdiff_t i, ptrdiff_t j, scalar x)
{
    store_scalar(address(m, i, j), m->im, x);
}

/* Clipped to m. */
INLINE matrix block(const matrix *m, int32_t row, int32_t col, int32_t rows, int32_t cols)
{
    return (matrix){address(m, row, col),      m->row_step, m->col_step, m->im, min32(rows, m->rows - row),
                    min32(cols, m->cols - col)};
}

INLINE matrix transposed(const matrix *m)
{
    return (matrix){m->data, m->col_step, m->row_step, m->im, m->cols, m->rows};
}

INLINE matrix upside_down(const matrix *m)
{
    return (matrix){address(m, m->rows - 1, 0), -m->row_step, m->col_step, m->im, m->rows, m->cols};
}

/* Both rows and columns in reverse, which makes an upper triangle a lower one. */
INLINE matrix reversed(const matrix *m)
{
    return (matrix){
        address(m, m->rows - 1, m->cols - 1), -m->row_step, -m->col_step, m->im, m->rows, m->cols};
}

/* Whether the rows of the caller's m are contiguous. If not, its columns are. */
INLINE bool has_contiguous_rows(const matrix *m)
{
    return m->col_step == PARTS;
}

/* m or its transpose, whichever has its rows closer to contiguous. */
INLINE matrix in_lines(const matrix *m)
{
    return m->cols > 1 && (m->rows == 1 || m->col_step <= m->row_step) ? *m : transposed(m);
}

/* The same, but as one line if there are no gaps. */
INLINE matrix in_fewest_lines(const matrix *m)
{
    matrix lines = in_lines(m);
    if (lines.rows > 1 && lines.row_step == lines.cols * lines.col_step &&
        (int64_t)lines.rows * lines.cols <= INT32_MAX) {
        lines.cols *= lines.rows;
        lines.rows = 1;
    }
    return lines;
}

INLINE ptrdiff_t round_up(ptrdiff_t count, int multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* Rows that are a large power of two apart would share a few sets of the cache. */
INLINE ptrdiff_t packed_row_step(int32_t cols)
{
    const ptrdiff_t reals = round_up(cols, LANES) * PARTS;
    return reals * REAL_BYTES % 256 ? reals : reals + 64 / REAL_BYTES;
}

/* Enough for any packed copy of at most these sizes. */
INLINE size_t packed_bytes(ptrdiff_t rows, int32_t cols)
{
    return (size_t)round_up(rows * (round_up(cols, LANES) * PARTS * REAL_BYTES + 64), 64);
}

/* Takes `bytes`, rounded up to 64, from the front of the scratch. */
INLINE void *take(char **scratch, size_t bytes)
{
    void *taken = *scratch;
    *scratch += round_up((ptrdiff_t)bytes, 64);
    return taken;
}

INLINE matrix take_packed(char **scratch, int32_t rows, int32_t cols)
{
    const ptrdiff_t step = packed_row_step(cols);
    return (matrix){take(scratch, rows * step * REAL_BYTES), step, 1, round_up(cols, LANES), rows, cols};
}

/* The columns from *first to *end - 1 of row i that lie in `written`. */
INLINE void clip_to_part(part written, int32_t i, int32_t *first, int32_t *end)
{
    if (written == PART_UPPER)
        *first = max32(*first, i);
    if (written == PART_LOWER)
        *end = min32(*end, i + 1);
}

INLINE part transposed_part(part p)
{
    return p == PART_ALL ? p : p == PART_LOWER ? PART_UPPER : PART_LOWER;
}

OUT_OF_LINE void fill(const matrix *m, part written, real value)
{
    const bool by_rows = m->col_step <= m->row_step;
    const matrix lines = by_rows ? *m : transposed(m);
    for (int32_t i = 0; i < lines.rows; i++) {
        int32_t first = 0, end = lines.cols;
        clip_to_part(by_rows ? written : transposed_part(written), i, &first, &end);
        for (int32_t j = first; j < end; j++)
            set_entry(&lines, i, j, (scalar){value, value});
    }
}

static inline void fill_with_nan(const member *m, part written)
{
    const matrix output = matrix_of(m);
    fill(&output, written, NAN);
}

typedef struct range {
    int32_t first, end;
} range;

/* One of `pieces` nearly equal parts of `length` rows or columns. */
INLINE range part_of(int32_t length, int32_t piece, int32_t pieces)
{
    if (pieces == 1)
        return (range){0, length};
    const int64_t grains = divide_up(length, PIECE_GRAIN);
    return (range){(int32_t)min64(grains * piece / pieces * PIECE_GRAIN, length),
                   (int32_t)min64(grains * (piece + 1) / pieces * PIECE_GRAIN, length)};
}

INLINE range piece_of(const share *work, int32_t length)
{
    return part_of(length, work->piece, work->pieces);
}

INLINE matrix columns_of_piece(const share *work, const matrix *m)
{
    const range cols = piece_of(work, m->cols);
    return block(m, 0, cols.first, REST, cols.end - cols.first);
}

#endif
