/*
 * The assignment problem with costs c(i, j) = −log₂|a(i, j)|, by shortest augmenting paths (Olschowka and
 * Neumaier 1996; Duff and Koster 2001). Rows and columns carry duals u and v. The slack c(i, j) − u(i) − v(j)
 * is never negative, and is zero on matched entries, so 2^u and 2^v are the scaling.
 */
#include "direct/matching.h"

#include <math.h>
#include <stdlib.h>

/* Costs are multiples of this, so that their sums are exact and ties stay ties. */
#define TICK 0x1p-32

enum { NONE = -1, MOST_EXPONENT = (1 << 30) - 1 };

typedef struct {
    double dual;
    double distance; /* from the search's root: ∞ if not reached, −∞ if closed to all searches */
    int32_t row;     /* its partner */
    int32_t from;    /* the row before it on the shortest path */
    int32_t place;   /* in the heap */
} column;

typedef struct {
    double distance;
    int32_t column;
} candidate;

typedef struct {
    int32_t n;
    const int64_t *starts;
    const int32_t *indices;
    double *costs, *row_duals;
    int32_t *column_of_row;
    column *columns;
    candidate *heap;
    /* The columns that failed searches have closed, in order, then those that this search has settled. */
    int32_t *settled;
    int32_t heap_count, closed_count, settled_count;
} assignment;

static double slack(const assignment *s, int32_t i, int64_t entry)
{
    return s->costs[entry] - s->row_duals[i] - s->columns[s->indices[entry]].dual;
}

static double lesser(double x, double y)
{
    return x < y ? x : y;
}

static void pair(assignment *s, int32_t i, int32_t j)
{
    s->column_of_row[i] = j;
    s->columns[j].row = i;
}

/* The diagonal gets a discount that outweighs the rounding, and so wins ties. */
static void set_costs(assignment *s, const double *moduli)
{
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
            const bool present = moduli[k] > 0 && isfinite(moduli[k]);
            const int discount = s->indices[k] == i ? 2 : 0;
            s->costs[k] = present ? (floor(-log2(moduli[k]) / TICK) - discount) * TICK : INFINITY;
        }
}

/* Whether the diagonal is proved best by giving the rows this share of its costs, and the columns the rest.
 */
static bool diagonal_is_best(assignment *s, double share)
{
    for (int32_t i = 0; i < s->n; i++) {
        int64_t k = s->starts[i];
        while (k < s->starts[i + 1] && s->indices[k] != i)
            k++;
        if (k == s->starts[i + 1] || s->costs[k] == INFINITY)
            return false;
        s->row_duals[i] = share * s->costs[k];
        s->columns[i].dual = (1 - share) * s->costs[k];
    }
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            if (slack(s, i, k) < 0)
                return false;
    return true;
}

/* Gives each unmatched row the largest dual that it can have, or 0 if it is empty. */
static void raise_free_rows(assignment *s)
{
    for (int32_t i = 0; i < s->n; i++) {
        if (s->column_of_row[i] != NONE)
            continue;
        double least = INFINITY;
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            least = lesser(least, s->costs[k] - s->columns[s->indices[k]].dual);
        s->row_duals[i] = least < INFINITY ? least : 0;
    }
}

/* Lowers the distance of each column in row i to the slack there. */
static void note_slacks(assignment *s, int32_t i)
{
    for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
        column *c = &s->columns[s->indices[k]];
        c->distance = lesser(c->distance, slack(s, i, k));
    }
}

static void forget_distances(assignment *s)
{
    for (int32_t j = 0; j < s->n; j++)
        s->columns[j].distance = INFINITY;
}

static void raise_free_columns(assignment *s)
{
    forget_distances(s);
    for (int32_t i = 0; i < s->n; i++)
        note_slacks(s, i);
    for (column *c = s->columns; c < s->columns + s->n; c++)
        if (c->row == NONE && c->distance < INFINITY)
            c->dual += c->distance;
    forget_distances(s);
}

/* Gives each unmatched row a free column without slack, if it has one. */
static void match_greedily(assignment *s, bool diagonal_only)
{
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1] && s->column_of_row[i] == NONE; k++) {
            const int32_t j = s->indices[k];
            if ((j == i || !diagonal_only) && s->columns[j].row == NONE && slack(s, i, k) <= 0)
                pair(s, i, j);
        }
}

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
    for (int32_t j = end.column; j != NONE;) {
        const int32_t i = s->columns[j].from, given_up = s->column_of_row[i];
        pair(s, i, j);
        j = given_up;
    }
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

/* Scales and pairs the rows and columns that a singular matrix leaves over. */
static void complete(assignment *s)
{
    repair_closed_columns(s);
    raise_free_rows(s);
    raise_free_columns(s);
    for (int32_t i = 0; i < s->n; i++)
        if (s->column_of_row[i] == NONE && s->columns[i].row == NONE)
            pair(s, i, i);
    for (int32_t i = 0, j = 0; i < s->n; i++)
        if (s->column_of_row[i] == NONE) {
            while (s->columns[j].row != NONE)
                j++;
            pair(s, i, j);
        }
}

/* Returns the rank. */
static int32_t assign(assignment *s)
{
    /* These shares suit definite matrices, those dominant by rows, and those dominant by columns. */
    if (diagonal_is_best(s, 0.5) || diagonal_is_best(s, 1) || diagonal_is_best(s, 0)) {
        for (int32_t i = 0; i < s->n; i++)
            s->column_of_row[i] = i;
        return s->n;
    }
    for (int32_t i = 0; i < s->n; i++) {
        s->column_of_row[i] = NONE;
        s->columns[i] = (column){.row = NONE};
    }
    raise_free_rows(s);
    raise_free_columns(s);
    match_greedily(s, true);
    match_greedily(s, false);

    int32_t rank = s->n;
    for (int32_t root = 0; root < s->n; root++) {
        if (s->column_of_row[root] != NONE)
            continue;
        const candidate end = nearest_free_column(s, root);
        if (end.column != NONE) {
            augment(s, root, end);
        } else {
            close_columns(s, root);
            rank--;
        }
    }
    if (rank < s->n)
        complete(s);
    return rank;
}

static int32_t exponent_of(double dual)
{
    return (int32_t)floor(lesser(dual > -MOST_EXPONENT ? dual : -MOST_EXPONENT, MOST_EXPONENT) + 0.5);
}

bool sheaf_match(const moduli_matrix *a, matching *result)
{
    result->rank = 0;
    if (!a->n)
        return true;
    assignment s = {
        .n = a->n,
        .starts = a->starts,
        .indices = a->columns,
        .costs = calloc(a->starts[a->n] + 1, sizeof *s.costs),
        .row_duals = calloc(a->n, sizeof *s.row_duals),
        .column_of_row = result->column_of_row,
        .columns = calloc(a->n, sizeof *s.columns),
        .heap = calloc(a->n, sizeof *s.heap),
        .settled = calloc(a->n, sizeof *s.settled),
    };
    const bool enough = s.costs && s.row_duals && s.columns && s.heap && s.settled;
    if (enough) {
        set_costs(&s, a->moduli);
        result->rank = assign(&s);
        for (int32_t i = 0; i < s.n; i++) {
            result->row_exponents[i] = exponent_of(s.row_duals[i]);
            result->column_exponents[i] = exponent_of(s.columns[i].dual);
        }
    }
    free(s.costs);
    free(s.row_duals);
    free(s.columns);
    free(s.heap);
    free(s.settled);
    return enough;
}
