/* Which members of a batch take two stages. Each of those has the whole device in turn, so the more there
 * are, the larger they must be to beat the batched kernels. */
#include "eigen/eigen.h"
#include "spectral/spectrum.h"

/* `count` members take two stages from the order EVEN_ORDER·√count on. */
enum { EVEN_ORDER = 256 };

static int32_t least_large_order(sheaf_context *ctx, const spectrum_task *task)
{
    const view *a = &task->a;
    const int32_t least = ctx->backend->eigen->limits(ctx, a->type).least_order;
    if (a->rows < least || !view_has_host_shapes(a) || !view_has_host_shapes(&task->values) ||
        !view_has_host_shapes(&task->right))
        return REST;
    int64_t count = view_is_ragged(a) ? 0 : a->count;
    for (int64_t i = 0; view_is_ragged(a) && i < a->count; i++)
        count += view_host_shape(a, i).rows >= least;
    return (int32_t)fmin(REST, fmax(least, count > 1 ? EVEN_ORDER * sqrt((double)count) : 0));
}

/* An `end` of REST stands for each member's order. */
static sheaf_status solve_large_members(sheaf_context *ctx, const spectrum_task *task, int32_t least,
                                        int32_t first, int32_t end)
{
    for (int64_t i = 0; i < task->a.count && task->a.rows >= least; i++) {
        const view a = single_member(task->a, i);
        const int32_t count = min32(end, a.rows) - first;
        const eigenproblem p = {{a, a.rows, false, false},
                                first,
                                count,
                                first,
                                task->right.rows > 0,
                                view_block(single_member(task->values, i), 0, 0, count, 1),
                                single_member(task->right, i),
                                task->info + i};
        if (a.rows >= least)
            TRY(solve_large(&(collective){.ctx = ctx}, &p));
    }
    return SHEAF_OK;
}

/* False if there are none. */
static bool keep_small_members(view *a, int32_t least)
{
    if (a->rows < least)
        return true;
    const bool ragged = view_is_ragged(a);
    *a = view_block(view_select(*a, -1, least - 1), 0, 0, least - 1, least - 1);
    return ragged;
}

sheaf_status find_eigenpairs(sheaf_context *ctx, spectrum_task task)
{
    const int32_t least = least_large_order(ctx, &task);
    TRY(solve_large_members(ctx, &task, least, 0, REST));
    return keep_small_members(&task.a, least) ? find_spectrum(ctx, task) : SHEAF_OK;
}

typedef struct ranged_task {
    spectrum_task task;
    int32_t first, count;
} ranged_task;

static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    return rows + (((const ranged_task *)job)->task.right.rows ? rows * cols : 0);
}

/* Small members are solved whole. */
static sheaf_status pick_range(sheaf_context *ctx, const void *job, run r)
{
    const ranged_task *own = job;
    const spectrum_task wanted = spectrum_of_run(own->task, &r);
    spectrum_task whole = wanted;
    if (wanted.right.rows)
        whole.right = take_slots(&r, r.a);
    whole.values = take_slots(&r, view_packed(real_type(r.a.type), NULL, r.a.rows, 1, r.count));
    TRY(find_spectrum(ctx, whole));
    TRY(copy_whole(ctx, view_block(whole.values, own->first, 0, own->count, 1),
                   view_block(wanted.values, 0, 0, own->count, 1)));
    return copy_whole(ctx, view_block(whole.right, 0, own->first, REST, own->count), wanted.right);
}

sheaf_status find_range(sheaf_context *ctx, spectrum_task task, int32_t first, int32_t end)
{
    const int32_t least = least_large_order(ctx, &task);
    ranged_task small = {.task = task, .first = first, .count = end - first};
    if (first == end)
        return zero_counts(ctx, task.info, task.a.count);
    if (keep_small_members(&small.task.a, least)) /* first, since it spoils the others' values */
        TRY(in_runs(ctx, small.task.a, (run_steps){slot_elements, pick_range}, &small));
    return solve_large_members(ctx, &task, least, first, end);
}
