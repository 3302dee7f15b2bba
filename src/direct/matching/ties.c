/*
 * Matching over the entries with at most a given slack, which all count as equal: greedily, then by Pothen
 * and Fan's sweeps. The searches of one sweep share no column, and the sweeps read rows in alternate
 * directions.
 */
#include "direct/matching/assignment.h"

#include <float.h>

/* Ties are usually exhausted long before. Shortest paths take what is left. */
enum { MOST_SWEEPS = 100 };

/* Matches row i, and the path to it, if it has a free column. */
static bool take_free_column(assignment *s, int32_t i, double most_slack)
{
    for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
        const int32_t j = s->indices[k];
        if (s->columns[j].row == NONE && slack(s, i, k) <= most_slack) {
            s->columns[j].from = i;
            flip_path(s, j);
            return true;
        }
    }
    return false;
}

/* Seeks an augmenting path, depth first, through columns that this sweep has not seen. */
static bool follow_ties(assignment *s, int32_t root, int sweep, double most_slack)
{
    int32_t i = root, tried = 0;
    while (tried || !take_free_column(s, i, most_slack)) {
        while (tried == s->starts[i + 1] - s->starts[i]) {
            if (i == root)
                return false;
            const column *back = &s->columns[s->column_of_row[i]];
            i = back->from;
            tried = back->place;
        }
        const int64_t k = sweep % 2 ? s->starts[i] + tried : s->starts[i + 1] - 1 - tried;
        column *c = &s->columns[s->indices[k]];
        tried++;
        if (c->sweep != sweep && slack(s, i, k) <= most_slack) {
            *c = (column){c->dual, c->distance, c->row, .from = i, .place = tried, .sweep = sweep};
            i = c->row;
            tried = 0;
        }
    }
    return true;
}

static void sweep_rows(assignment *s, int most_sweeps, double most_slack)
{
    for (int32_t i = 0; i < s->n; i++) {
        s->columns[i].sweep = 0;
        if (s->column_of_row[i] == NONE)
            take_free_column(s, i, most_slack);
    }
    bool gained = true;
    for (int sweep = 0; gained && sweep < most_sweeps; sweep++) {
        stop_point();
        gained = false;
        for (int32_t i = 0; i < s->n; i++)
            gained |= s->column_of_row[i] == NONE && follow_ties(s, i, sweep + 1, most_slack);
    }
}

void sheaf_match_ties(assignment *s)
{
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            if (s->indices[k] == i && slack(s, i, k) <= 0)
                pair(s, i, i);
    sweep_rows(s, MOST_SWEEPS, 0);
}

void sheaf_match_pattern(assignment *s)
{
    sweep_rows(s, s->n, DBL_MAX);
}
