#include "ranks.h"

#include "io/array.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* What the launcher tells. PMIx gives a process its rank alone, so the count is only a least one. */
typedef struct launch {
    long count;
    bool is_exact;
} launch;

static launch read_launch(void)
{
    /* Open MPI's, MPICH's and srun's. A batch script has Slurm's other counts too, and is one process. */
    static const char *const counts[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const char *count = getenv(counts[i]);
        if (count)
            return (launch){strtol(count, NULL, 10), true};
    }
    const char *rank = getenv("PMIX_RANK");
    return rank ? (launch){1 + (long)(strtoul(rank, NULL, 10) & INT32_MAX), false} : (launch){1, true};
}

bool ranks_join(job *work)
{
    const launch told = read_launch();
    const char *const or_more = told.is_exact ? "" : " or more";
    void *library =
        told.count > 1 || !told.is_exact ? dlopen(SHEAF_WORLD_LIBRARY, RTLD_NOW | RTLD_GLOBAL) : NULL;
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
    return !work->has_failed;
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
