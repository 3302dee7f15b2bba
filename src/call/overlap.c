/* Finds outputs that share memory with another operand, or among their own members, in constant time.
 *
 * An operand's first and last members are compared with the other's members of the same number, and with
 * those that a stride puts nearest. Each comparison is exact, so operands that only interleave are never
 * refused. */
#include "call/call.h"

#include <inttypes.h>
#include <stdlib.h>

/* One member in memory: `count` lines of `width` bytes, `pitch` apart. The count is 0 if it is empty. */
typedef struct lines {
    int64_t start, width, pitch, count;
} lines;

/* An operand, as far as the host can see it. */
typedef struct footprint {
    const view *v;
    const view *matrices; /* the call's first operand */
    bool located;         /* else a member's address counts from a base that lies on the device only */
    int64_t low, high;    /* bounds on the addresses of the members that are compared */
} footprint;

static bool is_strided(const view *v)
{
    return !v->pointers && !v->offsets;
}

static int64_t end_of(lines a)
{
    return a.start + (a.count - 1) * a.pitch + a.width;
}

static int64_t base_of(const view *v, int64_t i)
{
    const int64_t offset = v->offsets ? v->offsets[i] : i * v->stride;
    return (intptr_t)(v->pointers ? v->pointers[i] : v->values) + offset * v->element_size;
}

static lines lines_of(const footprint *f, int64_t i)
{
    const view *v = f->v;
    member m = view_host_shape(v, i);
    if (v->type == SHEAF_I32 && view_is_ragged(v) && view_has_host_shapes(f->matrices)) {
        const member a = view_host_shape(f->matrices, i); /* ragged pivots may borrow its longer side */
        m.rows = min32(m.rows, min32(a.rows, a.cols));
    }
    const int64_t size = v->element_size,
                  corner = (int64_t)v->row * m.row_step + (int64_t)v->col * m.col_step;
    return (lines){.start = (f->located ? base_of(v, i) : 0) + corner * size,
                   .width = (v->row_major ? m.cols : m.rows) * size,
                   .pitch = (v->row_major ? m.row_step : m.col_step) * size,
                   .count = m.rows && m.cols ? (v->row_major ? m.rows : m.cols) : 0};
}

static bool line_meets(int64_t start, int64_t width, lines b)
{
    const int64_t past = start - (b.start + b.width), line = past < 0 ? 0 : past / b.pitch + 1;
    return line < b.count && b.start + line * b.pitch < start + width;
}

/* If two blocks of one pitch meet, then the first line of one of them does. */
static bool lines_meet(lines a, lines b)
{
    if (!a.count || !b.count || end_of(a) <= b.start || end_of(b) <= a.start)
        return false;
    return line_meets(a.start, a.width, b) || line_meets(b.start, b.width, a) ||
           line_meets(end_of(a) - a.width, a.width, b) || line_meets(end_of(b) - b.width, b.width, a);
}

/* Whether the entries that both members have lie at the same addresses. */
static bool coincide(const footprint *x, const footprint *y, int64_t i)
{
    const member a = view_host_shape(x->v, i), b = view_host_shape(y->v, i);
    return lines_of(x, i).start == lines_of(y, i).start &&
           (min32(a.rows, b.rows) <= 1 || a.row_step == b.row_step) &&
           (min32(a.cols, b.cols) <= 1 || a.col_step == b.col_step);
}

/* Two operands, and how a member of one may lie on its namesake in the other. */
typedef struct pair {
    footprint x, y;
    placement allowed;
} pair;

static bool members_clash(const pair *p, int64_t i, lines own, int64_t j)
{
    if (j < 0 || j >= p->y.v->count || !lines_meet(own, lines_of(&p->y, j)))
        return false;
    return i != j || p->allowed == APART || (p->allowed == IN_PLACE && !coincide(&p->x, &p->y, i));
}

/* Member i of x, against the members of a strided y that start on either side of an address. */
static bool neighbours_clash(const pair *p, int64_t i, lines own, int64_t address)
{
    const view *y = p->y.v;
    const int64_t step = y->stride * y->element_size;
    const int64_t near = step ? (address - lines_of(&p->y, 0).start) / step : 0;
    const int64_t j = max64(0, min64(near, y->count - 1));
    return members_clash(p, i, own, j - 1) || members_clash(p, i, own, j) || members_clash(p, i, own, j + 1);
}

/* How many places y's array of pointers starts before x's, or 0 if they are not parts of one array. */
static int64_t pointer_shift(const view *x, const view *y)
{
    const int64_t shift = ((intptr_t)x->pointers - (intptr_t)y->pointers) / (int64_t)sizeof *x->pointers;
    return x->pointers && y->pointers && shift > -x->count && shift < x->count ? shift : 0;
}

static bool member_clashes(const pair *p, int64_t i)
{
    const lines own = lines_of(&p->x, i);
    if (!own.count)
        return false;
    if (members_clash(p, i, own, i + pointer_shift(p->x.v, p->y.v)))
        return true;
    if (!p->y.located || end_of(own) <= p->y.low || p->y.high <= own.start)
        return false;
    if (!is_strided(p->y.v))
        return members_clash(p, i, own, i - 1) || members_clash(p, i, own, i + 1);
    return neighbours_clash(p, i, own, own.start) || neighbours_clash(p, i, own, own.start + own.pitch) ||
           members_clash(p, i, own, 0);
}

/* The member of x that is found to clash with y, or -1. */
static int64_t find_clash(const pair *p)
{
    const int64_t last = p->x.v->count - 1;
    int64_t first = 0;
    while (view_is_ragged(p->x.v) && first < last && !lines_of(&p->x, first).count)
        first++;
    return member_clashes(p, first) ? first : last > first && member_clashes(p, last) ? last : -1;
}

static bool share_bases(const view *x, const view *y)
{
    if (x->pointers || y->pointers)
        return x->pointers == y->pointers || pointer_shift(x, y);
    return x->values == y->values && x->offsets == y->offsets && (x->offsets || x->stride == y->stride);
}

static bool operands_clash(footprint x, footprint y, placement allowed)
{
    if (!x.located || !y.located) {
        if (!share_bases(x.v, y.v))
            return false;
        if (!view_has_host_shapes(x.v) || !view_has_host_shapes(y.v))
            return allowed == APART && x.v->row == y.v->row && x.v->col == y.v->col &&
                   (x.v->row_major == y.v->row_major || (!x.v->row && !x.v->col));
        x.located = y.located = false;
    }
    return find_clash(&(pair){x, y, allowed}) >= 0 || find_clash(&(pair){y, x, allowed}) >= 0;
}

/* Sets the footprint from the whole matrices at either end of the batch, which settles most calls. Returns
 * whether those lie apart from their neighbours. */
static bool trace(footprint *f, const call *c, const view *v)
{
    const bool located = view_has_host_shapes(v) && (is_strided(v) || host_reads_operands(c));
    *f = (footprint){v, c->operands, located, INT64_MIN, v->rows && v->cols ? INT64_MAX : INT64_MIN};
    if (!located || view_is_ragged(v) || !v->rows || !v->cols)
        return v->count == 1;
    const int64_t length = v->row_major ? v->whole_cols : v->whole_rows,
                  count = v->row_major ? v->whole_rows : v->whole_cols;
    const int64_t span = ((count - 1) * (v->ld ? v->ld : length) + length) * v->element_size;
    const int64_t first = base_of(v, 0);
    f->low = first;
    f->high = first + span;
    if (v->count == 1)
        return true;
    const int64_t second = base_of(v, 1), last = base_of(v, v->count - 1), before = base_of(v, v->count - 2);
    f->low = min64(min64(first, second), min64(before, last));
    f->high = max64(max64(first, second), max64(before, last)) + span;
    return llabs(second - first) >= span && llabs(last - before) >= span;
}

static bool may_meet(const footprint *x, const footprint *y)
{
    if (x->low < y->high && y->low < x->high)
        return true;
    return x->low < x->high && y->low < y->high && x->v->pointers && pointer_shift(x->v, y->v);
}

static sheaf_status check_pair(const call *c, const footprint *f, int output, int other)
{
    const placement allowed = other == 0 ? c->placements[output] : APART;
    if (!operands_clash(f[output], f[other], allowed))
        return SHEAF_OK;
    if (allowed == APART)
        return refuse(c, "%s is an output, but overlaps %s", c->names[output], c->names[other]);
    return refuse(c, "%s overlaps %s, but not in place: each of its matrices must %s", c->names[output],
                  c->names[other],
                  allowed == IN_PLACE ? "have the same start, order and ld" : "lie on its own alone");
}

sheaf_status check_overlaps(const call *c)
{
    footprint f[MOST_OPERANDS];
    for (int k = 0; k < c->operand_count && c->operands[k].count; k++) {
        const bool is_output = c->usages[k] != READ, apart = trace(&f[k], c, &c->operands[k]);
        const int64_t i = is_output && !apart && f[k].located ? find_clash(&(pair){f[k], f[k], WITHIN}) : -1;
        if (i >= 0)
            return refuse(c, "%s is an output, but its matrix %" PRId64 " overlaps another of them",
                          c->names[k], i);
        for (int j = 0; j < k; j++)
            if ((is_output || c->usages[j] != READ) && may_meet(&f[j], &f[k]))
                TRY(is_output ? check_pair(c, f, k, j) : check_pair(c, f, j, k));
    }
    return SHEAF_OK;
}
