/* Work that needs scratch matrices for each member. It goes a run of members at a time, so that the workspace
 * stays within its budget. Each member of a run has a slot as large as the run's largest needs. */
#ifndef SHEAF_CALL_RUNS_H
#define SHEAF_CALL_RUNS_H

#include "backend/shapes.h"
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

/* Gives `a` the host's copy of its sizes, in `memory`, which has three numbers for each member. It waits. */
sheaf_status fetch_sizes(sheaf_context *ctx, view *a, int32_t *memory);

static inline view run_slice(const run *r, view v)
{
    return view_slice(v, r->first, r->count);
}

/* Takes column-major matrices with the shapes and selection of `model` from the front of r->memory. */
view take_slots(run *r, view model);

/* Matrices with the shapes of `model`, in the slots of `room`. */
view slots_shaped(view room, view model);

/* A second pass for some members only. It lists the sizes on the device, and sets the others' to 0, so that
 * kernels pass over them. */

static inline view sized(view v, const int32_t *rows, const int32_t *cols)
{
    v.sizes = (size_arrays){rows, cols, NULL};
    v.host_sizes = (size_arrays){0};
    return v;
}

static inline view unless_empty(view v)
{
    return view_select(v, 0, REST);
}

/* Each list needs 8 bytes for each member, and is aligned so. */
sheaf_status list_sizes(sheaf_context *ctx, view a, int32_t *rows, int32_t *cols);
/* Keeps the members in which the side of `more` is at least that of `less`. */
sheaf_status keep_at_least(sheaf_context *ctx, view more, axis side, view less, axis other_side,
                           int32_t *rows, int32_t *cols);
/* Keeps those whose rank is not full, unless `a` skips them. */
sheaf_status keep_deficient(sheaf_context *ctx, view a, const int32_t *ranks, int32_t *rows, int32_t *cols);

/* Whether the host can tell those members without waiting. */
static inline bool host_sees_ranks(const sheaf_context *ctx, const view *a)
{
    return !ctx->backend->wait && view_has_host_shapes(a);
}

/* Then this covers them, and few others: none if they are large and of one size. The runs have no slots. */
sheaf_status in_deficient_stretches(sheaf_context *ctx, view a, const int32_t *ranks,
                                    sheaf_status (*work_on)(sheaf_context *ctx, const void *job, run r),
                                    const void *job);

#endif
