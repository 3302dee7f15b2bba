/* What the two passes of least squares share. */
#ifndef SHEAF_QR_LSTSQ_H
#define SHEAF_QR_LSTSQ_H

#include "backend/qr.h"
#include "call/runs.h"

/* The task for a run's members, with B cut to their rows. */
lstsq_task lstsq_of_run(lstsq_task task, const run *r);

/* take_slots, in double precision. */
view take_doubles(run *r, view model);

/* `factors` and task.b are copies of A and B, which it overwrites. task.a is where R will lie in the former.
 * `widened` copies are of floats. */
sheaf_status reduce_and_solve(sheaf_context *ctx, lstsq_task task, view factors, view tau, bool widened);

/* Stores X and the residuals as floats, for the members that `selection` does not skip. */
sheaf_status round_solutions(sheaf_context *ctx, view selection, const lstsq_task *from,
                             const lstsq_task *to);

typedef enum lstsq_members { DEFICIENT_WIDE, DEFICIENT_OTHERS } lstsq_members;

/* Solves those members of a task in single precision again, with the default rank. */
sheaf_status redo_lstsq(sheaf_context *ctx, lstsq_task task, lstsq_members members);

#endif
