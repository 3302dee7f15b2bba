#include "settings.h"

#include "gpu.h"

#include <stdio.h>
#include <string.h>

enum { MOST_THREADS = 1024 };
enum { DEVICE = 256, THREADS, RUNS, NO_PEER, CPU_TIME, CSV };

static const struct argp_option option_table[] = {
    {"device", DEVICE, "NAME", 0, "auto (the default), cpu, cuda or cuda:N", 1},
    {"threads", THREADS, "N", 0, "0 for all cores. Default: 1, but all for H-matrices on a GPU", 1},
    {"runs", RUNS, "N", 0,
     "Timed runs, after one to warm up. The best counts. Default: 5, or 20 for H-matrices", 2},
    {"no-peer", NO_PEER, NULL, 0, "Leave out the peers", 2},
    {"cpu-time", CPU_TIME, NULL, 0, "Time one CPU thread by its own clock, for a busy machine", 2},
    {"csv", CSV, "FILE", 0, "Write rows of device,case,value,peer,peer_value", 3},
    {0},
};

typedef struct request {
    settings given;
    bool (*is_case)(const char *word);
} request;

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    settings *r = state->input;
    switch (key) {
    case DEVICE:
        r->device = text;
        return 0;
    case CSV:
        r->csv = text;
        return 0;
    case NO_PEER:
        r->no_peer = true;
        return 0;
    case CPU_TIME:
        r->cpu_time = true;
        return 0;
    case THREADS:
        r->threads = whole_number(state, "threads", text, 0, MOST_THREADS);
        return 0;
    case RUNS:
        r->runs = whole_number(state, "runs", text, 1, MOST_RUNS);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp settings_parser = {.options = option_table, .parser = parse_option};

static error_t parse_case(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    settings *r = &wanted->given;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = r;
        return 0;
    case ARGP_KEY_ARG:
        if (r->case_count == MOST_CASES)
            argp_error(state, "there are more than %d cases", MOST_CASES);
        else if (!wanted->is_case(text))
            argp_error(state, "'%s' is no case", text);
        else
            r->cases[r->case_count++] = text;
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a case");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

settings read_settings(int argc, char **argv, const char *description, bool (*is_case)(const char *word))
{
    request r = {{.device = "auto", .threads = 1, .runs = 5}, is_case};
    const struct argp_child children[] = {{.argp = &settings_parser}, {0}};
    const struct argp parser = {NULL, parse_case, "CASE...", .doc = description, .children = children};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &r);
    return r.given;
}

void open_testbed(testbed *bed, const settings *given)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    sheaf_context *ctx = bed->operands.ctx = open_device(given->device);
    bed->host.ctx = open_device("cpu");
    bed->device = sheaf_device_name(ctx);
    bed->on_gpu = strcmp(bed->device, "cpu") != 0;
    bed->gpu = bed->on_gpu ? gpu_open(ctx) : NULL;
    bed->clock = given->cpu_time ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    bed->runs = given->runs;
    require(ctx, sheaf_set_threads(ctx, given->threads < 0 ? !bed->on_gpu : given->threads));
    if (given->cpu_time && (bed->on_gpu || sheaf_threads(ctx) != 1))
        quit(EXIT_USAGE, "--cpu-time is for one thread on the CPU");
    printf("%s (%s), threads: %d\n", bed->device, sheaf_device_description(ctx), sheaf_threads(ctx));
}

void close_testbed(testbed *bed)
{
    if (bed->gpu)
        gpu_close(bed->gpu);
    arena_close(&bed->operands);
    arena_close(&bed->host);
}
