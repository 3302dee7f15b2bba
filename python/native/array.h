/* From Python's arrays to batch descriptors, without a copy. */
#ifndef SHEAF_PYTHON_ARRAY_H
#define SHEAF_PYTHON_ARRAY_H

#include <Python.h>

#include "dlpack.h"
#include <sheaf/sheaf.h>
#include <stdbool.h>

enum { MOST_AXES = 64 };

/* A buffer, or a DLPack capsule, which stays its owner's. */
typedef struct array {
    Py_buffer buffer;
    void *data;
    sheaf_type type; /* 0 for any other */
    sheaf_memory memory;
    int device; /* its number */
    bool aligned;
    int axes;
    int64_t shape[MOST_AXES], strides[MOST_AXES]; /* strides count elements */
} array;

/* Returns false with an exception set. Close the array either way. With `exchange`, the object is an array of
 * the library that gave it. */
bool array_open(array *a, PyObject *object, const dlpack_exchange *exchange);
void array_close(array *a);

/* Whether the last two axes are matrices that Sheaf can read, and the others amount to one stride. */
bool array_as_batch(const array *a, sheaf_batch *batch);

#endif
