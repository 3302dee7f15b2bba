/* Teams and contexts. */
#include "tests.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void test_sums(const job *j)
{
    const sheaf_team *team = &j->team;
    const int64_t lengths[] = {0, 1, 1000, (1 << 20) + 3}; /* the last goes in two pieces */
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++) {
        const int64_t length = lengths[k];
        double *values = scratch((length + 1) * sizeof *values), error = 0;
        for (int64_t i = 0; i < length; i++)
            values[i] = 1.0 / (double)(3 + i + team->rank);
        values[length] = 1;
        expect(!team->sum(team->user, values, length) && values[length] == 1,
               "a sum failed, or went too far");
        for (int64_t i = 0; i < length; i++) {
            double wanted = 0;
            for (int rank = 0; rank < team->count; rank++)
                wanted += 1.0 / (double)(3 + i + rank);
            error = fmax(error, fabs(values[i] / wanted - 1));
        }
        expect(error < 1e-14, "a sum of %d values is off by %g", (int)length, error);
        expect(same_on_all_ranks(values, length * sizeof *values), "the ranks have different sums");
    }
}

/* Rank r has 5·r elements, so the first has none. */
void test_gatherings(const job *j)
{
    enum { SIZE = 3 };
    const sheaf_team *team = &j->team;
    int32_t *starts = scratch((team->count + 1) * sizeof *starts);
    for (int rank = 0; rank < team->count; rank++)
        starts[rank + 1] = starts[rank] + 5 * rank;
    const int bytes = starts[team->count] * SIZE;
    unsigned char *all = scratch(bytes), *wanted = scratch(bytes);
    for (int i = 0; i < bytes; i++) {
        wanted[i] = (unsigned char)(1 + i % 251);
        all[i] = i / SIZE >= starts[team->rank] && i / SIZE < starts[team->rank + 1] ? wanted[i] : 0;
    }
    expect(!team->gather(team->user, all, starts, SIZE) && !memcmp(all, wanted, bytes), "parts are missing");
}

static bool broadcasts_fail;

/* Takes the place of MPI's own, through its profiling interface. MPI's usual handler would end the job. */
int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    if (!broadcasts_fail)
        return PMPI_Bcast(buffer, count, datatype, root, comm);
    MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
    return MPI_ERR_OTHER;
}

void test_communicators(const job *j)
{
    const int rank = j->team.rank, count = j->team.count;
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    sheaf_team team;
    const sheaf_status made = sheaf_mpi_make_team(j->ctx, half, &team);
    MPI_Comm_free(&half);
    if (!expect_ok(j->ctx, made))
        return;
    double members = 1;
    expect(!team.sum(team.user, &members, 1) && members == team.count && team.rank == rank / 2 &&
               team.count == (count + 1 - rank % 2) / 2,
           "the team is not that half of the ranks");
    broadcasts_fail = true;
    const int code = team.sum(team.user, &members, 1);
    broadcasts_fail = false;
    expect(code == MPI_ERR_OTHER, "MPI's error came back as %d", code);
    sheaf_mpi_free_team(&team);
    sheaf_mpi_free_team(&team);

    expect_error(j->ctx, sheaf_mpi_make_team(j->ctx, MPI_COMM_NULL, &team), SHEAF_BAD_ARGUMENT,
                 "MPI_COMM_NULL");
    expect_error(j->ctx, sheaf_mpi_make_team(j->ctx, MPI_COMM_WORLD, rank ? &team : NULL), SHEAF_BAD_ARGUMENT,
                 "team is NULL");
}

/* The ranks are on one node, and not bound to cores. */
void test_devices(const job *j)
{
    const int rank = j->team.rank, count = j->team.count;
    char name[32] = "cpu";
    if (!strcmp(j->device, "cuda"))
        snprintf(name, sizeof name, "cuda:%d", rank % sheaf_gpu_count());
    expect(!strcmp(sheaf_device_name(j->ctx), name), "the device is %s", sheaf_device_name(j->ctx));

    sheaf_context *ctx = NULL;
    const sheaf_status alone = sheaf_create(&ctx, "cpu");
    expect_ok(ctx, alone);
    const int cores = sheaf_threads(ctx), share = cores < count ? 1 : cores / count;
    expect(sheaf_threads(j->ctx) == (getenv("OMP_NUM_THREADS") ? cores : share), "%d threads, of %d",
           sheaf_threads(j->ctx), cores);
    sheaf_destroy(ctx);

    const sheaf_status status =
        sheaf_mpi_create(&ctx, rank == count - 1 ? "cuda:999" : "cpu", MPI_COMM_WORLD);
    expect_error(ctx, status, SHEAF_NO_DEVICE, "no GPU");
    sheaf_destroy(ctx);
}
