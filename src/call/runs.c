#include "call/runs.h"
#include "backend/transfer.h"

#include <stdlib.h>

/* With sizes on the device only, every member may be the largest. Past this many runs, or where one slot is
 * over the budget, that guess could cost minutes or all memory, so the call waits for the sizes instead. */
enum { MOST_BLIND_RUNS = 64 };

typedef struct plan {
    view a;
    run_steps steps;
    const void *job;
    int64_t budget;
} plan;

static int64_t slot_bytes(const plan *p, int32_t rows, int32_t cols)
{
    return max64(1, p->steps.slot_elements(p->job, rows, cols)) * p->a.element_size;
}

/* The next run at or after `first`. It starts and ends with a member that is not skipped, or has count 0. */
static run next_run(const plan *p, int64_t first)
{
    const view *a = &p->a;
    run r = {.first = first};
    int32_t rows = 0, cols = 0;
    if (!view_is_ragged(a) || !view_has_host_shapes(a)) {
        rows = min32(a->rows, view_bound(a));
        cols = min32(a->cols, view_bound(a));
        /* The runs are about equal, since a short last one would leave the device idle. */
        const int64_t left = a->count - first, most = max64(1, p->budget / slot_bytes(p, rows, cols));
        r.count = left ? divide_up(left, divide_up(left, most)) : 0;
        first = a->count;
    }
    for (int64_t i = first; i < a->count; i++) {
        const member m = view_host_shape(a, i);
        if (m.skipped)
            continue;
        if (!r.count)
            r.first = i;
        else if (i - r.first + 1 > p->budget / slot_bytes(p, max32(rows, m.rows), max32(cols, m.cols)))
            break;
        r.count = i - r.first + 1;
        rows = max32(rows, m.rows);
        cols = max32(cols, m.cols);
    }
    r.a = view_block(run_slice(&r, *a), 0, 0, rows, cols);
    return r;
}

static sheaf_status follow(sheaf_context *ctx, plan p)
{

    int64_t bytes = 0;
    for (run r = next_run(&p, 0); r.count; r = next_run(&p, r.first + r.count))
        bytes = max64(bytes, r.count * slot_bytes(&p, r.a.rows, r.a.cols));
    if (!bytes)
        return SHEAF_OK;

    const workspace_mark top = ctx->top;
    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)bytes, &memory));
    for (run r = next_run(&p, 0); r.count; r = next_run(&p, r.first + r.count)) {
        r.memory = memory;
        TRY(p.steps.work_on(ctx, p.job, r));
    }
    ctx->top = top;
    return SHEAF_OK;
}

sheaf_status fetch_sizes(sheaf_context *ctx, view *a, int32_t *memory)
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

sheaf_status in_runs_within(sheaf_context *ctx, view a, int64_t budget, run_steps steps, const void *job)
{
    if ((int64_t)a.rows * a.cols > (int64_t)1 << 56) /* the bytes of a slot would overflow */
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: a has up to %d rows and %d columns", a.rows,
                    a.cols);
    plan p = {a, steps, job, budget};
    if (view_has_host_shapes(&a) || device_is_capturing(ctx) ||
        a.count <= MOST_BLIND_RUNS * (budget / slot_bytes(&p, a.rows, a.cols)))
        return follow(ctx, p);

    int32_t *sizes = malloc(3 * (size_t)a.count * sizeof *sizes);
    if (!sizes)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    sheaf_status status = fetch_sizes(ctx, &p.a, sizes);
    if (status == SHEAF_OK) {
        p.budget += view_bytes(&p.a) / 4;
        status = follow(ctx, p);
    }
    free(sizes);
    return status;
}

sheaf_status in_runs(sheaf_context *ctx, view a, run_steps steps, const void *job)
{
    return in_runs_within(ctx, a, workspace_budget(ctx, &a), steps, job);
}

view take_slots(run *r, view model)
{
    model.pointers = NULL;
    model.offsets = NULL;
    model.sizes.lds = model.host_sizes.lds = NULL;
    model.row_major = model.conjugated = false;
    model.ld = max32(1, model.rows);
    model.stride = (int64_t)model.rows * model.cols;
    /* Only the block is stored, so the whole matrix would start before its slot. */
    const int64_t before = (model.row + (int64_t)model.col * model.ld) * model.element_size;
    model.values = (char *)((uintptr_t)r->memory - (uintptr_t)before); /* NOLINT(performance-no-int-to-ptr) */
    r->memory += model.count * model.stride * model.element_size;
    return model;
}

view slots_shaped(view room, view model)
{
    model.type = room.type;
    model.element_size = room.element_size;
    return take_slots(&(run){.memory = room.values}, model);
}

/* Copies `counts`, or else repeats `bound`, which goes a word at a time. */
static sheaf_status list_counts(sheaf_context *ctx, int32_t *to, const int32_t *counts, int32_t bound,
                                int64_t count)
{
    if (counts)
        return ctx->backend->copy_bytes(ctx, to, counts, (size_t)count * sizeof *to, ON_DEVICE);
    const pointers_task pairs = {.to = (uintptr_t *)to,
                                 .offset = (uintptr_t)bound << 32 | (uintptr_t)bound,
                                 .count = divide_up(count, 2)};
    return ctx->backend->transfer->set_pointers(ctx, &pairs);
}

sheaf_status list_sizes(sheaf_context *ctx, view a, int32_t *rows, int32_t *cols)
{
    TRY(list_counts(ctx, rows, a.sizes.rows, a.whole_rows, a.count));
    return list_counts(ctx, cols, a.sizes.cols, a.whole_cols, a.count);
}

sheaf_status keep_at_least(sheaf_context *ctx, view more, axis side, view less, axis other_side,
                           int32_t *rows, int32_t *cols)
{
    const shapes_task task = {
        .operands = {more, less, view_packed(SHEAF_I32, rows, 1, 1, more.count),
                     view_packed(SHEAF_I32, cols, 1, 1, more.count)},
        .outputs = {false, false, true, true},
        .rules = {{.operand = 0, .side = side, .other = 1, .other_side = other_side, .at_least = true}},
        .operand_count = 4,
        .rule_count = 1};
    return ctx->backend->check_shapes(ctx, &task);
}

/* A full rank is more than A has without its first row and column. */
sheaf_status keep_deficient(sheaf_context *ctx, view a, const int32_t *ranks, int32_t *rows, int32_t *cols)
{
    const view found = sized(view_packed(a.type, NULL, min32(a.rows, a.cols), 1, a.count), ranks, NULL);
    return keep_at_least(ctx, view_block(a, 1, 1, REST, REST), SHORTER, found, ROWS, rows, cols);
}

/* Members of full rank cost less to pass over than a new start does, up to so many small ones in a row. */
enum { LONGEST_GAP = 32, RANKS_FETCHED = 4096 };

static run stretch_of(view a, int64_t first, int64_t end)
{
    return (run){first, end - first, view_slice(a, first, end - first), NULL};
}

sheaf_status in_deficient_stretches(sheaf_context *ctx, view a, const int32_t *ranks,
                                    sheaf_status (*work_on)(sheaf_context *ctx, const void *job, run r),
                                    const void *job)
{
    const bool ragged = view_is_ragged(&a);
    int32_t fetched[RANKS_FETCHED];
    const int64_t gap = !ragged && view_bound(&a) > SAME_BITS_SIDE ? 0 : LONGEST_GAP;
    int64_t first = 0, end = 0;
    for (int64_t i = 0; i < a.count; i++) {
        if (i % RANKS_FETCHED == 0)
            TRY(fetch_bytes(ctx, fetched, ranks + i,
                            min64(RANKS_FETCHED, a.count - i) * (int64_t)sizeof *ranks));
        const member shape = ragged ? view_host_shape(&a, i) : (member){.rows = a.rows, .cols = a.cols};
        if (fetched[i % RANKS_FETCHED] == min32(shape.rows, shape.cols))
            continue;
        if (first < end && i - end > gap)
            TRY(work_on(ctx, job, stretch_of(a, first, end)));
        if (first == end || i - end > gap)
            first = i;
        end = i + 1;
    }
    return first < end ? work_on(ctx, job, stretch_of(a, first, end)) : SHEAF_OK;
}
