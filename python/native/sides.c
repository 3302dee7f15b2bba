/* The members' sizes. The first input that has a named size sets it, the others must agree, and the results'
 * sides follow. */
#include "call.h"

#include <stdio.h>

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

int64_t argument_side(const argument *x, int axis, int64_t member)
{
    if (x->lacks[axis])
        return 1;
    if (!x->ragged)
        return x->array.shape[x->array.axes - (axis == ROWS ? member_axes(x) : 1)];
    return (axis == ROWS ? x->batch.host_row_counts : x->batch.host_col_counts)[member];
}

int64_t side_length(const call *c, side s, int64_t member)
{
    int64_t length = s.most;
    for (int k = 0; k < MOST_SIZES; k++)
        if (s.sizes >> k & 1)
            length = least(length, argument_side(c->sizes[k].holder, c->sizes[k].axis, member));
    return length;
}

/* The number of the size that is the side by itself, or -1. */
static int sole_size(side s)
{
    return s.most == INT64_MAX && !(s.sizes & (s.sizes - 1)) ? __builtin_ctz(s.sizes) : -1;
}

bool side_is_missing(const call *c, side s)
{
    const int size = sole_size(s);
    return size >= 0 && c->sizes[size].holder->lacks[c->sizes[size].axis];
}

static bool refuse_side(const call *c, const argument *x, int axis, side s, int64_t member, bool is_oblong)
{
    static const char *const words[] = {"rows", "columns"};
    char place[24] = "";
    if (x->ragged)
        (void)snprintf(place, sizeof place, "[%lld]", (long long)member);
    const long long length = argument_side(x, axis, member), due = side_length(c, s, member);
    if (is_oblong)
        return PyErr_Format(hooks.ShapeError, "%s%s has %lld rows, but must be square: it has %lld columns",
                            x->name, place, length, (long long)argument_side(x, COLS, member));
    if (sole_size(s) < 0 || x->out)
        return PyErr_Format(PyExc_ValueError, "%s%s has %lld %s, but must have %lld", x->name, place, length,
                            words[axis], due);
    const size_source source = c->sizes[sole_size(s)];
    return PyErr_Format(PyExc_ValueError, "%s%s has %lld %s, but %s%s has %lld %s", x->name, place, length,
                        words[axis], source.holder->name, place, due, words[source.axis]);
}

bool argument_check_sides(call *c, const argument *x, const side *sides)
{
    const int axes = x->role->axes;
    for (int axis = axes - 1; axis >= 0; axis--) {
        const int size = sole_size(sides[axis]);
        if (size >= 0 && !c->sizes[size].holder)
            c->sizes[size] = (size_source){.holder = x, .axis = axis};
    }
    const bool is_square = !x->out && axes == 2 && sole_size(sides[ROWS]) >= 0 &&
                           sole_size(sides[ROWS]) == sole_size(sides[COLS]);
    for (int64_t i = 0, end = distinct_members(c); i < end; i++) {
        if (is_square && argument_side(x, ROWS, i) != argument_side(x, COLS, i))
            return refuse_side(c, x, ROWS, sides[ROWS], i, true);
        for (int axis = 0; axis < axes; axis++)
            if (argument_side(x, axis, i) != side_length(c, sides[axis], i))
                return refuse_side(c, x, axis, sides[axis], i, false);
    }
    return true;
}

bool call_check_sides(call *c)
{
    c->operation->shape(c->options, c->sides);
    for (int k = 0; k < MOST_SIZES; k++)
        c->sizes[k].holder = NULL;
    for (int k = 0; k < c->count; k++)
        if (c->arguments[k].given && !argument_check_sides(c, &c->arguments[k], c->sides[k]))
            return false;
    return true;
}
