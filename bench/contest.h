/* A contest: Sheaf and its peers take turns on one case, and each keeps its best time. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "check.h"

typedef struct gpu gpu;

/* A library of BLAS and LAPACK, loaded into the program. */
typedef struct blas {
    const char *name;
    void *handle;
} blas;

/* The device under test, and what lasts from case to case. */
typedef struct testbed {
    const char *device; /* as sheaf_create spells it */
    arena operands, host;
    gpu *gpu;           /* if the operands lie on one */
    blas openblas, mkl; /* MKL has no handle unless it was asked for */
    bool on_gpu;
    int runs;
    clockid_t clock;
} testbed;

typedef struct contender contender;

/* Returns 0, or the library's own code for a failure. */
typedef int contender_call(const contender *self);

struct contender {
    char name[40];
    contender_call *call;
    const problem *problem;
    sheaf_context *ctx;     /* Sheaf's; NULL for a peer */
    const void *state;      /* a peer's */
    error_measure *error;   /* a peer's */
    double seconds;         /* the best time, for the whole batch */
    char fault[FAULT_SIZE]; /* empty, unless it failed */
};

enum { MAX_CONTENDERS = 12 };

typedef struct contest {
    bool skips_checks;
    int count;
    contender contenders[MAX_CONTENDERS];
} contest;

/* Gives Sheaf a context of its own, so that the workspace is this case's. contest_close destroys it. */
const contender *contest_add_sheaf(contest *c, const testbed *bed, const problem *p, int threads);
contender *contest_add_peer(contest *c, const char *library, const char *routine, contender_call *call,
                            const problem *p, const void *state);

/* Adds every peer that the device has for the problem. */
void contest_add_peers(contest *c, testbed *bed, problem *p);

/* One round to warm up, then bed->runs timed ones. Each contender's last result is checked. */
void contest_run(contest *c, const testbed *bed);

/* Contenders compare by this, since a slow peer gets a shorter batch. */
static inline double seconds_per_member(const contender *who)
{
    return who->seconds / who->problem->count;
}

/* The fastest peer that gave a right result, or NULL. */
const contender *contest_best_peer(const contest *c);

/* Also takes back the memory of the case. */
void contest_close(contest *c, testbed *bed);

/* 1 and 0 in any type, for libraries that take scalars by address. */
const void *scalar_one(sheaf_type type);
const void *scalar_zero(void);

#endif
