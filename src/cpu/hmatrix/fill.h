/* Answers requests from a built-in kernel. The lanes run down one column after another or, where there are
 * too few rows, along the rows. */
#ifndef SHEAF_CPU_HMATRIX_FILL_H
#define SHEAF_CPU_HMATRIX_FILL_H

#include "cpu/hmatrix/formulas.h"

enum { GATHERED_PICKS = 96 };

/* Some of a request's rows or columns. Field k of the i-th is fields[k·length + i]. */
typedef struct stretch {
    const double *fields;
    int64_t length;
    const double *positions; /* NULL if they are consecutive, from `first` on */
    int32_t first, count;
} stretch;

/* The picks from the i-th on, or as many as the room holds if they have to be gathered. */
static stretch take_stretch(const double *arrays, int64_t length, int fields, const picks *p, int32_t i,
                            int32_t end, double room[][GATHERED_PICKS])
{
    int32_t position = picked(p, i);
    if (is_consecutive(p))
        return (stretch){arrays + position, length, NULL, position, end - i};
    const int32_t count = min32(GATHERED_PICKS, end - i);
    for (int32_t l = 0; l < count; position = next_pick(p, i + ++l, position)) {
        for (int k = 0; k < fields; k++)
            room[k][l] = arrays[k * length + position];
        room[fields][l] = position;
    }
    return (stretch){(const double *)room, GATHERED_PICKS, room[fields], 0, count};
}

OUT_OF_LINE void scatter_answers(sheaf_type type, char *to, ptrdiff_t step, vector re, vector im, int count)
{
    const int parts = is_complex(type) ? 2 : 1;
    for (int p = 0; p < parts; p++)
        for (int l = 0; l < count; l++) {
            const double x = p ? im[l] : re[l];
            if (real_type(type) == SHEAF_F64)
                ((double *)to)[l * step * parts + p] = x;
            else
                ((float *)to)[l * step * parts + p] = (float)x;
        }
}

INLINE void store_answers(sheaf_type type, char *to, ptrdiff_t step, pack x, int count)
{
    if (type == SHEAF_F64 && step == 1)
        store_up_to((double *)to, x.re, count);
    else if (type == SHEAF_F32 && step == 1 && count == LANES)
        store_narrow((float *)to, x.re);
    else if (type == SHEAF_C128 && step == 1)
        write_entries((double *)to, x, count);
    else
        scatter_answers(type, to, step, x.re, x.im, count);
}

/* From here on, Matérn stands for all the kernels on points. */
INLINE int fields_of(sheaf_kernel_kind kind)
{
    return kind == SHEAF_KERNEL_MATERN ? 3 : TRIANGLE_FIELDS;
}

/* The entries between a stretch of rows and the column `at`, or between a stretch of columns and that row. */
INLINE void answer_line(const fill_task *t, sheaf_kernel_kind kind, bool down, stretch s, int32_t at,
                        char *to, ptrdiff_t step)
{
    const formula *f = t->formula;
    const sheaf_type type = t->type;
    const ptrdiff_t pitch = LANES * step * element_size(type);
    const double shift = f->shift;
    const int fields = fields_of(kind), fixed_fields = down ? fields : 3;
    vector fixed[TRIANGLE_FIELDS];
    UNROLLED
    for (int k = 0; k < fixed_fields; k++)
        fixed[k] = splat(down ? f->sources[k * f->cols + at] : f->targets[k * f->rows + at]);
    for (ptrdiff_t i = 0; i < s.count; i += LANES, to += pitch) {
        const int count = (int)min64(LANES, s.count - i);
        pairs p;
        p.lanes = (1U << count) - 1;
        UNROLLED
        for (int k = 0; k < fields; k++)
            p.fields[k] = down ? fixed[k] : load_up_to(s.fields + k * s.length + i, count);
        UNROLLED
        for (int k = 0; k < 3; k++)
            p.fields[CENTRE + k] -= down ? load_up_to(s.fields + k * s.length + i, count) : fixed[k];
        pack x = kind == SHEAF_KERNEL_MATERN ? (pack){covariances(f, &p), splat(0)}
                                             : single_layers(f, kind == SHEAF_KERNEL_HELMHOLTZ, &p);
        if (shift != 0 && (s.positions || (uint64_t)(at - s.first - i) < LANES)) {
            const vector positions = s.positions ? load_up_to(s.positions + i, count)
                                                 : (vector){EACH_LANE()} + (double)(s.first + i);
            x.re = choose(EQUAL(positions, splat(at)), x.re + shift, x.re);
        }
        store_answers(type, to, step, x, count);
    }
}

/* One piece of a request. */
INLINE void answer(const fill_task *t, const request *r, const share *work, sheaf_kernel_kind kind, bool down)
{
    const formula *f = t->formula;
    const picks *along = down ? &r->rows : &r->cols, *across = down ? &r->cols : &r->rows;
    const ptrdiff_t step = down ? 1 : r->rows.count, line_step = down ? r->rows.count : 1;
    const int32_t end = piece_start(along->count, work->piece + 1, work->pieces);
    double room[TRIANGLE_FIELDS + 1][GATHERED_PICKS];
    for (int32_t i = piece_start(along->count, work->piece, work->pieces); i < end;) {
        const stretch s = down ? take_stretch(f->targets, f->rows, 3, along, i, end, room)
                               : take_stretch(f->sources, f->cols, fields_of(kind), along, i, end, room);
        for (int32_t j = 0, at = picked(across, 0); j < across->count; at = next_pick(across, ++j, at))
            answer_line(t, kind, down, s, at, r->values + (i * step + j * line_step) * element_size(t->type),
                        step);
        i += s.count;
    }
}

INLINE void answer_all(const fill_task *t, const share *work, sheaf_kernel_kind kind)
{
    for (int64_t i = work->first; i < work->end; i++) {
        const request r = t->requests[i];
        if (!request_length(&r))
            continue;
        if (r.rows.count > LANES / 2 || r.rows.count >= r.cols.count)
            answer(t, &r, work, kind, true);
        else
            answer(t, &r, work, kind, false);
    }
}

static void run_fill(const void *task, const share *work)
{
    const fill_task *t = task;
    if (t->formula->kind == SHEAF_KERNEL_LAPLACE)
        answer_all(t, work, SHEAF_KERNEL_LAPLACE);
    else if (t->formula->kind == SHEAF_KERNEL_HELMHOLTZ)
        answer_all(t, work, SHEAF_KERNEL_HELMHOLTZ);
    else
        answer_all(t, work, SHEAF_KERNEL_MATERN);
}

#endif
