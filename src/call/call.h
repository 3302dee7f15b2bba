/* One public call: its operands are checked once, then handed to a driver, in device memory. */
#ifndef SHEAF_CALL_CALL_H
#define SHEAF_CALL_CALL_H

#include "backend/shapes.h"
#include "runtime/context.h"
#include <sheaf/sheaf.h>

/* WRITTEN promises that the driver sets every element. */
typedef enum usage { READ, UPDATED, WRITTEN } usage;

/* Where a member of an output may lie: apart from all else; also on the first operand's member of its number,
 * with the same start, order and ld; or on any part of that one. */
typedef enum placement { APART, IN_PLACE, WITHIN } placement;

typedef struct call {
    sheaf_context *ctx;
    const char *function;
    sheaf_memory memory;
    bool indivisible; /* the driver needs all members at once, even from the host */
    int operand_count;
    view operands[MOST_OPERANDS];
    usage usages[MOST_OPERANDS];
    placement placements[MOST_OPERANDS];
    const char *names[MOST_OPERANDS];
    int rule_count;
    shape_rule rules[MOST_RULES];
} call;

/* Works on the operands, in the order in which they were added. */
typedef sheaf_status driver(sheaf_context *ctx, const view *operands, const void *options);

/* Starts a call with its first operand, which sets the type, count and memory of the rest. */
sheaf_status call_begin(call *c, sheaf_context *ctx, const char *function, const char *name,
                        const sheaf_batch *a, usage use);
sheaf_status call_add(call *c, const char *name, const sheaf_batch *batch, usage use);
sheaf_status call_add_typed(call *c, const char *name, const sheaf_batch *batch, usage use, sheaf_type type);
/* An output that may lie on the first operand. */
sheaf_status call_add_placed(call *c, const char *name, const sheaf_batch *batch, usage use, placement where);
/* The `t` of sheaf_geqrt, for the first operand. */
sheaf_status call_add_block_factors(call *c, const sheaf_batch *t, usage use);
sheaf_status call_add_pivots(call *c, const sheaf_batch *pivots, usage use);
/* An output of one entry per matrix. */
sheaf_status call_add_array(call *c, const char *name, void *values, sheaf_type type);
sheaf_status call_run(const call *c, driver *run, const void *options);

/* For a driver whose tasks are clipped. `info` may be NULL. */
sheaf_status call_run_clipped(const call *c, driver *run, const void *options, int32_t *info);

static inline bool host_reads_operands(const call *c)
{
    return c->memory == SHEAF_HOST || !c->ctx->backend->upload;
}

/* Fails the call with SHEAF_BAD_ARGUMENT. */
__attribute__((format(printf, 2, 3))) sheaf_status refuse(const call *c, const char *format, ...);

static inline sheaf_status refuse_capture(const call *c, const char *what)
{
    return device_is_capturing(c->ctx) ? refuse(c, "cannot %s during a graph capture", what) : SHEAF_OK;
}

/* Checks of arguments and shapes. Sizes that lie on the device only are left to the kernels. */

/* `owner` is the argument whose field it is, or "". */
sheaf_status check_type(const call *c, const char *owner, sheaf_type type);
sheaf_status check_sizes(call *c, int operand);
sheaf_status check_equal(const call *c, int operand, axis side, int other, axis other_side);
sheaf_status check_square(const call *c);
sheaf_status check_pivots(const call *c, int operand);
/* call_run makes this one itself. */
sheaf_status check_overlaps(const call *c);
sheaf_status check_flag(const call *c, const char *name, int value, int first, int last);
sheaf_status check_scalar(const call *c, const char *name, sheaf_scalar value);
/* For calls where a complex matrix can be transposed in one way only. */
sheaf_status check_transposition(const call *c, sheaf_transpose trans, sheaf_transpose allowed);

/* Checks that call_run_clipped repeats on the device, where the host cannot see the sizes. */
typedef enum relation { EXACTLY, AT_LEAST } relation;
sheaf_status require(call *c, shape_rule rule);
sheaf_status require_equal(call *c, int operand, axis side, int other, axis other_side);
sheaf_status require_square(call *c);
/* The operand is one column, as long as the other's side. */
sheaf_status require_column(call *c, int operand, int other, axis other_side, relation length);

/* Makes ctx->pinned at least this long. No work that uses it outlasts its call. */
sheaf_status reserve_pinned(sheaf_context *ctx, size_t bytes);

/* Runs a driver on host operands, chunk by chunk. */
sheaf_status run_staged(const call *c, driver *run, const void *options);

#endif
