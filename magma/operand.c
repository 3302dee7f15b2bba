#include "operand.h"

/* From about this size on, Sheaf gains more from host copies of the sizes than checking them costs. */
enum { LARGE_SIDE = 150 };

static void find_range(extent *e, magma_int_t count)
{
    magma_int_t least = e->host[0], most = least;
    for (magma_int_t i = 1; i < count; i++) {
        least = smaller(least, e->host[i]);
        most = larger(most, e->host[i]);
    }
    e->least = least;
    e->most = most;
}

/* Programs often pass one array as both a size and a leading dimension. */
static const extent *first_use(extent *const *list, const extent *e)
{
    while ((*list)->device != e->device)
        list++;
    return *list;
}

void read_extents(call *c, extent *const *list)
{
    if (c->result || c->count <= 0 || !list[0]->varies || list[0]->trusted)
        return;
    size_t length = 0;
    while (list[length])
        length++;
    const bool on_gpu = c->queue->on_gpu;
    const size_t bytes = (size_t)c->count * sizeof(magma_int_t);
    magma_int_t *copies = on_gpu ? take_pinned(c, length * bytes) : NULL;
    for (size_t k = 0; k < length && !c->result; k++) {
        extent *e = list[k];
        if (!on_gpu || !e->device || first_use(list, e) != e) {
            e->host = e->device;
            continue;
        }
        RUN(c, sheaf_copy_lines, copies, bytes, e->device, bytes, bytes, 1);
        e->host = copies;
        copies += c->count;
    }
    wait_for_queue(c);
    for (size_t k = 0; k < length; k++) {
        extent *e = list[k];
        if (c->result)
            e->host = NULL;
        else if (first_use(list, e) != e)
            *e = *first_use(list, e);
        else if (e->host)
            find_range(e, c->count);
    }
}

static bool is_missing(const call *c, extent e)
{
    return e.varies && !e.device && c->count > 0;
}

void need_size(call *c, extent size, int position)
{
    need(c, !is_missing(c, size) && size.least >= 0, position);
}

void need_flag(call *c, int flag, int first, int last, int position)
{
    need(c, flag >= first && flag <= last, position);
}

/* What has not been read passes. */
static bool covers(const call *c, extent ld, extent rows, magma_int_t least)
{
    if (!ld.varies)
        return ld.least >= larger(least, rows.most);
    if (!ld.host || !rows.host)
        return !is_missing(c, ld);
    int short_ones = 0;
    for (magma_int_t i = 0; ld.host != rows.host && i < c->count; i++)
        short_ones |= ld.host[i] < rows.host[i];
    return !short_ones && ld.least >= least;
}

sheaf_batch batch_of(const call *c, operand a, extent rows, extent cols)
{
    sheaf_batch b = sheaf_batch_ragged(c->type, a.is_strided ? NULL : a.data, rows.device, cols.device,
                                       rows.most, cols.most, c->count);
    b.memory = SHEAF_DEVICE;
    b.values = a.is_strided ? (void *)a.data : NULL;
    b.stride = a.stride;
    b.ld = a.ld.varies ? 0 : a.ld.most;
    b.lds = a.ld.device;
    if (larger(rows.most, cols.most) > LARGE_SIDE) {
        b.host_row_counts = rows.host;
        b.host_col_counts = cols.host;
        b.host_lds = a.ld.host;
    }
    return b;
}

sheaf_batch need_matrix(call *c, operand a, extent rows, extent cols, magma_int_t least_ld, int position)
{
    need(c, a.data || c->count <= 0 || !rows.most || !cols.most, position);
    need(c, covers(c, a.ld, rows, least_ld), position + 1);
    return batch_of(c, a, rows, cols);
}

sheaf_batch need_columns(call *c, sheaf_type type, const void *pointers, extent rows, int position)
{
    need(c, pointers || c->count <= 0 || !rows.most, position);
    sheaf_batch b = batch_of(c, batched(pointers, 0), rows, fixed(1));
    b.type = type;
    return b;
}

void need_info(call *c, const magma_int_t *info, int position)
{
    need(c, info || c->count <= 0, position);
}

/* Empty matrices always have a factorization. */
void clear_info(call *c, magma_int_t *info)
{
    const sheaf_batch empty = batch_of(c, batched(NULL, 0), fixed(0), fixed(0));
    RUN(c, sheaf_potrf, SHEAF_LOWER, &empty, info);
}
