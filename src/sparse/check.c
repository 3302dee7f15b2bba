/* Checking a matrix's starts and indices, where they lie. */
#include "sparse/sparse.h"

#include <inttypes.h>

static sheaf_status fetch_index(sheaf_context *ctx, const sheaf_sparse *a, const void *array, int64_t i,
                                int64_t *value)
{
    int64_t wide = 0;
    int32_t narrow = 0;
    const size_t size = (size_t)a->index_bits / 8;
    TRY(ctx->backend->copy_bytes(ctx, size == 8 ? (void *)&wide : &narrow, (const char *)array + i * size,
                                 size, TO_HOST));
    *value = wide + narrow;
    return SHEAF_OK;
}

static sheaf_status check_starts(const call *c, const char *name, const sparse_job *job)
{
    const sheaf_sparse *a = &job->a;
    int64_t i = 0, value = 0, before = a->base;
    TRY(find_least(c->ctx, STEP_find_bad_start, job, line_count(a) + 1, &i));
    if (i == NOTHING_FOUND)
        return SHEAF_OK;
    TRY(fetch_index(c->ctx, a, a->starts, i, &value));
    if (i)
        TRY(fetch_index(c->ctx, a, a->starts, i - 1, &before));
    const int64_t end = a->entries / index_area(a) + a->base;
    const int64_t least = i == line_count(a) && (i || value == a->base) ? end : before,
                  most = i || value == a->base ? end : a->base;
    if (least == most)
        return refuse(
            c, "%s.starts[%" PRId64 "] is %" PRId64 ", but must be %" PRId64 ", given its base and entries",
            name, i, value, least);
    return refuse(c, "%s.starts[%" PRId64 "] is %" PRId64 ", but must be %" PRId64 " to %" PRId64 "%s", name,
                  i, value, least, most, a->format == SHEAF_SELL ? ", in steps of the block" : "");
}

typedef struct index_rule {
    const char *field;
    const void *array;
    sparse_step step;
    int64_t count, least, most;
} index_rule;

static sheaf_status check_array(const call *c, const char *name, const sparse_job *job, index_rule rule)
{
    int64_t i = 0, value = 0;
    TRY(find_least(c->ctx, rule.step, job, rule.count, &i));
    if (i == NOTHING_FOUND)
        return SHEAF_OK;
    TRY(fetch_index(c->ctx, &job->a, rule.array, i, &value));
    return refuse(c, "%s.%s[%" PRId64 "] is %" PRId64 ", but must be %" PRId64 " to %" PRId64, name,
                  rule.field, i, value, rule.least, rule.most);
}

static int64_t even_length(int64_t lines, int64_t entries)
{
    enum { TIMES_MEAN = 4, SHORT_LINE = 32 };
    return lines ? TIMES_MEAN * (entries / lines) + SHORT_LINE : 0;
}

sheaf_status check_evenness(sheaf_context *ctx, const void *starts, int32_t index_bits, int64_t lines,
                            sheaf_sparse *a)
{
    int64_t least = 0;
    TRY(find_least(ctx, STEP_find_longest,
                   &(sparse_job){.a = {.type = a->type, .index_bits = index_bits, .starts = (void *)starts}},
                   lines, &least));
    a->known |= lines && -least <= even_length(lines, a->entries) ? SHEAF_EVEN : 0;
    return SHEAF_OK;
}

/* One array after another, so that it can name the first fault. */
static sheaf_status check_each_array(const call *c, const char *name, const sheaf_sparse *a)
{
    const sparse_job job = {.a = *a};
    const sheaf_format format = a->format;
    const int64_t count = a->entries / index_area(a), base = a->base;
    if (has_starts(a))
        TRY(check_starts(c, name, &job));
    if (format == SHEAF_ELL && a->lengths)
        TRY(check_array(c, name, &job,
                        (index_rule){"lengths", a->lengths, STEP_find_bad_length, a->rows, 0, a->width}));
    if (format == SHEAF_CSC || format == SHEAF_COO)
        TRY(check_array(
            c, name, &job,
            (index_rule){"row_indices", a->row_indices, STEP_find_bad_row, count, base, a->rows + base - 1}));
    if (format != SHEAF_CSC && format != SHEAF_DENSE)
        TRY(check_array(c, name, &job,
                        (index_rule){"col_indices", a->col_indices, STEP_find_bad_col, count,
                                     base - (format == SHEAF_ELL || format == SHEAF_SELL),
                                     col_index_count(a) + base - 1}));
    return SHEAF_OK;
}

/* CSR, CSC and COO take one pass, and one wait. */
static sheaf_status check(const call *c, const char *name, sheaf_sparse *a, bool bounds_only)
{
    if (a->known & SHEAF_CHECKED)
        return SHEAF_OK;
    TRY(refuse_capture(c, "check a matrix"));
    const int64_t lines = line_count(a);
    const sparse_job job = {
        .a = *a, .bounds_only = bounds_only, .even_length = even_length(lines, a->entries)};
    int64_t flaw = FLAW_INVALID;
    if (a->format <= SHEAF_COO)
        TRY(find_least(c->ctx, STEP_find_flaw, &job, max64(a->entries, lines + 1), &flaw));
    if (flaw == FLAW_INVALID)
        TRY(check_each_array(c, name, a));
    a->known = SHEAF_CHECKED;
    if (bounds_only || flaw == FLAW_INVALID)
        return SHEAF_OK;
    a->known |=
        (flaw != FLAW_DISORDER ? SHEAF_SORTED : 0) | (flaw == NOTHING_FOUND && lines ? SHEAF_EVEN : 0);
    return flaw == FLAW_DISORDER ? check_evenness(c->ctx, a->starts, a->index_bits, lines, a) : SHEAF_OK;
}

sheaf_status check_indices(const call *c, const char *name, sheaf_sparse *a)
{
    return check(c, name, a, false);
}

sheaf_status check_for_reading(const call *c, const char *name, sheaf_sparse *a)
{
    return check(c, name, a, c->ctx->backend->sparse->scatters);
}

sheaf_status sheaf_sparse_check(sheaf_context *ctx, sheaf_sparse *a)
{
    call c;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    a->known = 0;
    TRY(check_arrays(&c, "a", a, false));
    TRY(context_enter(ctx));
    return context_leave(ctx, check_indices(&c, "a", a));
}
