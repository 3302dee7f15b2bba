/* The options that the benchmarks beside sheaf-bench share, and the testbed that they ask for. */
#ifndef BENCH_SETTINGS_H
#define BENCH_SETTINGS_H

#include "contest.h"

enum { MOST_CASES = 256, MOST_RUNS = 1000000 };

typedef struct settings {
    const char *device, *csv;
    int threads, runs, case_count;
    bool no_peer, cpu_time;
    const char *cases[MOST_CASES];
} settings;

/* The options alone, as the child of another parser. Its input is a settings. */
extern const struct argp settings_parser;

/* The options and the cases. Exits after bad usage and --help. */
settings read_settings(int argc, char **argv, const char *description, bool (*is_case)(const char *word));

/* Also prints the device. Negative `threads` stand for one on the CPU, and all beside a GPU. */
void open_testbed(testbed *bed, const settings *given);
void close_testbed(testbed *bed);

#endif
