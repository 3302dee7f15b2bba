/* The public calls: check the patterns, bring them to the host, and deal them out to threads. */
#include "core/sized.h"
#include "direct/analysis.h"
#include "sparse/sparse.h"

#include <inttypes.h>
#include <stdio.h>

/* About what the steps take together. A pattern for which the host lacks that is refused at once. */
enum { BYTES_PER_ROW = 256, BYTES_PER_ENTRY = 64 };

typedef struct label {
    char text[32];
} label;

static label label_of(int64_t p)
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

static sheaf_status check_systems(const call *c, const sheaf_sparse *systems, int64_t count,
                                  const sheaf_direct_options *o)
{
    TRY(check_flag(c, "options.positive", o->positive, 0, 1));
    TRY(check_flag(c, "options.ordering", o->ordering, SHEAF_ORDERING_AUTO, SHEAF_ORDERING_GIVEN));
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
        if (a->rows != a->cols)
            return refuse(c, "%s has %" PRId64 " rows and %" PRId64 " columns, but must be square", name.text,
                          a->rows, a->cols);
        TRY(check_arrays(c, name.text, a, true));
        if (o->orders)
            TRY(check_permutation(c, p, o->orders[p], (int32_t)a->rows));
    }
    return SHEAF_OK;
}

/* `host` is a call on a CPU context, and `a` lies in host memory. */
static sheaf_status convert_and_analyse(const call *host, sheaf_sparse a, int64_t p,
                                        const sheaf_direct_options *o, analysis *result)
{
    const label name = label_of(p);
    if (!host_has_room((double)a.rows * BYTES_PER_ROW))
        return lack_memory(host, name.text);
    TRY(context_enter(host->ctx));
    TRY(context_leave(host->ctx, check_indices(host, name.text, &a)));
    const sheaf_conversion form = {sizeof form, SHEAF_CSR, .index_bits = 64,
                                   .part = o->positive ? SHEAF_PART_LOWER : SHEAF_PART_ALL};
    sheaf_sparse sorted;
    TRY(sheaf_sparse_convert(host->ctx, &a, &form, &sorted));
    sheaf_status status = SHEAF_NO_MEMORY;
    if (host_has_room((double)a.rows * BYTES_PER_ROW + (double)sorted.entries * BYTES_PER_ENTRY))
        status = analyse_pattern(&sorted, o->positive, o->ordering, o->orders ? o->orders[p] : NULL, result);
    sheaf_sparse_free(host->ctx, &sorted);
    if (status == SHEAF_UNSUPPORTED)
        return refuse(host, "%s is too large for METIS's 32-bit indices", name.text);
    return status == SHEAF_OK ? SHEAF_OK : lack_memory(host, name.text);
}

/* Each pattern gets a CPU context of its own. Of several failures, the first pattern's is reported. `copies`
 * stand in for the systems that lie on the device. */
static sheaf_status analyse_all(const call *c, const sheaf_sparse *systems, const sheaf_sparse *copies,
                                const sheaf_direct_options *o, sheaf_direct *direct)
{
    const int64_t count = direct->count;
    const int threads = (int)max64(1, min64(c->ctx->threads, count));
    int64_t first_failed = count;
    sheaf_status outcome = SHEAF_OK;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1)
    for (int64_t p = 0; p < count; p++) {
        call host = {.function = c->function};
        sheaf_status status = sheaf_create(&host.ctx, "cpu");
        if (status == SHEAF_OK)
            status = sheaf_set_threads(host.ctx, threads > 1 ? 1 : c->ctx->threads);
        if (status == SHEAF_OK)
            status = convert_and_analyse(&host, systems[p].memory == SHEAF_HOST ? systems[p] : copies[p], p,
                                         o, &direct->patterns[p]);
        if (status != SHEAF_OK) {
#pragma omp critical
            if (p < first_failed) {
                first_failed = p;
                outcome = host.ctx ? fail(c->ctx, status, "%s", sheaf_last_error(host.ctx))
                                   : lack_memory(c, label_of(p).text);
            }
        }
        sheaf_destroy(host.ctx);
    }
    return outcome;
}

static sheaf_status fetch_and_analyse(const call *c, const sheaf_sparse *systems,
                                      const sheaf_direct_options *o, sheaf_direct *direct)
{
    pool work = {0};
    sheaf_sparse *copies = TAKE(&work, direct->count, sheaf_sparse);
    if (!copies)
        return lack_memory(c, "the systems");
    sheaf_status status = SHEAF_OK;
    for (int64_t p = 0; p < direct->count && status == SHEAF_OK; p++)
        if (systems[p].memory != SHEAF_HOST)
            status = sheaf_sparse_transfer(c->ctx, &systems[p], SHEAF_HOST, &copies[p]);
    if (status == SHEAF_OK)
        status = analyse_all(c, systems, copies, o, direct);
    for (int64_t p = 0; p < direct->count; p++)
        if (copies[p].storage)
            sheaf_sparse_free(c->ctx, &copies[p]);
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
    if (!direct)
        return refuse(&c, "direct is NULL");
    sheaf_direct_options own;
    TRY(read_sized(ctx, __func__, "options", options, &own, sizeof own));
    TRY(check_systems(&c, systems, count, &own));

    pool memory = {0};
    sheaf_direct *made = TAKE(&memory, 1, sheaf_direct);
    analysis *patterns = TAKE(&memory, count, analysis);
    if (memory.failed) {
        pool_drain(&memory);
        return lack_memory(&c, "the systems");
    }
    *made = (sheaf_direct){memory, ctx, count, patterns};
    const sheaf_status status = fetch_and_analyse(&c, systems, &own, made);
    if (status == SHEAF_OK)
        *direct = made;
    else
        sheaf_direct_destroy(made);
    return status;
}

sheaf_status sheaf_direct_describe(sheaf_context *ctx, const sheaf_direct *direct, int64_t pattern,
                                   sheaf_direct_summary *summary)
{
    const call c = {.ctx = ctx, .function = __func__};
    if (!ctx || !ctx->backend)
        return context_enter(ctx);
    if (!direct || !summary)
        return refuse(&c, "%s is NULL", direct ? "summary" : "direct");
    if (direct->ctx != ctx)
        return refuse(&c, "direct belongs to another context");
    if (pattern < 0 || pattern >= direct->count)
        return refuse(&c, "pattern is %" PRId64 ", but there are %" PRId64, pattern, direct->count);
    sheaf_direct_summary given;
    TRY(read_sized(ctx, __func__, "summary", summary, &given, sizeof given));
    *summary = direct->patterns[pattern].summary;
    summary->size = given.size;
    return SHEAF_OK;
}

void sheaf_direct_destroy(sheaf_direct *direct)
{
    if (!direct)
        return;
    for (int64_t p = 0; p < direct->count; p++)
        pool_drain(&direct->patterns[p].memory);
    pool memory = direct->memory; /* which holds `direct` itself */
    pool_drain(&memory);
}
