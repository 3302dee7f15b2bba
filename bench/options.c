#include "options.h"

#include <argp.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_RUNS = 5, MAX_THREADS = 1024, MAX_RUNS = 1000000, MAX_COUNT = 1 << 30 };

enum {
    DEVICE = 256,
    THREADS,
    GAIN,
    CSV,
    MKL,
    NO_PEER,
    NO_LIMIT,
    ROW_MAJOR,
    HOST_SIZES,
    HOST,
    RUNS,
    COUNT,
    CPU_TIME,
    CLIFFS,
    LATENCY,
    LIST,
    VERBOSE
};

static const struct argp_option option_table[] = {
    {"device", DEVICE, "NAME", 0, "auto (the default), cpu, cuda or cuda:N", 1},
    {"threads", THREADS, "N", 0, "Sheaf's threads: 1 by default, 0 for all cores. Peers have one", 1},
    {"gain", GAIN, NULL, 0, "Also time Sheaf on all cores", 1},
    {"mkl", MKL, "FILE", 0, "MKL's libmkl_rt, as a peer on the CPU. Default: $SHEAF_MKL", 1},
    {"no-peer", NO_PEER, NULL, 0, "Time Sheaf alone", 1},
    {"no-limit", NO_LIMIT, NULL, 0, "Do not measure bandwidth and peak", 1},
    {"row-major", ROW_MAJOR, NULL, 0, "Give Sheaf row-major matrices", 2},
    {"host", HOST, NULL, 0, "Keep a GPU's operands in host memory (no peer, no limit)", 2},
    {"host-sizes", HOST_SIZES, NULL, 0, "Give a ragged batch on a GPU host copies of its sizes", 2},
    {"count", COUNT, "N", 0, "Matrices per batch, in place of the standard number", 2},
    {"runs", RUNS, "N", 0, "Timed runs, after one to warm up. The best counts. Default: 5", 3},
    {"cpu-time", CPU_TIME, NULL, 0, "Time one CPU thread by its own clock, for a busy machine", 3},
    {"cliffs", CLIFFS, "all", OPTION_ARG_OPTIONAL,
     "Fail if a size takes over 1.15 times as long as the next listed one. Tries both ends and the middle of "
     "the gap under each case, or all of it",
     3},
    {"latency", LATENCY, NULL, 0, "Add dsolve/4:call, a warm call on one small system", 3},
    {"csv", CSV, "FILE", 0, "Write rows of device,case,value,peer,peer_value", 4},
    {"verbose", VERBOSE, NULL, 0, "Print the time of every peer", 4},
    {"list", LIST, NULL, 0, "Print the cases' names, and time nothing", 4},
    {0},
};

static const char description[] =
    "Times Sheaf beside the fastest peer, in nanoseconds per matrix, and checks each result.\v"
    "A case is a type (s, d, c, z), an operation (gemm, gemv, gemv.t, trsm, trmm, syrk, getrf, getrs, solve, "
    "inverse, logdet, potrf, potrs, posv, geqrf, geqp3, orgqr, ormqr, lstsq, eigh, eigvalsh, svd, svdvals) "
    "and a size:\n"
    "  dgetrf/33        a strided batch of 33 by 33 matrices\n"
    "  dgeqrf/100x20    rows by columns of A; in trsm and trmm, of B\n"
    "  dgemm/8x4x100    m by n by k; in ormqr, k is the columns that Q multiplies\n"
    "  zpotrf/1..100    a ragged batch\n"
    "  dgemv/leaves     ragged, with sides of 1 to 30 by 8 to 10,000, or the reverse\n"
    "  dgetrf/4096:one  a single matrix\n"
    "  dsolve/4:call    one call per matrix; on a GPU, the host's time only\n\n"
    "Any other word filters the device's built-in list: getrf, '..' and '/32$' select the names that contain "
    "them, with $ for the end, and * ? [] as in the shell. With no word, the whole list runs.\n\n"
    "Options that change the problem are added to the case's name, as in dgetrf/32:row-major.\n\n"
    "Exit status: 0 all well; 1 a wrong result, a failed call or a cliff; 2 bad usage; 3 no memory, or no "
    "working device.";

static bool *switch_for(options *o, int key)
{
    bool *const switches[] = {
        [GAIN - DEVICE] = &o->gain,         [NO_PEER - DEVICE] = &o->no_peer,
        [NO_LIMIT - DEVICE] = &o->no_limit, [HOST_SIZES - DEVICE] = &o->layout.has_host_sizes,
        [HOST - DEVICE] = &o->on_host,      [CPU_TIME - DEVICE] = &o->cpu_time,
        [LATENCY - DEVICE] = &o->latency,   [LIST - DEVICE] = &o->list,
        [VERBOSE - DEVICE] = &o->verbose,
    };
    return key >= DEVICE && key <= VERBOSE ? switches[key - DEVICE] : NULL;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    options *o = state->input;
    switch (key) {
    case DEVICE:
        o->device = text;
        return 0;
    case CSV:
        o->csv = text;
        return 0;
    case MKL:
        o->mkl = text;
        return 0;
    case THREADS:
        o->threads = whole_number(state, "threads", text, 0, MAX_THREADS);
        return 0;
    case RUNS:
        o->runs = whole_number(state, "runs", text, 1, MAX_RUNS);
        return 0;
    case COUNT:
        o->count = whole_number(state, "count", text, 1, MAX_COUNT);
        return 0;
    case ROW_MAJOR:
        o->layout.order = SHEAF_ROW_MAJOR;
        return 0;
    case CLIFFS:
        if (text && strcmp(text, "all") != 0)
            argp_error(state, "--cliffs is '%s', but expects 'all' or nothing", text);
        o->cliffs = text ? ALL_SIZES : EDGE_SIZES;
        return 0;
    case ARGP_KEY_ARGS:
        o->words = state->argv + state->next;
        o->word_count = state->argc - state->next;
        return 0;
    default:
        if (!switch_for(o, key))
            return ARGP_ERR_UNKNOWN;
        *switch_for(o, key) = true;
        return 0;
    }
}

options options_parse(int argc, char **argv)
{
    const struct argp parser = {
        .options = option_table, .parser = parse_option, .args_doc = "[CASE|FILTER]...", .doc = description};
    options o = {.device = "auto", .mkl = getenv("SHEAF_MKL"), .threads = 1, .runs = DEFAULT_RUNS};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &o);
    return o;
}

static bool matches(const bench_case *c, const char *filter)
{
    char name[CASE_NAME_SIZE], ended[CASE_NAME_SIZE + 1], pattern[2 * CASE_NAME_SIZE];
    case_name(c, name);
    snprintf(ended, sizeof ended, "%s$", name);
    return snprintf(pattern, sizeof pattern, "*%s*", filter) < (int)sizeof pattern &&
           fnmatch(pattern, ended, 0) == 0;
}

/* Writes the cases of one word, and returns their number. */
static int select_cases(const char *word, bool on_gpu, bench_case *cases)
{
    const char *objection = case_parse(word, cases);
    if (!objection)
        return 1;
    const int listed = case_list(on_gpu, cases);
    int count = 0;
    for (int i = 0; i < listed; i++)
        if (matches(&cases[i], word))
            cases[count++] = cases[i];
    if (count == 0)
        quit(EXIT_USAGE, "'%s' matches no listed case, and is no case itself: %s", word, objection);
    return count;
}

bench_case *options_cases(const options *o, bool on_gpu, int *count)
{
    bench_case *cases = calloc((size_t)o->word_count + 1, MAX_LISTED_CASES * sizeof *cases);
    if (!cases)
        quit(EXIT_RESOURCES, "out of memory");
    *count = o->word_count == 0 && !o->latency ? case_list(on_gpu, cases) : 0;
    for (int i = 0; i < o->word_count; i++)
        *count += select_cases(o->words[i], on_gpu, cases + *count);
    if (o->latency)
        *count += select_cases("dsolve/4:call", on_gpu, cases + *count);
    return cases;
}
