/* The entry for programs that load this library themselves. */
#include <sheaf/mpi.h>
#include <sheaf/world.h>

static sheaf_status join(sheaf_context **ctx, const char *device, sheaf_team *team)
{
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided); /* MPI ends the job if this fails */
    *team = (sheaf_team){0};
    sheaf_status status = sheaf_mpi_create(ctx, device, MPI_COMM_WORLD);
    if (status == SHEAF_OK)
        status = sheaf_mpi_make_team(*ctx, MPI_COMM_WORLD, team);
    MPI_Comm_rank(MPI_COMM_WORLD, &team->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team->count);
    return status;
}

static void leave(sheaf_team *team)
{
    sheaf_mpi_free_team(team);
    MPI_Barrier(MPI_COMM_WORLD); /* mpirun ends all processes as soon as one has left with an error */
    MPI_Finalize();
}

const sheaf_world sheaf_mpi_world = {sizeof sheaf_mpi_world, join, leave};
