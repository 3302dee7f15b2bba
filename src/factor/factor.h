/* LU, Cholesky and their solves for any size. They go by halves, as blas/blas.h tells. */
#ifndef SHEAF_FACTOR_FACTOR_H
#define SHEAF_FACTOR_FACTOR_H

#include "backend/factor.h"
#include "blas/blas.h"
#include "call/runs.h"

sheaf_status blocked_getrf(sheaf_context *ctx, getrf_task task);
sheaf_status blocked_potrf(sheaf_context *ctx, potrf_task task);
/* Not 0 if the members are so few that the device shares each among all its threads. */
int32_t spread_cholesky_side(const sheaf_context *ctx, const view *a);
sheaf_status blocked_solve(sheaf_context *ctx, solve_task task);

/* B = op(P·L·U)⁻¹·B, where `pivots` may be NULL, and B = (L·Lᴴ)⁻¹·B. */
sheaf_status substitute_lu(sheaf_context *ctx, sheaf_transpose trans, view lu, const view *pivots, view b);
sheaf_status substitute_cholesky(sheaf_context *ctx, view lower, view b);

/* What the solves in steps share: the room for examining a member, a run's task, and the factors of a copy of
 * A. */
int64_t examining_elements(const view *a, int64_t order);
solve_task slice_task(solve_task task, const run *r);
sheaf_status factor_copy(sheaf_context *ctx, solve_task task, view factors, view pivots);

/* solve_shared.c. It leaves the doubts. */
bool is_worth_sharing(const solve_task *task, factor_limits limits);
sheaf_status solve_shared(sheaf_context *ctx, solve_task task);

#endif
