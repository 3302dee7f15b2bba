/* What dense calls need of the package: sheaf/_hooks.py, and the names of its objects' attributes. */
#ifndef SHEAF_PYTHON_HOOKS_H
#define SHEAF_PYTHON_HOOKS_H

#include <Python.h>

/* clang-format off */
#define HOOKS(X) \
    X(CPU) X(NUMPY) X(DTYPES) X(ndarray) X(empty) X(current_context) X(take) X(take_output) X(broadcast) \
    X(floating) X(require_integers) X(require_exact_product) X(can_overwrite) X(refuse) X(raise_failures) \
    X(list_offsets) X(divert) X(refuse_traced) X(ShapeError)

#define ATTRIBUTES(X) \
    X(capturing) X(copied) X(copy) X(device) X(dtype) X(empty) X(export) X(handle) X(name) X(new) \
    X(result) X(vectors) X(waits) X(widest)
/* clang-format on */

#define OBJECT_FIELD(name) PyObject *name; /* NOLINT: a declarator */

/* Both are set while the package is imported, and then stay as they are. */
extern struct hooks {
    HOOKS(OBJECT_FIELD)
} hooks;
extern struct attributes {
    ATTRIBUTES(OBJECT_FIELD)
} attributes;

PyObject *hooks_connect(PyObject *module, PyObject *source);

#define CALL(function, ...) PyObject_CallFunctionObjArgs(function, __VA_ARGS__, NULL)
#define CALL_METHOD(object, method, ...)                                                                     \
    PyObject_CallMethodObjArgs(object, attributes.method, __VA_ARGS__, NULL)

#endif
