#include "progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { TICK_NANOSECONDS = 500000000, SECOND_NANOSECONDS = 1000000000 };

#define ERASE_LINE "\r\033[K"

static _Atomic(const char *) stage = "starting";
static atomic_int percent; /* 0 where nothing is known */
static pthread_t painter;
static sem_t stop;
static bool running;

double clock_seconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / SECOND_NANOSECONDS;
}

static bool stopped_within_tick(void)
{
    struct timespec deadline;
    (void)clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += TICK_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / SECOND_NANOSECONDS;
    deadline.tv_nsec %= SECOND_NANOSECONDS;
    return sem_clockwait(&stop, CLOCK_MONOTONIC, &deadline) == 0;
}

static void *paint(void *unused)
{
    const double start = clock_seconds();
    bool painted = false;
    while (!stopped_within_tick()) {
        char share[24] = "";
        const int done = atomic_load(&percent);
        if (done > 0)
            (void)snprintf(share, sizeof share, " %d%%", done);
        (void)fprintf(stderr, ERASE_LINE "%s%s (%.0f s)", atomic_load(&stage), share,
                      clock_seconds() - start);
        (void)fflush(stderr);
        painted = true;
    }
    if (painted)
        (void)fputs(ERASE_LINE, stderr);
    (void)fflush(stderr);
    return unused;
}

void progress_start(bool is_forced)
{
    running = (is_forced || isatty(STDERR_FILENO)) && sem_init(&stop, 0, 0) == 0 &&
              pthread_create(&painter, NULL, paint, NULL) == 0;
}

void progress_stop(void)
{
    if (!running)
        return;
    (void)sem_post(&stop);
    (void)pthread_join(painter, NULL);
    running = false;
}

void progress_make_way(void)
{
    if (running)
        (void)fputs(ERASE_LINE, stderr);
}

void progress_stage(const char *name)
{
    atomic_store(&percent, 0);
    atomic_store(&stage, name);
}

void progress_fraction(double done)
{
    atomic_store(&percent, (int)(100 * done));
}
