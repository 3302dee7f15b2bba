/* The whole of `sheaf bem`, from the start of its process to the end. It lies beside this program. */
#include "study.h"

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

/* The command's report, or NULL if it failed. */
static json_t *run_command(const bench *s, const study *mesh, double *seconds)
{
    char self[PATH_MAX] = "", program[PATH_MAX], tolerance[32], threads[16];
    FILE *output = tmpfile();
    if (!output || readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        quit(EXIT_RESOURCES, "cannot prepare to run sheaf: %s", strerror(errno));
    snprintf(program, sizeof program, "%s/sheaf", dirname(self));
    snprintf(tolerance, sizeof tolerance, "%g", mesh->tolerance);
    snprintf(threads, sizeof threads, "%d", sheaf_threads(s->bed.operands.ctx));
    const char *const words[] = {program,     "bem",   "--tol",  tolerance, "--device",   s->bed.device,
                                 "--threads", threads, "--json", "--",      mesh->source, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);

    pid_t child = 0;
    int status = -1;
    const double start = seconds_on(CLOCK_MONOTONIC);
    const int number = posix_spawn(&child, program, &actions, NULL, (char *const *)words, environ);
    if (number)
        quit(EXIT_RESOURCES, "%s: %s", program, strerror(number));
    waitpid(child, &status, 0);
    *seconds = seconds_on(CLOCK_MONOTONIC) - start;

    posix_spawn_file_actions_destroy(&actions);
    rewind(output);
    json_t *answer = status == 0 ? json_loadf(output, 0, NULL) : NULL;
    fclose(output);
    return answer;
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
static double listed_error(const study *mesh, const json_t *answer)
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

void study_command(bench *s, const study *mesh)
{
    json_t *answer = NULL;
    double best = INFINITY, error = 0;
    for (int run = 0; run < s->builds && error <= LEEWAY * mesh->tolerance; run++) {
        double seconds = 0;
        json_decref(answer);
        answer = run_command(s, mesh, &seconds);
        best = fmin(best, seconds);
        error = mesh->level < 0 ? listed_error(mesh, answer) : sphere_error(answer);
    }
    report(s, mesh, BEM, error <= LEEWAY * mesh->tolerance, 1e9 * best, 0,
           "last run: build %.2f s, solve %.2f s in %.0f iterations, charge %.7g C",
           number_in(answer, "build_seconds"), number_in(answer, "solve_seconds"),
           number_in(answer, "iterations"), number_in(answer, "charge"));
    json_decref(answer);
}
