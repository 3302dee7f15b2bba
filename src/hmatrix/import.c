/* An H-matrix from HACApK's leaves. */
#include "hmatrix/shelf.h"

#include <inttypes.h>
#include <string.h>

#define FUNCTION "sheaf_hmatrix_import"

enum { LOW_RANK_LEAF = 1, DENSE_LEAF = 2, IMPORT_BYTES = 64 << 20 };

static sheaf_status check_leaf(sheaf_context *ctx, const sheaf_hacapk_leaf *l, int64_t i, int32_t n)
{
    if (l->ltmtx != LOW_RANK_LEAF && l->ltmtx != DENSE_LEAF)
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": leaves[%" PRId64 "].ltmtx is %d, but must be 1 or 2",
                    i, l->ltmtx);
    const bool dense = l->ltmtx == DENSE_LEAF;
    if (l->nstrtl < 1 || l->ndl < 0 || l->nstrtl - 1 > n - l->ndl || l->nstrtt < 1 || l->ndt < 0 ||
        l->nstrtt - 1 > n - l->ndt)
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    FUNCTION ": leaves[%" PRId64
                             "] has %d rows from %d and %d columns from %d, but must lie within 1 to %d",
                    i, l->ndl, l->nstrtl, l->ndt, l->nstrtt, n);
    if (!dense && (l->kt < 0 || l->kt > 1 << 20))
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": leaves[%" PRId64 "].kt is %d, but must be 0 to 2^20",
                    i, l->kt);
    if (l->ndl && l->ndt && (dense ? !l->a1 : l->kt && (!l->a1 || !l->a2)))
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": leaves[%" PRId64 "].%s is NULL", i,
                    l->a1 ? "a2" : "a1");
    return SHEAF_OK;
}

static sheaf_status copy_order(sheaf_hmatrix *h, const int32_t *lod)
{
    const int32_t n = h->info.rows;
    int32_list *order = &h->orders[BY_ROWS], *seen = &h->orders[BY_COLS];
    TRY(RESIZE(h->ctx, *order, n));
    TRY(RESIZE(h->ctx, *seen, n));
    memset(seen->at, 0, (size_t)LIST_BYTES(*seen));
    for (int32_t p = 0; p < n; p++) {
        const int32_t index = lod ? lod[p] : p + 1;
        if (index < 1 || index > n || seen->at[index - 1]++)
            return fail(h->ctx, SHEAF_BAD_ARGUMENT,
                        FUNCTION ": lod[%d] is %d, but lod must hold each of 1 to %d once", p, index, n);
        order->at[p] = index - 1;
    }
    memcpy(seen->at, order->at, (size_t)LIST_BYTES(*order));
    return SHEAF_OK;
}

/* Of a1 and of a2. */
static int64_t array_bytes(const sheaf_hacapk_leaf *l, int which, sheaf_type type)
{
    const int64_t elements = !l->ndl || !l->ndt       ? 0
                             : l->ltmtx == DENSE_LEAF ? (which == 1 ? (int64_t)l->ndl * l->ndt : 0)
                                                      : (int64_t)l->kt * (which == 1 ? l->ndt : l->ndl);
    return min64(elements, (int64_t)1 << 56) * element_size(type);
}

/* The leaves go to the shelf in one copy. */
static sheaf_status shelve(shelf *s, const sheaf_hacapk_leaf *leaves, int64_t count, int64_t bytes,
                           byte_list *staged)
{
    const sheaf_hmatrix *h = s->matrix;
    char *memory = NULL;
    TRY(shelf_take(s, bytes, &memory));
    TRY(RESIZE(h->ctx, *staged, bytes));
    int64_t offset = 0;
    for (const sheaf_hacapk_leaf *l = leaves; l < leaves + count; l++) {
        const int64_t first = array_bytes(l, 1, h->info.type), second = array_bytes(l, 2, h->info.type);
        if (first)
            memcpy(staged->at + offset, l->a1, (size_t)first);
        if (second)
            memcpy(staged->at + offset + first, l->a2, (size_t)second);
        const sheaf_leaf leaf = {l->nstrtl - 1, l->nstrtt - 1, l->ndl, l->ndt,
                                 l->ltmtx == DENSE_LEAF ? -1 : l->kt};
        TRY(leaf.rank < 0 ? shelf_put_dense(s, leaf, memory + offset, false, true)
                          : shelf_put_factors(s, leaf, memory + offset + first, memory + offset, leaf.rank));
        offset += first + second;
    }
    return send_bytes(h->ctx, memory, staged->at, bytes);
}

static sheaf_status import(shelf *s, const int32_t *lod, const sheaf_hacapk_leaf *leaves, int64_t count,
                           byte_list *staged)
{
    sheaf_hmatrix *h = s->matrix;
    h->one_set = true;
    h->info.norm = NAN;
    TRY(copy_order(h, lod));
    for (int64_t i = 0; i < count; i++)
        TRY(check_leaf(h->ctx, &leaves[i], i, h->info.rows));
    for (int64_t first = 0, end = 0; first < count; first = end) {
        int64_t bytes = 0;
        for (; end < count && bytes < IMPORT_BYTES; end++)
            bytes += array_bytes(&leaves[end], 1, h->info.type) + array_bytes(&leaves[end], 2, h->info.type);
        TRY(shelve(s, leaves + first, end - first, bytes, staged));
    }
    TRY(shelf_pack(s));
    return matrix_complete(h, &(collective){.ctx = h->ctx});
}

sheaf_status sheaf_hmatrix_import(sheaf_context *ctx, sheaf_type type, int32_t n, const int32_t *lod,
                                  const sheaf_hacapk_leaf *leaves, int64_t count, sheaf_hmatrix **h)
{
    if (h)
        *h = NULL;
    HOLD_CONTEXT(ctx);
    TRY(context_enter(ctx));
    shelf s = {0};
    byte_list staged = {0};
    sheaf_status status = SHEAF_OK;
    if (n < 0 || count < 0)
        status = fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": %s is negative", n < 0 ? "n" : "count");
    else if (!h || (count && !leaves))
        status = fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": %s is NULL", h ? "leaves" : "h");
    else if ((status = matrix_create(ctx, FUNCTION, type, n, n, &s.matrix)) == SHEAF_OK)
        status = import(&s, lod, leaves, count, &staged);
    shelf_release(ctx, &s);
    RELEASE(ctx, staged);
    return matrix_deliver(s.matrix, context_leave(ctx, status), h);
}
