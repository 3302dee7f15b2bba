/* y = A·x for real CSR with 32-bit indices from 0, whose rows vary in length. The end of such a row cannot be
 * foreseen, and costs as much as a dozen terms. So the terms of many rows are listed in one loop, and nearly
 * all rows then add theirs in the same number of vectors. A row's bits depend on its terms alone. */
#ifndef SHEAF_CPU_SPARSE_VARIED_ROWS_H
#define SHEAF_CPU_SPARSE_VARIED_ROWS_H

#include "cpu/simd/vector.h"
#include "cpu/sparse/lines.h"

enum {
    LISTED_TERMS = 8192 / REAL_BYTES,
    /* Rows that are longer on average repay their branch. A processor learns those of fewer rows by heart. */
    LONGEST_VARIED_ROW = 40,
    LEARNT_ROWS = 16384
};

static bool has_varied_rows(const sheaf_sparse *a)
{
    enum { SAMPLES = 32 };
    if (IS_COMPLEX || VECTOR_BYTES < 32 || a->rows <= LEARNT_ROWS ||
        a->entries > LONGEST_VARIED_ROW * a->rows)
        return false;
    const int32_t *starts = a->starts;
    int changes = 0;
    for (int64_t k = 0; k < SAMPLES; k++) {
        const int64_t i = (a->rows - 2) / SAMPLES * k + k * k % 61; /* off the edges of a grid */
        changes += starts[i + 2] - starts[i + 1] != starts[i + 1] - starts[i];
    }
    return changes > SAMPLES / 2;
}

INLINE void list_terms(const int32_t *cols, const real *values, const real *x, int32_t count, real *terms)
{
#define ENTRY_OF_X(l) x[cols[k + (l)]]
    ptrdiff_t k = 0;
    for (; k + LANES <= count; k += LANES)
        store(terms + k, load(values + k) * (vector){EACH_LANE(ENTRY_OF_X)});
    for (; k < count; k++)
        terms[k] = values[k] * x[cols[k]];
    memset(terms + count, 0, (2 * LONGEST_VARIED_ROW + LANES) * sizeof *terms);
}

/* The sum of `count` terms, in the turns that `least` would take, or more. */
INLINE real sum_of_terms(const real *terms, int32_t count, int32_t least)
{
    vector sums = splat(0), left = splat((real)count) - (vector){EACH_LANE((real))};
    const ptrdiff_t end = max32(count, least);
    ptrdiff_t k = 0;
    do {
        sums = choose(GREATER(left, splat(0)), sums + load(terms + k), sums);
        left -= LANES;
    } while ((k += LANES) < end);
    return lane_total(sums)[0];
}

OUT_OF_LINE void gather_varied(const sheaf_sparse *a, const real *values, const real *x, real *y, range rows)
{
    const int32_t *starts = a->starts, *cols = a->col_indices;
    real terms[LISTED_TERMS + 2 * LONGEST_VARIED_ROW + LANES] ALIGNED;
    for (int64_t i = rows.first; i < rows.end;) {
        const int64_t end = lines_within(a, (range){i, rows.end}, LISTED_TERMS);
        const int32_t first = starts[i], count = starts[end] - first;
        if (end == i) {
            y[i] = 0;
            for (int64_t slot = first; slot < starts[i + 1]; slot += LISTED_TERMS) {
                const int32_t some = (int32_t)min64(LISTED_TERMS, starts[i + 1] - slot);
                list_terms(cols + slot, values + slot, x, some, terms);
                y[i] += sum_of_terms(terms, some, 0);
            }
            i++;
            continue;
        }
        const float mean = (float)count / (float)(end - i);
        const int32_t usual = min32(2 * LONGEST_VARIED_ROW, (int32_t)(mean + sqrtf(mean)));
        list_terms(cols + first, values + first, x, count, terms);
        for (; i < end; i++)
            y[i] = sum_of_terms(terms + (starts[i] - first), starts[i + 1] - starts[i], usual);
    }
}

#endif
