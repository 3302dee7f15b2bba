/* A team: the processes that share one problem. mpi.h makes one of a communicator.
 *
 * All ranks of a team make a call together, each with its own context. If it fails on one, it fails on all,
 * with that rank's status and message. */
#ifndef SHEAF_TEAM_H
#define SHEAF_TEAM_H

#include <sheaf/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All ranks call the functions in the same order, on host memory. They return 0, or else the call fails with
 * SHEAF_CALLBACK_FAILED. */
typedef struct sheaf_team {
    size_t size; /* sizeof(sheaf_team) */
    int32_t rank, count;
    /* Replaces the values by their sums over the ranks, with the same bits on each. */
    int (*sum)(void *user, double *values, int64_t length);
    /* Rank r has elements starts[r] to starts[r + 1] - 1 of `all`, and gets the others. */
    int (*gather)(void *user, void *all, const int32_t *starts, size_t element_size);
    void *user;
    /* Rank 0's bytes replace the others'. Work goes on between the two calls, but none that touches `data`.
     * Only the calls of eigen.h need these; they may be NULL otherwise. */
    int (*start_broadcast)(void *user, void *data, size_t bytes);
    int (*end_broadcast)(void *user);
    int64_t reserved[8]; /* zero. mpi.h fills a whole team in, so the struct cannot grow. */
} sheaf_team;

/* Ends a step that each rank took alone, with its own `status`. All get the status and the last error of the
 * first rank that failed, if any. A rank without a context may pass NULL. */
SHEAF_API sheaf_status sheaf_team_agree(sheaf_context *ctx, const sheaf_team *team, sheaf_status status);

#ifdef __cplusplus
}
#endif
#endif
