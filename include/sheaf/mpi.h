/* Teams over MPI, in the optional library libsheaf_mpi. All ranks of the communicator make each call
 * together, between MPI_Init and MPI_Finalize. Sheaf calls MPI only on the thread that called Sheaf, so
 * MPI_THREAD_FUNNELED is enough. */
#ifndef SHEAF_MPI_H
#define SHEAF_MPI_H

#include <mpi.h>
#include <sheaf/team.h>

#ifdef __cplusplus
extern "C" {
#endif

/* sheaf_create for each rank of `comm`. "cuda" and "auto" take the GPU that is this rank's number within its
 * node, modulo the node's GPUs. The ranks of a node divide their cores among their threads, unless
 * OMP_NUM_THREADS is set. If one rank fails, all do, with its message; destroy *ctx either way. */
SHEAF_API sheaf_status sheaf_mpi_create(sheaf_context **ctx, const char *device, MPI_Comm comm);

/* Makes a team of the ranks of `comm`. It talks through a duplicate, on which MPI returns its errors. The
 * context serves only for the message of a failure, after which there is no team to free. */
SHEAF_API sheaf_status sheaf_mpi_make_team(sheaf_context *ctx, MPI_Comm comm, sheaf_team *team);

/* Frees a team once no matrix needs it, and zeroes it. A team that is all zero is allowed. */
SHEAF_API void sheaf_mpi_free_team(sheaf_team *team);

/* The first two for a Fortran communicator. The Fortran module calls them by the names above. */
SHEAF_API sheaf_status sheaf_mpi_create_f(sheaf_context **ctx, const char *device, MPI_Fint comm);
SHEAF_API sheaf_status sheaf_mpi_make_team_f(sheaf_context *ctx, MPI_Fint comm, sheaf_team *team);

#ifdef __cplusplus
}
#endif
#endif
