/* The dense peers on the CPU. Routines are found by name, which serves both libraries and all four types. */
#ifndef BENCH_BLAS_H
#define BENCH_BLAS_H

#include "../../dense/contenders.h"

/* The OpenBLAS that the program is linked with. */
blas blas_open_linked(void);
/* MKL's single dynamic library, set to one thread and 32-bit integers. */
blas mkl_open(const char *path);

/* Sets the function pointer at `routine` to the symbol prefix + the type's letter + name. */
void blas_find(const blas *library, const char *prefix, sheaf_type type, const char *name, void *routine);

/* Loops that call the library once per member. */
void blas_add_loops(contest *c, const blas *library, const problem *p);
void lapack_add_qr_loops(contest *c, const blas *library, const problem *p);
void lapack_add_spectral_loops(contest *c, const blas *library, const problem *p);
/* MKL's batch and compact calls. */
void mkl_add_batches(contest *c, const blas *library, problem *p);
void mkl_add_compact(contest *c, const blas *library, problem *p);

/* A call on member i, which returns LAPACK's info. */
typedef int member_call(const void *state, const problem *p, int i);

/* Sets *work and *size, which lie in the call's state, to the most workspace that it asks for on any member.
 * *size does not shrink. */
void give_workspace(const problem *p, member_call *call, const void *state, void **work, int *size);

/* How many members to give a call at a time, so that the next call finds them in the cache. */
int cached_members(const problem *p);

/* The Fortran interface takes everything by address. */
typedef const char *flag;
typedef const int *integer;

#endif
