#include "options.h"

#include <argp.h>
#include <errno.h>
#include <sheaf/sheaf.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_SPD = 256, KEY_METHOD, KEY_RCOND, KEY_DEVICE, KEY_THREADS, KEY_JSON, THREADS_MAX = 1024 };

static const char *const command_names[] = {"info", "solve", "lstsq", "multiply"};

static const char usage[] = "info [FILE]\n"
                            "solve MATRIX... [-b RHS]... [-o X]\n"
                            "lstsq A B [-o X]\n"
                            "lstsq MATRIX... -b RHS... [-o X]\n"
                            "multiply A B -o C";

static const char summary[] =
    "Solves batches of linear systems or least-squares problems, or multiplies matrices, on a GPU or the "
    "CPU.\v"
    "A batch is a .npy stack (count x rows x columns), an .npz of any mix of sizes, or Matrix Market files, "
    "gzipped or not. All MATRIX arguments make one batch, in order, and so do all RHS arguments.\n\n"
    "Exit status: 0 all well; 1 some system failed, and the others were written; 2 bad usage or input; "
    "3 no memory, disk space or device.";

static const struct argp_option table[] = {
    {"output", 'o', "FILE", 0, "Write the result as .npy (equal sizes), .npz (any) or .mtx (one matrix)", 1},
    {NULL, 0, NULL, 0, "For solve and lstsq:", 2},
    {"rhs", 'b', "RHS", 0, "Right-hand sides; may be repeated. Without it, solve takes b = A*1", 2},
    {NULL, 0, NULL, 0, "For solve:", 3},
    {"spd", KEY_SPD, NULL, 0, "Use Cholesky: every matrix is symmetric (Hermitian) positive definite", 3},
    {"method", KEY_METHOD, "METHOD", 0, "auto (the default) or dense; sparse is not available", 3},
    {NULL, 0, NULL, 0, "For lstsq:", 4},
    {"rcond", KEY_RCOND, "R", 0,
     "Lower each rank until the condition number is at most 1/R. Default: max(rows, columns) times the "
     "type's epsilon",
     4},
    {NULL, 0, NULL, 0, "For every command:", 5},
    {"device", KEY_DEVICE, "DEVICE", 0, "auto (the default), cpu, cuda or cuda:N", 5},
    {"threads", KEY_THREADS, "N", 0, "Use N host threads", 5},
    {"json", KEY_JSON, NULL, 0, "Print the report as one JSON object", 5},
    {"quiet", 'q', NULL, 0, "Print only errors and failed systems", 5},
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
        argp_error(state, "'%s' is not a command: use info, solve, lstsq or multiply", argument);
}

static int parse_threads(struct argp_state *state, const char *argument)
{
    char *end = NULL;
    const long threads = strtol(argument, &end, 10);
    if (*end != '\0' || threads < 1 || threads > THREADS_MAX)
        argp_error(state, "--threads takes a number from 1 to %d, not '%s'", THREADS_MAX, argument);
    return (int)threads;
}

static double parse_rcond(struct argp_state *state, const char *argument)
{
    char *end = NULL;
    const double rcond = strtod(argument, &end);
    if (end == argument || *end != '\0' || !(rcond >= 0 && rcond < 1))
        argp_error(state, "--rcond takes a number of at least 0 and under 1, such as 1e-10, not '%s'",
                   argument);
    return rcond;
}

static void check_method(struct argp_state *state, const char *method)
{
    if (strcmp(method, "sparse") == 0)
        argp_failure(state, STATUS_BAD_INPUT, 0,
                     "--method sparse is not available: auto and dense solve a sparse file as dense");
    else if (strcmp(method, "auto") != 0 && strcmp(method, "dense") != 0)
        argp_error(state, "--method takes auto or dense, not '%s'", method);
}

static void check_usage(struct argp_state *state)
{
    const options *given = state->input;
    if (given->command == COMMAND_NONE)
        argp_error(state, "name a command: info, solve, lstsq or multiply");
    const bool is_lstsq = given->command == COMMAND_LSTSQ, has_b = given->right_sides.count > 0;
    if (given->command != COMMAND_SOLVE && (given->spd || given->method))
        argp_error(state, "--spd and --method belong to solve");
    if (given->command != COMMAND_SOLVE && !is_lstsq && has_b)
        argp_error(state, "-b belongs to solve and lstsq");
    if (!is_lstsq && given->rcond >= 0)
        argp_error(state, "--rcond belongs to lstsq");
    if (is_lstsq && (has_b ? given->files.count == 0 : given->files.count != 2))
        argp_error(state, "lstsq needs two files, A B, or else MATRIX... with -b before each RHS");
    if (given->command == COMMAND_INFO && (given->files.count > 1 || given->output))
        argp_error(state, "info takes at most one FILE, and no -o");
    if (given->command == COMMAND_SOLVE && given->files.count == 0)
        argp_error(state, "solve needs at least one MATRIX");
    if (given->command == COMMAND_MULTIPLY && (given->files.count != 2 || !given->output))
        argp_error(state, "multiply needs two files and an output: multiply A B -o C");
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
        break;
    case 'b':
        given->right_sides.paths[given->right_sides.count++] = argument;
        break;
    case 'o':
        if (given->output)
            argp_error(state, "-o is given twice");
        given->output = argument;
        break;
    case 'q':
        given->quiet = true;
        break;
    case KEY_SPD:
        given->spd = true;
        break;
    case KEY_METHOD:
        check_method(state, argument);
        given->method = argument;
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
    case KEY_JSON:
        given->json = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

options options_parse(int argc, char **argv)
{
    static const struct argp parser = {
        .options = table, .parser = parse_option, .args_doc = usage, .doc = summary};
    argp_program_version = "sheaf " SHEAF_VERSION;
    argp_err_exit_status = STATUS_BAD_INPUT;

    options given = {.command = COMMAND_NONE, .device = "auto", .rcond = -1};
    if (argp_parse(&parser, argc, argv, 0, NULL, &given) != 0)
        exit(STATUS_NO_RESOURCE);
    return given;
}

void options_free(options *given)
{
    free(given->files.paths);
    free(given->right_sides.paths);
}
