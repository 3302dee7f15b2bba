#include "ranks.h"

#include "io/array.h"
#include "process/launch.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* FNV-1a, with the text's final zero. NULL counts as empty. */
static uint64_t mix(uint64_t hash, const char *text)
{
    const uint64_t prime = 0x100000001b3;
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * prime;
    return hash * prime;
}

/* Of the problem and the outputs, and not of the device or the threads, which may differ within a team. */
static uint64_t fingerprint(const options *given)
{
    char numbers[128], folder[PATH_MAX];
    (void)snprintf(numbers, sizeof numbers, "%d %a %a %a %d %d", given->command, given->potential,
                   given->tolerance, given->unit, given->range.first, given->range.end);
    const char *const texts[] = {numbers, getcwd(folder, sizeof folder), given->output, given->vectors,
                                 given->plot};
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        hash = mix(hash, texts[i]);
    for (int i = 0; i < given->files.count; i++)
        hash = mix(hash, given->files.paths[i]);
    return hash;
}

/* Ranks that were given different jobs end MPI, and each does its own. */
static bool part_if_jobs_differ(job *work)
{
    const double own = (double)(fingerprint(work->given) >> 11);
    double leaders = ranks_lead(work) ? own : 0;
    if (!ranks_sum(work, &leaders, 1))
        return false;
    double others = own != leaders;
    if (!ranks_sum(work, &others, 1))
        return false;
    if (others > 0) {
        work->world->leave(&work->team);
        work->world = NULL;
        work->team = (sheaf_team){0};
    }
    return true;
}

bool ranks_join(job *work)
{
    const launch told = launch_read();
    const char *const or_more = told.is_exact ? "" : " or more";
    void *library =
        launch_may_have_others(&told) ? dlopen(SHEAF_WORLD_LIBRARY, RTLD_NOW | RTLD_GLOBAL) : NULL;
    work->world = library ? dlsym(library, SHEAF_WORLD_SYMBOL) : NULL;
    if (!work->world && told.count <= 1)
        return job_check(work, sheaf_create(&work->ctx, work->given->device));
    if (!work->world) {
        io_describe(
            &work->error, IO_NO_RESOURCE,
            "started as one of %ld%s ranks, but this installation cannot use MPI (%s): build Sheaf with "
            "Open MPI, or run it as one process",
            told.count, or_more, dlerror());
        return false;
    }
    work->has_failed = !job_check(work, work->world->join(&work->ctx, work->given->device, &work->team));
    if (!work->has_failed && (told.is_exact ? work->team.count != told.count : work->team.count < told.count))
        return IO_REFUSE(&work->error,
                         "started as one of %ld%s ranks, but MPI knows of %d: use the mpirun of Sheaf's own "
                         "MPI, or srun --mpi=pmix",
                         told.count, or_more, work->team.count);
    return !work->has_failed && part_if_jobs_differ(work);
}

const sheaf_team *ranks_team(const job *work)
{
    return work->world ? &work->team : NULL;
}

static bool exchanged(job *work, int code)
{
    if (code != 0) {
        io_describe(&work->error, IO_NO_RESOURCE, "an exchange between the ranks failed with code %d", code);
        work->has_failed = true;
    }
    return code == 0;
}

static bool add_up(job *work, double *values, int64_t length)
{
    return exchanged(work, work->team.sum(work->team.user, values, length));
}

/* By sums alone, and without an allocation that could fail. */
static void share_error(job *work, bool is_own, bool is_common)
{
    int32_t first = -1;
    for (double found = 0; found == 0;) {
        found = ++first == work->team.rank && is_own;
        if (!add_up(work, &found, 1))
            return;
    }
    enum { LENGTH = sizeof work->error.text };
    double news[LENGTH + 1] = {0}; /* the text, and then the fault */
    if (first == work->team.rank) {
        for (size_t i = 0; work->error.text[i]; i++)
            news[i] = (unsigned char)work->error.text[i];
        news[LENGTH] = work->error.fault;
    }
    if (!add_up(work, news, LENGTH + 1))
        return;
    char text[LENGTH];
    for (size_t i = 0; i < LENGTH; i++)
        text[i] = (char)(unsigned char)news[i];
    if (first == 0 || is_common)
        io_describe(&work->error, (io_fault)news[LENGTH], "%s", text);
    else
        io_describe(&work->error, (io_fault)news[LENGTH], "rank %d: %s", first, text);
}

bool ranks_agree(job *work, bool is_well)
{
    if (!work->world || work->has_failed)
        return is_well && !work->has_failed;
    double failures = !is_well;
    if (add_up(work, &failures, 1) && failures > 0) {
        share_error(work, !is_well, failures == work->team.count);
        work->has_failed = true;
    }
    return !work->has_failed;
}

bool ranks_sum(job *work, double *values, int64_t length)
{
    return !work->world || (ranks_agree(work, true) && add_up(work, values, length));
}

static bool collect(job *work, void **items, int32_t *count, size_t size, double *counts, int32_t *starts)
{
    const sheaf_team *team = &work->team;
    counts[team->rank] = *count;
    if (!ranks_sum(work, counts, team->count))
        return false;
    for (int32_t r = 0; r < team->count; r++)
        starts[r + 1] = starts[r] + (int32_t)counts[r];

    char *all = io_allocate(starts[team->count], (int64_t)size, "what the ranks share", &work->error);
    if (!all)
        return false;
    if (*count > 0)
        memcpy(all + (size_t)starts[team->rank] * size, *items, (size_t)*count * size);
    free(*items);
    *items = all;
    *count = starts[team->count];
    return ranks_agree(work, true) && exchanged(work, team->gather(team->user, all, starts, size));
}

bool ranks_collect(job *work, void **items, int32_t *count, size_t size)
{
    if (!work->world)
        return true;
    double *counts = io_allocate(work->team.count, sizeof(double), "the ranks", &work->error);
    int32_t *starts = io_allocate(work->team.count + 1, sizeof(int32_t), "the ranks", &work->error);
    const bool done = counts && starts && collect(work, items, count, size, counts, starts);
    free(counts);
    free(starts);
    return done;
}

int ranks_leave(job *work, int status)
{
    if (!work->world)
        return status;
    /* After a failure each rank has the status already, and the team may be broken. */
    double leaders = ranks_lead(work) ? status : 0;
    if (!work->has_failed && add_up(work, &leaders, 1))
        status = (int)leaders;
    work->world->leave(&work->team);
    return status;
}
