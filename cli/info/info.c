/* sheaf info [FILE]: the device, and what a file holds. The whole file is read, so this also validates it. */
#include "files/operand.h"
#include "job/device.h"
#include "survey.h"

/* COO takes no room for a row, so a sparse file may have any size. */
static bool describe_sparse(job *work, const sheaf_sparse *a, survey *found)
{
    sheaf_sparse sorted = {0};
    const bool done =
        device_place(work, a, SHEAF_COO, SHEAF_NO_TRANS, &sorted) && device_fetch(work, &sorted);
    if (done) {
        survey_sparse(found, &sorted);
        report_set(work->report, "repeats", json_integer(a->entries - sorted.entries));
        report_set(work->report, "stored_zeros", json_integer(sorted.entries - found->nonzeros));
    }
    (void)sheaf_sparse_free(work->ctx, &sorted);
    return done;
}

static bool describe(job *work, operand *input)
{
    const char *path = work->given->files.paths[0];
    if (!operand_read(input, path, &work->error) ||
        !operand_make_batch(input, operands_type(input, input), operand_order(input), &work->error))
        return false;
    const sheaf_sparse *sparse = operand_sparse(input);
    report_set(work->report, "file", report_text(path));
    report_set(work->report, "format", json_string(input->file.format));
    report_set(work->report, "layout", json_string(sparse ? "sparse" : "dense"));
    report_batch(work->report, &input->batch);
    report_set(work->report, "stored", json_integer(input->file.stored));
    report_set(work->report, "entries", json_integer(input->file.entries));

    survey found = {0};
    if (sparse && !describe_sparse(work, sparse, &found))
        return false;
    for (int64_t i = 0; !sparse && i < input->count; i++)
        survey_dense(&found, batch_member(&input->batch, i));
    survey_report(&found, work->report);
    return true;
}

bool run_info(job *work)
{
    if (work->given->files.count == 0) {
        report_set(work->report, "version", json_string(sheaf_version()));
        report_set(work->report, "gpus", json_integer(sheaf_gpu_count()));
        return true;
    }
    operand input = {.keeps_sparse = true};
    const bool done = describe(work, &input);
    operand_free(&input);
    return done;
}
