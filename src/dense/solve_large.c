/* Solves whose factors outgrow the fused kernel. They are factored in the workspace, a run of members at a
 * time, each member of a run in a slot as large as the run's largest. */
#include "dense/blocked.h"

#include <stdlib.h>

/* With sizes on the device only, every member may be the largest. Past this many runs, or where one slot is
 * over the budget, that guess could cost minutes or all memory, so the call waits for the sizes instead. */
enum { MOST_BLIND_RUNS = 64 };

typedef struct run {
    int64_t first, count;
    int32_t side;
} run;

static int64_t slot_bytes(const view *a, int32_t side)
{
    return (int64_t)side * ((int64_t)side * a->element_size + (int64_t)sizeof(int32_t));
}

/* The next run at or after `first`. It starts and ends with a member that is not skipped, or has count 0. */
static run next_run(const view *a, int64_t first, int64_t budget)
{
    run r = {0};
    for (int64_t i = first; i < a->count; i++) {
        int32_t side = view_bound(a);
        if (view_has_host_shapes(a)) {
            const member m = view_host_shape(a, i);
            if (m.skipped)
                continue;
            side = max32(r.side, max32(m.rows, m.cols));
        }
        if (!r.count)
            r.first = i;
        else if (i - r.first + 1 > budget / max64(1, slot_bytes(a, side)))
            break;
        r.count = i - r.first + 1;
        r.side = side;
    }
    return r;
}

/* A view with a's shapes, whose blocks lie in `memory`, in slots of side × side. */
static view slots_like(view a, char *memory, int32_t side)
{
    a.pointers = NULL;
    a.offsets = NULL;
    a.sizes.lds = a.host_sizes.lds = NULL;
    a.row_major = a.conjugated = false;
    a.ld = side;
    a.stride = (int64_t)side * side;
    /* Only the block is stored, so the whole matrix would start before its slot. */
    const int64_t before = (a.row + (int64_t)a.col * side) * a.element_size;
    a.values = (char *)((uintptr_t)memory - (uintptr_t)before); /* NOLINT(performance-no-int-to-ptr) */
    return a;
}

static solve_task slice_task(solve_task task, run r)
{
    if (task.goal == GOAL_DETERMINANT) {
        task.sign = (char *)task.sign + r.first * task.a.element_size;
        task.log_abs = (char *)task.log_abs + r.first * element_size(real_type(task.a.type));
    } else
        task.x = view_slice(task.x, r.first, r.count);
    task.a = view_block(view_slice(task.a, r.first, r.count), 0, 0, r.side, r.side);
    task.report.info += r.first;
    return task;
}

static sheaf_status solve_run(sheaf_context *ctx, solve_task task, char *memory, int32_t side)
{
    const backend *table = ctx->backend;
    const int64_t count = task.a.count;
    const view factors = slots_like(task.a, memory, side);
    const view pivots =
        view_packed(SHEAF_I32, memory + count * factors.stride * factors.element_size, side, 1, count);

    TRY(table->copy(ctx, &task.a, &factors, false));
    if (task.positive) {
        TRY(blocked_potrf(ctx, (potrf_task){factors, task.report}));
        TRY(substitute_cholesky(ctx, factors, task.x));
    } else {
        TRY(blocked_getrf(
            ctx, (getrf_task){.a = factors, .pivots = pivots, .pivoting = true, .report = task.report}));
        if (task.goal == GOAL_INVERSE)
            TRY(table->copy(ctx, &factors, &task.x, true));
        if (task.goal != GOAL_DETERMINANT)
            TRY(substitute_lu(ctx, SHEAF_NO_TRANS, factors, &pivots, task.x));
    }
    return table->conclude(ctx, &(conclude_task){task, factors, pivots});
}

static sheaf_status solve_runs(sheaf_context *ctx, solve_task task)
{
    const view *a = &task.a;
    const int64_t budget = workspace_budget(ctx, a);
    int64_t bytes = 0;
    for (run r = next_run(a, 0, budget); r.count; r = next_run(a, r.first + r.count, budget))
        bytes = max64(bytes, r.count * slot_bytes(a, r.side));
    if (!bytes)
        return SHEAF_OK;

    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)bytes, &memory));
    for (run r = next_run(a, 0, budget); r.count; r = next_run(a, r.first + r.count, budget))
        TRY(solve_run(ctx, slice_task(task, r), memory, r.side));
    return SHEAF_OK;
}

static sheaf_status fetch_sizes(sheaf_context *ctx, view *a, int32_t *memory)
{
    const int32_t *const from[] = {a->sizes.rows, a->sizes.cols, a->sizes.lds};
    const int32_t **const to[] = {&a->host_sizes.rows, &a->host_sizes.cols, &a->host_sizes.lds};
    for (int k = 0; k < 3; k++, memory += a->count)
        if (from[k]) {
            TRY(ctx->backend->copy_bytes(ctx, memory, from[k], (size_t)a->count * sizeof *memory, TO_HOST));
            *to[k] = memory;
        }
    return SHEAF_OK;
}

static sheaf_status solve_large(sheaf_context *ctx, solve_task task)
{
    if (view_bound(&task.a) > 1 << 28) /* the bytes of a slot would overflow */
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: a has up to %d rows", view_bound(&task.a));
    if (view_has_host_shapes(&task.a) || device_is_capturing(ctx) ||
        task.a.count <=
            MOST_BLIND_RUNS * (workspace_budget(ctx, &task.a) / slot_bytes(&task.a, view_bound(&task.a))))
        return solve_runs(ctx, task);

    int32_t *sizes = malloc(3 * (size_t)task.a.count * sizeof *sizes);
    if (!sizes)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    sheaf_status status = fetch_sizes(ctx, &task.a, sizes);
    if (status == SHEAF_OK)
        status = solve_runs(ctx, task);
    free(sizes);
    return status;
}

sheaf_status blocked_solve(sheaf_context *ctx, solve_task task)
{
    const int32_t limit = ctx->backend->limits(ctx, task.a.type).solve;
    if (view_bound(&task.a) <= limit)
        return ctx->backend->solve(ctx, &task);

    if (view_is_ragged(&task.a) || view_is_ragged(&task.x)) {
        solve_task small = task;
        small.a = view_select(task.a, -1, limit);
        TRY(ctx->backend->solve(ctx, &small));
        task.a = view_select(task.a, limit, REST);
    } else
        TRY(zero_counts(ctx, task.report.info, task.a.count));
    task.report.continued = true;
    return solve_large(ctx, task);
}
