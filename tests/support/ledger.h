/* An allocator that counts, and fails when told to. */
#ifndef SHEAF_TESTS_LEDGER_H
#define SHEAF_TESTS_LEDGER_H

#include "support/harness.h"

typedef struct ledger {
    sheaf_context *ctx;
    int requests, held;
    int failing;  /* the request to refuse, counted from 1 */
    size_t bytes; /* of all that was granted */
} ledger;

/* The test, on a new context whose memory goes through `book`. */
test with_ledger(const test *self, ledger *book);

/* Destroys that context, and complains of memory that was never released. */
void close_ledger(const ledger *book);

/* How often the context has waited for its device. Only the guarded back end counts. */
int64_t waits(sheaf_context *ctx);

#endif
