/* The one way of every dense call: read the arguments, join the inputs, check their sides, prepare the
 * operands, run, look for failures, and return the results. */
#include "dense.h"

#include "call.h"
#include "release.h"

static bool is_named(PyObject *key, const char *name)
{
    return PyUnicode_CompareWithASCIIString(key, name) == 0;
}

static bool read_truth(bool *flag, PyObject *value)
{
    const int truth = PyObject_IsTrue(value);
    *flag = truth > 0;
    return truth >= 0;
}

static bool read_option(option *o, const keyword *k, PyObject *value)
{
    if (k->kind == OPTION_SCALAR)
        o->scalar = (sheaf_scalar){.re = PyComplex_RealAsDouble(value), .im = PyComplex_ImagAsDouble(value)};
    else if (k->kind == OPTION_REAL)
        o->real = PyFloat_AsDouble(value);
    else
        o->integer = k->kind == OPTION_FLAG ? PyObject_IsTrue(value) : PyLong_AsLongLong(value);
    return !PyErr_Occurred();
}

static bool read_names(call *c, PyObject *names)
{
    const Py_ssize_t count = PyTuple_Size(names);
    Py_ssize_t given = 0;
    for (argument *x = c->arguments; x < c->arguments + c->count && given < count; x++)
        if (x->role->use != USE_WRITTEN) {
            x->name = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(names, given++), NULL);
            if (!x->name)
                return false;
        }
    return count >= 0;
}

bool call_read_keyword(call *c, PyObject *key, PyObject *value)
{
    const operation *op = c->operation;
    if (is_named(key, "check"))
        return read_truth(&c->check, value);
    for (int k = 0; k < op->option_count; k++)
        if (is_named(key, op->keywords[k].name))
            return read_option(&c->options[k], &op->keywords[k], value);
    if (is_named(key, "out")) {
        c->out = value == Py_None ? NULL : value;
        return true;
    }
    if (is_named(key, "overwrite"))
        return read_truth(&c->overwrite, value);
    if (is_named(key, "keep"))
        return read_truth(&c->keep, value);
    if (is_named(key, "info"))
        return read_truth(&c->tells, value);
    if (is_named(key, "names"))
        return read_names(c, value);
    return PyErr_Format(PyExc_TypeError, "%s has no option %S", op->name, key);
}

/* Those at the end may be left out, if they are optional or the call can make them. */
static bool take_inputs(call *c, PyObject *const *objects, Py_ssize_t count)
{
    Py_ssize_t taken = 0;
    for (argument *x = c->arguments; x < c->arguments + c->count; x++) {
        if (x->role->use == USE_WRITTEN)
            continue;
        if (taken < count && !argument_take(c, x, objects[taken++], hooks.take))
            return false;
        if (!x->given && !x->role->optional && (x->role->use == USE_READ || x == c->arguments))
            return PyErr_Format(PyExc_TypeError, "%s needs %s", c->operation->name, x->name);
    }
    return taken == count || PyErr_Format(PyExc_TypeError, "%s takes %zd inputs", c->operation->name, taken);
}

static bool check_exactness(call *c)
{
    const argument *a = &c->arguments[0], *b = &c->arguments[1];
    if (!c->operation->exact || !a->holds_integers || !b->holds_integers)
        return true;
    return call_hold(c, PyObject_CallFunction(hooks.require_exact_product, "s{sOsO}O", c->operation->name,
                                              a->name, batch_or_array(a), b->name, batch_or_array(b),
                                              dtype_of(c->type)));
}

static sheaf_status copy_and_run(call *c, const sheaf_batch *const *batches)
{
    sheaf_status status = SHEAF_OK;
    for (const argument *x = c->arguments; x < c->arguments + c->count && status == SHEAF_OK; x++)
        if (x->is_copied)
            status = sheaf_copy(c->ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &x->source, &x->batch);
    if (status == SHEAF_OK)
        status = c->piece_end ? call_run_pieces(c) : c->operation->run(c->ctx, c->options, batches);
    for (const argument *x = c->arguments; x < c->arguments + c->count && status == SHEAF_OK; x++)
        if (x->role->element == ELEMENT_INDEX && is_result(c, x->role))
            status = shift_indices(c, x, -1); /* Python counts from 0 */
    return status;
}

static bool run(call *c)
{
    const sheaf_batch *batches[MOST_OPERANDS];
    double numbers = 0;
    for (int k = 0; k < c->count; k++) {
        batches[k] = c->arguments[k].values ? &c->arguments[k].batch : NULL;
        numbers += batches[k] ? numbers_in(batches[k]) : 0;
    }
    const release released = release_interpreter(c->ctx, numbers);
    const sheaf_status status = copy_and_run(c, batches);
    regain_interpreter(released);
    return call_settle(c, status);
}

static PyObject *result_of(call *c, const argument *x)
{
    if (x->out)
        return Py_NewRef(x->out);
    if (x->ragged)
        return c->keep ? Py_NewRef(x->ragged)
                       : PyObject_CallMethodObjArgs(x->ragged, attributes.result, NULL);
    if (c->axes || member_axes(x) || c->library != hooks.NUMPY)
        return Py_NewRef(x->values);
    PyObject *nothing = call_hold(c, PyTuple_New(0)); /* NumPy gives a number, not an array of no axes */
    return nothing ? PyObject_GetItem(x->values, nothing) : NULL;
}

static PyObject *results(call *c)
{
    const argument *outputs[MOST_OPERANDS];
    int count = 0;
    for (const argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (is_result(c, x->role))
            outputs[count++] = x;
    if (count == 1)
        return result_of(c, outputs[0]);
    PyObject *tuple = PyTuple_New(count);
    for (int k = 0; tuple && k < count; k++) {
        PyObject *result = result_of(c, outputs[k]);
        if (!result || PyTuple_SetItem(tuple, k, result) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *run_taken(call *c)
{
    const bool fine = call_join(c) && call_check_sides(c) && check_exactness(c) && call_prepare(c) &&
                      run(c) && call_look_for_failures(c);
    return fine ? results(c) : NULL;
}

PyObject *call_finish(call *c, PyObject *const *inputs, Py_ssize_t count)
{
    PyObject *answer = take_inputs(c, inputs, count) ? run_taken(c) : NULL;
    call_end(c);
    return answer;
}

static bool is_traced(const call *c)
{
    for (const argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (x->is_traced)
            return true;
    return false;
}

/* Hands the inputs, as they were taken, and the keywords to the package. */
static PyObject *divert(call *c, PyObject *const *values, PyObject *keys)
{
    PyObject *inputs = call_hold(c, PyList_New(0)), *keywords = inputs ? call_hold(c, PyDict_New()) : NULL;
    bool fine = keywords != NULL;
    for (const argument *x = c->arguments; fine && x < c->arguments + c->count; x++)
        fine = !x->given || PyList_Append(inputs, batch_or_array(x)) == 0;
    for (Py_ssize_t k = 0, end = keys ? PyTuple_Size(keys) : 0; fine && k < end; k++)
        fine = PyDict_SetItem(keywords, PyTuple_GetItem(keys, k), values[k]) == 0;
    return fine ? PyObject_CallFunction(hooks.divert, "sOO", c->operation->name, inputs, keywords) : NULL;
}

/* `number` is the operation's place in the table. */
static PyObject *call_operation(PyObject *number, PyObject *const *objects, Py_ssize_t count, PyObject *keys)
{
    call c;
    call_start(&c, &operations[PyLong_AsLong(number)]);
    for (Py_ssize_t k = 0, end = keys ? PyTuple_Size(keys) : 0; k < end; k++)
        if (!call_read_keyword(&c, PyTuple_GetItem(keys, k), objects[count + k]))
            return NULL;
    PyObject *answer = NULL;
    if (take_inputs(&c, objects, count))
        answer = is_traced(&c) ? divert(&c, objects + count, keys) : run_taken(&c);
    call_end(&c);
    return answer;
}

PyObject *dense_join(PyObject *Py_UNUSED(module), PyObject *operands)
{
    static const role matrices = {.axes = 2, .may_lack = {false, true}};
    static const operation any = {.name = "join", .operand_count = MOST_OPERANDS};
    call c;
    call_start(&c, &any);
    PyObject *name = NULL, *object = NULL;
    Py_ssize_t place = 0;
    bool fine = true;
    for (argument *x = c.arguments;
         fine && x < c.arguments + c.count && PyDict_Next(operands, &place, &name, &object); x++) {
        x->role = &matrices;
        x->lacks[ROWS] = x->lacks[COLS] = false;
        x->name = PyUnicode_AsUTF8AndSize(name, NULL);
        fine = x->name && argument_take(&c, x, object, hooks.take);
    }
    if (fine && !c.arguments->given)
        fine = PyErr_Format(PyExc_TypeError, "join needs a dict of operands");
    PyObject *answer = fine && call_join(&c)
                           ? Py_BuildValue("OON", c.context, dtype_of(c.type), shape_tuple(c.shape, c.axes))
                           : NULL;
    call_end(&c);
    return answer;
}

static int add_function(PyObject *dense, long number)
{
    static PyMethodDef definition = {.ml_name = "operation",
                                     .ml_meth = (PyCFunction)(void (*)(void))call_operation,
                                     .ml_flags = METH_FASTCALL | METH_KEYWORDS};
    PyObject *self = PyLong_FromLong(number);
    PyObject *function = self ? PyCFunction_New(&definition, self) : NULL;
    const int outcome = PyModule_AddObjectRef(dense, operations[number].name, function);
    Py_XDECREF(function);
    Py_XDECREF(self);
    return outcome;
}

int dense_add_to(PyObject *module)
{
    PyObject *dense = PyModule_New("sheaf._native.dense");
    int outcome = PyModule_AddObjectRef(module, "dense", dense);
    for (long k = 0; !outcome && operations[k].name; k++)
        outcome = add_function(dense, k);
    for (const constant *x = constants; !outcome && x->name; x++)
        outcome = PyModule_AddIntConstant(dense, x->name, x->value);
    Py_XDECREF(dense);
    return outcome;
}
