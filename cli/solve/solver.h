/* What solve and lstsq share: the systems, room for their solutions, and the check of those. */
#ifndef SHEAF_CLI_SOLVER_H
#define SHEAF_CLI_SOLVER_H

#include "checks/accuracy.h"
#include "files/systems.h"
#include "job/commands.h"

typedef struct solver {
    systems input;
    result x;
    int32_t *info;
    const int32_t *ranks; /* of least squares, or NULL */
    bool spd;
    int threads;
} solver;

/* Reads the systems, allocates `x` and `info`, and reports the sizes. Free the solver even if this fails. */
bool solver_prepare(job *work, solver *all);

/* Finds the failed systems, makes their solutions NaN, and reports them and the others' worst error.
 * Afterwards `info` is 0 for exactly the solved ones. */
bool solver_check(job *work, const solver *all);

/* Why a system failed. For NOT_HERMITIAN, `row` and `col` name the entry. */
const char *solver_explain(const solver *all, int64_t index, int64_t row, int64_t col,
                           char reason[REASON_BYTES]);

/* solve_sparse.c: solves, checks and reports. */
bool solve_sparse(job *work, solver *all);

void solver_free(solver *all);

#endif
