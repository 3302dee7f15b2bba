/* The inside of a sheaf_direct, and the solver's steps. Those that take a sheaf_direct run between
 * context_enter and context_leave. */
#ifndef SHEAF_DIRECT_DIRECT_H
#define SHEAF_DIRECT_DIRECT_H

#include "call/call.h"
#include "direct/analysis.h"

#include <float.h>
#include <pthread.h>

typedef enum front_size { PIVOTS, UPDATES, SIDE, FRONT_SIZES } front_size;
/* BELOW is the part of `lower` under the pivots. HEAD and TAIL are the pivots' and the updates' rows in a
 * vector for the sweeps. */
typedef enum front_part { LOWER, BELOW, UPPER, UPDATE, SWAPS, HEAD, TAIL, FRONT_PARTS } front_part;

/* The fronts that go to the dense kernels, as ragged batches. */
typedef struct dense_fronts {
    int32_t *sizes[FRONT_SIZES];
    int64_t *offsets[FRONT_PARTS];
} dense_fronts;

/* A stage, whose jobs are those of its wave from `first_job` on. */
typedef struct level_step {
    stage stage;
    int64_t first_job;
    int64_t first_dense; /* among the dense fronts, or -1 if one kernel does all */
    int32_t bounds[FRONT_SIZES];
} level_step;

typedef struct step_list {
    level_step *at;
    int64_t count;
} step_list;

typedef struct wave_plan {
    wave wave;
    /* On the host. */
    group *groups;
    strip *strips;
    dense_fronts host_dense;
    step_list factor_steps, sweep_steps; /* from the leaves to the roots */
    /* On the device. */
    front_job *jobs;
    dense_fronts dense;

    int64_t job_count, dense_count, factor_cells, update_cells;
} wave_plan;

/* How hard to look for a null vector. */
typedef enum suspicion {
    UNSUSPECTED,
    ROUTINE,       /* one solve for a random vector may clear it */
    HUGE_SOLUTION, /* beside its right side */
    SMALL_PIVOT,
    SEARCHED
} suspicion;

/* What is known of a system since its last factorization. */
typedef struct verdict {
    sheaf_direct_outcome outcome;
    suspicion suspicion;
    bool doubted;    /* it failed in a way that another analysis may mend */
    bool reexamined; /* that has been tried */
} verdict;

struct sheaf_direct {
    pool memory;
    sheaf_context *ctx;
    sheaf_direct_options options;
    int64_t count;
    analysis *patterns; /* whose tables point into the device */
    sheaf_type type;
    direct_limits limits;

    int64_t systems, wave_count;
    wave_plan *waves;
    void *tables, *numbers; /* the two blocks of device memory */
    int64_t table_bytes;
    /* One for each system, and a last one that is not zero while the verdicts hold. It lies on the device,
     * since a graph may factor without the host's knowledge. */
    tally *tallies;
    bool factored;
    bool trusted; /* the last examination has found no system singular */
    verdict *verdicts;

    /* For threads that take whole waves. */
    sheaf_context *workers;
    int worker_count;
    pthread_mutex_t turn; /* theirs at `ctx`. The caller may hold the lock of `omp critical`. */

    /* The next of those that hold systems which got analyses of their own. */
    sheaf_direct *rescue;
    bool is_rescue;
};

typedef struct label {
    char text[32];
} label;

/* analyse.c: the name of pattern p in messages. */
label label_of(int64_t p);

/* Completes the tasks, analyses and plans. Pattern p has one system, and is the caller's member
 * members[p], unless that is NULL. After a failure *direct may still have to be destroyed. */
sheaf_status create_direct(const call *c, analysis_task *tasks, int64_t count, const int64_t *members,
                           const sheaf_direct_options *options, sheaf_direct **direct);

/* plan.c: makes the waves, and sends the tables. */
sheaf_status plan_work(const call *c, const int64_t *members, sheaf_direct *direct);

/* levels.c: sets a wave's jobs, dense fronts and steps, all on the host. False for lack of memory. */
bool plan_levels(pool *draft, sheaf_direct *direct, wave_plan *plan);

/* tables.c */
sheaf_status send_tables(const call *c, pool *draft, sheaf_direct *direct);
sheaf_status fetch_tables(const call *c, pool *host, const analysis *pattern, pattern_tables *tables);

/* handle.c */
sheaf_status begin_direct(call *c, sheaf_context *ctx, const char *function, const sheaf_direct *direct);
void release_direct(sheaf_direct *direct);
sheaf_status lack_host_memory(const call *c);
/* Adds an operand that has a member for each system. */
sheaf_status add_operand(call *c, const sheaf_direct *direct, const char *name, const sheaf_batch *batch,
                         usage use);
/* Refuses device memory that the host would grant, but could not provide. */
sheaf_status check_room(const call *c, const char *what, double bytes);
sheaf_status take_workspace(const call *c, double bytes, void **memory);
sheaf_status allocate_numbers(const call *c, sheaf_direct *direct);

/* waves.c: `work` may run in several threads, and must use its call's context. Its workspace is given back.
 */
typedef sheaf_status wave_work(const call *c, const wave_plan *plan, const void *state);
sheaf_status for_each_wave(const call *c, sheaf_direct *direct, wave_work *work, const void *state);
/* Threads take the waves of up to this wave_size whole. It is 0 where they take none. */
double largest_shared_wave(const sheaf_direct *direct);
void dismiss_workers(sheaf_direct *direct);

/* large.c: the steps of fronts that go to the dense kernels. */
sheaf_status factor_large(sheaf_context *ctx, const wave_plan *plan, const level_step *fronts,
                          fronts_task task);
sheaf_status sweep_large(sheaf_context *ctx, const wave_plan *plan, const level_step *fronts,
                         sweep_task task);

/* factor.c */
double factoring_bytes(const wave_plan *plan);
sheaf_status factor_systems(const call *c, sheaf_direct *direct, const view *values);

/* examine.c: brings the verdicts up to date. */
sheaf_status examine_factors(const call *c, sheaf_direct *direct);

/* rescue.c: analyses, factors and examines the doubted systems one by one, where that changes their pivots
 * or scales. *made is NULL if there are none. */
sheaf_status rescue_systems(const call *c, sheaf_direct *direct, sheaf_direct **made);

static inline stage stage_of(const wave_plan *plan, const level_step *fronts)
{
    stage own = fronts->stage;
    own.jobs = plan->jobs + fronts->first_job;
    return own;
}

static inline double wave_size(const wave_plan *plan)
{
    return (double)plan->factor_cells * plan->wave.width;
}

static inline double epsilon_of(sheaf_type type)
{
    return real_type(type) == SHEAF_F32 ? FLT_EPSILON : DBL_EPSILON;
}

static inline int64_t cell_bytes(const wave *w)
{
    return (int64_t)w->width * element_size(w->type);
}

#endif
