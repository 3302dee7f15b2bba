/* Copies between the caller's matrices and packed copies, in either order. Nothing outside the matrix, or
 * outside the triangle that is asked for, is read or written. */
#ifndef SHEAF_CPU_SIMD_TRANSFER_H
#define SHEAF_CPU_SIMD_TRANSFER_H

#include "cpu/simd/matrix.h"

/* Transposes the square of GRANULE × GRANULE reals in each 128 bits of the vectors. */
INLINE void transpose_granules(vector v[GRANULE])
{
#define FIRST_OF_GRANULE(l) ((l) / GRANULE * GRANULE)
#define ZIP_LOW(l) (FIRST_OF_GRANULE(l) + (l) % GRANULE / 2 + (l) % 2 * LANES)
#define ZIP_HIGH(l) (ZIP_LOW(l) + GRANULE / 2)
#if IS_DOUBLE
    const vector low = SHUFFLE(v[0], v[1], ZIP_LOW), high = SHUFFLE(v[0], v[1], ZIP_HIGH);
    v[0] = low;
    v[1] = high;
#else
#define PAIRS_LOW(l) (FIRST_OF_GRANULE(l) + (l) % 2 + (l) % 4 / 2 * LANES)
#define PAIRS_HIGH(l) (PAIRS_LOW(l) + 2)
    const vector a = SHUFFLE(v[0], v[1], ZIP_LOW), b = SHUFFLE(v[2], v[3], ZIP_LOW);
    const vector c = SHUFFLE(v[0], v[1], ZIP_HIGH), d = SHUFFLE(v[2], v[3], ZIP_HIGH);
    v[0] = SHUFFLE(a, b, PAIRS_LOW);
    v[1] = SHUFFLE(a, b, PAIRS_HIGH);
    v[2] = SHUFFLE(c, d, PAIRS_LOW);
    v[3] = SHUFFLE(c, d, PAIRS_HIGH);
#endif
}

/* Lane l of v[t] becomes lines[l][at + t]. */
INLINE void gather_granule(vector v[GRANULE], real *const lines[LANES], ptrdiff_t at)
{
    UNROLLED
    for (int t = 0; t < GRANULE; t++) {
        granule parts[GRANULES];
        UNROLLED
        for (int g = 0; g < GRANULES; g++)
            parts[g] = load_granule(lines[g * GRANULE + t] + at);
        v[t] = join_granules(parts);
    }
    transpose_granules(v);
}

INLINE void scatter_granule(real *const lines[LANES], ptrdiff_t at, vector v[GRANULE])
{
    transpose_granules(v);
    UNROLLED
    for (int t = 0; t < GRANULE; t++) {
        UNROLLED
        for (int g = 0; g < GRANULES; g++)
            store_granule(lines[g * GRANULE + t] + at, extract_granule(v[t], g));
    }
}

typedef enum direction { INWARD, OUTWARD } direction;

enum { GRANULE_ENTRIES = GRANULE / PARTS };

INLINE void move_granule(direction way, real *const lines[LANES], ptrdiff_t at, real *packs, ptrdiff_t step,
                         ptrdiff_t im)
{
    vector v[GRANULE];
    if (way == INWARD)
        gather_granule(v, lines, at);
    UNROLLED
    for (int t = 0; t < GRANULE; t++) {
        real *place = packs + t / PARTS * step + t % PARTS * im;
        if (way == INWARD)
            store(place, v[t]);
        else
            v[t] = load(place);
    }
    if (way == OUTWARD)
        scatter_granule(lines, at, v);
}

#if X86_BITS == 512
/* move_granule inward for two of them, with half the loads. */
INLINE void load_two_granules(real *const lines[LANES], ptrdiff_t at, real *packs, ptrdiff_t step,
                              ptrdiff_t im)
{
#define FIRST_IN_HALF(l) ((l) / (LANES / 2) * (LANES / 2) + (l) % GRANULE + (l) / GRANULE % 2 * LANES)
#define SECOND_IN_HALF(l) (FIRST_IN_HALF(l) + GRANULE)
    vector v[2 * GRANULE];
    UNROLLED
    for (int t = 0; t < 2 * GRANULE; t++)
        v[t] = load_halves(lines[t] + at, lines[t + LANES / 2] + at);
    transpose_granules(v);
    transpose_granules(v + GRANULE);
    UNROLLED
    for (int t = 0; t < GRANULE; t++) {
        real *place = packs + t / PARTS * step + t % PARTS * im;
        store(place, SHUFFLE(v[t], v[GRANULE + t], FIRST_IN_HALF));
        store(place + GRANULE_ENTRIES * step, SHUFFLE(v[t], v[GRANULE + t], SECOND_IN_HALF));
    }
}
#endif

INLINE void move_real(direction way, real *const lines[LANES], ptrdiff_t at, real *place)
{
#define FROM_LINE(l) lines[l][at]
    if (way == INWARD) {
        store(place, (vector){EACH_LANE(FROM_LINE)});
        return;
    }
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lines[l][at] = place[l];
}

/* Moves `count` entries, from real number `at` on, between LANES lines of the caller's and as many packs,
 * `step` apart. Lane l belongs to line l. The last granule may overlap the one before it. */
INLINE void move_across(direction way, real *const lines[LANES], ptrdiff_t at, int32_t count, real *packs,
                        ptrdiff_t step, ptrdiff_t im)
{
    if (GRANULE_ENTRIES > 1 && count < GRANULE_ENTRIES) {
        for (int t = 0; t < count * PARTS; t++)
            move_real(way, lines, at + t, packs + t / PARTS * step + t % PARTS * im);
        return;
    }
    const ptrdiff_t last = count - GRANULE_ENTRIES;
    for (ptrdiff_t e = 0; e < (GRANULE_ENTRIES > 1 ? last : count); e += GRANULE_ENTRIES)
        move_granule(way, lines, at + e * PARTS, packs + e * step, step, im);
    if (GRANULE_ENTRIES > 1)
        move_granule(way, lines, at + last * PARTS, packs + last * step, step, im);
}

/* move_across inward, for kernels that do little else. Its further branches slow the others. */
INLINE void stream_across(real *const lines[LANES], ptrdiff_t at, int32_t count, real *packs, ptrdiff_t step,
                          ptrdiff_t im)
{
    int32_t e = 0;
#if X86_BITS == 512
    for (; e + 2 * GRANULE_ENTRIES <= count; e += 2 * GRANULE_ENTRIES)
        load_two_granules(lines, at + e * PARTS, packs + e * step, step, im);
    if (e == count)
        return;
    e = max32(0, min32(e, count - GRANULE_ENTRIES));
#endif
    move_across(INWARD, lines, at + e * PARTS, count - e, packs + e * step, step, im);
}

INLINE void move_pack(direction way, real *entries, real *place, ptrdiff_t im, int count)
{
    if (way == INWARD)
        store_pack(place, im, read_entries(entries, count));
    else
        write_entries(entries, load_pack(place, im), count);
}

INLINE void move_entry(direction way, const matrix *packed, const matrix *m, int32_t i, int32_t j)
{
    if (way == INWARD)
        set_entry(packed, i, j, entry(m, i, j));
    else
        set_entry(m, i, j, entry(packed, i, j));
}

/* Entry by entry, for the triangle of columns `first` to `first + LANES - 1` that meets the diagonal. */
INLINE void move_corner(direction way, const matrix *packed, const matrix *m, int32_t first)
{
    const int32_t end = min32(first + LANES, m->cols);
    for (int32_t i = first; i < end; i++) {
        if (way == INWARD)
            store_pack(address(packed, i, first), packed->im, zeros());
        for (int32_t j = i; j < end; j++)
            move_entry(way, packed, m, i, j);
    }
}

/* Moves LANES real columns of 2 or 3 entries, which follow each other without gaps. */
INLINE void move_short_columns(direction way, int height, real *entries, real *packs, ptrdiff_t step)
{
    vector from[3];
    UNROLLED
    for (int k = 0; k < height; k++)
        from[k] = load(way == INWARD ? entries + k * LANES : packs + k * step);
    UNROLLED
    for (int k = 0; k < height; k++) {
        const int_vector lanes = LANE_NUMBERS + k * LANES,
                         places = way == INWARD ? LANE_NUMBERS * height + k
                                                : lanes % height * LANES + lanes / height;
        store(way == INWARD ? packs + k * step : entries + k * LANES, picked_from(height, from, places));
    }
}

/* A last pack that is not full repeats the last column on the way in. On the way out it overlaps the one
 * before it where it can. */
INLINE void move_columns(direction way, const matrix *packed, const matrix *m, bool upper)
{
    for (ptrdiff_t j = 0; j < m->cols; j += LANES) {
        const int32_t first = (int32_t)(way == OUTWARD && !upper && j ? min64(j, m->cols - LANES) : j);
        const int32_t rows = upper ? first : m->rows, width = min32(LANES, m->cols - first);
        if (!IS_COMPLEX && width == LANES && m->col_step == rows && (rows == 2 || rows == 3)) {
            rows == 2
                ? move_short_columns(way, 2, address(m, 0, first), packed->data + first, packed->row_step)
                : move_short_columns(way, 3, address(m, 0, first), packed->data + first, packed->row_step);
        } else if (way == OUTWARD && width < LANES) {
            for (int32_t l = first; l < m->cols; l++)
                for (int32_t i = 0; i < rows; i++)
                    move_entry(way, packed, m, i, l);
        } else {
            real *lines[LANES];
            UNROLLED
            for (int l = 0; l < LANES; l++)
                lines[l] = address(m, 0, first + min32(l, width - 1));
            move_across(way, lines, 0, rows, packed->data + first, packed->row_step, packed->im);
        }
        if (upper)
            move_corner(way, packed, m, first);
    }
}

/* A row that starts or ends within a pack moves that end by a whole pack which overlaps its neighbour. */
INLINE void move_rows(direction way, const matrix *packed, const matrix *m, bool upper)
{
    const ptrdiff_t cols = m->cols, whole = cols & -LANES, im = packed->im;
    for (int32_t i = 0; i < m->rows; i++) {
        real *line = m->data + i * m->row_step, *row = packed->data + i * packed->row_step;
        ptrdiff_t j = 0;
        if (upper && i % LANES) {
            j = round_up(i, LANES);
            if (way == INWARD)
                store_pack(row + j - LANES, im, zeros());
            if (i + LANES <= cols)
                move_pack(way, line + i * PARTS, row + i, im, LANES);
            else
                for (int32_t k = i; k < min64(j, cols); k++)
                    move_entry(way, packed, m, i, k);
        } else if (upper) {
            j = i;
        }
        for (; j < whole; j += LANES)
            move_pack(way, line + j * PARTS, row + j, im, LANES);
        if (j >= cols)
            continue;
        if (way == OUTWARD && cols - LANES >= (upper ? i : 0))
            move_pack(way, line + (cols - LANES) * PARTS, row + cols - LANES, im, LANES);
        else
            move_pack(way, line + j * PARTS, row + j, im, (int)(cols - j));
    }
}

/* Copies m, or the upper triangle of a square m, to the top left of a packed copy. The rest of each pack that
 * it touches gets zeros or copies of m's entries. */
OUT_OF_LINE void load_packed(const matrix *to, const matrix *from, bool upper)
{
    const matrix packed = *to, m = *from;
    if (has_contiguous_rows(&m))
        move_rows(INWARD, &packed, &m, upper);
    else
        move_columns(INWARD, &packed, &m, upper);
}

OUT_OF_LINE void store_packed(const matrix *from, const matrix *to, bool upper)
{
    const matrix packed = *from, m = *to;
    if (has_contiguous_rows(&m))
        move_rows(OUTWARD, &packed, &m, upper);
    else
        move_columns(OUTWARD, &packed, &m, upper);
}

/* One block of a packed copy becomes the transpose of another. Both are whole packs high and wide. */
OUT_OF_LINE void transpose_packed(const matrix *target, const matrix *source)
{
    const matrix to = *target, from = *source;
    for (int p = 0; p < PARTS; p++) {
        for (ptrdiff_t i = 0; i < from.rows; i += LANES) {
            real *lines[LANES];
            UNROLLED
            for (int l = 0; l < LANES; l++)
                lines[l] = from.data + (i + l) * from.row_step + p * from.im;
            real *place = to.data + i + p * to.im;
            for (ptrdiff_t j = 0; j < from.cols; j += GRANULE) {
                vector v[GRANULE];
                gather_granule(v, lines, j);
                UNROLLED
                for (int t = 0; t < GRANULE; t++, place += to.row_step)
                    store(place, v[t]);
            }
        }
    }
}

static inline void scale_packed(const matrix *packed, scalar factor)
{
    for (int32_t i = 0; i < packed->rows; i++) {
        for (int32_t j = 0; j < packed->cols; j += LANES) {
            real *place = address(packed, i, j);
            store_pack(place, packed->im, product(broadcast(factor), load_pack(place, packed->im)));
        }
    }
}

static inline void clear_packed(const matrix *packed)
{
    for (int32_t i = 0; i < packed->rows; i++)
        for (ptrdiff_t j = 0; j < packed->cols; j += LANES)
            store_pack(address(packed, i, j), packed->im, zeros());
}

/* The identity's columns from `first_col` on. */
static inline void load_identity(const matrix *strip, int32_t first_col)
{
    clear_packed(strip);
    for (int32_t j = 0; j < min32(strip->cols, strip->rows - first_col); j++)
        *address(strip, first_col + j, j) = 1;
}

/* Negates the imaginary parts in the first `rows` × `cols` of a packed copy. */
static inline void conjugate_packed(const matrix *packed, int32_t rows, int32_t cols)
{
    for (int32_t i = 0; IS_COMPLEX && i < rows; i++)
        for (int32_t j = 0; j < cols; j += LANES)
            store(address(packed, i, j) + packed->im, -load(address(packed, i, j) + packed->im));
}

#endif
