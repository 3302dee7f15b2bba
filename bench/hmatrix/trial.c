/* The family of H-matrices: its meshes, and which of their cases run together. */
#include "trial.h"

#include "io/mesh.h"

#include <stdlib.h>
#include <string.h>

static const char *const quantities[] = {"h.build/", "h.bytes/", "h.multiply/", "h.solve/", "bem/", NULL};

static mesh_cases parse_mesh(const char *name)
{
    mesh_cases mesh = {.level = -1, .tolerance = 1e-6};
    const char *rest = name, *data = getenv("SHEAF_DATA");
    if (skip(&rest, "sphere:") && read_number(&rest, 0, MESH_SPHERE_LEVEL_MAX, &mesh.level) && !*rest) {
        mesh.tolerance = 1e-4;
        snprintf(mesh.source, sizeof mesh.source, "sphere:%d", mesh.level);
    } else if (strcmp(name, "216h") != 0) {
        quit(EXIT_USAGE, "'%s' is no mesh: expected 216h, or sphere:0 to sphere:%d", name,
             MESH_SPHERE_LEVEL_MAX);
    } else if (!data || !*data) {
        quit(EXIT_USAGE, "216h needs SHEAF_DATA, the folder that holds meshes/");
    } else {
        snprintf(mesh.source, sizeof mesh.source, "%s/meshes/hacapk_input_216h.pbf.gz", data);
    }
    return mesh;
}

static void select_hmatrix(testbed *bed, const char *word)
{
    const char *mesh = word;
    const int named = read_one_of(&mesh, quantities);
    if (named < 0 && strchr(word, '/'))
        quit(EXIT_USAGE, "'%s' is no case: expected h.build, h.bytes, h.multiply, h.solve or bem", word);
    parse_mesh(mesh);
    for (int what = 0; what < QUANTITIES; what++)
        if (named < 0 || named == what)
            add_name(&bed->cases, "%s%s", quantities[what], mesh);
}

/* The first case of a mesh runs all of them. */
static void run_hmatrix(testbed *bed, const char *name)
{
    const char *mesh_name = name;
    read_one_of(&mesh_name, quantities);
    mesh_cases mesh = parse_mesh(mesh_name);
    for (int i = 0; i < bed->cases.count; i++) {
        const char *other = bed->cases.names[i], *rest = other;
        const int what = read_one_of(&rest, quantities);
        if (what < 0 || strcmp(rest, mesh_name) != 0)
            continue;
        if (other < name)
            return;
        mesh.names[what] = other;
    }
    if (mesh.names[H_BUILD] || mesh.names[H_BYTES] || mesh.names[H_MULTIPLY] || mesh.names[H_SOLVE])
        run_library(bed, &mesh);
    if (mesh.names[BEM])
        run_command(bed, &mesh);
}

const family hmatrix_family = {.prefixes = {"h.", "bem/", "sphere:", "216h"},
                               .select = select_hmatrix,
                               .run = run_hmatrix,
                               .runs = 20,
                               .all_threads_on_gpu = true};
