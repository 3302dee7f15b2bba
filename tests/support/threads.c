#include "support/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct table table;

typedef struct seat {
    table *table;
    sheaf_team team;
    pthread_t thread;
    const char *offered;
    int64_t length; /* of a sum; -1 for a gathering */
} seat;

struct table {
    const test *test;
    const char *case_name;
    rank_function *run;
    void *shared;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int count, waiting, round;
    bool deserted; /* a rank has ended */
    seat seats[MOST_RANKS];
};

static bool meet(table *t)
{
    pthread_mutex_lock(&t->lock);
    const int round = t->round;
    if (!t->deserted && ++t->waiting == t->count) {
        t->waiting = 0;
        t->round++;
        pthread_cond_broadcast(&t->changed);
    }
    while (t->round == round && !t->deserted)
        pthread_cond_wait(&t->changed, &t->lock);
    const bool met = t->round != round;
    pthread_mutex_unlock(&t->lock);
    return expect(met, "this rank would wait for one that has ended");
}

static bool offer(seat *own, const void *values, int64_t length)
{
    own->offered = values;
    own->length = length;
    if (!meet(own->table))
        return false;
    bool alike = true;
    for (int rank = 0; rank < own->table->count; rank++)
        alike = alike && own->table->seats[rank].length == length;
    if (!expect(alike, "the ranks are at different exchanges"))
        meet(own->table);
    return alike;
}

static int sum(void *user, double *values, int64_t length)
{
    seat *own = user;
    if (!offer(own, values, length))
        return 1;
    scratch_block *mark = scratch_mark();
    double *sums = scratch(length * sizeof *sums);
    for (int rank = 0; rank < own->table->count; rank++)
        for (int64_t i = 0; i < length; i++)
            sums[i] += ((const double *)own->table->seats[rank].offered)[i];
    const bool met = meet(own->table);
    for (int64_t i = 0; i < length; i++)
        values[i] = sums[i];
    scratch_release(mark);
    return !met;
}

static int gather(void *user, void *all, const int32_t *starts, size_t element_size)
{
    seat *own = user;
    if (!offer(own, all, -1))
        return 1;
    for (int rank = 0; rank < own->table->count; rank++) {
        const size_t start = starts[rank] * element_size, end = starts[rank + 1] * element_size;
        if (rank != own->team.rank && end > start)
            memcpy((char *)all + start, own->table->seats[rank].offered + start, end - start);
    }
    return !meet(own->table);
}

static void *run_rank(void *place)
{
    seat *own = place;
    table *t = own->table;
    test self = *t->test;
    name_case("%s, rank %d of %d", t->case_name, own->team.rank, t->count);
    const sheaf_status opened = open_context(&self.ctx);
    if (expect_ok(self.ctx, opened) && expect_ok(self.ctx, sheaf_set_threads(self.ctx, 1)))
        t->run(&self, &own->team, t->shared);
    pthread_mutex_lock(&t->lock);
    t->deserted = true;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
    sheaf_destroy(self.ctx);
    scratch_release(NULL);
    return NULL;
}

void run_ranks(const test *self, int count, rank_function *run, void *shared)
{
    assert_in_range(count, 1, MOST_RANKS);
    table t = {
        self,          current_case(), run, shared, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
        .count = count};
    for (int rank = 0; rank < count; rank++) {
        seat *own = &t.seats[rank];
        *own = (seat){&t, .team = {sizeof own->team, rank, count, sum, gather, .user = own}};
        if (pthread_create(&own->thread, NULL, run_rank, own))
            abort();
    }
    for (int rank = 0; rank < count; rank++)
        pthread_join(t.seats[rank].thread, NULL);
}
