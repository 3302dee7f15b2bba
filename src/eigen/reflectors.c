/* Where the reflectors lie, and products with their Q = Q1·Q2. The second stage's come first in memory, by
 * waves. The first stage's follow as blocks, each with its T. A piece is a run of waves or one such block,
 * and is what ranks pass on at once. */
#include "backend/qr.h"
#include "eigen/eigen.h"

/* So many runs keep a run's expanded blocks at a twentieth of n². */
enum { RUNS_OF_WAVES = 64, BLOCK_CELLS = BAND * BAND };

static int32_t first_stage_columns(const sheaf_reflectors *q)
{
    return q->width ? padded_order(q->n) - BAND : 0;
}

/* The cells ahead of the first stage's block at column `col`. */
static int64_t cells_before(const sheaf_reflectors *q, int32_t col)
{
    int64_t cells = blocks_before(q->n, wave_count_of(q->n)) * BLOCK_CELLS;
    for (int32_t first = 0; first < col; first += q->width) {
        const int64_t rows = first_stage_columns(q) - first, cols = min64(rows, q->width);
        cells += (rows + cols) * cols;
    }
    return cells;
}

int64_t reflector_bytes(const sheaf_reflectors *q)
{
    return cells_before(q, first_stage_columns(q)) * element_size(q->type);
}

static block_reflector block_at(const sheaf_reflectors *q, int32_t col, char *data)
{
    const int32_t rows = first_stage_columns(q) - col, cols = min32(rows, q->width);
    return (block_reflector){
        view_packed(q->type, data, rows, cols, 1),
        view_packed(q->type, data + (int64_t)rows * cols * element_size(q->type), cols, cols, 1)};
}

block_reflector first_stage_block(const sheaf_reflectors *q, int32_t col)
{
    return block_at(q, col, q->memory + cells_before(q, col) * element_size(q->type));
}

typedef struct transformation {
    const sheaf_reflectors *q;
    bool adjoint;
    int32_t run_length, runs, pieces;
    view c;
    view v, t; /* room for a run's blocks */
    view products[2];
} transformation;

static transformation lay_out(carver *room, const sheaf_reflectors *q, int32_t columns)
{
    const int32_t waves = wave_count_of(q->n);
    transformation own = {q, .run_length = max32(1, waves / RUNS_OF_WAVES)};
    own.runs = (int32_t)divide_up(waves, own.run_length);
    own.pieces = own.runs + (q->width ? (int32_t)divide_up(first_stage_columns(q), q->width) : 0);
    const int64_t blocks = own.run_length * divide_up(block_rows_of(q->n), 2), size = element_size(q->type);
    own.v = view_packed(q->type, carve(room, blocks * 2 * BLOCK_CELLS, size), 2 * BAND, BAND, blocks);
    own.t = view_packed(q->type, carve(room, blocks * BLOCK_CELLS, size), BAND, BAND, blocks);
    for (int k = 0; k < 2; k++)
        own.products[k] = carve_matrix(room, q->type, q->width, columns, q->width);
    return own;
}

int64_t transformation_bytes(const sheaf_reflectors *q, int32_t columns)
{
    carver room = {0};
    lay_out(&room, q, columns);
    return room.used;
}

/* Waves, or columns of the first stage. */
typedef struct piece {
    bool of_waves;
    int32_t first, end;
} piece;

static piece piece_at(const transformation *own, int32_t k)
{
    k = own->adjoint ? own->pieces - 1 - k : k;
    if (k < own->runs)
        return (piece){true, k * own->run_length, min32((k + 1) * own->run_length, wave_count_of(own->q->n))};
    const int32_t first = (own->pieces - 1 - k) * own->q->width;
    return (piece){false, first, first + 1};
}

static parcel describe_piece(const void *state, int32_t k)
{
    const transformation *own = state;
    const sheaf_reflectors *q = own->q;
    const piece p = piece_at(own, k);
    const int64_t start = p.of_waves ? blocks_before(q->n, p.first) * BLOCK_CELLS : cells_before(q, p.first);
    const int64_t end = p.of_waves ? blocks_before(q->n, p.end) * BLOCK_CELLS : cells_before(q, p.end);
    return (parcel){start * element_size(q->type), (end - start) * element_size(q->type)};
}

/* Each of a block's reflectors starts one row under the last. The zeros around them are there already. */
static sheaf_status apply_waves(sheaf_context *ctx, const transformation *own, piece p, char *data)
{
    const int32_t n = own->q->n;
    const int64_t before = blocks_before(n, p.first), count = blocks_before(n, p.end) - before;
    const view packed = view_packed(own->q->type, data, BAND, BAND, count);
    const view skewed =
        repeated(matrix_at(packed.type, own->v.values, BAND, BAND, 2 * BAND + 1), count, own->v.stride);
    const view taus = view_transposed(view_block(packed, 0, 0, 1, REST));
    TRY(copy_whole(ctx, packed, skewed));
    TRY(ctx->backend->qr->larft(ctx, &(larft_task){.v = view_slice(own->v, 0, count),
                                                   .tau = taus,
                                                   .t = view_slice(own->t, 0, count),
                                                   .backward = false}));
    const eigen_table *table = ctx->backend->eigen;
    const int32_t enough = table->limits(ctx, packed.type).slid_columns;
    if (enough && own->c.cols >= enough)
        return table->slide(ctx, &(slide_task){.n = n,
                                               .first = p.first,
                                               .end = p.end,
                                               .adjoint = own->adjoint,
                                               .reflectors = data,
                                               .t = own->t.values,
                                               .c = own->c});
    for (int32_t k = p.first; k < p.end; k++) {
        const int32_t wave = own->adjoint ? p.first + p.end - 1 - k : k;
        const int64_t first = blocks_before(n, wave) - before,
                      blocks = blocks_before(n, wave + 1) - before - first;
        const view t = view_slice(own->t, first, blocks);
        const view rows = view_block(own->c, first_row_of(n, wave), 0, 2 * BAND, REST);
        TRY(ctx->backend->qr->larfb(ctx, &(larfb_task){.v = view_slice(own->v, first, blocks),
                                                       .t = own->adjoint ? view_adjoint(t) : t,
                                                       .c = repeated(rows, blocks, rows.rows),
                                                       .lower = own->adjoint}));
    }
    return SHEAF_OK;
}

static sheaf_status apply_block(sheaf_context *ctx, const transformation *own, piece p, char *data)
{
    const block_reflector h = block_at(own->q, p.first, data);
    const view rows = view_block(own->c, p.first + BAND, 0, h.v.rows, REST);
    const view w = view_block(own->products[0], 0, 0, h.v.cols, REST);
    const view y = view_block(own->products[1], 0, 0, h.v.cols, REST);
    TRY(add_product(ctx, ONE, view_adjoint(h.v), rows, ZERO, w));
    TRY(add_product(ctx, ONE, own->adjoint ? view_adjoint(h.t) : h.t, w, ZERO, y));
    return add_product(ctx, MINUS_ONE, h.v, y, ONE, rows);
}

static sheaf_status apply_piece(sheaf_context *ctx, const void *state, int32_t k, char *data)
{
    const transformation *own = state;
    const piece p = piece_at(own, k);
    return own->c.cols ? (p.of_waves ? apply_waves : apply_block)(ctx, own, p, data) : SHEAF_OK;
}

sheaf_status transform_back(collective *m, const sheaf_reflectors *q, bool adjoint, view c, carver room)
{
    transformation own = lay_out(&room, q, c.cols);
    own.adjoint = adjoint;
    own.c = matrix_at(c.type, c.values, c.ld, c.cols, c.ld);
    TRY(m->ctx->backend->zero_bytes(m->ctx, own.v.values, (size_t)view_bytes(&own.v)));
    return relay(m, &(delivery){q->memory, own.pieces, describe_piece, apply_piece, &own});
}
