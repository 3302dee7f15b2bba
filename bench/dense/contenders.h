/* Sheaf and its peers as contenders on a dense problem. */
#ifndef BENCH_DENSE_CONTENDERS_H
#define BENCH_DENSE_CONTENDERS_H

#include "check.h"

/* Sheaf gets a context of its own. */
contender *contest_add_sheaf(contest *c, const testbed *bed, const problem *p);
contender *contest_add_peer(contest *c, const char *library, const char *routine, contender_call *call,
                            const problem *p, void *state);

/* Adds every peer that the device has for the problem. */
void contest_add_peers(contest *c, testbed *bed, problem *p);

/* Times the contenders by the method of dense batches. */
void contest_run(contest *c, const testbed *bed, const bench_case *spec);

/* Destroys Sheaf's contexts, and takes back the memory of the case. */
void contest_close(contest *c, testbed *bed);

/* 1 and 0 in any type, for libraries that take scalars by address. */
const void *scalar_one(sheaf_type type);
const void *scalar_zero(void);

#endif
