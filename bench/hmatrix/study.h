/* The cases of one mesh, which share its matrix: the Laplace single layer in double. */
#ifndef BENCH_HMATRIX_STUDY_H
#define BENCH_HMATRIX_STUDY_H

#include "../csv.h"
#include "../limit.h"
#include "io/mesh.h"

#include <limits.h>

typedef enum figure { H_BUILD, H_BYTES, H_MULTIPLY, H_SOLVE, BEM, FIGURES } figure;

typedef struct bench {
    testbed bed;
    int builds; /* the runs of all that is slower than a product */
    bool without_peer;
    double read_bandwidth; /* zero until the peer `memory` needs it */
    csv results;
    int failures;
} bench;

typedef struct study {
    char name[sizeof "sphere:13"];
    char source[PATH_MAX]; /* as `sheaf bem` takes it */
    int level;             /* of a sphere, or -1 */
    double tolerance;
    bool wanted[FIGURES];
} study;

/* A result may be off by this many times the tolerance. */
enum { LEEWAY = 10 };

void study_library(bench *s, const study *mesh);
void study_command(bench *s, const study *mesh);

/* Prints a case's line, with the remark. It writes the row only if the result is right. `memory` is that
 * peer's value, or 0. */
void report(bench *s, const study *mesh, figure what, bool right, double value, double memory,
            const char *remark, ...) __attribute__((format(printf, 7, 8)));

/* The relative error of y = A·x on some of the rows, against entries in closed form. */
double error_on_rows(const double *corners, int32_t count, const double *x, const double *y);

#endif
