#include "array.h"
#include "dlpack.h"

#include <string.h>

static sheaf_type type_of_format(const char *format)
{
    static const char *const formats[] = {"f", "d", "Zf", "Zd", "i"};
    for (int k = 0; k < 5; k++)
        if (!strcmp(format, formats[k]))
            return SHEAF_F32 + k;
    return 0;
}

static sheaf_type type_of_tensor(const dlpack_tensor *t)
{
    static const uint8_t codes[] = {DLPACK_FLOAT, DLPACK_FLOAT, DLPACK_COMPLEX, DLPACK_COMPLEX, DLPACK_INT};
    for (int k = 0; k < 5; k++)
        if (t->code == codes[k] && t->bits == 8 * sheaf_type_size(SHEAF_F32 + k) && t->lanes == 1)
            return SHEAF_F32 + k;
    return 0;
}

static bool open_buffer(array *a, PyObject *object)
{
    if (PyObject_GetBuffer(object, &a->buffer, PyBUF_RECORDS_RO) < 0)
        return false;
    const Py_buffer *b = &a->buffer;
    a->data = b->buf;
    a->type = type_of_format(b->format); /* unaligned and byte-swapped data have other formats */
    a->memory = SHEAF_HOST;
    a->axes = b->ndim;
    for (int k = 0; k < b->ndim; k++) {
        a->shape[k] = b->shape[k];
        a->strides[k] = b->strides[k] / b->itemsize;
        a->aligned = a->aligned && b->strides[k] % b->itemsize == 0;
    }
    return true;
}

static bool open_tensor(array *a, PyObject *capsule)
{
    const dlpack_tensor *t = PyCapsule_GetPointer(capsule, "dltensor");
    if (!t)
        return false;
    if (t->ndim > MOST_AXES) {
        PyErr_Format(PyExc_ValueError, "an array has %d axes, but may have at most %d", t->ndim, MOST_AXES);
        return false;
    }
    a->data = t->data ? (char *)t->data + t->byte_offset : NULL;
    a->type = type_of_tensor(t);
    a->memory =
        t->device_type == DLPACK_CPU || t->device_type == DLPACK_CUDA_HOST ? SHEAF_HOST : SHEAF_DEVICE;
    a->axes = t->ndim;
    int64_t packed = 1;
    for (int k = t->ndim - 1; k >= 0; k--) {
        a->shape[k] = t->shape[k];
        a->strides[k] = t->strides ? t->strides[k] : packed;
        packed *= t->shape[k];
    }
    return true;
}

bool array_open(array *a, PyObject *object)
{
    a->buffer.obj = NULL;
    a->aligned = true;
    return PyCapsule_CheckExact(object) ? open_tensor(a, object) : open_buffer(a, object);
}

void array_close(array *a)
{
    if (a->buffer.obj)
        PyBuffer_Release(&a->buffer);
}

/* The stride of an axis of length 1 means nothing. */
static bool set_order(sheaf_batch *batch, int64_t row_step, int64_t col_step)
{
    if ((batch->cols == 1 || col_step == 1) && (batch->rows == 1 || row_step >= batch->cols)) {
        batch->order = SHEAF_ROW_MAJOR;
        batch->ld = batch->rows == 1 ? 0 : row_step;
    } else if ((batch->rows == 1 || row_step == 1) && (batch->cols == 1 || col_step >= batch->rows))
        batch->ld = batch->cols == 1 ? 0 : col_step;
    else
        return false;
    if (batch->cols == 1 && batch->ld == 1) { /* a contiguous vector is best taken as a column */
        batch->order = SHEAF_COLUMN_MAJOR;
        batch->ld = 0;
    }
    return batch->ld <= INT32_MAX;
}

bool array_as_batch(const array *a, sheaf_batch *batch)
{
    if (!a->type || !a->aligned || a->axes < 2)
        return false;
    const int last = a->axes - 1;
    int64_t count = 1, stride = 0;
    bool regular = true;
    for (int k = last - 2; k >= 0; k--) {
        if (count == 1)
            stride = a->strides[k];
        regular = regular && (a->shape[k] == 1 || a->strides[k] == stride * count);
        count *= a->shape[k];
    }
    *batch = sheaf_batch_strided(a->type, a->data, a->shape[last - 1], a->shape[last], count);
    batch->memory = a->memory;
    if (!count || !batch->rows || !batch->cols)
        return true;
    batch->stride = stride;
    return regular && set_order(batch, a->strides[last - 1], a->strides[last]);
}

/* Opens an array whose buffer the operand then holds. */
static bool hold(operand *o, array *a, PyObject *object)
{
    const bool opened = array_open(a, object);
    if (a->buffer.obj)
        o->held[o->held_count++] = a->buffer;
    return opened;
}

/* Offsets are 64-bit, and come as pairs of 32-bit words, since JAX may have no other integers. */
static bool open_ragged(operand *o, PyObject *tuple)
{
    PyObject *parts[RAGGED_ARRAYS] = {0};
    long long most_rows = 0, most_cols = 0;
    if (!PyArg_ParseTuple(tuple, "OOOOLL", &parts[0], &parts[1], &parts[2], &parts[3], &most_rows,
                          &most_cols))
        return false;
    array values, offsets, rows, cols;
    if (!hold(o, &values, parts[0]) || !hold(o, &offsets, parts[1]) || !hold(o, &rows, parts[2]) ||
        !hold(o, &cols, parts[3]))
        return false;
    if (rows.axes != 1 || rows.type != SHEAF_I32 || cols.type != SHEAF_I32) {
        PyErr_SetString(PyExc_TypeError, "the sizes of a ragged batch must be vectors of int32");
        return false;
    }
    o->batch =
        sheaf_batch_ragged(values.type, NULL, rows.data, cols.data, most_rows, most_cols, rows.shape[0]);
    o->batch.values = values.data;
    o->batch.offsets = offsets.data;
    o->batch.order = most_cols == 1 ? SHEAF_COLUMN_MAJOR : SHEAF_ROW_MAJOR;
    o->batch.memory = values.memory;
    return true;
}

bool operand_open(operand *o, PyObject *object)
{
    o->held_count = 0;
    if (PyTuple_Check(object))
        return open_ragged(o, object);
    array a;
    if (!hold(o, &a, object))
        return false;
    if (!array_as_batch(&a, &o->batch)) {
        PyErr_SetString(PyExc_ValueError, "an array's type or strides are not those of a batch");
        return false;
    }
    return true;
}

void operand_close(operand *o)
{
    while (o->held_count)
        PyBuffer_Release(&o->held[--o->held_count]);
}
