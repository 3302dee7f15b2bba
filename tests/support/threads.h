/* A team whose ranks are threads. */
#ifndef SHEAF_TESTS_THREADS_H
#define SHEAF_TESTS_THREADS_H

#include "support/harness.h"

enum { MOST_RANKS = 8 };

/* `self` is the test with this rank's own context. It may complain, but not assert or skip. */
typedef void rank_function(const test *self, const sheaf_team *team, void *shared);

/* Runs all ranks to their end. If they lose step with each other, that is a complaint, and their exchanges
 * fail rather than hang. */
void run_ranks(const test *self, int count, rank_function *run, void *shared);

#endif
