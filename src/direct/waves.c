/* Goes through the waves. On a CPU, threads take small ones whole: each then stays in one core's cache, and
 * nobody waits between its steps. Such a thread has a context of its own, for its workspace. */
#include "direct/direct.h"
#include "runtime/workers.h"

#include <stdlib.h>
#include <string.h>

/* A wave is small if each thread would get this many like it. */
enum { WAVES_PER_THREAD = 2, RUNS_PER_THREAD = 16 };

static void *allocate_for_worker(void *user, size_t bytes)
{
    sheaf_direct *direct = user;
    void *memory = NULL;
    pthread_mutex_lock(&direct->turn);
    (void)device_allocate(direct->ctx, bytes, &memory);
    pthread_mutex_unlock(&direct->turn);
    return memory;
}

static void release_for_worker(void *user, void *memory)
{
    sheaf_direct *direct = user;
    pthread_mutex_lock(&direct->turn);
    device_release(direct->ctx, memory);
    pthread_mutex_unlock(&direct->turn);
}

void dismiss_workers(sheaf_direct *direct)
{
    for (; direct->worker_count; direct->worker_count--)
        workspace_free(&direct->workers[direct->worker_count - 1]);
    if (direct->workers)
        pthread_mutex_destroy(&direct->turn);
    free(direct->workers);
    direct->workers = NULL;
}

static bool hire_workers(sheaf_direct *direct)
{
    sheaf_context *ctx = direct->ctx;
    if (direct->worker_count == ctx->threads)
        return true;
    dismiss_workers(direct);
    direct->workers = calloc((size_t)ctx->threads, sizeof *direct->workers);
    if (!direct->workers)
        return false;
    direct->turn = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (; direct->worker_count < ctx->threads; direct->worker_count++) {
        sheaf_context *worker = &direct->workers[direct->worker_count];
        *worker = (sheaf_context){ctx->backend, ctx->state, .threads = 1};
        worker->allocator =
            (sheaf_allocator){.allocate = allocate_for_worker, .release = release_for_worker, .user = direct};
        memcpy(worker->name, ctx->name, sizeof worker->name);
    }
    return true;
}

static sheaf_status run_wave(const call *c, const wave_plan *plan, wave_work *work, const void *state)
{
    const workspace_mark top = c->ctx->top;
    const sheaf_status status = work(c, plan, state);
    c->ctx->top = top;
    return status;
}

double largest_shared_wave(const sheaf_direct *direct)
{
    const int threads = direct->ctx->threads;
    double all = 0;
    for (int64_t w = 0; direct->limits.shares_waves && threads > 1 && w < direct->wave_count; w++)
        all += wave_size(&direct->waves[w]);
    return all / WAVES_PER_THREAD / threads;
}

/* A share is a run of `length` waves, of which it takes those up to the `largest` size. */
typedef struct wave_shares {
    const call *c;
    sheaf_direct *direct;
    int64_t length;
    double largest;
    wave_work *work;
    const void *state;
    sheaf_status outcome;
} wave_shares;

static void take_waves(void *state, int64_t s, int thread)
{
    wave_shares *all = state;
    sheaf_direct *direct = all->direct;
    const call own = {.ctx = &direct->workers[thread], .function = all->c->function};
    const int64_t end = min64((s + 1) * all->length, direct->wave_count);
    sheaf_status status = SHEAF_OK;
    own.ctx->stop_flag = all->c->ctx->stop_flag;
    for (int64_t w = s * all->length; w < end && status == SHEAF_OK; w++)
        if (wave_size(&direct->waves[w]) <= all->largest)
            status = run_wave(&own, &direct->waves[w], all->work, all->state);
    if (status == SHEAF_OK)
        return;
    pthread_mutex_lock(&direct->turn);
    all->outcome = fail(all->c->ctx, status, "%s", own.ctx->message);
    pthread_mutex_unlock(&direct->turn);
}

static sheaf_status share_waves(const call *c, sheaf_direct *direct, double largest, wave_work *work,
                                const void *state)
{
    if (!hire_workers(direct))
        return lack_host_memory(c);
    const int64_t length = divide_up(direct->wave_count, max64(1, direct->worker_count) * RUNS_PER_THREAD);
    wave_shares all = {c, direct, length, largest, work, state, SHEAF_OK};
    run_shares(direct->worker_count, divide_up(direct->wave_count, length), take_waves, &all);
    return all.outcome;
}

sheaf_status for_each_wave(const call *c, sheaf_direct *direct, wave_work *work, const void *state)
{
    const wave_plan *const end = direct->waves + direct->wave_count;
    const double largest = largest_shared_wave(direct);
    int64_t left = direct->wave_count;
    for (const wave_plan *plan = direct->waves; plan < end; plan++)
        if (wave_size(plan) > largest) {
            TRY(run_wave(c, plan, work, state));
            left--;
        }
    return left ? share_waves(c, direct, largest, work, state) : SHEAF_OK;
}
