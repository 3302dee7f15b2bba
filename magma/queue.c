/* Devices, queues and events. MAGMA's interface has a state: here, a default queue for each device. */
#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_DEVICES = 64 };

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static magma_queue_t default_queues[MOST_DEVICES];
static int initializations;

static pthread_once_t gpus_counted = PTHREAD_ONCE_INIT;
static int gpus;

static void count_gpus(void)
{
    gpus = smaller(sheaf_gpu_count(), MOST_DEVICES);
}

static int gpu_count(void)
{
    pthread_once(&gpus_counted, count_gpus);
    return gpus;
}

/* CUDA keeps it, so that a program may mix cudaSetDevice with magma_setdevice. */
static magma_device_t current_device(void)
{
    return gpu_count() > 1 ? sheaf_current_gpu() : 0;
}

static bool is_device(magma_device_t device)
{
    return device >= 0 && device < larger(1, gpu_count());
}

void magma_queue_destroy(magma_queue_t queue)
{
    if (!queue)
        return;
    (void)sheaf_free_pinned(queue->ctx, queue->pinned.memory);
    (void)sheaf_free(queue->ctx, queue->scratch.memory);
    sheaf_destroy(queue->ctx);
    sheaf_destroy(queue->host);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

/* On *stream or, if that pointer is NULL, on a new one. As in MAGMA, the device becomes the current one. */
static magma_queue_t open_queue(call *c, magma_device_t device, void *const *stream)
{
    need(c, is_device(device), 1);
    magma_queue_t queue = c->result ? NULL : calloc(1, sizeof *queue);
    if (!queue) {
        give_up(c, MAGMA_ERR_HOST_ALLOC, "out of host memory");
        return NULL;
    }
    pthread_mutex_init(&queue->lock, NULL);
    queue->on_gpu = gpu_count() > 0;
    char name[32];
    (void)snprintf(name, sizeof name, "cuda:%d", device);
    sheaf_status status = sheaf_create(&queue->ctx, queue->on_gpu ? name : "cpu");
    if (status == SHEAF_OK)
        status = sheaf_make_current(queue->ctx);
    if (status == SHEAF_OK)
        status = stream ? sheaf_set_stream(queue->ctx, *stream) : sheaf_use_blocking_stream(queue->ctx);
    if (status == SHEAF_OK)
        return queue;
    note_status(c, queue->ctx, status);
    magma_queue_destroy(queue);
    return NULL;
}

static magma_queue_t default_queue_of(call *c, magma_device_t device)
{
    pthread_mutex_lock(&state_lock);
    if (!default_queues[device])
        default_queues[device] = open_queue(c, device, &(void *){NULL});
    magma_queue_t queue = default_queues[device];
    pthread_mutex_unlock(&state_lock);
    return queue;
}

magma_queue_t default_queue(call *c)
{
    const magma_device_t device = current_device();
    if (is_device(device))
        return default_queue_of(c, device);
    give_up(c, MAGMA_ERR_UNKNOWN, "CUDA's current device is %d, of %d", device, gpu_count());
    return NULL;
}

/* It opens no device, since the program may not have chosen one yet. */
magma_int_t magma_init(void)
{
    pthread_mutex_lock(&state_lock);
    initializations++;
    pthread_mutex_unlock(&state_lock);
    return MAGMA_SUCCESS;
}

magma_int_t magma_finalize(void)
{
    pthread_mutex_lock(&state_lock);
    const bool initialized = initializations > 0;
    initializations -= initialized;
    for (int device = 0; !initializations && device < MOST_DEVICES; device++) {
        magma_queue_destroy(default_queues[device]);
        default_queues[device] = NULL;
    }
    pthread_mutex_unlock(&state_lock);
    return initialized ? MAGMA_SUCCESS : MAGMA_ERR_NOT_INITIALIZED;
}

void magma_print_environment(void)
{
    call c = begin(__func__, SHEAF_I32, 0, NULL);
    printf("%% MAGMA %d.%d's interface on Sheaf %s, with a 32-bit magma_int_t\n", MAGMA_VERSION_MAJOR,
           MAGMA_VERSION_MINOR, sheaf_version());
    if (!c.result)
        printf("%% running on %s (%s); GPUs found: %d\n", sheaf_device_name(c.ctx),
               sheaf_device_description(c.ctx), gpu_count());
    end(&c);
}

void magma_getdevice(magma_device_t *device)
{
    need(&(call){.name = __func__}, device, 1);
    if (device)
        *device = current_device();
}

void magma_setdevice(magma_device_t device)
{
    call opening = {.name = __func__};
    need(&opening, is_device(device), 1);
    magma_queue_t queue = is_device(device) ? default_queue_of(&opening, device) : NULL;
    if (!queue)
        return;
    call c = begin(__func__, SHEAF_I32, 0, queue);
    note_status(&c, c.ctx, sheaf_make_current(c.ctx));
    end(&c);
}

void magma_queue_create(magma_device_t device, magma_queue_t *queue)
{
    call c = {.name = __func__};
    need(&c, queue, 2);
    if (queue)
        *queue = open_queue(&c, device, NULL);
}

void magma_queue_create_from_cuda(magma_device_t device, cudaStream_t stream, cublasHandle_t cublas,
                                  cusparseHandle_t cusparse, magma_queue_t *queue)
{
    (void)cublas, (void)cusparse;
    call c = {.name = __func__};
    need(&c, queue, 5);
    if (stream && !gpu_count()) /* the program's device pointers would reach the CPU */
        give_up(&c, MAGMA_ERR_NOT_SUPPORTED, "a CUDA stream was given, but this installation can use no GPU");
    if (queue)
        *queue = open_queue(&c, device, &(void *){stream});
}

cudaStream_t magma_queue_get_cuda_stream(magma_queue_t queue)
{
    return queue ? sheaf_stream(queue->ctx) : NULL;
}

void magma_queue_sync(magma_queue_t queue)
{
    call c = begin(__func__, SHEAF_I32, 0, queue);
    wait_for_queue(&c);
    end(&c);
}

real_Double_t magma_wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

real_Double_t magma_sync_wtime(magma_queue_t queue)
{
    magma_queue_sync(queue);
    return magma_wtime();
}

void magma_event_create(magma_event_t *event)
{
    call c = begin(__func__, SHEAF_I32, 0, NULL);
    void *made = NULL;
    need(&c, event, 1);
    RUN(&c, sheaf_event_create, &made);
    if (event)
        *event = made;
    end(&c);
}

static void use_event(const char *name, sheaf_status (*use)(sheaf_context *, void *), magma_event_t event,
                      magma_queue_t queue)
{
    call c = begin(name, SHEAF_I32, 0, queue);
    RUN(&c, use, event);
    end(&c);
}

void magma_event_destroy(magma_event_t event)
{
    use_event(__func__, sheaf_event_destroy, event, NULL);
}

void magma_event_record(magma_event_t event, magma_queue_t queue)
{
    use_event(__func__, sheaf_event_record, event, queue);
}

void magma_event_sync(magma_event_t event)
{
    use_event(__func__, sheaf_event_synchronize, event, NULL);
}

void magma_queue_wait_event(magma_queue_t queue, magma_event_t event)
{
    use_event(__func__, sheaf_event_wait, event, queue);
}
