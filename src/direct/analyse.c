/* The analysis of many patterns: check the patterns, bring them to the host, and deal them out to threads. */
#include "direct/direct.h"
#include "runtime/sized.h"
#include "runtime/workers.h"
#include "sparse/sparse.h"

#include <inttypes.h>
#include <stdio.h>

/* About what the steps take together. A pattern for which the host lacks that is refused at once. */
enum { BYTES_PER_ROW = 256, BYTES_PER_ENTRY = 128 };

label label_of(int64_t p)
{
    label name;
    snprintf(name.text, sizeof name.text, "systems[%" PRId64 "]", p);
    return name;
}

static sheaf_status lack_memory(const call *c, const char *name)
{
    return fail(c->ctx, SHEAF_NO_MEMORY, "%s: the host lacks the memory to analyse %s", c->function, name);
}

static sheaf_status check_permutation(const call *c, int64_t p, const int32_t *order, int32_t n)
{
    if (n && !order)
        return refuse(c, "options.orders[%" PRId64 "] is NULL", p);
    pool work = {0};
    bool *seen = TAKE(&work, n, bool);
    if (!seen)
        return lack_memory(c, label_of(p).text);
    int32_t k = 0;
    while (k < n && order[k] >= 0 && order[k] < n && !seen[order[k]])
        seen[order[k++]] = true;
    pool_drain(&work);
    return k == n ? SHEAF_OK
                  : refuse(c, "options.orders[%" PRId64 "][%d] is %d, but each of 0 to %d must come once", p,
                           k, order[k], n - 1);
}

static sheaf_status check_pattern(const call *c, const char *name, const sheaf_sparse *a, bool positive)
{
    const int32_t most = positive ? INT32_MAX / 2 : INT32_MAX;
    if (a->rows != a->cols)
        return refuse(c, "%s has %" PRId64 " rows and %" PRId64 " columns, but must be square", name, a->rows,
                      a->cols);
    if (a->format == SHEAF_DENSE)
        return refuse(c, "%s is SHEAF_DENSE, whose pattern changes with its values: convert it first", name);
    if (a->entries > most)
        return refuse(c, "%s has %" PRId64 " entries, but may have %d", name, a->entries, most);
    return SHEAF_OK;
}

static sheaf_status check_systems(const call *c, const sheaf_sparse *systems, int64_t count,
                                  const sheaf_direct_options *o)
{
    TRY(check_flag(c, "options.positive", o->positive, 0, SHEAF_POSITIVE_AS_STORED));
    TRY(check_flag(c, "options.ordering", o->ordering, SHEAF_ORDERING_AUTO, SHEAF_ORDERING_GIVEN));
    TRY(check_flag(c, "options.unrefined", o->unrefined, 0, 1));
    if (!(o->tolerance >= 0 && o->tolerance < 1))
        return refuse(c, "options.tolerance is %g, but must be from 0 to under 1", o->tolerance);
    if (count < 0 || count > INT32_MAX)
        return refuse(c, "count is %" PRId64 ", but must be 0 to %d", count, INT32_MAX);
    if (count && !systems)
        return refuse(c, "systems is NULL");
    if (count && (o->ordering == SHEAF_ORDERING_GIVEN) != (o->orders != NULL))
        return refuse(c, "options.orders must be set with SHEAF_ORDERING_GIVEN, and only then");
    for (int64_t p = 0; p < count; p++) {
        const sheaf_sparse *a = &systems[p];
        const label name = label_of(p);
        TRY(check_descriptor(c, name.text, a));
        TRY(check_pattern(c, name.text, a, o->positive));
        if (a->type != systems->type)
            return refuse(c, "%s.type differs from systems[0].type", name.text);
        TRY(check_arrays(c, name.text, a, true));
        if (o->orders)
            TRY(check_permutation(c, p, o->orders[p], (int32_t)a->rows));
    }
    return SHEAF_OK;
}

/* `host` is a call on a CPU context. */
static sheaf_status convert_and_analyse(const call *host, analysis_task task, int64_t p, analysis *result)
{
    const label name = label_of(p);
    const double row_bytes = (double)task.original.rows * BYTES_PER_ROW;
    if (!host_has_room(row_bytes))
        return lack_memory(host, name.text);
    TRY(context_enter(host->ctx));
    TRY(context_leave(host->ctx, check_indices(host, name.text, &task.original)));
    const sheaf_conversion form = {sizeof form, SHEAF_CSR, .index_bits = 64,
                                   .part = task.positive == SHEAF_POSITIVE_LOWER ? SHEAF_PART_LOWER
                                                                                 : SHEAF_PART_ALL};
    TRY(sheaf_sparse_convert(host->ctx, &task.original, &form, &task.sorted));
    sheaf_status status = SHEAF_NO_MEMORY;
    if (host_has_room(row_bytes + (double)task.sorted.entries * BYTES_PER_ENTRY))
        status = analyse_pattern(&task, host->ctx->stop_flag, result);
    sheaf_sparse_free(host->ctx, &task.sorted);
    if (status == SHEAF_STOPPED)
        return report_stop(host->ctx);
    if (status == SHEAF_UNSUPPORTED)
        return refuse(host, "%s is too large for METIS's 32-bit indices", name.text);
    return status == SHEAF_OK ? SHEAF_OK : lack_memory(host, name.text);
}

/* Each thread gets a CPU context of its own. Of several failures, the first pattern's is reported. */
typedef struct analyses {
    const call *c;
    const analysis_task *tasks;
    analysis *results;
    int threads;
    sheaf_context *hosts[MOST_THREADS];
    pthread_mutex_t turn;
    int64_t first_failed;
    sheaf_status outcome;
} analyses;

static sheaf_status open_host(const analyses *all, sheaf_context **host)
{
    const sheaf_context *ctx = all->c->ctx;
    TRY(sheaf_create(host, "cpu"));
    (*host)->threads = all->threads > 1 ? 1 : ctx->threads;
    (*host)->stop_flag = ctx->stop_flag;
    return SHEAF_OK;
}

static void analyse_one(void *state, int64_t p, int thread)
{
    analyses *all = state;
    sheaf_context **host = &all->hosts[thread];
    sheaf_status status = *host ? SHEAF_OK : open_host(all, host);
    if (status == SHEAF_OK)
        status = convert_and_analyse(&(call){.ctx = *host, .function = all->c->function}, all->tasks[p], p,
                                     &all->results[p]);
    if (status == SHEAF_OK)
        return;
    pthread_mutex_lock(&all->turn);
    if (p < all->first_failed) {
        all->first_failed = p;
        all->outcome = *host ? fail(all->c->ctx, status, "%s", sheaf_last_error(*host))
                             : lack_memory(all->c, label_of(p).text);
    }
    pthread_mutex_unlock(&all->turn);
}

static sheaf_status analyse_all(const call *c, const analysis_task *tasks, sheaf_direct *direct)
{
    analyses all = {c,
                    tasks,
                    direct->patterns,
                    .threads = (int)min64(c->ctx->threads, direct->count),
                    .turn = PTHREAD_MUTEX_INITIALIZER,
                    .first_failed = direct->count};
    run_shares(all.threads, direct->count, analyse_one, &all);
    for (int thread = 0; thread < all.threads; thread++)
        sheaf_destroy(all.hosts[thread]);
    pthread_mutex_destroy(&all.turn);
    return all.outcome;
}

sheaf_status create_direct(const call *c, analysis_task *tasks, int64_t count, const int64_t *members,
                           const sheaf_direct_options *options, sheaf_direct **direct)
{
    pool memory = {0};
    sheaf_direct *made = TAKE(&memory, 1, sheaf_direct);
    analysis *patterns = TAKE(&memory, count, analysis);
    if (memory.failed) {
        pool_drain(&memory);
        return lack_memory(c, "the systems");
    }
    *direct = made;
    *made =
        (sheaf_direct){memory, c->ctx, *options, count, patterns, .type = count ? tasks->original.type : 0};
    if (!count)
        return SHEAF_OK;
    if (!options->tolerance)
        made->options.tolerance = real_type(made->type) == SHEAF_F32 ? 5e-5 : 1e-13;
    made->limits = c->ctx->backend->direct->limits(c->ctx, made->type);
    for (int64_t p = 0; p < count; p++) {
        tasks[p].positive = options->positive;
        tasks[p].ordering = options->ordering;
        tasks[p].limits = made->limits;
    }
    TRY(analyse_all(c, tasks, made));
    return plan_work(c, members, made);
}

static sheaf_status fetch_and_analyse(const call *c, const sheaf_sparse *systems, int64_t count,
                                      const sheaf_direct_options *o, sheaf_direct **direct)
{
    pool work = {0};
    analysis_task *tasks = TAKE(&work, count, analysis_task);
    if (!tasks)
        return lack_memory(c, "the systems");
    sheaf_status status = SHEAF_OK;
    for (int64_t p = 0; p < count && status == SHEAF_OK; p++) {
        tasks[p].given = o->orders ? o->orders[p] : NULL;
        if (systems[p].memory == SHEAF_HOST)
            tasks[p].original = systems[p];
        else
            status = sheaf_sparse_transfer(c->ctx, &systems[p], SHEAF_HOST, &tasks[p].original);
    }
    if (status == SHEAF_OK)
        status = context_enter(c->ctx);
    if (status == SHEAF_OK)
        status = context_leave(c->ctx, create_direct(c, tasks, count, NULL, o, direct));
    for (int64_t p = 0; p < count; p++)
        if (systems[p].memory != SHEAF_HOST && tasks[p].original.storage)
            sheaf_sparse_free(c->ctx, &tasks[p].original);
    pool_drain(&work);
    return status;
}

sheaf_status sheaf_direct_analyse(sheaf_context *ctx, const sheaf_sparse *systems, int64_t count,
                                  const sheaf_direct_options *options, sheaf_direct **direct)
{
    const call c = {.ctx = ctx, .function = __func__};
    if (direct)
        *direct = NULL;
    if (!ctx || !ctx->backend)
        return context_enter(ctx);
    HOLD_CONTEXT(ctx);
    if (!direct)
        return refuse(&c, "direct is NULL");
    sheaf_direct_options own;
    TRY(read_sized(ctx, __func__, "options", options, &own, sizeof own));
    TRY(check_systems(&c, systems, count, &own));
    TRY(refuse_capture(&c, "analyse"));
    const sheaf_status status = fetch_and_analyse(&c, systems, count, &own, direct);
    if (status != SHEAF_OK) {
        sheaf_direct_destroy(*direct);
        *direct = NULL;
    }
    return status;
}
