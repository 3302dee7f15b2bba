/* A team of this process's threads, one for each context. It has no `gather`. */
#include "runtime/team.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct local_team local_team;

typedef struct seat {
    local_team *all;
    sheaf_context *ctx;
    sheaf_team team;
    pthread_t thread;
    void *data;
    size_t bytes;
} seat;

struct local_team {
    rank_work *work;
    const void *state;
    pthread_mutex_t gate; /* held until all threads exist, or one could not be made */
    bool complete;
    pthread_barrier_t barrier;
    seat *seats;
};

static int start_broadcast(void *user, void *data, size_t bytes)
{
    seat *own = user;
    own->data = data;
    own->bytes = bytes;
    pthread_barrier_wait(&own->all->barrier);
    return 0;
}

static int end_broadcast(void *user)
{
    seat *own = user;
    if (own->team.rank)
        memcpy(own->data, own->all->seats->data, own->bytes);
    pthread_barrier_wait(&own->all->barrier);
    return 0;
}

static int sum(void *user, double *values, int64_t length)
{
    seat *own = user;
    start_broadcast(own, values, (size_t)length * sizeof *values);
    for (int32_t rank = 1; !own->team.rank && rank < own->team.count; rank++)
        for (int64_t i = 0; i < length; i++)
            values[i] += ((const double *)own[rank].data)[i];
    pthread_barrier_wait(&own->all->barrier);
    return end_broadcast(own);
}

static void *take_seat(void *place)
{
    seat *own = place;
    pthread_mutex_lock(&own->all->gate);
    pthread_mutex_unlock(&own->all->gate);
    if (own->all->complete)
        (void)own->all->work(own->ctx, &own->team, own->all->state); /* rank 0 learns of any failure */
    return NULL;
}

static sheaf_status check_contexts(sheaf_context *const *contexts, int32_t count, const char *function)
{
    for (int32_t i = 0; i < count; i++) {
        if (!contexts[i])
            return fail(*contexts, SHEAF_BAD_ARGUMENT, "%s: contexts[%d] is NULL", function, i);
        for (int32_t j = 0; j < i; j++)
            if (contexts[j] == contexts[i])
                return fail(*contexts, SHEAF_BAD_ARGUMENT, "%s: contexts[%d] is contexts[%d] again", function,
                            i, j);
    }
    return count > 0 ? SHEAF_OK
                     : fail(*contexts, SHEAF_BAD_ARGUMENT, "%s: count is %d, but must be at least 1",
                            function, count);
}

sheaf_status run_local_team(sheaf_context *const *contexts, int32_t count, const char *function,
                            rank_work *work, const void *state)
{
    if (!contexts || !*contexts)
        return SHEAF_BAD_ARGUMENT;
    TRY(check_contexts(contexts, count, function));
    local_team all = {work, state, PTHREAD_MUTEX_INITIALIZER, .seats = calloc((size_t)count, sizeof(seat))};
    if (!all.seats || pthread_barrier_init(&all.barrier, NULL, (unsigned)count)) {
        free(all.seats);
        return fail(*contexts, SHEAF_NO_MEMORY, "out of host memory");
    }
    int32_t seated = 0;
    pthread_mutex_lock(&all.gate);
    for (seat *own = all.seats; seated < count; own++, seated++) {
        *own = (seat){&all, contexts[seated],
                      .team = {sizeof own->team, seated, count, sum, NULL, own, start_broadcast,
                               .end_broadcast = end_broadcast}};
        if (seated && pthread_create(&own->thread, NULL, take_seat, own))
            break;
    }
    all.complete = seated == count;
    pthread_mutex_unlock(&all.gate);
    const sheaf_status status =
        all.complete ? work(*contexts, &all.seats->team, state)
                     : fail(*contexts, SHEAF_NO_MEMORY, "%s: cannot start %d threads", function, count);
    for (int32_t rank = 1; rank < seated; rank++)
        pthread_join(all.seats[rank].thread, NULL);
    pthread_barrier_destroy(&all.barrier);
    pthread_mutex_destroy(&all.gate);
    free(all.seats);
    return status;
}
