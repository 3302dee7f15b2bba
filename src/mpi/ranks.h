/* What the files of the MPI library share. It reaches libsheaf by public calls only. */
#ifndef SHEAF_MPI_RANKS_H
#define SHEAF_MPI_RANKS_H

#include <sheaf/mpi.h>

/* sheaf_mpi_make_team, in which a rank whose `ctx` is NULL takes part too. */
sheaf_status join_ranks(sheaf_context *ctx, MPI_Comm comm, sheaf_team *team);

/* Reports MPI's code for a step. */
sheaf_status fail_in_mpi(sheaf_context *ctx, const char *step, int code);

#endif
