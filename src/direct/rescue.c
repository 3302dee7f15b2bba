/* One matching serves all systems of a pattern, and all their later values. A system that it fails gets an
 * analysis of its own, from the copy of its entries. */
#include "direct/direct.h"
#include "runtime/host_values.h"

#include <string.h>

/* The doubted systems, each as a matrix in host memory. */
typedef struct patients {
    int64_t count;
    analysis_task *tasks;
    int64_t *members;
    /* The coordinates of the latest pattern's entries. */
    const analysis *pattern;
    pattern_tables tables;
    int32_t *rows, *cols;
} patients;

static sheaf_status fetch_coordinates(const call *c, pool *work, const analysis *pattern, patients *list)
{
    const pattern_tables *t = &list->tables;
    TRY(fetch_tables(c, work, pattern, &list->tables));
    list->pattern = pattern;
    list->rows = TAKE(work, pattern->entry_count, int32_t);
    list->cols = TAKE(work, pattern->entry_count, int32_t);
    if (work->failed)
        return lack_host_memory(c);
    for (int32_t i = 0; i < t->rows; i++)
        for (int32_t s = t->by_rows.starts[i]; s < t->by_rows.starts[i + 1]; s++) {
            list->rows[s] = t->row_order[i];
            list->cols[s] = t->col_order[t->by_rows.others[s]];
        }
    return SHEAF_OK;
}

typedef struct group_copy {
    void *entries, *row_scales, *col_scales;
} group_copy;

static sheaf_status fetch_cells(const call *c, pool *work, const void *array, int64_t first, int64_t count,
                                int64_t size, void **copy)
{
    *copy = pool_take(work, count, (size_t)size);
    return *copy ? fetch_bytes(c->ctx, *copy, (const char *)array + first * size, count * size)
                 : lack_host_memory(c);
}

static sheaf_status fetch_group(const call *c, pool *work, const wave *w, const group *g,
                                const analysis *pattern, group_copy *copy)
{
    const int64_t rows = pattern->summary.rows,
                  real_bytes = (int64_t)w->width * element_size(real_type(w->type));
    TRY(fetch_cells(c, work, w->entries, g->entry, pattern->entry_count, cell_bytes(w), &copy->entries));
    TRY(fetch_cells(c, work, w->row_scales, g->row, rows, real_bytes, &copy->row_scales));
    return fetch_cells(c, work, w->col_scales, g->row, rows, real_bytes, &copy->col_scales);
}

/* A = R⁻¹·Â·C⁻¹, in the order of by_rows. */
static void unscale(const wave *w, bool parted, const pattern_tables *t, const group_copy *copy, int lane,
                    void *values)
{
    const int64_t parts = is_complex(w->type) ? 2 : 1, width = w->width;
    for (int32_t i = 0; i < t->rows; i++)
        for (int64_t s = t->by_rows.starts[i]; s < t->by_rows.starts[i + 1]; s++)
            for (int64_t k = 0; k < parts; k++) {
                const int64_t place =
                    t->by_rows.entries[s] * width * parts + (parted ? k * width + lane : lane * parts + k);
                const double x = real_at(w->type, copy->entries, place) /
                                 real_at(w->type, copy->col_scales, t->by_rows.others[s] * width + lane) /
                                 real_at(w->type, copy->row_scales, i * width + lane);
                if (real_type(w->type) == SHEAF_F32)
                    ((float *)values)[s * parts + k] = (float)x;
                else
                    ((double *)values)[s * parts + k] = x;
            }
}

static bool is_patient(const verdict *v)
{
    return v->doubted && !v->reexamined;
}

static sheaf_status admit_group(const call *c, pool *work, const sheaf_direct *direct, const wave *w,
                                const group *g, patients *list)
{
    const analysis *pattern = &direct->patterns[g->pattern];
    group_copy copy = {0};
    for (int lane = 0; lane < g->systems; lane++) {
        if (!is_patient(&direct->verdicts[g->system + lane]))
            continue;
        if (list->pattern != pattern)
            TRY(fetch_coordinates(c, work, pattern, list));
        if (!copy.entries)
            TRY(fetch_group(c, work, w, g, pattern, &copy));
        void *values = pool_take(work, pattern->entry_count, element_size(w->type));
        if (!values)
            return lack_host_memory(c);
        unscale(w, direct->limits.parts_complex, &list->tables, &copy, lane, values);
        const int64_t n = pattern->summary.rows;
        list->members[list->count] = g->member + lane;
        list->tasks[list->count++] = (analysis_task){
            .original = sheaf_sparse_coo(w->type, n, n, pattern->entry_count, list->rows, list->cols, values),
            .given = pattern->summary.col_order,
            .earlier = pattern};
    }
    return SHEAF_OK;
}

static sheaf_status factor_patients(const call *c, pool *work, const patients *list, sheaf_direct *rescue)
{
    const int64_t size = element_size(rescue->type), count = rescue->systems;
    int64_t total = 0;
    int64_t *offsets = TAKE(work, count, int64_t);
    int32_t *lengths = TAKE(work, count, int32_t), longest = 0;
    for (int64_t p = 0; p < list->count; p++)
        total += rescue->patterns[p].summary.systems * list->tasks[p].original.entries;
    char *image = pool_take(work, total, (size_t)size);
    if (work->failed)
        return lack_host_memory(c);
    for (int64_t p = 0, i = 0, next = 0; p < list->count; p++) {
        const sheaf_sparse *a = &list->tasks[p].original;
        if (!rescue->patterns[p].summary.systems)
            continue;
        memcpy(image + next * size, a->values, (size_t)(a->entries * size));
        offsets[i] = next;
        longest = max32(longest, lengths[i++] = (int32_t)a->entries);
        next += a->entries;
    }
    const void *const sources[] = {image, offsets, lengths};
    const int64_t bytes[] = {total * size, count * (int64_t)sizeof *offsets,
                             count * (int64_t)sizeof *lengths};
    void *sent[3];
    for (int k = 0; k < 3; k++) {
        TRY(take_workspace(c, (double)bytes[k], &sent[k]));
        TRY(send_bytes(c->ctx, sent[k], sources[k], bytes[k]));
    }
    view values = view_packed(rescue->type, sent[0], longest, 1, count);
    values.offsets = sent[1];
    values.sizes.rows = sent[2];
    return factor_systems(c, rescue, &values);
}

static sheaf_status treat(const call *c, pool *work, const sheaf_direct *direct, patients *list,
                          sheaf_direct **rescue)
{
    for (const wave_plan *plan = direct->waves; plan < direct->waves + direct->wave_count; plan++)
        for (int32_t g = 0; g < plan->wave.group_count; g++)
            TRY(admit_group(c, work, direct, &plan->wave, &plan->groups[g], list));
    TRY(create_direct(c, list->tasks, list->count, list->members, &direct->options, rescue));
    (*rescue)->is_rescue = true;
    if (!(*rescue)->systems)
        return SHEAF_OK;
    const workspace_mark top = c->ctx->top;
    TRY(factor_patients(c, work, list, *rescue));
    c->ctx->top = top;
    return examine_factors(c, *rescue);
}

sheaf_status rescue_systems(const call *c, sheaf_direct *direct, sheaf_direct **made)
{
    int64_t count = 0;
    for (int64_t i = 0; i < direct->systems; i++)
        count += is_patient(&direct->verdicts[i]);
    *made = NULL;
    if (!count || direct->is_rescue || direct->options.positive)
        return SHEAF_OK;

    pool work = {0};
    sheaf_direct *rescue = NULL;
    patients list = {.tasks = TAKE(&work, count, analysis_task), .members = TAKE(&work, count, int64_t)};
    const sheaf_status status = work.failed ? lack_host_memory(c) : treat(c, &work, direct, &list, &rescue);
    for (int64_t p = 0; status == SHEAF_OK && p < count; p++) {
        verdict *v = &direct->verdicts[list.members[p]];
        v->reexamined = true;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): lack_host_memory never gives SHEAF_OK */
        v->outcome.reanalysed = (int32_t)rescue->patterns[p].summary.systems;
    }
    pool_drain(&work);
    if (status != SHEAF_OK || !rescue->systems) {
        release_direct(rescue);
        return status;
    }
    rescue->rescue = direct->rescue;
    direct->rescue = *made = rescue;
    return SHEAF_OK;
}
