/* QR without pivoting of padded columns, and the norms by which its R may prove that none was needed. */
#ifndef SHEAF_CPU_QR_PLAIN_H
#define SHEAF_CPU_QR_PLAIN_H

#include "cpu/qr/geqrf.h"

/* Coupling a block overwrites R in up to so many rows above the diagonal, and on it. */
enum { COUPLED_ROWS = LANES > (int)TILE_ROWS ? (int)LANES : (int)TILE_ROWS };

/* The columns that factor_plainly needs room for. */
INLINE int32_t plain_width(int32_t rows, int32_t cols)
{
    return rows >= cols && suits_strips(rows, cols) ? (int32_t)round_up(cols, COUPLED_ROWS) : cols;
}

static size_t plain_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t count = min32(rows, cols);
    const size_t for_strips = round_up(count / TILE_ROWS * (ptrdiff_t)sizeof(coupling), 64) +
                              packed_bytes(round_up(min32(rows, QR_STRIP_ROWS), LANES), STRIP_COLS) +
                              columns_bytes(COUPLED_ROWS, count);
    return for_strips + packed_bytes(count, TILE_COLS) + round_up(count * (ptrdiff_t)sizeof(divisor), 64);
}

/* Moves that part of R, for the columns in `cols`. */
static void move_corners(direction way, const matrix *a, const matrix *kept, range cols)
{
    for (int32_t k = cols.first; k < cols.end; k++)
        for (int32_t top = k / TILE_ROWS * TILE_ROWS & -LANES, i = top; i <= k; i += LANES)
            if (way == INWARD)
                write_column(true, kept, i - top, k, read_column(true, a, i, k));
            else
                write_column(true, a, i, k, read_column(true, kept, i - top, k));
}

/* As factor_by_strips, but in place. A is not wide, and has room up to plain_width. */
static void factor_plainly(const columns *a, const matrix *tau, char *scratch, lookahead *ahead)
{
    const int32_t m = a->entries.rows, n = a->entries.cols, height = (int32_t)round_up(m, LANES);
    if (!suits_strips(m, n)) {
        factor_columns(a, tau);
        return;
    }
    const columns spare = {
        {address(&a->entries, 0, n), 1, a->entries.col_step, a->entries.im, m, plain_width(m, n) - n}, true};
    clear_columns(&spare);
    blocks b = {.v = *a};
    b.couplings = take(&scratch, n / TILE_ROWS * sizeof(coupling));
    b.strip = take_packed(&scratch, height, STRIP_COLS);
    const matrix padding = block(&b.strip, m, 0, REST, REST);
    clear_packed(&padding);
    const matrix kept = take_columns(&scratch, COUPLED_ROWS, n).entries;
    set_pace(ahead, tile_steps((float)n * (float)(2 * m - n) * (float)n / 4));
    for (int32_t col = 0; col < n; col += STRIP_COLS) {
        const int32_t width = min32(STRIP_COLS, n - col);
        const matrix strip = block(&b.strip, 0, 0, m, width);
        const matrix given = block(&a->entries, 0, col, REST, width), lines = transposed(&given);
        transpose_packed(&b.strip, &lines);
        apply_blocks(&b, (range){0, col}, true, &strip, ahead);
        for (int32_t j = 0; j < width; j += TILE_ROWS) {
            const int32_t first = col + j;
            reduce_block(&b, j, first, min32(TILE_ROWS, n - first), tau);
            if (first + TILE_ROWS >= n)
                break;
            move_corners(INWARD, &a->entries, &kept, (range){first, first + TILE_ROWS});
            pass_block_on(&b, &strip, j, first, n, tau, ahead);
        }
    }
    move_corners(OUTWARD, &a->entries, &kept, (range){0, (n - 1) / TILE_ROWS * TILE_ROWS});
}

/* The square of ‖R⁻¹‖ in the Frobenius norm, for R in the upper triangle. A strip of the inverse needs only
 * the rows down to its last column. */
static double inverse_squares(const matrix *r, char *scratch, lookahead *ahead)
{
    const int32_t n = r->cols;
    const matrix room = take_packed(&scratch, n, min32(n, TILE_COLS));
    divisor *divisors = (divisor *)scratch;
    const matrix square = block(r, 0, 0, n, n), backward = reversed(&square);
    invert_diagonal(divisors, &backward, false);
    vector sum = splat(0);
    for (int32_t end = n; end > 0; end -= TILE_COLS) {
        const matrix x = block(&room, 0, 0, end, end);
        load_identity(&x, 0);
        substitute(&(triangle){block(&backward, n - end, n - end, end, end), divisors + (n - end), false}, &x,
                   0, ahead);
        for (int32_t i = 0; i < end; i++)
            for (int32_t j = 0; j < x.cols; j += LANES)
                sum = plus_square(sum, load_pack(address(&x, i, j), x.im));
    }
    return lane_total(sum)[0];
}

/* The same for R, or for its longest column. */
static double triangle_squares(const matrix *r, bool of_longest)
{
    vector total = splat(0);
    for (int32_t j = 0; j < r->cols; j++) {
        vector sum = splat(0);
        for (ptrdiff_t i = 0; i <= j; i += LANES)
            sum = plus_square(sum, read_above(r, i, j, j + 1));
        total = of_longest ? maximum(total, lane_total(sum)) : total + sum;
    }
    return of_longest ? total[0] : lane_total(total)[0];
}

#endif
