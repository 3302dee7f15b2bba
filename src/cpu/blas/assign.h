/* The assign kernel. It works along B's contiguous lines, in bands that keep a transposed A in the cache.
 * Small members of one shape follow a list of moves instead, which is drawn up once. */
#ifndef SHEAF_CPU_BLAS_ASSIGN_H
#define SHEAF_CPU_BLAS_ASSIGN_H

#include "backend/blas.h"
#include "cpu/simd/scaling.h"
#include "cpu/simd/schedule.h"
#include "cpu/simd/transfer.h"
#include "steps/balance.h"

enum { BELOW, DIAGONAL, ABOVE, REGIONS };

/* One member's task, turned so that the rows of `to` are contiguous. */
typedef struct assignment {
    matrix from, to;
    filling fillings[REGIONS];
    scalar constants[REGIONS];
    int64_t shift; /* the diagonal's column in row 0 */
    bool conjugated;
} assignment;

INLINE assignment assignment_of(const assign_task *t, const member *a, const member *b)
{
    const matrix from = matrix_of(a), to = matrix_of(b);
    const scalar off = scalar_of(t->off_diagonal), on = scalar_of(t->on_diagonal);
    const bool turn = !has_contiguous_rows(&to) || (to.cols == 1 && to.row_step == PARTS);
    const int64_t shift = t->backward ? b->cols - b->rows : 0;
    return (assignment){turn ? transposed(&from) : from,
                        turn ? transposed(&to) : to,
                        {turn ? t->above : t->below, t->diagonal, turn ? t->below : t->above},
                        {off, on, off},
                        turn ? -shift : shift,
                        IS_COMPLEX && t->a.conjugated};
}

INLINE void copy_entry(real *to, const real *from, bool conjugated)
{
    const scalar x = load_scalar(from, 1);
    store_scalar(to, 1, (scalar){x.re, conjugated ? -x.im : x.im});
}

/* Columns `first` to `end` - 1 of row i, which lie in one region. */
INLINE void assign_segment(const assignment *s, int region, ptrdiff_t i, ptrdiff_t first, ptrdiff_t end)
{
    const filling how = s->fillings[region];
    real *row = address(&s->to, i, 0);
    ptrdiff_t j = first;
    if (how == COPIED && i < s->from.rows) {
        const ptrdiff_t copied = min64(end, s->from.cols), step = s->from.col_step;
        const real *source = address(&s->from, i, 0);
        for (; step == PARTS && !s->conjugated && j * PARTS + LANES <= copied * PARTS; j += LANES / PARTS)
            store(row + j * PARTS, load(source + j * PARTS));
        for (; j < copied; j++)
            copy_entry(row + j * PARTS, source + j * step, s->conjugated);
    }
    if (how == COPIED || how == CONSTANT) {
        const scalar x = how == CONSTANT ? s->constants[region] : (scalar){0, 0};
        for (; j + LANES <= end; j += LANES)
            write_entries(row + j * PARTS, broadcast(x), LANES);
        for (; j < end; j++)
            store_scalar(row + j * PARTS, 1, x);
    }
    for (; IS_COMPLEX && how == MADE_REAL && j < end; j++)
        row[j * PARTS + 1] = 0;
}

/* The same for a band of rows. */
static void assign_block(const assignment *s, int region, range rows, ptrdiff_t first, ptrdiff_t end)
{
    const bool across = s->fillings[region] == COPIED && !has_contiguous_rows(&s->from) &&
                        rows.end - rows.first == LANES && rows.end <= s->from.rows && end <= s->from.cols;
    if (first == end || s->fillings[region] == KEPT)
        return;
    if (!across) {
        for (int32_t i = rows.first; i < rows.end; i++)
            assign_segment(s, region, i, first, end);
        return;
    }
    real *lines[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lines[l] = address(&s->to, rows.first + l, 0);
    real *column = address(&s->from, rows.first, first);
    if (!IS_COMPLEX)
        move_across(OUTWARD, lines, first, (int32_t)(end - first), column, s->from.col_step, 0);
    for (ptrdiff_t j = first; IS_COMPLEX && j < end; j++, column += s->from.col_step) {
        UNROLLED
        for (int l = 0; l < LANES; l++)
            copy_entry(lines[l] + j * PARTS, column + l * PARTS, s->conjugated);
    }
}

INLINE ptrdiff_t diagonal_column(const assignment *s, int64_t i)
{
    return max64(0, min64(i + s->shift, s->to.cols));
}

static void assign_rows(const assignment *s, range rows)
{
    const bool alike =
        s->fillings[BELOW] == COPIED && s->fillings[DIAGONAL] == COPIED && s->fillings[ABOVE] == COPIED;
    const ptrdiff_t line = (ptrdiff_t)s->to.cols * PARTS;
    if (alike && !s->conjugated && s->from.col_step == PARTS && s->from.row_step == line &&
        s->to.row_step == line && s->from.cols >= s->to.cols && s->from.rows >= rows.end) {
        memmove(address(&s->to, rows.first, 0), address(&s->from, rows.first, 0),
                (size_t)((rows.end - rows.first) * line) * sizeof(real));
        return;
    }
    const int32_t height = s->from.col_step == PARTS ? 1 : LANES;
    for (int64_t top = rows.first; top < rows.end; top += height) {
        const range band = {(int32_t)top, (int32_t)min64(top + height, rows.end)};
        if (alike) {
            assign_block(s, BELOW, band, 0, s->to.cols);
            continue;
        }
        const ptrdiff_t left = diagonal_column(s, band.first), right = diagonal_column(s, band.end);
        assign_block(s, BELOW, band, 0, left);
        for (int32_t i = band.first; i < band.end; i++) {
            const ptrdiff_t on = diagonal_column(s, i), after = diagonal_column(s, i + 1);
            assign_segment(s, BELOW, i, left, on);
            assign_segment(s, DIAGONAL, i, on, after);
            assign_segment(s, ABOVE, i, after, right);
        }
        assign_block(s, ABOVE, band, right, s->to.cols);
    }
}

/* Multiplies what was copied to `rows` by 2^power. */
static void scale_copied(const assignment *s, range rows, int power)
{
    const int first_power = normal_exponent(power);
    const real factor = MATH(ldexp)(1, first_power), remainder = MATH(ldexp)(1, power - first_power);
    for (int32_t i = rows.first; i < rows.end; i++) {
        real *row = address(&s->to, i, 0);
        const ptrdiff_t edges[REGIONS + 1] = {0, diagonal_column(s, i), diagonal_column(s, i + 1),
                                              s->to.cols};
        for (int region = 0; region < REGIONS; region++) {
            const ptrdiff_t end = s->fillings[region] == COPIED ? edges[region + 1] * PARTS : 0;
            for (ptrdiff_t e = edges[region] * PARTS; e < end; e++)
                row[e] = row[e] * remainder * factor;
        }
    }
}

/* Places count reals from a member's start. */
typedef struct move_list {
    int copies, settings;
    ptrdiff_t sources[LISTED_ENTRIES], targets[LISTED_ENTRIES], places[LISTED_ENTRIES * PARTS];
    real values[LISTED_ENTRIES * PARTS];
} move_list;

static void list_moves(move_list *list, const assignment *s)
{
    list->copies = list->settings = 0;
    for (int32_t i = 0; i < s->to.rows; i++) {
        for (int32_t j = 0; j < s->to.cols; j++) {
            const int region = j < i + s->shift ? BELOW : j == i + s->shift ? DIAGONAL : ABOVE;
            const filling how = s->fillings[region];
            const ptrdiff_t place = address(&s->to, i, j) - s->to.data;
            if (how == COPIED && i < s->from.rows && j < s->from.cols) {
                list->sources[list->copies] = address(&s->from, i, j) - s->from.data;
                list->targets[list->copies++] = place;
                continue;
            }
            const scalar x = how == CONSTANT ? s->constants[region] : (scalar){0, 0};
            for (int p = how == MADE_REAL; how != KEPT && p < PARTS; p++) {
                list->places[list->settings] = place + p;
                list->values[list->settings++] = p ? x.im : x.re;
            }
        }
    }
}

static void assign_by_list(const assign_task *t, const share *work)
{
    const sequence a = sequence_of(&t->a), b = sequence_of(&t->b);
    if (a.first.skipped || is_empty(&b.first))
        return;
    const assignment s = assignment_of(t, &a.first, &b.first);
    move_list list;
    list_moves(&list, &s);
    const int copies = list.copies, settings = list.settings;
    for (int64_t i = work->first; i < work->end; i++) {
        if (t->only && !t->only[i])
            continue;
        const real *from = member_address(&a, i);
        real *to = member_address(&b, i);
        for (int e = 0; e < copies; e++)
            copy_entry(to + list.targets[e], from + list.sources[e], s.conjugated);
        for (int e = 0; e < settings; e++)
            to[list.places[e]] = list.values[e];
    }
}

static void run_assign(const void *task, const share *work)
{
    const assign_task *t = task;
    if (!view_is_ragged(&t->a) && !view_is_ragged(&t->b) && work->pieces == 1 && !t->sizes &&
        (int64_t)t->b.rows * t->b.cols <= LISTED_ENTRIES) {
        assign_by_list(t, work);
        return;
    }
    for (int64_t i = work->first; i < work->end; i++) {
        if (t->only && !t->only[i])
            continue;
        const member a = view_member(&t->a, i), b = view_member(&t->b, i);
        if (a.skipped || is_empty(&b))
            continue;
        const assignment s = assignment_of(t, &a, &b);
        const range rows = piece_of(work, s.to.rows);
        const int power = member_power(t->sizes, t->b.type, i);
        assign_rows(&s, rows);
        if (power)
            scale_copied(&s, rows, power);
    }
}

#endif
