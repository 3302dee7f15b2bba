/* A team's exchanges over a communicator. */
#include "ranks.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SUM = 1 << 20 }; /* MPI counts in int, and takes buffers as long as the message */

typedef struct channel {
    MPI_Comm comm;
    int rank, count;
    MPI_Request broadcast;
    int lengths[]; /* of the ranks' parts of a gathering */
} channel;

/* MPI_Allreduce need not give all ranks the same bits. */
static int sum(void *user, double *values, int64_t length)
{
    const channel *c = user;
    int code = MPI_SUCCESS;
    for (int64_t done = 0; done < length && !code; done += LONGEST_SUM) {
        double *piece = values + done;
        const int count = (int)(length - done < LONGEST_SUM ? length - done : LONGEST_SUM);
        code = MPI_Reduce(c->rank ? piece : MPI_IN_PLACE, c->rank ? NULL : piece, count, MPI_DOUBLE, MPI_SUM,
                          0, c->comm);
        code = code ? code : MPI_Bcast(piece, count, MPI_DOUBLE, 0, c->comm);
    }
    return code;
}

/* It counts in elements, since the bytes may pass 2^31. */
static int gather(void *user, void *all, const int32_t *starts, size_t element_size)
{
    channel *c = user;
    for (int rank = 0; rank < c->count; rank++)
        c->lengths[rank] = starts[rank + 1] - starts[rank];
    MPI_Datatype element = MPI_DATATYPE_NULL;
    int code =
        element_size > INT_MAX ? MPI_ERR_COUNT : MPI_Type_contiguous((int)element_size, MPI_BYTE, &element);
    if (code)
        return code;
    code = MPI_Type_commit(&element);
    code = code ? code : MPI_Allgatherv(MPI_IN_PLACE, 0, element, all, c->lengths, starts, element, c->comm);
    MPI_Type_free(&element);
    return code;
}

/* MPI counts in int, so what is over 2^30 bytes goes ahead at once. */
static int start_broadcast(void *user, void *data, size_t bytes)
{
    enum { LONGEST = 1 << 30 };
    channel *c = user;
    char *next = data;
    int code = MPI_SUCCESS;
    for (; bytes > LONGEST && !code; bytes -= LONGEST, next += LONGEST)
        code = MPI_Bcast(next, LONGEST, MPI_BYTE, 0, c->comm);
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): end_broadcast waits */
    return code ? code : MPI_Ibcast(next, (int)bytes, MPI_BYTE, 0, c->comm, &c->broadcast);
}

static int end_broadcast(void *user)
{
    channel *c = user;
    return MPI_Wait(&c->broadcast, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
}

sheaf_status fail_in_mpi(sheaf_context *ctx, const char *step, int code)
{
    char message[128];
    (void)snprintf(message, sizeof message, "%s failed with code %d", step, code);
    return sheaf_fail(ctx, SHEAF_CALLBACK_FAILED, message);
}

/* MPI would end the process for each of these. NULL if there is none. */
static const char *objection_to(MPI_Comm comm)
{
    int started = 0, ended = 0, joins_groups = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended)
        return ended ? "a team needs MPI, which has ended" : "a team needs MPI, which has not been started";
    if (comm == MPI_COMM_NULL)
        return "the communicator is MPI_COMM_NULL";
    MPI_Comm_test_inter(comm, &joins_groups);
    return joins_groups ? "an intercommunicator makes no team" : NULL;
}

sheaf_status join_ranks(sheaf_context *ctx, MPI_Comm comm, sheaf_team *team)
{
    const char *objection = objection_to(comm);
    if (objection)
        return sheaf_fail(ctx, SHEAF_BAD_ARGUMENT, objection);
    channel first = {0};
    const int code = MPI_Comm_dup(comm, &first.comm);
    if (code)
        return fail_in_mpi(ctx, "MPI_Comm_dup", code);
    MPI_Comm_set_errhandler(first.comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(first.comm, &first.rank);
    MPI_Comm_size(first.comm, &first.count);

    sheaf_team made = {sizeof made, first.rank, first.count,     sum,
                       gather,      &first,     start_broadcast, .end_broadcast = end_broadcast};
    channel *kept = malloc(sizeof *kept + (size_t)first.count * sizeof *kept->lengths);
    const sheaf_status own = !team ? sheaf_fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_mpi_make_team: team is NULL")
                             : !kept ? sheaf_fail(ctx, SHEAF_NO_MEMORY, "out of host memory")
                                     : SHEAF_OK;
    const sheaf_status status = sheaf_team_agree(ctx, &made, own);
    if (status != SHEAF_OK || !team || !kept) {
        free(kept);
        MPI_Comm_free(&first.comm);
        return status;
    }
    *kept = first;
    made.user = kept;
    *team = made;
    return SHEAF_OK;
}

sheaf_status sheaf_mpi_make_team(sheaf_context *ctx, MPI_Comm comm, sheaf_team *team)
{
    if (team)
        *team = (sheaf_team){0};
    return ctx ? join_ranks(ctx, comm, team) : SHEAF_BAD_ARGUMENT;
}

void sheaf_mpi_free_team(sheaf_team *team)
{
    if (!team)
        return;
    channel *c = team->user;
    int ended = 0;
    if (c && !MPI_Finalized(&ended) && !ended)
        MPI_Comm_free(&c->comm);
    free(c);
    *team = (sheaf_team){0};
}
