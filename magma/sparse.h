/* The sparse routines, for any type. Each run_* ends its call, and takes a result as a void *. */
#ifndef SHEAF_MAGMA_SPARSE_H
#define SHEAF_MAGMA_SPARSE_H

#include "call.h"

#include <string.h>

/* The four types' structs differ only in what `val` points to, so one stands for all. */
typedef magma_s_matrix matrix;

static inline matrix untyped(const void *typed)
{
    matrix a;
    memcpy(&a, typed, sizeof a);
    return a;
}

magma_int_t run_csrset(call c, magma_location_t where, magma_int_t m, magma_int_t n, magma_index_t *row,
                       magma_index_t *col, void *val, void *result);
magma_int_t run_csrget(call c, magma_location_t where, matrix a, magma_int_t *m, magma_int_t *n,
                       magma_index_t **row, magma_index_t **col, void *val);
magma_int_t run_mtransfer(call c, matrix a, void *result, magma_location_t from, magma_location_t to);
magma_int_t run_mconvert(call c, matrix a, void *result, magma_storage_t from, magma_storage_t to);
magma_int_t run_mfree(call c, void *a);
magma_int_t run_vinit(call c, void *result, magma_location_t where, magma_int_t rows, magma_int_t cols,
                      sheaf_scalar value);
magma_int_t run_csr_mtx(call c, void *result, const char *path);
magma_int_t run_spmv(call c, sheaf_scalar alpha, matrix a, matrix x, sheaf_scalar beta, matrix y);
magma_int_t run_cuspmm(call c, matrix a, matrix b, void *result);
magma_int_t run_cuspaxpy(call c, const void *alpha, matrix a, const void *beta, matrix b, void *result);

/* What they share. A function that returns a matrix leaves it for `release`, also after a failure. */

static inline bool is_location(magma_location_t where)
{
    return where == Magma_CPU || where == Magma_DEV;
}

/* The context that works on that memory. */
sheaf_context *context_for(call *c, magma_location_t where);

/* A's arrays as Sheaf sees them. A format that is not provided fails the call. */
sheaf_sparse describe(call *c, const matrix *a);
void need_sparse(call *c, const matrix *a, int position);

/* A copy with arrays of its own, each of which a program may free by itself. */
matrix copy_of(call *c, matrix a, magma_location_t where);

/* The same from a result of Sheaf's, which it frees. `like` gives the format, the location and the fields
 * that Sheaf does not know. */
matrix adopt(call *c, sheaf_sparse *made, matrix like);

/* A in the storage_type, blocksize and alignment of `wanted`. */
matrix reformat(call *c, matrix a, matrix wanted);

void release(call *c, matrix *a);

/* Puts `made` in the place of *result, or else releases it, and ends the call. */
magma_int_t deliver(call *c, matrix made, void *result);

#endif
