#include "hmatrix/shelf.h"

#include <stdlib.h>

enum { PANEL_ALIGNMENT = 64 };

sheaf_status shelf_take(shelf *s, int64_t bytes, char **memory)
{
    bytes = max64(bytes, 16);
    if (s->used + bytes > s->room.size) {
        TRY(shelf_pack(s));
        TRY(buffer_reserve(s->matrix->ctx, &s->room, max64(bytes, s->capacity)));
    }
    *memory = s->room.memory + s->used;
    s->used += bytes;
    return SHEAF_OK;
}

static int32_t stored_size(const shelf *s, bool narrow)
{
    return element_size(s->matrix->info.type) / (narrow ? 2 : 1);
}

static sheaf_status put(shelf *s, piece p)
{
    s->weight += (int64_t)p.rank * (p.v ? (int64_t)p.rows + p.cols : p.rows) * stored_size(s, p.narrow);
    return !s->dry && p.rank && p.rows && p.cols ? APPEND(s->matrix->ctx, s->pieces, p) : SHEAF_OK;
}

static sheaf_status record(shelf *s, sheaf_leaf leaf)
{
    return s->dry ? SHEAF_OK : APPEND(s->matrix->ctx, s->matrix->leaves, leaf);
}

sheaf_status shelf_put_factors(shelf *s, sheaf_leaf leaf, char *u, char *v, int32_t wide)
{
    piece p = {u, v, leaf.row, leaf.rows, leaf.col, leaf.cols, .rank = wide};
    TRY(put(s, p));
    if (leaf.rank > wide) {
        p.u += (int64_t)wide * leaf.rows * stored_size(s, false);
        p.v += (int64_t)wide * leaf.cols * stored_size(s, false);
        p.rank = leaf.rank - wide;
        p.narrow = true;
        TRY(put(s, p));
    }
    return record(s, leaf);
}

sheaf_status shelf_put_dense(shelf *s, sheaf_leaf leaf, char *values, bool narrow, bool transposed)
{
    TRY(put(s, (piece){values, NULL, leaf.row, leaf.rows, leaf.col, leaf.cols, leaf.cols, leaf.col, narrow,
                       transposed}));
    return record(s, leaf);
}

/* Pieces with the same key share a panel. Dense ones have none by columns. */
static int64_t key_of(const piece *p, matrix_side side)
{
    if (side == BY_ROWS)
        return (int64_t)p->row << 32 | (int64_t)p->rows << 1 | p->narrow;
    return p->v ? (int64_t)p->col << 32 | (int64_t)p->cols << 1 | p->narrow : INT64_MAX;
}

static int compare_pieces(const piece *a, const piece *b, matrix_side side)
{
    const int64_t first = key_of(a, side), second = key_of(b, side);
    return first != second ? (first > second) - (first < second) : (a->u > b->u) - (a->u < b->u);
}

static int by_rows(const void *a, const void *b)
{
    return compare_pieces(a, b, BY_ROWS);
}

static int by_cols(const void *a, const void *b)
{
    return compare_pieces(a, b, BY_COLS);
}

/* A length that cuts `size` into the fewest parts of at most `most`, about evenly. */
static int32_t even_part(int32_t size, int32_t most)
{
    return aligned_rows((int32_t)divide_up(size, divide_up(size, most)));
}

/* A panel and its pieces, from `first` to before `end`. */
typedef struct group {
    panel panel;
    int64_t first, end, offset;
} group;

typedef LIST(group) group_list;

/* Sorts the pieces, finds their panels' shapes and adds up the bytes. */
static sheaf_status find_groups(shelf *s, matrix_side side, piece *pieces, group_list *groups, int64_t *bytes)
{
    const int64_t count = s->pieces.count;
    qsort(pieces, (size_t)count, sizeof *pieces, side == BY_ROWS ? by_rows : by_cols);
    for (int64_t first = 0, end = 0; first < count && key_of(&pieces[first], side) != INT64_MAX;
         first = end) {
        const piece *lead = &pieces[first];
        int32_t rank = 0;
        for (; end < count && key_of(&pieces[end], side) == key_of(lead, side) &&
               (end == first || rank + (int64_t)pieces[end].rank < INT32_MAX / 2);
             end++)
            rank += pieces[end].rank;
        panel p = {NULL, side == BY_ROWS ? lead->rows : rank, side == BY_ROWS ? rank : lead->cols, 0,
                   lead->narrow};
        p.height = even_part(p.rows, TILE_ROWS);
        TRY(APPEND(s->matrix->ctx, *groups, (group){p, first, end, *bytes}));
        const int64_t column = (int64_t)p.cols * stored_size(s, p.narrow),
                      size = divide_up(aligned_rows(p.rows) * column, PANEL_ALIGNMENT) * PANEL_ALIGNMENT;
        s->matrix->info.padding += size - p.rows * column;
        *bytes += size;
    }
    return SHEAF_OK;
}

/* The panel's rows add to the slots from `target` on. Unless they are `alone` in that, each tile gets its
 * own. */
static sheaf_status cut_tiles(shelf *s, int which, const panel *p, const int32_t *inputs, int32_t input,
                              int32_t target, bool alone)
{
    sheaf_hmatrix *h = s->matrix;
    pass *to = &h->plain.passes[which];
    const int32_t size = stored_size(s, p->narrow), width = even_part(p->cols, TILE_COLS);
    for (int32_t i = 0; i < p->rows; i += p->height)
        for (int32_t j = 0; j < p->cols; j += width) {
            const int32_t rows = min32(p->height, p->rows - i), cols = min32(width, p->cols - j);
            int32_t output = target + i;
            if (!alone)
                TRY(take_product_slots(h, rows, &output));
            TRY(APPEND(h->ctx, h->targets[which], target + i));
            TRY(APPEND(h->ctx, to->tiles,
                       (panel_tile){p->values + panel_offset(p, i, j) * size, inputs ? inputs + j : NULL,
                                    output, input + j, (int16_t)cols, (int8_t)rows, p->narrow}));
            to->bytes += (int64_t)rows * cols * size;
        }
    return SHEAF_OK;
}

/* Gives the panel's pieces their slots of t. */
static sheaf_status place_by_cols(shelf *s, const group *g, piece *pieces)
{
    int32_t target = 0, row = 0;
    TRY(take_product_slots(s->matrix, g->panel.rows, &target));
    for (piece *p = pieces + g->first; p < pieces + g->end; row += p++->rank) {
        p->slot = target + row;
        TRY(APPEND(s->matrix->ctx, s->moves, (move){p->v, p->rank, p->cols, p->cols, 1, g->panel, row, 0}));
    }
    return cut_tiles(s, 0, &g->panel, NULL, pieces[g->first].col, target, g->panel.cols <= TILE_COLS);
}

static sheaf_status note_diagonal(sheaf_hmatrix *h, const piece *p, move m)
{
    const int32_t first = max32(p->row, p->col), size = min32(p->row + p->rows, p->col + p->cols) - first;
    if (p->v || !h->one_set || size <= 0)
        return SHEAF_OK;
    const move place = {NULL, size, size, 1, size, m.panel, first - p->row, m.col + first - p->col};
    return APPEND(h->ctx, h->diagonal, (diagonal_block){first, place});
}

static sheaf_status place_by_rows(shelf *s, const group *g, const piece *pieces, const int32_t *device_inputs)
{
    sheaf_hmatrix *h = s->matrix;
    const int64_t start = s->inputs.count;
    TRY(RESIZE(h->ctx, s->inputs, start + g->panel.cols));
    int32_t col = 0;
    for (const piece *p = pieces + g->first; p < pieces + g->end; col += p++->rank) {
        const move m = {p->u,     p->rows, p->rank, p->transposed ? p->rank : 1, p->transposed ? 1 : p->rows,
                        g->panel, 0,       col};
        TRY(APPEND(h->ctx, s->moves, m));
        TRY(note_diagonal(h, p, m));
        for (int32_t j = 0; j < p->rank; j++)
            s->inputs.at[start + col + j] = p->slot + j;
    }
    return cut_tiles(s, 1, &g->panel, device_inputs + start, 0, first_slot(h, BY_ROWS) + pieces[g->first].row,
                     false);
}

static sheaf_status send_moves(shelf *s)
{
    sheaf_context *ctx = s->matrix->ctx;
    int64_t largest = 0;
    for (int64_t i = 0; i < s->moves.count; i++)
        largest = max64(largest, (int64_t)s->moves.at[i].rows * s->moves.at[i].cols);
    TRY(SEND(ctx, s->moves));
    return ctx->backend->hmatrix->move_blocks(ctx, &(move_task){.type = s->matrix->info.type,
                                                                .moves = ON_DEVICE_AT(s->moves),
                                                                .count = s->moves.count,
                                                                .largest = largest,
                                                                .back = false});
}

/* The panels of one side go into an allocation of their own. Those by columns must come first. */
static sheaf_status pack_side(shelf *s, matrix_side side, group_list *groups)
{
    sheaf_hmatrix *h = s->matrix;
    sheaf_context *ctx = h->ctx;
    int64_t bytes = 0, input_count = 0;
    groups->count = s->moves.count = s->inputs.count = 0;
    TRY(find_groups(s, side, s->pieces.at, groups, &bytes));
    if (!bytes)
        return SHEAF_OK;
    for (int64_t i = 0; side == BY_ROWS && i < groups->count; i++)
        input_count += groups->at[i].panel.cols;

    TRY(APPEND(ctx, h->stores, (store){0}));
    store *own = &h->stores.at[h->stores.count - 1];
    const int64_t total = bytes + input_count * (int64_t)sizeof(int32_t);
    void *memory = NULL;
    TRY(device_allocate(ctx, (size_t)total, &memory));
    int32_t *inputs = (int32_t *)((char *)memory + bytes);
    *own = (store){memory, inputs, input_count, 0};
    h->info.own_bytes += total;

    for (group *g = groups->at; g < groups->at + groups->count; g++) {
        g->panel.values = own->memory + g->offset;
        TRY(side == BY_ROWS ? place_by_rows(s, g, s->pieces.at, inputs) : place_by_cols(s, g, s->pieces.at));
    }
    own->tile_end = h->plain.passes[1].tiles.count;
    TRY(send_bytes(ctx, inputs, s->inputs.at, LIST_BYTES(s->inputs)));
    TRY(ctx->backend->zero_bytes(ctx, memory, (size_t)bytes));
    return send_moves(s);
}

sheaf_status shelf_pack(shelf *s)
{
    group_list groups = {0};
    sheaf_status status = s->pieces.count ? pack_side(s, BY_COLS, &groups) : SHEAF_OK;
    if (status == SHEAF_OK && s->pieces.count)
        status = pack_side(s, BY_ROWS, &groups);
    RELEASE(s->matrix->ctx, groups);
    s->pieces.count = s->used = 0;
    return status;
}

void shelf_release(sheaf_context *ctx, shelf *s)
{
    buffer_release(ctx, &s->room);
    RELEASE(ctx, s->pieces);
    RELEASE(ctx, s->moves);
    RELEASE(ctx, s->inputs);
}
