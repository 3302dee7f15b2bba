/* The check of a result, by the residuals of a sample of its members. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "problem.h"

enum { FAULT_SIZE = 256 };

/* Judges what the problem holds as the result of `op`, and with `has_info` its info too. Describes the first
 * fault, if there is one. */
bool check_result(const problem *p, operation op, bool has_info, char fault[FAULT_SIZE]);

#endif
