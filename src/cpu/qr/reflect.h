/* The reflect kernel. It copies the reflectors before it writes anything, so Q may replace them. */
#ifndef SHEAF_CPU_QR_REFLECT_H
#define SHEAF_CPU_QR_REFLECT_H

#include "backend/qr.h"
#include "cpu/qr/blocks.h"
#include "cpu/qr/lanes/householder.h"
#include "cpu/qr/narrow.h"

static size_t reflect_scratch_bytes(int32_t rows, int32_t cols)
{
    const size_t narrow = narrow_scratch_bytes(rows, cols),
                 blocked = blocked_scratch_bytes(min32(rows, WHOLE_ORDER), cols);
    return narrow > blocked ? narrow : blocked;
}

static void load_blocks(const blocks *b, const matrix *v, const matrix *tau, bool conjugated)
{
    const matrix packed = transposed(&b->v.entries);
    load_columns(&b->v, v);
    if (conjugated)
        conjugate_packed(&packed, v->cols, v->rows);
    for (int32_t first = 0; first < v->cols; first += TILE_ROWS)
        couple_block(b, first, v->cols, tau, conjugated);
}

static void reflect_member(job *j, int64_t i)
{
    const reflect_task *t = j->task;
    const member given = view_member(&t->v, i), wanted = view_member(&t->c, i);
    const matrix tau = tau_of(&t->tau, i), all = matrix_of(&wanted), c = columns_of_piece(j->work, &all);
    const int32_t m = min32(given.rows, c.rows), count = min32(m, min32(given.cols, tau.rows));
    if (given.skipped || !m || !c.cols)
        return;
    const matrix factored = matrix_of(&given), v = block(&factored, 0, 0, m, count);
    if (count && suits_narrow(m, count, all.cols)) {
        reflect_narrow(t, &v, &tau, &c, j->work->scratch);
        return;
    }
    const blocks b = take_blocks(j->work->scratch, m, count);
    load_blocks(&b, &v, &tau, t->v.conjugated);
    set_pace(&j->ahead, tile_steps((float)(count * (2 * m - count)) * (float)max32(c.cols, TILE_COLS) / 4));
    for (int32_t col = 0, width; col < c.cols; col += width) {
        stop_point();
        const matrix result = block(&c, 0, col, m, next_packs(c.cols - col) * LANES);
        width = result.cols;
        const matrix strip = block(&b.strip, 0, 0, m, width);
        if (t->goal == FORM_Q)
            load_identity(&strip, col);
        else
            load_packed(&strip, &result, false);
        /* Later reflectors would meet only zeros in the identity's columns. */
        const range used = {0, t->goal == FORM_Q ? min32(count, col + width) : count};
        apply_blocks(&b, used, t->goal == APPLY_Q_ADJOINT, &strip, &j->ahead);
        store_packed(&strip, &result, false);
    }
}

/* One reflector at a time is slower than two, so lanes pay only up to half of geqrf's size. */
static bool reflect_suits_lanes(const void *task, const member *v, const member *c)
{
    (void)task;
    return !v->skipped && v->rows == c->rows && c->cols > 0 &&
           fits_reflector_lanes(v->rows, 2 * ((int64_t)min32(v->rows, v->cols) + c->cols));
}

/* `others` has tau as its first operand. Only a Q that is formed is `tiny`. */
INLINE unsigned reflect_stack(bool tiny, int32_t m, int32_t count, int32_t cols, real *scratch, job *j,
                              const group *g, const group *others)
{
    const reflect_task *t = j->task;
    const matrix v = stack_at(scratch, m, count), c = stack_at(address(&v, 0, count), m, cols);
    const matrix tau = stack_at(address(&c, 0, cols), count, 1);
    const bool adjoint = !tiny && t->goal == APPLY_Q_ADJOINT, forms = tiny || t->goal == FORM_Q;
    if (count) {
        load_stack(tiny, &v, g, 0, PART_ALL);
        load_stack(tiny, &tau, others, 0, PART_ALL);
    }
    if (t->v.conjugated) {
        conjugate_stack(&v, PART_ALL);
        conjugate_stack(&tau, PART_ALL);
    }
    if (forms)
        set_identity_stack(&c);
    else
        load_stack(false, &c, g, 1, PART_ALL);
    if (!tiny)
        set_pace(&j->ahead, reflection_steps(count, 1, m, forms ? cols - count / 2 : cols));
    for (int32_t step = 0; step < count; step++) {
        const int32_t k = adjoint ? step : count - 1 - step;
        const lane_reflectors h = one_lane_reflector(&v, tau.data, k, adjoint);
        reflect_lanes(1, &h, &c, k, forms ? k : 0, tiny ? NULL : &j->ahead);
    }
    store_stack(tiny, &c, g, 1, PART_ALL);
    return 0;
}

INLINE unsigned form_tiny_q(int n, job *j, const group *g, const group *others)
{
    real scratch[TINY_ORDER * (2 * TINY_ORDER + 1) * PACK_REALS] ALIGNED;
    return reflect_stack(true, n, n, n, scratch, j, g, others);
}

static unsigned reflect_lane_group(job *j, const group *g)
{
    const reflect_task *t = j->task;
    group others;
    const unsigned unlike = find_operand(&others, 0, &t->tau, g);
    if (unlike)
        return unlike;
    const int32_t m = g->shapes[0].rows, cols = g->shapes[1].cols;
    const int32_t count =
        others.shapes[0].cols ? min32(others.shapes[0].rows, min32(m, g->shapes[0].cols)) : 0;
    RETURN_IF_TINY(t->goal == FORM_Q && count == m && cols == m ? m : 0, form_tiny_q, j, g, &others)
    return reflect_stack(false, m, count, cols, j->work->scratch, j, g, &others);
}

static void run_reflect(const void *task, const share *work)
{
    const reflect_task *t = task;
    const operation op = {{&t->v, &t->c}, reflect_suits_lanes, reflect_lane_group, reflect_member, true};
    run_share(&op, task, work);
}

#endif
