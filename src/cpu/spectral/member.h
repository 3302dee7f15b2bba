/* One member's steps of spectral/spectrum.c, in one thread's scratch. */
#ifndef SHEAF_CPU_SPECTRAL_MEMBER_H
#define SHEAF_CPU_SPECTRAL_MEMBER_H

#include "cpu/qr/blocks.h"
#include "cpu/spectral/lanes/spectrum.h"
#include "cpu/spectral/prepare.h"
#include "cpu/spectral/reduce.h"

/* A member before and after its iteration. A tall one is Q·R, with Q in `f` and `tau`. */
typedef struct reduced_member {
    columns f;
    matrix tau;
    reduction r;
    spectrum s;
} reduced_member;

/* What open_member takes, for the longer side m and the shorter n. */
INLINE size_t kept_bytes(int32_t m, int32_t n, bool hermitian)
{
    return PARTS * reals_bytes(n) + reduction_bytes(n, true) - (hermitian ? strips_bytes(n, n) : 0) +
           (m > n ? strips_bytes(m, n) : 0);
}

/* What it and close_member use besides. */
INLINE size_t passing_bytes(int32_t m, int32_t n, bool full)
{
    return round_up((n / TILE_ROWS + 1) * (ptrdiff_t)sizeof(coupling), 64) +
           packed_bytes(round_up(m, LANES), STRIP_COLS) + (m > n ? strips_bytes(m, full ? m : n) : 0);
}

/* For any member within these bounds, which may be tall even if they are square. */
static size_t member_bytes(int32_t m, int32_t n)
{
    return kept_bytes(n, n, false) + strips_bytes(m, n) + passing_bytes(m, m, false) + strips_bytes(m, m) +
           iteration_bytes(n);
}

/* C = Q·[seed 0; 0 I], for the Q of v's reflectors. Without a seed, C may be `v`: the strips go from last to
 * first, and each needs no later reflector than its own. Both have room for whole strips. */
OUT_OF_LINE void expand_reflectors(const columns *v, const matrix *tau, const columns *seed, const columns *c,
                                   char *scratch, lookahead *ahead)
{
    const int32_t count = v->entries.cols, height = (int32_t)round_up(v->entries.rows, LANES);
    blocks b = {.v = *v};
    b.couplings = take(&scratch, (count / TILE_ROWS + 1) * sizeof(coupling));
    b.strip = take_packed(&scratch, height, STRIP_COLS);
    for (int32_t first = 0; first < count; first += TILE_ROWS)
        couple_block(&b, first, count, tau, false);
    for (int32_t col = (c->entries.cols - 1) / STRIP_COLS * STRIP_COLS; col >= 0; col -= STRIP_COLS) {
        const matrix result = block(&c->entries, 0, col, REST, STRIP_COLS), lines = transposed(&result);
        const matrix padded = block(&b.strip, 0, 0, REST, result.cols);
        const matrix strip = block(&padded, 0, 0, result.rows, REST);
        clear_packed(&padded);
        for (int32_t j = col; j < col + strip.cols; j++) {
            if (!seed || j >= count)
                *address(&strip, j, j - col) = 1;
            else
                for (int32_t i = 0; i < count; i++)
                    set_entry(&strip, i, j - col, entry(&seed->entries, i, j));
        }
        apply_blocks(&b, (range){0, seed ? count : col + strip.cols}, false, &strip, ahead);
        transpose_packed(&lines, &padded);
    }
}

/* The same with a seed, for so few columns that a tile would be mostly idle. */
static void expand_few(const columns *v, const matrix *tau, const columns *seed, const columns *c)
{
    const int32_t count = v->entries.cols;
    clear_columns(c);
    for (int32_t j = 0; j < count; j++)
        for (int32_t i = 0; i < count; i++)
            set_entry(&c->entries, i, j, entry(&seed->entries, i, j));
    for (int32_t k = count - 1; k >= 0; k--)
        reflect_columns(v, k, entry(tau, k, 0), c);
}

INLINE rotated rotated_columns(const columns *c)
{
    return (rotated){c->entries.data, c->entries.cols ? c->entries.im * PARTS : 0, c->entries.col_step};
}

/* Reduces r->f to two diagonals, and gives `s` the vectors that the iteration starts from. */
static void reduce_square(const reduction *r, bool hermitian, bool vectors, spectrum *s, char *scratch,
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
}

/* The steps before the iteration. Returns false if they have already ended the member's work. */
static bool open_member(job *j, int64_t i, reduced_member *at, char **scratch)
{
    const spectrum_job *own = j->task;
    const spectrum_task *t = own->task;
    const member given = view_member(&t->a, i);
    const int32_t m = max32(given.rows, given.cols), n = min32(given.rows, given.cols);
    if (given.skipped || (t->hermitian && m != n))
        return false;
    char *rest = *scratch;
    const matrix a = matrix_of(&given), tau = take_scalars(&rest, n);
    const reduction r = take_reduction(&rest, n, t->hermitian, own->vectors);
    const columns f = m > n ? take_strips(&rest, m, n) : r.f;
    *at = (reduced_member){f, tau, r, {.d = r.d, .count = n}};
    clear_columns(&f);
    if (!prepare(&f.entries, &a, t->hermitian, t->a.conjugated, &at->s.power)) {
        report_no_spectrum(t, i, SHEAF_INFO_NOT_FINITE);
        return false;
    }
    if (m > n) {
        factor_columns(&f, &tau);
        clear_columns(&r.f);
        for (int32_t col = 0; col < n; col++)
            for (int32_t row = 0; row <= col; row += LANES)
                set_pack(&r.f.entries, row, col, read_above(&f.entries, row, col, col + 1));
    }
    if (n)
        reduce_square(&r, t->hermitian, own->vectors, &at->s, rest, &j->ahead);
    *scratch = rest;
    return true;
}

static void close_member(job *j, int64_t i, reduced_member *at, char *scratch)
{
    const spectrum_job *own = j->task;
    const spectrum_task *t = own->task;
    const int32_t m = at->f.entries.rows, n = at->s.count;
    if (m > n && own->vectors && (n || t->full)) {
        at->s.long_vectors = take_strips(&scratch, m, t->full ? m : n);
        if (!t->full && n <= COLUMN_GROUP)
            expand_few(&at->f, &at->tau, &at->r.f, &at->s.long_vectors);
        else
            expand_reflectors(&at->f, &at->tau, &at->r.f, &at->s.long_vectors, scratch, &j->ahead);
    }
    finish(t, i, &at->s, scratch);
}

static void whole_member(job *j, int64_t i)
{
    const spectrum_job *own = j->task;
    char *scratch = j->work->scratch;
    reduced_member at;
    if (!open_member(j, i, &at, &scratch))
        return;
    const rotated left = rotated_columns(&at.s.long_vectors), right = rotated_columns(&at.s.short_vectors);
    if (at.s.count)
        at.s.failure = iterate(at.r.d, at.r.e, at.s.count, !own->task->hermitian, &left, &right, scratch);
    close_member(j, i, &at, scratch);
}

#endif
