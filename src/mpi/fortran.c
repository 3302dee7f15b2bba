/* The calls that take a communicator, for Fortran's handles. */
#include <sheaf/mpi.h>

/* MPI ends a process that converts a handle while MPI is not running, or that uses an invalid one. */
static MPI_Comm communicator(MPI_Fint handle)
{
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    MPI_Comm comm = started && !ended ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
    return comm ? comm : MPI_COMM_NULL;
}

sheaf_status sheaf_mpi_create_f(sheaf_context **ctx, const char *device, MPI_Fint comm)
{
    return sheaf_mpi_create(ctx, device, communicator(comm));
}

sheaf_status sheaf_mpi_make_team_f(sheaf_context *ctx, MPI_Fint comm, sheaf_team *team)
{
    return sheaf_mpi_make_team(ctx, communicator(comm), team);
}
