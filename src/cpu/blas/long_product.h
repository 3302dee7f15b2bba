/* A matrix product whose sums are long. Each block of C is the long sum of products that are not. */
#ifndef SHEAF_CPU_BLAS_LONG_PRODUCT_H
#define SHEAF_CPU_BLAS_LONG_PRODUCT_H

#include "cpu/blas/multiply.h"
#include "cpu/simd/long_sum.h"

enum { GEMM_PLAIN_TERMS = GEMM_PLAIN_DEPTHS * GEMM_DEPTH, GEMM_PART_TERMS = 4 * GEMM_DEPTH };

static size_t gemm_scratch_bytes(int32_t rows, int32_t cols)
{
    const size_t block_bytes = GEMM_LONG_SIDE * GEMM_LONG_SIDE * PARTS * REAL_BYTES;
    (void)rows;
    return multiplication_bytes(cols) + (cols > GEMM_PLAIN_TERMS ? long_sums_bytes(block_bytes) : 0);
}

/* Brings the sums into the block of C at (top, left). */
static void update_block(const multiplication *m, const matrix *sums, int32_t top, int32_t left)
{
    for (int32_t i = 0; i < sums->rows; i++) {
        int32_t first = left, end = left + sums->cols;
        clip_to_part(m->u.written, top + i, &first, &end);
        for (ptrdiff_t j = first; j < end; j += LANES) {
            const int count = (int)min64(LANES, end - j);
            real *place = address(&m->c, top + i, j);
            const pack sum = read_entries(address(sums, i, j - left), count);
            write_entries(place, updated(&m->u, place, sum, count), count);
        }
    }
}

static void multiply_long_block(const multiplication *m, range rows, range cols, char *scratch)
{
    const int32_t height = rows.end - rows.first, width = cols.end - cols.first;
    const long_sums sums = take_long_sums(&scratch, height * width * PARTS);
    multiplication slice = {.c = {sums.parts, width * PARTS, PARTS, 1, height, width},
                            .u = {.alpha = {1, 0}, .written = PART_ALL},
                            .conjugates_b = m->conjugates_b};
    job alone;
    alone.work = &(share){.pieces = 1, .scratch = scratch};
    clear_lookahead(&alone.ahead);
    for (int64_t k = 0; k < m->a.cols; k += GEMM_PART_TERMS) {
        slice.a = block(&m->a, rows.first, (int32_t)k, height, GEMM_PART_TERMS);
        slice.b = block(&m->b, (int32_t)k, cols.first, GEMM_PART_TERMS, width);
        multiply_in_blocks(&slice, &alone);
        add_parts(&sums);
    }
    slice.c.data = sums.totals;
    update_block(m, &slice.c, rows.first, cols.first);
}

OUT_OF_LINE void multiply_long(const multiplication *m, const share *work)
{
    range all_rows, all_cols;
    find_piece(&m->c, work, &all_rows, &all_cols);
    for (int64_t top = all_rows.first; top < all_rows.end; top += GEMM_LONG_SIDE) {
        for (int64_t left = all_cols.first; left < all_cols.end; left += GEMM_LONG_SIDE) {
            const range rows = {(int32_t)top, (int32_t)min64(top + GEMM_LONG_SIDE, all_rows.end)},
                        cols = {(int32_t)left, (int32_t)min64(left + GEMM_LONG_SIDE, all_cols.end)};
            if ((m->u.written != PART_LOWER || left < rows.end) &&
                (m->u.written != PART_UPPER || top < cols.end))
                multiply_long_block(m, rows, cols, work->scratch);
        }
    }
}

#endif
