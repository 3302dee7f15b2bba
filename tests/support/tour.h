/* A small job for each driver, in double precision, on host arrays of its own. It allocates only through
 * Sheaf, frees what it made even after a failure, and complains of a wrong result. */
#ifndef SHEAF_TESTS_TOUR_H
#define SHEAF_TESTS_TOUR_H

#include "support/harness.h"

typedef struct stop {
    const char *name;
    sheaf_status (*visit)(sheaf_context *ctx, double *room);
} stop;

enum { TOUR_STOPS = 6, TOUR_ROOM = 1 << 19 /* the doubles that a visit may use */ };
extern const stop tour[TOUR_STOPS];

/* Every stop, on the test's context. */
void take_tour(const test *self);

#endif
