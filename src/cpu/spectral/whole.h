/* The whole task in one kernel. Small members go one to a lane. Any other takes the steps of dense/spectrum.c
 * in one thread's scratch. */
#ifndef SHEAF_CPU_SPECTRAL_WHOLE_H
#define SHEAF_CPU_SPECTRAL_WHOLE_H

#include "cpu/lanes/spectrum.h"
#include "cpu/qr/blocks.h"
#include "cpu/spectral/prepare.h"
#include "cpu/spectral/reduce.h"

static size_t whole_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t m = max32(rows, cols), n = min32(rows, cols);
    const size_t tall = strips_bytes(m, n) + strips_bytes(m, m) + PARTS * reals_bytes(n);
    const size_t blocked = round_up((n / TILE_ROWS + 1) * (ptrdiff_t)sizeof(coupling), 64) +
                           sheet_bytes(round_up(m, LANES), STRIP_COLS);
    return (size_t)max64((int64_t)(tall + reduction_bytes(n, true) + blocked + iteration_bytes(n)),
                         (int64_t)lane_spectrum_bytes(m, n));
}

/* C = Q·[seed 0; 0 I], for the Q of v's reflectors. Without a seed, C may be `v`: the strips go from last to
 * first, and each needs no later reflector than its own. Both have room for whole strips. */
OUT_OF_LINE void expand_reflectors(const columns *v, const matrix *tau, const columns *seed, const columns *c,
                                   char *scratch, lookahead *ahead)
{
    const int32_t count = v->entries.cols, height = (int32_t)round_up(v->entries.rows, LANES);
    blocks b = {.v = *v};
    b.couplings = take(&scratch, (count / TILE_ROWS + 1) * sizeof(coupling));
    b.strip = take_sheet(&scratch, height, STRIP_COLS);
    for (int32_t first = 0; first < count; first += TILE_ROWS)
        couple_block(&b, first, count, tau, false);
    for (int32_t col = (c->entries.cols - 1) / STRIP_COLS * STRIP_COLS; col >= 0; col -= STRIP_COLS) {
        const matrix result = block(&c->entries, 0, col, REST, STRIP_COLS), lines = transposed(&result);
        const matrix padded = block(&b.strip, 0, 0, REST, result.cols);
        const matrix strip = block(&padded, 0, 0, result.rows, REST);
        clear_sheet(&padded);
        for (int32_t j = col; j < col + strip.cols; j++) {
            if (!seed || j >= count)
                *address(&strip, j, j - col) = 1;
            else
                for (int32_t i = 0; i < count; i++)
                    set_entry(&strip, i, j - col, entry(&seed->entries, i, j));
        }
        apply_blocks(&b, (range){0, seed ? count : col + strip.cols}, false, &strip, ahead);
        transpose_sheet(&lines, &padded);
    }
}

INLINE rotated rotated_columns(const columns *c)
{
    return (rotated){c->entries.data, c->entries.cols ? c->entries.im * PARTS : 0, c->entries.col_step};
}

/* Sets the values, vectors and failure of `s` to those of r->f. */
static void diagonalize(const reduction *r, bool hermitian, bool vectors, spectrum *s, char *scratch,
                        lookahead *ahead)
{
    if (hermitian)
        tridiagonalize(r);
    else
        bidiagonalize(r);
    if (vectors) {
        s->short_vectors = r->p;
        expand_reflectors(&r->p, &r->right_tau, NULL, &r->p, scratch, ahead);
    }
    if (vectors && !hermitian) {
        s->long_vectors = r->f;
        expand_reflectors(&r->f, &r->left_tau, NULL, &r->f, scratch, ahead);
    }
    const rotated left = rotated_columns(&s->long_vectors), right = rotated_columns(&s->short_vectors);
    s->failure = iterate(r->d, r->e, s->count, !hermitian, &left, &right, scratch);
}

static void whole_member(job *j, int64_t i)
{
    const spectrum_job *own = j->task;
    const spectrum_task *t = own->task;
    const member given = view_member(&t->a, i);
    const int32_t m = max32(given.rows, given.cols), n = min32(given.rows, given.cols);
    if (given.skipped || (t->hermitian && m != n))
        return;
    char *scratch = j->work->scratch;
    const matrix a = matrix_of(&given), tau = take_scalars(&scratch, n);
    const reduction r = take_reduction(&scratch, n, t->hermitian, own->vectors);
    const columns f = m > n ? take_strips(&scratch, m, n) : r.f;
    spectrum s = {.d = r.d, .count = n};
    clear_columns(&f);
    if (!prepare(&f.entries, &a, t->hermitian, t->a.conjugated, &s.power)) {
        report_no_spectrum(t, i, SHEAF_INFO_NOT_FINITE);
        return;
    }
    if (m > n) {
        factor_columns(&f, &tau);
        clear_columns(&r.f);
        for (int32_t col = 0; col < n; col++)
            for (int32_t row = 0; row <= col; row += LANES)
                set_pack(&r.f.entries, row, col, read_above(&f.entries, row, col, col + 1));
    }
    if (n)
        diagonalize(&r, t->hermitian, own->vectors, &s, scratch, &j->ahead);
    if (m > n && own->vectors && (n || t->full)) {
        s.long_vectors = take_strips(&scratch, m, t->full ? m : n);
        expand_reflectors(&f, &tau, &r.f, &s.long_vectors, scratch, &j->ahead);
    }
    finish(t, i, &s, scratch);
}

static void run_whole(const void *task, const share *work)
{
    const spectrum_task *t = task;
    const spectrum_job own = spectrum_job_of(t);
    const operation op = {{&t->a, &t->a}, spectrum_suits_lanes, spectrum_group, whole_member, true};
    run_share(&op, &own, work);
}

#endif
