/* The command line of sheaf-bench. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "problem.h"

typedef enum cliff_search { NO_CLIFFS, EDGE_SIZES, ALL_SIZES } cliff_search;

typedef struct options {
    const char *device, *csv, *mkl;
    int threads, runs;
    int count; /* 0 for the standard length */
    layout layout;
    cliff_search cliffs;
    bool no_peer, no_limit, on_host, gain, latency, list, cpu_time, verbose;
    char **words; /* cases and filters */
    int word_count;
} options;

/* Exits on bad usage, and after --help. */
options options_parse(int argc, char **argv);

/* The cases that the command asks for, in memory that the caller frees. Exits if a word names none. */
bench_case *options_cases(const options *o, bool on_gpu, int *count);

#endif
