#include "support/operand.h"

#include <stdio.h>
#include <string.h>

enum { NAN_BYTE = 0xff, TABLE_ALIGNMENT = 256 };

layout draw_layout(random_state *rng, bool ragged, bool may_share)
{
    static const int paddings[] = {0, 0, 1, 2, 5}, gaps[] = {0, 0, 1, 4, 7}, guards[] = {0, 64, 67};
    static const int slacks[] = {0, 0, 0, 3, 40, 200};
    layout l = {.ragged = ragged || !draw_below(rng, 6)};
    l.addressing = draw_below(rng, 4);
    if (l.addressing == SHARED && (l.ragged || !may_share))
        l.addressing = l.ragged ? POINTERS : STRIDED;
    l.order = draw_below(rng, 2);
    l.padding = DRAW_FROM(rng, paddings);
    l.gap = DRAW_FROM(rng, gaps);
    l.guard = DRAW_FROM(rng, guards);
    l.skewed = draw_below(rng, 2);
    l.viewed = !draw_below(rng, 4);
    l.view_row = l.viewed * draw_below(rng, 4);
    l.view_col = l.viewed * draw_below(rng, 4);
    if (l.ragged) {
        l.host_sizes = draw_below(rng, 2);
        l.slack = l.addressing == STRIDED ? 0 : DRAW_FROM(rng, slacks);
        l.own_lds = l.padding && (l.slack || draw_below(rng, 2));
        l.terse = draw_below(rng, 2);
    }
    return l;
}

void describe_layout(char *text, size_t size, layout l)
{
    static const char *const names[] = {"strided", "stride-0", "pointers", "offsets"};
    char ragged[64] = "", block[32] = "";
    if (l.ragged)
        snprintf(ragged, sizeof ragged, " ragged%s%s%s bound+%d", l.host_sizes ? " host-sizes" : "",
                 l.own_lds ? " lds" : "", l.terse ? " terse" : "", l.slack);
    if (l.viewed)
        snprintf(block, sizeof block, " view@%d,%d", l.view_row, l.view_col);
    snprintf(text, size, "%s%s %s ld+%d gap%d guard%d%s", names[l.addressing], ragged,
             l.order == SHEAF_ROW_MAJOR ? "row" : "col", l.padding, l.gap, l.guard, block);
}

/* Sets the bounds in x->batch, and each matrix's sizes. A ragged view is clipped by each matrix's edge, and
 * any other view ends before it. */
static void measure(operand *x, const matrix *members)
{
    const layout *l = &x->layout;
    sheaf_batch *batch = &x->batch;
    const int margin = l->viewed && !l->ragged ? 2 : 0;
    for (int i = 0; i < batch->count; i++) {
        x->row_counts[i] = l->view_row + members[i].rows + margin;
        x->col_counts[i] = l->view_col + members[i].cols + margin;
        batch->rows = max32((int)batch->rows, x->row_counts[i] + l->slack);
        batch->cols = max32((int)batch->cols, x->col_counts[i] + (x->is_column ? 0 : l->slack));
    }
    const bool by_rows = l->order == SHEAF_ROW_MAJOR;
    if (l->padding && !l->own_lds)
        batch->ld = (by_rows ? batch->cols : batch->rows) + l->padding;
    for (int i = 0; i < batch->count; i++)
        x->lds[i] =
            batch->ld ? (int32_t)batch->ld : (by_rows ? x->col_counts : x->row_counts)[i] + l->padding;
}

/* Sets the offsets and the stride, and returns the elements that the matrices span. */
static int64_t arrange(operand *x)
{
    const layout *l = &x->layout;
    sheaf_batch *batch = &x->batch;
    const bool by_rows = l->order == SHEAF_ROW_MAJOR;
    if (l->addressing == STRIDED || l->addressing == SHARED) {
        const int64_t ld = (by_rows ? batch->cols : batch->rows) + l->padding;
        const int64_t span = ld * (by_rows ? batch->rows : batch->cols) + l->gap;
        batch->stride = l->addressing == SHARED ? 0 : span;
        for (int i = 0; i < batch->count; i++)
            x->offsets[i] = i * batch->stride;
        return span + (batch->count - 1) * batch->stride;
    }
    int64_t span = 0;
    for (int64_t i = batch->count - 1; i >= 0; i--) { /* backward, so that no stride fits */
        x->offsets[i] = span;
        span += (int64_t)x->lds[i] * (by_rows ? x->row_counts : x->col_counts)[i] + l->gap;
    }
    return span;
}

static void point_tables(operand *x, char *start)
{
    const int64_t count = x->batch.count;
    x->offsets = (int64_t *)start;
    x->pointers = (void **)(x->offsets + count);
    x->row_counts = (int32_t *)(x->pointers + count);
    x->col_counts = x->row_counts + count;
    x->lds = x->col_counts + count;
}

static void *live_copy(const operand *x, const void *in_image)
{
    return in_image ? x->live + ((const char *)in_image - x->image) : NULL;
}

static const int32_t *unless_terse(const operand *x, const int32_t *sizes, int64_t bound)
{
    for (int i = 0; i < x->batch.count; i++)
        if (sizes[i] != bound)
            return sizes;
    return x->layout.terse ? NULL : sizes;
}

static void describe_batch(operand *x)
{
    const layout *l = &x->layout;
    sheaf_batch *batch = &x->batch;
    char *data = x->live + x->data_start;
    for (int i = 0; i < batch->count; i++)
        x->pointers[i] =
            x->row_counts[i] && x->col_counts[i] ? data + x->offsets[i] * sheaf_type_size(batch->type) : NULL;
    batch->values = l->addressing == POINTERS ? NULL : data;
    batch->pointers = l->addressing == POINTERS ? live_copy(x, x->pointers) : NULL;
    batch->offsets = l->addressing == OFFSETS ? live_copy(x, x->offsets) : NULL;
    if (l->ragged) {
        const int32_t *rows = unless_terse(x, x->row_counts, batch->rows);
        const int32_t *cols = unless_terse(x, x->col_counts, batch->cols), *lds = l->own_lds ? x->lds : NULL;
        batch->row_counts = live_copy(x, rows);
        batch->col_counts = live_copy(x, cols);
        batch->lds = live_copy(x, lds);
        if (l->host_sizes && batch->memory == SHEAF_DEVICE) {
            batch->host_row_counts = rows;
            batch->host_col_counts = cols;
            batch->host_lds = lds;
        }
    }
}

/* Where column j of member i starts in the allocation, in bytes, and the elements between its entries. */
static size_t column_start(const operand *x, int i, int j, size_t *step)
{
    const layout *l = &x->layout;
    const bool by_rows = l->order == SHEAF_ROW_MAJOR;
    *step = by_rows ? x->lds[i] : 1;
    const size_t place =
        x->offsets[i] + l->view_row * *step + (size_t)(l->view_col + j) * (by_rows ? 1 : x->lds[i]);
    return x->data_start + place * sheaf_type_size(x->batch.type);
}

bool operand_build(operand *x, sheaf_context *ctx, sheaf_type type, sheaf_memory memory,
                   const matrix *members, int count)
{
    const layout *l = &x->layout;
    const size_t element = sheaf_type_size(type);
    const size_t tables =
        (count * (2 * sizeof(int64_t) + 3 * sizeof(int32_t)) / TABLE_ALIGNMENT + 1) * TABLE_ALIGNMENT;
    x->batch = sheaf_batch_strided(type, NULL, 0, 0, count);
    x->batch.order = l->order;
    x->batch.memory = memory;
    point_tables(x, scratch(tables));
    measure(x, members);
    const bool skewed = l->skewed && memory == SHEAF_HOST && is_complex(type);
    x->data_start = tables + l->guard * element + (skewed ? element / 2 : 0);
    x->bytes = x->data_start + (arrange(x) + l->guard) * element;
    x->image = memset(scratch(x->bytes), NAN_BYTE, x->bytes);
    point_tables(x, memcpy(x->image, x->offsets, tables));

    void *live = memory == SHEAF_HOST ? scratch(x->bytes) : NULL;
    if (!live && !expect_ok(ctx, sheaf_malloc(ctx, &live, x->bytes)))
        return false;
    x->live = live;
    describe_batch(x);
    const int rows = l->ragged ? (int)x->batch.rows : members[0].rows;
    const int cols = l->ragged ? (int)x->batch.cols : members[0].cols;
    if (l->viewed)
        x->batch = sheaf_batch_view(x->batch, l->view_row, l->view_col, rows, cols);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < members[i].cols && members[i].rows; j++) {
            size_t step;
            char *column = x->image + column_start(x, i, j, &step);
            store_numbers(type, column, step, at(members[i], 0, j), members[i].rows);
        }
    return true;
}

bool operand_upload(const operand *x, sheaf_context *ctx)
{
    if (x->batch.memory == SHEAF_DEVICE)
        return expect_ok(ctx, sheaf_copy_to_device(ctx, x->live, x->image, x->bytes));
    memcpy(x->live, x->image, x->bytes);
    return true;
}

/* Moves member i out of `after`, and puts its old bytes back there. */
static void extract(const operand *x, char *after, int i, matrix result)
{
    const size_t element = sheaf_type_size(x->batch.type);
    for (int j = 0; j < result.cols && result.rows; j++) {
        size_t step;
        const size_t start = column_start(x, i, j, &step), run = step == 1 ? result.rows : 1;
        load_numbers(x->batch.type, at(result, 0, j), after + start, step, result.rows);
        for (size_t row = 0; row < (size_t)result.rows; row += run)
            memcpy(after + start + row * step * element, x->image + start + row * step * element,
                   run * element);
    }
}

static void complain_of_change(const operand *x, const char *after, bool is_output)
{
    ptrdiff_t byte = 0;
    while (after[byte] == x->image[byte])
        byte++;
    const int64_t place = (byte - (ptrdiff_t)x->data_start) / (ptrdiff_t)sheaf_type_size(x->batch.type);
    int nearest = 0;
    for (int i = 1; i < x->batch.count; i++)
        if (x->offsets[i] <= place && (x->offsets[nearest] > place || x->offsets[i] > x->offsets[nearest]))
            nearest = i;
    expect(false, "%s changed%s, %lld elements from the start of member %d (whole %dx%d, ld %d)", x->name,
           is_output ? " outside its matrices" : ", though it is an input",
           (long long)(place - x->offsets[nearest]), nearest, x->row_counts[nearest], x->col_counts[nearest],
           x->lds[nearest]);
}

bool operand_fetch(const operand *x, sheaf_context *ctx, const matrix *results)
{
    char *after = scratch(x->bytes);
    if (x->batch.memory == SHEAF_HOST)
        memcpy(after, x->live, x->bytes);
    else if (!expect_ok(ctx, sheaf_copy_to_host(ctx, after, x->live, x->bytes)))
        return false;
    for (int i = 0; results && i < x->batch.count; i++)
        extract(x, after, i, results[i]);
    if (!memcmp(after, x->image, x->bytes))
        return true;
    complain_of_change(x, after, results);
    return false;
}

void operand_free(operand *x, sheaf_context *ctx)
{
    if (x->live && x->batch.memory == SHEAF_DEVICE && !enough_complaints())
        expect_ok(ctx, sheaf_free(ctx, x->live));
    x->live = NULL;
}
