/* Solves a doubted member again: step 3 of steps/doubt.h. Powers of 2 bring the largest entry of each row,
 * and then of each column, near 1. That matrix is factored in double precision with rook pivoting, and judged
 * there. */
#ifndef SHEAF_STEPS_REDO_H
#define SHEAF_STEPS_REDO_H

#include "steps/determinant.h"
#include "steps/examine.h"
#include "steps/rook.h"

enum { NO_POWER = -(1 << 30), INFINITE_POWER = 1 << 30 };

STEP int32_t power_in(wide_scalar x)
{
    const double size = larger_of(fabs(x.re), fabs(x.im));
    if (!(size >= DBL_MIN && isfinite(x.re) && isfinite(x.im)))
        return !isfinite(x.re) || !isfinite(x.im) ? INFINITE_POWER : size > 0 ? ilogb(size) : NO_POWER;
    return power_of(size);
}

/* Powers for the columns that undo any scaling of A: with some for the rows, they bring the entries of a
 * spanning forest to 1. Each line of A takes its power from the first that reaches it. One thread does it
 * all. */
STEP void scale_by_forest(const factored_system *s)
{
    const int32_t n = s->order;
    int32_t *powers = s->row_powers,
            *queue = (int32_t *)s->right; /* the rows' are followed by the columns' */
    for (int32_t line = 0; line < 2 * n; line++)
        powers[line] = INT32_MIN;
    for (int32_t root = 0, taken = 0, queued = 0; root < 2 * n; root++) {
        if (powers[root] != INT32_MIN)
            continue;
        powers[root] = 0;
        queue[queued++] = root;
        while (taken < queued) {
            const int32_t line = queue[taken++], first = line < n ? n : 0;
            ROLLED
            for (int32_t other = first; other < first + n; other++) {
                if (powers[other] != INT32_MIN)
                    continue;
                const int32_t power = power_in(entry_of_a(s, min32(line, other), max32(line, other) - n));
                if (power != NO_POWER) {
                    powers[other] = -power - powers[line];
                    queue[queued++] = other;
                }
            }
        }
    }
}

/* Sets the powers, starting from none or from a forest's. Returns how far they differ among the rows or the
 * columns, or -1 if A is not finite. */
STEP int32_t equilibrate(const factored_system *s, bool from_forest)
{
    barrier(s->threads);
    FOR_THREADS (j, 0, from_forest ? 0 : s->order, s->threads)
        s->col_powers[j] = 0;
    if (from_forest && !thread_rank(s->threads))
        scale_by_forest(s);
    barrier(s->threads);
    int32_t spread = 0;
    ROLLED
    for (int by_columns = 0; by_columns < 2; by_columns++) {
        int32_t *powers = by_columns ? s->col_powers : s->row_powers;
        const int32_t *others = by_columns ? s->row_powers : s->col_powers;
        FOR_THREADS (line, 0, s->order, s->threads) {
            int32_t largest = NO_POWER;
            ROLLED
            for (int32_t e = 0; e < s->order; e++) {
                const int32_t power = power_in(entry_of_a(s, by_columns ? e : line, by_columns ? line : e));
                largest = max32(largest, power == NO_POWER ? power : power + others[e]);
            }
            powers[line] = largest == NO_POWER ? 0 : -largest;
        }
        barrier(s->threads);
        int32_t least = powers[0], most = least;
        for (int32_t i = 1; i < s->order; i++) {
            least = min32(least, powers[i]);
            most = max32(most, powers[i]);
        }
        if (least == -INFINITE_POWER)
            return -1;
        spread = max32(spread, most - least);
    }
    return spread;
}

/* Puts S where its factors will be, with the rows and columns in order. Scaling keeps a pivot's sign. */
STEP void load_system(const rook *r)
{
    const factored_system *s = r->system;
    barrier(s->threads);
    FOR_THREADS (i, 0, s->order, s->threads)
        s->rows[i] = s->cols[i] = i;
    barrier(s->threads);
    ROLLED
    for (int32_t j = 0; j < s->order; j++)
        FOR_THREADS (i, 0, s->order, s->threads)
            set_slab(r->factors, i, j, entry_of_s(s, i, j));
    barrier(s->threads);
}

/* Whether the terms that is_firm has just summed overflowed, or were lost to underflow. */
STEP bool is_out_of_range(const factored_system *s, double expected)
{
    double largest = 0;
    (void)largest_size(s, &largest);
    return !(expected >= DBL_MIN && largest <= DBL_MAX && expected <= DBL_MAX);
}

/* A pivot may be noise that came from another entry, so the smallest is tried as well as the most cancelled.
 * Where `wild` scales misled the scaling, neither need show it. An iteration that leaves the range proves
 * nothing. */
STEP bool is_regular(const factored_system *s, bool wild)
{
    double size = 0;
    FOR_THREADS (k, 0, s->order, s->threads)
        s->sizes[k] = -wide_size(pivot_at(s, k));
    const int32_t smallest = largest_size(s, &size), cancelled = most_cancelled_pivot(s, &size);
    ROLLED
    for (int turn = smallest == cancelled; turn < 3; turn++) {
        const wide_scalar expected = turn < 2 ? vectors_of_pivot(s, turn ? smallest : cancelled)
                                              : vectors_by_iteration(s, DBL_EPSILON, wild ? 2 : 0);
        if (!is_firm(s, expected, DBL_EPSILON, 0.5))
            return turn == 2 && is_out_of_range(s, expected.re);
    }
    return true;
}

/* Some columns of the result. `b` is not read for an inverse. */
typedef struct redone_strip {
    grid b;
    bool inverse;
    int32_t first, cols;
    slab x, step; /* the solution of A·X = B so far, and what S adds to it */
} redone_strip;

/* How well X met an equation. It is unmet if it has under half the digits, unless its right-hand side is 0:
 * then all its terms may rightly be rounding errors. */
enum { MET, OPEN, UNMET };

/* X += A⁻¹·(B - A·X), with an X of zeros unless `refining`. A residual within `slack` of its terms counts as
 * 0, and a correction that overflows is dropped. s->sizes gets the worst of each equation's marks. */
STEP void correct_strip(const rook *r, const redone_strip *strip, bool refining, double slack)
{
    const factored_system *s = r->system;
    FOR_THREADS (i, 0, s->order, s->threads)
        s->sizes[i] = 0;
    ROLLED
    for (int32_t j = 0; j < strip->cols; j++)
        FOR_THREADS (i, 0, s->order, s->threads) {
            const int32_t p = s->rows[i], col = strip->first + j;
            const wide_scalar b = strip->inverse ? wide_of(p == col, 0) : grid_at(&strip->b, p, col);
            wide_scalar rest = b;
            double terms = wide_size(b);
            for (int32_t q = 0; refining && q < s->order; q++) {
                const wide_scalar a = entry_of_a(s, p, q), x = slab_at(strip->x, q, j);
                rest = wide_update(rest, a, x);
                terms += wide_size(a) * wide_size(x);
            }
            const bool met = wide_size(rest) < slack * terms || wide_size(rest) == 0;
            const bool unmet = refining && wide_size(b) >= DBL_MIN && wide_size(rest) > 0x1p-26 * terms;
            s->sizes[i] = larger_of(s->sizes[i], met ? MET : unmet ? UNMET : OPEN);
            set_slab(strip->step, i, j, met ? wide_of(0, 0) : wide_scaled(rest, s->row_powers[p]));
        }
    substitute_slab(r, strip->step, strip->cols);
    ROLLED
    for (int32_t j = 0; j < strip->cols; j++)
        FOR_THREADS (i, 0, s->order, s->threads) {
            const int32_t q = s->cols[i];
            const wide_scalar step = wide_scaled(slab_at(strip->step, i, j), s->col_powers[q]);
            if (!refining || isfinite(wide_size(step)))
                set_slab(strip->x, q, j, refining ? wide_sum(slab_at(strip->x, q, j), step) : step);
        }
    barrier(s->threads);
}

/* Rook pivoting is stable for S as a whole. Where the scales differ by more than 2 to this power, that may
 * not be enough for each entry of X, and steps of refinement see to it. */
enum { EVEN_SPREAD = 4, REFINEMENTS = 2 };

/* Beyond this, the largest entries of a sparse matrix can mislead the scaling, and cost a pivot. */
enum { WILD_SPREAD = 26 };

/* Returns whether the strip's X can be trusted. Wild scales can lift the noise in an entry that should be 0
 * above all other entries. Further steps each take 52 bits off it, if they leave out the equations that are
 * met, whose rounding errors would bring it back. X's own range can be far wider than A's, as a flame's
 * traces are, so an unmet equation gets as many steps as any range needs. */
STEP bool solve_strip(const rook *r, const redone_strip *strip, int32_t spread)
{
    const factored_system *s = r->system;
    const bool wild = spread >= WILD_SPREAD;
    const int32_t widest = DBL_MAX_EXP - DBL_MIN_EXP;
    const int further = wild ? 1 + min32(spread, widest) / 52 : 0;
    const int refinements = spread > EVEN_SPREAD ? REFINEMENTS + further : 0;
    double worst = OPEN;
    ROLLED
    for (int step = 0; step <= refinements + (wild && worst == UNMET ? widest / 52 : 0) && worst != MET;
         step++) {
        correct_strip(r, strip, step > 0, wild && step > 1 ? (4 + s->order) * DBL_EPSILON : 0);
        (void)largest_size(s, &worst);
    }
    return worst != UNMET || !wild;
}

/* Returns whether the strip is finite in the kernels' type. */
STEP bool store_strip(const factored_system *s, const redone_strip *strip)
{
    FOR_THREADS (i, 0, s->order, s->threads) {
        s->sizes[i] = 0;
        ROLLED
        for (int32_t j = 0; j < strip->cols; j++) {
            const wide_scalar x = slab_at(strip->x, i, j);
            set_grid(&strip->b, i, strip->first + j, x);
            s->sizes[i] += !isfinite((real)x.re) || !isfinite((real)x.im);
        }
    }
    return !any_size(s);
}

/* Goes on from strip->first, as far as X can be trusted. Returns whether that much is finite. */
STEP bool solve_strips(const rook *r, redone_strip *strip, int32_t cols, int32_t spread)
{
    ROLLED
    for (; strip->first < cols; strip->first += strip->cols) {
        strip->cols = redo_strip(r->system->order, cols - strip->first);
        const bool trusted = solve_strip(r, strip, spread);
        if (!trusted || !store_strip(r->system, strip))
            return !trusted;
    }
    return true;
}

STEP void *take_bytes(char **room, int64_t bytes)
{
    void *taken = *room;
    *room += bytes;
    return taken;
}

STEP slab take_slab(char **room, int64_t order, int64_t cols)
{
    const int64_t pitch = redo_pitch(order);
    const slab m = {(double *)take_bytes(room, pitch * cols * WIDE_PARTS * (int64_t)sizeof(double)), pitch};
    return m;
}

/* Makes the system read a copy of A. */
STEP void copy_a(factored_system *s, void *room)
{
    const grid copy = make_grid(room, WIDE_PARTS, (int64_t)s->order * WIDE_PARTS, 1);
    ROLLED
    for (int32_t j = 0; j < s->order; j++)
        FOR_THREADS (i, 0, s->order, s->threads)
            set_grid(&copy, i, j, grid_at(&s->a, i, j));
    s->a = copy;
    barrier(s->threads);
}

/* Puts a permutation in order, and returns whether that took an odd number of swaps. */
STEP bool sort_by_swaps(int32_t *list, int32_t length)
{
    bool odd = false;
    ROLLED
    for (int32_t i = 0; i < length; i++)
        for (; list[i] != i; odd = !odd)
            swap_numbers(list, i, list[i]);
    return odd;
}

/* det A = ±∏ uₖₖ, over the powers that scaled it. The rows and columns lose their order. */
STEP void store_redone_determinant(const factored_system *s, const solve_task *task, int64_t i)
{
    barrier(s->threads);
    if (thread_rank(s->threads))
        return;
    const bool odd = sort_by_swaps(s->rows, s->order) != sort_by_swaps(s->cols, s->order);
    pivot_product product = {wide_of(odd ? -1 : 1, 0), 0};
    ROLLED
    for (int32_t k = 0; k < s->order; k++) {
        take_in_pivot(&product, pivot_at(s, k));
        product.exponent -= s->row_powers[k] + s->col_powers[k];
    }
    store_determinant(task, i, product);
}

/* A wildly scaled matrix is not called singular before the last attempt, whose scaling does not depend on
 * A's. */
enum { DEFINITENESS, BY_LARGEST, BY_FOREST };

/* Member i is `a` and `x`, and `room` has redo_bytes. Returns the failure, in all threads, and leaves it to
 * the caller to store that in X or the determinant. */
STEP int32_t redo_member(const solve_task *task, int64_t i, const member *a, const member *x, int32_t doubt,
                         char *room, int32_t threads)
{
    const int32_t n = a->rows, width = redo_strip(n, x->cols);
    factored_system s = system_in(take_bytes(&room, examining_bytes(n, IS_COMPLEX)), a, task, threads);
    const slab factors = take_slab(&room, n, n), solution = take_slab(&room, n, width);
    redone_strip strip = {grid_of(x), task->goal == GOAL_INVERSE, 0, 0, solution, take_slab(&room, n, width)};
    if (strip.inverse)
        copy_a(&s, take_bytes(&room, (int64_t)n * n * WIDE_PARTS * (int64_t)sizeof(real)));
    s.cols = (int32_t *)room;
    s.row_powers = s.cols + n;
    s.col_powers = s.row_powers + n;
    s.upper = make_grid(factors.data, 1, factors.pitch * WIDE_PARTS, factors.pitch);
    s.upper.widened = s.unit = true;
    s.lower = s.upper;
    rook r = {&s, factors, 0, s.col_powers + n};

    /* In double precision, the first solve has already found the pivots positive. */
    int32_t spread = 0, outcome = min32(doubted_pivot(doubt), n);
    ROLLED
    for (int attempt = task->positive && !IS_DOUBLE ? DEFINITENESS : BY_LARGEST; attempt <= BY_FOREST;
         attempt++) {
        if (attempt == BY_FOREST && spread < WILD_SPREAD)
            break;
        spread = max32(equilibrate(&s, attempt == BY_FOREST), attempt == BY_FOREST ? spread : -1);
        if (spread < 0)
            return SHEAF_INFO_NOT_FINITE;
        load_system(&r);
        const int32_t failure = factor_by_rook(&r, attempt == DEFINITENESS);
        if (attempt == DEFINITENESS && failure)
            return failure;
        if (attempt == DEFINITENESS || failure)
            continue;
        const bool regular = is_regular(&s, spread >= WILD_SPREAD);
        /* A determinant of 0 stands only if one of the factorizations has found a pivot of 0. */
        if (task->goal == GOAL_DETERMINANT && (regular || doubted_pivot(doubt) > n)) {
            store_redone_determinant(&s, task, i);
            outcome = 0;
        }
        if (!regular)
            continue;
        if (!solve_strips(&r, &strip, x->cols, spread))
            return SHEAF_INFO_NOT_FINITE;
        if (strip.first == x->cols)
            return 0;
    }
    return outcome;
}

#endif
