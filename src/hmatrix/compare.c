/* Samples of a block, and running a list of comparisons with the matrix's entries. */
#include "hmatrix/builder.h"

enum { LEAST_SAMPLE_SIDE = 4, MOST_SAMPLE_SIDE = 96 };

static bool are_coprime(int32_t a, int32_t b)
{
    return b ? are_coprime(b, a % b) : a == 1;
}

/* Steps of the golden ratio spread any number of picks evenly. With no factor in common with the size, they
 * also reach each of several unknowns that take turns. */
picks spread_picks(builder *b, int32_t first, int32_t size, int32_t count, uint64_t rng)
{
    if (count >= size)
        return all_of(first, size);
    int32_t *known = b->steps[size / TILE_ALIGNMENT % (sizeof b->steps / sizeof *b->steps)];
    if (known[0] != size)
        for (known[0] = size, known[1] = (int32_t)(0.618034 * size); !are_coprime(size, known[1]);)
            known[1]++;
    return (picks){first, size, count, (int32_t)((rng >> 32) * (uint64_t)size >> 32), known[1], NULL};
}

request sample_of(builder *b, sheaf_leaf leaf, double entries, uint64_t salt)
{
    const int32_t side = max32(LEAST_SAMPLE_SIDE, min32((int32_t)sqrt(entries), MOST_SAMPLE_SIDE));
    const uint64_t rng = scrambled(scrambled(2 * b->options.seed + salt + 1) +
                                   ((uint64_t)leaf.row << 32 | (uint32_t)leaf.col));
    return (request){spread_picks(b, leaf.row, leaf.rows, side, rng),
                     spread_picks(b, leaf.col, leaf.cols, side, rng << 32), NULL};
}

sheaf_status list_comparison(builder *b, comparison c)
{
    b->listed_bytes += (int64_t)request_length(&c.entries) * element_size(b->h->info.type);
    return APPEND(b->ctx, b->comparisons, c);
}

sheaf_status compare_at(builder *b, char *memory)
{
    sheaf_context *ctx = b->ctx;
    const int64_t count = b->comparisons.count;
    int64_t largest = 0;
    b->listed_bytes = 0;
    TRY(RESIZE(ctx, b->requests, count));
    for (int64_t i = 0; i < count; i++) {
        request *r = &b->comparisons.at[i].entries;
        r->values = memory;
        memory += (int64_t)request_length(r) * element_size(b->h->info.type);
        b->requests.at[i] = *r;
        largest = max64(largest, request_length(r));
    }
    TRY(SEND(ctx, b->requests));
    TRY(SEND(ctx, b->comparisons));
    TRY(AWAIT(ctx, b->measures, count));
    TRY(answer(b, largest, true));
    TRY(ctx->backend->hmatrix->compare(ctx, &(compare_task){.type = b->h->info.type,
                                                            .comparisons = ON_DEVICE_AT(b->comparisons),
                                                            .results = ON_DEVICE_AT(b->measures),
                                                            .count = count,
                                                            .largest = largest}));
    TRY(FETCH(ctx, b->measures));
    for (int64_t i = 0; i < count; i++) {
        const request *r = &b->requests.at[i];
        const measure m = b->measures.at[i];
        if (!isfinite(m.norm))
            return refuse_entry(b, picked_on_host(b, &r->rows, m.place % r->rows.count),
                                picked_on_host(b, &r->cols, m.place / r->rows.count));
    }
    return SHEAF_OK;
}

sheaf_status compare_in(builder *b, buffer *room)
{
    TRY(buffer_reserve(b->ctx, room, b->listed_bytes));
    return compare_at(b, room->memory);
}
