/* A sheaf_direct's memory, what it tells of itself, and its end. */
#include "direct/solver.h"
#include "runtime/sized.h"

#include <inttypes.h>
#include <math.h>

enum { ALIGNMENT = 64 };

sheaf_status begin_direct(call *c, sheaf_context *ctx, const char *function, const sheaf_direct *direct)
{
    *c = (call){.ctx = ctx, .function = function};
    if (!ctx || !ctx->backend)
        return context_enter(ctx);
    if (!direct)
        return refuse(c, "direct is NULL");
    return direct->ctx == ctx ? SHEAF_OK : refuse(c, "direct belongs to another context");
}

sheaf_status add_operand(call *c, const sheaf_direct *direct, const char *name, const sheaf_batch *batch,
                         usage use)
{
    if (!batch)
        return refuse(c, "%s is NULL", name);
    if (!c->operand_count)
        c->memory = batch->memory;
    c->indivisible = true;
    TRY(call_add_typed(c, name, batch, use, direct->count ? direct->type : batch->type));
    if (batch->count != direct->systems)
        return refuse(c, "%s.count is %" PRId64 ", but there are %" PRId64 " systems", name, batch->count,
                      direct->systems);
    return SHEAF_OK;
}

sheaf_status lack_host_memory(const call *c)
{
    return fail(c->ctx, SHEAF_NO_MEMORY, "%s: out of host memory", c->function);
}

sheaf_status check_room(const call *c, const char *what, double bytes)
{
    if (bytes < 0x1p60 && device_has_room(c->ctx, bytes))
        return SHEAF_OK;
    return fail(c->ctx, SHEAF_NO_MEMORY, "%s: out of memory: %s would take %.0f bytes on %s", c->function,
                what, bytes, c->ctx->name);
}

sheaf_status take_workspace(const call *c, double bytes, void **memory)
{
    TRY(check_room(c, "the workspace", bytes - (double)workspace_size(c->ctx)));
    return workspace_take(c->ctx, (size_t)fmax(1, bytes), memory);
}

/* Without a block, only the bytes are counted. */
typedef struct cursor {
    char *block;
    double bytes;
} cursor;

static void *advance(cursor *at, int64_t count, int64_t size)
{
    void *taken = at->block ? at->block + (size_t)at->bytes : NULL;
    at->bytes += ceil((double)count * (double)size / ALIGNMENT) * ALIGNMENT;
    return taken;
}

/* Each array runs on from wave to wave, so that kernels can fetch ahead. */
enum { TALLIES, FACTORS, ENTRIES, ROW_SCALES, COL_SCALES, ROW_SWAPS, NUMBER_ARRAYS };

static void place_numbers(cursor at[NUMBER_ARRAYS], const wave_plan *plan, wave *w)
{
    const int64_t real_bytes = (int64_t)w->width * element_size(real_type(w->type));
    w->tallies = (tally *)at[TALLIES].block;
    w->factors = advance(&at[FACTORS], plan->factor_cells, cell_bytes(w));
    w->entries = advance(&at[ENTRIES], w->entry_count, cell_bytes(w));
    w->row_scales = advance(&at[ROW_SCALES], w->rows, real_bytes);
    w->col_scales = w->positive ? w->row_scales : advance(&at[COL_SCALES], w->rows, real_bytes);
    w->swaps = advance(&at[ROW_SWAPS], w->positive ? 0 : w->rows, w->width * (int64_t)sizeof *w->swaps);
}

/* `at` starts as zeros, and gets the bytes of each array. */
static double number_bytes(const sheaf_direct *direct, cursor at[NUMBER_ARRAYS])
{
    advance(&at[TALLIES], direct->systems + 1, sizeof(tally));
    for (const wave_plan *plan = direct->waves; plan < direct->waves + direct->wave_count; plan++) {
        wave unplaced = plan->wave;
        place_numbers(at, plan, &unplaced);
    }
    double bytes = 0;
    for (int k = 0; k < NUMBER_ARRAYS; k++)
        bytes += at[k].bytes;
    return bytes;
}

/* The context's, and that of the threads that take whole waves. */
static double workspace_bytes_of(const sheaf_direct *direct)
{
    const double largest_shared = largest_shared_wave(direct);
    double own = 0, of_worker = 0;
    for (const wave_plan *plan = direct->waves; plan < direct->waves + direct->wave_count; plan++) {
        double *most = wave_size(plan) > largest_shared ? &own : &of_worker;
        *most = fmax(*most, fmax(factoring_bytes(plan), solving_bytes(&plan->wave, 1)));
    }
    return own + of_worker * direct->ctx->threads;
}

sheaf_status allocate_numbers(const call *c, sheaf_direct *direct)
{
    if (device_is_capturing(c->ctx))
        return refuse(c, "the factors cannot be allocated during a graph capture: factor once beforehand");
    cursor at[NUMBER_ARRAYS] = {0};
    const double bytes = number_bytes(direct, at);
    const double growth = fmax(0, workspace_bytes_of(direct) - (double)workspace_size(c->ctx));
    TRY(check_room(c, "the factors and their workspace", bytes + growth));
    TRY(device_allocate(c->ctx, (size_t)bytes, &direct->numbers));
    direct->tallies = direct->numbers;
    cursor whole = {direct->numbers, 0};
    for (int k = 0; k < NUMBER_ARRAYS; k++)
        at[k] = (cursor){advance(&whole, (int64_t)at[k].bytes, 1), 0};
    for (wave_plan *plan = direct->waves; plan < direct->waves + direct->wave_count; plan++)
        place_numbers(at, plan, &plan->wave);
    return SHEAF_OK;
}

static int64_t saturated(double bytes)
{
    return bytes < 0x1p63 ? (int64_t)bytes : INT64_MAX;
}

sheaf_status sheaf_direct_memory(sheaf_context *ctx, const sheaf_direct *direct, int64_t *held_bytes,
                                 int64_t *workspace_bytes)
{
    HOLD_CONTEXT(ctx);
    call c;
    TRY(begin_direct(&c, ctx, __func__, direct));
    if (!held_bytes || !workspace_bytes)
        return refuse(&c, "%s is NULL", held_bytes ? "workspace_bytes" : "held_bytes");
    *held_bytes = saturated((double)direct->table_bytes + number_bytes(direct, (cursor[NUMBER_ARRAYS]){0}));
    *workspace_bytes = saturated(workspace_bytes_of(direct));
    return SHEAF_OK;
}

sheaf_status sheaf_direct_describe(sheaf_context *ctx, const sheaf_direct *direct, int64_t pattern,
                                   sheaf_direct_summary *summary)
{
    HOLD_CONTEXT(ctx);
    call c;
    TRY(begin_direct(&c, ctx, __func__, direct));
    if (!summary)
        return refuse(&c, "summary is NULL");
    if (pattern < 0 || pattern >= direct->count)
        return refuse(&c, "pattern is %" PRId64 ", but there are %" PRId64, pattern, direct->count);
    sheaf_direct_summary given;
    TRY(read_sized(ctx, __func__, "summary", summary, &given, sizeof given));
    *summary = direct->patterns[pattern].summary;
    summary->size = given.size;
    return SHEAF_OK;
}

void release_direct(sheaf_direct *direct)
{
    while (direct) {
        dismiss_workers(direct);
        device_release(direct->ctx, direct->numbers);
        device_release(direct->ctx, direct->tables);
        for (int64_t p = 0; p < direct->count; p++) {
            pool_drain(&direct->patterns[p].draft);
            pool_drain(&direct->patterns[p].memory);
        }
        pool memory = direct->memory; /* which holds `direct` itself */
        direct = direct->rescue;
        pool_drain(&memory);
    }
}

void sheaf_direct_destroy(sheaf_direct *direct)
{
    if (!direct)
        return;
    ENTER_TO_RELEASE(direct->ctx);
    release_direct(direct);
}
