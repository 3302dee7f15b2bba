/* The command line, parsed. */
#ifndef SHEAF_CLI_OPTIONS_H
#define SHEAF_CLI_OPTIONS_H

#include <sheaf/dense.h>
#include <stdbool.h>
#include <stdint.h>

enum { STATUS_OK = 0, STATUS_SOME_FAILED = 1, STATUS_BAD_INPUT = 2, STATUS_NO_RESOURCE = 3 };

typedef enum command {
    COMMAND_INFO,
    COMMAND_SOLVE,
    COMMAND_LSTSQ,
    COMMAND_MULTIPLY,
    COMMAND_ADD,
    COMMAND_CONVERT,
    COMMAND_EIG,
    COMMAND_SVD,
    COMMAND_BEM,
    COMMAND_NONE
} command;

typedef enum solve_method { METHOD_AUTO, METHOD_DENSE, METHOD_SPARSE } solve_method;

typedef struct path_list {
    const char **paths;
    int count;
} path_list;

/* From `first` up to, but not including, `end`. */
typedef struct index_range {
    int32_t first, end;
} index_range;

enum { OPEN_END = INT32_MAX /* each matrix's own */ };

typedef struct options {
    command command;
    path_list files, right_sides;
    const char *output, *vectors, *u, *vh, *plot, *device;
    solve_method method;
    index_range range;
    int threads;  /* 0 for the library's choice */
    double rcond; /* negative for the library's choice */
    double potential, tolerance;
    double unit; /* in metres, or 0 if none is given */
    sheaf_scalar alpha, beta;
    bool fills_stdout; /* an output is - */
    bool has_method, has_factors, sparse, dense;
    bool has_range, has_potential, has_tolerance, checks_all, full, spd, json, quiet, progress;
} options;

/* Exits after bad usage, --help and --version. */
options options_parse(int argc, char **argv);
void options_free(options *given);

#endif
