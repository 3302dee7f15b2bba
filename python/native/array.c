#include "array.h"

#include <string.h>

/* The machine's own byte order may be spelled out, as it is in the arrays of scipy.io.loadmat. */
static sheaf_type type_of_format(const char *format)
{
    format += *format == '@' || *format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>');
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
    a->type = type_of_format(b->format);
    const bool is_pair = a->type == SHEAF_C64 || a->type == SHEAF_C128;
    a->aligned = !a->type || (uintptr_t)b->buf % (sheaf_type_size(a->type) >> is_pair) == 0;
    a->memory = SHEAF_HOST;
    a->device = 0;
    a->axes = b->ndim;
    for (int k = 0; k < b->ndim; k++) {
        a->shape[k] = b->shape[k];
        a->strides[k] = b->strides[k] / b->itemsize;
        a->aligned = a->aligned && b->strides[k] % b->itemsize == 0;
    }
    return true;
}

static bool open_tensor(array *a, const dlpack_tensor *t)
{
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
    a->device = t->device_id;
    a->aligned = !a->type || (uintptr_t)a->data % sheaf_type_size(a->type) == 0;
    a->axes = t->ndim;
    int64_t packed = 1;
    for (int k = t->ndim - 1; k >= 0; k--) {
        a->shape[k] = t->shape[k];
        a->strides[k] = t->strides ? t->strides[k] : packed;
        packed *= t->shape[k];
    }
    return true;
}

bool array_open(array *a, PyObject *object, const dlpack_exchange *exchange)
{
    a->buffer.obj = NULL;
    a->aligned = true;
    if (exchange) {
        dlpack_tensor tensor;
        return exchange->describe(object, &tensor) == 0 && open_tensor(a, &tensor);
    }
    if (PyCapsule_CheckExact(object))
        return open_tensor(a, PyCapsule_GetPointer(object, "dltensor"));
    return open_buffer(a, object);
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
