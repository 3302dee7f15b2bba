/* One case of the direct solver: systems of one pattern, in double and sorted CSC with 32-bit indices. */
#ifndef BENCH_DIRECT_TRIAL_H
#define BENCH_DIRECT_TRIAL_H

#include "../harness/contest.h"

typedef struct direct_case {
    const char *name; /* after "direct/" */
    int side, axes;   /* of the grid; 0 for a folder of files */
    int count;
} direct_case;

/* In host memory. Each system has a column in b and in x. */
typedef struct systems {
    sheaf_sparse a;
    double *b, *x;
    arena *host;
} systems;

/* systems.c */
systems make_systems(arena *host, const direct_case *spec);
/* The largest backward error, or NaN. It then fills x with NaN, so that no contender inherits it. */
double take_error(const systems *s);

/* peers/cpu/suitesparse.c: adds solvers that have analysed the pattern. A run factors and solves all. */
void suitesparse_add_peers(contest *c, const systems *s);

#endif
