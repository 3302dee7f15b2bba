/* What a call holds. */
#include "call.h"

#include "release.h"
#include "status.h"

void call_start(call *c, const operation *op)
{
    c->operation = op;
    c->check = c->overwrite = c->keep = c->tells = false;
    c->out = NULL;
    c->count = op->operand_count;
    c->reference_count = 0;
    for (int k = 0; k < op->option_count; k++)
        c->options[k] = op->keywords[k].usual;
    for (int k = 0; k < c->count; k++) { /* field by field, since clearing the rest would take too long */
        argument *x = &c->arguments[k];
        x->role = &op->roles[k];
        x->name = x->role->name;
        x->given = x->values = x->ragged = x->given_ragged = x->out = NULL;
        x->is_copied = x->is_traced = false;
        x->batch.pointers = NULL;
        x->lacks[ROWS] = x->role->axes < 1;
        x->lacks[COLS] = x->role->axes < 2;
        x->held.count = 0;
    }
}

void call_end(call *c)
{
    for (int k = 0; k < c->count; k++)
        operands_close(&c->arguments[k].held);
    while (c->reference_count)
        Py_DECREF(c->references[--c->reference_count]);
}

PyObject *call_hold(call *c, PyObject *object)
{
    if (object && c->reference_count == MOST_REFERENCES) {
        Py_DECREF(object);
        return PyErr_Format(PyExc_SystemError, "%s holds over MOST_REFERENCES objects", c->operation->name);
    }
    if (object)
        c->references[c->reference_count++] = object;
    return object;
}

bool call_settle(const call *c, sheaf_status status)
{
    if (status == SHEAF_OK && c->waits) {
        const release released = release_interpreter(c->ctx, 0);
        status = sheaf_synchronize(c->ctx);
        regain_interpreter(released);
    }
    if (status == SHEAF_BAD_ARGUMENT)
        Py_XDECREF(PyObject_CallFunction(hooks.refuse, "Os", c->context, sheaf_last_error(c->ctx)));
    else if (status != SHEAF_OK)
        (void)raise_status(status, sheaf_last_error(c->ctx));
    return status == SHEAF_OK;
}
