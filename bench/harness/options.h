/* The command line of sheaf-bench. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

typedef struct options {
    const char *device, *csv, *mkl;
    const char *cliffs; /* NULL, or "" for the edges of each gap, or "all" */
    int threads;        /* -1 for the family's own number */
    int runs, count;    /* 0 for the standard number */
    int builds;
    bool no_peer, no_limit, cpu_time, latency, list, verbose;
    bool row_major, on_host, host_sizes, gain;
    const char *dense_option; /* the name of one that was given, and that only dense cases can obey */
    char **words;             /* cases and filters */
    int word_count;
} options;

/* Exits on bad usage, and after --help. */
options parse_options(int argc, char **argv);

#endif
