/* The larft and larfb kernels. V passes through a packed copy, LARFB_HEIGHT rows at a time, where it gets its
 * ones and zeros. All else is products on the tile. */
#ifndef SHEAF_CPU_QR_BLOCK_REFLECTOR_H
#define SHEAF_CPU_QR_BLOCK_REFLECTOR_H

#include "backend/qr.h"
#include "cpu/qr/householder.h"
#include "cpu/simd/tile.h"
#include "cpu/simd/transfer.h"

enum { BAND_COLS = LARFB_STRIPS * TILE_COLS };

static size_t block_reflector_scratch_bytes(int32_t rows, int32_t cols)
{
    (void)rows;
    (void)cols;
    return 2 * packed_bytes(LARFB_HEIGHT, SHEAF_QR_BLOCK + TILE_COLS) +
           packed_bytes(SHEAF_QR_BLOCK, SHEAF_QR_BLOCK) + packed_bytes(SHEAF_QR_BLOCK, BAND_COLS) +
           long_sums_bytes(packed_bytes(SHEAF_QR_BLOCK, BAND_COLS));
}

_Static_assert(PART_TERMS % LARFB_HEIGHT == 0, "a part of a long sum must end with a sheet of V");

/* A packed copy of sums over V's rows, which start as zeros. */
typedef struct row_sums {
    matrix packed;
    long_sums parts; /* of the packed copy, if they are long; else of length 0 */
} row_sums;

static row_sums take_row_sums(char **scratch, int32_t rows, int32_t cols, int32_t terms)
{
    char *start = *scratch;
    row_sums sums = {.packed = take_packed(scratch, rows, cols)};
    if (terms <= PLAIN_TERMS) {
        clear_packed(&sums.packed);
        return sums;
    }
    *scratch = start;
    sums.parts = take_long_sums(scratch, rows * sums.packed.row_step);
    return sums;
}

/* Follows the products with V's rows up to `done`. Once those are all, the packed copy has the whole sums. */
static void end_rows(row_sums *sums, int64_t done, int32_t all)
{
    if (!sums->parts.length || (done < all && done % PART_TERMS))
        return;
    add_parts(&sums->parts);
    if (done >= all)
        sums->packed.data = sums->parts.totals;
}

typedef struct trapezoid {
    matrix entries; /* its steps may both be negative */
    bool conjugated;
} trapezoid;

/* Copies the block of V at (top, col) to a packed copy, and returns the part of the packed copy that it
 * fills. */
static matrix load_trapezoid(const matrix *packed, const trapezoid *v, int32_t top, int32_t col)
{
    const matrix from = block(&v->entries, top, col, packed->rows, packed->cols);
    const matrix to = block(packed, 0, 0, from.rows, from.cols);
    if (from.row_step > 0) {
        load_packed(&to, &from, false);
    } else {
        clear_packed(&to);
        for (int32_t i = 0; i < to.rows; i++)
            for (int32_t j = 0; j < to.cols; j++)
                move_entry(INWARD, &to, &from, i, j);
    }
    if (v->conjugated)
        conjugate_packed(&to, to.rows, to.cols);
    for (int32_t i = 0; i < min32(to.rows, col + to.cols - top); i++)
        for (int32_t j = max32(0, top + i - col); j < to.cols; j++)
            set_entry(&to, i, j, (scalar){top + i == col + j, 0});
    return to;
}

/* The block of T at (row, col) becomes that of -Vᴴ·V, above the diagonal. */
static void form_gram_block(const matrix *t, const trapezoid *v, int32_t row, int32_t col, char *scratch,
                            lookahead *ahead)
{
    const matrix left = take_packed(&scratch, LARFB_HEIGHT, min32(SHEAF_QR_BLOCK, t->rows - row));
    const matrix right = take_packed(&scratch, LARFB_HEIGHT, min32(SHEAF_QR_BLOCK, t->cols - col));
    row_sums gram = take_row_sums(&scratch, left.cols, right.cols, v->entries.rows);
    for (int64_t top = col; top < v->entries.rows; top += LARFB_HEIGHT) {
        const matrix b = load_trapezoid(&right, v, (int32_t)top, col);
        const matrix a = row == col ? b : load_trapezoid(&left, v, (int32_t)top, row);
        for (int32_t j = 0, width; j < right.cols; j += width) {
            width = next_packs(right.cols - j) * LANES;
            const matrix sums = block(&gram.packed, 0, j, REST, width), strip = block(&b, 0, j, REST, width);
            const matrix needed = block(&a, 0, 0, REST, col + j + width - row), turned = transposed(&needed);
            subtract_product(&sums, &turned, &strip, true, ahead);
        }
        end_rows(&gram, top + LARFB_HEIGHT - col, v->entries.rows - col);
    }
    for (int32_t j = 0; j < right.cols; j++)
        for (int32_t i = 0; i < min32(left.cols, col + j - row); i++)
            set_entry(t, row + i, col + j, entry(&gram.packed, i, j));
}

/* Column j of T is tau(j) times the earlier triangle times the column of -Vᴴ·V that it replaces. */
static void finish_triangle(const matrix *triangular, const matrix *tau)
{
    const matrix t = *triangular;
    for (int32_t j = 0; j < t.cols; j++) {
        const scalar factor = entry(tau, j, 0);
        for (int32_t c = 0; c < j; c++) {
            const scalar x = is_zero(factor) ? factor : scalar_product(factor, entry(&t, c, j));
            for (int32_t i = 0; i < c; i++) {
                const scalar sum = entry(&t, i, j), added = scalar_product(entry(&t, i, c), x);
                set_entry(&t, i, j, (scalar){sum.re + added.re, sum.im + added.im});
            }
            set_entry(&t, c, j, scalar_product(entry(&t, c, c), x));
        }
        for (int32_t i = j; i < t.rows; i++)
            set_entry(&t, i, j, i == j ? factor : (scalar){0, 0});
    }
}

static void run_larft(const void *task, const share *work)
{
    const larft_task *t = task;
    lookahead idle;
    clear_lookahead(&idle);
    for (int64_t i = work->first; i < work->end; i++) {
        const member given = view_member(&t->v, i), wanted = view_member(&t->t, i);
        const matrix factored = matrix_of(&given), whole = matrix_of(&wanted), all_tau = tau_of(&t->tau, i);
        const int32_t k =
            min32(min32(min32(given.rows, given.cols), all_tau.rows), min32(whole.rows, whole.cols));
        if (given.skipped || !k)
            continue;
        trapezoid v = {block(&factored, 0, 0, REST, k), t->v.conjugated};
        matrix result = block(&whole, 0, 0, k, k), tau = block(&all_tau, 0, 0, k, 1);
        if (t->backward) {
            v.entries = reversed(&v.entries);
            result = reversed(&result);
            tau = upside_down(&tau);
        }
        for (int32_t col = 0; col < k; col += SHEAF_QR_BLOCK)
            for (int32_t row = 0; row <= col; row += SHEAF_QR_BLOCK)
                form_gram_block(&result, &v, row, col, work->scratch, &idle);
        finish_triangle(&result, &tau);
    }
}

/* Spreads the fetching of a block of C over a product with it of this depth. */
static void expect_block(lookahead *ahead, const matrix *next, int32_t depth)
{
    const matrix lines = in_lines(next);
    clear_lookahead(ahead);
    for (int32_t i = 0; next->cols > 0 && i < min32(lines.rows, MOST_SPANS); i++)
        expect(ahead, address(&lines, i, 0), (size_t)lines.cols * PARTS * REAL_BYTES);
    set_pace(ahead, tile_steps((float)(next->rows * next->cols * depth)));
}

/* W -= Vᴴ·C if `gathering`, and else C -= V·W. */
static void pass_over_band(bool gathering, const trapezoid *v, row_sums *weights, const matrix *c,
                           char *scratch, lookahead *ahead)
{
    const matrix *w = &weights->packed;
    const matrix rows = take_packed(&scratch, LARFB_HEIGHT, w->rows),
                 packed = take_packed(&scratch, LARFB_HEIGHT, TILE_COLS);
    for (int64_t top = 0; top < c->rows; top += LARFB_HEIGHT) {
        stop_point();
        const matrix factors = load_trapezoid(&rows, v, (int32_t)top, 0), turned = transposed(&factors);
        for (int32_t j = 0, width; j < c->cols; j += width) {
            const matrix given = block(c, (int32_t)top, j, LARFB_HEIGHT, next_packs(c->cols - j) * LANES);
            width = given.cols;
            const matrix strip = block(&packed, 0, 0, given.rows, width), sums = block(w, 0, j, REST, width);
            const bool last = j + width == c->cols && c->rows - top > LARFB_HEIGHT;
            const matrix next = block(c, (int32_t)top + (last ? LARFB_HEIGHT : 0), last ? 0 : j + width,
                                      LARFB_HEIGHT, TILE_COLS);
            load_packed(&strip, &given, false);
            expect_block(ahead, &next, w->rows);
            if (gathering) {
                subtract_product(&sums, &turned, &strip, true, ahead);
            } else {
                subtract_product(&strip, &factors, &sums, false, ahead);
                store_packed(&strip, &given, false);
            }
        }
        end_rows(weights, top + LARFB_HEIGHT, c->rows);
    }
}

static void apply_block_reflector(const larfb_task *task, const trapezoid *v, const matrix *triangular,
                                  const matrix *c, char *scratch)
{
    const int32_t k = v->entries.cols;
    const matrix t = take_packed(&scratch, k, k);
    for (int32_t i = 0; i < k; i++)
        for (int32_t j = 0; j < k; j++)
            set_entry(&t, i, j, (task->lower ? j <= i : j >= i) ? entry(triangular, i, j) : (scalar){0, 0});
    lookahead idle;
    clear_lookahead(&idle);
    for (int64_t col = 0; col < c->cols; col += BAND_COLS) {
        char *rest = scratch;
        const matrix band = block(c, 0, (int32_t)col, REST, BAND_COLS);
        row_sums sums = take_row_sums(&rest, k, band.cols, band.rows),
                 weights = take_row_sums(&rest, k, band.cols, k);
        pass_over_band(true, v, &sums, &band, rest, &idle);
        subtract_product(&weights.packed, &t, &sums.packed, task->t.conjugated, &idle);
        pass_over_band(false, v, &weights, &band, rest, &idle);
    }
}

static void run_larfb(const void *task, const share *work)
{
    const larfb_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member given = view_member(&t->v, i), weights = view_member(&t->t, i),
                     target = view_member(&t->c, i);
        const int32_t m = min32(given.rows, target.rows);
        const int32_t k =
            min32(min32(m, given.cols), min32(min32(weights.rows, weights.cols), SHEAF_QR_BLOCK));
        if (given.skipped || !k || !target.cols)
            continue;
        const matrix factored = matrix_of(&given), triangular = matrix_of(&weights), all = matrix_of(&target);
        const matrix rows = block(&all, 0, 0, m, REST), c = columns_of_piece(work, &rows);
        const trapezoid v = {block(&factored, 0, 0, m, k), t->v.conjugated};
        apply_block_reflector(t, &v, &triangular, &c, work->scratch);
    }
}

#endif
