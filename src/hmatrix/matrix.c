/* An H-matrix's beginning, summary and end. */
#include "hmatrix/matrix.h"
#include "call/call.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

sheaf_status matrix_create(sheaf_context *ctx, const char *function, sheaf_type type, int32_t rows,
                           int32_t cols, sheaf_hmatrix **h)
{
    TRY(check_type(&(call){.ctx = ctx, .function = function}, "", type));
    if ((int64_t)rows + cols > INT32_MAX / 2)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: %d rows and %d columns are together over the limit of 2^30",
                    function, rows, cols);
    *h = calloc(1, sizeof **h);
    if (!*h)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    (*h)->ctx = ctx;
    (*h)->slots = rows + cols;
    (*h)->info = (sheaf_hmatrix_info){
        .size = sizeof(sheaf_hmatrix_info), .type = type, .rows = rows, .cols = cols, .own_rows = rows};
    return SHEAF_OK;
}

static sheaf_status send_order(sheaf_hmatrix *h, matrix_side side)
{
    const int32_list *order = &h->orders[side];
    TRY(RESIZE(h->ctx, h->places[side], order->count));
    for (int32_t i = 0; i < order->count; i++)
        h->places[side].at[order->at[i]] = i;
    h->info.own_bytes += LIST_BYTES(*order);
    TRY(SEND(h->ctx, h->orders[side]));
    return SEND(h->ctx, h->places[side]);
}

sheaf_status matrix_complete(sheaf_hmatrix *h, collective *m)
{
    sheaf_hmatrix_info *info = &h->info;
    TRY(send_order(h, BY_ROWS));
    TRY(send_order(h, BY_COLS));
    TRY(plan_plain(h));
    info->row_order = h->orders[BY_ROWS].at;
    info->col_order = h->orders[BY_COLS].at;
    info->leaves = h->leaves.at;
    info->leaf_count = h->leaves.count;

    enum { DENSE, LOW_RANK, RANKS, BYTES, PADDING, TOTALS };
    double totals[TOTALS] = {[BYTES] = (double)info->own_bytes, [PADDING] = (double)info->padding},
           largest = 0;
    for (int64_t i = 0; i < h->leaves.count; i++) {
        const int32_t rank = h->leaves.at[i].rank;
        totals[rank < 0 ? DENSE : LOW_RANK]++;
        totals[RANKS] += max32(rank, 0);
        largest = fmax(largest, rank);
    }
    TRY(team_sum(m, totals, TOTALS));
    TRY(team_largest(m, &largest));
    info->dense_leaves = (int64_t)totals[DENSE];
    info->low_rank_leaves = (int64_t)totals[LOW_RANK];
    info->mean_rank = totals[RANKS] / fmax(1, totals[LOW_RANK]);
    info->largest_rank = (int32_t)largest;
    info->bytes = (int64_t)totals[BYTES];
    info->padding = (int64_t)totals[PADDING];
    return SHEAF_OK;
}

sheaf_status team_norm(collective *m, double *norm)
{
    double largest = *norm;
    TRY(team_largest(m, &largest));
    double squares = largest > 0 ? pow(*norm / largest, 2) : 0;
    TRY(team_sum(m, &squares, 1));
    *norm = largest * sqrt(squares);
    return SHEAF_OK;
}

sheaf_status require_same(collective *m, const char *function, uint32_t value, const char *what)
{
    double sum = value;
    TRY(team_sum(m, &sum, 1));
    if (m->team && sum != (double)value * m->team->count)
        return fail(m->ctx, SHEAF_BAD_ARGUMENT, "%s: the ranks differ in %s", function, what);
    return SHEAF_OK;
}

sheaf_status matrix_deliver(sheaf_hmatrix *h, sheaf_status status, sheaf_hmatrix **result)
{
    if (status != SHEAF_OK)
        sheaf_hmatrix_destroy(h);
    if (result)
        *result = status == SHEAF_OK ? h : NULL;
    return status;
}

void sheaf_hmatrix_destroy(sheaf_hmatrix *h)
{
    if (!h)
        return;
    sheaf_context *ctx = h->ctx;
    ENTER_TO_RELEASE(ctx);
    for (int k = 0; k < 2; k++) {
        RELEASE(ctx, h->orders[k]);
        RELEASE(ctx, h->places[k]);
        RELEASE(ctx, h->targets[k]);
    }
    for (int64_t i = 0; i < h->stores.count; i++)
        device_release(ctx, h->stores.at[i].memory);
    RELEASE(ctx, h->stores);
    RELEASE(ctx, h->leaves);
    RELEASE(ctx, h->diagonal);
    RELEASE(ctx, h->starts);
    RELEASE(ctx, h->exchange);
    RELEASE(ctx, h->oracle.points);
    plan_release(ctx, &h->plain);
    plan_release(ctx, &h->adjoint);
    jacobi_release(ctx, &h->jacobi);
    free(h);
}

sheaf_status sheaf_hmatrix_describe(const sheaf_hmatrix *h, sheaf_hmatrix_info *info)
{
    if (!h)
        return SHEAF_BAD_ARGUMENT;
    if (!info || info->size < offsetof(sheaf_hmatrix_info, tolerance))
        return fail(h->ctx, SHEAF_BAD_ARGUMENT, "%s: info is NULL, or info.size is not the struct's size",
                    __func__);
    const size_t size = info->size;
    memcpy(info, &h->info, size < sizeof *info ? size : sizeof *info);
    info->size = size;
    return SHEAF_OK;
}
