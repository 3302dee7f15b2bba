/* The check of a dense result, by the residuals of a sample of its members. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "../harness/contest.h"
#include "problem.h"

/* Each judges what the contender's problem holds, and describes the first fault. */
contender_check check_sheaf;      /* with its info */
contender_check check_peer;       /* the result lies where LAPACK leaves it */
contender_check check_like_sheaf; /* a peer's result lies where Sheaf's does */
contender_check check_svd_with_v; /* a peer leaves V in B, in place of Vᴴ */

#endif
