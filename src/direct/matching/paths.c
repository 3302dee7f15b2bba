/* Shortest augmenting paths, with the slacks as lengths. */
#include "direct/matching/assignment.h"

static void put_in_heap(assignment *s, int32_t place, candidate item)
{
    s->heap[place] = item;
    s->columns[item.column].place = place;
}

static void sift_up(assignment *s, int32_t place, candidate item)
{
    for (; place > 0 && item.distance < s->heap[(place - 1) / 2].distance; place = (place - 1) / 2)
        put_in_heap(s, place, s->heap[(place - 1) / 2]);
    put_in_heap(s, place, item);
}

static int32_t take_nearest(assignment *s)
{
    const int32_t nearest = s->heap[0].column;
    const candidate last = s->heap[--s->heap_count];
    int32_t place = 0;
    while (place < s->heap_count / 2) {
        int32_t child = 2 * place + 1;
        child += child + 1 < s->heap_count && s->heap[child + 1].distance < s->heap[child].distance;
        if (s->heap[child].distance >= last.distance)
            break;
        put_in_heap(s, place, s->heap[child]);
        place = child;
    }
    put_in_heap(s, place, last);
    return nearest;
}

/* Extends the paths through row i, which lies at `distance`. `end` is the nearest free column so far. */
static void scan_row(assignment *s, int32_t i, double distance, candidate *end)
{
    stop_point();
    s->allowance -= s->starts[i + 1] - s->starts[i];
    for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
        const double step = slack(s, i, k); /* huge duals round, and may take it below zero */
        const candidate next = {step > 0 ? distance + step : distance, s->indices[k]};
        column *c = &s->columns[next.column];
        if (next.distance >= end->distance || next.distance >= c->distance)
            continue;
        c->from = i;
        if (c->row == NONE) {
            *end = next;
            continue;
        }
        if (c->distance < INFINITY)
            sift_up(s, c->place, next);
        else if (next.distance > distance)
            sift_up(s, s->heap_count++, next);
        else
            s->settled[s->settled_count++] = next.column; /* none can be nearer */
        c->distance = next.distance;
    }
}

/* Dijkstra's search from an unmatched row. It stops once no column is nearer than a free one. */
static candidate nearest_free_column(assignment *s, int32_t root)
{
    candidate end = {INFINITY, NONE};
    s->heap_count = 0;
    s->settled_count = s->closed_count;
    scan_row(s, root, 0, &end);
    for (int32_t next = s->closed_count;; next++) {
        if (next == s->settled_count) {
            if (!s->heap_count || s->heap[0].distance >= end.distance)
                return end;
            s->settled[s->settled_count++] = take_nearest(s);
        }
        const column *c = &s->columns[s->settled[next]];
        if (c->distance >= end.distance)
            return end;
        scan_row(s, c->row, c->distance, &end);
    }
}

/* Moves part of a matched column's dual to its row. */
static void shift_duals(assignment *s, column *c, double amount)
{
    c->dual -= amount;
    s->row_duals[c->row] += amount;
}

/* Takes the slack out of the path to `end`, and swaps its matched and unmatched entries. */
static void augment(assignment *s, int32_t root, candidate end)
{
    s->row_duals[root] += end.distance;
    for (int32_t k = s->closed_count; k < s->settled_count; k++) {
        column *c = &s->columns[s->settled[k]];
        shift_duals(s, c, end.distance - c->distance);
        c->distance = INFINITY;
    }
    for (int32_t k = 0; k < s->heap_count; k++)
        s->columns[s->heap[k].column].distance = INFINITY;
    flip_path(s, end.column);
}

/*
 * No path leads from the columns of a failed search to a free one, now or later. Closing them keeps the cost
 * of all failures together to one pass over the matrix. They form a group, known by its root in `from`.
 */
static void close_columns(assignment *s, int32_t root)
{
    for (; s->closed_count < s->settled_count; s->closed_count++) {
        column *c = &s->columns[s->settled[s->closed_count]];
        c->distance = -INFINITY;
        c->from = root;
    }
}

/*
 * Later searches may have left negative slack in closed columns. A group's rows reach only into that group
 * and earlier ones, so one shift for each, from the last to the first, removes it.
 */
static void repair_closed_columns(assignment *s)
{
    for (column *c = s->columns; c < s->columns + s->n; c++) {
        if (c->distance == INFINITY)
            c->from = NONE;
        c->distance = 0;
    }
    for (const column *c = s->columns; c < s->columns + s->n; c++)
        if (c->row != NONE && c->from == NONE)
            note_slacks(s, c->row);
    for (int32_t end = s->closed_count, first = end; end > 0; end = first) {
        const int32_t root = s->columns[s->settled[end - 1]].from;
        double least = 0;
        for (; first > 0 && s->columns[s->settled[first - 1]].from == root; first--)
            least = lesser(least, s->columns[s->settled[first - 1]].distance);
        for (int32_t k = first; k < end; k++)
            shift_duals(s, &s->columns[s->settled[k]], -least);
        for (int32_t k = first; k < end; k++)
            note_slacks(s, s->columns[s->settled[k]].row);
    }
}

int32_t sheaf_match_by_paths(assignment *s)
{
    s->closed_count = 0;
    int32_t rank = s->n;
    for (int32_t root = 0; root < s->n; root++) {
        if (s->column_of_row[root] != NONE)
            continue;
        if (s->allowance < 0)
            return NONE;
        const candidate end = nearest_free_column(s, root);
        if (end.column != NONE) {
            augment(s, root, end);
        } else {
            close_columns(s, root);
            rank--;
        }
    }
    if (rank < s->n)
        repair_closed_columns(s);
    return rank;
}

/* One search from all of them at once. */
void sheaf_raise_matched_columns(assignment *s, const double *limits)
{
    candidate end = {INFINITY, NONE};
    s->heap_count = 0;
    for (int32_t j = 0; j < s->n; j++) {
        column *c = &s->columns[j];
        c->distance = c->row == NONE ? -INFINITY : limits[j] - c->dual;
        if (c->row != NONE)
            sift_up(s, s->heap_count++, (candidate){c->distance, j});
    }
    while (s->heap_count) {
        const column *c = &s->columns[take_nearest(s)];
        scan_row(s, c->row, c->distance, &end);
    }
    for (column *c = s->columns; c < s->columns + s->n; c++)
        if (c->row != NONE)
            shift_duals(s, c, -c->distance);
}
