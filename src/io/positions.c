#include "io/positions.h"

#include "io/array.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t key_of(int64_t row, int64_t col)
{
    return (uint64_t)row << 32 | (uint64_t)col;
}

/* The slot that holds the key, or else the empty one where it belongs. */
static uint64_t *find_slot(const position_set *set, uint64_t key)
{
    uint64_t at = (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> (64 - set->bits);
    while (set->keys[at] && set->keys[at] != key)
        at = (at + 1) & ((UINT64_C(1) << set->bits) - 1);
    return &set->keys[at];
}

/* The table will be at most half full. */
static bool hash_list(position_set *set, int64_t most, const text_reader *text)
{
    uint64_t *list = set->keys;
    set->bits = 65 - __builtin_clzll((uint64_t)most);
    set->keys = io_allocate(INT64_C(1) << set->bits, sizeof *list, text->source->name, text->error);
    for (int64_t k = 0; set->keys && k < set->count; k++)
        *find_slot(set, list[k]) = list[k];
    free(list);
    return set->keys;
}

bool positions_add(position_set *set, int64_t row, int64_t col, int64_t most, const text_reader *text)
{
    const uint64_t key = key_of(row, col);
    if (!set->keys) {
        set->is_lower = row > col;
        set->keys = io_allocate(most, sizeof key, text->source->name, text->error);
    }
    if (!set->keys || (!set->bits && set->is_lower != (row > col) && !hash_list(set, most, text)))
        return false;
    *(set->bits ? find_slot(set, key) : &set->keys[set->count++]) = key;
    return !set->bits || !*find_slot(set, key_of(col, row)) ||
           TEXT_REFUSE(text,
                       "the entry (%" PRId64 ", %" PRId64 ") is stored on both sides of the diagonal: "
                       "store it once, or call the matrix general",
                       row + 1, col + 1);
}

void positions_free(position_set *set)
{
    free(set->keys);
    *set = (position_set){0};
}
