/* The caller offers its job to idle workers, takes shares until none is left, withdraws the offers that
 * nobody took up, and waits for the others. */
#define _GNU_SOURCE /* NOLINT: CPU_SET, pthread_attr_setaffinity_np */
#include "runtime/workers.h"

#include "runtime/context.h"
#include "runtime/exceptions.h"
#include "runtime/process.h"
#include "runtime/stop.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A thread that waits first spins, for at most half the time that it has worked, and within these bounds in
 * nanoseconds. The least is about what sleeping and waking cost. */
enum { LEAST_SPIN = 10000, MOST_SPIN = 1000000, LINE_BYTES = 64 };

typedef struct job {
    _Alignas(LINE_BYTES) atomic_llong next;
    char gap[LINE_BYTES - sizeof(atomic_llong)]; /* keeps what all only read off that line */
    share_work *work;
    void *state;
    int64_t count;
    fenv_t environment;
    atomic_int joined;
    sem_t done; /* each worker that joined posts it once */
} job;

typedef struct worker {
    _Alignas(LINE_BYTES) job *_Atomic offer; /* NULL while idle, and &taken while at work */
    sem_t bell;
} worker;

static job taken;
static worker workers[MOST_THREADS - 1];
static atomic_int worker_count;
static _Thread_local int64_t spin_allowed;

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void await(sem_t *signal)
{
    const int64_t start = nanoseconds(), most = max64(spin_allowed, LEAST_SPIN);
    int64_t spun = 0;
    while (sem_trywait(signal) != 0) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        spun = nanoseconds() - start;
        if (spun > most && sem_wait(signal) == 0)
            break;
    }
    spin_allowed = max64(0, spin_allowed - spun);
}

static void take_shares(job *j, int thread)
{
    const int64_t start = nanoseconds();
    for (int64_t share = j->next++; share < j->count; share = j->next++)
        j->work(j->state, share, thread);
    spin_allowed = min64(MOST_SPIN, spin_allowed + (nanoseconds() - start) / 2);
}

static void *serve(void *place)
{
    for (worker *own = place;;) {
        await(&own->bell);
        job *j = own->offer;
        if (!j || !atomic_compare_exchange_strong(&own->offer, &j, &taken))
            continue;
        (void)fesetenv(&j->environment);
        take_shares(j, ++j->joined);
        own->offer = NULL;
        sem_post(&j->done);
    }
    return NULL;
}

/* Workers serve all callers, so they do not keep to the processors of one that OpenMP or the program has
 * bound. */
static void find_processors(cpu_set_t *all)
{
    cpu_set_t own;
    CPU_ZERO(all);
    if (sched_getaffinity(getpid(), sizeof *all, all) != 0 || sched_getaffinity(0, sizeof own, &own) != 0)
        return;
    CPU_OR(all, all, &own);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int numbers[CPU_SETSIZE];
        omp_get_place_proc_ids(place, numbers);
        for (int k = 0; k < omp_get_place_num_procs(place); k++)
            CPU_SET(numbers[k], all);
    }
}

/* Signals are left to the program's threads. */
static bool start_thread(worker *w)
{
    pthread_t thread;
    sigset_t all, callers;
    cpu_set_t processors;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const bool started = pthread_create(&thread, NULL, serve, w) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    if (!started)
        return false;
    find_processors(&processors);
    (void)pthread_setaffinity_np(thread, sizeof processors, &processors);
    (void)pthread_setname_np(thread, "sheaf");
    return pthread_detach(thread) == 0;
}

/* Whether there is a worker of that number afterwards. */
static bool hire(int number)
{
    lock_process(LOCK_WORKERS);
    if (number == worker_count && number < MOST_THREADS - 1) {
        workers[number].offer = NULL;
        sem_init(&workers[number].bell, 0, 0);
        worker_count += start_thread(&workers[number]);
    }
    unlock_process(LOCK_WORKERS);
    return number < worker_count;
}

static void forget_workers(void)
{
    worker_count = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    (void)pthread_atfork(NULL, NULL, forget_workers);
}

static void run_with_workers(job *j, int wanted)
{
    int offered = 0, asked = 0;
    (void)fegetenv(&j->environment);
    sem_init(&j->done, 0, 0);
    for (; offered < wanted && j->next < j->count && (asked < worker_count || hire(asked)); asked++) {
        job *none = NULL;
        if (atomic_compare_exchange_strong(&workers[asked].offer, &none, j)) {
            sem_post(&workers[asked].bell);
            offered++;
        }
    }
    take_shares(j, 0);
    for (worker *w = workers; w < workers + asked; w++) {
        job *own = j;
        offered -= w->offer == j && atomic_compare_exchange_strong(&w->offer, &own, NULL);
    }
    for (; offered; offered--)
        await(&j->done);
    sem_destroy(&j->done);
}

void run_shares(int threads, int64_t count, share_work *work, void *state)
{
    HOLD_EXCEPTIONS;
    const int helpers = (int)min64(usable_threads(threads), count) - 1;
    if (helpers > 0)
        run_with_workers(&(job){.work = work, .state = state, .count = count}, helpers);
    else
        for (int64_t share = 0; share < count; share++)
            work(state, share, 0);
}

typedef struct stoppable_job {
    job shares;
    const int *stop_flag;
    atomic_bool stopped;
} stoppable_job;

typedef struct turn {
    job *shares;
    int thread;
} turn;

/* The flag is read before a share is drawn, so that none is drawn and then left out. */
static void draw_shares(void *state)
{
    const turn *own = state;
    job *j = own->shares;
    for (int64_t share = j->next++; share < j->count; share = j->next++) {
        j->work(j->state, share, own->thread);
        stop_point();
    }
}

static void take_turn(void *state, int64_t number, int thread)
{
    (void)number;
    stoppable_job *all = state;
    if (!run_stoppable(all->stop_flag, draw_shares, &(turn){&all->shares, thread}))
        all->stopped = true;
}

sheaf_status run_stoppable_shares(sheaf_context *ctx, int threads, int64_t count, share_work *work,
                                  void *state)
{
    stoppable_job all = {.shares = {.work = work, .state = state, .count = count},
                         .stop_flag = ctx->stop_flag};
    run_shares(threads, min64(max32(threads, 1), count), take_turn, &all);
    return all.stopped ? report_stop(ctx) : SHEAF_OK;
}
