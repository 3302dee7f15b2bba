/* Dense cases: what a name such as dgetrf/32 means, and which cases the built-in list holds. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "../harness/names.h"
#include "operations.h"

typedef enum case_kind {
    UNIFORM, /* dgetrf/32 */
    RAGGED,  /* dgetrf/1..32 */
    LEAVES,  /* dgemv/leaves, ragged with the shapes of an H-matrix's low-rank factors */
    SINGLE,  /* dgetrf/4096:one */
    CALLS    /* dsolve/4:call, one call per matrix */
} case_kind;

typedef struct bench_case {
    sheaf_type type;
    operation op;
    case_kind kind;
    int size[DIMENSIONS]; /* upper bounds, if ragged */
    int smallest;         /* the lower bound, if ragged */
} bench_case;

/* Above this, an eigenproblem is too slow for LAPACK as the judge, and for Jacobi's and the QR iteration as
 * peers. */
enum { LARGE_ORDER = 1024 };

/* Streams of random numbers, after one for each operand. Each dimension has one for its sizes. */
enum { ENTRY_STREAM = ROLES, SIZE_STREAM, COLUMN_STREAM = SIZE_STREAM + DIMENSIONS, SAMPLE_STREAM };

/* Returns NULL, or what is wrong with the name. */
const char *case_parse(const char *name, bench_case *parsed);
void case_name(const bench_case *c, char name[CASE_NAME_SIZE]);

/* The same case with every dimension equal to n. */
bench_case case_resized(bench_case c, int n);

/* The length of a side in member i, and its upper bound in the batch. */
int case_side(const bench_case *c, dimension side, int i);
int case_bound(const bench_case *c, dimension side);

/* The standard length of the batch. */
int case_count(const bench_case *c, bool on_gpu);

/* The device's built-in cases. */
name_list case_list(bool on_gpu);

/* The type's letter in BLAS. */
static inline char type_letter(sheaf_type type)
{
    return "sdcz"[type - SHEAF_F32];
}

static inline bool is_complex(sheaf_type type)
{
    return type == SHEAF_C64 || type == SHEAF_C128;
}

static inline bool is_single(sheaf_type type)
{
    return type == SHEAF_F32 || type == SHEAF_C64;
}

static inline bool is_ragged(const bench_case *c)
{
    return c->kind == RAGGED || c->kind == LEAVES;
}

#endif
