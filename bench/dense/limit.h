/* The hardware's limit for a problem: the larger of its bytes over bandwidth and its flops over peak. */
#ifndef BENCH_LIMIT_H
#define BENCH_LIMIT_H

#include "../harness/testbed.h"
#include "problem.h"

/* Sets and prints the bandwidth and the peaks of bed->hardware. It takes back the testbed's memory. */
void limits_measure(testbed *bed);

double limit_seconds(const limits *hardware, const problem *p);

/* The bytes that a call must read or write. */
double limit_bytes(const problem *p);

#endif
