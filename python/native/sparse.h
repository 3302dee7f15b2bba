/* The functions of sheaf._native for sparse matrices. _native.pyi describes them. */
#ifndef SHEAF_PYTHON_SPARSE_H
#define SHEAF_PYTHON_SPARSE_H

#include "operand.h"

enum { VALUES, STARTS, ROW_INDICES, COL_INDICES, ARRAY_COUNT };

/* Close its buffers whether or not it could be opened. */
typedef struct held_matrix {
    sheaf_sparse matrix;
    held_buffers held;
} held_matrix;

/* Reads a Descriptor, whose arrays are vectors. Returns false with an exception set. */
bool open_matrix(held_matrix *m, PyObject *tuple);

PyObject *sparse_check(PyObject *module, PyObject *arguments);
PyObject *sparse_plan_bytes(PyObject *module, PyObject *arguments);
PyObject *sparse_plan(PyObject *module, PyObject *arguments);
PyObject *sparse_multiply(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *sparse_diagonal(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *sparse_convert(PyObject *module, PyObject *arguments);
PyObject *sparse_combine(PyObject *module, PyObject *arguments);

#endif
