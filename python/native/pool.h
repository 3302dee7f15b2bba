/* Contexts for calls that come on other programs' threads, without the interpreter. */
#ifndef SHEAF_PYTHON_POOL_H
#define SHEAF_PYTHON_POOL_H

#include <Python.h>

#include <sheaf/sheaf.h>

typedef struct loan {
    sheaf_context *ctx;
    uint64_t era;
} loan;

/* Give the loan back even after a failure, whose message its context has. */
sheaf_status pool_borrow(loan *l, const char *device);
void pool_give_back(loan l);

PyObject *pool_set_threads(PyObject *module, PyObject *threads);
PyObject *pool_release(PyObject *module, PyObject *nothing);

#endif
