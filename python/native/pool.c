#include "pool.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_IDLE = 256 };

/* The latest context is lent first, so only calls that overlap hold workspaces side by side. */
static struct {
    pthread_mutex_t lock;
    sheaf_context *idle[MOST_IDLE];
    int count, threads;
    uint64_t era; /* contexts that were lent in an earlier one are not kept */
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

sheaf_status pool_borrow(loan *l, const char *device)
{
    pthread_mutex_lock(&pool.lock);
    const int threads = pool.threads;
    *l = (loan){.era = pool.era};
    for (int k = pool.count - 1; k >= 0 && !l->ctx; k--)
        if (!strcmp(sheaf_device_name(pool.idle[k]), device)) {
            l->ctx = pool.idle[k];
            pool.idle[k] = pool.idle[--pool.count];
        }
    pthread_mutex_unlock(&pool.lock);
    if (l->ctx)
        return SHEAF_OK;
    sheaf_status status = sheaf_create(&l->ctx, device);
    status = status == SHEAF_OK ? sheaf_set_threads(l->ctx, threads) : status;
    l->era -= status != SHEAF_OK;
    return status;
}

void pool_give_back(loan l)
{
    pthread_mutex_lock(&pool.lock);
    const bool is_kept = l.era == pool.era && pool.count < MOST_IDLE;
    if (is_kept)
        pool.idle[pool.count++] = l.ctx;
    pthread_mutex_unlock(&pool.lock);
    if (!is_kept)
        sheaf_destroy(l.ctx);
}

PyObject *pool_release(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    PyThreadState *thread = PyEval_SaveThread();
    pthread_mutex_lock(&pool.lock);
    pool.era++;
    while (pool.count)
        sheaf_destroy(pool.idle[--pool.count]);
    pthread_mutex_unlock(&pool.lock);
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

PyObject *pool_set_threads(PyObject *module, PyObject *threads)
{
    int wanted = 0;
    if (!PyArg_Parse(threads, "i", &wanted))
        return NULL;
    pthread_mutex_lock(&pool.lock);
    pool.threads = wanted;
    pthread_mutex_unlock(&pool.lock);
    return pool_release(module, NULL);
}
