/* The kernels for the steps of backend/spectral.h, a member at a time. */
#ifndef SHEAF_CPU_SPECTRAL_STEPS_H
#define SHEAF_CPU_SPECTRAL_STEPS_H

#include "cpu/spectral/finish.h"
#include "cpu/spectral/iterate.h"
#include "cpu/spectral/prepare.h"
#include "cpu/spectral/reduce.h"

static void run_prepare(const void *task, const share *work)
{
    const prepare_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member given = view_member(&t->a, i);
        const bool left_out = given.skipped || (t->hermitian && given.rows != given.cols);
        const int32_t m = left_out ? 0 : max32(given.rows, given.cols);
        const int32_t n = left_out ? 0 : min32(given.rows, given.cols);
        if (t->longer)
            t->longer[i] = m;
        if (t->shorter)
            t->shorter[i] = n;
        t->powers[i] = 0;
        if (given.skipped)
            continue;
        const matrix a = matrix_of(&given), room = operand_of(&t->f, i);
        const int32_t cols = min32(n, min32(room.rows, room.cols));
        const matrix f = block(&room, 0, 0, t->hermitian ? cols : m, cols);
        const bool finite = prepare(&f, &a, t->hermitian, t->a.conjugated, &t->powers[i]);
        t->info[i] = finite ? 0 : SHEAF_INFO_NOT_FINITE;
    }
}

static size_t tridiagonalize_scratch_bytes(int32_t rows, int32_t cols)
{
    return reduction_bytes(min32(rows, cols), false);
}

static size_t bidiagonalize_scratch_bytes(int32_t rows, int32_t cols)
{
    return reduction_bytes(min32(rows, cols), true);
}

static void store_column(const view *to, int64_t i, const real *from, int32_t count)
{
    const member m = view_member(to, i);
    if (!is_empty(&m))
        memcpy(m.data, from, (size_t)min32(count, m.rows) * to->element_size);
}

/* Moves the reflectors under the diagonal of `from` to `to`, and makes its first row and column the
 * identity's. */
static void store_right_reflectors(const matrix *to, const matrix *from)
{
    for (int32_t j = 0; j < to->cols; j++)
        for (int32_t i = 0; i < to->rows; i++)
            set_entry(to, i, j, j && i > j ? entry(from, i, j) : (scalar){i == j, 0});
}

static void reduce_member(const reduce_task *t, int64_t i, bool hermitian, char *scratch)
{
    const matrix all = operand_of(&t->f, i), wanted = operand_of(&t->right, i);
    const int32_t n = min32(all.rows, all.cols);
    if (!n || view_shape(&t->f, &t->f.sizes, i).skipped)
        return;
    const matrix f = block(&all, 0, 0, n, n), right = block(&wanted, 0, 0, n, n);
    if (!isfinite(largest_part(&f))) /* it has failed, and the later steps' results will be dropped */
        return;
    const reduction r = take_reduction(&scratch, n, hermitian, true);
    load_columns(&r.f, &f);
    if (hermitian) {
        tridiagonalize(&r);
    } else {
        bidiagonalize(&r);
        store_columns(&r.f, &f);
        store_column(&t->left_tau, i, r.left_tau.data, n);
    }
    store_column(&t->d, i, r.d, n);
    store_column(&t->e, i, r.e, n);
    store_column(&t->right_tau, i, r.right_tau.data + PARTS, n - 1);
    store_right_reflectors(&right, &r.p.entries);
}

static void run_tridiagonalize(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        reduce_member(task, i, true, work->scratch);
}

static void run_bidiagonalize(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        reduce_member(task, i, false, work->scratch);
}

static size_t iterate_scratch_bytes(int32_t rows, int32_t cols)
{
    (void)cols;
    return iteration_bytes(rows);
}

static rotated rotated_operand(const view *v, int64_t i, int32_t n)
{
    const matrix m = operand_of(v, i);
    return (rotated){m.data, m.cols < n ? 0 : (ptrdiff_t)m.rows * PARTS, m.col_step};
}

static void run_iterate(const void *task, const share *work)
{
    const iterate_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member d = view_member(&t->d, i), e = view_member(&t->e, i);
        const int32_t n = min32(d.rows, e.rows);
        if (d.skipped || is_empty(&d) || is_empty(&e) || t->info[i])
            continue;
        const rotated left = rotated_operand(&t->left, i, n), right = rotated_operand(&t->right, i, n);
        t->info[i] = iterate((real *)d.data, (real *)e.data, n, t->bidiagonal, &left, &right, work->scratch);
    }
}

static void run_finish(const void *task, const share *work)
{
    const finish_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member a = view_shape(&t->task.a, &t->task.a.sizes, i), d = view_member(&t->d, i);
        if (a.skipped)
            continue;
        const spectrum s = {(const real *)d.data,
                            d.cols ? min32(d.rows, min32(a.rows, a.cols)) : 0,
                            t->powers[i],
                            failure_before_finish(t, i),
                            {operand_of(&t->long_vectors, i), false},
                            {operand_of(&t->short_vectors, i), false}};
        finish(&t->task, i, &s, work->scratch);
    }
}

#endif
