/* A list of arrays as a ragged batch of pointers. */
#ifndef SHEAF_PYTHON_LIST_H
#define SHEAF_PYTHON_LIST_H

#include "operand.h"

/* (table, form) for a tuple of arrays, or None unless they agree in type, device and axes, and all lie by
 * rows or all by columns. The table is good for as long as the arrays are. */
PyObject *list_survey(PyObject *members, const dlpack_exchange *exchange);

#endif
