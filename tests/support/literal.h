/* Batches on the device, written out by rows as in a book. They last until literals_free. */
#ifndef SHEAF_TESTS_LITERAL_H
#define SHEAF_TESTS_LITERAL_H

#include "support/matrix.h"

#define NUMBERS(...) ((const number[]){__VA_ARGS__})

/* `count` copies of one row-major matrix of the given type; of zeros, if `entries` is NULL. */
sheaf_batch literal(const test *self, sheaf_type type, int rows, int cols, int64_t count,
                    const number *entries);

/* An array of `count` entries, for info and the like. */
sheaf_batch literal_array(const test *self, sheaf_type type, int64_t count);

/* Complains unless each matrix equals `entries` to within `units` roundoffs. NaN stands for itself. */
void expect_entries(const test *self, const char *name, const sheaf_batch *batch, const number *entries,
                    double units);

void literals_free(sheaf_context *ctx);

#endif
