/* Forked children of a process that has used Sheaf. */
#include "support/tour.h"
#include "support/trial.h"

#include "runtime/context.h"
#include "runtime/process.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3, PATIENCE_SECONDS = 300 };

static void in_child(const test *self, test_function *work)
{
    (void)fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        work(self);
        (void)fflush(stdout);
        _exit(complaint_count() != 0);
    }
    int status = 0;
    expect(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the child ended with %#x",
           status);
}

static void use_everything(const test *self)
{
    take_tour(self);
    random_state rng = random_state_for(self);
    test own = *self;
    for (int i = 0; i < OPERATION_COUNT; i++) {
        own.operation = operations[i];
        trial t = trial_draw(&own, &rng, UNIFORM, 40, 24);
        trial_finish(&t);
    }
}

static void forked_child(const test *self)
{
    expect_ok(self->ctx, sheaf_set_threads(self->ctx, THREADS));
    take_tour(self);
    in_child(self, use_everything);
    take_tour(self);
}

static sheaf_status enter_nothing(sheaf_context *ctx)
{
    (void)ctx;
    return SHEAF_OK;
}

static void touch_gpu(const test *self)
{
    backend gpu = cpu_backend;
    gpu.enter = enter_nothing;
    sheaf_context inherited = {.backend = &gpu}, *fresh = NULL;
    expect_error(&inherited, sheaf_synchronize(&inherited), SHEAF_NO_DEVICE, "forked");
    const sheaf_status opened = sheaf_create(&fresh, "cuda");
    expect_error(fresh, opened, SHEAF_NO_DEVICE, "forked");
    sheaf_destroy(fresh);
    expect_ok(self->ctx, sheaf_synchronize(self->ctx));
}

static void open_gpu_and_fork(const test *self)
{
    note_open_gpu();
    in_child(self, touch_gpu);
}

static void parents_gpu(const test *self)
{
    in_child(self, open_gpu_and_fork);
}

void add_fork_tests(void)
{
    if (settings.device != ON_CPU)
        return;
    add_test("process", "forked-child", SHEAF_F64, forked_child);
    add_test("process", "parents-gpu", SHEAF_I32, parents_gpu);
}
