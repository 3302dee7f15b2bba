/* From Python's arrays to batch descriptors, without a copy. */
#ifndef SHEAF_PYTHON_ARRAY_H
#define SHEAF_PYTHON_ARRAY_H

#include <Python.h>

#include <sheaf/sheaf.h>
#include <stdbool.h>

enum { MOST_AXES = 64, RAGGED_ARRAYS = 4 };

/* A buffer, or a DLPack capsule, which stays its owner's. */
typedef struct array {
    Py_buffer buffer;
    void *data;
    sheaf_type type; /* 0 for any other */
    sheaf_memory memory;
    bool aligned;
    int axes;
    int64_t shape[MOST_AXES], strides[MOST_AXES]; /* strides count elements */
} array;

/* Returns false with an exception set. Close the array either way. */
bool array_open(array *a, PyObject *object);
void array_close(array *a);

/* Whether the last two axes are matrices that Sheaf can read, and the others amount to one stride. */
bool array_as_batch(const array *a, sheaf_batch *batch);

/* A batch, and the buffers that it points into. */
typedef struct operand {
    sheaf_batch batch;
    Py_buffer held[RAGGED_ARRAYS];
    int held_count;
} operand;

/* `object` is a stack, or a ragged batch as (values, offsets, rows, cols, most rows, most cols). Close the
 * operand either way. */
bool operand_open(operand *o, PyObject *object);
void operand_close(operand *o);

#endif
