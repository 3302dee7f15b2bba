/* A program on MPI. */
#include <sheaf/mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    sheaf_context *ctx = NULL;
    const sheaf_status status = sheaf_mpi_create(&ctx, "cpu", MPI_COMM_WORLD);
    printf("device: %s%s\n", sheaf_device_name(ctx), sheaf_last_error(ctx));
    sheaf_destroy(ctx);
    MPI_Finalize();
    return status;
}
