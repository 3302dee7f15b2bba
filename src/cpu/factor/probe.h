/* Step 1 of steps/doubt.h for one matrix, as in lanes/probe.h. z is one more column of a back substitution.
 */
#ifndef SHEAF_CPU_FACTOR_PROBE_H
#define SHEAF_CPU_FACTOR_PROBE_H

#include "cpu/simd/tile.h"
#include "cpu/simd/transfer.h"
#include "steps/doubt.h"

/* Makes a column of a packed copy g. */
INLINE void start_probe(const matrix *packed, int32_t col)
{
    for (int32_t i = 0; i < packed->rows; i++)
        set_entry(packed, i, col, (scalar){probe_entry(i), 0});
}

typedef struct probe {
    const real *bounds; /* on z's entries */
    const real *slack;  /* what each row's terms must stay under */
    real shrink;        /* a row's sum times this must be under its pivot */
} probe;

enum { PROBED_TOGETHER = LANES < 4 ? LANES : 4 };

typedef struct row_sums {
    vector terms[PROBED_TOGETHER], widths[PROBED_TOGETHER];
} row_sums;

/* Adds the pack of columns from j on. A band's diagonal lies in its first, and its edge in its last. */
INLINE void add_probed_pack(bool first, bool last, const matrix *band, int32_t row, int32_t j,
                            const real *bounds, row_sums *sums)
{
    const vector bound = load(bounds + j);
    UNROLLED
    for (int r = 0; r < PROBED_TOGETHER; r++) {
        vector size = magnitude(load_pack(address(band, min32(row + r, band->rows - 1), j), band->im));
        if (first)
            size = choose(first_lanes(min32(row + r + 1, band->rows)), splat(0), size);
        if (last)
            size = choose(first_lanes(band->cols - j), size, splat(0));
        sums->terms[r] = multiply_add(size, bound, sums->terms[r]);
        sums->widths[r] += size;
    }
}

/* `band` is a packed copy of up to LANES rows of U from `top` on, and of its columns from there on. */
INLINE bool band_passes(const matrix *band, int32_t top, const probe *p)
{
    const int32_t last = (band->cols - 1) & -LANES;
    bool passed = true;
    for (int32_t row = 0; row < band->rows; row += PROBED_TOGETHER) {
        row_sums sums = {0};
        add_probed_pack(true, !last, band, row, 0, p->bounds + top, &sums);
        for (int32_t j = LANES; j < last; j += LANES)
            add_probed_pack(false, false, band, row, j, p->bounds + top, &sums);
        if (last)
            add_probed_pack(false, true, band, row, last, p->bounds + top, &sums);
        UNROLLED
        for (int r = 0; r < PROBED_TOGETHER; r++) {
            const int32_t i = min32(row + r, band->rows - 1);
            const real slack = p->slack[top + i], pivot = scalar_magnitude(entry(band, i, i));
            const vector widths = sums.widths[r] * p->shrink;
            if (RARELY(mask_bits(GREATER(splat(slack), sums.terms[r] * LANES) &
                                 GREATER(splat(pivot), widths * LANES)) != ALL_LANES))
                passed &= lane_total(sums.terms[r])[0] < slack && lane_total(widths)[0] < pivot;
        }
    }
    return passed;
}

/* Without the packed copy for bands. */
static size_t probe_bytes(int32_t order)
{
    return 2 * packed_bytes(1, order);
}

/* Whether U passes, given z as a column of a packed copy, and the divisors of U's diagonal from the last to
 * the first. Unless U is a packed copy, its bands go through one. */
OUT_OF_LINE bool passes_probe(const matrix *upper, bool is_packed, const matrix *solved, const divisor *up,
                              bool positive, char *scratch)
{
    const matrix u = *upper, z = *solved;
    const int32_t n = u.rows;
    const probe_limit limit = limit_of_probe(n, positive, IS_DOUBLE);
    real *bounds = take_packed(&scratch, 1, n).data, *slack = take_packed(&scratch, 1, n).data;
    store(bounds + ((n - 1) & -LANES), splat(0));
    for (int32_t i = 0; i < n; i++) {
        const real size = scalar_magnitude(entry(&z, i, 0));
        bounds[i] = size + scalar_magnitude(up[n - 1 - i].inverse) * up[n - 1 - i].lift * limit.floor;
        slack[i] = limit.most - size * scalar_magnitude(entry(&u, i, i)) * limit.weight;
    }
    const probe p = {bounds, slack, positive ? 0 : (real)1 / (1 << widening_bits(IS_DOUBLE))};
    bool passed = true;
    for (int32_t top = 0; passed && top < n; top += LANES) {
        matrix band = block(&u, top, top, LANES, REST);
        if (!is_packed) {
            char *room = scratch;
            const matrix source = band, copy = take_packed(&room, band.rows, band.cols);
            load_packed(&copy, &source, false);
            band = copy;
        }
        passed = band_passes(&band, top, &p);
    }
    return passed;
}

#endif
