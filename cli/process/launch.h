/* What mpirun, srun or a PMIx launcher tells this process through its environment. */
#ifndef SHEAF_CLI_LAUNCH_H
#define SHEAF_CLI_LAUNCH_H

#include <stdbool.h>

typedef struct launch {
    long rank, count;
    bool is_exact;  /* PMIx gives a process its rank alone, so the count is only a least one */
    char name[320]; /* the same for all ranks, and new in each launch; empty if the launcher gives none */
} launch;

/* Without a launcher, it is rank 0 of exactly 1. */
launch launch_read(void);

static inline bool launch_may_have_others(const launch *told)
{
    return told->count > 1 || !told->is_exact;
}

#endif
