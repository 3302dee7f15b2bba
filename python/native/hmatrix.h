/* The functions of sheaf._native for H-matrices. _native.pyi describes them. */
#ifndef SHEAF_PYTHON_HMATRIX_H
#define SHEAF_PYTHON_HMATRIX_H

#include <Python.h>

PyObject *hmatrix_build(PyObject *module, PyObject *arguments);
PyObject *hmatrix_describe(PyObject *module, PyObject *capsule);
PyObject *hmatrix_multiply(PyObject *module, PyObject *arguments);
PyObject *hmatrix_solve(PyObject *module, PyObject *arguments);

#endif
