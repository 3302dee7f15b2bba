/* The pool of threads, and contexts that several threads want. */
#include "support/tour.h"

#include "runtime/workers.h"
#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum { THREADS = 5, CALLERS = 3, MOST_SHARES = 40 };

static void in_threads(int count, void *(*work)(void *), void *state)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, state), 0);
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

typedef struct tally {
    int threads, rounding;
    int runs[MOST_SHARES];
    atomic_bool seats[THREADS];
} tally;

static void count_share(void *state, int64_t share, int thread)
{
    tally *t = state;
    if (!expect(thread < t->threads && !atomic_exchange(&t->seats[thread], true), "seat %d is taken", thread))
        return;
    expect(fegetround() == t->rounding, "thread %d rounds in another way", thread);
    t->runs[share]++;
    (void)sched_yield();
    t->seats[thread] = false;
}

static void *deal_shares(void *next_seed)
{
    random_state rng = (random_state)(*(atomic_int *)next_seed)++;
    for (int turn = 0; turn < 300; turn++) {
        tally t = {1 + draw_below(&rng, THREADS), .rounding = turn % 2 ? FE_TONEAREST : FE_UPWARD};
        const int count = draw_below(&rng, MOST_SHARES);
        fesetround(t.rounding);
        run_shares(t.threads, count, count_share, &t);
        for (int share = 0; share < MOST_SHARES; share++)
            expect(t.runs[share] == (share < count), "share %d of %d ran %d times", share, count,
                   t.runs[share]);
    }
    return NULL;
}

static void each_share_once(const test *self)
{
    (void)self;
    atomic_int next_seed = 0;
    in_threads(CALLERS, deal_shares, &next_seed);
}

/* It ends only if all shares run at once. */
static void meet_the_others(void *barrier, int64_t share, int thread)
{
    (void)share, (void)thread;
    pthread_barrier_wait(barrier);
}

static void workers_join(const test *self)
{
    (void)self;
    pthread_barrier_t barrier;
    assert_int_equal(pthread_barrier_init(&barrier, NULL, THREADS), 0);
    run_shares(THREADS, THREADS, meet_the_others, &barrier);
    assert_int_equal(pthread_barrier_destroy(&barrier), 0);
}

static void inside_openmp(const test *self)
{
    (void)self;
    if (omp_get_max_active_levels() > 1)
        skip_because("OpenMP's variables allow nested regions");
#pragma omp parallel num_threads(2)
    run_shares(omp_in_parallel() ? THREADS : 1, MOST_SHARES, count_share,
               &(tally){1, .rounding = fegetround()});
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Between calls the threads have nothing to do, as they have while they wait for one without a processor. */
static void idle_threads_are_cheap(const test *self)
{
    enum { N = 8, COUNT = 2000, CALLS = 40, TRIES = 5 };
    double *entries = scratch(2 * sizeof *entries * N * N * COUNT), least[2] = {1e9, 1e9};
    int32_t *info = scratch(COUNT * sizeof *info);
    for (int column = 0; column < N * COUNT; column++)
        entries[column * N + column % N] = 2;
    const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, entries, N, N, COUNT);
    const sheaf_batch inverse = sheaf_batch_strided(SHEAF_F64, entries + N * N * COUNT, N, N, COUNT);
    for (int turn = 0; turn < 2 * TRIES; turn++) {
        expect_ok(self->ctx, sheaf_set_threads(self->ctx, 1 + turn % 2));
        const double start = processor_seconds();
        for (int i = 0; i < CALLS; i++) {
            expect_ok(self->ctx, sheaf_inverse(self->ctx, &a, &inverse, info));
            nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        }
        const double spent = processor_seconds() - start;
        least[turn % 2] = spent < least[turn % 2] ? spent : least[turn % 2];
    }
    expect(least[1] <= 2 * least[0], "two threads took %g s, and one %g", least[1], least[0]);
}

static void *visit_shared_context(void *ctx)
{
    double *room = scratch(TOUR_ROOM * sizeof *room);
    for (int turn = 0; turn < 40; turn++) {
        const sheaf_status status =
            tour[turn % 2 ? 0 : 3].visit(ctx, room); /* these hold nothing between calls */
        expect(status == SHEAF_OK || status == SHEAF_BAD_ARGUMENT, "the status is %d", status);
    }
    scratch_release(NULL);
    return NULL;
}

static void *intrude(void *ctx)
{
    double *room = scratch(TOUR_ROOM * sizeof *room);
    for (int k = 0; k < TOUR_STOPS; k++)
        if (strcmp(tour[k].name, "sparse") != 0) /* that one insists on freeing */
            expect_error(ctx, tour[k].visit(ctx, room), SHEAF_BAD_ARGUMENT, "another thread");
    expect_error(ctx, sheaf_set_threads(ctx, 1), SHEAF_BAD_ARGUMENT, "another thread");
    expect_error(ctx, sheaf_reserve(ctx, 1), SHEAF_BAD_ARGUMENT, "another thread");
    scratch_release(NULL);
    return NULL;
}

static sheaf_status apply_with_intruder(void *user, sheaf_context *ctx, const void *x, void *y)
{
    (void)user;
    in_threads(1, intrude, ctx);
    return sheaf_copy_on_device(ctx, y, x, 2 * sizeof(double));
}

/* The tour complains of any wrong result. */
static void one_context_in_two_threads(const test *self)
{
    double given[] = {1, 2}, found[] = {0, 0};
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, given, 2, 1, 1);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, found, 2, 1, 1);
    const sheaf_operator identity = {sizeof identity, .apply = apply_with_intruder};
    expect_ok(self->ctx, sheaf_krylov_solve(self->ctx, &identity, NULL, &b, &x, NULL, NULL, NULL));
    expect(found[1] > 1.999 && found[1] < 2.001, "the solution is %g", found[1]);
    in_threads(2, visit_shared_context, self->ctx);
    take_tour(self);
}

void add_worker_tests(void)
{
    add_test("process", "one-context-in-two-threads", SHEAF_F64, one_context_in_two_threads);
    if (settings.device != ON_CPU)
        return;
    add_test("workers", "each-share-once", SHEAF_I32, each_share_once);
    add_test("workers", "join", SHEAF_I32, workers_join);
    add_test("process", "inside-openmp", SHEAF_I32, inside_openmp);
    add_test("process", "idle-threads-are-cheap", SHEAF_F64, idle_threads_are_cheap);
}
