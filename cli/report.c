#include "report.h"

#include "members.h"

#include <errno.h>
#include <inttypes.h>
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

static const char *text_field(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int64_t integer_field(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void print_value(const json_t *value)
{
    if (json_is_string(value))
        print_text(stdout, json_string_value(value));
    else if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        printf("%.3g", json_real_value(value));
    else if (integer_field(value, "min") == integer_field(value, "max"))
        printf("%" PRId64, integer_field(value, "max"));
    else
        printf("%" PRId64 " to %" PRId64, integer_field(value, "min"), integer_field(value, "max"));
}

static void print_fields(const json_t *report, const options *given)
{
    static const struct {
        const char *key, *label, *unit;
    } lines[] = {
        {"version", "version", ""},
        {"gpus", "GPUs", ""},
        {"threads", "threads", ""},
        {"file", "file", ""},
        {"format", "format", ""},
        {"count", "matrices", ""},
        {"rows", "rows", ""},
        {"columns", "columns", ""},
        {"type", "type", ""},
        {"stored", "stored entries", ""},
        {"entries", "entries", ""},
        {"method", "method", ""},
        {"seconds", "time", " s"},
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
    printf("%-*s%s (%s)%s\n", LABEL_WIDTH, "device", text_field(report, "device"),
           text_field(report, "device_description"),
           json_is_true(json_object_get(report, "device_automatic")) ? ", chosen by auto" : "");
    for (size_t i = 0; i < sizeof lines / sizeof lines[0]; i++) {
        const json_t *value = json_object_get(report, lines[i].key);
        /* Every report has these two, but they say nothing where no work was done. */
        const bool idle = (strcmp(lines[i].key, "seconds") == 0 && given->command == COMMAND_INFO) ||
                          (strcmp(lines[i].key, "count") == 0 && given->files.count == 0);
        if (!value || json_is_null(value) || idle)
            continue;
        printf("%-*s", LABEL_WIDTH, lines[i].label);
        print_value(value);
        puts(lines[i].unit);
    }
}

static void print_failures(FILE *file, const json_t *failed, command given)
{
    const char *noun = given == COMMAND_EIG || given == COMMAND_SVD ? "matrix" : "system";
    for (size_t i = 0; i < json_array_size(failed); i++) {
        const json_t *failure = json_array_get(failed, i);
        (void)fprintf(file, "%s %" PRId64 " (", noun, integer_field(failure, "index"));
        print_text(file, text_field(failure, "source"));
        (void)fprintf(file, ") failed: %s\n", text_field(failure, "reason"));
    }
}

int report_print(const json_t *report, const options *given)
{
    const json_t *failed = json_object_get(report, "failed");
    if (given->json) {
        (void)json_dumpf(report, stdout, 0);
        (void)putchar('\n');
    } else {
        if (!given->quiet)
            print_fields(report, given);
        print_failures(given->quiet ? stderr : stdout, failed, given->command);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        io_error error;
        io_describe_errno(&error, "standard output", "write", errno);
        report_error(error.text);
        return STATUS_NO_RESOURCE;
    }
    return json_array_size(failed) > 0 ? STATUS_SOME_FAILED : STATUS_OK;
}
