#include "options.h"

#include "io/mesh.h"
#include "io/source.h"
#include "option_numbers.h"

#include <argp.h>
#include <errno.h>
#include <math.h>
#include <sheaf/sheaf.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_SPD = 256,
    KEY_METHOD,
    KEY_RCOND,
    KEY_ALPHA,
    KEY_BETA,
    KEY_SPARSE,
    KEY_DENSE,
    KEY_VECTORS,
    KEY_RANGE,
    KEY_U,
    KEY_VH,
    KEY_FULL,
    KEY_POTENTIAL,
    KEY_UNIT,
    KEY_TOLERANCE,
    KEY_CHECK,
    KEY_PLOT,
    KEY_DEVICE,
    KEY_THREADS,
    KEY_JSON,
    KEY_PROGRESS
};

static const char *const command_names[] = {"info",    "solve", "lstsq", "multiply", "add",
                                            "convert", "eig",   "svd",   "bem"};
static const char command_list[] = "info, solve, lstsq, multiply, add, convert, eig, svd or bem";
static const char *const method_names[] = {"auto", "dense", "sparse"};

static const char usage[] = "info [FILE]\n"
                            "solve MATRIX... [-b RHS]... [-o X]\n"
                            "lstsq A B [-o X]\n"
                            "lstsq MATRIX... -b RHS... [-o X]\n"
                            "multiply A B -o C\n"
                            "add A B -o C [--alpha A] [--beta B]\n"
                            "convert IN OUT\n"
                            "eig MATRIX... [-o VALUES] [--vectors V] [--range FIRST:END]\n"
                            "svd MATRIX... [-o S] [--u U] [--vh VH] [--full]\n"
                            "bem MESH [--potential VOLTS] [--unit UNIT] [--tol T] [-o OUT.vtu]";

static const char summary[] =
    "Solves batches of linear systems or least-squares problems, multiplies, adds or converts dense or "
    "sparse matrices, finds their "
    "eigenvalues or singular values, or finds the charge on conductors, on a GPU or the CPU.\v"
    "A batch is a .npy stack (count x rows x columns), an .npz of any mix of sizes, or files of one matrix: "
    "a table (CSV, TSV or text), Matrix Market or Harwell-Boeing, gzipped or not, or SciPy's sparse .npz. "
    "The name - is standard input or output. All MATRIX arguments make one "
    "batch, in order, and so do all RHS arguments.\n\n"
    "A MESH is a .pbf, OBJ, STL, OFF, PLY or Gmsh file, gzipped or not, or sphere:LEVEL for a unit "
    "sphere of 20*4^LEVEL triangles. Under mpirun, the ranks share the work of bem, and the large "
    "eigenvectors of eig.\n\n"
    "Exit status: 0 all well; 1 some system failed, and the others were written; 2 bad usage or input; "
    "3 no memory, disk space or device.";

static const struct argp_option table[] = {
    {"output", 'o', "FILE", 0,
     "Write the result as .npy (equal sizes), .npz (any), or .mtx, .csv, .tsv or .txt (one matrix); for bem, "
     "the charge density "
     "as .vtu",
     1},
    {NULL, 0, NULL, 0, "For solve and lstsq:", 2},
    {"rhs", 'b', "RHS", 0, "Right-hand sides; may be repeated. Without it, solve takes b = A*1", 2},
    {NULL, 0, NULL, 0, "For solve:", 3},
    {"spd", KEY_SPD, NULL, 0, "Use Cholesky: every matrix is symmetric (Hermitian) positive definite", 3},
    {"method", KEY_METHOD, "METHOD", 0,
     "dense, sparse, or auto (the default), which goes by size and density", 3},
    {NULL, 0, NULL, 0, "For lstsq:", 4},
    {"rcond", KEY_RCOND, "R", 0,
     "Lower each rank until the condition number is at most 1/R. Default: drop only the columns that "
     "depend on others to working precision",
     4},
    {NULL, 0, NULL, 0, "For eig, whose matrices are symmetric (Hermitian):", 5},
    {"vectors", KEY_VECTORS, "V", 0, "Also write the eigenvectors, as columns", 5},
    {"range", KEY_RANGE, "FIRST:END", 0,
     "Keep only these of the ascending values, counted from 0 and without END", 5},
    {NULL, 0, NULL, 0, "For svd, where A = U*diag(S)*VH:", 6},
    {"u", KEY_U, "U", 0, "Also write the left vectors, as columns", 6},
    {"vh", KEY_VH, "VH", 0, "Also write the right vectors, as conjugated rows", 6},
    {"full", KEY_FULL, NULL, 0, "Make U and VH square, in place of min(rows, columns) vectors", 6},
    {NULL, 0, NULL, 0, "For bem:", 7},
    {"potential", KEY_POTENTIAL, "VOLTS", 0, "The potential of all bodies. Default: a .pbf file's own, or 1",
     7},
    {"unit", KEY_UNIT, "UNIT", 0,
     "The unit of the coordinates: m (the default), cm, mm, um, nm, in, mil or ft", 7},
    {"tol", KEY_TOLERANCE, "T", 0, "The relative error of the compressed matrix. Default: 1e-4", 7},
    {"check-all", KEY_CHECK, NULL, 0, "Compare the matrix with every entry, in place of a sample", 7},
    {"plot", KEY_PLOT, "BLOCKS.svg", 0, "Draw the matrix's blocks, coloured by rank", 7},
    {NULL, 0, NULL, 0, "For add, where C = alpha*A + beta*B:", 8},
    {"alpha", KEY_ALPHA, "A", 0, "A's factor, such as -2.5 or 1+2j. Default: 1", 8},
    {"beta", KEY_BETA, "B", 0, "B's factor. Default: 1", 8},
    {NULL, 0, NULL, 0, "For multiply, add and convert:", 9},
    {"sparse", KEY_SPARSE, NULL, 0, "Write a coordinate .mtx or SciPy's sparse .npz, whatever the inputs", 9},
    {"dense", KEY_DENSE, NULL, 0, "Write a dense array, whatever the inputs", 9},
    {NULL, 0, NULL, 0, "For every command:", 10},
    {"device", KEY_DEVICE, "DEVICE", 0, "auto (the default), cpu, cuda or cuda:N", 10},
    {"threads", KEY_THREADS, "N", 0, "Use N host threads", 10},
    {"json", KEY_JSON, NULL, 0, "Print the report as one JSON object", 10},
    {"quiet", 'q', NULL, 0, "Print only errors and failed systems", 10},
    {"progress", KEY_PROGRESS, NULL, 0, "Show progress even without a terminal, as under mpirun", 10},
    {0},
};

static void add_argument(struct argp_state *state, const char *argument)
{
    options *given = state->input;
    if (given->command != COMMAND_NONE) {
        given->files.paths[given->files.count++] = argument;
        return;
    }
    for (command known = 0; known < COMMAND_NONE; known++)
        if (strcmp(argument, command_names[known]) == 0)
            given->command = known;
    if (given->command == COMMAND_NONE)
        argp_error(state, "'%s' is not a command: use %s", argument, command_list);
}

static void set_output(struct argp_state *state, const char *option, const char **path, const char *argument)
{
    if (*path)
        argp_error(state, "%s is given twice", option);
    *path = argument;
}

static solve_method parse_method(struct argp_state *state, const char *argument)
{
    for (solve_method known = METHOD_AUTO; known <= METHOD_SPARSE; known++)
        if (strcmp(argument, method_names[known]) == 0)
            return known;
    argp_error(state, "--method takes auto, dense or sparse, not '%s'", argument);
    return METHOD_AUTO;
}

static void check_algebra_usage(struct argp_state *state)
{
    const options *given = state->input;
    const char *name = command_names[given->command];
    const bool has_two = given->command == COMMAND_MULTIPLY || given->command == COMMAND_ADD;
    if (has_two && (given->files.count != 2 || !given->output))
        argp_error(state, "%s needs two files and an output: %s A B -o C", name, name);
    if (given->command == COMMAND_CONVERT && given->files.count != (given->output ? 1 : 2))
        argp_error(state, "convert needs a file and an output: convert IN OUT");
    if (given->command != COMMAND_ADD && given->has_factors)
        argp_error(state, "--alpha and --beta belong to add");
    if (!has_two && given->command != COMMAND_CONVERT && (given->sparse || given->dense))
        argp_error(state, "--sparse and --dense belong to multiply, add and convert");
    if (given->sparse && given->dense)
        argp_error(state, "give --sparse or --dense, not both");
}

static void check_usage(struct argp_state *state)
{
    const options *given = state->input;
    if (given->command == COMMAND_NONE) {
        argp_error(state, "name a command: %s", command_list);
        return;
    }
    const bool is_lstsq = given->command == COMMAND_LSTSQ, has_b = given->right_sides.count > 0;
    if (given->command != COMMAND_SOLVE && (given->spd || given->has_method))
        argp_error(state, "--spd and --method belong to solve");
    if (given->command != COMMAND_SOLVE && !is_lstsq && has_b)
        argp_error(state, "-b belongs to solve and lstsq");
    if (!is_lstsq && given->rcond >= 0)
        argp_error(state, "--rcond belongs to lstsq");
    if (is_lstsq && (has_b ? given->files.count == 0 : given->files.count != 2))
        argp_error(state, "lstsq needs two files, A B, or else MATRIX... with -b before each RHS");
    if (given->command == COMMAND_INFO && (given->files.count > 1 || given->output))
        argp_error(state, "info takes at most one FILE, and no -o");
    if (given->command != COMMAND_EIG && (given->vectors || given->has_range))
        argp_error(state, "--vectors and --range belong to eig");
    if (given->command != COMMAND_SVD && (given->u || given->vh || given->full))
        argp_error(state, "--u, --vh and --full belong to svd");
    if (given->full && !given->u && !given->vh)
        argp_error(state, "--full needs --u or --vh");
    check_algebra_usage(state);
    if (given->command != COMMAND_BEM &&
        (given->has_potential || given->unit > 0 || given->has_tolerance || given->checks_all || given->plot))
        argp_error(state, "--unit, --potential, --tol, --check-all and --plot belong to bem");
    if (given->command == COMMAND_BEM && given->files.count != 1)
        argp_error(state, "bem needs one MESH: a file, or sphere:LEVEL");
    if (given->command != COMMAND_INFO && given->files.count == 0)
        argp_error(state, "%s needs at least one MATRIX", command_names[given->command]);
}

static int count_standard(const char *const *paths, int count)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        found += io_is_standard(paths[i]);
    return found;
}

static void check_standard_streams(struct argp_state *state)
{
    options *given = state->input;
    const char *const outputs[] = {given->output, given->vectors, given->u, given->vh, given->plot};
    const int writers = count_standard(outputs, sizeof outputs / sizeof outputs[0]);
    if (writers > 1 || count_standard(given->files.paths, given->files.count) +
                               count_standard(given->right_sides.paths, given->right_sides.count) >
                           1)
        argp_error(state, "only one input and one output may be -");
    given->fills_stdout = writers > 0;
}

static error_t parse_algebra_option(int key, const char *argument, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case KEY_ALPHA:
        given->alpha = parse_factor(state, "--alpha", argument);
        given->has_factors = true;
        break;
    case KEY_BETA:
        given->beta = parse_factor(state, "--beta", argument);
        given->has_factors = true;
        break;
    case KEY_SPARSE:
        given->sparse = true;
        break;
    case KEY_DENSE:
        given->dense = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static error_t parse_bem_option(int key, const char *argument, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case KEY_POTENTIAL:
        given->potential = read_real(argument);
        given->has_potential = true;
        if (!(fabs(given->potential) <= MESH_VALUE_MAX))
            argp_error(state,
                       "--potential takes a number of volts, such as -2.5, of size at most %g, not '%s'",
                       MESH_VALUE_MAX, argument);
        break;
    case KEY_UNIT:
        given->unit = parse_unit(state, argument);
        break;
    case KEY_TOLERANCE:
        given->tolerance = read_real(argument);
        given->has_tolerance = true;
        if (!(given->tolerance >= 1e-12 && given->tolerance < 1))
            argp_error(state, "--tol takes a number of at least 1e-12 and under 1, such as 1e-6, not '%s'",
                       argument);
        break;
    case KEY_CHECK:
        given->checks_all = true;
        break;
    case KEY_PLOT:
        set_output(state, "--plot", &given->plot, argument);
        break;
    default:
        return parse_algebra_option(key, argument, state);
    }
    return 0;
}

static error_t parse_spectral_option(int key, const char *argument, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case KEY_VECTORS:
        set_output(state, "--vectors", &given->vectors, argument);
        break;
    case KEY_RANGE:
        given->range = parse_range(state, argument);
        given->has_range = true;
        break;
    case KEY_U:
        set_output(state, "--u", &given->u, argument);
        break;
    case KEY_VH:
        set_output(state, "--vh", &given->vh, argument);
        break;
    case KEY_FULL:
        given->full = true;
        break;
    default:
        return parse_bem_option(key, argument, state);
    }
    return 0;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        given->files.paths = calloc((size_t)state->argc, sizeof(char *));
        given->right_sides.paths = calloc((size_t)state->argc, sizeof(char *));
        if (!given->files.paths || !given->right_sides.paths)
            argp_failure(state, STATUS_NO_RESOURCE, ENOMEM, "cannot start");
        break;
    case ARGP_KEY_ARG:
        add_argument(state, argument);
        break;
    case ARGP_KEY_END:
        check_usage(state);
        if (given->command == COMMAND_LSTSQ && given->right_sides.count == 0) /* A B means A -b B */
            given->right_sides.paths[given->right_sides.count++] = given->files.paths[--given->files.count];
        if (given->command == COMMAND_CONVERT && !given->output)
            given->output = given->files.paths[--given->files.count];
        check_standard_streams(state);
        break;
    case 'b':
        given->right_sides.paths[given->right_sides.count++] = argument;
        break;
    case 'o':
        set_output(state, "-o", &given->output, argument);
        break;
    case 'q':
        given->quiet = true;
        break;
    case KEY_SPD:
        given->spd = true;
        break;
    case KEY_METHOD:
        given->method = parse_method(state, argument);
        given->has_method = true;
        break;
    case KEY_RCOND:
        given->rcond = parse_rcond(state, argument);
        break;
    case KEY_DEVICE:
        given->device = argument;
        break;
    case KEY_THREADS:
        given->threads = parse_threads(state, argument);
        break;
    case KEY_PROGRESS:
        given->progress = true;
        break;
    case KEY_JSON:
        given->json = true;
        break;
    default:
        return parse_spectral_option(key, argument, state);
    }
    return 0;
}

options options_parse(int argc, char **argv)
{
    static const struct argp parser = {
        .options = table, .parser = parse_option, .args_doc = usage, .doc = summary};
    argp_program_version = "sheaf " SHEAF_VERSION;
    argp_err_exit_status = STATUS_BAD_INPUT;

    options given = {.command = COMMAND_NONE,
                     .device = "auto",
                     .rcond = -1,
                     .potential = 1,
                     .tolerance = 1e-4,
                     .alpha = {1, 0},
                     .beta = {1, 0}};
    if (argp_parse(&parser, argc, argv, 0, NULL, &given) != 0)
        exit(STATUS_NO_RESOURCE);
    return given;
}

void options_free(options *given)
{
    free(given->files.paths);
    free(given->right_sides.paths);
}
