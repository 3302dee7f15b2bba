/* The library, device, type and batch shape that a call's inputs have in common. NumPy's arrays are read
 * directly; `take` accepts or refuses all else. */
#include "call.h"

#include "status.h"

#include <string.h>

static const char *const FORMS[] = {"matrices", "columns", "vectors"};

/* Only the columns' axis can be missing in a ragged batch. */
static const char *form_of(const role *r)
{
    return FORMS[r->axes == 1 ? 2 : r->may_lack[COLS]];
}

bool argument_take(call *c, argument *x, PyObject *object, PyObject *hook)
{
    x->library = hooks.NUMPY;
    x->values = object;
    x->ragged = NULL;
    if ((PyObject *)Py_TYPE(object) != hooks.ndarray) {
        PyObject *taken = call_hold(c, PyObject_CallFunction(hook, "Oss", object, x->name, form_of(x->role)));
        int is_traced = 0;
        if (!taken || !PyArg_ParseTuple(taken, "OOOp", &x->library, &x->values, &x->ragged, &is_traced))
            return false;
        x->is_traced = is_traced;
        x->ragged = x->ragged == Py_None ? NULL : x->ragged;
    }
    if (hook == hooks.take) {
        x->given = x->values;
        x->given_ragged = x->ragged;
    }
    return true;
}

bool argument_open(call *c, argument *x)
{
    operands_close(&x->held);
    if (x->ragged) {
        PyObject *parts = call_hold(c, CALL_METHOD(x->ragged, export, c->context));
        return parts && hold_array(&x->held, &x->array, PyTuple_GetItem(parts, 0)) &&
               operand_open(&x->batch, &x->held, parts);
    }
    PyObject *exported =
        c->library == hooks.NUMPY ? x->values : call_hold(c, CALL_METHOD(c->library, export, x->values));
    return exported && hold_array(&x->held, &x->array, exported);
}

PyObject *shape_tuple(const int64_t *shape, int axes)
{
    PyObject *tuple = PyTuple_New(axes);
    for (int k = 0; tuple && k < axes; k++) {
        PyObject *length = PyLong_FromLongLong(shape[k]);
        if (!length || PyTuple_SetItem(tuple, k, length) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *device_of(call *c, const argument *x)
{
    return x->library == hooks.NUMPY ? hooks.CPU : call_hold(c, CALL_METHOD(x->library, device, x->values));
}

bool argument_join_place(call *c, const argument *x)
{
    const argument *first = c->arguments;
    if (x->library != c->library) {
        PyObject *own = call_hold(c, PyObject_GetAttr(x->library, attributes.name));
        PyObject *other = own ? call_hold(c, PyObject_GetAttr(c->library, attributes.name)) : NULL;
        return other && PyErr_Format(PyExc_TypeError, "%s is from %S, but %s is from %S", x->name, own,
                                     first->name, other);
    }
    PyObject *device = device_of(c, x);
    if (!device)
        return false;
    if (device != c->device && PyUnicode_Compare(device, c->device))
        return PyErr_Format(PyExc_ValueError, "%s is on %S, but %s is on %S", x->name, device, first->name,
                            c->device);
    if (!x->ragged != !(x->role->axes && first->ragged))
        return PyErr_Format(PyExc_TypeError, "%s and %s must both be stacks, or both be lists or Ragged",
                            first->name, x->name);
    return true;
}

static bool read_flag(bool *flag, PyObject *object, PyObject *attribute)
{
    PyObject *value = PyObject_GetAttr(object, attribute);
    *flag = value == Py_True;
    Py_XDECREF(value);
    return value != NULL;
}

/* This thread's, on the library's current stream. */
static bool enter_context(call *c)
{
    c->context = call_hold(c, CALL(hooks.current_context, c->library, c->device));
    PyObject *handle = c->context ? call_hold(c, PyObject_GetAttr(c->context, attributes.handle)) : NULL;
    c->ctx = handle ? PyCapsule_GetPointer(handle, CONTEXT_NAME) : NULL;
    c->waits = false;
    if (!c->ctx || c->library == hooks.NUMPY)
        return c->ctx != NULL;
    bool capturing = false;
    if (!read_flag(&c->waits, c->library, attributes.waits) ||
        !read_flag(&capturing, c->context, attributes.capturing))
        return false;
    c->check = c->check && !capturing; /* a graph cannot wait, so its failures are NaN */
    return true;
}

/* A hook's answer, or 0 after its exception. */
static sheaf_type type_from(PyObject *dtype)
{
    for (sheaf_type type = SHEAF_F32; dtype && type <= SHEAF_C128; type++)
        if (PyObject_RichCompareBool(dtype, dtype_of(type), Py_EQ) == 1)
            return type;
    if (dtype)
        PyErr_Format(PyExc_TypeError, "Sheaf has no type %S", dtype);
    return 0;
}

/* Looks at an input whose elements are not of one of the four types, and says which they would become. */
static sheaf_type other_type(call *c, argument *x)
{
    PyObject *dtype = call_hold(c, CALL_METHOD(c->library, dtype, x->values));
    PyObject *kind = dtype ? call_hold(c, PyObject_GetAttrString(dtype, "kind")) : NULL;
    if (!kind)
        return 0;
    x->holds_integers = strchr("biu", (int)PyUnicode_ReadChar(kind, 0)) != NULL;
    return type_from(call_hold(c, PyObject_CallFunction(hooks.floating, "Os", dtype, x->name)));
}

static sheaf_type promoted(sheaf_type a, sheaf_type b)
{
    const bool is_complex = a >= SHEAF_C64 || b >= SHEAF_C64;
    const bool is_double = a == SHEAF_F64 || a == SHEAF_C128 || b == SHEAF_F64 || b == SHEAF_C128;
    return SHEAF_F32 + is_double + 2 * is_complex;
}

/* An array that cannot be opened for its type is refused for that. */
static bool open_or_explain(call *c, argument *x)
{
    if (argument_open(c, x))
        return true;
    PyObject *kind = NULL, *error = NULL, *trace = NULL;
    PyErr_Fetch(&kind, &error, &trace);
    if (other_type(c, x))
        PyErr_Restore(Py_XNewRef(kind), Py_XNewRef(error), Py_XNewRef(trace));
    Py_XDECREF(kind);
    Py_XDECREF(error);
    Py_XDECREF(trace);
    return false;
}

static bool join_type(call *c, argument *x)
{
    x->holds_integers = false;
    if (x->role->element == ELEMENT_INDEX)
        return call_hold(
            c, PyObject_CallFunction(hooks.require_integers, "OOs", c->library, x->values, x->name));
    if (x->role->element == ELEMENT_DOUBLE)
        return true;
    const sheaf_type own = x->array.type, type = own && own != SHEAF_I32 ? own : other_type(c, x);
    c->type = promoted(c->type, type);
    return type != 0;
}

/* As in NumPy, an array with one axis is a vector where its role allows that. */
bool argument_find_axes(argument *x)
{
    const role *r = x->role;
    if (x->ragged)
        return r->axes < 2 || read_flag(&x->lacks[COLS], x->ragged, attributes.vectors);
    if (r->axes == 2 && x->array.axes < 2)
        x->lacks[r->may_lack[COLS] ? COLS : ROWS] = r->may_lack[ROWS] || r->may_lack[COLS];
    if (x->array.axes < member_axes(x))
        return PyErr_Format(hooks.ShapeError, "%s has %d axes, but needs at least %d", x->name, x->array.axes,
                            member_axes(x));
    return true;
}

static bool refuse_batch(call *c, const argument *x, const int64_t *shape, int axes)
{
    PyObject *own = call_hold(c, shape_tuple(shape, axes));
    PyObject *joined = own ? call_hold(c, shape_tuple(c->shape, c->axes)) : NULL;
    return joined &&
           PyErr_Format(PyExc_ValueError, "%s's batch %S does not broadcast with %S", x->name, own, joined);
}

static bool join_batch(call *c, const argument *x)
{
    const int64_t *shape = x->ragged ? &x->batch.count : x->array.shape;
    const int axes = x->ragged ? 1 : x->array.axes - member_axes(x);
    if (x != c->arguments && c->arguments->ragged && (axes != 1 || *shape != c->shape[0]))
        return PyErr_Format(PyExc_ValueError, "%s has %lld members, but %s has %lld", x->name,
                            (long long)*shape, c->arguments->name, (long long)c->shape[0]);
    for (int k = 1; k <= axes && k <= c->axes; k++)
        if (shape[axes - k] != c->shape[c->axes - k] && shape[axes - k] != 1 && c->shape[c->axes - k] != 1)
            return refuse_batch(c, x, shape, axes);
    const int longer = axes > c->axes ? axes : c->axes;
    for (int k = 1; k <= longer; k++) {
        const int64_t own = k <= axes ? shape[axes - k] : 1,
                      joined = k <= c->axes ? c->shape[c->axes - k] : 1;
        c->shape[longer - k] = own == 1 ? joined : own;
    }
    c->axes = longer;
    return true;
}

bool call_join(call *c)
{
    for (const argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (x->is_traced)
            return call_hold(c, PyObject_CallFunction(hooks.refuse_traced, "s", x->name));
    c->library = c->arguments->library;
    c->device = device_of(c, c->arguments);
    if (!c->device)
        return false;
    for (int k = 1; k < c->count; k++)
        if (c->arguments[k].given && !argument_join_place(c, &c->arguments[k]))
            return false;
    if (!enter_context(c))
        return false;

    c->type = SHEAF_F32;
    c->axes = 0;
    for (argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (x->given &&
            !(open_or_explain(c, x) && argument_find_axes(x) && join_type(c, x) && join_batch(c, x)))
            return false;
    if (c->library != hooks.NUMPY)
        c->type = type_from(call_hold(c, CALL_METHOD(c->library, widest, dtype_of(c->type))));
    return c->type != 0;
}
