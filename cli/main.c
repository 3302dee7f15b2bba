/* The sheaf program. */
#include "files/claims.h"
#include "files/output.h"
#include "job/commands.h"
#include "job/ranks.h"
#include "process/progress.h"

#include <stdio.h>

static bool run(job *work)
{
    static bool (*const commands[])(job *) = {
        [COMMAND_INFO] = run_info,         [COMMAND_SOLVE] = run_solve,     [COMMAND_LSTSQ] = run_lstsq,
        [COMMAND_MULTIPLY] = run_multiply, [COMMAND_EIG] = run_spectra,     [COMMAND_SVD] = run_spectra,
        [COMMAND_ADD] = run_add,           [COMMAND_CONVERT] = run_convert, [COMMAND_BEM] = run_bem};
    const options *given = work->given;
    const char *const keys[] = {"output", "vectors", "u", "vh", "plot"};
    const char *const paths[] = {given->output, given->vectors, given->u, given->vh, given->plot};
    const int path_count = sizeof paths / sizeof paths[0];
    /* Only bem and eig have ranks. The leader checks the outputs, which bem does by itself. */
    const bool is_open =
        given->command == COMMAND_BEM ? ranks_join(work)
        : given->command == COMMAND_EIG
            ? ranks_join(work) && (!ranks_lead(work) || output_check_paths(paths, path_count, &work->error))
            : output_check_paths(paths, path_count, &work->error) &&
                  job_check(work, sheaf_create(&work->ctx, given->device));
    if (!is_open || (!ranks_team(work) && !claims_begin(paths, path_count, &work->error)))
        return false;
    if (given->threads > 0 && !job_check(work, sheaf_set_threads(work->ctx, given->threads)))
        return false;

    work->report = report_create(work->ctx, given);
    for (int i = 0; i < path_count; i++)
        if (paths[i])
            report_set(work->report, keys[i], report_text(paths[i]));
    progress_stage("reading");
    if (!ranks_lead(work))
        progress_stop();
    return commands[given->command](work);
}

int main(int argc, char **argv)
{
    /* Messages are put together a character at a time, and should still arrive as whole lines. */
    (void)setvbuf(stderr, NULL, _IOLBF, 0);
    options given = options_parse(argc, argv);
    job work = {.given = &given};
    if (!given.quiet)
        progress_start(given.progress);
    const bool done = ranks_agree(&work, run(&work));
    claims_end(done);
    progress_stop();

    int status = work.error.fault == IO_BAD_INPUT ? STATUS_BAD_INPUT : STATUS_NO_RESOURCE;
    if (ranks_lead(&work) && done)
        status = report_print(work.report, &given);
    else if (ranks_lead(&work))
        report_error(work.error.text);
    status = ranks_leave(&work, status);

    json_decref(work.report);
    sheaf_destroy(work.ctx);
    options_free(&given);
    return status;
}
