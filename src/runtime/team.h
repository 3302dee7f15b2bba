/* Steps that the ranks of a team take together. A team that is NULL is this process alone.
 *
 * Every exchange starts with a vote, in which a rank may report a failure instead. So a rank that fails on
 * its own just returns to its public function, whose team_end meets the next vote of the others. */
#ifndef SHEAF_RUNTIME_TEAM_H
#define SHEAF_RUNTIME_TEAM_H

#include "runtime/context.h"
#include <sheaf/team.h>

/* The state of one collective call. */
typedef struct collective {
    sheaf_context *ctx;
    const sheaf_team *team;
    bool over; /* all ranks know of a failure */
} collective;

/* Refuses a team that is not valid. Such a call must return without team_end. */
sheaf_status team_check(sheaf_context *ctx, const char *function, const sheaf_team *team);

/* Fails if another rank has. Call it before any function that runs a collective. */
sheaf_status team_agree(collective *m);
sheaf_status team_sum(collective *m, double *values, int64_t length);
sheaf_status team_gather(collective *m, void *all, const int32_t *starts, size_t element_size);
sheaf_status team_largest(collective *m, double *value);
/* No other exchange may come between these two. */
sheaf_status team_start_broadcast(collective *m, void *data, int64_t bytes);
sheaf_status team_end_broadcast(collective *m);

/* Ends the call: with the status and message of the first rank that has failed, if any. */
sheaf_status team_end(collective *m, sheaf_status status);

/* Runs `work` for each context, as the ranks of a team, and gives rank 0's status. The work must end in
 * team_end. */
typedef sheaf_status rank_work(sheaf_context *ctx, const sheaf_team *team, const void *state);
sheaf_status run_local_team(sheaf_context *const *contexts, int32_t count, const char *function,
                            rank_work *work, const void *state);

#endif
