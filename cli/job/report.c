#include "report.h"

#include "files/members.h"
#include "process/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 16, ESCAPE_BYTES = 4 };

/* Every allocation of the report goes through here, so none of Jansson's calls fails for lack of memory. */
static void *allocate_or_exit(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory) {
        report_error("out of memory for the report");
        exit(STATUS_NO_RESOURCE);
    }
    return memory;
}

json_t *report_create(const sheaf_context *ctx, const options *given)
{
    json_set_alloc_funcs(allocate_or_exit, free);
    return json_pack("{ss so sb si si sf s[]}", "device", sheaf_device_name(ctx), "device_description",
                     report_text(sheaf_device_description(ctx)), "device_automatic",
                     strcmp(given->device, "auto") == 0, "threads", sheaf_threads(ctx), "count", 0, "seconds",
                     0.0, "failed");
}

void report_set(json_t *report, const char *key, json_t *value)
{
    (void)json_object_set_new(report, key, value);
}

json_t *report_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *escaped = allocate_or_exit(ESCAPE_BYTES * strlen(text) + 1), *end = escaped;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        end += snprintf(end, ESCAPE_BYTES + 1, *at > 127 ? "\\x%02x" : "%c", *at);
    string = json_string(escaped);
    free(escaped);
    return string;
}

json_t *report_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void report_batch(json_t *report, const sheaf_batch *batch)
{
    static const char *const type_names[] = {[SHEAF_F32] = "float32",
                                             [SHEAF_F64] = "float64",
                                             [SHEAF_C64] = "complex64",
                                             [SHEAF_C128] = "complex128"};
    json_int_t rows = batch->rows, cols = batch->cols;
    for (int64_t i = 0; batch->row_counts && i < batch->count; i++) {
        rows = batch->row_counts[i] < rows ? batch->row_counts[i] : rows;
        cols = batch->col_counts[i] < cols ? batch->col_counts[i] : cols;
    }
    report_set(report, "count", json_integer(batch->count));
    report_set(report, "type", json_string(type_names[batch->type]));
    report_set(report, "rows", json_pack("{sI sI}", "min", rows, "max", (json_int_t)batch->rows));
    report_set(report, "columns", json_pack("{sI sI}", "min", cols, "max", (json_int_t)batch->cols));
}

void report_worst(json_t *report, const char *key, double value, int64_t index)
{
    report_set(report, key, index >= 0 ? json_real(value) : json_null());
    report_set(report, "worst_index", index >= 0 ? json_integer(index) : json_null());
}

void report_failure(json_t *report, int64_t index, const char *source, const char *reason)
{
    (void)json_array_append_new(
        json_object_get(report, "failed"),
        json_pack("{sI ss so}", "index", (json_int_t)index, "reason", reason, "source", report_text(source)));
}

/* Control characters would break the line, or command the terminal. */
static void print_text(FILE *file, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 127)
            (void)fprintf(file, "\\x%02x", *at);
        else
            (void)putc(*at, file);
}

void report_error(const char *text)
{
    (void)fputs("sheaf: ", stderr);
    print_text(stderr, text);
    (void)putc('\n', stderr);
}

void report_warning(const char *format, ...)
{
    io_error warning = {.text = "warning: "};
    const size_t start = strlen(warning.text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.text + start, sizeof warning.text - start, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    progress_make_way();
    report_error(warning.text);
    funlockfile(stderr);
}

static const char *text_field(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int64_t integer_field(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static double real_field(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void print_value(FILE *out, const json_t *value)
{
    if (json_is_string(value))
        print_text(out, json_string_value(value));
    else if (json_is_integer(value))
        (void)fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        (void)fprintf(out, "%.3g", json_real_value(value));
    else if (integer_field(value, "min") == integer_field(value, "max"))
        (void)fprintf(out, "%" PRId64, integer_field(value, "max"));
    else
        (void)fprintf(out, "%" PRId64 " to %" PRId64, integer_field(value, "min"),
                      integer_field(value, "max"));
}

static void print_device(FILE *out, const json_t *report)
{
    (void)fprintf(out, "%-*s%s (%s)%s\n", LABEL_WIDTH, "device", text_field(report, "device"),
                  text_field(report, "device_description"),
                  json_is_true(json_object_get(report, "device_automatic")) ? ", chosen by auto" : "");
}

static void print_line(FILE *out, const json_t *report, const char *key, const char *label, const char *unit)
{
    const json_t *value = json_object_get(report, key);
    if (!value || json_is_null(value))
        return;
    (void)fprintf(out, "%-*s", LABEL_WIDTH, label);
    print_value(out, value);
    (void)fprintf(out, "%s\n", unit);
}

static void print_charges(FILE *out, const json_t *report)
{
    const json_t *bodies = json_object_get(report, "bodies");
    (void)fprintf(out, "%-*s%.6e C\n", LABEL_WIDTH, "charge", real_field(report, "charge"));
    for (size_t i = 0; i < json_array_size(bodies); i++) {
        const json_t *body = json_array_get(bodies, i);
        (void)fprintf(out, "body %-*zu%.6e C on %" PRId64 " triangles\n", LABEL_WIDTH - 5, i,
                      real_field(body, "charge"), integer_field(body, "triangles"));
    }
}

static void print_bem(FILE *out, const json_t *report)
{
    const double bytes = real_field(report, "bytes"), triangles = real_field(report, "triangles");
    print_device(out, report);
    if (integer_field(report, "processes") > 1)
        print_line(out, report, "processes", "processes", "");
    print_line(out, report, "threads", "threads", "");
    print_line(out, report, "file", "mesh", "");
    print_line(out, report, "triangles", "triangles", "");
    if (integer_field(report, "overlapping") > 0)
        print_line(out, report, "overlapping", "overlapping", " of the file's, cut back or left out");
    (void)fprintf(out, "%-*s%.4g %s: %.3g kB a triangle, %.3g%% of the dense matrix\n", LABEL_WIDTH,
                  "storage", bytes * (bytes < 1e9 ? 1e-6 : 1e-9), bytes < 1e9 ? "MB" : "GB",
                  1e-3 * bytes / triangles, 100 * bytes / (sizeof(double) * triangles * triangles));
    (void)fprintf(out, "%-*s%" PRId64 " of low rank, %" PRId64 " dense\n", LABEL_WIDTH, "leaves",
                  integer_field(report, "low_rank_leaves"), integer_field(report, "dense_leaves"));
    if (integer_field(report, "low_rank_leaves") > 0)
        (void)fprintf(out, "%-*s%.1f on average, %" PRId64 " at most\n", LABEL_WIDTH, "rank",
                      real_field(report, "mean_rank"), integer_field(report, "largest_rank"));
    print_line(out, report, "tolerance", "tolerance", "");
    print_line(out, report, "error", "error",
               json_is_true(json_object_get(report, "checked_all")) ? ", over all entries" : ", estimated");
    print_line(out, report, "iterations", "iterations", "");
    print_line(out, report, "residual", "residual", "");
    (void)fprintf(out, "%-*s%.3g s: %.3g to compress, %.3g to solve\n", LABEL_WIDTH, "time",
                  real_field(report, "seconds"), real_field(report, "build_seconds"),
                  real_field(report, "solve_seconds"));
    if (json_is_real(json_object_get(report, "charge")))
        print_charges(out, report);
    print_line(out, report, "output", "output", "");
    print_line(out, report, "plot", "plot", "");
}

static void print_fields(FILE *out, const json_t *report, const options *given)
{
    static const struct {
        const char *key, *label, *unit;
    } lines[] = {
        {"version", "version", ""},
        {"gpus", "GPUs", ""},
        {"threads", "threads", ""},
        {"file", "file", ""},
        {"format", "format", ""},
        {"layout", "layout", ""},
        {"count", "matrices", ""},
        {"rows", "rows", ""},
        {"columns", "columns", ""},
        {"type", "type", ""},
        {"stored", "stored entries", ""},
        {"entries", "entries", ""},
        {"nonzeros", "nonzeros", ""},
        {"repeats", "repeats", ""},
        {"stored_zeros", "stored zeros", ""},
        {"symmetry", "symmetry", ""},
        {"pattern", "pattern", ""},
        {"lower_bandwidth", "lower band", ""},
        {"upper_bandwidth", "upper band", ""},
        {"row_length", "row length", ""},
        {"mean_row_length", "mean row length", ""},
        {"empty_rows", "empty rows", ""},
        {"missing_diagonal", "diagonal gaps", ""},
        {"zero_diagonal", "diagonal zeros", ", with the gaps"},
        {"method", "method", ""},
        {"patterns", "patterns", ""},
        {"ordering", "ordering", ""},
        {"fill", "fill", " entries in the factors"},
        {"replaced_pivots", "replaced pivots", ""},
        {"seconds", "time", " s"},
        {"analysis_seconds", "of it analysis", " s"},
        {"backward_error", "backward error", " at worst"},
        {"rank", "rank", ""},
        {"rank_deficient", "rank-deficient", ""},
        {"residual", "residual", " at most"},
        {"optimality", "optimality", " at worst"},
        {"output", "output", ""},
        {"vectors", "vectors", ""},
        {"u", "U", ""},
        {"vh", "VH", ""},
    };
    print_device(out, report);
    for (size_t i = 0; i < sizeof lines / sizeof lines[0]; i++) {
        /* Every report has these two, but they say nothing where no work was done. */
        const bool idle = (strcmp(lines[i].key, "seconds") == 0 && given->command == COMMAND_INFO) ||
                          (strcmp(lines[i].key, "count") == 0 && given->files.count == 0);
        if (!idle)
            print_line(out, report, lines[i].key, lines[i].label, lines[i].unit);
    }
}

static void print_failures(FILE *file, const json_t *failed, command given)
{
    const char *noun =
        given == COMMAND_SOLVE || given == COMMAND_LSTSQ || given == COMMAND_BEM ? "system" : "matrix";
    for (size_t i = 0; i < json_array_size(failed); i++) {
        const json_t *failure = json_array_get(failed, i);
        (void)fprintf(file, "%s %" PRId64 " (", noun, integer_field(failure, "index"));
        print_text(file, text_field(failure, "source"));
        (void)fprintf(file, ") failed: %s\n", text_field(failure, "reason"));
    }
}

int report_print(const json_t *report, const options *given)
{
    FILE *out = given->fills_stdout ? stderr : stdout;
    const json_t *failed = json_object_get(report, "failed");
    if (given->json) {
        (void)json_dumpf(report, out, 0);
        (void)putc('\n', out);
    } else {
        if (!given->quiet && given->command == COMMAND_BEM)
            print_bem(out, report);
        else if (!given->quiet)
            print_fields(out, report, given);
        print_failures(given->quiet ? stderr : out, failed, given->command);
    }
    if (fflush(out) != 0 || ferror(out)) {
        io_error error;
        io_describe_errno(&error, "standard output", "write", errno);
        report_error(error.text);
        return STATUS_NO_RESOURCE;
    }
    return json_array_size(failed) > 0 ? STATUS_SOME_FAILED : STATUS_OK;
}
