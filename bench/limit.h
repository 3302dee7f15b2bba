/* The hardware's limit for a problem: the larger of its bytes over bandwidth and its flops over peak. */
#ifndef BENCH_LIMIT_H
#define BENCH_LIMIT_H

#include "contest.h"

typedef struct limits {
    double bandwidth;                /* bytes read and written per second */
    double single_peak, double_peak; /* flops per second */
} limits;

limits limits_measure(testbed *bed, int threads);

/* The bytes per second that a GPU reads, or the CPU's threads. It takes back the testbed's operands. */
double limits_measure_reading(testbed *bed, int threads);

double limit_seconds(const limits *hardware, const problem *p);

/* The bytes that a call must read or write. */
double limit_bytes(const problem *p);

#endif
