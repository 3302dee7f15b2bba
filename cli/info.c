/* sheaf info [FILE]: the device, and what a file holds. The whole file is read, so this also validates it. */
#include "commands.h"
#include "io/market.h"
#include "operand.h"

static void count_entry(void *count, int64_t row, int64_t col, sheaf_scalar value)
{
    (void)row, (void)col, (void)value;
    ++*(int64_t *)count;
}

/* No dense matrix is built, so a sparse file may have any size. */
static bool describe_market(job *work, const io_source *source)
{
    market_reader reader;
    int64_t entries = 0;
    const bool done =
        market_open(&reader, source, &work->error) && market_read_entries(&reader, count_entry, &entries);
    market_close(&reader);
    if (!done)
        return false;

    const market_header *header = &reader.header;
    const sheaf_type type = type_with(header->field == MARKET_COMPLEX, false);
    const sheaf_batch sizes = sheaf_batch_strided(type, NULL, header->rows, header->cols, 1);
    report_batch(work->report, &sizes);
    report_set(work->report, "format",
               json_sprintf("Matrix Market %s %s %s", market_layout_names[header->layout],
                            market_field_names[header->field], market_symmetry_names[header->symmetry]));
    report_set(work->report, "stored", json_integer(header->stored));
    report_set(work->report, "entries", json_integer(entries));
    return true;
}

static bool describe_arrays(job *work, const io_source *source, io_format format)
{
    operand input = {0};
    const bool done =
        operand_read_source(&input, source, format, &work->error) &&
        operand_make_batch(&input, operands_type(&input, &input), operand_order(&input), &work->error);
    if (done) {
        report_set(work->report, "format", json_string(format == IO_NPZ ? "npz" : "npy"));
        report_batch(work->report, &input.batch);
    }
    operand_free(&input);
    return done;
}

bool run_info(job *work)
{
    if (work->given->files.count == 0) {
        report_set(work->report, "version", json_string(sheaf_version()));
        report_set(work->report, "gpus", json_integer(sheaf_gpu_count()));
        return true;
    }
    const char *path = work->given->files.paths[0];
    io_source source;
    io_format format = IO_NPY;
    if (!io_file_open(&source, &format, path, &work->error))
        return false;
    report_set(work->report, "file", report_text(path));
    const bool done =
        format == IO_MATRIX_MARKET ? describe_market(work, &source) : describe_arrays(work, &source, format);
    io_file_close(&source);
    return done;
}
