/* QR and its Q for any size. They go by panels. */
#ifndef SHEAF_QR_QR_H
#define SHEAF_QR_QR_H

#include "backend/qr.h"
#include "blas/blas.h"
#include "call/runs.h"

/* `t` holds the T of each block, as for sheaf_geqrt, or is NULL. Both are clipped. */
sheaf_status blocked_geqrf(sheaf_context *ctx, view a, view tau, const view *t);
sheaf_status blocked_reflect(sheaf_context *ctx, reflect_task task, const view *t);

/* Makes `cols` columns of Q, from column j on, those of the identity. */
sheaf_status start_columns(sheaf_context *ctx, view selection, view q, int32_t j, int32_t cols);

/* Later reflectors leave the columns of Q before them alone. */
static inline int32_t reflector_count(const reflect_task *task)
{
    return min32(min32(task->v.rows, task->v.cols),
                 min32(task->tau.rows, task->goal == FORM_Q ? task->c.cols : REST));
}

/* spread.c: the same two for operands of one size, on a device that has spread_panel. */
sheaf_status spread_geqrf(sheaf_context *ctx, view a, view tau, const view *t);
sheaf_status spread_reflect(sheaf_context *ctx, reflect_task task);

/* Given V with its ones and zeros, and the taus on T's diagonal D, T solves (I + D·N)·T = D, where N is Vᴴ·V
 * above its diagonal. `room` has twice T's columns. */
sheaf_status complete_t(sheaf_context *ctx, view v, view t, view room, bool long_sums);

/* tall.c: geqrf for a panel of at most SHEAF_QR_BLOCK columns. */
sheaf_status factor_tall(sheaf_context *ctx, view a, view tau);

static inline bool goes_by_leaves(qr_limits limits, const view *a)
{
    return is_strided(a) && a->cols && a->cols >= limits.least_leaf_cols && a->rows > limits.unsplit_rows;
}

/* R's size is that of its longest column, or Frobenius's norm. Substitution makes R·R⁻¹ near I, but R⁻¹·R can
 * be off by ε times the square of the condition, so the last kind checks that product too. */
typedef enum proof_kind { BY_LONGEST_COLUMN, BY_WHOLE, BY_WHOLE_ON_BOTH_SIDES } proof_kind;

/* full_rank.c: `r` has R with its zeros, in slots with as many columns. `room` has proving_elements for each,
 * and starts with R⁻¹ afterwards. It completes `proof`. */
sheaf_status prove_full_rank(sheaf_context *ctx, view r, run room, proof_kind kind, proof_task *proof);

static inline int64_t proving_elements(int64_t order, proof_kind kind)
{
    return (order * order + 1) * (1 + (kind == BY_WHOLE_ON_BOTH_SIDES)) + order + 1;
}

#endif
