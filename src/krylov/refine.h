/* Iterative refinement of a batch of systems: x += d, where some method has solved A·d = b − A·x roughly.
 * A correction is kept only if it lowers the error, and each system goes on for as long as it gains enough.
 */
#ifndef SHEAF_KRYLOV_REFINE_H
#define SHEAF_KRYLOV_REFINE_H

#include "runtime/context.h"

/* In any measure that the caller likes. */
typedef struct system_error {
    double of_x, of_trial;
    bool improved; /* the trial is to become x */
} system_error;

typedef struct refinement {
    int64_t count;
    bool *busy;
    system_error *errors;
    int64_t most_rounds;
    double gain;   /* a system stays busy if a round leaves less than this share of its error, */
    double enough; /* but more than this */
    void *user;
    /* Forms the trial x + d of each busy system, and sets its error. */
    sheaf_status (*correct)(void *user);
    /* Lets the improved trials replace x, and sets `of_x`. It may overrule `improved` and `busy`. */
    sheaf_status (*accept)(void *user);
} refinement;

sheaf_status refine(const refinement *r);

#endif
