/* The functions of sheaf._native for the sparse direct solver. _native.pyi describes them. */
#ifndef SHEAF_PYTHON_DIRECT_H
#define SHEAF_PYTHON_DIRECT_H

#include <Python.h>

PyObject *direct_analyse(PyObject *module, PyObject *arguments);
PyObject *direct_describe(PyObject *module, PyObject *arguments);
PyObject *direct_bytes(PyObject *module, PyObject *capsule);
PyObject *direct_refactor(PyObject *module, PyObject *arguments);
PyObject *direct_solve(PyObject *module, PyObject *arguments);

#endif
