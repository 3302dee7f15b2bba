/* One matrix on the device, in either order of storage, for tests whose answers are known. It lasts until
 * literals_free. */
#ifndef SHEAF_TESTS_PLACED_H
#define SHEAF_TESTS_PLACED_H

#include "support/literal.h"

sheaf_batch placed(const test *self, sheaf_type type, matrix a, sheaf_order order);
matrix read_back(const test *self, const sheaf_batch *batch);

/* Aᴴ·B by pairwise sums in extended precision, which lose nothing at any length. */
matrix exact_inner_products(matrix a, matrix b);

/* Complains unless ‖got - due‖ is at most `units` roundoffs of ‖due‖. */
bool expect_near(const test *self, const char *what, matrix got, matrix due, double units);

/* Has entries between 0 and 1, with imaginary parts if the type does, and is rounded to it. */
matrix positive_entries(sheaf_type type, random_state *rng, int rows, int cols);

typedef struct fit {
    matrix x;
    int rank;
} fit;

/* sheaf_lstsq with the default rcond, which must succeed. */
fit fit_by_default(const test *self, matrix a, matrix b, sheaf_order order);

#endif
