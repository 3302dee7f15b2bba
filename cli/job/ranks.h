/* The processes that mpirun starts for one job. Rank 0 leads: it alone reads, writes and prints. Without
 * mpirun there is only that one, and these functions have nothing to do.
 *
 * Every exchange starts with a vote, in which a rank may report a failure instead. So a rank that fails just
 * returns to main, whose vote meets the next one of the others. */
#ifndef SHEAF_CLI_RANKS_H
#define SHEAF_CLI_RANKS_H

#include "commands.h"

/* Opens the job's device, and under mpirun its team, if all ranks have the same job. ranks_leave must follow,
 * even after a failure. */
bool ranks_join(job *work);

/* Ends MPI. Returns the leader's exit status. */
int ranks_leave(job *work, int status);

static inline bool ranks_lead(const job *work)
{
    return work->team.rank == 0;
}

/* For the library: the team, or NULL. */
const sheaf_team *ranks_team(const job *work);

/* Whether all is well on every rank. If not, each gets the error of the first that failed. */
bool ranks_agree(job *work, bool is_well);

/* Replaces the values by their sums over the ranks. */
bool ranks_sum(job *work, double *values, int64_t length);

/* Replaces each rank's items by those of all ranks, in their order. They are released with free. */
bool ranks_collect(job *work, void **items, int32_t *count, size_t size);

#endif
