#include "operand.h"

bool hold_array(held_buffers *held, array *a, PyObject *object)
{
    const bool opened = array_open(a, object, NULL);
    if (a->buffer.obj)
        held->buffers[held->count++] = a->buffer;
    return opened;
}

static int32_t largest(const int32_t *sizes, int64_t count)
{
    int32_t most = 0;
    for (int64_t i = 0; i < count; i++)
        most = sizes[i] > most ? sizes[i] : most;
    return most;
}

sheaf_batch ragged_batch(const array *values, const int32_t *table, const int32_t *host, int64_t count,
                         table_form form)
{
    const int32_t *rows = host + TABLE_ROWS * count, *cols = host + TABLE_COLS * count;
    sheaf_batch batch =
        sheaf_batch_ragged(values->type, NULL, table + TABLE_ROWS * count, table + TABLE_COLS * count,
                           largest(rows, count), largest(cols, count), count);
    batch.memory = values->memory;
    batch.host_row_counts = rows;
    batch.host_col_counts = cols;
    if (form == PACKED) {
        batch.values = values->data;
        batch.offsets = (const int64_t *)table;
    } else
        batch.pointers = (void *const *)table;

    const bool padded = form == POINTERS_TO_ROWS || form == POINTERS_TO_COLS;
    if (padded) {
        batch.lds = table + TABLE_LDS * count;
        batch.host_lds = host + TABLE_LDS * count;
    }
    const bool by_columns = padded ? form == POINTERS_TO_COLS : batch.cols == 1; /* best for vectors */
    batch.order = by_columns ? SHEAF_COLUMN_MAJOR : SHEAF_ROW_MAJOR;
    return batch;
}

static bool open_ragged(sheaf_batch *batch, held_buffers *held, PyObject *tuple)
{
    PyObject *parts[3] = {0};
    int form = PACKED;
    array values, table, host;
    if (!PyArg_ParseTuple(tuple, "OOOi", &parts[0], &parts[1], &parts[2], &form) ||
        !hold_array(held, &values, parts[0]) || !hold_array(held, &table, parts[1]) ||
        !hold_array(held, &host, parts[2]))
        return false;
    if (host.axes != 1 || host.type != SHEAF_I32 || table.type != SHEAF_I32) {
        PyErr_SetString(PyExc_TypeError, "the table of a ragged batch must be a vector of int32");
        return false;
    }
    const int64_t count = host.shape[0] / (form == PACKED ? PACKED_WORDS : POINTER_WORDS);
    *batch = ragged_batch(&values, table.data, host.data, count, form);
    return true;
}

bool operand_open(sheaf_batch *batch, held_buffers *held, PyObject *object)
{
    if (PyTuple_Check(object))
        return open_ragged(batch, held, object);
    array a;
    if (!hold_array(held, &a, object))
        return false;
    if (!array_as_batch(&a, batch)) {
        PyErr_SetString(PyExc_ValueError, "an array's type or strides are not those of a batch");
        return false;
    }
    return true;
}

void operands_close(held_buffers *held)
{
    while (held->count)
        PyBuffer_Release(&held->buffers[--held->count]);
}
