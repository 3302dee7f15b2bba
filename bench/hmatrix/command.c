/* The whole of `sheaf bem`, from the start of its process to the end. It lies beside this program. */
#include "trial.h"

#include "../harness/report.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct command {
    const char *const *words;
    FILE *output;
    posix_spawn_file_actions_t actions;
} command;

static int empty_output(const contender *self)
{
    const command *c = self->state;
    return ftruncate(fileno(c->output), 0) != 0 || lseek(fileno(c->output), 0, SEEK_SET) != 0;
}

/* A command that fails leaves no report, which the check finds. */
static int spawn(const contender *self)
{
    const command *c = self->state;
    pid_t child = 0;
    int status = -1;
    const int number = posix_spawn(&child, c->words[0], &c->actions, NULL, (char *const *)c->words, environ);
    if (number)
        quit(EXIT_RESOURCES, "%s: %s", c->words[0], strerror(number));
    waitpid(child, &status, 0);
    return status == 0 ? 0 : empty_output(self);
}

static double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Against 4π·ε₀, less what N flat triangles may lose: their centres lie about 5 / N inside the sphere. */
static double sphere_error(const json_t *answer)
{
    const double loss = 1 - number_in(answer, "charge") / (16 * atan(1) * 8.8541878128e-12);
    return loss > 0 ? fmax(0, loss - 5 / number_in(answer, "triangles")) : -loss;
}

/* Against the dense solution in charges.tsv, beside the mesh, whose bodies read TRIANGLES:CHARGE. */
static double listed_error(const mesh_cases *mesh, const json_t *answer)
{
    const char *name = strrchr(mesh->source, '/') + 1;
    char path[PATH_MAX], line[1024];
    snprintf(path, sizeof path, "%.*scharges.tsv", (int)(name - mesh->source), mesh->source);
    FILE *table = fopen(path, "r");
    if (!table)
        quit(EXIT_USAGE, "%s: %s", path, strerror(errno));
    bool found = false;
    while (!found && fgets(line, sizeof line, table))
        found = !strncmp(line, name, strlen(name));
    fclose(table);
    if (!found)
        quit(EXIT_USAGE, "%s has no line for %s", path, name);

    const json_t *bodies = json_object_get(answer, "bodies");
    double worst = NAN;
    for (const char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
        const double wanted = strtod(colon + 1, NULL);
        double nearest = INFINITY;
        for (size_t i = 0; i < json_array_size(bodies); i++)
            nearest = fmin(nearest, fabs(number_in(json_array_get(bodies, i), "charge") / wanted - 1));
        worst = fmax(worst, nearest);
    }
    return worst;
}

static void check_charges(contender *self)
{
    const mesh_cases *mesh = self->problem;
    const int output = fileno(((const command *)self->state)->output);
    json_t *answer = lseek(output, 0, SEEK_SET) == 0 ? json_loadfd(output, 0, NULL) : NULL;
    const double error = mesh->level < 0 ? listed_error(mesh, answer) : sphere_error(answer);
    if (!answer)
        append(self->fault, "the command failed");
    else if (!(error <= MAX_ERROR_RATIO * mesh->tolerance))
        append(self->fault, "wrong result: a charge is off by %.1e", error);
    snprintf(self->remark, FAULT_SIZE,
             "last run: build %.2f s, solve %.2f s in %.0f iterations, charge %.7g C",
             number_in(answer, "build_seconds"), number_in(answer, "solve_seconds"),
             number_in(answer, "iterations"), number_in(answer, "charge"));
    json_decref(answer);
}

void run_command(testbed *bed, const mesh_cases *mesh)
{
    char self[PATH_MAX] = "", program[PATH_MAX], tolerance[32], threads[16];
    const char *const words[] = {
        program,     "bem",   "--tol",  tolerance, "--device",   sheaf_device_name(bed->ctx),
        "--threads", threads, "--json", "--",      mesh->source, NULL};
    command c = {.words = words, .output = tmpfile()};
    if (!c.output || readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        quit(EXIT_RESOURCES, "cannot prepare to run sheaf: %s", strerror(errno));
    snprintf(program, sizeof program, "%s/sheaf", dirname(self));
    snprintf(tolerance, sizeof tolerance, "%g", mesh->tolerance);
    snprintf(threads, sizeof threads, "%d", sheaf_threads(bed->ctx));
    posix_spawn_file_actions_init(&c.actions);
    posix_spawn_file_actions_adddup2(&c.actions, fileno(c.output), STDOUT_FILENO);

    contender sheaf = {.name = "sheaf bem",
                       .stages = {{.prepare = empty_output, .call = spawn}},
                       .check = check_charges,
                       .problem = mesh,
                       .state = &c,
                       .ctx = bed->ctx};
    take_turns(bed, (method){.runs = bed->options.builds, .clock = WALL_CLOCK, .checks_every_run = true},
               &sheaf, 1);
    report_time(bed, mesh->names[BEM], &sheaf, NULL);
    posix_spawn_file_actions_destroy(&c.actions);
    fclose(c.output);
}
