#include "commands.h"
#include "files/members.h"
#include "process/progress.h"

/* A piece has at least this many multiplications, which one core does in about half a second. */
static const double piece_work_min = 1e10;

enum {
    PIECES_MAX = 20,
    WORK_PER_ELEMENT = 32, /* fetching an element from memory takes as long as this many multiplications */
};

bool job_check(job *work, sheaf_status status)
{
    if (status == SHEAF_OK)
        return true;
    const bool misuse = status == SHEAF_BAD_ARGUMENT || status == SHEAF_UNSUPPORTED;
    io_describe(&work->error, misuse ? IO_BAD_INPUT : IO_NO_RESOURCE, "%s",
                work->ctx ? sheaf_last_error(work->ctx) : "out of memory");
    return false;
}

void job_add_time(job *work, double start)
{
    const double before = json_real_value(json_object_get(work->report, "seconds"));
    report_set(work->report, "seconds", json_real(before + clock_seconds() - start));
}

static double member_work(const sheaf_batch *a, const sheaf_batch *b, double factoring, int64_t index)
{
    const matrix left = batch_member(a, index), right = batch_member(b, index);
    const int64_t shorter = left.rows < left.cols ? left.rows : left.cols;
    return 1 + (double)(left.rows * left.cols) *
                   (WORK_PER_ELEMENT + (double)right.cols + factoring * (double)shorter);
}

bool job_run(job *work, job_step *step, const void *operands, const sheaf_batch *a, const sheaf_batch *b,
             double factoring)
{
    double total = 0, done = 0, seconds = 0;
    for (int64_t i = 0; i < a->count; i++)
        total += member_work(a, b, factoring, i);
    const double piece = total / PIECES_MAX > piece_work_min ? total / PIECES_MAX : piece_work_min;

    for (int64_t first = 0, end = 0; first < a->count; first = end) {
        const double goal = done + piece;
        do
            done += member_work(a, b, factoring, end++);
        while (end < a->count && done < goal);

        const double start = clock_seconds();
        if (!job_check(work, step(work->ctx, operands, first, end)))
            return false;
        seconds += clock_seconds() - start;
        progress_fraction(done / total);
    }
    report_set(work->report, "seconds", json_real(seconds));
    return true;
}
