/* The commands, and what they share. Each returns false, with `error` set, unless it has a report. */
#ifndef SHEAF_CLI_COMMANDS_H
#define SHEAF_CLI_COMMANDS_H

#include "io/error.h"
#include "report.h"

#include <sheaf/world.h>

typedef struct job {
    const options *given;
    sheaf_context *ctx;
    json_t *report;
    io_error error;
    const sheaf_world *world; /* NULL unless it runs under mpirun; see ranks.h */
    sheaf_team team;
    bool has_failed; /* and all ranks know it */
} job;

bool run_info(job *work);
bool run_solve(job *work);
bool run_lstsq(job *work);
bool run_multiply(job *work);
bool run_add(job *work);
bool run_convert(job *work);
bool run_spectra(job *work); /* eig and svd */
bool run_bem(job *work);

/* Whether a call of the library succeeded. */
bool job_check(job *work, sheaf_status status);

/* Adds the time since `start`, a reading of clock_seconds, to the report's. */
void job_add_time(job *work, double start);

/* One call of the library, on the members from `first` up to `end`. */
typedef sheaf_status job_step(sheaf_context *ctx, const void *operands, int64_t first, int64_t end);

/* Calls `step` on all members, in few enough pieces to lose no speed and enough to show progress, and reports
 * the time. An m×n member of A takes about m·n·(cols(B) + factoring·min(m, n)) multiplications. */
bool job_run(job *work, job_step *step, const void *operands, const sheaf_batch *a, const sheaf_batch *b,
             double factoring);

#endif
