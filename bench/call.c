/* Sheaf's call for each operation: no transposition, the lower triangle, alpha = 1 and beta = 0. */
#include "problem.h"

/* The batches x start at member `first` of the problem. */
static sheaf_status call(sheaf_context *ctx, const problem *p, int first, const sheaf_batch x[])
{
    const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
    switch (p->spec.op) {
    case GEMM:
        return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, one, &x[A], &x[B], zero, &x[C]);
    case TRSM:
        return sheaf_trsm(ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_NON_UNIT, one, &x[A], &x[B]);
    case GETRF:
        return sheaf_getrf(ctx, &x[A], &x[PIVOTS], member(p, INFO, first));
    case GETRS:
        return sheaf_getrs(ctx, SHEAF_NO_TRANS, &x[A], &x[PIVOTS], &x[B]);
    case SOLVE:
        return sheaf_solve(ctx, &x[A], &x[B], member(p, INFO, first));
    case INVERSE:
        return sheaf_inverse(ctx, &x[A], &x[C], member(p, INFO, first));
    case LOGDET:
        return sheaf_logdet(ctx, &x[A], member(p, SIGN, first), member(p, LOG_ABS, first),
                            member(p, INFO, first));
    case POTRF:
        return sheaf_potrf(ctx, SHEAF_LOWER, &x[A], member(p, INFO, first));
    case POTRS:
        return sheaf_potrs(ctx, SHEAF_LOWER, &x[A], &x[B]);
    default:
        return sheaf_solve_positive(ctx, SHEAF_LOWER, &x[A], &x[B], member(p, INFO, first));
    }
}

sheaf_status problem_run(sheaf_context *ctx, const problem *p)
{
    sheaf_batch batches[PIVOTS + 1];
    for (role r = A; r <= PIVOTS; r++)
        batches[r] = p->operands[r].batch;
    if (p->spec.kind != CALLS)
        return call(ctx, p, 0, batches);

    sheaf_status status = SHEAF_OK;
    for (int i = 0; i < p->count && status == SHEAF_OK; i++) {
        for (role r = A; r <= PIVOTS; r++) {
            batches[r].count = 1;
            batches[r].values = p->operands[r].values ? member(p, r, i) : NULL;
        }
        status = call(ctx, p, i, batches);
    }
    return status;
}
