/* The steps of checking and converting sparse matrices. Each is a function of one number, independent of the
 * others, which a back end calls for a range of them. So they are written once. Shared by C and CUDA.
 *
 * A conversion gives each slot a key, of its line and its place along that. Sorted, the slots with one key
 * are one entry of the result, or one square. */
#ifndef SHEAF_STEPS_SPARSE_STEPS_H
#define SHEAF_STEPS_SPARSE_STEPS_H

#include "steps/formats.h"

typedef struct sparse_job {
    sheaf_sparse a, result;
    /* The result is `part` of A or its transpose. Its lines are its columns if it is CSC. */
    bool transposed, conjugated, diagonal_first;
    bool lines_only;  /* keys have no place */
    bool bounds_only; /* a check does not look at the order */
    sheaf_part part;
    int32_t square, alignment; /* the first is the result's block in BCSR, and else 1 */
    int32_t place_bits;
    int64_t no_key; /* above all keys */
    int64_t lines, distinct, even_length;
    int64_t *keys, *slots; /* one for each of A's slots */
    int64_t *counts;       /* for a prefix sum */
    int64_t *distinct_keys,
        *firsts;          /* each key once, and where it starts in `keys`, or NULL if none repeats */
    int64_t *line_starts; /* in distinct_keys */
    void *dealing;        /* a back end's own, if it converts by counting */
} sparse_job;

/* A step's results are joined by taking the least. */
#define NOTHING_FOUND INT64_MAX

SHARED_INLINE int64_t find_bad_start(const sparse_job *job, int64_t i)
{
    const sheaf_sparse *a = &job->a;
    const int64_t start = stored_index(a, a->starts, i), end = a->entries / index_area(a) + a->base;
    const bool good = start >= (i ? max64(a->base, stored_index(a, a->starts, i - 1)) : a->base) &&
                      start <= (i ? end : a->base) && (i < line_count(a) || start == end) &&
                      (a->format != SHEAF_SELL || (start - a->base) % a->block == 0);
    return good ? NOTHING_FOUND : i;
}

SHARED_INLINE int64_t find_bad_length(const sparse_job *job, int64_t i)
{
    const int64_t length = stored_index(&job->a, job->a.lengths, i);
    return length >= 0 && length <= job->a.width ? NOTHING_FOUND : i;
}

SHARED_INLINE int64_t find_bad_row(const sparse_job *job, int64_t i)
{
    const int64_t row = stored_index(&job->a, job->a.row_indices, i);
    return row >= job->a.base && row < job->a.rows + job->a.base ? NOTHING_FOUND : i;
}

/* The column indices that a matrix can have, without padding's. */
SHARED_INLINE int64_t col_index_count(const sheaf_sparse *a)
{
    return a->format == SHEAF_BCSR ? divide_up(a->cols, a->block) : a->cols;
}

SHARED_INLINE int64_t find_bad_col(const sparse_job *job, int64_t i)
{
    const sheaf_sparse *a = &job->a;
    const int64_t col = stored_index(a, a->col_indices, i),
                  least = a->base - (a->format == SHEAF_ELL || a->format == SHEAF_SELL);
    return (col >= least && col < col_index_count(a) + a->base) || is_cut_off(a, i) ? NOTHING_FOUND : i;
}

/* For CSR, CSC and COO. */
SHARED_INLINE int64_t find_disorder(const sparse_job *job, int64_t i)
{
    const sheaf_sparse *a = &job->a;
    const void *places = a->format == SHEAF_CSC ? a->row_indices : a->col_indices;
    if (!i)
        return NOTHING_FOUND;
    const bool rises = stored_index(a, places, i) > stored_index(a, places, i - 1);
    if (a->format != SHEAF_COO)
        return rises || start_of(a, line_of(a, i)) == i ? NOTHING_FOUND : i;
    const int64_t down = stored_index(a, a->row_indices, i) - stored_index(a, a->row_indices, i - 1);
    return down > 0 || (!down && rises) ? NOTHING_FOUND : i;
}

/* Gives minus the length. */
SHARED_INLINE int64_t find_longest(const sparse_job *job, int64_t line)
{
    return start_of(&job->a, line) - start_of(&job->a, line + 1);
}

enum { FLAW_INVALID, FLAW_DISORDER, FLAW_UNEVEN };

/* All those checks at once, for CSR, CSC and COO: of slot i and of start i, as far as there are such. */
SHARED_INLINE int64_t find_flaw(const sparse_job *job, int64_t i)
{
    const sheaf_sparse *a = &job->a;
    const bool has_start = has_starts(a) && i <= line_count(a), has_slot = i < a->entries;
    if ((has_start && find_bad_start(job, i) != NOTHING_FOUND) ||
        (has_slot && a->format != SHEAF_CSR && find_bad_row(job, i) != NOTHING_FOUND) ||
        (has_slot && a->format != SHEAF_CSC && find_bad_col(job, i) != NOTHING_FOUND))
        return FLAW_INVALID;
    if (job->bounds_only)
        return NOTHING_FOUND;
    if (has_slot && find_disorder(job, i) != NOTHING_FOUND)
        return FLAW_DISORDER;
    return has_start && i && -find_longest(job, i - 1) > job->even_length ? (int64_t)FLAW_UNEVEN
                                                                          : NOTHING_FOUND;
}

SHARED_INLINE int32_t reals_in(sheaf_type type)
{
    return is_complex(type) ? 2 : 1;
}

/* Real number k of the values. */
SHARED_INLINE double real_at(const sheaf_sparse *a, int64_t k)
{
    return real_type(a->type) == SHEAF_F32 ? ((const float *)a->values)[k] : ((const double *)a->values)[k];
}

SHARED_INLINE bool is_zero_in_all(const sheaf_sparse *a, int64_t slot)
{
    for (int64_t k = 0; k < a->count; k++)
        for (int32_t r = 0; r < reals_in(a->type); r++)
            if (real_at(a, (k * a->stride + slot) * reals_in(a->type) + r) != 0)
                return false;
    return true;
}

SHARED_INLINE bool is_in_part(sheaf_part wanted, position at)
{
    return wanted == SHEAF_PART_ALL ||
           (at.row > at.col   ? wanted == SHEAF_PART_LOWER || wanted == SHEAF_PART_BELOW
            : at.row < at.col ? wanted == SHEAF_PART_UPPER || wanted == SHEAF_PART_ABOVE
                              : wanted <= SHEAF_PART_DIAGONAL);
}

/* In op(A). What is left out has a negative column. */
SHARED_INLINE position result_position(const sparse_job *job, int64_t slot)
{
    const position own = position_of(&job->a, slot);
    position at = {job->transposed ? own.col : own.row, job->transposed ? own.row : own.col};
    at.col = is_in_part(job->part, at) && own.col >= 0 ? at.col : -1;
    return at;
}

SHARED_INLINE int64_t make_key(const sparse_job *job, int64_t slot)
{
    position at = result_position(job, slot);
    const bool by_cols = job->result.format == SHEAF_CSC;
    const bool absent = at.col < 0 || (job->a.format == SHEAF_DENSE && is_zero_in_all(&job->a, slot));
    if (job->square > 1) {
        at.row /= job->square;
        at.col /= job->square;
    }
    job->keys[slot] = absent ? job->no_key
                      : job->lines_only
                          ? at.row
                          : (by_cols ? at.col : at.row) << job->place_bits | (by_cols ? at.row : at.col);
    job->slots[slot] = slot;
    return NOTHING_FOUND;
}

/* There is one count more than keys. */
SHARED_INLINE int64_t mark_distinct(const sparse_job *job, int64_t i)
{
    job->counts[i] =
        i < job->a.entries && job->keys[i] != job->no_key && (!i || job->keys[i] != job->keys[i - 1]);
    return NOTHING_FOUND;
}

SHARED_INLINE int64_t list_distinct(const sparse_job *job, int64_t i)
{
    if (job->counts[i + 1] > job->counts[i]) {
        job->distinct_keys[job->counts[i]] = job->keys[i];
        job->firsts[job->counts[i]] = i;
    }
    return NOTHING_FOUND;
}

/* The first of distinct_keys from `low` up to `high` that is not under `key`. */
SHARED_INLINE int64_t key_place(const sparse_job *job, int64_t low, int64_t high, int64_t key)
{
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (job->distinct_keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

SHARED_INLINE int64_t find_line_start(const sparse_job *job, int64_t line)
{
    job->line_starts[line] = key_place(job, 0, job->distinct, line << job->place_bits);
    return NOTHING_FOUND;
}

/* The same for a sorted COO matrix. */
SHARED_INLINE int64_t find_row_start(const sparse_job *job, int64_t row)
{
    const sheaf_sparse *a = &job->a;
    int64_t low = 0, high = a->entries;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (stored_index(a, a->row_indices, middle) - a->base < row)
            low = middle + 1;
        else
            high = middle;
    }
    store_index(a, job->result.starts, row, low + a->base);
    return NOTHING_FOUND;
}

SHARED_INLINE int64_t padded_length(const sparse_job *job, int64_t line)
{
    return divide_up(job->line_starts[line + 1] - job->line_starts[line], job->alignment) * job->alignment;
}

/* Gives minus the width. */
SHARED_INLINE int64_t find_width(const sparse_job *job, int64_t line)
{
    return -padded_length(job, line);
}

/* There is one count more than slices. */
SHARED_INLINE int64_t count_slice(const sparse_job *job, int64_t slice)
{
    const int64_t height = job->result.block;
    int64_t width = 0;
    for (int64_t row = slice * height; row < min64((slice + 1) * height, job->lines); row++)
        width = max64(width, padded_length(job, row));
    job->counts[slice] = width * height;
    return NOTHING_FOUND;
}

/* The result's starts, from `counts`. */
SHARED_INLINE int64_t write_start(const sparse_job *job, int64_t line)
{
    store_index(&job->result, job->result.starts, line, job->counts[line] + job->result.base);
    return NOTHING_FOUND;
}

SHARED_INLINE int64_t write_length(const sparse_job *job, int64_t row)
{
    store_index(&job->result, job->result.lengths, row, job->line_starts[row + 1] - job->line_starts[row]);
    return NOTHING_FOUND;
}

SHARED_INLINE int64_t write_padding(const sparse_job *job, int64_t slot)
{
    store_index(&job->result, job->result.col_indices, slot, job->result.base - 1);
    return NOTHING_FOUND;
}

/* A value keeps its bits unless it is `added` to one that is not zero. */
SHARED_INLINE void carry_value(const sparse_job *job, int64_t from, int64_t to, bool added)
{
    const sheaf_sparse *a = &job->a, *c = &job->result;
    const int32_t reals = reals_in(a->type);
    for (int64_t k = 0; k < a->count; k++)
        for (int32_t r = 0; r < reals; r++) {
            const int64_t source = (k * a->stride + from) * reals + r,
                          place = (k * c->stride + to) * reals + r;
            const bool negated = r && job->conjugated, joined = added && real_at(c, place) != 0;
            if (real_type(a->type) == SHEAF_F32) {
                const float own = ((const float *)a->values)[source], term = negated ? -own : own;
                ((float *)c->values)[place] = joined ? ((float *)c->values)[place] + term : term;
            } else {
                const double own = ((const double *)a->values)[source], term = negated ? -own : own;
                ((double *)c->values)[place] = joined ? ((double *)c->values)[place] + term : term;
            }
        }
}

/* Where distinct key u goes among the result's indices, or in a dense result's values. */
SHARED_INLINE int64_t result_place(const sparse_job *job, int64_t u, int64_t line, int64_t along)
{
    const sheaf_sparse *c = &job->result;
    if (c->format == SHEAF_DENSE)
        return array_slot(c, line, along, c->rows, c->cols);
    if (c->format != SHEAF_CSR && c->format != SHEAF_ELL && c->format != SHEAF_SELL)
        return u;
    const int64_t end = job->line_starts[line + 1];
    int64_t k = u - job->line_starts[line];
    if (job->diagonal_first && along <= line && line < c->cols) {
        const int64_t key = line << job->place_bits | line, diagonal = key_place(job, u, end, key);
        k = along == line ? 0 : k + (diagonal < end && job->distinct_keys[diagonal] == key);
    }
    const row_span span = span_of(c, line);
    return span.first + k * span.step;
}

/* The result's starts must be there, and zeros in any padding's values. */
SHARED_INLINE int64_t write_entry(const sparse_job *job, int64_t u)
{
    const sheaf_sparse *c = &job->result;
    const int64_t key = job->distinct_keys[u], line = key >> job->place_bits,
                  along = key - (line << job->place_bits);
    const int64_t place = result_place(job, u, line, along);
    if (c->row_indices)
        store_index(c, c->row_indices, place, (c->format == SHEAF_CSC ? along : line) + c->base);
    if (c->col_indices)
        store_index(c, c->col_indices, place, along + c->base);
    const int64_t first = job->firsts ? job->firsts[u] : u;
    for (int64_t i = first; i < job->a.entries && job->keys[i] == key; i++) {
        int64_t to = place;
        if (job->square > 1) {
            const position at = result_position(job, job->slots[i]);
            to = place * index_area(c) +
                 array_slot(c, at.row % c->block, at.col % c->block, c->block, c->block);
        }
        carry_value(job, job->slots[i], to, job->square > 1 || i > first);
    }
    return NOTHING_FOUND;
}

/* For a matrix without repeats, into a dense result that has its zeros. */
SHARED_INLINE int64_t write_dense(const sparse_job *job, int64_t slot)
{
    const sheaf_sparse *c = &job->result;
    const position at = result_position(job, slot);
    if (at.col >= 0)
        carry_value(job, slot, array_slot(c, at.row, at.col, c->rows, c->cols), false);
    return NOTHING_FOUND;
}

/* Of CSR or CSC, into the result's values, which have their zeros. It stays within the arrays even if the
 * starts have changed since their check. */
SHARED_INLINE int64_t write_diagonal(const sparse_job *job, int64_t line)
{
    enum { SEARCHED_LENGTH = 8 };
    const sheaf_sparse *a = &job->a;
    const void *places = a->format == SHEAF_CSC ? a->row_indices : a->col_indices;
    int64_t first = max64(start_of(a, line), 0), end = min64(start_of(a, line + 1), a->entries);
    while (a->known & SHEAF_SORTED && end - first > SEARCHED_LENGTH) {
        const int64_t middle = (first + end) / 2;
        *(stored_index(a, places, middle) - a->base <= line ? &first : &end) = middle;
    }
    int64_t found = 0, last = 0;
    for (int64_t slot = first; slot < end; slot++) { /* without a branch, which would be a toss-up */
        const bool is_own = stored_index(a, places, slot) == line + a->base;
        found += is_own;
        last = is_own ? slot : last;
    }
    for (int64_t slot = found > 1 ? first : last, left = found; left; slot++)
        if (stored_index(a, places, slot) == line + a->base)
            carry_value(job, slot, line, left-- < found);
    return NOTHING_FOUND;
}

/* For a product: the column of each sorted slot. */
SHARED_INLINE int64_t list_column(const sparse_job *job, int64_t i)
{
    job->firsts[i] = result_position(job, job->slots[i]).col;
    return NOTHING_FOUND;
}

/* clang-format off */
#define SPARSE_STEPS(X) \
    X(find_bad_start) X(find_bad_length) X(find_bad_row) X(find_bad_col) X(find_disorder) \
    X(find_longest) X(make_key) X(mark_distinct) X(list_distinct) X(find_line_start) \
    X(find_row_start) X(find_width) X(count_slice) X(write_start) X(write_length) \
    X(write_padding) X(write_entry) X(list_column) X(find_flaw) X(write_dense) X(write_diagonal)
/* clang-format on */

#define STEP_NAME(step) STEP_##step,
typedef enum sparse_step { SPARSE_STEPS(STEP_NAME) } sparse_step;

#endif
