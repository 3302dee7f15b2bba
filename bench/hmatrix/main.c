/* sheaf-bench-hmatrix: times H-matrices on meshes. */
#include "../gpu.h"
#include "study.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STUDIES = MESH_SPHERE_LEVEL_MAX + 2, MOST_THREADS = 1024, MOST_RUNS = 1000000 };
enum { DEVICE = 256, THREADS, RUNS, BUILDS, CPU_TIME, CSV };

static const char *const figure_names[FIGURES] = {"h.build", "h.bytes", "h.multiply", "h.solve", "bem"};

static const struct argp_option option_table[] = {
    {"device", DEVICE, "NAME", 0, "auto (the default), cpu, cuda or cuda:N", 1},
    {"threads", THREADS, "N", 0, "0 for all cores. Default: 1 on the CPU, and all beside a GPU", 1},
    {"runs", RUNS, "N", 0, "Timed products, after one to warm up. The best counts. Default: 20", 2},
    {"builds", BUILDS, "N", 0, "Timed builds, solves and commands. The best counts. Default: 3", 2},
    {"cpu-time", CPU_TIME, NULL, 0, "Time one CPU thread by its own clock, for a busy machine; not in bem",
     2},
    {"csv", CSV, "FILE", 0, "Write rows of device,case,value,peer,peer_value", 3},
    {0},
};

static const char description[] =
    "Times the H-matrix of the Laplace single layer in double, and checks each result.\v"
    "A mesh is sphere:LEVEL, at tolerance 1e-4, or 216h, at 1e-6, which is "
    "$SHEAF_DATA/meshes/hacapk_input_216h.pbf.gz. A mesh alone stands for all of its cases:\n"
    "  h.build/MESH     nanoseconds for the build\n"
    "  h.bytes/MESH     bytes stored per triangle\n"
    "  h.multiply/MESH  nanoseconds for a product, beside reading those bytes once\n"
    "  h.solve/MESH     nanoseconds for GMRES, to the same tolerance\n"
    "  bem/MESH         nanoseconds for the whole of `sheaf bem MESH`\n\n"
    "Exit status: 0 all well; 1 a wrong result; 2 bad usage; 3 no memory, or no working device.";

typedef struct request {
    const char *device, *csv;
    int threads, runs, builds, study_count;
    bool cpu_time;
    study studies[MOST_STUDIES];
} request;

static study *study_of(struct argp_state *state, const char *name)
{
    request *r = state->input;
    for (study *known = r->studies; known < r->studies + r->study_count; known++)
        if (!strcmp(known->name, name))
            return known;
    study *added = &r->studies[r->study_count];
    for (int level = 0; level <= MESH_SPHERE_LEVEL_MAX && r->study_count < MOST_STUDIES; level++) {
        *added = (study){.level = level, .tolerance = 1e-4};
        snprintf(added->name, sizeof added->name, "sphere:%d", level);
        memcpy(added->source, added->name, sizeof added->name);
        if (!strcmp(added->name, name))
            return &r->studies[r->study_count++];
    }
    const char *data = getenv("SHEAF_DATA");
    if (strcmp(name, "216h") != 0)
        quit(EXIT_USAGE, "'%s' is no mesh: expected 216h, or sphere:0 to sphere:%d", name,
             MESH_SPHERE_LEVEL_MAX);
    if (!data || !*data)
        quit(EXIT_USAGE, "216h needs SHEAF_DATA, the folder that holds meshes/");
    *added = (study){"216h", .level = -1, .tolerance = 1e-6};
    snprintf(added->source, sizeof added->source, "%s/meshes/hacapk_input_216h.pbf.gz", data);
    return &r->studies[r->study_count++];
}

static void add_cases(struct argp_state *state, const char *word)
{
    const char *slash = strchr(word, '/');
    study *mesh = study_of(state, slash ? slash + 1 : word);
    bool known = false;
    for (figure what = 0; what < FIGURES; what++) {
        const size_t length = strlen(figure_names[what]);
        if (!slash || ((size_t)(slash - word) == length && !strncmp(word, figure_names[what], length)))
            known = mesh->wanted[what] = true;
    }
    if (!known)
        argp_error(state, "'%s' is no case", word);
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
    case CPU_TIME:
        r->cpu_time = true;
        return 0;
    case THREADS:
        r->threads = whole_number(state, "threads", text, 0, MOST_THREADS);
        return 0;
    case RUNS:
        r->runs = whole_number(state, "runs", text, 1, MOST_RUNS);
        return 0;
    case BUILDS:
        r->builds = whole_number(state, "builds", text, 1, MOST_RUNS);
        return 0;
    case ARGP_KEY_ARG:
        add_cases(state, text);
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a case or a mesh");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

void report(bench *s, const study *mesh, figure what, bool right, double value, double memory,
            const char *remark, ...)
{
    if (!mesh->wanted[what])
        return;
    char name[CASE_NAME_SIZE];
    const int threads = sheaf_threads(s->bed.operands.ctx);
    const int length = snprintf(name, sizeof name, "%s/%s", figure_names[what], mesh->name);
    if (!s->bed.on_gpu && threads != 1)
        snprintf(name + length, sizeof name - length, ":threads=%d", threads);
    if (right) {
        csv_write(&s->results, name, value, memory > 0 ? "memory" : NULL, memory);
        printf("%-22s %12.*f %-5s  ", name, what == H_BYTES ? 0 : 3, what == H_BYTES ? value : 1e-6 * value,
               what == H_BYTES ? "bytes" : "ms");
    } else {
        s->failures++;
        printf("%-22s FAILED: ", name);
    }
    va_list arguments;
    va_start(arguments, remark);
    vprintf(remark, arguments);
    va_end(arguments);
    putchar('\n');
}

int main(int argc, char **argv)
{
    static request r = {.device = "auto", .threads = -1, .runs = 20, .builds = 3};
    const struct argp parser = {option_table, parse_option, "CASE|MESH...", .doc = description};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &r);
    setvbuf(stdout, NULL, _IOLBF, 0);

    static bench s;
    testbed *bed = &s.bed;
    sheaf_context *ctx = bed->operands.ctx = open_device(r.device);
    bed->host.ctx = open_device("cpu");
    bed->device = sheaf_device_name(ctx);
    bed->on_gpu = strcmp(bed->device, "cpu") != 0;
    bed->gpu = bed->on_gpu ? gpu_open(ctx) : NULL;
    bed->clock = r.cpu_time ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    bed->runs = r.runs;
    s.builds = r.builds;
    require(ctx, sheaf_set_threads(ctx, r.threads < 0 ? !bed->on_gpu : r.threads));
    if (r.cpu_time && (bed->on_gpu || sheaf_threads(ctx) != 1))
        quit(EXIT_USAGE, "--cpu-time is for one thread on the CPU");
    s.results = csv_open(r.csv, ctx);
    printf("%s (%s), threads: %d\n", bed->device, sheaf_device_description(ctx), sheaf_threads(ctx));

    for (const study *mesh = r.studies; mesh < r.studies + r.study_count; mesh++) {
        if (mesh->wanted[H_BUILD] || mesh->wanted[H_BYTES] || mesh->wanted[H_MULTIPLY] ||
            mesh->wanted[H_SOLVE])
            study_library(&s, mesh);
        if (mesh->wanted[BEM])
            study_command(&s, mesh);
    }
    csv_close(&s.results);
    if (bed->gpu)
        gpu_close(bed->gpu);
    arena_close(&bed->operands);
    arena_close(&bed->host);
    return s.failures ? EXIT_WRONG : EXIT_SUCCESS;
}
