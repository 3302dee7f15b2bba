/* Writes one member's values and vectors: sorted, scaled back, with their signs, and cut at the rank. */
#ifndef SHEAF_CPU_SPECTRAL_FINISH_H
#define SHEAF_CPU_SPECTRAL_FINISH_H

#include "cpu/qr/columns.h"
#include "cpu/spectral/kernels.h"

/* 2^power·A, or its adjoint if A is wide, is long_vectors·diag(d)·short_vectorsᴴ. */
typedef struct spectrum {
    const real *d;
    int32_t count, power, failure;
    columns long_vectors, short_vectors;
} spectrum;

/* Member i, with no rows or columns if it lacks either. */
static matrix operand_of(const view *v, int64_t i)
{
    const member m = view_member(v, i);
    const matrix all = matrix_of(&m);
    return is_empty(&m) ? block(&all, 0, 0, 0, 0) : all;
}

static void fill_columns(const matrix *m, int32_t first, int32_t end, real value)
{
    if (first < min32(end, m->cols)) {
        const matrix chosen = block(m, 0, first, REST, end - first);
        fill(&chosen, PART_ALL, value);
    }
}

/* Gives `filler` to what member i's outputs have from value `first` on, as far as the call may write. */
static void fill_outputs(const spectrum_task *task, int64_t i, int32_t first, real filler)
{
    const member a = view_shape(&task->a, &task->a.sizes, i), values = view_member(&task->values, i);
    const int32_t end = task->ranks ? REST : min32(a.rows, a.cols);
    const matrix left = operand_of(&task->left, i), right = operand_of(&task->right, i);
    for (int32_t j = first; values.cols && j < min32(end, values.rows); j++)
        ((real *)values.data)[(ptrdiff_t)j * values.row_step] = filler;
    fill_columns(&left, first, task->full ? a.rows : end, filler);
    fill_columns(&right, first, task->full ? a.cols : end, filler);
}

static void report_no_spectrum(const spectrum_task *task, int64_t i, int32_t failure)
{
    task->info[i] = failure;
    if (task->ranks)
        task->ranks[i] = 0;
    fill_outputs(task, i, 0, NAN);
}

/* Truncates the outputs, which hold the SVD whose values are 2^-power times `sorted`. */
OUT_OF_LINE void cut_at_rank(const spectrum_task *task, int64_t i, const real *sorted, int32_t count,
                             int power)
{
    const member a = view_shape(&task->a, &task->a.sizes, i);
    const double threshold = rank_threshold(task, i, max32(a.rows, a.cols), count ? sorted[0] : 0, power);
    if (threshold < 0) {
        report_no_spectrum(task, i, SHEAF_INFO_NOT_FINITE);
        return;
    }
    int32_t rank = count;
    while (rank && sorted[rank - 1] <= threshold)
        rank--;
    task->ranks[i] = rank = kept_rank(task, i, rank);
    fill_outputs(task, i, rank, 0);
    const matrix right = operand_of(&task->right, i);
    for (int32_t j = 0; task->inverts && j < min32(rank, right.cols); j++) {
        int exponent = 0;
        const real fraction = MATH(frexp)(sorted[j], &exponent);
        const real inverse = MATH(ldexp)(1 / fraction, power - exponent);
        if (!isfinite(inverse)) {
            report_no_spectrum(task, i, SHEAF_INFO_NOT_FINITE);
            return;
        }
        for (int32_t row = 0; row < right.rows; row++)
            for (int p = 0; p < PARTS; p++)
                address(&right, row, j)[p] *= inverse;
    }
}

/* Ties keep their order. The iteration leaves long runs in order, so insertion is quick. */
static void sort_values(const spectrum *s, bool hermitian, real *sorted, int32_t *order)
{
    for (int32_t j = 0; j < s->count; j++) {
        const real value = hermitian ? s->d[j] : MATH(fabs)(s->d[j]);
        int32_t place = j;
        for (; place > 0 && (hermitian ? sorted[place - 1] > value : sorted[place - 1] < value); place--) {
            sorted[place] = sorted[place - 1];
            order[place] = order[place - 1];
        }
        sorted[place] = value;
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

/* One of a member's two outputs of vectors. */
typedef struct side_output {
    matrix entries;
    bool conjugated;
} side_output;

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

static void write_vectors(const spectrum_task *task, int64_t i, const spectrum *s, const int32_t *order)
{
    const member a = view_shape(&task->a, &task->a.sizes, i);
    const side_output left = {operand_of(&task->left, i), task->left.conjugated};
    const side_output right = {operand_of(&task->right, i), task->right.conjugated};
    const side_output *longer = a.rows < a.cols ? &right : &left, *shorter = a.rows < a.cols ? &left : &right;
    for (int32_t j = 0; s->count <= s->short_vectors.entries.cols && j < s->count; j++) {
        int32_t leader = REST;
        const scalar phase = leading_phase(&s->short_vectors, order[j], &leader);
        write_vector(shorter, j, &s->short_vectors, order[j], phase);
        if (IS_COMPLEX && leader < shorter->entries.rows && j < shorter->entries.cols)
            address(&shorter->entries, leader, j)[1] = 0;
        write_vector(longer, j, &s->long_vectors, order[j],
                     s->d[order[j]] < 0 ? (scalar){-phase.re, -phase.im} : phase);
    }
    for (int32_t j = s->count; task->full && j < max32(a.rows, a.cols); j++)
        write_vector(longer, j, &s->long_vectors, j, (scalar){1, 0});
}

static size_t finish_scratch_bytes(int32_t rows, int32_t cols)
{
    return (size_t)min32(rows, cols) * (sizeof(real) + sizeof(int32_t));
}

OUT_OF_LINE void finish(const spectrum_task *task, int64_t i, const spectrum *s, void *scratch)
{
    const real unscale = MATH(ldexp)(1, -s->power);
    int32_t failure = s->failure;
    for (int32_t j = 0; !failure && j < s->count; j++)
        failure = isfinite(s->d[j] * unscale) ? 0 : SHEAF_INFO_NOT_FINITE;
    if (failure) {
        report_no_spectrum(task, i, failure);
        return;
    }
    real *sorted = scratch;
    int32_t *order = (int32_t *)(sorted + s->count);
    sort_values(s, task->hermitian, sorted, order);
    const member values = view_member(&task->values, i);
    for (int32_t j = 0; values.cols && j < min32(s->count, values.rows); j++)
        ((real *)values.data)[(ptrdiff_t)j * values.row_step] = sorted[j] * unscale;
    write_vectors(task, i, s, order);
    task->info[i] = 0;
    if (task->ranks)
        cut_at_rank(task, i, sorted, s->count, s->power);
}

#endif
