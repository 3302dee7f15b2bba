/* Square matrices of small integers, on which elimination goes wrong. Powers of 2 may scale their rows and
 * columns, so every entry is exact in every type, and so are the right-hand sides. */
#ifndef SHEAF_TESTS_EXACT_SYSTEMS_H
#define SHEAF_TESTS_EXACT_SYSTEMS_H

#include "support/matrix.h"

typedef struct exact_family {
    const char *name;
    matrix (*make)(random_state *rng, int order, bool complex_type);
    bool singular, hermitian;
    int least_order;
} exact_family;

extern const exact_family exact_families[];
extern const int exact_family_count;

/* The last three leave a small row that partial pivoting passes over, step after step. */
typedef enum scaling {
    UNSCALED,
    BY_ROWS,
    BY_COLUMNS,
    BY_BOTH,
    BY_ONE_ROW,
    BY_RISING_ROWS,
    BY_RISING_ROWS_AND_A_COLUMN
} scaling;

/* A·x = b, and no entry of x is zero. A Hermitian A is scaled on both sides or on neither. */
typedef struct exact_system {
    matrix a, x, b;
} exact_system;

/* The scales spread over 100 decades, or 24 in single precision. */
exact_system sample_exact_system(const exact_family *family, random_state seed, sheaf_type type, int order,
                                 int cols, scaling scaled);

#endif
