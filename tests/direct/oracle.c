#include "direct/oracle.h"
#include "direct/direct.h"

#include <string.h>

static int32_t *inverse_of(const int32_t *order, int n)
{
    int32_t *inverse = scratch(n * sizeof *inverse);
    for (int k = 0; k < n; k++)
        inverse[order[k]] = k;
    return inverse;
}

static bool is_permutation(const int32_t *order, int n)
{
    bool *seen = scratch(n);
    for (int k = 0; k < n; k++) {
        if (order[k] < 0 || order[k] >= n || seen[order[k]])
            return false;
        seen[order[k]] = true;
    }
    return true;
}

static bool *table_of(listing l, bool mirrored)
{
    bool *table = scratch((size_t)l.rows * l.rows);
    for (const entry *e = l.entries; e < l.entries + l.count; e++) {
        table[e->row * l.rows + e->col] = true;
        table[e->col * l.rows + e->row] |= mirrored;
    }
    return table;
}

/* owners[j] is column j's row, counted from 1. */
static bool augment(const bool *table, int n, int row, bool *visited, int *owners)
{
    for (int j = 0; j < n; j++)
        if (table[row * n + j] && !visited[j]) {
            visited[j] = true;
            if (!owners[j] || augment(table, n, owners[j] - 1, visited, owners)) {
                owners[j] = row + 1;
                return true;
            }
        }
    return false;
}

int naive_rank(listing l, bool positive)
{
    const bool *table = table_of(l, positive);
    int *owners = scratch(l.rows * sizeof *owners), rank = 0;
    for (int i = 0; i < l.rows; i++)
        rank += augment(table, l.rows, i, scratch(l.rows), owners);
    return rank;
}

/* Whether L(i, j) is an entry, at j·n + i. */
static bool *eliminated(listing l, const int32_t *row_order, const int32_t *col_order)
{
    const int n = l.rows;
    const int32_t *row_step = inverse_of(row_order, n), *col_step = inverse_of(col_order, n);
    bool *factor = scratch((size_t)n * n);
    for (const entry *e = l.entries; e < l.entries + l.count; e++) {
        const int i = row_step[e->row], j = col_step[e->col];
        factor[min32(i, j) * n + max32(i, j)] = true;
    }
    for (int k = 0; k < n; k++) {
        factor[k * n + k] = true;
        for (int j = k + 1; j < n; j++)
            for (int i = j; i < n && factor[k * n + j]; i++)
                factor[j * n + i] |= factor[k * n + i];
    }
    return factor;
}

int64_t naive_fill(listing l, const int32_t *row_order, const int32_t *col_order)
{
    const bool *factor = eliminated(l, row_order, col_order);
    int64_t entries = 0;
    for (int s = 0; s < l.rows * l.rows; s++)
        entries += factor[s];
    return entries;
}

/* -1 outside the front. */
static int step_at(const pattern_tables *t, int f, int place)
{
    const front *own = &t->fronts[f];
    return place < 0 || place >= own->pivots + own->updates ? -1
           : place < own->pivots                            ? own->first + place
                                 : t->update_steps[own->start + place - own->pivots];
}

/* A front has just the rows that its pivots' columns have in L, and finds each again in its parent. */
static void judge_fronts(const pattern_tables *t, int count, const bool *factor)
{
    const int n = t->rows;
    int next = 0, orphans = 0;
    for (int f = 0; f < count; f++) {
        const front *own = &t->fronts[f];
        expect(own->first == next && own->pivots > 0, "front %d starts at %d, not %d", f, own->first, next);
        next += own->pivots;
        int place = own->pivots;
        for (int i = next; i < n; i++) {
            bool due = false;
            for (int j = own->first; j < next; j++)
                due |= factor[j * n + i];
            if (due)
                expect(step_at(t, f, place++) == i, "front %d lacks row %d", f, i);
        }
        expect(place == own->pivots + own->updates, "front %d has rows to spare", f);
        orphans += own->updates > 0;
        FOR_EACH_CHILD (c, t->fronts, f) {
            const front *child = &t->fronts[c];
            orphans--;
            for (int64_t s = child->start; s < child->start + child->updates; s++)
                expect(step_at(t, f, t->parent_places[s]) == t->update_steps[s],
                       "front %d has a wrong place in its parent", c);
        }
    }
    expect(next == n, "the fronts have %d pivots, not %d", next, n);
    expect(!orphans, "%d fronts with updates have no parent", orphans);
}

static bool has_entry(const line_list *all, int line, int other, int wanted)
{
    for (int s = all->starts[line]; s < all->starts[line + 1]; s++)
        if (all->others[s] == other)
            return all->entries[s] == wanted;
    return false;
}

static void judge_places(const analysis *a, const pattern_tables *t, listing l)
{
    bool *unplaced = table_of(l, a->positive);
    int on_diagonal = 0;
    for (int f = 0; f < a->summary.supernodes; f++)
        for (int e = t->fronts[f].first_entry, end = e + t->fronts[f].entries; e < end; e++) {
            const entry_place at = t->places[e];
            const int i = step_at(t, f, at.row), j = step_at(t, f, at.col);
            if (!expect(i >= 0 && j >= 0 && unplaced[t->row_order[i] * l.rows + t->col_order[j]] &&
                            min32(at.row, at.col) < t->fronts[f].pivots && has_entry(&t->by_rows, i, j, e) &&
                            has_entry(&t->by_cols, j, i, e),
                        "entry %d has a wrong place", e))
                return;
            unplaced[t->row_order[i] * l.rows + t->col_order[j]] = false;
            on_diagonal += i == j;
        }
    expect(!memchr(unplaced, true, (size_t)l.rows * l.rows), "an entry has no place");
    if (a->positive)
        expect(!memcmp(a->summary.row_order, a->summary.col_order, l.rows * sizeof(int32_t)),
               "rows and columns are in different orders");
    else
        expect(on_diagonal == l.rows, "only %d pivots are entries", on_diagonal);
}

/* Goes through the fronts as a factorization would, and counts. */
static void judge_costs(const analysis *a, const pattern_tables *t, int64_t element_bytes)
{
    const sheaf_direct_summary *s = &a->summary;
    int *heights = scratch(s->supernodes * sizeof *heights);
    int64_t stored = 0, kept = 0, flops = 0, largest = 0, levels = 0;
    for (int k = 0; k < s->supernodes; k++) {
        const front *f = &t->fronts[k];
        const int64_t size = f->pivots + f->updates;
        expect(f->factor == kept, "front %d does not follow the one before", k);
        for (int64_t rest = size - 1; rest >= f->updates; rest--) {
            stored += 1 + (a->positive ? rest : 2 * rest);
            kept += a->positive ? size : 1 + 2 * rest;
            flops += a->positive ? 1 + rest + rest * (rest + 1) : rest + 2 * rest * rest;
        }
        largest = max64(largest, size);
        FOR_EACH_CHILD (child, t->fronts, k)
            heights[k] = max32(heights[k], heights[child]);
        levels = max64(levels, ++heights[k]);
    }
    expect(s->stored_entries == stored && s->flops == (double)flops && s->largest_front == largest &&
               s->levels == levels,
           "the stored entries, flops, largest front or levels are wrong");
    expect(s->entries <= stored && stored <= 2 * s->entries, "the supernodes store too many zeros");
    expect(s->factor_bytes == kept * element_bytes * s->systems, "the bytes are wrong");
}

sheaf_direct_summary judge_analysis(sheaf_context *ctx, const sheaf_direct *direct, int pattern, listing l,
                                    bool positive)
{
    const int n = l.rows;
    sheaf_direct_summary s = {.size = sizeof s};
    if (!expect_ok(ctx, sheaf_direct_describe(ctx, direct, pattern, &s)))
        return s;
    const int rank = naive_rank(l, positive);
    if (!expect(s.rows == n && s.rank == rank, "the rank is %d, not %d", (int)s.rank, rank))
        return s;
    if (rank < n) {
        expect(!s.row_order && !s.entries && !s.factor_bytes, "a singular pattern has factors");
        return s;
    }
    if (!expect(is_permutation(s.row_order, n) && is_permutation(s.col_order, n),
                "an order is no permutation"))
        return s;
    const int64_t lower = naive_fill(l, s.row_order, s.col_order), due = positive ? lower : 2 * lower - n;
    expect(s.entries == due, "the factors have %d entries, not %d", (int)s.entries, (int)due);
    const analysis *a = &direct->patterns[pattern];
    pool copies = {0};
    pattern_tables tables;
    if (expect_ok(ctx, fetch_tables(&(call){.ctx = ctx, .function = __func__}, &copies, a, &tables))) {
        judge_fronts(&tables, (int)s.supernodes, eliminated(l, s.row_order, s.col_order));
        judge_places(a, &tables, l);
        judge_costs(a, &tables, (int64_t)element_size(l.type));
    }
    pool_drain(&copies);
    return s;
}
