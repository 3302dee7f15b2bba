/* The bytes per second that a GPU moves, or the threads of bed->ctx on the CPU. Each measurement takes back
 * the testbed's operands, so it comes before a case makes its own. */
#ifndef BENCH_BANDWIDTH_H
#define BENCH_BANDWIDTH_H

#include "testbed.h"

/* Read and written. */
double measure_bandwidth(testbed *bed);

/* Read alone. It is measured and printed on first use. */
double read_bandwidth(testbed *bed);

#endif
