/* The sheaf program. */
#include "commands.h"
#include "output.h"
#include "progress.h"

#include <stdio.h>

static bool run(job *work)
{
    static bool (*const commands[])(job *) = {
        [COMMAND_INFO] = run_info,         [COMMAND_SOLVE] = run_solve, [COMMAND_LSTSQ] = run_lstsq,
        [COMMAND_MULTIPLY] = run_multiply, [COMMAND_EIG] = run_spectra, [COMMAND_SVD] = run_spectra};
    const options *given = work->given;
    const char *const keys[] = {"output", "vectors", "u", "vh"};
    const char *const paths[] = {given->output, given->vectors, given->u, given->vh};
    const int path_count = sizeof paths / sizeof paths[0];
    if (!output_check_paths(paths, path_count, &work->error) ||
        !job_check(work, sheaf_create(&work->ctx, given->device)) ||
        !job_check(work, sheaf_set_threads(work->ctx, given->threads)))
        return false;

    work->report = report_create(work->ctx, given);
    for (int i = 0; i < path_count; i++)
        if (paths[i])
            report_set(work->report, keys[i], report_text(paths[i]));
    progress_stage("reading");
    return commands[given->command](work);
}

int main(int argc, char **argv)
{
    /* Messages are put together a character at a time, and should still arrive as whole lines. */
    (void)setvbuf(stderr, NULL, _IOLBF, 0);
    options given = options_parse(argc, argv);
    job work = {.given = &given};
    if (!given.quiet)
        progress_start();
    const bool done = run(&work);
    progress_stop();

    int status = work.error.fault == IO_BAD_INPUT ? STATUS_BAD_INPUT : STATUS_NO_RESOURCE;
    if (done)
        status = report_print(work.report, &given);
    else
        report_error(work.error.text);

    json_decref(work.report);
    sheaf_destroy(work.ctx);
    options_free(&given);
    return status;
}
