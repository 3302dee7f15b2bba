/* Members of one shape that are too large for lanes. Each is reduced by itself, but their diagonals share one
 * iteration in lanes, since a lone chase only waits for its roots and divisions. */
#ifndef SHEAF_CPU_SPECTRAL_TOGETHER_H
#define SHEAF_CPU_SPECTRAL_TOGETHER_H

#include "cpu/spectral/member.h"

/* The diagonals, a sweep's turns, and the strip that the rotation logs share. */
INLINE size_t lane_iteration_bytes(int32_t n)
{
    return (size_t)n * (2 * sizeof(vector) + 2 * sizeof(lane_turn) + STRIP_REALS * REAL_BYTES) + 5 * 64;
}

static size_t together_bytes(int32_t m, int32_t n)
{
    const size_t least = member_bytes(m, n) + lane_iteration_bytes(n);
    return least > TOGETHER_BYTES ? least : TOGETHER_BYTES;
}

/* How many members' vectors fit the scratch at once. Values alone need nothing kept. */
static int most_together(const spectrum_job *own, const member *a)
{
    const spectrum_task *t = own->task;
    const int32_t m = max32(a->rows, a->cols), n = min32(a->rows, a->cols);
    if (!own->vectors)
        return LANES;
    const size_t each = kept_bytes(m, n, t->hermitian) + lane_log_bytes(n, !t->hermitian);
    const size_t shared = lane_iteration_bytes(n) + passing_bytes(m, n, t->full);
    return (int)min64(LANES, (int64_t)((together_bytes(m, n) - shared) / each));
}

/* Solves the members in the lanes *left, and takes those that it has written off that list. Returns the lanes
 * that did not converge. */
OUT_OF_LINE unsigned solve_together(job *j, const group *g, unsigned *left)
{
    const spectrum_job *own = j->task;
    const int32_t n = min32(g->shapes[0].rows, g->shapes[0].cols);
    char *scratch = j->work->scratch;
    vector *d = take(&scratch, n * sizeof(vector)), *e = take(&scratch, n * sizeof(vector));
    real *strip = take(&scratch, (size_t)n * STRIP_REALS * REAL_BYTES);
    lane_logs all = {.bidiagonal = !own->task->hermitian, .n = n};
    all.left_turns = take(&scratch, n * sizeof(lane_turn));
    all.right_turns = take(&scratch, n * sizeof(lane_turn));
    for (int32_t i = 0; i < n; i++) {
        d[i] = splat(1);
        e[i] = splat(0);
    }

    reduced_member members[LANES];
    int origins[LANES];
    char *rest = scratch;
    for (int origin = 0; origin < g->count; origin++) {
        const int l = all.count;
        if (!(*left >> origin & 1))
            continue;
        char *place = own->vectors ? rest : scratch;
        if (!open_member(j, g->members[origin], &members[l], &place)) {
            *left &= ~(1U << origin);
            continue;
        }
        rest = place;
        for (int32_t i = 0; i < n; i++) {
            d[i][l] = members[l].r.d[i];
            e[i][l] = members[l].r.e[i];
        }
        if (own->vectors)
            all.logs[l] = take_lane_log(&rest, n, all.bidiagonal, strip);
        all.left[l] = rotated_columns(&members[l].s.long_vectors);
        all.right[l] = rotated_columns(&members[l].s.short_vectors);
        origins[all.count++] = origin;
    }

    const lane_diagonals diagonals = {d, e, .logs = own->vectors ? &all : NULL};
    const unsigned capped =
        all.bidiagonal ? iterate_lanes(&diagonals, n, true) : iterate_lanes(&diagonals, n, false);
    unsigned failed = 0;
    for (int l = 0; l < all.count; l++)
        failed |= (capped >> l & 1) << origins[l];
    for (int l = 0; l < all.count && !failed; l++) {
        if (own->vectors)
            work_off(&all, l);
        for (int32_t i = 0; i < n; i++)
            members[l].r.d[i] = d[i][l] + 0;
        close_member(j, g->members[origins[l]], &members[l], rest);
    }
    *left = failed ? *left & ~failed : 0;
    return failed;
}

static void solve_in_parts(job *j, const group *g)
{
    const int parts = (int)divide_up(g->count, most_together(j->task, &g->shapes[0]));
    for (int p = 0; p < parts; p++) {
        unsigned left = (1U << g->count * (p + 1) / parts) - (1U << g->count * p / parts);
        while (left) {
            const unsigned failed = solve_together(j, g, &left);
            for (int l = 0; l < g->count; l++)
                if (failed >> l & 1)
                    whole_member(j, g->members[l]);
        }
    }
}

#endif
