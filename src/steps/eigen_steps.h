/* The work of a large eigenproblem that lies between its kernels and products, as steps that are functions of
 * one number. It takes O(n²) operations in all, in double precision for every type. Shared by C and CUDA. */
#ifndef SHEAF_STEPS_EIGEN_STEPS_H
#define SHEAF_STEPS_EIGEN_STEPS_H

#include "backend/eigen.h"
#include "backend/spectral.h"
#include "steps/balance.h"
#include "steps/merge_steps.h"

/* Those from LOAD_BAND on are the work of all lanes; the others of one. */
typedef enum eigen_step {
    JUDGE_SIZE,     /* sets *info by *size */
    TAKE_DIAGONALS, /* row i of d and e, from the band in `matrix` */
    TAKE_LEAF,      /* pair i, from the leaves' `vectors`, their values in `matrix` and their `failures` */
    SORT_HALVES,
    DEFLATE_NODE,
    LIST_POLE,
    TAKE_VALUE,  /* d[i] from pair i */
    WRITE_VALUE, /* matrix[i] is d[first + i] at the caller's scale; *info tells of overflow */
    LOAD_BAND,   /* column first + i of the lower triangle, to `matrix`, which starts on the diagonal */
    FILL_LEAF,   /* column i of the leaves, which lie side by side in `matrix` */
    PLACE_ROOT,
    REWEIGH_POLE,
    RANK_ROOT,
    FORM_COLUMN, /* column i of `matrix`, for eigenvalue first + i */
    WIDEN,       /* column i of `matrix`, from the real `vectors`, with zeros from row n to ld */
    TURN_SIGN    /* of column i of `matrix`: see spectral.h */
} eigen_step;

typedef struct eigen_job {
    merge_job merge;
    sheaf_type type;
    int32_t n, first, ld;
    void *matrix;
    const void *vectors, *size;
    const int32_t *failures;
    double *d, *e;
    int32_t *info;
    view band; /* the caller's, in LAPACK's storage */
    bool upper;
} eigen_job;

SHARED_INLINE sheaf_scalar number_at(sheaf_type type, const void *numbers, int64_t i)
{
    const bool pair = is_complex(type);
    const sheaf_scalar x = {real_entry(type, numbers, pair ? 2 * i : i),
                            pair ? real_entry(type, numbers, 2 * i + 1) : 0};
    return x;
}

SHARED_INLINE void set_number(sheaf_type type, void *numbers, int64_t i, double re, double im)
{
    set_real_entry(type, numbers, is_complex(type) ? 2 * i : i, re);
    if (is_complex(type))
        set_real_entry(type, numbers, 2 * i + 1, im);
}

SHARED_INLINE void load_band_column(const eigen_job *job, int32_t i)
{
    const member band = view_member(&job->band, 0);
    const int64_t j = job->first + i;
    FOR_LANES(below, 0, (int32_t)min64(band.rows, job->n - j))
    {
        const int64_t row = job->upper ? band.rows - 1 - below : below, col = job->upper ? j + below : j;
        const sheaf_scalar x = number_at(job->type, band.data, row * band.row_step + col * band.col_step);
        set_number(job->type, job->matrix, (int64_t)i * job->ld + i + below, x.re,
                   !below       ? 0
                   : job->upper ? -x.im
                                : x.im);
    }
}

/* The links between leaves are taken off the diagonal, which leaves terms of rank one. */
SHARED_INLINE void fill_leaf_column(const eigen_job *job, int32_t i)
{
    const int32_t size = job->ld, own = i % size;
    const double torn = (i && !own ? fabs(job->e[i - 1]) : 0) + (own == size - 1 ? fabs(job->e[i]) : 0);
    FOR_LANES(row, 0, size)
    set_real_entry(job->type, job->matrix, (int64_t)i * size + row,
                   row == own       ? job->d[i] - torn
                   : row == own + 1 ? job->e[i]
                                    : 0);
}

SHARED_INLINE void take_leaf_pair(const eigen_job *job, int32_t i)
{
    const int32_t size = job->ld, rows = min32(size, job->n - i / size * size),
                  failure = job->failures[i / size];
    const eigenpair none = {0, 0, 0};
    const eigenpair own = {real_entry(job->type, job->matrix, i),
                           real_entry(job->type, job->vectors, (int64_t)i * size),
                           real_entry(job->type, job->vectors, (int64_t)i * size + rows - 1)};
    job->merge.pairs[i] = failure ? none : own;
    if (failure)
        *job->info = failure;
}

SHARED_INLINE void write_value(const eigen_job *job, int32_t i)
{
    set_real_entry(job->type, job->matrix, i,
                   ldexp(job->d[job->first + i], -member_power(job->size, job->type, 0)) + 0.0);
    if (!isfinite(real_entry(job->type, job->matrix, i)))
        *job->info = SHEAF_INFO_NOT_FINITE;
}

SHARED_INLINE double squared_modulus(sheaf_scalar x)
{
    return x.re * x.re + x.im * x.im;
}

SHARED_INLINE void turn_sign(sheaf_type type, void *column, int32_t n)
{
    double largest = 0;
    FOR_LANES(i, 0, n)
    {
        const double own = squared_modulus(number_at(type, column, i));
        largest = own > largest ? own : largest;
    }
    const double least = LEADING_SHARE * lanes_max(largest);
    int32_t leading = STEP_LANE;
    while (leading < n && squared_modulus(number_at(type, column, leading)) < least)
        leading += STEP_LANES;
    leading = min32(n - 1, (int32_t)-lanes_max(-(double)leading));
    const sheaf_scalar first = number_at(type, column, leading);
    const double length = sqrt(squared_modulus(first)), re = first.re / length, im = -first.im / length;
    AWAIT_LANES();
    FOR_LANES(i, 0, n)
    {
        const sheaf_scalar x = number_at(type, column, i);
        set_number(type, column, i, x.re * re - x.im * im + 0.0,
                   i == leading ? 0 : x.re * im + x.im * re + 0.0);
    }
}

SHARED_INLINE void *column_of(const eigen_job *job, sheaf_type type, int64_t j)
{
    return (char *)job->matrix + j * job->ld * element_size(type);
}

SHARED_INLINE void take_eigen_step(eigen_step step, const eigen_job *job, int32_t i)
{
    const sheaf_type type = job->type;
    switch (step) {
    case JUDGE_SIZE:
        *job->info = isfinite(real_entry(type, job->size, 0)) ? 0 : SHEAF_INFO_NOT_FINITE;
        break;
    case TAKE_DIAGONALS:
        job->d[i] = number_at(type, column_of(job, type, i), i).re;
        job->e[i] = number_at(type, column_of(job, type, i), i + 1).re;
        break;
    case TAKE_LEAF:
        take_leaf_pair(job, i);
        break;
    case SORT_HALVES:
        sort_halves(&job->merge, i);
        break;
    case DEFLATE_NODE:
        deflate_node(&job->merge, i);
        break;
    case LIST_POLE:
        list_pole(&job->merge, i);
        break;
    case TAKE_VALUE:
        job->d[i] = job->merge.pairs[i].value;
        break;
    case WRITE_VALUE:
        write_value(job, i);
        break;
    case LOAD_BAND:
        load_band_column(job, i);
        break;
    case FILL_LEAF:
        fill_leaf_column(job, i);
        break;
    case PLACE_ROOT:
        place_root(&job->merge, i);
        break;
    case REWEIGH_POLE:
        reweigh_pole(&job->merge, i);
        break;
    case RANK_ROOT:
        rank_root(&job->merge, i);
        break;
    case FORM_COLUMN:
        form_column(&job->merge, job->first + i, type, column_of(job, real_type(type), i));
        break;
    case WIDEN:
        FOR_LANES(row, 0, job->ld)
        set_number(type, column_of(job, type, i), row,
                   row < job->n ? real_entry(type, job->vectors, (int64_t)i * job->ld + row) : 0, 0);
        break;
    case TURN_SIGN:
        turn_sign(type, column_of(job, type, i), job->n);
        break;
    }
}

#endif
