/* The options that the benchmarks of sparse matrices share, and the testbed that they ask for. */
#ifndef BENCH_SETTINGS_H
#define BENCH_SETTINGS_H

#include "contest.h"

enum { MOST_CASES = 256 };

typedef struct settings {
    const char *device, *csv;
    int threads, runs, case_count;
    bool no_peer, cpu_time;
    const char *cases[MOST_CASES];
} settings;

/* Exits after bad usage and --help. */
settings read_settings(int argc, char **argv, const char *description, bool (*is_case)(const char *word));

/* Also prints the device. */
void open_testbed(testbed *bed, const settings *given);
void close_testbed(testbed *bed);

#endif
