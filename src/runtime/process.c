#include "runtime/process.h"

#include "runtime/limits.h"
#include "runtime/view.h"
#include "runtime/workers.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t locks[PROCESS_LOCKS] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                               PTHREAD_MUTEX_INITIALIZER};
static _Thread_local bool has_forked;
static atomic_bool has_opened_gpu;
static bool has_inherited_gpu;

void lock_process(process_lock which)
{
    pthread_mutex_lock(&locks[which]);
}

void unlock_process(process_lock which)
{
    pthread_mutex_unlock(&locks[which]);
}

static void lock_all(void)
{
    for (process_lock which = 0; which < PROCESS_LOCKS; which++)
        lock_process(which);
}

static void unlock_all(void)
{
    for (process_lock which = 0; which < PROCESS_LOCKS; which++)
        unlock_process(which);
}

static void begin_as_child(void)
{
    unlock_all();
    has_forked = true;
    has_inherited_gpu = has_opened_gpu;
}

__attribute__((constructor)) static void watch_forks(void)
{
    (void)pthread_atfork(lock_all, unlock_all, begin_as_child);
}

bool has_lost_openmp(void)
{
    return has_forked;
}

int usable_threads(int wanted)
{
    return wanted > 1 && omp_get_active_level() >= max32(1, omp_get_max_active_levels()) ? 1 : wanted;
}

static int default_threads(void)
{
    static atomic_int quota; /* read once, since the drivers make contexts too */
    if (getenv("OMP_NUM_THREADS"))
        return omp_get_max_threads();
    if (!quota)
        quota = cgroup_processors("");
    return min32(omp_get_max_threads(), min32(omp_get_num_procs(), quota));
}

int threads_within_limits(int wanted)
{
    /* A thread takes a stack of 8 MB, and 64 MB more once it calls malloc. */
    enum { ROOM_PER_THREAD = 256 << 20 };
    const int threads = min32(wanted ? wanted : default_threads(), MOST_THREADS);
    return threads > 1 ? (int)min64(threads, 1 + free_address_space() / ROOM_PER_THREAD) : 1;
}

void note_open_gpu(void)
{
    has_opened_gpu = true;
}

bool gpu_is_the_parents(void)
{
    return has_inherited_gpu;
}
