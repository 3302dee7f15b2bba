/* Contexts: devices (promise 6), settings, memory, and independence. */
#include "support/tour.h"
#include "support/trial.h"

#include <pthread.h>
#include <stdio.h>

static void expect_unopened(const char *device, sheaf_status status, const char *words)
{
    sheaf_context *ctx = NULL;
    name_case("device \"%s\"", device);
    const sheaf_status opened = sheaf_create(&ctx, device);
    expect_error(ctx, opened, status, words);
    const sheaf_batch empty = sheaf_batch_strided(SHEAF_F64, NULL, 0, 0, 0);
    expect_error(ctx, sheaf_solve(ctx, &empty, &empty, NULL), SHEAF_NO_DEVICE, words);
    sheaf_destroy(ctx);
}

static void absent_devices(const test *self)
{
    (void)self;
    char next[32];
    snprintf(next, sizeof next, "cuda:%d", sheaf_gpu_count());
    expect_unopened(next, SHEAF_NO_DEVICE, "no GPU");
    expect_unopened("cuda:99999999999999999999", SHEAF_NO_DEVICE, "no GPU");
    if (!sheaf_gpu_count())
        expect_unopened("cuda", SHEAF_NO_DEVICE, "no GPU");
    const char *const unknown[] = {"", "gpu", "cuda:", "cuda:-1", "cuda:0x", "cpu:0", "%s%n"};
    for (int i = 0; i < LENGTH(unknown); i++)
        expect_unopened(unknown[i], SHEAF_BAD_ARGUMENT, "unknown device");
}

static void auto_names_its_choice(const test *self)
{
    (void)self;
    const char *const requests[] = {"auto", NULL};
    for (int i = 0; i < LENGTH(requests); i++) {
        sheaf_context *ctx = NULL;
        assert_int_equal(sheaf_create(&ctx, requests[i]), SHEAF_OK);
        assert_string_equal(sheaf_device_name(ctx), sheaf_gpu_count() ? "cuda:0" : "cpu");
        assert_string_not_equal(sheaf_device_description(ctx), "");
        sheaf_destroy(ctx);
    }
    assert_string_equal(sheaf_version(), SHEAF_VERSION);
}

static void thread_setting(const test *self)
{
    sheaf_context *ctx = self->ctx;
    const int usual = sheaf_threads(ctx);
    expect(!sheaf_set_threads(ctx, 5) && sheaf_threads(ctx) == 5, "5 threads were not set");
    expect_error(ctx, sheaf_set_threads(ctx, -1), SHEAF_BAD_ARGUMENT, "threads is -1");
    expect_error(ctx, sheaf_set_threads(ctx, 1025), SHEAF_BAD_ARGUMENT, "threads is 1025");
    expect(!sheaf_set_threads(ctx, 0) && sheaf_threads(ctx) == usual, "0 did not restore %d threads", usual);
}

static void memory_calls(const test *self)
{
    sheaf_context *ctx = self->ctx;
    const char text[] = "a round trip";
    void *first = to_device(ctx, text, sizeof text), *second = to_device(ctx, NULL, sizeof text),
         *none = first;
    expect((uintptr_t)first % 64 == 0, "memory is not aligned");
    expect_ok(ctx, sheaf_copy_on_device(ctx, second, first, sizeof text));
    expect_error(ctx, sheaf_copy_to_host(ctx, NULL, first, 1), SHEAF_BAD_ARGUMENT, "to is NULL");
    expect_error(ctx, sheaf_set_allocator(ctx, NULL), SHEAF_BAD_ARGUMENT, "holds memory");
    assert_string_equal(take_from_device(ctx, second, sizeof text), text);
    expect_ok(ctx, sheaf_free(ctx, first));

    expect(!sheaf_malloc(ctx, &none, 0) && !none && !sheaf_free(ctx, none), "0 bytes did not give NULL");
    expect_error(ctx, sheaf_malloc(ctx, &none, SIZE_MAX), SHEAF_NO_MEMORY, "out of memory");
    expect_error(ctx, sheaf_reserve(ctx, SIZE_MAX), SHEAF_NO_MEMORY, "out of memory");
    expect_error(ctx, sheaf_set_allocator(ctx, &(sheaf_allocator){0}), SHEAF_BAD_ARGUMENT, "allocator needs");
    expect(!sheaf_reserve(ctx, 1 << 20) && sheaf_workspace_size(ctx) >= 1 << 20, "nothing was reserved");
    expect_ok(ctx, sheaf_synchronize(ctx));
}

static void *work_alone(void *argument)
{
    test *own = argument;
    const sheaf_status opened = open_context(&own->ctx);
    random_state rng = random_state_for(own);
    double *room = scratch(TOUR_ROOM * sizeof *room);
    for (int i = 0; i < TOUR_STOPS && expect_ok(own->ctx, opened); i++) {
        name_case("%s, %s", own->name, tour[i].name);
        expect_ok(own->ctx, tour[i].visit(own->ctx, room));
    }
    for (int i = 0; i < OPERATION_COUNT && expect_ok(own->ctx, opened); i++) {
        own->operation = operations[i];
        trial t = trial_draw(own, &rng, i % 2 ? RAGGED : UNIFORM, 1 + draw_below(&rng, 150), 4);
        t.remark = " beside other threads";
        trial_finish(&t);
    }
    sheaf_destroy(own->ctx);
    scratch_release(NULL);
    return NULL;
}

static void contexts_in_threads(const test *self)
{
    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    test own[THREADS];
    for (int i = 0; i < THREADS; i++) {
        own[i] = (test){.type = self->type};
        snprintf(own[i].name, sizeof own[i].name, "thread %d", i);
        assert_int_equal(pthread_create(&threads[i], NULL, work_alone, &own[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

void add_context_tests(void)
{
    add_test("context", "absent-devices", SHEAF_I32, absent_devices);
    add_test("context", "auto-names-its-choice", SHEAF_I32, auto_names_its_choice);
    add_test("context", "thread-setting", SHEAF_I32, thread_setting);
    add_test("context", "memory-calls", SHEAF_I32, memory_calls);
    add_test("context", "contexts-in-threads", SHEAF_F64, contexts_in_threads);
}
