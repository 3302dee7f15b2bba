/* Each rank's share of its node: a GPU, and cores. */
#define _GNU_SOURCE /* NOLINT: sched_getaffinity */
#include "ranks.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct share {
    int place;    /* among the node's ranks */
    double cores; /* the part of those that it may run on, if each is divided among its users */
} share;

/* A rank that mpirun has bound to cores of its own keeps them all. */
static int find_share(MPI_Comm comm, share *own)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed))
        memset(&allowed, 0xff, sizeof allowed);
    int users[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        users[core] = CPU_ISSET(core, &allowed) != 0;

    MPI_Comm node = MPI_COMM_NULL;
    int code = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    if (code)
        return code;
    MPI_Comm_rank(node, &own->place);
    code = MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    MPI_Comm_free(&node);
    for (int core = 0; !code && core < CPU_SETSIZE; core++)
        own->cores += CPU_ISSET(core, &allowed) ? 1.0 / users[core] / CPU_COUNT(&allowed) : 0;
    return code;
}

static sheaf_status open_share(sheaf_context **ctx, const char *device, share own)
{
    const int gpus = !device || !strcmp(device, "auto") || !strcmp(device, "cuda") ? sheaf_gpu_count() : 0;
    char gpu[sizeof "cuda:-2147483648"];
    (void)snprintf(gpu, sizeof gpu, "cuda:%d", gpus ? own.place % gpus : 0);
    const sheaf_status status = sheaf_create(ctx, gpus ? gpu : device);
    if (status != SHEAF_OK || getenv("OMP_NUM_THREADS"))
        return status;
    const int threads = (int)(sheaf_threads(*ctx) * own.cores + 1e-6);
    return sheaf_set_threads(*ctx, threads > 1 ? threads : 1);
}

/* Leaves any message in `notes`. */
static sheaf_status create_together(sheaf_context *notes, sheaf_context **ctx, const char *device,
                                    MPI_Comm comm)
{
    sheaf_team team;
    sheaf_status status = join_ranks(notes, comm, &team);
    if (status != SHEAF_OK)
        return status;
    share own = {0};
    const int code = find_share(comm, &own);
    if (code)
        status = fail_in_mpi(notes, "finding this node's ranks", code);
    else if ((status = ctx ? open_share(ctx, device, own) : SHEAF_BAD_ARGUMENT) != SHEAF_OK)
        (void)sheaf_fail(notes, status, sheaf_last_error(ctx ? *ctx : NULL));
    status = sheaf_team_agree(notes, &team, status);
    sheaf_mpi_free_team(&team);
    return status;
}

sheaf_status sheaf_mpi_create(sheaf_context **ctx, const char *device, MPI_Comm comm)
{
    sheaf_context *notes = NULL;
    (void)sheaf_create(&notes, "cpu"); /* it only carries the message */
    if (ctx)
        *ctx = NULL;
    const sheaf_status status = create_together(notes, ctx, device, comm);
    if (status != SHEAF_OK && ctx && !*ctx) {
        *ctx = notes;
        return status;
    }
    if (status != SHEAF_OK && ctx)
        (void)sheaf_fail(*ctx, status, sheaf_last_error(notes));
    sheaf_destroy(notes);
    return status;
}
