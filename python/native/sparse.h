/* The functions of sheaf._native for sparse matrices. _native.pyi describes them. */
#ifndef SHEAF_PYTHON_SPARSE_H
#define SHEAF_PYTHON_SPARSE_H

#include <Python.h>

PyObject *sparse_check(PyObject *module, PyObject *arguments);
PyObject *sparse_multiply(PyObject *module, PyObject *arguments);
PyObject *sparse_convert(PyObject *module, PyObject *arguments);
PyObject *sparse_combine(PyObject *module, PyObject *arguments);

#endif
