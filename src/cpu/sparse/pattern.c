/* The symbolic steps, and the sorting of a row's columns: marked in a tree of bits, they are read off in
 * order, in a time that goes by their number and not by their span. */
#include "cpu/sparse/kernels.h"
#include "cpu/sparse/lines.h"

#include <string.h>

static int64_t mark_words(int64_t cols, int level)
{
    return (min64(cols, WINDOW_COLUMNS) >> 6 * (level + 1)) + 1;
}

/* There is room for one more column than can be found, since each is stored before it is known to be new. */
static int64_t column_room(int64_t cols)
{
    return min64(cols, ACCUMULATOR_COLUMNS) / 16 * 16 + 16;
}

int64_t accumulator_bytes(int64_t cols, int32_t value_size)
{
    int64_t bytes = column_room(cols) * (value_size + 2 * (int64_t)sizeof(int32_t)) +
                    REMEMBERED_ROWS * (int64_t)sizeof(int32_t);
    for (int level = 0; level < MARK_LEVELS; level++)
        bytes += mark_words(cols, level) * (int64_t)sizeof(uint64_t);
    return divide_up(bytes, 64) * 64;
}

accumulator empty_accumulator(char *memory, int64_t cols, int32_t value_size)
{
    const int64_t room = column_room(cols);
    accumulator own = {.width = min64(cols, ACCUMULATOR_COLUMNS), .sums = memory};
    own.visitors = (int32_t *)(memory + room * value_size);
    own.found = own.visitors + room;
    own.shifted = own.found + room;
    own.marks[0] = (uint64_t *)(own.shifted + REMEMBERED_ROWS);
    for (int level = 1; level < MARK_LEVELS; level++)
        own.marks[level] = own.marks[level - 1] + mark_words(cols, level - 1);
    memset(memory, 0, (size_t)accumulator_bytes(cols, value_size));
    memset(own.visitors, 0xff, (size_t)room * sizeof *own.visitors);
    return own;
}

static inline bool is_shifted(const sheaf_sparse *a, int64_t i)
{
    range own = slots_of(a, i);
    const int64_t count = own.end - own.first;
    if (start_of(a, i - 1) != own.first - count)
        return false;
    while (own.first < own.end && col_of(a, own.first) == col_of(a, own.first - count) + 1)
        own.first++;
    return own.first == own.end;
}

/* A shifted row has no column 0, so B's first row is never asked for. */
bool is_shifted_product(const pair_task *task, const accumulator *own, int64_t i)
{
    const sheaf_sparse *a = &task->a;
    if (!is_shifted(a, i))
        return false;
    for (range row = slots_of(a, i); row.first < row.end; row.first++) {
        const int64_t k = col_of(a, row.first);
        int32_t *remembered = &own->shifted[k & (REMEMBERED_ROWS - 1)];
        if (*remembered == k)
            continue;
        if (!is_shifted(&task->b, k))
            return false;
        *remembered = (int32_t)k;
    }
    return true;
}

SPECIALIZED void mark(const accumulator *own, int levels, int64_t col)
{
    for (int level = 0; level < levels; level++, col >>= 6)
        own->marks[level][col >> 6] |= (uint64_t)1 << (col & 63);
}

static inline uint64_t take_word(const accumulator *own, int level, int64_t word)
{
    const uint64_t bits = own->marks[level][word];
    own->marks[level][word] = 0;
    return bits;
}

/* Moves the up to 4,096 columns under one word of level 1 to `list`, and returns its new end. */
static inline int32_t *take_columns(const accumulator *own, int64_t group, int32_t *list)
{
    for (uint64_t words = take_word(own, 1, group); words; words &= words - 1) {
        const int64_t word = group * 64 + __builtin_ctzll(words);
        for (uint64_t bits = take_word(own, 0, word); bits; bits &= bits - 1)
            *list++ = (int32_t)(word * 64 + __builtin_ctzll(bits));
    }
    return list;
}

void sort_found(const accumulator *own, int64_t count, int64_t span)
{
    for (int64_t k = 0; k < count; k++)
        mark(own, 2, own->found[k]);
    int32_t *list = own->found;
    for (int64_t group = 0; group << 12 < span; group++)
        list = take_columns(own, group, list);
}

/* Marks row i's columns in the window from `first` on, and returns its first column beyond that. */
static int64_t mark_window(const pair_task *task, const accumulator *own, int64_t i, int64_t first)
{
    const sheaf_sparse a = task->a, b = task->b;
    int64_t beyond = INT64_MAX;
    for (range row = slots_of(&a, i); row.first < row.end; row.first++) {
        range met = slots_of(&b, col_of(&a, row.first));
        if (next_col(&b, met) < first)
            met.first = first_slot_from(&b, met, first);
        for (; next_col(&b, met) < first + WINDOW_COLUMNS; met.first++)
            mark(own, MARK_LEVELS, col_of(&b, met.first) - first);
        beyond = min64(beyond, next_col(&b, met));
    }
    return beyond;
}

/* Takes the columns under a word of level 2 or above, as list_wide_row does, and returns their number. */
static int64_t take_marked(const sheaf_sparse *c, const accumulator *own, int level, int64_t word,
                           int64_t first, range slots)
{
    int64_t count = 0;
    for (uint64_t bits = take_word(own, level, word); bits; bits &= bits - 1) {
        const int64_t below = word * 64 + __builtin_ctzll(bits), slot = slots.first + count;
        if (level > 2) {
            count += take_marked(c, own, level - 1, below, first, (range){slot, slots.end});
            continue;
        }
        const int64_t taken = take_columns(own, below, own->found) - own->found;
        for (int64_t k = 0; k < min64(taken, slots.end - slot); k++)
            store_index(c, c->col_indices, slot + k, first + own->found[k] + c->base);
        count += taken;
    }
    return count;
}

int64_t list_wide_row(const pair_task *task, const accumulator *own, int64_t i, range span, range slots)
{
    int64_t count = 0;
    while (span.first < span.end) {
        const int64_t beyond = mark_window(task, own, i, span.first);
        for (int64_t word = 0; word < mark_words(task->b.cols, MARK_LEVELS - 1); word++)
            count += take_marked(&task->c, own, MARK_LEVELS - 1, word, span.first,
                                 (range){slots.first + count, slots.end});
        span.first = beyond;
    }
    return count;
}

SPECIALIZED int64_t count_narrow_row(const sheaf_sparse *a, const sheaf_sparse *b, bool wide,
                                     int32_t *visitors, int32_t i, range span)
{
    const int64_t origin = span.first + b->base;
    int64_t count = 0;
    for (range row = slots_of(a, i); row.first < row.end && count < span.end - span.first; row.first++) {
        const range met = slots_of(b, col_of(a, row.first));
        BY_FOURS
        for (int64_t s = met.first; s < met.end; s++) {
            const int64_t col = index_at(b->col_indices, wide, s) - origin;
            count += visitors[col] != i;
            visitors[col] = i;
        }
    }
    return count;
}

static int64_t count_row(const pair_task *task, const accumulator *own, int64_t i)
{
    const sheaf_sparse *a = &task->a, b = task->b;
    const range row = slots_of(a, i), span = product_span(a, &b, i);
    if (row.end - row.first == 1) {
        const range met = slots_of(&b, col_of(a, row.first));
        return met.end - met.first;
    }
    if (span.end - span.first > own->width)
        return list_wide_row(task, own, i, span, (range){0, 0});
    return b.index_bits == 64 ? count_narrow_row(a, &b, true, own->visitors, (int32_t)i, span)
                              : count_narrow_row(a, &b, false, own->visitors, (int32_t)i, span);
}

void count_product_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end)
{
    for (int64_t i = first; i < end; i++)
        task->starts[i] =
            i > first && is_shifted_product(task, own, i) ? task->starts[i - 1] : count_row(task, own, i);
}

SPECIALIZED void count_merged(const pair_task *task, bool plain, int32_t *visitors, int64_t first,
                              int64_t end)
{
    const sheaf_sparse a = task->a, b = task->b;
    for (int64_t i = first; i < end; i++) {
        range left = {start_at(&a, plain, i), start_at(&a, plain, i + 1)},
              right = {start_at(&b, plain, i), start_at(&b, plain, i + 1)};
        int64_t count = (left.end - left.first) + (right.end - right.first);
        if (visitors) { /* each step of a merge would wait for the last */
            for (; left.first < left.end; left.first++)
                visitors[col_at(&a, plain, left.first)] = (int32_t)i;
            for (; right.first < right.end; right.first++)
                count -= visitors[col_at(&b, plain, right.first)] == i;
        }
        while (left.first < left.end && right.first < right.end) {
            const int64_t from_a = col_at(&a, plain, left.first), from_b = col_at(&b, plain, right.first);
            count -= from_a == from_b;
            left.first += from_a <= from_b;
            right.first += from_b <= from_a;
        }
        task->starts[i] = count;
    }
}

/* Whether those rows of both store the very same indices, as those of a sum often do. */
static bool are_twins(const sheaf_sparse *a, const sheaf_sparse *b, int64_t first, int64_t end)
{
    const int64_t size = a->index_bits / 8, left = start_of(a, first), right = start_of(b, first);
    if (a->index_bits != b->index_bits || a->base != b->base)
        return false;
    for (int64_t i = end; i > first; i--)
        if (start_of(a, i) - left != start_of(b, i) - right)
            return false;
    const size_t bytes = (size_t)((start_of(a, end) - left) * size);
    return !bytes || !memcmp((const char *)a->col_indices + left * size,
                             (const char *)b->col_indices + right * size, bytes);
}

void count_sum_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end)
{
    int32_t *visitors = own->width < task->a.cols ? NULL : own->visitors;
    if (are_twins(&task->a, &task->b, first, end))
        for (int64_t i = first; i < end; i++)
            task->starts[i] = start_of(&task->a, i + 1) - start_of(&task->a, i);
    else if (visitors && is_plain(&task->a) && is_plain(&task->b))
        count_merged(task, true, visitors, first, end);
    else
        count_merged(task, false, visitors, first, end);
}
