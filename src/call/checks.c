/* Checks of flags and shapes. Those that visit each member come before the first kernel, so they are plain
 * loops over the size arrays, which the compiler vectorizes; only a failure looks for its member. */
#include "call/call.h"

#include <inttypes.h>

/* Drivers take as many steps as the bounds allow, and no GPU holds a square of this side. */
enum { LOOSEST_BOUND = 1 << 18 };

/* One side of every member of a view. */
typedef struct extent {
    const int32_t *counts;
    int32_t whole, start, length;
    bool known;
} extent;

static extent extent_of(const view *v, axis side)
{
    if (side == ROWS)
        return (extent){v->host_sizes.rows, v->whole_rows, v->row, v->rows,
                        !v->sizes.rows || v->host_sizes.rows};
    return (extent){v->host_sizes.cols, v->whole_cols, v->col, v->cols, !v->sizes.cols || v->host_sizes.cols};
}

static int32_t whole_at(extent e, int64_t i)
{
    return e.counts ? e.counts[i] : e.whole;
}

static int32_t extent_at(extent e, int64_t i)
{
    return clipped(whole_at(e, i), e.start, e.length);
}

static const char *noun(axis side)
{
    return side == ROWS ? "rows" : "columns";
}

/* Also lowers the bound to the largest member, since drivers plan by it. */
static sheaf_status check_bound(call *c, int operand, axis side)
{
    view *v = &c->operands[operand];
    const extent e = extent_of(v, side);
    if (!e.counts)
        return SHEAF_OK;
    uint32_t largest = 0; /* a negative size counts as a huge one */
    for (int64_t i = 0; i < v->count; i++)
        largest = (uint32_t)e.counts[i] > largest ? (uint32_t)e.counts[i] : largest;
    for (int64_t i = 0; largest > (uint32_t)e.whole && i < v->count; i++)
        if (e.counts[i] < 0 || e.counts[i] > e.whole)
            return refuse(c, "%s: matrix %" PRId64 " has %d %s, but must have 0 to the bound of %d",
                          c->names[operand], i, e.counts[i], noun(side), e.whole);
    *(side == ROWS ? &v->whole_rows : &v->whole_cols) = (int32_t)largest;
    *(side == ROWS ? &v->rows : &v->cols) = clipped((int32_t)largest, e.start, e.length);
    return SHEAF_OK;
}

sheaf_status check_sizes(call *c, int operand)
{
    const view *v = &c->operands[operand];
    if (!view_is_ragged(v))
        return SHEAF_OK;
    TRY(check_bound(c, operand, ROWS));
    TRY(check_bound(c, operand, COLS));
    if (!view_has_host_shapes(v) && min32(v->rows, v->cols) > LOOSEST_BOUND)
        return refuse(
            c, "%s has bounds of %d rows and %d cols; without host sizes, one of them must be at most %d",
            c->names[operand], v->rows, v->cols, LOOSEST_BOUND);
    const axis side = v->row_major ? COLS : ROWS;
    const extent e = extent_of(v, side);
    for (int64_t i = 0; v->host_sizes.lds && i < v->count; i++)
        if (v->host_sizes.lds[i] < whole_at(e, i))
            return refuse(c, "%s: matrix %" PRId64 " has %d %s, but its ld is %d", c->names[operand], i,
                          whole_at(e, i), noun(side), v->host_sizes.lds[i]);
    return SHEAF_OK;
}

/* The first member whose extents differ, or -1. */
static int64_t first_difference(extent a, extent b, int64_t count)
{
    if (!a.known || !b.known ||
        (a.counts == b.counts && a.counts && a.start == b.start && a.length == b.length))
        return -1;
    if (!a.counts && !b.counts)
        count = min64(count, 1);
    int32_t differences = 0;
    for (int64_t i = 0; i < count; i++)
        differences |= extent_at(a, i) ^ extent_at(b, i);
    for (int64_t i = 0; differences && i < count; i++)
        if (extent_at(a, i) != extent_at(b, i))
            return i;
    return -1;
}

sheaf_status check_equal(const call *c, int operand, axis side, int other, axis other_side)
{
    const extent a = extent_of(&c->operands[operand], side), b = extent_of(&c->operands[other], other_side);
    const int64_t i = first_difference(a, b, c->operands[0].count);
    if (i < 0)
        return SHEAF_OK;
    return refuse(c, "%s: matrix %" PRId64 " has %d %s, but that of %s has %d %s", c->names[operand], i,
                  extent_at(a, i), noun(side), c->names[other], extent_at(b, i), noun(other_side));
}

sheaf_status check_square(const call *c)
{
    const view *a = &c->operands[0];
    const extent rows = extent_of(a, ROWS), cols = extent_of(a, COLS);
    const int64_t i = first_difference(rows, cols, a->count);
    if (i < 0)
        return SHEAF_OK;
    return refuse(c, "%s: matrix %" PRId64 " has %d rows and %d columns, but must be square", c->names[0], i,
                  extent_at(rows, i), extent_at(cols, i));
}

sheaf_status check_pivots(const call *c, int operand)
{
    const view *a = &c->operands[0], *pivots = &c->operands[operand];
    const extent rows = extent_of(a, ROWS), cols = extent_of(a, COLS);
    const extent length = extent_of(pivots, ROWS), width = extent_of(pivots, COLS);
    if (!rows.known || !cols.known || !length.known || !width.known)
        return SHEAF_OK;
    const int64_t count = view_is_ragged(a) || view_is_ragged(pivots) ? a->count : min64(a->count, 1);
    for (int64_t i = 0; i < count; i++) {
        const int32_t needed = min32(extent_at(rows, i), extent_at(cols, i));
        const int32_t room = extent_at(width, i) ? extent_at(length, i) : 0;
        if (room < needed)
            return refuse(c, "pivots: matrix %" PRId64 " has room for %d, but that of %s needs %d rows", i,
                          room, c->names[0], needed);
    }
    return SHEAF_OK;
}

static sheaf_status check_at_least(const call *c, const shape_rule *rule)
{
    const view *a = &c->operands[rule->operand], *b = &c->operands[rule->other];
    const extent size = extent_of(a, rule->side), rows = extent_of(b, rule->other_side == COLS ? COLS : ROWS),
                 cols = extent_of(b, rule->other_side == ROWS ? ROWS : COLS);
    const member largest = {.rows = b->rows, .cols = b->cols};
    if (!size.known || !rows.known || !cols.known ||
        (!size.counts && extent_at(size, 0) >= rule_demand(rule, &largest)))
        return SHEAF_OK;
    const int32_t cap = rule->cap ? rule->cap : REST;
    for (int64_t i = 0; i < a->count; i++) {
        const int32_t needed = min32(cap, min32(extent_at(rows, i), extent_at(cols, i)));
        if (extent_at(size, i) < needed)
            return refuse(c, "%s: matrix %" PRId64 " has %d %s, but needs at least %d, by the size of %s",
                          c->names[rule->operand], i, extent_at(size, i), noun(rule->side), needed,
                          c->names[rule->other]);
    }
    return SHEAF_OK;
}

sheaf_status require(call *c, shape_rule rule)
{
    if (c->rule_count == MOST_RULES)
        return refuse(c, "it has one rule more than MOST_RULES allows");
    c->rules[c->rule_count++] = rule;
    return rule.at_least ? check_at_least(c, &rule)
                         : check_equal(c, rule.operand, rule.side, rule.other, rule.other_side);
}

sheaf_status require_equal(call *c, int operand, axis side, int other, axis other_side)
{
    return require(c, (shape_rule){operand, side, other, other_side, .at_least = false});
}

sheaf_status require_square(call *c)
{
    c->rules[c->rule_count++] = (shape_rule){0, ROWS, 0, COLS, .at_least = false};
    return check_square(c);
}

sheaf_status require_column(call *c, int operand, int other, axis other_side, relation length)
{
    if (c->operands[operand].count && c->operands[operand].cols > 1)
        return refuse(c, "%s has %d columns, but must be one column", c->names[operand],
                      c->operands[operand].cols);
    TRY(require(c, (shape_rule){operand, COLS, other, other_side, .at_least = true, .cap = 1}));
    return require(c, (shape_rule){operand, ROWS, other, other_side, .at_least = length == AT_LEAST});
}

sheaf_status check_transposition(const call *c, sheaf_transpose trans, sheaf_transpose allowed)
{
    TRY(check_flag(c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    if (trans != SHEAF_NO_TRANS && trans != allowed && is_complex(c->operands[0].type))
        return refuse(c, "trans must be SHEAF_NO_TRANS or %s for complex operands",
                      allowed == SHEAF_TRANS ? "SHEAF_TRANS" : "SHEAF_CONJ_TRANS");
    return SHEAF_OK;
}

sheaf_status check_flag(const call *c, const char *name, int value, int first, int last)
{
    if (value < first || value > last)
        return refuse(c, "%s is %d, but its constants are %d to %d", name, value, first, last);
    return SHEAF_OK;
}

sheaf_status check_scalar(const call *c, const char *name, sheaf_scalar value)
{
    if (value.im != 0 && !is_complex(c->operands[0].type))
        return refuse(c, "%s has an imaginary part, but the operands are real", name);
    return SHEAF_OK;
}
