/* Work that needs scratch matrices for each member. It goes a run of members at a time, so that the workspace
 * stays within its budget. Each member of a run has a slot as large as the run's largest needs. */
#ifndef SHEAF_CALL_RUNS_H
#define SHEAF_CALL_RUNS_H

#include "runtime/context.h"

typedef struct run {
    int64_t first, count;
    view a;       /* those members, with bounds as tight as the host can tell */
    char *memory; /* their slots */
} run;

typedef struct run_steps {
    /* The elements, of a's type, that a member needs if it has at most this size. */
    int64_t (*slot_elements)(const void *job, int64_t rows, int64_t cols);
    sheaf_status (*work_on)(sheaf_context *ctx, const void *job, run r);
} run_steps;

/* Covers the members that `a` does not skip. The workspace is given back. */
sheaf_status in_runs(sheaf_context *ctx, view a, run_steps steps, const void *job);
/* The same with another budget than workspace_budget. */
sheaf_status in_runs_within(sheaf_context *ctx, view a, int64_t budget, run_steps steps, const void *job);

static inline view run_slice(const run *r, view v)
{
    return view_slice(v, r->first, r->count);
}

/* Takes column-major matrices with the shapes and selection of `model` from the front of r->memory. */
view take_slots(run *r, view model);

#endif
