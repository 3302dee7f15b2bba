/* A first look at each row and each column, for its scale and, with a callback, for whether it is odd: unlike
 * the others of its leaf, as a rare kind of unknown is. A line stands for a row or a column. */
#include "hmatrix/builder.h"

#include <float.h>

enum { PROBES = 16 };

/* A line is odd if it lies this many times as far from its leaf's mean as half of the leaf's lines do. */
#define ODD_DISTANCE 4

/* A leaf's lines, each with `length` entries, in host memory. */
typedef struct lines {
    sheaf_type type;
    const char *values;
    int32_t count, length;
    int64_t line_step, step;
    bool diagonal; /* entry i of line i lies on the matrix's diagonal */
} lines;

static double complex entry_of(const lines *l, int32_t i, int32_t k)
{
    return element_at(l->type, l->values, i * l->line_step + k * l->step);
}

static double line_norm(const lines *l, int32_t i)
{
    return host_norm(l->type, l->values + i * l->line_step * element_size(l->type), l->length, l->step);
}

/* The largest probe may have hit the line's peak, and would not stand for the rest. */
static double second_largest(const lines *l, int32_t i)
{
    double first = 0, second = 0;
    for (int32_t k = 0; k < l->length; k++) {
        const double size = magnitude(entry_of(l, i, k));
        second = fmax(second, fmin(first, size));
        first = fmax(first, size);
    }
    return second;
}

static double median_of(const double *values, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t under = 0, equal = 0;
        for (int32_t k = 0; k < count; k++) {
            under += values[k] < values[i];
            equal += values[k] == values[i];
        }
        if (under <= count / 2 && count / 2 < under + equal)
            return values[i];
    }
    return 0;
}

/* The diagonal is left out, since a large one would make all lines differ alike. */
static void note_oddness(const lines *l, double *oddness)
{
    double distances[MOST_LEAF] = {0};
    for (int32_t k = 0; l->count > 2 && k < l->length; k++) {
        const int32_t skipped = l->diagonal ? k : -1;
        double complex mean = 0;
        for (int32_t i = 0; i < l->count; i++)
            mean += i == skipped ? 0 : entry_of(l, i, k);
        mean /= l->count - l->diagonal;
        for (int32_t i = 0; i < l->count; i++)
            distances[i] += i == skipped ? 0 : magnitude(entry_of(l, i, k) - mean);
    }
    const double usual = median_of(distances, l->count);
    for (int32_t i = 0; i < l->count; i++)
        if (distances[i] > ODD_DISTANCE * usual)
            oddness[i] = fmax(oddness[i], distances[i] / fmax(usual, DBL_MIN));
}

static lines lines_of(const builder *b, matrix_side side, const request *r, const char *fetched)
{
    const int32_t rows = r->rows.count, cols = r->cols.count;
    const char *values = fetched + (r->values - b->room.memory);
    return side == BY_ROWS ? (lines){b->h->info.type, values, rows, cols, 1, rows, false}
                           : (lines){b->h->info.type, values, cols, rows, rows, 1, false};
}

/* Each leaf has two comparisons: with the nearest leaf of the other side, and with probes all over it. */
static sheaf_status read_leaves(builder *b, matrix_side side, double *scales, byte_list *fetched)
{
    const double others = (double)tree_of(b, !side)->sites.count;
    TRY(RESIZE(b->ctx, *fetched, b->listed_bytes));
    TRY(compare_in(b, &b->room));
    TRY(fetch_bytes(b->ctx, fetched->at, b->room.memory, fetched->count));
    for (const comparison *c = b->comparisons.at; c < b->comparisons.at + b->comparisons.count; c += 2) {
        lines near = lines_of(b, side, &c[0].entries, fetched->at);
        const lines probes = lines_of(b, side, &c[1].entries, fetched->at);
        const int32_t first = side == BY_ROWS ? c->entries.rows.first : c->entries.cols.first;
        near.diagonal = b->h->one_set;
        for (int32_t i = 0; i < near.count; i++)
            scales[first + i] =
                fmin(DBL_MAX, fmax(line_norm(&near, i), second_largest(&probes, i) * sqrt(others)));
        if (is_callback(b)) {
            note_oddness(&near, b->profiles[side].oddness.at + first);
            note_oddness(&probes, b->profiles[side].oddness.at + first);
        }
    }
    b->comparisons.count = 0;
    return report_progress(b);
}

static sheaf_status list_lines(builder *b, matrix_side side, picks own, picks other)
{
    const request entries = {side == BY_ROWS ? own : other, side == BY_ROWS ? other : own, NULL};
    return list_comparison(b, (comparison){.entries = entries});
}

static sheaf_status read_lines(builder *b, matrix_side side, double *scales, byte_list *fetched)
{
    const tree *own = tree_of(b, side), *other = tree_of(b, !side);
    const picks probes = spread_picks(b, 0, (int32_t)other->sites.count, PROBES, UINT64_C(1) << 62);
    for (const cluster *c = own->clusters.at; c < own->clusters.at + own->clusters.count; c++) {
        if (c->child)
            continue;
        if (b->listed_bytes > b->ctx->backend->hmatrix->least_batch_bytes / 2)
            TRY(read_leaves(b, side, scales, fetched));
        const cluster *nearest = own == other ? c : nearest_leaf(other, 0, &c->bounds);
        TRY(list_lines(b, side, all_of(c->first, c->size), all_of(nearest->first, nearest->size)));
        TRY(list_lines(b, side, all_of(c->first, c->size), probes));
    }
    return read_leaves(b, side, scales, fetched);
}

/* The first and the last index count as odd, since the corners of a periodic matrix lie there. */
static sheaf_status start_oddness(builder *b, matrix_side side)
{
    const tree *t = tree_of(b, side);
    double_list *oddness = &b->profiles[side].oddness;
    TRY(RESIZE(b->ctx, *oddness, t->sites.count));
    for (int64_t i = 0; i < oddness->count; i++)
        oddness->at[i] =
            t->sites.at[i].index == 0 || t->sites.at[i].index == oddness->count - 1 ? INFINITY : 0;
    return SHEAF_OK;
}

/* A triangle's column is as large as its own entry, which goes with its width. */
static void take_widths(const builder *b, double *scales)
{
    const int64_t count = b->h->info.cols;
    const double *areas = b->source.sources.at + AREA * count, *radii = b->source.sources.at + RADIUS * count;
    for (int64_t j = 0; j < count; j++)
        scales[j] = areas[j] > 0 ? areas[j] / radii[j] : 0;
}

static sheaf_status survey_side(builder *b, matrix_side side, double_list *scales, byte_list *fetched)
{
    const bool is_known = b->h->one_set && !is_callback(b);
    if (is_known && side == BY_ROWS)
        return SHEAF_OK;
    TRY(RESIZE(b->ctx, *scales, tree_of(b, side)->sites.count));
    if (is_callback(b))
        TRY(start_oddness(b, side));
    if (is_known)
        take_widths(b, scales->at);
    else
        TRY(read_lines(b, side, scales->at, fetched));
    return note_scales(b, side, scales->at);
}

sheaf_status survey(builder *b)
{
    if (is_covariance(b->source.kernel.kind) || !b->h->info.rows || !b->h->info.cols)
        return SHEAF_OK;
    double_list scales = {0};
    byte_list fetched = {0};
    sheaf_status status = survey_side(b, BY_ROWS, &scales, &fetched);
    if (status == SHEAF_OK)
        status = survey_side(b, BY_COLS, &scales, &fetched);
    RELEASE(b->ctx, scales);
    RELEASE(b->ctx, fetched);
    return status;
}
