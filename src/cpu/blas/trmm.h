/* The trmm kernel. As in trsm, an upper triangle is read backward as a lower one, and B passes through a
 * packed copy or a stack. Its rows are replaced from the last to the first, each by its terms from left to
 * right.
 */
#ifndef SHEAF_CPU_BLAS_TRMM_H
#define SHEAF_CPU_BLAS_TRMM_H

#include "backend/blas.h"
#include "cpu/simd/stack.h"
#include "cpu/simd/tile.h"

static size_t trmm_scratch_bytes(int32_t rows, int32_t cols)
{
    return or_lane_scratch(packed_bytes(min32(rows, cols), TILE_COLS));
}

INLINE void multiply_triangle_tile(int packs, term kind, const matrix *lower, bool unit, const matrix *x,
                                   int32_t i, lookahead *ahead)
{
    register_tile t;
    clear_tile(TILE_ROWS, packs, &t);
    accumulate(whole_packs(packs), kind, &t, lower, i, x, 0, i, ahead);
    const int32_t height = min32(TILE_ROWS, lower->rows - i);
    real *row = x->data + i * x->row_step;
    UNROLLED
    for (int k = 0; k < TILE_ROWS; k++, row += x->row_step) {
        if (k == height)
            break;
        pack given[TILE_PACKS];
        UNROLLED
        for (int p = 0; p < packs; p++)
            given[p] = load_pack(row + p * LANES, x->im);
        UNROLLED_WITHIN (r, k, TILE_ROWS, TILE_ROWS) {
            const bool is_one = r == k && unit;
            const pack factor = is_one ? zeros() : broadcast(entry(lower, i + min32(r, height - 1), i + k));
            UNROLLED
            for (int p = 0; p < packs; p++)
                t.sums[r][p] =
                    is_one ? plus(t.sums[r][p], given[p]) : with_term(kind, t.sums[r][p], factor, given[p]);
        }
        UNROLLED
        for (int p = 0; p < packs; p++)
            store_pack(row + p * LANES, x->im, t.sums[k][p]);
    }
}

/* X = L·X, for a strip. */
OUT_OF_LINE void multiply_triangle(const trsm_task *t, const matrix *lower, const matrix *x, lookahead *ahead)
{
    const int packs = next_packs(x->cols);
    stop_point();
    for (int32_t i = (x->rows - 1) / TILE_ROWS * TILE_ROWS; i >= 0; i -= TILE_ROWS) {
        if (IS_COMPLEX && t->a.conjugated)
            WITH_PACKS(packs, multiply_triangle_tile, ADD_CONJUGATE, lower, t->unit, x, i, ahead);
        else
            WITH_PACKS(packs, multiply_triangle_tile, ADD, lower, t->unit, x, i, ahead);
    }
}

static void trmm_member(job *j, int64_t i)
{
    const trsm_task *t = j->task;
    const member a = view_member(&t->a, i), b = view_member(&t->b, i);
    const int32_t n = min32(b.rows, min32(a.rows, a.cols));
    if (a.skipped || !n || !b.cols)
        return;
    const matrix whole = matrix_of(&a), square = block(&whole, 0, 0, n, n), all = matrix_of(&b);
    const matrix lower = t->lower ? square : reversed(&square), piece = columns_of_piece(j->work, &all);
    const scalar alpha = scalar_of(t->alpha);
    if (is_zero(alpha)) {
        fill(&piece, PART_ALL, 0);
        return;
    }
    set_pace(&j->ahead,
             tile_steps((float)(n * max32(n - TILE_ROWS, 0)) * (float)max32(b.cols, TILE_COLS) / 2));
    for (int32_t col = 0, width; col < piece.cols; col += width) {
        const matrix columns = block(&piece, 0, col, n, next_packs(piece.cols - col) * LANES);
        width = columns.cols;
        char *scratch = j->work->scratch;
        const matrix x = take_packed(&scratch, n, width), ordered = t->lower ? x : upside_down(&x);
        load_packed(&x, &columns, false);
        if (alpha.re != 1 || alpha.im != 0)
            scale_packed(&x, alpha);
        multiply_triangle(t, &lower, &ordered, &j->ahead);
        store_packed(&x, &columns, false);
    }
}

static bool trmm_suits_lanes(const void *task, const member *a, const member *b)
{
    const trsm_task *t = task;
    return !a->skipped && !is_zero(scalar_of(t->alpha)) && trsm_matches(a, b, false) && b->cols > 0 &&
           (int64_t)b->rows * b->cols <= LANE_TRMM_ENTRIES && fits_lanes(a->rows, (int64_t)a->rows + b->cols);
}

INLINE void multiply_triangle_lanes(int32_t n, const matrix *lower, bool unit, const matrix *x)
{
    for (int32_t col = 0; col < x->cols; col++) {
        for (int32_t i = n - 1; i >= 0; i--) {
            pack sum = zeros();
            for (int32_t k = 0; k < i; k++)
                sum = plus_product(sum, get(address(lower, i, k)), get(address(x, k, col)));
            const pack own = get(address(x, i, col));
            put(address(x, i, col),
                unit ? plus(sum, own) : plus_product(sum, get(address(lower, i, i)), own));
        }
    }
}

INLINE unsigned trmm_stack(int32_t n, job *j, const group *g)
{
    const trsm_task *t = j->task;
    char *scratch = j->work->scratch;
    const matrix a = stack_at(take(&scratch, stack_bytes(n, n)), n, n);
    const matrix x = stack_at((real *)scratch, n, g->shapes[1].cols);
    const matrix lower = t->lower ? a : reversed(&a), ordered = t->lower ? x : upside_down(&x);
    set_pace(&j->ahead, 0);
    fetch_now(&j->ahead, 1);
    load_stack(false, &a, g, 0, PART_ALL);
    load_stack(false, &x, g, 1, PART_ALL);
    if (t->a.conjugated)
        conjugate_stack(&a, PART_ALL);
    scale_stack(&x, scalar_of(t->alpha));
    multiply_triangle_lanes(n, &lower, t->unit, &ordered);
    store_stack(false, &x, g, 1, PART_ALL);
    return 0;
}

static unsigned trmm_group(job *j, const group *g)
{
    RETURN_IF_TINY(g->shapes[0].rows, trmm_stack, j, g)
    return trmm_stack(g->shapes[0].rows, j, g);
}

static void run_trmm(const void *task, const share *work)
{
    const trsm_task *t = task;
    const operation op = {{&t->a, &t->b}, trmm_suits_lanes, trmm_group, trmm_member, false};
    run_share(&op, task, work);
}

#endif
