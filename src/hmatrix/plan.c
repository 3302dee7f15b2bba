/* The sums that follow each pass of a product, and the passes of the adjoint product. */
#include "hmatrix/matrix.h"

#include <stdlib.h>

/* `length` slots from `source` on add to those from `target` on. */
typedef struct term {
    int32_t target, length;
    int64_t source;
} term;

typedef LIST(term) term_list;

sheaf_status take_product_slots(sheaf_hmatrix *h, int64_t count, int32_t *first)
{
    if (h->slots + count >= INT32_MAX)
        return fail(h->ctx, SHEAF_NO_MEMORY,
                    "the H-matrix is too large for one rank: its product needs over 2^31 partial sums");
    *first = (int32_t)h->slots;
    h->slots += count;
    return SHEAF_OK;
}

/* Cuts the slots from `first` up to `end` wherever a term starts or ends. marks[i] becomes the number of the
 * sum that starts at slot first + i. */
static sheaf_status cut_sums(sheaf_context *ctx, pass *p, const term_list *terms, int32_t first, int32_t end,
                             int32_t *marks)
{
    for (int64_t i = 0; i < terms->count; i++)
        marks[terms->at[i].target - first] = marks[terms->at[i].target + terms->at[i].length - first] = 1;
    for (int32_t start = first, stop = first; start < end; start = stop) {
        for (stop++; stop < end && stop - start < TILE_ROWS && !marks[stop - first];)
            stop++;
        if (marks[start - first])
            marks[start - first] = (int32_t)p->sums.count;
        TRY(APPEND(ctx, p->sums, (slot_sum){.length = stop - start, .output = start}));
    }
    return SHEAF_OK;
}

/* Counts each sum's sources and, if there is room for them, lists them. */
static void deal_terms(pass *p, const term_list *terms, int32_t first, const int32_t *marks, bool lists)
{
    const slot_sum *end = p->sums.at + p->sums.count;
    for (int64_t i = 0; i < terms->count; i++) {
        const term t = terms->at[i];
        for (slot_sum *s = p->sums.at + marks[t.target - first]; s < end && s->output < t.target + t.length;
             s++) {
            if (lists)
                p->sources.at[s->first + s->count] = t.source + (s->output - t.target);
            s->count++;
        }
    }
}

static sheaf_status list_sums(sheaf_context *ctx, pass *p, const term_list *terms, int32_t first, int32_t end,
                              int32_t *marks)
{
    TRY(cut_sums(ctx, p, terms, first, end, marks));
    deal_terms(p, terms, first, marks, false);
    int64_t total = 0;
    for (int64_t i = 0; i < p->sums.count; i++) {
        p->sums.at[i].first = total;
        total += p->sums.at[i].count;
        p->sums.at[i].count = 0;
    }
    TRY(RESIZE(ctx, p->sources, total));
    deal_terms(p, terms, first, marks, true);
    return SHEAF_OK;
}

/* Gives a pass its sums, over `length` slots from `first` on, and sends it. Slots without a term become zero
 * if the pass is the `last`. */
static sheaf_status finish_pass(sheaf_context *ctx, pass *p, const term_list *terms, int32_t first,
                                int64_t length, bool last)
{
    int32_t *marks = calloc((size_t)length + 1, sizeof *marks);
    if (!marks)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    const sheaf_status status =
        length ? list_sums(ctx, p, terms, first, (int32_t)(first + length), marks) : SHEAF_OK;
    free(marks);
    TRY(status);
    int64_t kept = 0;
    for (int64_t i = 0; i < p->sums.count; i++)
        if (last || p->sums.at[i].count)
            p->sums.at[kept++] = p->sums.at[i];
    p->sums.count = kept;
    TRY(SEND(ctx, p->tiles));
    TRY(SEND(ctx, p->sums));
    return SEND(ctx, p->sources);
}

static sheaf_status finish_plain(sheaf_hmatrix *h, int which, term_list *terms)
{
    pass *p = &h->plain.passes[which];
    terms->count = 0;
    for (int64_t i = 0; i < p->tiles.count; i++) {
        const term t = {h->targets[which].at[i], p->tiles.at[i].rows, p->tiles.at[i].output};
        if (t.source != t.target)
            TRY(APPEND(h->ctx, *terms, t));
    }
    TRY(which ? finish_pass(h->ctx, p, terms, first_slot(h, BY_ROWS) + h->info.first_row, h->info.own_rows,
                            true)
              : finish_pass(h->ctx, p, terms, 0, h->slots, false));
    h->info.own_bytes += LIST_BYTES(p->tiles) + LIST_BYTES(p->sums) + LIST_BYTES(p->sources);
    return SHEAF_OK;
}

sheaf_status plan_plain(sheaf_hmatrix *h)
{
    term_list terms = {0};
    sheaf_status status = finish_plain(h, 0, &terms);
    if (status == SHEAF_OK)
        status = finish_plain(h, 1, &terms);
    RELEASE(h->ctx, terms);
    h->plain.slots = h->slots + 1;
    return status;
}

/* The adjoint takes the same tiles in the other order. Each reads what it added to, and adds to what it read.
 */
typedef struct reversal {
    sheaf_hmatrix *h;
    term_list terms[2]; /* for t, and for x */
    int32_list inputs;
    int64_t slots;
} reversal;

static sheaf_status reverse_tile(reversal *r, int which, int64_t i, const int32_t *inputs)
{
    sheaf_hmatrix *h = r->h;
    panel_tile t = h->plain.passes[which].tiles.at[i];
    for (int32_t j = 0, end = 0; j < t.cols; j = end) {
        const int32_t target = inputs ? inputs[j] : t.input;
        for (end++; end < t.cols && (!inputs || inputs[end] == inputs[end - 1] + 1);)
            end++;
        TRY(APPEND(h->ctx, r->terms[target < h->info.cols], (term){target, end - j, r->slots + j}));
    }
    t.inputs = NULL;
    t.input = h->targets[which].at[i];
    t.output = r->slots;
    r->slots += t.cols;
    return APPEND(h->ctx, h->adjoint.passes[1 - which].tiles, t);
}

static sheaf_status reverse(reversal *r)
{
    sheaf_hmatrix *h = r->h;
    int64_t i = 0;
    for (int64_t k = 0; k < h->stores.count; k++) {
        const store *s = &h->stores.at[k];
        TRY(RESIZE(h->ctx, r->inputs, s->input_count));
        TRY(fetch_bytes(h->ctx, r->inputs.at, s->inputs, LIST_BYTES(r->inputs)));
        for (; i < s->tile_end; i++)
            TRY(reverse_tile(r, 1, i, r->inputs.at + (h->plain.passes[1].tiles.at[i].inputs - s->inputs)));
    }
    for (i = 0; i < h->plain.passes[0].tiles.count; i++)
        TRY(reverse_tile(r, 0, i, NULL));
    for (int which = 0; which < 2; which++) {
        h->adjoint.passes[which].bytes = h->plain.passes[1 - which].bytes;
        TRY(finish_pass(h->ctx, &h->adjoint.passes[which], &r->terms[which], 0,
                        which ? h->info.cols : h->slots, which));
    }
    h->adjoint.slots = r->slots + 1;
    return SHEAF_OK;
}

sheaf_status plan_adjoint(sheaf_hmatrix *h)
{
    if (h->adjoint.slots)
        return SHEAF_OK;
    if (device_is_capturing(h->ctx))
        return fail(
            h->ctx, SHEAF_BAD_ARGUMENT,
            "the transposed product cannot be planned during a graph capture: make the call once beforehand");
    reversal r = {.h = h, .slots = h->slots};
    const sheaf_status status = reverse(&r);
    RELEASE(h->ctx, r.terms[0]);
    RELEASE(h->ctx, r.terms[1]);
    RELEASE(h->ctx, r.inputs);
    if (status != SHEAF_OK)
        plan_release(h->ctx, &h->adjoint);
    return status;
}

void plan_release(sheaf_context *ctx, product_plan *plan)
{
    for (int which = 0; which < 2; which++) {
        RELEASE(ctx, plan->passes[which].tiles);
        RELEASE(ctx, plan->passes[which].sums);
        RELEASE(ctx, plan->passes[which].sources);
    }
}
