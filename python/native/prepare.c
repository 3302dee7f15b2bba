/* From arguments to descriptors. An input is read where it lies if its type and strides allow, one that the
 * call changes is copied unless it may be overwritten, and results are new. */
#include "call.h"

#include <string.h>

static sheaf_type element_type(const call *c, const argument *x)
{
    if (x->role->element == ELEMENT_OWN)
        return c->type;
    if (x->role->element == ELEMENT_REAL)
        return c->type == SHEAF_F32 || c->type == SHEAF_C64 ? SHEAF_F32 : SHEAF_F64;
    return SHEAF_I32; /* doubles come as pairs of them, since JAX may have none */
}

static int64_t element_count(const array *a)
{
    int64_t count = 1;
    for (int k = 0; k < a->axes; k++)
        count *= a->shape[k];
    return count;
}

/* Puts a new array, or a Packed if x is ragged, in x's place. */
static bool replace(call *c, argument *x, PyObject *replacement)
{
    if (!call_hold(c, replacement))
        return false;
    x->ragged = x->ragged ? replacement : NULL;
    x->values = x->ragged ? call_hold(c, PyObject_GetAttrString(replacement, "values")) : replacement;
    return x->values && argument_open(c, x);
}

/* Whether the library can use x as it lies. */
static bool describe(const call *c, argument *x)
{
    if (x->ragged)
        return x->batch.pointers ||
               (x->array.aligned && (x->array.shape[0] <= 1 || x->array.strides[0] == 1));
    if (x->role->axes) {
        const array whole = argument_as_stack(c, x);
        return array_as_batch(&whole, &x->batch);
    }
    x->batch = (sheaf_batch){.values = x->array.data, .memory = x->array.memory};
    return true;
}

static bool describe_own(const call *c, argument *x)
{
    return describe(c, x) ||
           PyErr_Format(PyExc_ValueError, "%s has a member with more than %d rows or columns", x->name,
                        INT32_MAX);
}

static bool has_whole_batch(const call *c, const argument *x)
{
    return x->ragged || (x->array.axes == c->axes + member_axes(x) &&
                         !memcmp(x->array.shape, c->shape, (size_t)c->axes * sizeof *c->shape));
}

/* A copy in C order, which refuses to round an integer. With `spreads`, it has a member for each of the
 * call's. */
static bool copy(call *c, argument *x, bool spreads)
{
    PyObject *dtype = dtype_of(element_type(c, x)), *name = call_hold(c, PyUnicode_FromString(x->name));
    PyObject *source = x->values;
    if (name && x->ragged)
        return replace(c, x, CALL_METHOD(x->ragged, copied, dtype, name));
    if (name && spreads && !has_whole_batch(c, x))
        source = call_hold(c, PyObject_CallFunction(hooks.broadcast, "OONi", c->library, source,
                                                    shape_tuple(c->shape, c->axes), member_axes(x)));
    return name && source && replace(c, x, CALL_METHOD(c->library, copy, source, dtype, name));
}

sheaf_status shift_indices(const call *c, const argument *x, int32_t shift)
{
    return sheaf_shift_indices(c->ctx, x->array.data, shift, element_count(&x->array));
}

static bool prepare_read(call *c, argument *x)
{
    if (!x->role->axes && !(x->array.type == SHEAF_I32 && has_whole_batch(c, x)))
        return PyErr_Format(PyExc_ValueError, "%s needs a pair of words for each matrix", x->name);
    const bool is_index = x->role->element == ELEMENT_INDEX;
    if ((is_index || x->array.type != element_type(c, x)) && !copy(c, x, false))
        return false;
    if (is_index && !call_settle(c, shift_indices(c, x, 1)))
        return false;
    const int described = describe(c, x) ? 1 : argument_list_offsets(c, x);
    return described ? described > 0 : copy(c, x, true) && describe_own(c, x);
}

/* 1 or 0, or -1 with an exception set. After a 1, the library knows that x changes. */
static int claim(call *c, const argument *x)
{
    if (!c->overwrite || x->array.type != c->type || x->batch.pointers || !has_whole_batch(c, x))
        return 0;
    PyObject *others = call_hold(c, PyList_New(0));
    for (const argument *y = c->arguments; others && y < c->arguments + c->count; y++)
        if (y != x && y->given && PyList_Append(others, y->given_ragged ? y->given_ragged : y->given) < 0)
            return -1;
    PyObject *answer = others ? call_hold(c, CALL(hooks.can_overwrite, c->library, x->values, others)) : NULL;
    return answer ? answer == Py_True : -1;
}

/* Each member's side, as the bytes of int32_t. */
static PyObject *side_lengths(call *c, side s)
{
    PyObject *bytes =
        call_hold(c, PyBytes_FromStringAndSize(NULL, c->shape[0] * (Py_ssize_t)sizeof(int32_t)));
    char *lengths = bytes ? PyBytes_AsString(bytes) : NULL;
    for (int64_t i = 0; lengths && i < c->shape[0]; i++)
        memcpy(lengths + i * sizeof(int32_t), &(int32_t){(int32_t)side_length(c, s, i)}, sizeof(int32_t));
    return bytes;
}

/* The input whose kind of ragged batch the results have: the right-hand side, if there is one. */
static const argument *model_of(const call *c)
{
    const argument *model = c->arguments;
    for (const argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (x->given && (x->role->axes == 1 || x->role->may_lack[COLS]))
            model = x;
    return model;
}

static PyObject *new_ragged(call *c, argument *x, const side *sides)
{
    PyObject *rows = side_lengths(c, sides[ROWS]);
    PyObject *cols = !rows || x->lacks[COLS] ? Py_None : side_lengths(c, sides[COLS]);
    x->ragged = model_of(c)->ragged;
    return rows && cols ? CALL_METHOD(x->ragged, new, dtype_of(element_type(c, x)), rows, cols) : NULL;
}

static PyObject *new_stack(call *c, const argument *x, const side *sides)
{
    int64_t lengths[MOST_AXES + 2];
    int axes = c->axes;
    memcpy(lengths, c->shape, (size_t)axes * sizeof *lengths);
    for (int axis = ROWS; axis <= COLS; axis++)
        if (!x->lacks[axis])
            lengths[axes++] = side_length(c, sides[axis], 0);
    PyObject *shape = call_hold(c, shape_tuple(lengths, axes)), *dtype = dtype_of(element_type(c, x));
    if (!shape)
        return NULL;
    return c->library == hooks.NUMPY ? CALL(hooks.empty, shape, dtype)
                                     : CALL_METHOD(c->library, empty, shape, dtype, c->arguments->values);
}

static bool fits_on_first(const call *c, const side *sides)
{
    const argument *first = c->arguments;
    for (int64_t i = 0, end = distinct_members(c); i < end; i++)
        for (int axis = ROWS; axis <= COLS; axis++)
            if (side_length(c, sides[axis], i) != argument_side(first, axis, i))
                return false;
    return true;
}

static bool is_contiguous(const array *a)
{
    int64_t step = 1;
    for (int k = a->axes - 1; k >= 0; step *= a->shape[k--])
        if (a->shape[k] > 1 && a->strides[k] != step)
            return !element_count(a);
    return a->aligned;
}

/* The library refuses one that shares memory with another operand. */
static bool take_output(call *c, argument *x, const side *sides)
{
    const char *input = x->name;
    const bool lacked = x->lacks[COLS];
    x->name = "out";
    if (!argument_take(c, x, x->out, hooks.take_output) || !argument_join_place(c, x) || !argument_open(c, x))
        return false;
    if (x->array.type != element_type(c, x))
        return PyErr_Format(PyExc_TypeError, "out must have type %S", dtype_of(element_type(c, x)));
    if (x->array.buffer.obj && x->array.buffer.readonly)
        return PyErr_Format(PyExc_ValueError, "out is read-only");
    if (x->ragged && !argument_find_axes(x))
        return false;
    if (x->ragged ? x->batch.count != c->shape[0] || x->lacks[COLS] != lacked : !has_whole_batch(c, x))
        return PyErr_Format(PyExc_ValueError, "out must have the batch %S, and members of %d axes",
                            call_hold(c, shape_tuple(c->shape, c->axes)),
                            x->ragged ? 2 - lacked : member_axes(x));
    if (!argument_check_sides(c, x, sides))
        return false;
    for (const argument *y = c->arguments; x->is_copied && y < x; y++) /* before the copy can spoil y */
        if (y->given && y->array.data == x->array.data && element_count(&x->array))
            return PyErr_Format(PyExc_ValueError, "out shares memory with %s", y->name);
    x->name = input;
    const bool is_plain = !x->role->axes || x->role->element == ELEMENT_INDEX;
    return ((!is_plain || is_contiguous(&x->array)) && describe(c, x)) ||
           PyErr_Format(PyExc_ValueError, "out has strides that Sheaf cannot write: pass a contiguous array");
}

/* Meanwhile the sizes that x has set as an input stay that input's. */
static bool replace_by_output(call *c, argument *x, const side *sides)
{
    const argument input = *x;
    for (size_source *s = c->sizes; s < c->sizes + MOST_SIZES; s++)
        s->holder = s->holder == x ? &input : s->holder;
    const bool taken = take_output(c, x, sides);
    for (size_source *s = c->sizes; s < c->sizes + MOST_SIZES; s++)
        s->holder = s->holder == &input ? x : s->holder;
    return taken;
}

static bool place_result(call *c, argument *x, const side *sides)
{
    for (int axis = 0; axis < x->role->axes; axis++)
        x->lacks[axis] = x->role->may_lack[axis] && side_is_missing(c, sides[axis]);
    if (x->out)
        return replace_by_output(c, x, sides);
    const bool is_ragged = c->arguments->ragged && x->role->axes;
    return replace(c, x, is_ragged ? new_ragged(c, x, sides) : new_stack(c, x, sides)) && describe_own(c, x);
}

/* Where it can, Sheaf makes the copy, since that takes all threads. */
static bool prepare_updated(call *c, argument *x, const side *sides)
{
    const int claimed = x->out ? 0 : claim(c, x);
    if (claimed)
        return claimed > 0 && describe_own(c, x);
    if (!x->out && !(x->array.type == c->type && describe(c, x)))
        return copy(c, x, true) && describe_own(c, x);
    if (x->out && !prepare_read(c, x))
        return false;
    x->is_copied = true;
    x->source = x->batch;
    return place_result(c, x, sides);
}

static bool prepare_result(call *c, argument *x, const side *sides)
{
    const argument *first = c->arguments;
    const int claimed =
        x->role->in_place && c->overwrite && !x->out && fits_on_first(c, sides) ? claim(c, first) : 0;
    if (!claimed)
        return place_result(c, x, sides);
    x->values = first->values;
    x->ragged = first->ragged;
    x->batch = first->batch;
    return claimed > 0;
}

static bool prepare_info(call *c, argument *x)
{
    const sheaf_batch *first = &c->arguments->batch;
    if (c->tells || first->memory != SHEAF_HOST || first->count > FEW_MEMBERS)
        return place_result(c, x, (side[2]){0});
    x->values = Py_None;
    x->batch = (sheaf_batch){.values = c->few_infos, .memory = SHEAF_HOST};
    return true;
}

static bool deal_outputs(call *c)
{
    argument *results[MOST_OPERANDS];
    int count = 0;
    for (argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (is_result(c, x->role))
            results[count++] = x;
    const bool is_tuple = PyTuple_Check(c->out);
    if ((is_tuple ? PyTuple_Size(c->out) : 1) != count)
        return PyErr_Format(PyExc_TypeError, "out must be %s of %d",
                            count > 1 ? "a tuple" : "an array, or a tuple", count);
    for (int k = 0; k < count; k++) {
        PyObject *out = is_tuple ? PyTuple_GetItem(c->out, k) : c->out;
        results[k]->out = out == Py_None ? NULL : out;
    }
    return true;
}

static bool prepare(call *c, argument *x, const side *sides)
{
    if (x->given)
        return x->role->use == USE_READ ? prepare_read(c, x) : prepare_updated(c, x, sides);
    if (x->role->cause)
        return prepare_info(c, x);
    return !is_result(c, x->role) || prepare_result(c, x, sides);
}

bool call_prepare(call *c)
{
    if (c->out && !deal_outputs(c))
        return false;
    for (int k = 0; k < c->count; k++)
        if (!prepare(c, &c->arguments[k], c->sides[k]))
            return false;
    return call_plan_pieces(c);
}
