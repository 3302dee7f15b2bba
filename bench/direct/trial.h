/* One case of the direct solver: systems of one pattern, in double and sorted CSC with 32-bit indices. */
#ifndef BENCH_DIRECT_TRIAL_H
#define BENCH_DIRECT_TRIAL_H

#include "../contest.h"
#include "../csv.h"

typedef struct direct_case {
    const char *name; /* after "direct/" */
    int side, axes;   /* of the grid; 0 for a folder of files */
    int64_t count;
} direct_case;

/* In host memory. Each system has a column in b and in x. */
typedef struct systems {
    sheaf_sparse a;
    double *b, *x;
} systems;

/* systems.c */
bool find_case(const char *word, direct_case *found);
systems make_systems(arena *host, const direct_case *wanted);
/* The largest backward error, or NaN. It then spoils x. */
double take_error(const systems *s, arena *host);

/* trial.c: prints the case's lines, and writes its rows if Sheaf's result is right, which it returns. */
bool run_trial(testbed *bed, const direct_case *wanted, bool with_peers, const csv *results);

/* peers.c: a solver that has analysed the pattern. `run` factors and solves every system. */
typedef struct peer {
    const char *name, *variant;
    void *state;
    bool (*run)(void *state, const systems *s);
    void (*close)(void *state);
} peer;

enum { MOST_PEERS = 2 };

/* Returns how many there are. */
int open_peers(const systems *s, arena *host, peer peers[MOST_PEERS]);

#endif
