/* The peers on the CPU. Routines are found by name, which serves both libraries and all four types. */
#ifndef BENCH_BLAS_H
#define BENCH_BLAS_H

#include "contest.h"

void openblas_set_num_threads(int threads);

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

/* The size that a LAPACK routine asks for in its first element of workspace. */
int work_size_in(sheaf_type type, const void *work);

/* How many members to give a call at a time, so that the next call finds them in the cache. */
int cached_members(const problem *p);

/* The Fortran interface takes everything by address. */
typedef const char *flag;
typedef const int *integer;

#endif
