/* sheaf-bench-hmatrix: times H-matrices on meshes. */
#include "../settings.h"
#include "study.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STUDIES = MESH_SPHERE_LEVEL_MAX + 2, BUILDS = 256 };

static const char *const figure_names[FIGURES] = {"h.build", "h.bytes", "h.multiply", "h.solve", "bem"};

static const struct argp_option option_table[] = {
    {"builds", BUILDS, "N", 0, "Timed builds, solves and commands. The best counts. Default: 3", 2},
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
    settings given;
    int builds, study_count;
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
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &r->given;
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
    static request r = {{.device = "auto", .threads = -1, .runs = 20}, .builds = 3};
    const struct argp_child children[] = {{.argp = &settings_parser}, {0}};
    const struct argp parser = {option_table, parse_option, "CASE|MESH...", .doc = description,
                                .children = children};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &r);

    static bench s;
    open_testbed(&s.bed, &r.given);
    s.builds = r.builds;
    s.without_peer = r.given.no_peer;
    s.results = csv_open(r.given.csv, s.bed.operands.ctx);
    for (const study *mesh = r.studies; mesh < r.studies + r.study_count; mesh++) {
        if (mesh->wanted[H_BUILD] || mesh->wanted[H_BYTES] || mesh->wanted[H_MULTIPLY] ||
            mesh->wanted[H_SOLVE])
            study_library(&s, mesh);
        if (mesh->wanted[BEM])
            study_command(&s, mesh);
    }
    csv_close(&s.results);
    close_testbed(&s.bed);
    return s.failures ? EXIT_WRONG : EXIT_SUCCESS;
}
