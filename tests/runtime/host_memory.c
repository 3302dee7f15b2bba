/* Fails each of the library's allocations on the host in turn. The linker sends them here. */
#include "support/tour.h"

#include <errno.h>
#include <stdatomic.h>

void *__real_malloc(size_t bytes), *__real_calloc(size_t count, size_t size),
    *__real_realloc(void *old, size_t bytes);
int __real_posix_memalign(void **memory, size_t alignment, size_t bytes);
void __real_free(void *memory);

/* The request to refuse counts from 1. Nothing is counted while it is 0. */
static atomic_int failing, requests, held;

static bool refuses(void)
{
    return failing && ++requests == failing;
}

static void *counted(void *memory)
{
    if (failing && memory)
        held++;
    return memory;
}

void *__wrap_malloc(size_t bytes)
{
    return refuses() ? NULL : counted(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return refuses() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *old, size_t bytes)
{
    return !old ? __wrap_malloc(bytes) : refuses() ? NULL : __real_realloc(old, bytes);
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    const int code = refuses() ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
    counted(code ? NULL : *memory);
    return code;
}

void __wrap_free(void *memory)
{
    if (failing && memory)
        held--;
    __real_free(memory);
}

/* Returns whether the request was reached. */
static bool visit_with_failure(const stop *at, int threads, int request, double *room)
{
    name_case("%s, %d threads, request %d", at->name, threads, request);
    requests = held = 0;
    failing = request;
    sheaf_context *ctx = NULL;
    sheaf_status status = sheaf_create(&ctx, "cpu");
    if (ctx && expect_ok(ctx, status) && expect_ok(ctx, sheaf_set_threads(ctx, threads)))
        status = at->visit(ctx, room);
    const bool reached = requests >= request;
    if (!ctx)
        expect(reached && status == SHEAF_NO_MEMORY, "there is no context, with status %d", status);
    else if (expect_error(ctx, status, reached ? SHEAF_NO_MEMORY : SHEAF_OK, reached ? "memory" : "") &&
             reached)
        expect_ok(ctx, at->visit(ctx, room));
    sheaf_destroy(ctx);
    failing = 0;
    expect(!held, "%d allocations were never freed", held);
    return reached;
}

static void failed_host_allocations(const test *self)
{
    (void)self;
    double *room = scratch(TOUR_ROOM * sizeof *room);
    for (const stop *at = tour; at < tour + TOUR_STOPS; at++)
        for (int threads = 1; threads <= 2; threads++) {
            int request = 1;
            while (visit_with_failure(at, threads, request, room) && !enough_complaints())
                request++;
            expect(request > 2, "no allocation was seen");
        }
}

void add_host_memory_tests(void)
{
    if (settings.device == ON_CPU && !settings.small)
        add_test("context", "failed-host-allocations", SHEAF_F64, failed_host_allocations);
}
