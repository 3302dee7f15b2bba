/* find_flaw for a range, in loops over whole arrays that the compiler turns into vectors. */
#ifndef SHEAF_CPU_SPARSE_FLAWS_H
#define SHEAF_CPU_SPARSE_FLAWS_H

#include "cpu/sparse/kernels.h"

/* Each loop covers at most this many indices, so that a narrow count holds, and disorder ends a search soon.
 */
enum { STRETCH = 4096 };

/* So many indices stay in the cache for all their checks. */
enum { CHECKED_SLOTS = 8192 };

static bool any_outside(const sheaf_sparse *a, const void *array, range own, int64_t count)
{
    const uint32_t *narrow = array;
    const uint64_t *wide = array, base = (uint64_t)a->base, last = (uint64_t)count - 1;
    uint32_t narrow_signs = 0;
    uint64_t wide_signs = 0;
    if (a->index_bits == 64)
#pragma omp simd reduction(| : wide_signs)
        for (int64_t i = own.first; i < own.end; i++)
            wide_signs |= (wide[i] - base) | (last + base - wide[i]);
    else
#pragma omp simd reduction(| : narrow_signs)
        for (int64_t i = own.first; i < own.end; i++)
            narrow_signs |= (narrow[i] - (uint32_t)base) | ((uint32_t)(last + base) - narrow[i]);
    return narrow_signs >> 31 | wide_signs >> 63;
}

/* How many indices are not at least `step` over the one before. */
static int64_t count_small_steps(const sheaf_sparse *a, const void *array, range own, int32_t step)
{
    const uint32_t *narrow = array;
    const uint64_t *wide = array;
    uint64_t count = 0;
    for (int64_t first = max64(1, own.first); first < own.end; first += STRETCH) {
        const int64_t end = min64(first + STRETCH, own.end);
        uint32_t some = 0;
        if (a->index_bits == 64)
#pragma omp simd reduction(+ : count)
            for (int64_t i = first; i < end; i++)
                count += (wide[i] - wide[i - 1] - (uint64_t)step) >> 63;
        else
#pragma omp simd reduction(+ : some)
            for (int64_t i = first; i < end; i++)
                some += (narrow[i] - narrow[i - 1] - (uint32_t)step) >> 31;
        count += some;
    }
    return (int64_t)count;
}

static bool pairs_ascend(const sheaf_sparse *a, const void *major, const void *minor, range own)
{
    const int32_t *narrow[] = {major, minor};
    const int64_t *wide[] = {major, minor};
    int falls = 0;
    for (int64_t first = max64(1, own.first); first < own.end && !falls; first += STRETCH) {
        const int64_t end = min64(first + STRETCH, own.end);
        if (a->index_bits == 64)
#pragma omp simd reduction(| : falls)
            for (int64_t i = first; i < end; i++)
                falls |= wide[0][i] - (wide[1][i] <= wide[1][i - 1]) < wide[0][i - 1];
        else
#pragma omp simd reduction(| : falls)
            for (int64_t i = first; i < end; i++)
                falls |= narrow[0][i] - (narrow[1][i] <= narrow[1][i - 1]) < narrow[0][i - 1];
    }
    return !falls;
}

/* Places may fall only where a line starts. Starts outside the range may be wrong. */
SPECIALIZED bool lines_ascend(const sheaf_sparse a, bool wide, const void *places, range slots)
{
    int64_t falls = count_small_steps(&a, places, slots, 1), last = max64(1, slots.first) - 1;
    for (int64_t line = line_of(&a, slots.first), lines = line_count(&a); line < lines; line++) {
        const int64_t start = index_at(a.starts, wide, line) - a.base;
        if (start >= slots.end)
            break;
        if (start > last) {
            falls -= index_at(places, wide, start) <= index_at(places, wide, start - 1);
            last = start;
        }
    }
    return !falls;
}

static bool has_bad_starts(const sparse_job *job, range lines)
{
    const sheaf_sparse *a = &job->a;
    return lines.first < lines.end &&
           (find_bad_start(job, lines.first) != NOTHING_FOUND ||
            find_bad_start(job, lines.end - 1) != NOTHING_FOUND ||
            any_outside(a, a->starts, lines, a->entries + 1) || count_small_steps(a, a->starts, lines, 0));
}

/* find_longest for a range. */
static int64_t find_longest_lines(const sparse_job *job, int64_t first, int64_t end)
{
    const int32_t *narrow = job->a.starts;
    const int64_t *wide = job->a.starts;
    int64_t least = NOTHING_FOUND;
    if (job->a.index_bits == 64)
#pragma omp simd reduction(min : least)
        for (int64_t i = first; i < end; i++)
            least = min64(least, wide[i] - wide[i + 1]);
    else
#pragma omp simd reduction(min : least)
        for (int64_t i = first; i < end; i++)
            least = min64(least, narrow[i] - narrow[i + 1]);
    return least;
}

static bool has_bad_places(const sheaf_sparse *a, range slots)
{
    return (a->format != SHEAF_CSR && any_outside(a, a->row_indices, slots, a->rows)) ||
           (a->format != SHEAF_CSC && any_outside(a, a->col_indices, slots, a->cols));
}

static bool is_in_order(const sheaf_sparse *a, range slots)
{
    const void *places = a->format == SHEAF_CSC ? a->row_indices : a->col_indices;
    return a->format == SHEAF_COO ? pairs_ascend(a, a->row_indices, places, slots)
           : a->index_bits == 64  ? lines_ascend(*a, true, places, slots)
                                  : lines_ascend(*a, false, places, slots);
}

static int64_t find_flaws(const sparse_job *job, int64_t first, int64_t end)
{
    const sheaf_sparse *a = &job->a;
    const range lines = {first, min64(end, line_count(a) + has_starts(a))};
    if (has_bad_starts(job, lines))
        return FLAW_INVALID;
    bool is_sorted = !job->bounds_only;
    for (int64_t slot = first; slot < min64(end, a->entries); slot += CHECKED_SLOTS) {
        const range slots = {slot, min64(slot + CHECKED_SLOTS, min64(end, a->entries))};
        if (has_bad_places(a, slots))
            return FLAW_INVALID;
        is_sorted = is_sorted && is_in_order(a, slots);
    }
    if (!is_sorted)
        return job->bounds_only ? NOTHING_FOUND : FLAW_DISORDER;
    /* A step that is not too long is a small one. */
    const int32_t too_long = (int32_t)min64(job->even_length + 1, INT32_MAX);
    const int64_t steps = max64(0, lines.end - max64(1, lines.first));
    return count_small_steps(a, a->starts, lines, too_long) < steps ? FLAW_UNEVEN : NOTHING_FOUND;
}

#endif
