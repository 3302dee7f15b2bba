/* Deals the systems into groups, and the groups into waves. */
#include "direct/direct.h"

#include <inttypes.h>

static int64_t groups_of(const analysis *pattern)
{
    return pattern->job_count ? divide_up(pattern->summary.systems, pattern->width) : 0;
}

/* Appends the groups of the patterns that are interleaved, or of the others. */
static group *list_groups(const sheaf_direct *direct, const int64_t *members, bool interleaved, group *next)
{
    int64_t system = 0;
    for (int32_t p = 0; p < direct->count; p++) {
        const analysis *pattern = &direct->patterns[p];
        for (int64_t g = 0; g < groups_of(pattern) && (pattern->width > 1) == interleaved; g++) {
            const int64_t done = g * pattern->width;
            *next++ = (group){system + done, members ? members[p] : system + done,
                              (int32_t)min64(pattern->width, pattern->summary.systems - done), .pattern = p};
        }
        system += pattern->summary.systems;
    }
    return next;
}

/* Takes groups from the front of a list, and gives each its part of the arrays. */
static wave_plan gather_wave(const sheaf_direct *direct, group *groups, int64_t count)
{
    wave_plan plan = {{direct->type, direct->options.positive,
                       direct->options.positive == SHEAF_POSITIVE_AS_STORED,
                       .width = direct->patterns[groups->pattern].width},
                      .groups = groups};
    wave *w = &plan.wave;
    for (group *g = groups; g < groups + count; g++) {
        const analysis *pattern = &direct->patterns[g->pattern];
        const int64_t rows = pattern->summary.rows, front_rows = rows + pattern->update_rows;
        const bool full =
            w->group_count >= direct->limits.wave_groups &&
            (double)plan.factor_cells * (double)cell_bytes(w) >= (double)direct->limits.wave_bytes;
        if (full || pattern->width != w->width || w->front_rows + front_rows > INT32_MAX)
            break;
        g->row = w->rows;
        g->front_row = w->front_rows;
        g->entry = w->entry_count;
        g->factor = plan.factor_cells;
        g->update = plan.update_cells;
        w->group_count++;
        w->rows += rows;
        w->front_rows += front_rows;
        w->entry_count += pattern->entry_count;
        w->strip_count += divide_up(rows, direct->limits.strip_cells / w->width);
        plan.job_count += pattern->job_count;
        plan.factor_cells = plus_cells(plan.factor_cells, pattern->factor_cells);
        plan.update_cells = plus_cells(plan.update_cells, pattern->update_cells);
    }
    return plan;
}

static bool cut_strips(sheaf_direct *direct, wave_plan *plan)
{
    const int32_t length = direct->limits.strip_cells / plan->wave.width;
    strip *next = plan->strips = TAKE(&direct->memory, plan->wave.strip_count, strip);
    for (int32_t g = 0; next && g < plan->wave.group_count; g++) {
        const int64_t rows = direct->patterns[plan->groups[g].pattern].summary.rows;
        for (int64_t first = 0; first < rows; first += length)
            *next++ = (strip){g, (int32_t)first, (int32_t)min64(first + length, rows)};
    }
    return plan->strips;
}

static bool make_waves(pool *draft, const int64_t *members, sheaf_direct *direct)
{
    int64_t count = 0;
    for (int64_t p = 0; p < direct->count; p++) {
        direct->systems = plus_cells(direct->systems, direct->patterns[p].summary.systems);
        count = plus_cells(count, groups_of(&direct->patterns[p]));
    }
    group *groups = TAKE(&direct->memory, count, group);
    direct->verdicts = TAKE(&direct->memory, direct->systems, verdict);
    if (direct->memory.failed)
        return false;
    list_groups(direct, members, false, list_groups(direct, members, true, groups));
    for (int64_t done = 0; done < count; direct->wave_count++)
        done += gather_wave(direct, groups + done, count - done).wave.group_count;
    direct->waves = TAKE(&direct->memory, direct->wave_count, wave_plan);
    for (int64_t w = 0, done = 0; direct->waves && w < direct->wave_count; w++) {
        wave_plan *plan = &direct->waves[w];
        *plan = gather_wave(direct, groups + done, count - done);
        done += plan->wave.group_count;
        if (!cut_strips(direct, plan) || !plan_levels(draft, direct, plan))
            return false;
    }
    return direct->waves;
}

sheaf_status plan_work(const call *c, const int64_t *members, sheaf_direct *direct)
{
    for (int64_t p = 0; p < direct->count; p++)
        if (direct->patterns[p].summary.rows + direct->patterns[p].update_rows > INT32_MAX)
            return refuse(c, "systems[%" PRId64 "] is too large: its fronts have over 2^31 - 1 rows in all",
                          p);
    pool draft = {0};
    const sheaf_status status =
        make_waves(&draft, members, direct) ? send_tables(c, &draft, direct) : lack_host_memory(c);
    pool_drain(&draft);
    for (int64_t p = 0; p < direct->count; p++)
        pool_drain(&direct->patterns[p].draft);
    return status;
}
