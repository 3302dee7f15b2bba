#include "list.h"

#include <string.h>

static bool is_like(const array *a, const array *first)
{
    return a->type && a->type == first->type && a->aligned && a->memory == first->memory &&
           a->device == first->device && a->axes == first->axes && (a->axes == 1 || a->axes == 2);
}

/* Enters member i, and moves *form on from POINTERS if it has padding. A line is a row, or by columns a
 * column. The stride of an axis of length 1 means nothing. */
static bool enter(int32_t *table, int64_t count, int64_t i, const array *a, table_form *form)
{
    const int64_t sides[] = {a->shape[0], a->axes == 2 ? a->shape[1] : 1};
    const int64_t steps[] = {a->strides[0], a->axes == 2 ? a->strides[1] : 1};
    const int across = *form == POINTERS_TO_COLS, along = !across;
    const int64_t lines = sides[across], length = sides[along];
    const int64_t ld = lines > 1 && length ? steps[across] : length;
    if ((lines && length > 1 && steps[along] != 1) || ld < length || ld > INT32_MAX || lines > INT32_MAX)
        return false;
    if (*form == POINTERS && ld != length)
        *form = POINTERS_TO_ROWS;
    memcpy(table + 2 * i, (const void *)&a->data, sizeof a->data);
    table[TABLE_ROWS * count + i] = (int32_t)sides[0];
    table[TABLE_COLS * count + i] = (int32_t)sides[1];
    table[TABLE_LDS * count + i] = (int32_t)ld;
    return true;
}

static bool fill(int32_t *table, PyObject *members, const dlpack_exchange *exchange, table_form *form)
{
    const Py_ssize_t count = PyTuple_Size(members);
    array first, later;
    for (Py_ssize_t i = 0; i < count; i++) {
        array *a = i ? &later : &first;
        const bool opened = array_open(a, PyTuple_GetItem(members, i), exchange);
        array_close(a);
        if (!opened) {
            PyErr_Clear(); /* the caller's slower way names the cause */
            return false;
        }
        if (!is_like(a, &first) || !enter(table, count, i, a, form))
            return false;
    }
    return true;
}

PyObject *list_survey(PyObject *members, const dlpack_exchange *exchange)
{
    const Py_ssize_t words = PyTuple_Size(members) * POINTER_WORDS;
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, words * (Py_ssize_t)sizeof(int32_t));
    if (!bytes)
        return NULL;
    table_form forms[] = {POINTERS, POINTERS_TO_COLS};
    for (int k = 0; k < 2; k++)
        if (fill((int32_t *)PyByteArray_AsString(bytes), members, exchange, &forms[k]))
            return Py_BuildValue("Ni", bytes, (int)forms[k]);
    Py_DECREF(bytes);
    return Py_NewRef(Py_None);
}
