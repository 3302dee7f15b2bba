#include "launch.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The names of a launcher's variables. */
typedef struct launcher {
    const char *count, *rank, *job, *step;
} launcher;

static const char *text_of(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    return text ? text : "";
}

static launch read_variables(const launcher *from)
{
    launch told = {.rank = (long)(strtoul(text_of(from->rank), NULL, 10) & INT32_MAX),
                   .is_exact = from->count != NULL};
    told.count = told.is_exact ? strtol(text_of(from->count), NULL, 10) : told.rank + 1;
    if (*text_of(from->job))
        (void)snprintf(told.name, sizeof told.name, "%s.%s", text_of(from->job), text_of(from->step));
    return told;
}

launch launch_read(void)
{
    /* Open MPI, MPICH, srun and PMIx. Open MPI 4 soon repeats a namespace, but also draws a random key. A
     * batch script has Slurm's other counts too, and is one process. */
    static const launcher launchers[] = {
        {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE",
         "OMPI_MCA_orte_precondition_transports"},
        {"PMI_SIZE", "PMI_RANK", "PMI_JOBID", NULL},
        {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_JOB_ID", "SLURM_STEP_ID"},
        {NULL, "PMIX_RANK", "PMIX_NAMESPACE", NULL}};
    for (const launcher *each = launchers; each < launchers + sizeof launchers / sizeof *launchers; each++)
        if (getenv(each->count ? each->count : each->rank))
            return read_variables(each);
    return (launch){.count = 1, .is_exact = true};
}
