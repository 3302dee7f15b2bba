/* The C functions behind the Fortran module. */
#ifndef SHEAF_FORTRAN_SUPPORT_H
#define SHEAF_FORTRAN_SUPPORT_H

#include <sheaf/team.h>

/* Those of mpi.h, for a Fortran communicator. */
sheaf_status forward_mpi_create(sheaf_context **ctx, const char *device, int comm);
sheaf_status forward_mpi_make_team(sheaf_context *ctx, int comm, sheaf_team *team);
void forward_mpi_free_team(sheaf_team *team);

#endif
