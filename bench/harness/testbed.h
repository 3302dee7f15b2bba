/* The device under test, what lasts from case to case, and the families of cases that run on it. */
#ifndef BENCH_TESTBED_H
#define BENCH_TESTBED_H

#include "names.h"
#include "options.h"
#include "support.h"

#include <stdio.h>

typedef struct gpu gpu;

/* A library of BLAS and LAPACK, loaded into the program. */
typedef struct blas {
    const char *name;
    void *handle;
} blas;

/* Each is zero until a case needs it. */
typedef struct limits {
    double bandwidth;                /* bytes read and written per second */
    double read_bandwidth;           /* bytes read per second */
    double single_peak, double_peak; /* flops per second */
} limits;

typedef struct testbed {
    options options;
    name_list cases;
    sheaf_context *ctx; /* on the device, with the threads of the case that runs */
    bool on_gpu;
    arena operands, host;
    gpu *gpu; /* if the operands lie on one */
    blas mkl; /* has no handle unless it was asked for */
    limits hardware;
    FILE *csv;
    const char *running; /* the case's name */
    int runs, failures;
} testbed;

typedef struct family {
    const char *prefixes[8]; /* of the words that it takes */
    /* Adds the cases that the word stands for to bed->cases, or quits if there are none. */
    void (*select)(testbed *bed, const char *word);
    /* Times and reports one of those. `name` lies in bed->cases. */
    void (*run)(testbed *bed, const char *name);
    int runs;                /* by default */
    bool all_threads_on_gpu; /* by default, and else one host thread */
} family;

extern const family dense_family, magma_family, sparse_family, direct_family, hmatrix_family;

/* Expects the options, ctx and on_gpu. Opens the rest, and prints the device. */
void testbed_open(testbed *bed);
void testbed_close(testbed *bed);

/* Runs the case with its family's defaults, and takes back its memory. */
void testbed_run(testbed *bed, const family *kind, const char *name);

/* A new context like bed->ctx, so that its workspace is one case's alone. */
sheaf_context *testbed_context(const testbed *bed);

/* A batch of columns of doubles among the operands, copied from the host. */
sheaf_batch testbed_columns(testbed *bed, const double *from, int64_t rows, int64_t count);

#endif
