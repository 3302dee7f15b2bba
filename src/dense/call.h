/* One public call: its operands are checked once, then handed to a driver, in device memory. */
#ifndef SHEAF_DENSE_CALL_H
#define SHEAF_DENSE_CALL_H

#include "core/context.h"

/* WRITTEN promises that the driver sets every element. */
typedef enum usage { READ, UPDATED, WRITTEN } usage;

enum { MOST_OPERANDS = 4 };

typedef struct call {
    sheaf_context *ctx;
    const char *function;
    sheaf_memory memory;
    int operand_count;
    view operands[MOST_OPERANDS];
    usage usages[MOST_OPERANDS];
    const char *names[MOST_OPERANDS];
} call;

/* Works on the operands, in the order in which they were added. */
typedef sheaf_status driver(sheaf_context *ctx, const view *operands, const void *options);

/* Starts a call with its first operand, which sets the type, count and memory of the rest. */
sheaf_status call_begin(call *c, sheaf_context *ctx, const char *function, const char *name,
                        const sheaf_batch *a, usage use);
sheaf_status call_add(call *c, const char *name, const sheaf_batch *batch, usage use);
sheaf_status call_add_pivots(call *c, const sheaf_batch *pivots, usage use);
/* An output of one entry per matrix. */
sheaf_status call_add_array(call *c, const char *name, void *values, sheaf_type type);
sheaf_status call_run(const call *c, driver *run, const void *options);

/* Fails the call with SHEAF_BAD_ARGUMENT. */
__attribute__((format(printf, 2, 3))) sheaf_status refuse(const call *c, const char *format, ...);

/* Checks of arguments and shapes. Sizes that lie on the device only are left to the kernels. */
typedef enum axis { ROWS, COLS } axis;
sheaf_status check_sizes(call *c, int operand);
sheaf_status check_equal(const call *c, int operand, axis side, int other, axis other_side);
sheaf_status check_square(const call *c);
sheaf_status check_pivots(const call *c, int operand);
sheaf_status check_flag(const call *c, const char *name, int value, int first, int last);
sheaf_status check_scalar(const call *c, const char *name, sheaf_scalar value);

/* Runs a driver on host operands, chunk by chunk. */
sheaf_status run_staged(const call *c, driver *run, const void *options);

#endif
