/* Writes one member's values and vectors: sorted, scaled back, with their signs, and cut at the rank. */
#ifndef SHEAF_CPU_SPECTRAL_FINISH_H
#define SHEAF_CPU_SPECTRAL_FINISH_H

#include "cpu/qr/columns.h"
#include "cpu/spectral_kernels.h"

/* 2^power·A, or its adjoint if A is wide, is long_vectors·diag(d)·short_vectorsᴴ. */
typedef struct spectrum {
    const real *d;
    int32_t count, power, failure;
    columns long_vectors, short_vectors;
} spectrum;

/* One of a member's two outputs of vectors, as far as the call writes it. */
typedef struct side_output {
    matrix entries;
    bool conjugated, inverts;
} side_output;

static side_output side_output_of(const spectrum_task *task, int64_t i, bool right, int32_t rows,
                                  int32_t cols)
{
    const view *v = right ? &task->right : &task->left;
    const member m = view_member(v, i);
    const matrix all = matrix_of(&m);
    const matrix written = block(&all, 0, 0, is_empty(&m) ? 0 : rows,
                                 is_empty(&m)  ? 0
                                 : task->ranks ? REST
                                               : cols);
    return (side_output){written, v->conjugated, right && task->inverts};
}

/* Eigenvalues ascend by this, and so do singular values. */
INLINE real sorting_key(bool hermitian, real d)
{
    return hermitian ? d : -MATH(fabs)(d);
}

/* Ties keep their order. The iteration leaves long runs in order, so insertion is quick. */
static void sort_values(const spectrum *s, bool hermitian, int32_t *order)
{
    for (int32_t j = 0; j < s->count; j++) {
        const real key = sorting_key(hermitian, s->d[j]);
        int32_t place = j;
        for (; place > 0 && sorting_key(hermitian, s->d[order[place - 1]]) > key; place--)
            order[place] = order[place - 1];
        order[place] = j;
    }
}

/* Finds the entry that sets the sign of column j, and the factor that makes it positive. The vectors of a
 * generalized problem can have any length, so the squares are scaled. */
static scalar leading_phase(const columns *c, int32_t j, int32_t *leader)
{
    const matrix a = c->entries;
    vector sizes = splat(REAL_MIN), squares = splat(0);
    for (ptrdiff_t i = 0; i < a.rows; i += LANES)
        sizes = maximum(magnitude(read_column(c->padded, &a, i, j)), sizes);
    const vector unit = 1 / largest_lane(sizes);
    for (ptrdiff_t i = 0; IS_COMPLEX && i < a.rows; i += LANES)
        squares = maximum(plus_square(splat(0), scaled(read_column(c->padded, &a, i, j), unit)), squares);
    const vector least = (real)LEADING_SHARE * (IS_COMPLEX ? largest_lane(squares) : splat(1));
    for (ptrdiff_t i = 0; i < a.rows; i += LANES) {
        const pack x = scaled(read_column(c->padded, &a, i, j), unit);
        const vector square = plus_square(splat(0), x);
        const unsigned large = mask_bits(GREATER(square, least) | EQUAL(square, least));
        const int l = __builtin_ctz(large | 1U << LANES);
        if (l < LANES && square[l] > 0) {
            const real size = IS_COMPLEX ? MATH(sqrt)(square[l]) : MATH(fabs)(x.re[l]);
            *leader = (int32_t)i + l;
            return (scalar){x.re[l] / size, -x.im[l] / size};
        }
    }
    return (scalar){1, 0};
}

/* Column `to` of the output becomes `factor` times column `from`. */
OUT_OF_LINE void write_vector(const side_output *out, int32_t to, const columns *c, int32_t from,
                              scalar factor)
{
    const matrix a = c->entries, target = out->entries;
    if (to >= target.cols || from >= a.cols)
        return;
    const int32_t rows = min32(a.rows, target.rows);
    const real sign = out->conjugated ? -1 : 1;
    for (ptrdiff_t i = 0; i < rows; i++) {
        const scalar x = scalar_product(factor, entry(&a, i, from));
        set_entry(&target, i, to, (scalar){x.re, sign * x.im});
    }
}

INLINE scalar times_real(scalar x, real factor)
{
    return (scalar){x.re * factor, x.im * factor};
}

static void write_vectors(const spectrum *s, const int32_t *order, int32_t rank, const side_output *longer,
                          const side_output *shorter)
{
    for (int32_t j = 0; j < min32(rank, s->short_vectors.entries.cols); j++) {
        const int32_t from = order[j];
        if (from >= s->short_vectors.entries.cols)
            continue;
        int32_t leader = REST;
        const scalar phase = leading_phase(&s->short_vectors, from, &leader);
        const real inverse =
            longer->inverts || shorter->inverts ? MATH(ldexp)(1 / MATH(fabs)(s->d[from]), s->power) : 1;
        write_vector(shorter, j, &s->short_vectors, from, times_real(phase, shorter->inverts ? inverse : 1));
        if (IS_COMPLEX && leader < shorter->entries.rows && j < shorter->entries.cols)
            address(&shorter->entries, leader, j)[1] = 0;
        write_vector(longer, j, &s->long_vectors, from,
                     times_real(phase, MATH(copysign)(longer->inverts ? inverse : 1, s->d[from])));
    }
}

/* Sorts the values, and returns how many are kept, or the negative code of a failure. */
static int32_t count_kept(const spectrum_task *task, const spectrum *s, int32_t longer, int32_t *order)
{
    const real unscale = MATH(ldexp)(1, -s->power);
    for (int32_t j = 0; j < s->count; j++)
        if (!isfinite(s->d[j] * unscale))
            return SHEAF_INFO_NOT_FINITE;
    sort_values(s, task->hermitian, order);
    int32_t rank = s->count;
    if (task->ranks && rank) {
        const double threshold = rank_threshold(task, longer, MATH(fabs)(s->d[order[0]]), s->power);
        while (rank && MATH(fabs)(s->d[order[rank - 1]]) <= threshold)
            rank--;
    }
    if (task->inverts && rank && !isfinite(MATH(ldexp)(1 / MATH(fabs)(s->d[order[rank - 1]]), s->power)))
        return SHEAF_INFO_NOT_FINITE;
    return rank;
}

static void fill_from_column(const matrix *m, int32_t first, real value)
{
    if (first < m->cols) {
        const matrix rest = block(m, 0, first, REST, REST);
        fill(&rest, PART_ALL, value);
    }
}

/* `order` has room for s->count integers. */
OUT_OF_LINE void finish(const spectrum_task *task, int64_t i, const spectrum *s, int32_t *order)
{
    const member a = view_shape(&task->a, &task->a.sizes, i), wanted = view_member(&task->values, i);
    const int32_t m = max32(a.rows, a.cols), n = min32(a.rows, a.cols);
    const bool wide = a.rows < a.cols && !task->hermitian;
    const side_output longer = side_output_of(task, i, wide, m, task->full ? m : n);
    const side_output shorter = side_output_of(task, i, !wide, n, n);
    const int32_t kept = s->failure ? 0 : count_kept(task, s, m, order), rank = max32(kept, 0);
    const int32_t failure = kept < 0 ? kept : s->failure;
    task->info[i] = failure;
    if (task->ranks)
        task->ranks[i] = rank;

    const real unscale = MATH(ldexp)(1, -s->power), filler = failure ? NAN : 0;
    const int32_t value_rows = !wanted.cols ? 0 : task->ranks ? wanted.rows : min32(wanted.rows, n);
    for (int32_t j = 0; j < value_rows; j++) {
        const real d = j < rank ? s->d[order[j]] * unscale : filler;
        ((real *)wanted.data)[(ptrdiff_t)j * wanted.row_step] = task->hermitian ? d : MATH(fabs)(d);
    }
    write_vectors(s, order, rank, &longer, &shorter);
    if (failure || task->ranks) {
        fill_from_column(&longer.entries, rank, filler);
        fill_from_column(&shorter.entries, rank, filler);
        return;
    }
    for (int32_t j = n; j < longer.entries.cols; j++)
        write_vector(&longer, j, &s->long_vectors, j, (scalar){1, 0});
}

#endif
