/* Running cases, and reporting them on the terminal and in the CSV file. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "csv.h"
#include "limit.h"
#include "options.h"

typedef struct bench {
    options options;
    testbed bed;
    limits hardware;       /* zero if not measured */
    double read_bandwidth; /* zero until the peer `memory` needs it */
    csv results;
} bench;

/* Returns Sheaf's nanoseconds per matrix, or NaN if it failed. */
double run_case(bench *b, const bench_case *spec);

/* Runs the case, and the sizes between it and the listed one below. Returns whether all is well. */
bool run_cliffs(bench *b, const bench_case *spec);

#endif
