/* The calls of mpi.h load their library when they are made, so that only a program that makes them needs MPI.
 */
#include "support.h"

#include <dlfcn.h>
#include <sheaf/world.h>
#include <stdio.h>

/* The function, or NULL. The library is never unloaded, since teams point into it. */
static void *find(const char *name)
{
    void *library = dlopen(SHEAF_WORLD_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    return library ? dlsym(library, name) : NULL;
}

/* `carrier` gets the reason why `find` has just failed, and is made first if it is `missing`. */
static sheaf_status no_library(sheaf_context **carrier, int missing)
{
    char text[256];
    (void)snprintf(text, sizeof text, "Sheaf's MPI library is not built or cannot be loaded (%s)", dlerror());
    if (missing)
        (void)sheaf_create(carrier, "cpu");
    return sheaf_fail(carrier ? *carrier : NULL, SHEAF_UNSUPPORTED, text);
}

sheaf_status forward_mpi_create(sheaf_context **ctx, const char *device, int comm)
{
    sheaf_status (*create)(sheaf_context **, const char *, int) = find("sheaf_mpi_create_f");
    return create ? create(ctx, device, comm) : no_library(ctx, 1);
}

sheaf_status forward_mpi_make_team(sheaf_context *ctx, int comm, sheaf_team *team)
{
    sheaf_status (*make_team)(sheaf_context *, int, sheaf_team *) = find("sheaf_mpi_make_team_f");
    return make_team ? make_team(ctx, comm, team) : no_library(&ctx, 0);
}

void forward_mpi_free_team(sheaf_team *team)
{
    void (*free_team)(sheaf_team *) = find("sheaf_mpi_free_team");
    if (free_team)
        free_team(team);
}
