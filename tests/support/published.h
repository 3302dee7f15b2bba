/* Marques, Demmel, Vömel and Parlett's collection of tridiagonal matrices that have troubled eigensolvers. */
#ifndef SHEAF_TESTS_PUBLISHED_H
#define SHEAF_TESTS_PUBLISHED_H

#include "support/matrix.h"

/* The first ones have an order of up to 600, and the others of 2,100. */
enum { SMALL_PUBLISHED = 9, ALL_PUBLISHED = 11 };

typedef struct published_matrix {
    const char *name;
    matrix a, values; /* which ascend; both are empty if a file is not as it should be */
} published_matrix;

/* Skips the test without SHEAF_DATA. */
published_matrix read_published(int i);

#endif
