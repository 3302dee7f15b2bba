/* The operands of one case, in the memory where the call finds them.
 *
 * A member's input is a function of its index alone. So a check can make it again on the host, and problems
 * of different layouts hold the same matrices. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "../harness/support.h"
#include "case.h"

typedef struct layout {
    sheaf_order order;
    bool padded;         /* ragged members lie in matrices of the largest size */
    bool full_vectors;   /* an SVD's U and V have room for whole bases */
    bool has_host_sizes; /* the descriptors carry host copies of the sizes */
} layout;

typedef struct operand {
    sheaf_batch batch;
    const int *rows, *cols; /* each member's true size on the host, or NULL for the batch's */
    const int64_t *offsets; /* on the host, in elements, unless members have equal room */
    size_t element_bytes, bytes;
    char *values, *original; /* what the call uses, and what that is restored from; NULL if unused */
    void **pointers;         /* see problem_pointers */
} operand;

typedef struct problem {
    bench_case spec;
    layout layout;
    int count;
    int period; /* members this far apart are equal */
    arena *device, *host;
    const int *sizes[SIDES], *device_sizes[SIDES]; /* of each member, where they differ */
    const char *entries;                           /* the random numbers that inputs are cut from */
    operand operands[ROLES];
} problem;

/* The problem lives until its arenas are rewound. If the call takes factors, A holds its own. */
problem *problem_create(const bench_case *spec, int count, layout how, arena *device, arena *host);

/* Restores the inputs and fills the outputs with NaN, so that no call inherits a result. Waits. */
void problem_restore(const problem *p);

/* An array of pointers to the members, beside the values. It is made on first use. */
void **problem_pointers(problem *p, role r);

/* Writes what member i of an operand starts as, laid out as on the device. */
void problem_generate(const problem *p, role r, int i, char *to);

/* Sheaf's call for the problem. */
sheaf_status problem_run(sheaf_context *ctx, const problem *p);

/* Member i's true size. */
static inline int problem_size(const problem *p, dimension d, int i)
{
    return p->sizes[d] ? p->sizes[d][i] : d < DIMENSIONS ? p->spec.size[d] : case_bound(&p->spec, d);
}

/* In elements. i may be the count. */
static inline int64_t member_offset(const operand *x, int i)
{
    return x->offsets ? x->offsets[i] : i * x->batch.rows * x->batch.cols;
}

static inline void *member(const problem *p, role r, int i)
{
    const operand *x = &p->operands[r];
    return x->values + member_offset(x, i) * x->element_bytes;
}

/* What the padding of a square A has on its diagonal: it stays regular, and its own spectrum comes first. */
static inline double padding_diagonal(const problem *p)
{
    return is_eigenproblem(p->spec.op) ? p->spec.size[M] : is_spectral(p->spec.op) ? 0 : 1;
}

/* gels works in one column that holds first b, then x: the longer of B and C. */
static inline role gels_operand(const problem *p, int i)
{
    return problem_size(p, M, i) >= problem_size(p, N, i) ? B : C;
}

/* A member's true size, and the distances in elements between its rows and between its columns. */
typedef struct member_shape {
    int64_t rows, cols, row_step, col_step;
} member_shape;

member_shape shape_of(const operand *x, int i);

#endif
