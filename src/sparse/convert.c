/* Any format to any: sort the slots by their place in the result, find its lines, and write each entry. */
#include "runtime/sized.h"
#include "sparse/sparse.h"

#include <inttypes.h>
#include <math.h>

/* Padding to more than this is taken for a mistake. */
enum { MOST_GROWTH = 32, HARMLESS_BYTES = 256 << 20 };

static int32_t bits_below(int64_t end)
{
    int32_t bits = 0;
    while (((int64_t)1 << bits) < end)
        bits++;
    return bits;
}

/* Whether no position repeats, and they ascend by rows or by columns. */
static bool is_sorted(const sparse_job *job)
{
    const sheaf_sparse *a = &job->a;
    return (a->format == SHEAF_DENSE || (a->format <= SHEAF_COO && a->known & SHEAF_SORTED)) &&
           job->square == 1 && !job->lines_only;
}

static bool keeps_lines(const sparse_job *job)
{
    const sheaf_sparse *a = &job->a;
    const bool by_cols = a->format == SHEAF_DENSE ? a->order == SHEAF_COLUMN_MAJOR : a->format == SHEAF_CSC;
    return (by_cols != job->transposed) == (job->result.format == SHEAF_CSC);
}

/* Counting takes room for each line, which is too much where nearly all are empty. */
static bool goes_by_counting(const sheaf_context *ctx, const sparse_job *job)
{
    return ctx->backend->sparse->count_lines && job->a.format <= SHEAF_COO &&
           job->result.format <= SHEAF_COO && !job->diagonal_first && job->lines / 4 <= job->a.entries + 256;
}

static bool goes_straight(const sparse_job *job)
{
    return job->result.format == SHEAF_DENSE && job->a.format != SHEAF_DENSE && is_sorted(job);
}

sheaf_status sort_slots(sheaf_context *ctx, sparse_job *job)
{
    const int64_t count = job->a.entries;
    job->no_key = job->lines << job->place_bits;
    sort_task task = {.count = count,
                      .bits = bits_below(job->no_key + 1),
                      .ordered_bits = is_sorted(job) ? job->place_bits : 0};
    int64_t **const arrays[] = {&task.keys, &task.slots, &task.spare_keys, &task.spare_slots};
    TRY(check_workspace(ctx, 4.0 * (double)count * sizeof *task.keys));
    for (int k = 0; k < 4; k++)
        TRY(take_integers(ctx, count, arrays[k]));
    job->keys = task.keys;
    job->slots = task.slots;
    TRY(for_each(ctx, STEP_make_key, job, count));
    if (count && task.bits > task.ordered_bits && !(is_sorted(job) && keeps_lines(job)))
        TRY(ctx->backend->sparse->sort(ctx, &task));
    job->keys = task.keys;
    job->slots = task.slots;
    job->distinct_keys = task.spare_keys;
    job->firsts = task.spare_slots;
    return SHEAF_OK;
}

static sheaf_status find_distinct(sheaf_context *ctx, sparse_job *job)
{
    const int64_t count = job->a.entries;
    if (is_sorted(job) && job->a.format != SHEAF_DENSE && job->part == SHEAF_PART_ALL) {
        job->distinct = count;
        job->distinct_keys = job->keys;
        job->firsts = NULL;
        return SHEAF_OK;
    }
    TRY(take_integers(ctx, count + 1, &job->counts));
    TRY(for_each(ctx, STEP_mark_distinct, job, count + 1));
    TRY(add_up_counts(ctx, job->counts, count, &job->distinct));
    return for_each(ctx, STEP_list_distinct, job, count);
}

static sheaf_status find_lines(sheaf_context *ctx, sparse_job *job)
{
    if (goes_straight(job))
        return SHEAF_OK;
    if (goes_by_counting(ctx, job))
        return ctx->backend->sparse->count_lines(ctx, job);
    TRY(sort_slots(ctx, job));
    TRY(find_distinct(ctx, job));
    if (job->result.format == SHEAF_COO || job->result.format == SHEAF_DENSE)
        return SHEAF_OK;
    TRY(take_integers(ctx, job->lines + 1, &job->line_starts));
    return for_each(ctx, STEP_find_line_start, job, job->lines + 1);
}

/* Sets the result's entries, and leaves its starts in job->counts. */
static sheaf_status measure_result(sheaf_context *ctx, sparse_job *job)
{
    sheaf_sparse *c = &job->result;
    job->counts = job->line_starts;
    c->entries = c->format == SHEAF_DENSE ? c->rows * c->cols : job->distinct * index_area(c);
    if (c->format == SHEAF_ELL) {
        int64_t least = 0;
        TRY(find_least(ctx, STEP_find_width, job, c->rows, &least));
        c->width = c->rows ? -least : 0;
        c->entries = c->rows * c->width;
    } else if (c->format == SHEAF_SELL) {
        TRY(take_integers(ctx, line_count(c) + 1, &job->counts));
        TRY(for_each(ctx, STEP_count_slice, job, line_count(c) + 1));
        TRY(add_up_counts(ctx, job->counts, line_count(c), &c->entries));
    }
    c->stride = c->entries;
    return c->format <= SHEAF_CSC ? check_evenness(ctx, job->line_starts, 64, job->lines, c) : SHEAF_OK;
}

static bool is_padded(sheaf_format format)
{
    return format == SHEAF_ELL || format == SHEAF_SELL || format == SHEAF_BCSR;
}

static sheaf_status check_growth(const call *c, const sparse_job *job, extras with, int64_t most_bytes)
{
    static const char *const names[] = {"CSR", "CSC", "COO", "ELL", "SELL", "BCSR", "dense form"};
    sheaf_sparse plain = job->result;
    plain.format = SHEAF_CSR;
    plain.entries = plain.stride = job->square > 1 ? job->a.entries : job->distinct;
    const double needed = sparse_bytes(&job->result, with), usual = sparse_bytes(&plain, (extras){0});
    const double most = most_bytes                      ? (double)most_bytes
                        : is_padded(job->result.format) ? fmax(HARMLESS_BYTES, MOST_GROWTH * usual)
                                                        : INFINITY;
    if (needed <= most)
        return SHEAF_OK;
    return fail(
        c->ctx, SHEAF_NO_MEMORY,
        "%s: in %s the matrix needs %.0f bytes, against %.0f in CSR and a limit of %.0f (options.most_bytes)",
        c->function, names[job->result.format], needed, usual, most);
}

static sheaf_status write_result(sheaf_context *ctx, const sparse_job *job)
{
    const sheaf_sparse *c = &job->result;
    const size_t bytes = (size_t)(c->count * c->entries) * element_size(c->type);
    if (has_starts(c))
        TRY(for_each(ctx, STEP_write_start, job, line_count(c) + 1));
    if (c->lengths)
        TRY(for_each(ctx, STEP_write_length, job, c->rows));
    if (c->format == SHEAF_ELL || c->format == SHEAF_SELL)
        TRY(for_each(ctx, STEP_write_padding, job, c->entries));
    if (bytes && (is_padded(c->format) || c->format == SHEAF_DENSE))
        TRY(ctx->backend->zero_bytes(ctx, c->values, bytes));
    if (goes_straight(job))
        return for_each(ctx, STEP_write_dense, job, job->a.entries);
    return goes_by_counting(ctx, job) ? ctx->backend->sparse->deal_entries(ctx, job)
                                      : for_each(ctx, STEP_write_entry, job, job->distinct);
}

static sparse_job job_for(const sheaf_sparse *a, const sheaf_conversion *o)
{
    const bool transposed = o->trans && o->trans != SHEAF_NO_TRANS, squares = o->format == SHEAF_BCSR;
    const bool by_rows = o->format == SHEAF_CSR || o->format == SHEAF_ELL || o->format == SHEAF_SELL;
    sparse_job job = {.a = *a,
                      .transposed = transposed,
                      .conjugated = o->trans == SHEAF_CONJ_TRANS,
                      .diagonal_first = o->diagonal_first && by_rows,
                      .part = o->part,
                      .alignment = max32(1, o->alignment)};
    sheaf_sparse *c = &job.result;
    *c = (sheaf_sparse){.type = a->type,
                        .format = o->format,
                        .memory = a->memory,
                        .order = o->order,
                        .index_bits = o->index_bits ? o->index_bits : a->index_bits,
                        .base = o->base,
                        .rows = transposed ? a->cols : a->rows,
                        .cols = transposed ? a->rows : a->cols,
                        .count = a->count};
    if (squares || o->format == SHEAF_SELL)
        c->block = o->block ? o->block : squares ? 4 : 32;
    c->known = SHEAF_CHECKED | (o->format <= SHEAF_COO && !job.diagonal_first ? SHEAF_SORTED : 0);
    job.square = squares ? c->block : 1;
    job.lines = divide_up(o->format == SHEAF_CSC ? c->cols : c->rows, job.square);
    job.place_bits = bits_below(divide_up(o->format == SHEAF_CSC ? c->rows : c->cols, job.square));
    return job;
}

/* `a` has been checked. After a failure, *result may still have to be released. */
static sheaf_status convert(const call *c, const sheaf_sparse *a, sheaf_conversion options,
                            const sheaf_sparse_provider *provider, sheaf_sparse *result)
{
    sheaf_context *ctx = c->ctx;
    const workspace_mark top = ctx->top;
    const extras with = {options.format == SHEAF_CSR && options.with_row_indices,
                         options.format == SHEAF_ELL && options.with_lengths};
    sparse_job job = job_for(a, &options);
    TRY(refuse_capture(c, "convert a matrix"));
    TRY(find_lines(ctx, &job));
    TRY(measure_result(ctx, &job));
    TRY(check_growth(c, &job, with, options.most_bytes));
    TRY(provide_sparse(c, provider, &job.result, with));
    *result = job.result;
    TRY(provider ? check_matrices_apart(c, "the result", result, "a", a) : SHEAF_OK);
    TRY(write_result(ctx, &job));
    ctx->top = top;
    return SHEAF_OK;
}

static sheaf_status lay_out(void *memory, sheaf_sparse *result)
{
    lay_out_sparse(result, (extras){0}, memory);
    return SHEAF_OK;
}

sheaf_status convert_in_workspace(const call *c, const sheaf_sparse *a, sheaf_part wanted,
                                  sheaf_sparse *result)
{
    const sheaf_conversion options = {.part = wanted, .index_bits = a->entries < INT32_MAX ? 32 : 64};
    *result = (sheaf_sparse){0};
    if (a->format > SHEAF_COO)
        return convert(c, a, options, NULL, result);
    sheaf_sparse most = job_for(a, &options).result;
    most.entries = most.stride = wanted == SHEAF_PART_DIAGONAL ? min64(a->entries, a->rows) : a->entries;
    sheaf_sparse_provider workspace = {.provide = lay_out};
    TRY(refuse_capture(c, "convert a matrix"));
    TRY(workspace_take(c->ctx, (size_t)storage_bytes(&most, (extras){0}), &workspace.user));
    return convert(c, a, options, &workspace, result);
}

static sheaf_status check_options(const call *c, const sheaf_conversion *o)
{
    TRY(check_flag(c, "options.format", o->format, SHEAF_CSR, SHEAF_DENSE));
    TRY(check_flag(c, "options.trans", o->trans ? o->trans : SHEAF_NO_TRANS, SHEAF_NO_TRANS,
                   SHEAF_CONJ_TRANS));
    TRY(check_flag(c, "options.part", o->part, SHEAF_PART_ALL, SHEAF_PART_ABOVE));
    TRY(check_flag(c, "options.order", o->order, SHEAF_COLUMN_MAJOR, SHEAF_ROW_MAJOR));
    TRY(check_flag(c, "options.base", o->base, 0, 1));
    TRY(check_flag(c, "options.block", o->block, 0, MOST_BLOCK));
    TRY(check_flag(c, "options.alignment", o->alignment, 0, MOST_BLOCK));
    if (o->index_bits && o->index_bits != 32 && o->index_bits != 64)
        return refuse(c, "options.index_bits is %d, but must be 0, 32 or 64", o->index_bits);
    return o->most_bytes >= 0 ? SHEAF_OK : refuse(c, "options.most_bytes is negative");
}

static sheaf_status check_and_convert(const call *c, const sheaf_sparse *a, const sheaf_conversion *options,
                                      const sheaf_sparse_provider *provider, sheaf_sparse *result)
{
    sheaf_context *ctx = c->ctx;
    sheaf_conversion own;
    TRY(read_sized(ctx, c->function, "options", options, &own, sizeof own));
    TRY(check_options(c, &own));
    TRY(result ? check_arrays(c, "a", a, false) : refuse(c, "result is NULL"));
    sheaf_sparse checked = *a, made = {0};
    TRY(context_enter(ctx));
    sheaf_status status = check_indices(c, "a", &checked);
    if (status == SHEAF_OK)
        status = convert(c, &checked, own, provider, &made);
    if (status == SHEAF_OK && !provider)
        status = device_wait(ctx);
    return deliver_sparse(ctx, status, &made, result);
}

sheaf_status sheaf_sparse_convert(sheaf_context *ctx, const sheaf_sparse *a, const sheaf_conversion *options,
                                  sheaf_sparse *result)
{
    call c;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    return check_and_convert(&c, a, options, NULL, result);
}

sheaf_status sheaf_sparse_convert_into(sheaf_context *ctx, const sheaf_sparse *a,
                                       const sheaf_conversion *options, const sheaf_sparse_provider *provider,
                                       sheaf_sparse *result)
{
    call c;
    sheaf_sparse_provider own;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    TRY(read_provider(&c, provider, &own));
    return check_and_convert(&c, a, options, &own, result);
}
