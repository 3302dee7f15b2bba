/* The multifrontal factorization, wave by wave and level by level. */
#include "direct/direct.h"
#include "sparse/sparse.h"

#include <inttypes.h>

static double update_bytes(const wave_plan *plan)
{
    return (double)plan->update_cells * (double)cell_bytes(&plan->wave);
}

double factoring_bytes(const wave_plan *plan)
{
    const int64_t integers = plan->dense_count ? plan->wave.rows + plan->dense_count : 0;
    return update_bytes(plan) + (double)integers * sizeof(int32_t);
}

static sheaf_status factor_wave(const call *c, const wave_plan *plan, const void *values)
{
    sheaf_context *ctx = c->ctx;
    fronts_task task = {.wave = plan->wave};
    TRY(take_workspace(c, factoring_bytes(plan), &task.updates));
    if (plan->dense_count) {
        task.pivots = (int32_t *)((char *)task.updates + (size_t)update_bytes(plan));
        task.info = task.pivots + plan->wave.rows;
    }
    TRY(ctx->backend->direct->load(ctx, &(load_task){.wave = plan->wave, .values = *(const view *)values}));
    for (const level_step *s = plan->factor_steps.at; s < plan->factor_steps.at + plan->factor_steps.count;
         s++) {
        task.stage = stage_of(plan, s);
        TRY(s->first_dense < 0 ? ctx->backend->direct->factor(ctx, &task) : factor_large(ctx, plan, s, task));
    }
    return SHEAF_OK;
}

sheaf_status factor_systems(const call *c, sheaf_direct *direct, const view *values)
{
    sheaf_context *ctx = c->ctx;
    if (!direct->numbers)
        TRY(allocate_numbers(c, direct));
    direct->factored = false;
    TRY(ctx->backend->zero_bytes(ctx, direct->tallies, (size_t)(direct->systems + 1) * sizeof(tally)));
    TRY(for_each_wave(c, direct, factor_wave, values));
    direct->factored = true;
    return SHEAF_OK;
}

typedef struct request {
    const call *c;
    sheaf_direct *direct;
} request;

static sheaf_status run_factor(sheaf_context *ctx, const view *operands, const void *options)
{
    (void)ctx;
    const request *r = options;
    return factor_systems(r->c, r->direct, operands);
}

/* Sizes that lie on the device only are left to the kernel. */
static sheaf_status check_lengths(const call *c, const sheaf_direct *direct)
{
    const view *values = c->operands;
    int64_t first = 0;
    for (const analysis *p = direct->patterns; p < direct->patterns + direct->count; p++) {
        const int64_t due = p->tables.slot_count;
        const int64_t count = view_is_ragged(values) ? p->summary.systems : min64(1, p->summary.systems);
        for (int64_t i = first; i < first + count && view_has_host_shapes(values); i++) {
            const member m = view_host_shape(values, i);
            if (m.rows != due || (due && m.cols != 1))
                return refuse(c, "values: member %" PRId64 " is %d×%d, but must be a column of %" PRId64, i,
                              m.rows, m.cols, due);
        }
        first += p->summary.systems;
    }
    return SHEAF_OK;
}

static sheaf_status factor_batch(call *c, sheaf_direct *direct, const sheaf_batch *values)
{
    TRY(add_operand(c, direct, "values", values, READ));
    TRY(check_lengths(c, direct));
    const sheaf_status status = call_run(c, run_factor, &(request){c, direct});
    direct->factored &= status == SHEAF_OK || status == SHEAF_BAD_ARGUMENT;
    return status;
}

sheaf_status sheaf_direct_refactor(sheaf_context *ctx, sheaf_direct *direct, const sheaf_batch *values)
{
    HOLD_CONTEXT(ctx);
    call c;
    TRY(begin_direct(&c, ctx, __func__, direct));
    return factor_batch(&c, direct, values);
}

static sheaf_status check_like_analysed(const call *c, const sheaf_direct *direct,
                                        const sheaf_sparse *systems)
{
    if (direct->count && !systems)
        return refuse(c, "systems is NULL");
    for (int64_t p = 0; p < direct->count; p++) {
        const sheaf_sparse *a = &systems[p];
        const analysis *analysed = &direct->patterns[p];
        const label name = label_of(p);
        TRY(check_descriptor(c, name.text, a));
        if (a->type != direct->type || a->rows != analysed->summary.rows ||
            a->count != analysed->summary.systems || a->entries != analysed->tables.slot_count)
            return refuse(c, "%s differs from the analysed one in its type, rows, entries or count",
                          name.text);
        TRY(check_arrays(c, name.text, a, true));
    }
    return SHEAF_OK;
}

/* The values of all descriptors, as one batch. If any lie on the device, `copy` gets those that do not, and
 * the batch's arrays. */
static sheaf_status gather_values(const call *c, pool *work, const sheaf_direct *direct,
                                  const sheaf_sparse *systems, void **copy, sheaf_batch *values)
{
    sheaf_context *ctx = c->ctx;
    const int64_t count = direct->systems, size = element_size(direct->type);
    void **pointers = TAKE(work, count, void *);
    int32_t *lengths = TAKE(work, count, int32_t);
    if (work->failed)
        return lack_host_memory(c);
    bool on_device = false;
    int64_t host_bytes = 0, longest = 0;
    for (const sheaf_sparse *a = systems; a < systems + direct->count; a++) {
        on_device |= a->memory == SHEAF_DEVICE && ctx->backend->upload;
        host_bytes += a->memory == SHEAF_HOST ? a->count * a->entries * size : 0;
        longest = max64(longest, a->entries);
    }
    host_bytes = divide_up(host_bytes, sizeof *pointers) * (int64_t)sizeof *pointers;
    if (on_device)
        TRY(device_allocate(ctx, (size_t)host_bytes + (size_t)count * (sizeof *pointers + sizeof *lengths),
                            copy));
    char *next = *copy;
    int64_t i = 0;
    for (const sheaf_sparse *a = systems; a < systems + direct->count; a++)
        for (int64_t k = 0; k < a->count; k++, i++) {
            lengths[i] = (int32_t)a->entries;
            pointers[i] = a->entries ? (char *)a->values + k * a->stride * size : NULL;
            if (on_device && a->memory == SHEAF_HOST) {
                TRY(send_bytes(ctx, next, pointers[i], a->entries * size));
                pointers[i] = next;
                next += a->entries * size;
            }
        }
    *values = sheaf_batch_ragged(direct->type, pointers, lengths, NULL, longest, 1, count);
    if (!on_device)
        return SHEAF_OK;
    void **device_pointers = (void **)((char *)*copy + host_bytes);
    values->memory = SHEAF_DEVICE;
    values->host_row_counts = lengths;
    values->pointers = device_pointers;
    values->row_counts = (int32_t *)(device_pointers + count);
    TRY(send_bytes(ctx, device_pointers, pointers, count * (int64_t)sizeof *pointers));
    return send_bytes(ctx, device_pointers + count, lengths, count * (int64_t)sizeof *lengths);
}

sheaf_status sheaf_direct_factor(sheaf_context *ctx, sheaf_direct *direct, const sheaf_sparse *systems)
{
    HOLD_CONTEXT(ctx);
    call c;
    TRY(begin_direct(&c, ctx, __func__, direct));
    TRY(check_like_analysed(&c, direct, systems));
    TRY(refuse_capture(&c, "factor from descriptors"));
    if (!direct->systems)
        return SHEAF_OK;
    pool work = {0};
    void *copy = NULL;
    sheaf_batch values;
    TRY(context_enter(ctx));
    direct->factored = false;
    sheaf_status status = context_leave(ctx, gather_values(&c, &work, direct, systems, &copy, &values));
    if (status == SHEAF_OK)
        status = factor_batch(&c, direct, &values);
    if (status == SHEAF_OK)
        status = sheaf_synchronize(ctx);
    const sheaf_status freed = sheaf_free(ctx, copy);
    pool_drain(&work);
    return status == SHEAF_OK ? freed : status;
}
