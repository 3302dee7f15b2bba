/* The dense operations as targets of XLA's custom calls. _native.pyi says what a call holds. */
#ifndef SHEAF_PYTHON_XLA_H
#define SHEAF_PYTHON_XLA_H

#include <Python.h>

PyObject *xla_handlers(PyObject *module, PyObject *nothing);

#endif
