/* Answers requests from a built-in kernel. The lanes hold a few rows, which meet one column after another,
 * or, where there are too few rows, the other way round. */
#ifndef SHEAF_CPU_HMATRIX_FILL_H
#define SHEAF_CPU_HMATRIX_FILL_H

#include "cpu/hmatrix/formulas.h"
#include "cpu/hmatrix_kernels.h"

/* The arrays of the rows or of the columns, and the picks among them. */
typedef struct side {
    const double *arrays;
    int64_t length;
    const picks *picks;
    ptrdiff_t step; /* between its elements in the answer */
} side;

/* The fields of `count` picks from the i-th on, and zeros. Returns their positions. */
INLINE vector load_fields(const side *s, int32_t i, int count, int fields, vector *to)
{
    int32_t position = picked(s->picks, i);
    if (is_consecutive(s->picks)) {
        UNROLLED
        for (int k = 0; k < fields; k++) {
            const double *from = s->arrays + k * s->length + position;
            to[k] = count == LANES ? load(from) : load_first(from, count);
        }
        return (vector){EACH_LANE()} + (double)position;
    }
    double gathered[TRIANGLE_FIELDS + 1][LANES] = {{0}};
    for (int l = 0; l < count; l++, position = next_pick(s->picks, position)) {
        for (int k = 0; k < fields; k++)
            gathered[k][l] = s->arrays[k * s->length + position];
        gathered[fields][l] = position;
    }
    UNROLLED
    for (int k = 0; k < fields; k++)
        to[k] = load(gathered[k]);
    return load(gathered[fields]);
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
    if (type == SHEAF_F64 && step == 1 && count == LANES)
        store((double *)to, x.re);
    else if (type == SHEAF_C128 && step == 1)
        write_entries((double *)to, x, count);
    else
        scatter_answers(type, to, step, x.re, x.im, count);
}

/* One piece of a request. `kind` stands for its like: Matérn for all the kernels on points. */
INLINE void answer(const fill_task *t, const request *r, const share *work, sheaf_kernel_kind kind,
                   bool rows_in_lanes)
{
    const formula *f = t->formula;
    const side rows = {f->targets, f->rows, &r->rows, 1},
               cols = {f->sources, f->cols, &r->cols, r->rows.count};
    const side *wide = rows_in_lanes ? &rows : &cols, *other = rows_in_lanes ? &cols : &rows;
    const int fields = kind == SHEAF_KERNEL_MATERN ? 3 : TRIANGLE_FIELDS;
    const int32_t size = element_size(t->type), groups = (int32_t)divide_up(wide->picks->count, LANES);
    const int32_t end = piece_start(groups, work->piece + 1, work->pieces), first = picked(other->picks, 0);
    for (int32_t g = piece_start(groups, work->piece, work->pieces); g < end; g++) {
        const int count = min32(LANES, wide->picks->count - g * LANES);
        vector kept[TRIANGLE_FIELDS];
        const vector positions = load_fields(wide, g * LANES, count, rows_in_lanes ? 3 : fields, kept);
        char *to = r->values + g * LANES * wide->step * size;
        for (int32_t j = 0, at = first; j < other->picks->count; j++, at = next_pick(other->picks, at)) {
            pairs p;
            p.lanes = (1U << count) - 1;
            UNROLLED
            for (int k = 0; k < fields; k++)
                p.fields[k] = rows_in_lanes ? splat(f->sources[k * f->cols + at]) : kept[k];
            UNROLLED
            for (int k = 0; k < 3; k++)
                p.fields[CENTRE + k] -= rows_in_lanes ? kept[k] : splat(f->targets[k * f->rows + at]);
            pack x = kind == SHEAF_KERNEL_MATERN ? (pack){covariances(f, &p), splat(0)}
                                                 : single_layers(f, kind == SHEAF_KERNEL_HELMHOLTZ, &p);
            if (f->shift != 0)
                x.re = choose(EQUAL(positions, splat(at)), x.re + f->shift, x.re);
            store_answers(t->type, to + j * other->step * size, wide->step, x, count);
        }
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
