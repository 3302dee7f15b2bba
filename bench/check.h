/* The check of a result, by the residuals of a sample of its members. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "problem.h"

enum { FAULT_SIZE = 256 };

/* Judges the result that the problem holds by a peer's measure or, if that is NULL, as Sheaf's, with its
 * info. Describes the first fault, if there is one. */
bool check_result(const problem *p, error_measure *peer_error, char fault[FAULT_SIZE]);

#endif
