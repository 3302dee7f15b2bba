/* The block-Jacobi preconditioner: the dense blocks on the diagonal, inverted through the batched LU. */
#include "blas/blas.h"
#include "factor/factor.h"
#include "hmatrix/host.h"
#include "hmatrix/matrix.h"
#include "spectral/spectrum.h"

#include <stdlib.h>

/* A smooth kernel with a shift has most of its eigenvalues at the shift, so a Krylov method needs few steps.
 * The blocks' inverses would scatter that cluster, the more the worse their usual condition is. They show it
 * by singular values whose mean is a large share of the largest. Otherwise only a trial tells. */
#define HARMLESS_CONDITION 4
#define CLUSTERED_SHARE 0.75
#define DOUBTFUL_CONDITION 100
#define DOUBTFUL_SHARE 0.4

typedef struct inversion {
    LIST(move) moves;
    int32_list info;
    byte_list values;
} inversion;

static int by_position(const void *a, const void *b)
{
    const diagonal_block *first = a, *second = b;
    return first->first != second->first ? first->first - second->first
                                         : first->place.rows - second->place.rows;
}

/* The blocks, or with `vector` their parts of it. */
static view blocks_of(const sheaf_hmatrix *h, const void *vector)
{
    const jacobi *j = &h->jacobi;
    view v = view_packed(h->info.type, vector ? (void *)vector : j->inverses.memory, j->largest,
                         vector ? 1 : j->largest, j->sizes.count);
    v.offsets = vector ? ON_DEVICE_AT(j->firsts) : ON_DEVICE_AT(j->offsets);
    v.sizes = (size_arrays){ON_DEVICE_AT(j->sizes), vector ? NULL : ON_DEVICE_AT(j->sizes), NULL};
    v.host_sizes = (size_arrays){j->sizes.at, vector ? NULL : j->sizes.at, NULL};
    return v;
}

/* Imported leaves may overlap, but these blocks must not. */
static sheaf_status list_squares(sheaf_hmatrix *h, inversion *work)
{
    sheaf_context *ctx = h->ctx;
    jacobi *j = &h->jacobi;
    qsort(h->diagonal.at, (size_t)h->diagonal.count, sizeof *h->diagonal.at, by_position);
    int64_t elements = 0;
    for (int64_t i = 0, end = 0; i < h->diagonal.count; i++) {
        const diagonal_block *d = &h->diagonal.at[i];
        if (d->first < end)
            continue;
        end = d->first + d->place.rows;
        TRY(APPEND(ctx, work->moves, d->place));
        TRY(APPEND(ctx, j->sizes, d->place.rows));
        TRY(APPEND(ctx, j->firsts, d->first - h->info.first_row));
        TRY(APPEND(ctx, j->offsets, elements));
        elements += (int64_t)d->place.rows * d->place.rows;
        j->largest = max32(j->largest, d->place.rows);
    }
    TRY(buffer_reserve(ctx, &j->inverses, elements * element_size(h->info.type)));
    for (int64_t i = 0; i < work->moves.count; i++)
        work->moves.at[i].values = j->inverses.memory + j->offsets.at[i] * element_size(h->info.type);
    TRY(SEND(ctx, j->sizes));
    TRY(SEND(ctx, j->firsts));
    return SEND(ctx, j->offsets);
}

static sheaf_status invert(sheaf_hmatrix *h, inversion *work)
{
    sheaf_context *ctx = h->ctx;
    jacobi *j = &h->jacobi;
    TRY(list_squares(h, work));
    TRY(SEND(ctx, work->moves));
    TRY(AWAIT(ctx, work->info, j->sizes.count));
    TRY(ctx->backend->hmatrix->move_blocks(ctx, &(move_task){.type = h->info.type,
                                                             .moves = ON_DEVICE_AT(work->moves),
                                                             .count = work->moves.count,
                                                             .largest = (int64_t)j->largest * j->largest,
                                                             .back = true}));
    const view blocks = blocks_of(h, NULL);
    TRY(blocked_solve(
        ctx, (solve_task){
                 .a = blocks, .x = blocks, .goal = GOAL_INVERSE, .report.info = ON_DEVICE_AT(work->info)}));
    TRY(FETCH(ctx, work->info));
    for (int64_t i = 0; i < j->sizes.count; i++)
        if (work->info.at[i])
            j->sizes.at[i] = 0;
    return SEND(ctx, j->sizes);
}

static sheaf_status find_values(sheaf_hmatrix *h, inversion *work)
{
    sheaf_context *ctx = h->ctx;
    jacobi *j = &h->jacobi;
    const sheaf_type type = real_type(h->info.type);
    TRY(AWAIT(ctx, work->values, (int64_t)h->info.own_rows * element_size(type)));
    const view blocks = blocks_of(h, NULL);
    view values = blocks_of(h, ON_DEVICE_AT(work->values));
    values.type = type;
    values.element_size = element_size(type);
    TRY(find_spectrum(ctx, (spectrum_task){.a = blocks,
                                           .values = values,
                                           .left = no_vectors(&blocks),
                                           .right = no_vectors(&blocks),
                                           .info = ON_DEVICE_AT(work->info)}));
    TRY(FETCH(ctx, work->values));
    for (int64_t i = 0; i < j->sizes.count; i++) {
        const int64_t first = j->firsts.at[i], end = first + j->sizes.at[i];
        if (first == end || !(real_at(type, work->values.at, end - 1) > 0))
            continue;
        const double largest = real_at(type, work->values.at, first);
        for (int64_t k = first; k < end; k++)
            j->sum += real_at(type, work->values.at, k);
        j->count += j->sizes.at[i];
        j->most = fmax(j->most, largest);
        j->spread += j->sizes.at[i] * log(largest / real_at(type, work->values.at, end - 1));
    }
    return SHEAF_OK;
}

sheaf_status jacobi_weigh(const sheaf_hmatrix *h, collective *m, jacobi_merit *merit)
{
    enum { COUNT, SUM, SPREAD, TOTALS };
    const jacobi *j = &h->jacobi;
    double totals[TOTALS] = {j->count, j->sum, j->spread}, most = j->most;
    TRY(team_sum(m, totals, TOTALS));
    TRY(team_largest(m, &most));
    const double condition = exp(totals[SPREAD] / fmax(1, totals[COUNT]));
    const bool doubtful = condition > DOUBTFUL_CONDITION;
    const double share = doubtful ? DOUBTFUL_SHARE : CLUSTERED_SHARE;
    if (condition > HARMLESS_CONDITION && totals[SUM] > share * totals[COUNT] * most)
        *merit = JACOBI_HARMS;
    else
        *merit = doubtful ? JACOBI_IN_DOUBT : JACOBI_HELPS;
    return SHEAF_OK;
}

/* Laplace's single layer has no such cluster. */
sheaf_status jacobi_prepare(sheaf_hmatrix *h)
{
    if (h->jacobi.ready || !h->diagonal.count)
        return SHEAF_OK;
    inversion work = {0};
    sheaf_status status = invert(h, &work);
    if (status == SHEAF_OK && !h->is_laplace)
        status = find_values(h, &work);
    RELEASE(h->ctx, work.values);
    RELEASE(h->ctx, work.moves);
    RELEASE(h->ctx, work.info);
    if (status != SHEAF_OK)
        jacobi_release(h->ctx, &h->jacobi);
    h->jacobi.ready = status == SHEAF_OK;
    return status;
}

sheaf_status jacobi_apply(sheaf_hmatrix *h, const void *x, void *y)
{
    sheaf_context *ctx = h->ctx;
    if (h->info.own_rows)
        TRY(ctx->backend->copy_bytes(ctx, y, x, (size_t)h->info.own_rows * element_size(h->info.type),
                                     ON_DEVICE));
    if (!h->jacobi.ready)
        return SHEAF_OK;
    return ctx->backend->blas->gemv(
        ctx, &(gemv_task){.a = blocks_of(h, NULL), .x = blocks_of(h, x), .y = blocks_of(h, y), .alpha = ONE});
}

void jacobi_release(sheaf_context *ctx, jacobi *j)
{
    buffer_release(ctx, &j->inverses);
    RELEASE(ctx, j->offsets);
    RELEASE(ctx, j->firsts);
    RELEASE(ctx, j->sizes);
}
