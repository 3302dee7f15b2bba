/* A back end that treats drivers as a GPU would: the CPU's kernels, on memory that is inaccessible between
 * calls of the table, with host operands staged, and limits so low that the blocked drivers run. */
#ifndef SHEAF_TESTS_GUARDED_H
#define SHEAF_TESTS_GUARDED_H

#include <sheaf/context.h>
#include <stdbool.h>

typedef struct guarded_controls {
    int64_t allocations, waits, uploads; /* counts since the context opened */
    bool capturing;                      /* pretend that a graph is being captured */
    bool refuse_pinned;
} guarded_controls;

sheaf_status guarded_create(sheaf_context **ctx);
guarded_controls *guarded_controls_of(sheaf_context *ctx);

/* Leaves all memory accessible until it is called again, where protection would take most of a test's time.
 * It does nothing on other back ends. */
void guarded_suspend(sheaf_context *ctx, bool suspended);

#endif
