/* The hardware's limit for a problem: the larger of its bytes over bandwidth and its flops over peak. */
#ifndef BENCH_LIMIT_H
#define BENCH_LIMIT_H

#include "contest.h"

typedef struct limits {
    double bandwidth;                /* bytes read and written per second */
    double single_peak, double_peak; /* flops per second */
} limits;

limits limits_measure(testbed *bed, int threads);

double limit_seconds(const limits *hardware, const problem *p);

#endif
