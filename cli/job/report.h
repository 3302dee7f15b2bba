/* What a command has to say: a JSON object, which is printed as it is or as lines for people. */
#ifndef SHEAF_CLI_REPORT_H
#define SHEAF_CLI_REPORT_H

#include "process/options.h"

#include <jansson.h>
#include <sheaf/sheaf.h>

/* A report of the device, with a count of 0 and no failures. */
json_t *report_create(const sheaf_context *ctx, const options *given);

/* Sets a field, and takes over the reference to `value`. */
void report_set(json_t *report, const char *key, json_t *value);

/* A JSON string for a path or a name. If that is not UTF-8, its bytes above 127 are spelled \xNN. */
json_t *report_text(const char *text);

/* A JSON number, or null if it is not finite. */
json_t *report_real(double value);

/* Sets the count, the type and the sizes. */
void report_batch(json_t *report, const sheaf_batch *batch);

/* Sets the worst error and its member, or nulls if the index is negative. */
void report_worst(json_t *report, const char *key, double value, int64_t index);

void report_failure(json_t *report, int64_t index, const char *source, const char *reason);

/* Prints the report, on standard error if a result takes standard output, and returns the program's exit
 * status. */
int report_print(const json_t *report, const options *given);

/* Prints "sheaf: " and the text on standard error, as one line whatever the text holds. */
void report_error(const char *text);
__attribute__((format(printf, 1, 2))) void report_warning(const char *format, ...);

#endif
