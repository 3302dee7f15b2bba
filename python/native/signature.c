/* An operation's description, for the shape rules of PyTorch and JAX. _native.pyi gives its form. */
#include "call.h"
#include "dense.h"

static PyObject *option_record(const call *c, int k)
{
    const keyword *key = &c->operation->keywords[k];
    const option value = c->options[k];
    if (key->kind == OPTION_FLAG)
        return Py_BuildValue("sN", key->name, PyBool_FromLong(value.integer != 0));
    if (key->kind == OPTION_INTEGER)
        return Py_BuildValue("sL", key->name, (long long)value.integer);
    return Py_BuildValue("sd", key->name, key->kind == OPTION_REAL ? value.real : value.scalar.re);
}

static PyObject *side_record(const role *r, const side *sides, int axis)
{
    return axis < r->axes ? Py_BuildValue("ILN", sides[axis].sizes, (long long)sides[axis].most,
                                          PyBool_FromLong(r->may_lack[axis]))
                          : Py_NewRef(Py_None);
}

static PyObject *role_record(const call *c, int k)
{
    static const char *const elements[] = {"own", "real", "index", "integer", "double"};
    const role *r = &c->operation->roles[k];
    return Py_BuildValue("ssNN(NN)", r->name, elements[r->element], PyBool_FromLong(r->use != USE_WRITTEN),
                         PyBool_FromLong(is_result(c, r)), side_record(r, c->sides[k], ROWS),
                         side_record(r, c->sides[k], COLS));
}

static PyObject *records(const call *c, int count, PyObject *(*record)(const call *, int))
{
    PyObject *tuple = PyTuple_New(count);
    for (int k = 0; tuple && k < count; k++) {
        PyObject *item = record(c, k);
        if (!item || PyTuple_SetItem(tuple, k, item) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *dense_describe(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *name = NULL;
    PyObject *options = NULL, *key = NULL, *value = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!", &name, &PyDict_Type, &options))
        return NULL;
    const operation *op = operation_named(name, strlen(name));
    if (!op)
        return PyErr_Format(PyExc_ValueError, "Sheaf has no operation %s", name);
    call c;
    call_start(&c, op);
    for (Py_ssize_t place = 0; PyDict_Next(options, &place, &key, &value);)
        if (!call_read_keyword(&c, key, value))
            return NULL;
    op->shape(c.options, c.sides);
    return Py_BuildValue("NN", records(&c, c.count, role_record),
                         records(&c, op->option_count, option_record));
}
