/* Comparing blocks with their entries: with a fresh sample of them, or with all. */
#include "hmatrix/builder.h"

enum { LEAST_SAMPLE_SIDE = 4, MOST_SAMPLE_SIDE = 96, PATCH_SIDE = 256 };

static uint64_t scrambled(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static bool are_coprime(int32_t a, int32_t b)
{
    return b ? are_coprime(b, a % b) : a == 1;
}

/* Steps of the golden ratio spread any number of picks evenly. With no factor in common with the size, they
 * also reach each of several unknowns that take turns. */
static picks spread_picks(builder *b, int32_t first, int32_t size, int32_t count, uint64_t luck)
{
    if (count >= size)
        return all_of(first, size);
    int32_t *known = b->steps[size / TILE_ALIGNMENT % (sizeof b->steps / sizeof *b->steps)];
    if (known[0] != size)
        for (known[0] = size, known[1] = (int32_t)(0.618034 * size); !are_coprime(size, known[1]);)
            known[1]++;
    return (picks){first, size, count, (int32_t)((luck >> 32) * (uint64_t)size >> 32), known[1]};
}

request sample_of(builder *b, sheaf_leaf leaf, double entries, uint64_t salt)
{
    const int32_t side = max32(LEAST_SAMPLE_SIDE, min32((int32_t)sqrt(entries), MOST_SAMPLE_SIDE));
    const uint64_t luck = scrambled(scrambled(2 * b->options.seed + salt + 1) +
                                    ((uint64_t)leaf.row << 32 | (uint32_t)leaf.col));
    return (request){spread_picks(b, leaf.row, leaf.rows, side, luck),
                     spread_picks(b, leaf.col, leaf.cols, side, luck << 32), NULL};
}

sheaf_status compare(builder *b)
{
    sheaf_context *ctx = b->ctx;
    const int64_t count = b->comparisons.count;
    int64_t largest = 0;
    TRY(RESIZE(ctx, b->requests, count));
    for (int64_t i = 0; i < count; i++) {
        b->requests.at[i] = b->comparisons.at[i].entries;
        largest = max64(largest, request_length(&b->requests.at[i]));
    }
    TRY(SEND(ctx, b->requests));
    TRY(SEND(ctx, b->comparisons));
    TRY(AWAIT(ctx, b->measures, count));
    TRY(answer(b, largest, true));
    TRY(ctx->backend->hmatrix->compare(ctx, &(compare_task){b->h->info.type, ON_DEVICE_AT(b->comparisons),
                                                            ON_DEVICE_AT(b->measures), count, largest}));
    TRY(FETCH(ctx, b->measures));
    for (int64_t i = 0; i < count; i++) {
        const request *r = &b->requests.at[i];
        const measure m = b->measures.at[i];
        if (!isfinite(m.norm))
            return refuse_entry(b, picked(&r->rows, m.place % r->rows.count),
                                picked(&r->cols, m.place / r->rows.count));
    }
    return SHEAF_OK;
}

/* Runs the comparisons that have been listed, of so many bytes. */
static sheaf_status settle(builder *b, int64_t *bytes)
{
    if (!*bytes)
        return SHEAF_OK;
    TRY(buffer_reserve(b->ctx, &b->room, *bytes));
    char *memory = b->room.memory;
    for (comparison *c = b->comparisons.at; c < b->comparisons.at + b->comparisons.count; c++) {
        c->entries.values = memory;
        memory += (int64_t)request_length(&c->entries) * element_size(b->h->info.type);
    }
    TRY(compare(b));
    for (int64_t i = 0; i < b->comparisons.count; i++) {
        candidate *c = &b->candidates.at[b->owners.at[i]];
        c->error = hypot(c->error, extrapolated(&b->comparisons.at[i].entries, b->measures.at[i].norm));
    }
    b->comparisons.count = b->owners.count = *bytes = 0;
    return SHEAF_OK;
}

static sheaf_status add_comparison(builder *b, int64_t owner, request entries, int64_t *bytes)
{
    const candidate *c = &b->candidates.at[owner];
    const int64_t more = (int64_t)request_length(&entries) * element_size(b->h->info.type);
    if (*bytes + more > b->batch_bytes)
        TRY(settle(b, bytes));
    *bytes += more;
    TRY(APPEND(b->ctx, b->owners, owner));
    return APPEND(b->ctx, b->comparisons,
                  (comparison){entries, c->u, c->v, c->leaf.row, c->leaf.col, c->leaf.rows, c->leaf.cols,
                               c->leaf.rank, c->wide});
}

sheaf_status verify(builder *b)
{
    int64_t bytes = 0;
    b->comparisons.count = b->owners.count = 0;
    for (int64_t k = 0; k < b->candidates.count; k++) {
        const sheaf_leaf leaf = b->candidates.at[k].leaf;
        if (leaf.rank < 0)
            continue;
        if (!b->options.checks_all)
            TRY(add_comparison(b, k, sample_of(b, leaf, ((double)leaf.rows + leaf.cols) / 2, 1), &bytes));
        for (int32_t j = 0; b->options.checks_all && j < leaf.cols; j += PATCH_SIDE)
            for (int32_t i = 0; i < leaf.rows; i += PATCH_SIDE) {
                const request patch = {all_of(leaf.row + i, min32(PATCH_SIDE, leaf.rows - i)),
                                       all_of(leaf.col + j, min32(PATCH_SIDE, leaf.cols - j)), NULL};
                TRY(add_comparison(b, k, patch, &bytes));
            }
    }
    return settle(b, &bytes);
}
