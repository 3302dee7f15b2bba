/* sheaf-bench-sparse: times products and sums of sparse matrices. */
#include "../gpu.h"
#include "trial.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 256, MOST_THREADS = 1024, MOST_RUNS = 1000000 };
enum { DEVICE = 256, THREADS, RUNS, NO_PEER, CPU_TIME, CSV };

static const char *const operation_names[SPARSE_OPERATIONS] = {"spmv", "spadd", "spgemm"};
static const char *const family_names[FAMILIES] = {"stencil7", "stencil27", "rmat"};
/* Up to these sizes, 32 bits count the entries. */
static const int largest_sizes[FAMILIES] = {670, 430, 27};

static const struct argp_option option_table[] = {
    {"device", DEVICE, "NAME", 0, "auto (the default), cpu, cuda or cuda:N", 1},
    {"threads", THREADS, "N", 0, "0 for all cores. Default: 1", 1},
    {"runs", RUNS, "N", 0, "Timed runs, after one to warm up. The best counts. Default: 5", 2},
    {"no-peer", NO_PEER, NULL, 0, "Leave out cuSPARSE", 2},
    {"cpu-time", CPU_TIME, NULL, 0, "Time one CPU thread by its own clock, for a busy machine", 2},
    {"csv", CSV, "FILE", 0, "Write rows of device,case,value,peer,peer_value", 3},
    {0},
};

static const char description[] =
    "Times sparse matrices in double and sorted CSR, beside cuSPARSE on a GPU, and checks each result.\v"
    "A case is OPERATION/MATRIX, such as spgemm/stencil27:100, and its value is nanoseconds per call.\n"
    "  spmv         A times a vector\n"
    "  spadd        A plus its transpose: both steps, into arrays that exist\n"
    "  spgemm       A times A, likewise\n"
    "  stencil7:N   a 7-point stencil on a cube of side N, up to 670\n"
    "  stencil27:N  a 27-point stencil, up to 430\n"
    "  rmat:N       an R-MAT graph of 2^N nodes with 8 edges each, up to 27\n\n"
    "Exit status: 0 all well; 1 a wrong result; 2 bad usage; 3 no memory, or no working device.";

typedef struct request {
    const char *device, *csv;
    int threads, runs, case_count;
    bool no_peer, cpu_time;
    sparse_case cases[MOST_CASES];
} request;

static bool find_case(const char *word, sparse_case *found)
{
    for (found->op = 0; found->op < SPARSE_OPERATIONS; found->op++)
        for (found->family = 0; found->family < FAMILIES; found->family++)
            for (found->size = 1; found->size <= largest_sizes[found->family]; found->size++) {
                snprintf(found->name, sizeof found->name, "%s/%s:%d", operation_names[found->op],
                         family_names[found->family], found->size);
                if (!strcmp(found->name, word))
                    return true;
            }
    return false;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *r = state->input;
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
    case ARGP_KEY_ARG:
        if (r->case_count == MOST_CASES)
            argp_error(state, "there are more than %d cases", MOST_CASES);
        else if (!find_case(text, &r->cases[r->case_count++]))
            argp_error(state, "'%s' is no case", text);
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a case");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int main(int argc, char **argv)
{
    static request r = {.device = "auto", .threads = 1, .runs = 5};
    const struct argp parser = {option_table, parse_option, "CASE...", .doc = description};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &r);
    setvbuf(stdout, NULL, _IOLBF, 0);

    static testbed bed;
    sheaf_context *ctx = bed.operands.ctx = open_device(r.device);
    bed.host.ctx = open_device("cpu");
    bed.device = sheaf_device_name(ctx);
    bed.on_gpu = strcmp(bed.device, "cpu") != 0;
    bed.gpu = bed.on_gpu ? gpu_open(ctx) : NULL;
    bed.clock = r.cpu_time ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    bed.runs = r.runs;
    require(ctx, sheaf_set_threads(ctx, r.threads));
    if (r.cpu_time && (bed.on_gpu || sheaf_threads(ctx) != 1))
        quit(EXIT_USAGE, "--cpu-time is for one thread on the CPU");
    const csv results = csv_open(r.csv, ctx);
    printf("%s (%s), threads: %d\n", bed.device, sheaf_device_description(ctx), sheaf_threads(ctx));

    int failures = 0;
    for (int k = 0; k < r.case_count; k++)
        failures += !run_trial(&bed, &r.cases[k], !r.no_peer, &results);
    csv_close(&results);
    if (bed.gpu)
        gpu_close(bed.gpu);
    arena_close(&bed.operands);
    arena_close(&bed.host);
    return failures ? EXIT_WRONG : EXIT_SUCCESS;
}
