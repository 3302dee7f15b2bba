/* From the library's statuses to Python's exceptions. */
#ifndef SHEAF_PYTHON_STATUS_H
#define SHEAF_PYTHON_STATUS_H

#include <Python.h>

#include <sheaf/sheaf.h>

#define CONTEXT_NAME "sheaf_context" /* of the capsules that hold a context */

/* Returns NULL. The exception of a callback that failed is kept. */
static inline PyObject *raise_status(sheaf_status status, const char *message)
{
    if ((status == SHEAF_CALLBACK_FAILED || status == SHEAF_STOPPED) && PyErr_Occurred())
        return NULL;
    if (status == SHEAF_STOPPED && PyErr_CheckSignals() != 0)
        return NULL;
    PyObject *kind = PyExc_RuntimeError;
    if (status == SHEAF_BAD_ARGUMENT)
        kind = PyExc_ValueError;
    else if (status == SHEAF_NO_MEMORY)
        kind = PyExc_MemoryError;
    else if (status == SHEAF_UNSUPPORTED)
        kind = PyExc_TypeError;
    else if (status == SHEAF_STOPPED)
        kind = PyExc_KeyboardInterrupt;
    PyErr_SetString(kind, message);
    return NULL;
}

static inline PyObject *none_or_raise(const sheaf_context *ctx, sheaf_status status)
{
    return status == SHEAF_OK ? Py_NewRef(Py_None) : raise_status(status, sheaf_last_error(ctx));
}

#endif
