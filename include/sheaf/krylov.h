/* Iterative solvers for any linear operator. Their vectors stay on the device. */
#ifndef SHEAF_KRYLOV_H
#define SHEAF_KRYLOV_H

#include <sheaf/batch.h>
#include <sheaf/team.h>

#ifdef __cplusplus
extern "C" {
#endif

/* y = A·x, for contiguous vectors in device memory that do not overlap. `apply` queues its work on
 * sheaf_stream(ctx), and may call Sheaf on ctx. Any status but SHEAF_OK ends the solve with that status. */
typedef struct sheaf_operator {
    size_t size; /* sizeof(sheaf_operator) */
    sheaf_status (*apply)(void *user, sheaf_context *ctx, const void *x, void *y);
    void *user;
} sheaf_operator;

typedef enum sheaf_method {
    SHEAF_GMRES = 0,    /* any matrix; keeps `restart` vectors */
    SHEAF_BICGSTAB = 1, /* any matrix; keeps few vectors, and takes two products an iteration */
    SHEAF_CG = 2        /* Hermitian positive definite matrix and preconditioner */
} sheaf_method;

/* A field that is 0 takes its default. */
typedef struct sheaf_krylov_options {
    size_t size; /* sizeof(sheaf_krylov_options) */
    sheaf_method method;
    int32_t has_guess;       /* start from x rather than from 0 */
    double tolerance;        /* on ‖b − A·x‖ / ‖b‖; 1e-8, or 1e-5 in single precision */
    int32_t most_iterations; /* for each column; 1,000 */
    int32_t restart;         /* 100 */
    /* Called after each iteration, with an estimate of the residual. Anything but 0 stops the solve with
     * SHEAF_CALLBACK_FAILED. */
    int (*progress)(void *user, int32_t iteration, double residual);
    void *user;
} sheaf_krylov_options;

/* The largest figures over the columns. */
typedef struct sheaf_krylov_result {
    size_t size; /* sizeof(sheaf_krylov_result), set by the caller */
    int32_t iterations;
    double residual; /* ‖b − A·x‖ / ‖b‖, computed from the x that is returned; 0 for b = 0 */
} sheaf_krylov_result;

/* Solves A·x = b for each column of b. b and x are batches of one n×k matrix, on the host or the device. The
 * preconditioner applies an approximate inverse of A. It, `team`, `options` and `result` may be NULL.
 *
 * With a team, each rank passes its own rows of b and x, and its operators get those rows.
 *
 * The true residual r must reach the tolerance, and with a preconditioner M, ‖M·r‖ / ‖M·b‖ must reach 1e-3 or
 * the tolerance's root, whichever is more. Otherwise the status is SHEAF_NO_CONVERGENCE, and the message
 * names the cause. x and `result` then hold what was reached. */
SHEAF_API sheaf_status sheaf_krylov_solve(sheaf_context *ctx, const sheaf_operator *a,
                                          const sheaf_operator *preconditioner, const sheaf_batch *b,
                                          const sheaf_batch *x, const sheaf_team *team,
                                          const sheaf_krylov_options *options, sheaf_krylov_result *result);

#ifdef __cplusplus
}
#endif
#endif
