/* Reduces one matrix, in padded columns, to two real diagonals. Each reflector's update waits for the pass
 * that multiplies by the next one, which halves the traffic. The working columns are zero above the current
 * row, so the passes need no masks. */
#ifndef SHEAF_CPU_SPECTRAL_REDUCE_H
#define SHEAF_CPU_SPECTRAL_REDUCE_H

#include "cpu/qr/blocks.h"

/* The columns whose factors and sums fit the registers. */
enum { HERMITIAN_GROUP = IS_COMPLEX ? 1 : 2, GENERAL_GROUP = IS_COMPLEX ? 2 : 4, WORKING_COLUMNS = 4 };

/* F = Q·(d, e)·Pᴴ. Q's reflectors lie in `f` and P's in `p`, both as in geqrf. P's first is the identity. */
typedef struct reduction {
    columns f, p;
    matrix left_tau, right_tau, work;
    real *d, *e;
} reduction;

INLINE size_t reals_bytes(int32_t count)
{
    return (size_t)round_up((ptrdiff_t)count * REAL_BYTES, 64);
}

/* Columns with room for whole strips, and for the zero columns that fill a last group. */
INLINE size_t strips_bytes(int32_t rows, int32_t cols)
{
    return columns_bytes(rows, (int32_t)round_up(cols, STRIP_COLS) + GENERAL_GROUP);
}

INLINE columns take_strips(char **scratch, int32_t rows, int32_t cols)
{
    const columns all = take_columns(scratch, rows, (int32_t)round_up(cols, STRIP_COLS) + GENERAL_GROUP);
    const columns spare = some_columns(&all, cols, GENERAL_GROUP);
    clear_columns(&spare);
    return some_columns(&all, 0, cols);
}

static size_t reduction_bytes(int32_t n, bool keeps_p)
{
    return strips_bytes(n, n) + strips_bytes(n, keeps_p ? n : 1) + columns_bytes(n, WORKING_COLUMNS) +
           (2 * PARTS + 2) * reals_bytes(n);
}

INLINE matrix take_scalars(char **scratch, int32_t count)
{
    return (matrix){take(scratch, PARTS * reals_bytes(count)), PARTS, 0, 1, count, 1};
}

/* A hermitian F starts one column into P, whose reflectors then replace its columns. Otherwise, if they are
 * not kept, all P's columns lie in one place. */
static reduction take_reduction(char **scratch, int32_t n, bool hermitian, bool keeps_p)
{
    reduction r;
    r.f = r.p = take_strips(scratch, n, n);
    if (hermitian) {
        r.f.entries.data += r.f.entries.col_step;
    } else {
        r.p = take_strips(scratch, n, keeps_p ? n : 1);
        r.p.entries.cols = n;
        r.p.entries.col_step *= keeps_p;
    }
    const columns work = take_columns(scratch, n, WORKING_COLUMNS);
    clear_columns(&work);
    r.work = work.entries;
    r.left_tau = take_scalars(scratch, n);
    r.right_tau = take_scalars(scratch, n);
    r.d = take(scratch, reals_bytes(n));
    r.e = take(scratch, reals_bytes(n));
    return r;
}

INLINE pack pack_at(const matrix *a, ptrdiff_t i, ptrdiff_t j)
{
    return read_column(true, a, i, j);
}

INLINE void set_pack(const matrix *a, ptrdiff_t i, ptrdiff_t j, pack x)
{
    write_column(true, a, i, j, x);
}

INLINE pack spread_entry(const matrix *a, ptrdiff_t i, ptrdiff_t j)
{
    return broadcast(load_scalar(a->data + j * a->col_step + i, a->im));
}

/* Makes reflector k of `c`, and copies it, with its one and the zeros in that pack, to a working column. */
OUT_OF_LINE scalar draw_reflector(const columns *c, int32_t k, const matrix *work, int to)
{
    const scalar tau = make_reflector(c, k);
    const matrix v = c->entries, w = *work;
    set_pack(&w, max32(k - 1, 0) & -LANES, to, zeros());
    set_pack(&w, k & -LANES, to, reflector_head(true, &v, k));
    for (ptrdiff_t i = (k & -LANES) + LANES; i < v.rows; i += LANES)
        set_pack(&w, i, to, pack_at(&v, i, k));
    return tau;
}

/* The working columns of tridiagonalize: A -= v·wᴴ + w·vᴴ is waiting, and y = A·u comes next. */
enum { OLD_V, OLD_W, NEW_U, NEW_Y };

INLINE pack after_update(pack a, pack v, pack w, pack v_across, pack w_across)
{
    return minus_conjugate_product(minus_conjugate_product(a, w_across, v), v_across, w);
}

/* The update and the product for the group of columns from j on. The lower triangle stands for the upper, but
 * in the pack on the diagonal. The sums that belong in y(j) wait in `across`, for a pack of y that had just
 * been written in part would be slow to read. */
INLINE void pass_hermitian_group(const matrix *a, const matrix *work, int32_t j, const matrix *across)
{
    pack v[HERMITIAN_GROUP], w[HERMITIAN_GROUP], u[HERMITIAN_GROUP], sums[HERMITIAN_GROUP];
    UNROLLED
    for (int q = 0; q < HERMITIAN_GROUP; q++) {
        v[q] = spread_entry(work, j + q, OLD_V);
        w[q] = spread_entry(work, j + q, OLD_W);
        u[q] = spread_entry(work, j + q, NEW_U);
        sums[q] = zeros();
    }
    const ptrdiff_t top = j & -LANES;
    for (ptrdiff_t i = (a->rows - 1) & -LANES;; i -= LANES) {
        const pack own_v = held(pack_at(work, i, OLD_V)), own_w = held(pack_at(work, i, OLD_W));
        pack y = pack_at(work, i, NEW_Y), x[HERMITIAN_GROUP];
        UNROLLED
        for (int q = 0; q < HERMITIAN_GROUP; q++) {
            x[q] = after_update(pack_at(a, i, j + q), own_v, own_w, v[q], w[q]);
            set_pack(a, i, j + q, x[q]);
            y = plus_product(y, x[q], u[q]);
        }
        set_pack(work, i, NEW_Y, y);
        if (i == top)
            break;
        const pack own_u = held(pack_at(work, i, NEW_U));
        UNROLLED
        for (int q = 0; q < HERMITIAN_GROUP; q++)
            sums[q] = plus_conjugate_product(sums[q], x[q], own_u);
    }
    UNROLLED
    for (int q = 0; q < HERMITIAN_GROUP; q++)
        set_entry(across, j + q, 0, first_of(pack_total(sums[q])));
}

/* Turns u and y = A·u, from row k on, into the next update's v and w. */
INLINE void weigh_update(const matrix *work, const matrix *across, int32_t k, scalar tau)
{
    const ptrdiff_t head = k & -LANES;
    pack dot = zeros();
    for (ptrdiff_t i = head; i < work->rows; i += LANES) {
        pack y = product(broadcast(tau), plus(pack_at(work, i, NEW_Y), pack_at(across, i, 0)));
        y = i == head ? choose_pack(first_lanes(k % LANES), zeros(), y) : y;
        dot = plus_conjugate_product(dot, y, pack_at(work, i, NEW_U));
        set_pack(work, i, OLD_W, y);
        set_pack(work, i, NEW_Y, zeros());
    }
    const pack half = scaled(product(broadcast(tau), pack_total(dot)), splat((real)0.5));
    for (ptrdiff_t i = head; i < work->rows; i += LANES) {
        const pack u = pack_at(work, i, NEW_U);
        set_pack(work, i, OLD_V, u);
        set_pack(work, i, OLD_W, minus_product(pack_at(work, i, OLD_W), half, u));
    }
}

OUT_OF_LINE void tridiagonalize(const reduction *r)
{
    const matrix a = r->f.entries, work = r->work, across = block(&r->p.entries, 0, 0, REST, 1);
    const int32_t n = a.rows;
    clear_columns(&(columns){across, true});
    set_entry(&r->right_tau, 0, 0, (scalar){0, 0});
    for (int32_t k = 0; k < n; k++) {
        stop_point();
        const pack v = spread_entry(&work, k, OLD_V), w = spread_entry(&work, k, OLD_W);
        for (ptrdiff_t i = k & -LANES; i < n; i += LANES)
            set_pack(
                &a, i, k,
                after_update(pack_at(&a, i, k), pack_at(&work, i, OLD_V), pack_at(&work, i, OLD_W), v, w));
        r->d[k] = entry(&a, k, k).re;
        r->e[k] = 0;
        if (k + 1 == n)
            break;
        set_entry(&work, k, OLD_V, (scalar){0, 0}); /* the first group may include column k */
        set_entry(&work, k, OLD_W, (scalar){0, 0});
        const scalar tau = draw_reflector(&r->p, k + 1, &work, NEW_U);
        set_entry(&r->right_tau, k + 1, 0, tau);
        r->e[k] = entry(&a, k + 1, k).re;
        for (int32_t j = (k + 1) & -HERMITIAN_GROUP; j < n; j += HERMITIAN_GROUP)
            pass_hermitian_group(&a, &work, j, &across);
        weigh_update(&work, &across, k + 1, tau);
    }
}

/* The working columns of bidiagonalize: the reflectors' updates are A -= v·tᵀ and A -= y·uᴴ. */
enum { LEFT_V, LEFT_T, RIGHT_U, RIGHT_Y };

/* The update from the right, and t = conj(tau)·vᴴ·A, for a group of columns from row k on. What row k will be
 * goes, conjugated, to column k + 1 of p. */
INLINE void pass_from_left(const matrix *a, const matrix *work, const matrix *p, int32_t k, int32_t j,
                           scalar tau)
{
    pack u[GENERAL_GROUP], sums[GENERAL_GROUP];
    UNROLLED
    for (int q = 0; q < GENERAL_GROUP; q++) {
        u[q] = spread_entry(work, min32(j + q, a->cols - 1), RIGHT_U);
        sums[q] = zeros();
    }
    for (ptrdiff_t i = k & -LANES; i < a->rows; i += LANES) {
        const pack v = held(pack_at(work, i, LEFT_V)), y = held(pack_at(work, i, RIGHT_Y));
        UNROLLED
        for (int q = 0; q < GENERAL_GROUP; q++) {
            const pack x = minus_conjugate_product(pack_at(a, i, j + q), u[q], y);
            set_pack(a, i, j + q, x);
            sums[q] = plus_conjugate_product(sums[q], v, x);
        }
    }
    UNROLLED
    for (int q = 0; q < GENERAL_GROUP; q++) {
        if (j + q == a->cols)
            break;
        const scalar t = scalar_product(scalar_conjugate(tau), first_of(pack_total(sums[q])));
        const scalar top = entry(a, k, j + q);
        set_entry(work, j + q, LEFT_T, t);
        set_entry(p, j + q, k + 1, (scalar){top.re - t.re, t.im - top.im});
    }
}

/* The update from the left, and y += A·u, for a group of columns from row k on. */
INLINE void pass_from_right(const matrix *a, const matrix *work, int32_t k, int32_t j)
{
    pack t[GENERAL_GROUP], u[GENERAL_GROUP];
    UNROLLED
    for (int q = 0; q < GENERAL_GROUP; q++) {
        t[q] = j + q < a->cols ? spread_entry(work, j + q, LEFT_T) : zeros();
        u[q] = j + q < a->cols ? spread_entry(work, j + q, RIGHT_U) : zeros();
    }
    for (ptrdiff_t i = k & -LANES; i < a->rows; i += LANES) {
        const pack v = held(pack_at(work, i, LEFT_V));
        pack y = pack_at(work, i, RIGHT_Y);
        UNROLLED
        for (int q = 0; q < GENERAL_GROUP; q++) {
            const pack x = minus_product(pack_at(a, i, j + q), t[q], v);
            set_pack(a, i, j + q, x);
            y = plus_product(y, x, u[q]);
        }
        set_pack(work, i, RIGHT_Y, y);
    }
}

OUT_OF_LINE void bidiagonalize(const reduction *r)
{
    const matrix a = r->f.entries, p = r->p.entries, work = r->work;
    const int32_t n = a.cols;
    clear_columns(&(columns){block(&p, 0, 0, REST, 1), true});
    set_entry(&r->right_tau, 0, 0, (scalar){0, 0});
    for (int32_t k = 0; k < n; k++) {
        stop_point();
        const pack u = spread_entry(&work, k, RIGHT_U);
        for (ptrdiff_t i = k & -LANES; i < a.rows; i += LANES)
            set_pack(&a, i, k, minus_conjugate_product(pack_at(&a, i, k), u, pack_at(&work, i, RIGHT_Y)));
        const scalar left = draw_reflector(&r->f, k, &work, LEFT_V);
        set_entry(&r->left_tau, k, 0, left);
        r->d[k] = entry(&a, k, k).re;
        r->e[k] = 0;
        if (k + 1 == n)
            break;
        set_pack(&p, (k + 1) & -LANES, k + 1, zeros());
        set_pack(&p, (n - 1) & -LANES, k + 1, zeros());
        for (int32_t j = k + 1; j < n; j += GENERAL_GROUP)
            pass_from_left(&a, &work, &p, k, j, left);
        const scalar right = draw_reflector(&r->p, k + 1, &work, RIGHT_U);
        set_entry(&r->right_tau, k + 1, 0, right);
        r->e[k] = entry(&p, k + 1, k + 1).re;
        const ptrdiff_t head = (k + 1) & -LANES;
        for (ptrdiff_t i = head; i < a.rows; i += LANES)
            set_pack(&work, i, RIGHT_Y, zeros());
        for (int32_t j = k + 1; j < n; j += GENERAL_GROUP)
            pass_from_right(&a, &work, k + 1, j);
        for (ptrdiff_t i = head; i < a.rows; i += LANES)
            set_pack(&work, i, RIGHT_Y, product(broadcast(right), pack_at(&work, i, RIGHT_Y)));
    }
}

#endif
