/* sheaf._native.dense, which has a function for each described operation, and the headers' constants.
 * _native.pyi says how they are called. */
#ifndef SHEAF_PYTHON_DENSE_H
#define SHEAF_PYTHON_DENSE_H

#include <Python.h>

/* Returns 0, or -1 with an exception set. */
int dense_add_to(PyObject *module);

PyObject *dense_join(PyObject *module, PyObject *operands);
PyObject *dense_describe(PyObject *module, PyObject *arguments);

#endif
