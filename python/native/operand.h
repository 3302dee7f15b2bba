/* The operands of a call, as Python passes them. */
#ifndef SHEAF_PYTHON_OPERAND_H
#define SHEAF_PYTHON_OPERAND_H

#include "array.h"

enum { MOST_OPERANDS = 6 };

/* A ragged batch has a table of 32-bit words, since JAX may have no other integers. It holds, one array after
 * the other, each member's place (two words), rows and columns, and with pointers its leading dimension. */
typedef enum table_form {
    PACKED,           /* offsets into one array; by rows, without padding */
    POINTERS,         /* by rows, without padding */
    POINTERS_TO_ROWS, /* by rows, with leading dimensions */
    POINTERS_TO_COLS  /* by columns, likewise */
} table_form;
enum { TABLE_ROWS = 2, TABLE_COLS = 3, TABLE_LDS = 4, PACKED_WORDS = 4, POINTER_WORDS = 5 };

/* `table` lies where the values do, and `host` is the same on the host. */
sheaf_batch ragged_batch(const array *values, const int32_t *table, const int32_t *host, int64_t count,
                         table_form form);

/* The buffers that the batches point into. */
typedef struct held_buffers {
    int count;
    Py_buffer buffers[3 * MOST_OPERANDS];
} held_buffers;

/* Opens one array, whose buffer closes with the others. Returns false with an exception set. */
bool hold_array(held_buffers *held, array *a, PyObject *object);

/* `object` is a stack, or a ragged batch as (values, table, the table on the host, form). With pointers,
 * `values` is any member. Returns false with an exception set. Close the operands either way. */
bool operand_open(sheaf_batch *batch, held_buffers *held, PyObject *object);
void operands_close(held_buffers *held);

#endif
