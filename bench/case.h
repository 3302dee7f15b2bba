/* Benchmark cases: what a name such as dgetrf/32 means, and which cases the built-in list holds. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include <sheaf/sheaf.h>
#include <stdbool.h>

typedef enum operation {
    GEMM,
    TRSM,
    GETRF,
    GETRS,
    SOLVE,
    INVERSE,
    LOGDET,
    POTRF,
    POTRS,
    POSV,
    OPERATIONS
} operation;

/* gemm's dimensions. Every other operation has a matrix of M rows, and only getrf and trsm use N. */
typedef enum dimension { M, N, K, DIMENSIONS } dimension;

typedef enum case_kind {
    UNIFORM, /* dgetrf/32 */
    RAGGED,  /* dgetrf/1..32 */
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

enum { CASE_NAME_SIZE = 64, MAX_LISTED_CASES = 256 };

/* Returns NULL, or what is wrong with the name. */
const char *case_parse(const char *name, bench_case *parsed);
void case_name(const bench_case *c, char name[CASE_NAME_SIZE]);

/* The same case with every dimension equal to n. */
bench_case case_resized(bench_case c, int n);

/* The standard length of the batch. */
int case_count(const bench_case *c, bool on_gpu);

/* Writes the device's built-in cases, and returns their number. */
int case_list(bool on_gpu, bench_case cases[MAX_LISTED_CASES]);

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

static inline bool is_cholesky(operation op)
{
    return op == POTRF || op == POTRS || op == POSV;
}

#endif
