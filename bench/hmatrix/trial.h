/* The cases of one mesh, which share its matrix: the Laplace single layer in double. */
#ifndef BENCH_HMATRIX_TRIAL_H
#define BENCH_HMATRIX_TRIAL_H

#include "../harness/contest.h"

#include <limits.h>

typedef enum quantity { H_BUILD, H_BYTES, H_MULTIPLY, H_SOLVE, BEM, QUANTITIES } quantity;

typedef struct mesh_cases {
    char source[PATH_MAX]; /* as `sheaf bem` takes it */
    int level;             /* of a sphere, or -1 */
    double tolerance;
    const char *names[QUANTITIES]; /* NULL for the cases that were not asked for */
} mesh_cases;

/* A result may be off by this many times the tolerance. */
enum { MAX_ERROR_RATIO = 10 };

/* library.c and command.c time and report their cases. */
void run_library(testbed *bed, const mesh_cases *mesh);
void run_command(testbed *bed, const mesh_cases *mesh);

/* exact.c: the relative error of y = A·x on some of the rows, against entries in closed form. */
double error_on_rows(const double *corners, int32_t count, const double *x, const double *y);

#endif
