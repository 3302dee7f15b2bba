/* The gemm kernel. A column-major product is computed as its transpose. */
#ifndef SHEAF_CPU_BLAS_GEMM_H
#define SHEAF_CPU_BLAS_GEMM_H

#include "cpu/blas/kernels.h"
#include "cpu/blas/long_product.h"
#include "cpu/blas/tiny_product.h"
#include "cpu/simd/streaming_store.h"

/* Returns whether there is anything left to compute for the members. */
INLINE bool prepare_multiplication(multiplication *m, const gemm_task *t, const member operands[3],
                                   const share *work)
{
    const member *a = &operands[0], *b = &operands[1], *c = &operands[2];
    if (!gemm_matches(a, b, c, t->partial)) {
        if (work->piece == 0)
            fill_with_nan(c, t->written);
        return false;
    }
    if (a->skipped || is_empty(c) || is_for_blas(t, c->rows, c->cols, a->cols))
        return false;
    const bool turn = !t->c.row_major;
    const matrix left = matrix_of(a), right = matrix_of(b), result = matrix_of(c);
    m->a = turn ? transposed(&right) : left;
    m->b = turn ? transposed(&left) : right;
    m->c = turn ? transposed(&result) : result;
    m->u.alpha = (scalar){(real)t->alpha.re, (real)t->alpha.im};
    m->u.beta = (scalar){(real)t->beta.re, (real)t->beta.im};
    m->u.reads = m->u.beta.re != 0 || m->u.beta.im != 0;
    m->u.conjugated = turn ? t->b.conjugated : t->a.conjugated;
    m->u.written = turn ? transposed_part(t->written) : t->written;
    m->conjugates_b = t->a.conjugated != t->b.conjugated;
    if (!a->cols || (m->u.alpha.re == 0 && m->u.alpha.im == 0)) {
        m->a.cols = m->b.rows = 0;
        m->u.alpha = (scalar){0, 0};
    }
    return true;
}

INLINE void find_gemm_members(member operands[3], const gemm_task *t, int64_t i)
{
    operands[0] = view_member(&t->a, i);
    operands[1] = view_member(&t->b, i);
    operands[2] = view_member(&t->c, i);
}

enum { LONGEST_RUN = MOST_SPANS / 3 };

/* Products of any shapes. Several are fetched at a time, which evens out their bytes against their steps. */
typedef struct mixed_run {
    multiplication members[LONGEST_RUN];
    int count;
    float steps;
} mixed_run;

/* Fills `run` from member `first` on, expects its operands, and returns the member after it. */
static int64_t prepare_mixed_run(mixed_run *run, int64_t first, job *j)
{
    run->count = 0;
    run->steps = 0;
    clear_lookahead(&j->ahead);
    int64_t i = first;
    for (; i < j->work->end && run->count < LONGEST_RUN && j->ahead.bytes < GEMM_MIXED_RUN_BYTES; i++) {
        member operands[3];
        find_gemm_members(operands, j->task, i);
        multiplication *m = &run->members[run->count];
        if (!prepare_multiplication(m, j->task, operands, j->work))
            continue;
        for (int o = 0; o < 3; o++)
            expect(&j->ahead, operands[o].data, bytes_to_fetch(&operands[o], PARTS * REAL_BYTES));
        run->steps += multiplication_steps(m);
        run->count++;
    }
    return i;
}

static void gemm_in_mixed_runs(job *j)
{
    const gemm_task *t = j->task;
    mixed_run runs[2];
    int64_t next = prepare_mixed_run(&runs[0], j->work->first, j);
    for (int r = 0; runs[r].count; r ^= 1) {
        stop_point();
        next = prepare_mixed_run(&runs[r ^ 1], next, j);
        set_pace(&j->ahead, runs[r].steps);
        for (const multiplication *m = runs[r].members; m < runs[r].members + runs[r].count; m++) {
            if (RARELY(m->a.cols > GEMM_PLAIN_TERMS) && !t->partial)
                multiply_long(m, j->work);
            else
                multiply(m, j);
        }
    }
}

/* Whether C is only written, has no gaps, and is too long for a cache. Narrower vectors gain nothing. */
INLINE bool suits_streaming(const multiplication *m, const sequence *c)
{
    const int64_t bytes = (int64_t)m->c.rows * m->c.cols * REAL_BYTES;
    return X86_BITS == 512 && !IS_COMPLEX && !m->u.reads && c->strided && c->stride == bytes &&
           m->c.row_step == m->c.cols && (uintptr_t)c->first.data % REAL_BYTES == 0 &&
           c->v->count * bytes > STREAMED_BYTES;
}

/* Copies each member's strip of B, which is like `strip`, to the scratch, and returns their shape there.
 * Calling load_packed for each would cost the smallest products a fifth more. */
OUT_OF_LINE matrix load_strips(places *members, int count, matrix strip, bool conjugates, char *scratch)
{
    matrix packed = {0};
    strip.data = NULL;
    for (places *at = members; at < members + count; at++) {
        if (at->b != strip.data) {
            strip.data = at->b;
            packed = take_packed(&scratch, strip.rows, strip.cols);
            if (has_contiguous_rows(&strip))
                move_rows(INWARD, &packed, &strip, false);
            else
                move_columns(INWARD, &packed, &strip, false);
            if (conjugates)
                conjugate_packed(&packed, packed.rows, packed.cols);
        }
        at->b = packed.data;
    }
    return packed;
}

/* Small products of one shape. Runs of them share the set-up of each strip. */
static void gemm_in_runs(const gemm_task *t, const multiplication *m, job *j)
{
    const bool turn = !t->c.row_major;
    const sequence operands[3] = {sequence_of(turn ? &t->b : &t->a), sequence_of(turn ? &t->a : &t->b),
                                  sequence_of(&t->c)};
    const int64_t bytes = (int64_t)(operands[0].bytes + operands[1].bytes + operands[2].bytes),
                  end = j->work->end;
    const bool in_place = is_usable_in_place(&m->b, m->c.rows);
    const int length = (int)min64(GEMM_RUN_BYTES / (bytes + 1) + 1,
                                  in_place ? LONGEST_RUN : min32(LONGEST_RUN, band_strips()));
    const bool streams = suits_streaming(m, &operands[2]);
    const ptrdiff_t entries = (ptrdiff_t)m->c.rows * m->c.cols;
    real buffer[GEMM_RUN_BYTES / REAL_BYTES + GEMM_RUN_SIDE * GEMM_RUN_SIDE + 2 * LINE_REALS] ALIGNED;
    streaming_store out =
        begin_streaming(buffer, (real *)operands[2].first.data + (streams ? j->work->first * entries : 0));
    for (int64_t i = j->work->first; i < end; i += length) {
        clear_lookahead(&j->ahead);
        for (int o = 0; o < (streams ? 2 : 3) && i + 2 * length <= end; o++)
            fetch_members(&j->ahead, &operands[o], i + length, length);
        set_pace(&j->ahead, (float)length * multiplication_steps(m));
        places members[LONGEST_RUN];
        const int count = (int)min64(length, end - i);
        for (int32_t col = 0, width; col < m->c.cols; col += width) {
            width = next_packs(m->c.cols - col) * LANES;
            for (int l = 0; l < count; l++)
                members[l] = (places){
                    member_address(&operands[0], i + l),
                    member_address(&operands[1], i + l) + col * m->b.col_step,
                    (streams ? out.end + l * entries : member_address(&operands[2], i + l)) + col * PARTS};
            matrix strip = block(&m->b, 0, col, REST, width);
            if (!in_place)
                strip = load_strips(members, count, strip, m->conjugates_b, j->work->scratch);
            multiply_strip(&(strip_run){&m->u, &m->a, &strip, m->c.row_step, members, count}, &j->ahead);
        }
        if (streams)
            stream_out(&out, count * entries);
    }
    if (streams)
        end_streaming(&out);
}

/* If so, `m` becomes the shape of all members. */
static bool suits_runs(multiplication *m, const gemm_task *t, const share *work)
{
    if (view_is_ragged(&t->a) || view_is_ragged(&t->b) || view_is_ragged(&t->c) || work->pieces > 1 ||
        t->written != PART_ALL)
        return false;
    member first[3];
    find_gemm_members(first, t, 0);
    return gemm_matches(&first[0], &first[1], &first[2], t->partial) &&
           prepare_multiplication(m, t, first, work) && m->a.cols &&
           max32(m->a.cols, max32(m->c.rows, m->c.cols)) <= GEMM_RUN_SIDE;
}

static void run_gemm(const void *task, const share *work)
{
    job j;
    j.task = task;
    j.work = work;
    multiplication m;
    if (suits_scalars(task, work))
        gemm_in_scalars(task, work);
    else if (suits_runs(&m, task, work))
        gemm_in_runs(task, &m, &j);
    else
        gemm_in_mixed_runs(&j);
}

#endif
