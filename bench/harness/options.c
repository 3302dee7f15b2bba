#include "options.h"

#include "names.h"
#include "support.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024, MAX_RUNS = 1000000, MAX_COUNT = 1 << 30 };
enum { FIRST_KEY = 256 /* past the short options */, GENERAL = 1, DENSE_ONLY };

static options given = {.device = "auto", .threads = -1, .builds = 3};

/* An option sets one of a flag, a text and a number. */
static const struct rule {
    const char *name, *argument, *help;
    bool *flag;
    const char **text;
    int *number, least, most;
    bool is_dense_only;
} rules[] = {
    {"device", "NAME", "auto (the default), cpu, cuda or cuda:N", .text = &given.device},
    {"threads", "N",
     "Sheaf's threads, 0 for all cores. Default: 1, but all for dense cases and H-matrices on a GPU. Peers "
     "have one",
     .number = &given.threads, .most = MAX_THREADS},
    {"runs", "N", "Timed runs, after one to warm up. The best counts. Default: 5, or 20 for h.multiply",
     .number = &given.runs, .least = 1, .most = MAX_RUNS},
    {"builds", "N", "Runs of h.build, h.solve and bem, which have no warm-up. Default: 3",
     .number = &given.builds, .least = 1, .most = MAX_RUNS},
    {"cpu-time", NULL, "Time one CPU thread by its own clock, for a busy machine", .flag = &given.cpu_time},
    {"mkl", "FILE", "MKL's libmkl_rt, as a dense peer on the CPU. Default: $SHEAF_MKL", .text = &given.mkl},
    {"no-peer", NULL, "Time Sheaf alone", .flag = &given.no_peer},
    {"no-limit", NULL, "Do not measure bandwidth and peak for the dense cases", .flag = &given.no_limit},
    {"latency", NULL, "Add dsolve/4:call, a warm call on one small system", .flag = &given.latency},
    {"csv", "FILE", "Write rows of device,case,value,peer,peer_value", .text = &given.csv},
    {"verbose", NULL, "Print the time of every peer", .flag = &given.verbose},
    {"list", NULL, "Print the cases' names, and time nothing", .flag = &given.list},

    {"gain", NULL, "Also time Sheaf on all cores", .flag = &given.gain, .is_dense_only = true},
    {"row-major", NULL, "Give Sheaf row-major matrices", .flag = &given.row_major, .is_dense_only = true},
    {"host", NULL, "Keep a GPU's operands in host memory (no peer, no limit)", .flag = &given.on_host,
     .is_dense_only = true},
    {"host-sizes", NULL, "Give a ragged batch on a GPU host copies of its sizes", .flag = &given.host_sizes,
     .is_dense_only = true},
    {"count", "N", "Matrices per batch, in place of the standard number", .number = &given.count, .least = 1,
     .most = MAX_COUNT, .is_dense_only = true},
    {"cliffs", "all",
     "Fail if a size takes over 1.15 times as long as the next listed one. Tries both ends and the middle of "
     "the gap under each case, or all of it",
     .text = &given.cliffs, .is_dense_only = true},
};

enum { RULES = sizeof rules / sizeof *rules };

static const char description[] =
    "Times Sheaf beside the fastest peer, and checks each result.\v"
    "A dense case is a type (s, d, c, z), an operation (gemm, gemv, gemv.t, trsm, trmm, syrk, getrf, getrs, "
    "solve, inverse, logdet, potrf, potrs, posv, geqrf, geqp3, orgqr, ormqr, lstsq, eigh, eigvalsh, svd, "
    "svdvals) and a size. Its value is nanoseconds per matrix.\n"
    "  dgetrf/33        a strided batch of 33 by 33 matrices\n"
    "  dgeqrf/100x20    rows by columns of A; in trsm and trmm, of B\n"
    "  dgemm/8x4x100    m by n by k; in ormqr, k is the columns that Q multiplies\n"
    "  zpotrf/1..100    a ragged batch\n"
    "  dgemv/leaves     ragged, with sides of 1 to 30 by 8 to 10,000, or the reverse\n"
    "  dgetrf/4096:one  a single matrix\n"
    "  dsolve/4:call    one call per matrix; on a GPU, the host's time only\n\n"
    "The other cases are in double, and their times in nanoseconds.\n\n"
    "The MAGMA layer, per matrix, beside Sheaf's own call:\n"
    "  magma.dgetrf/32     magma_dgetrf_batched\n"
    "  magma.dgemm/1..64   magmablas_dgemm_vbatched_max_nocheck, and the plain form\n"
    "  magma.dgemv/leaves  the same for dgemv, also on a range\n\n"
    "Sparse matrices in sorted CSR, beside cuSPARSE on a GPU:\n"
    "  spmv/MATRIX    A times a vector\n"
    "  spadd/MATRIX   A plus its transpose: both steps, into arrays that exist\n"
    "  spgemm/MATRIX  A times A, likewise\n"
    "MATRIX is stencil7:N or stencil27:N, on a cube of side N up to 670 or 430, or rmat:N, an R-MAT graph of "
    "2^N nodes with 8 edges each, for N up to 27.\n\n"
    "A refactorization and a refined solve, beside UMFPACK or KLU on the CPU:\n"
    "  direct/N^2        the Kronecker sum of tridiag(-1.25, 2, -0.75); also N^3\n"
    "  direct/N^2xCOUNT  COUNT such systems\n"
    "  direct/isooctane  1,000 systems from $SHEAF_DATA/matrices/batches/isooctane;\n"
    "                    also gri30, dodecane_lu and ACTIVSg200\n"
    "One system also gives the rows direct.analyse, and direct.fill, the entries of L + U.\n\n"
    "The H-matrix of the Laplace single layer:\n"
    "  h.build/MESH     the build\n"
    "  h.bytes/MESH     bytes stored per triangle\n"
    "  h.multiply/MESH  a product, beside reading those bytes once\n"
    "  h.solve/MESH     GMRES, to the matrix's tolerance\n"
    "  bem/MESH         the whole of `sheaf bem MESH`\n"
    "  MESH             all five\n"
    "MESH is sphere:LEVEL, at tolerance 1e-4, or 216h, at 1e-6, which is "
    "$SHEAF_DATA/meshes/hacapk_input_216h.pbf.gz.\n\n"
    "Any other word filters the device's built-in list of dense cases: getrf, '..' and '/32$' select the "
    "names that contain them, with $ for the end, and * ? [] as in the shell. With no word, the whole list "
    "runs.\n\n"
    "Options that change the problem are added to the case's name, as in dgetrf/32:row-major.\n\n"
    "Exit status: 0 all well; 1 a wrong result, a failed call or a cliff; 2 bad usage; 3 no memory for the "
    "operands, or no working device.";

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    if (key == ARGP_KEY_ARGS) {
        given.words = state->argv + state->next;
        given.word_count = state->argc - state->next;
        return 0;
    }
    if (key < FIRST_KEY || key >= FIRST_KEY + RULES)
        return ARGP_ERR_UNKNOWN;
    const struct rule *r = &rules[key - FIRST_KEY];
    const char *rest = text ? text : "";
    if (r->text == &given.cliffs && text && strcmp(text, "all") != 0)
        argp_error(state, "--cliffs is '%s', but expects 'all' or nothing", text);
    if (r->flag)
        *r->flag = true;
    else if (r->text)
        *r->text = rest;
    else if (!read_number(&rest, r->least, r->most, r->number) || *rest)
        argp_error(state, "--%s is '%s', but expects a whole number from %d to %d", r->name, text, r->least,
                   r->most);
    if (r->is_dense_only)
        given.dense_option = r->name;
    return 0;
}

options parse_options(int argc, char **argv)
{
    struct argp_option table[RULES + 2] = {[RULES] = {.doc = "For dense cases only:", .group = DENSE_ONLY}};
    for (int i = 0; i < RULES; i++)
        table[i] = (struct argp_option){.name = rules[i].name,
                                        .key = FIRST_KEY + i,
                                        .arg = rules[i].argument,
                                        .flags = rules[i].text == &given.cliffs ? OPTION_ARG_OPTIONAL : 0,
                                        .doc = rules[i].help,
                                        .group = rules[i].is_dense_only ? DENSE_ONLY : GENERAL};
    const struct argp parser = {
        .options = table, .parser = parse_option, .args_doc = "[CASE|FILTER]...", .doc = description};
    given.mkl = getenv("SHEAF_MKL");
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, NULL);
    return given;
}
