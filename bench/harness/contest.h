/* The timing loop: contenders take turns on one case, and each keeps its best time. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "testbed.h"

enum { MAX_STAGES = 2, MAX_CONTENDERS = 12, FAULT_SIZE = 256 };

typedef struct contender contender;

/* Returns 0, or the library's own code for a failure. */
typedef int contender_call(const contender *self);

/* Sets the fault, if the result is wrong. */
typedef void contender_check(contender *self);

/* `prepare` runs outside the clock, and may be NULL. */
typedef struct stage {
    contender_call *prepare, *call;
} stage;

struct contender {
    char name[40];                  /* as in a row of results */
    stage stages[MAX_STAGES];       /* a run is these in turn, and its time their sum */
    contender_check *check;         /* may be NULL */
    void (*close)(contender *self); /* after the last check; may be NULL */
    const void *problem;            /* the operands, of the family's own type */
    void *state;                    /* the contender's own */
    sheaf_context *ctx;             /* Sheaf's; NULL for a peer */
    int members;                    /* of the batch, if the time is reported per member; else 0 */

    int runs_done;                             /* with the warm-up */
    double seconds, stage_seconds[MAX_STAGES]; /* of the best run */
    char fault[FAULT_SIZE];                    /* empty, unless it failed */
    char remark[FAULT_SIZE];                   /* printed after the time */
};

typedef struct contest {
    int count;
    contender contenders[MAX_CONTENDERS];
} contest;

/* How a case is timed. Stored results are comparable only while their family's method stays. */
typedef struct method {
    int runs; /* after the warm-up */
    enum { NO_WARM_UP, WARM_UP, WARM_UP_COUNTS_FOR_PEERS } warm_up;
    enum {
        HOST_CLOCK,   /* the thread's own, under --cpu-time */
        DEVICE_CLOCK, /* events on the stream if the operands lie on a GPU, and else the host's clock */
        WALL_CLOCK
    } clock;
    bool drops_slow_peers;
    bool checks_every_run; /* and not just the last */
} method;

static inline contender *contest_add(contest *c, contender who)
{
    c->contenders[c->count] = who;
    return &c->contenders[c->count++];
}

/* Times the contenders, and checks and closes each. One that has a fault gets no further run. */
void take_turns(const testbed *bed, method how, contender *contenders, int count);

/* Contenders compare by this, since a slow peer may get a shorter batch. */
static inline double nanoseconds(const contender *who)
{
    return 1e9 * who->seconds / (who->members ? who->members : 1);
}

/* The fastest peer without a fault, or NULL. */
const contender *best_peer(const contender *contenders, int count);

/* For a call whose time includes its queued work. */
static inline int then_wait(sheaf_context *ctx, sheaf_status status)
{
    return (int)(status == SHEAF_OK ? sheaf_synchronize(ctx) : status);
}

/* Appends to a fault or a remark. */
void append(char text[FAULT_SIZE], const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
