/* MPI for a program that must also run where there is none. If mpirun has started it, it loads
 * SHEAF_WORLD_LIBRARY with dlopen (RTLD_NOW | RTLD_GLOBAL), and finds sheaf_mpi_world with dlsym. */
#ifndef SHEAF_WORLD_H
#define SHEAF_WORLD_H

#include <sheaf/team.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHEAF_WORLD_LIBRARY "libsheaf_mpi.so.0"
#define SHEAF_WORLD_SYMBOL "sheaf_mpi_world"

/* Each process calls each function once, on its main thread. */
typedef struct sheaf_world {
    size_t size; /* sizeof(sheaf_world) */
    /* Starts MPI, opens this rank's device as sheaf_mpi_create does, and makes the team of all processes. If
     * one fails, all do, with its message in *ctx. Even then team->rank and team->count are set, *ctx must be
     * destroyed, and `leave` must be called. */
    sheaf_status (*join)(sheaf_context **ctx, const char *device, sheaf_team *team);
    /* Frees the team and ends MPI. It waits for the other processes. */
    void (*leave)(sheaf_team *team);
} sheaf_world;

SHEAF_API extern const sheaf_world sheaf_mpi_world;

#ifdef __cplusplus
}
#endif
#endif
