/* The stop flag. A call that it ends leaks nothing, and leaves its context fit for the next. */
#include "support/tour.h"
#include "support/trial.h"

#include <pthread.h>
#include <time.h>

typedef struct timer {
    long nanoseconds;
    int flag;
    pthread_t thread;
} timer;

static void *ring(void *state)
{
    timer *t = state;
    nanosleep(&(struct timespec){.tv_nsec = t->nanoseconds}, NULL);
    __atomic_store_n(&t->flag, 1, __ATOMIC_RELAXED);
    return NULL;
}

static void start_timer(sheaf_context *ctx, timer *t)
{
    expect_ok(ctx, sheaf_set_stop_flag(ctx, &t->flag));
    assert_int_equal(pthread_create(&t->thread, NULL, ring, t), 0);
}

static void end_timer(sheaf_context *ctx, timer *t, sheaf_status status)
{
    assert_int_equal(pthread_join(t->thread, NULL), 0);
    if (status != SHEAF_OK)
        expect_error(ctx, status, SHEAF_STOPPED, "stop flag");
    expect_ok(ctx, sheaf_set_stop_flag(ctx, NULL));
}

/* The delay grows until the job outruns it. The tour complains of any wrong result. */
static void stopped_drivers(const test *self)
{
    double *room = scratch(TOUR_ROOM * sizeof *room);
    for (const stop *at = tour; at < tour + TOUR_STOPS; at++) {
        name_case("%s, %s", self->name, at->name);
        expect_ok(self->ctx, sheaf_set_stop_flag(self->ctx, &(const int){1}));
        expect_error(self->ctx, at->visit(self->ctx, room), SHEAF_STOPPED, "stop flag");
        sheaf_status status = SHEAF_STOPPED;
        for (long delay = 20000; status == SHEAF_STOPPED && delay < 500000000; delay += delay / 2) {
            timer t = {.nanoseconds = delay};
            expect_ok(self->ctx, sheaf_set_threads(self->ctx, 1 + (int)(delay % 2)));
            start_timer(self->ctx, &t);
            status = at->visit(self->ctx, room);
            end_timer(self->ctx, &t, status);
        }
        expect_ok(self->ctx, at->visit(self->ctx, room));
    }
}

/* A call that the flag does not stop has its usual result. */
static void stopped_operation(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 2; turn++) {
        trial t = trial_draw(self, &rng, turn ? RAGGED : UNIFORM, 40, 20);
        if (trial_place(&t) && trial_upload(&t)) {
            timer alarm = {.nanoseconds = draw_below(&rng, 300000)};
            start_timer(t.ctx, &alarm);
            const sheaf_status status = trial_call(&t);
            end_timer(t.ctx, &alarm, status);
            if (status == SHEAF_OK)
                trial_judge(&t);
        }
        trial_end(&t);
    }
}

void add_stop_tests(void)
{
    if (settings.device != ON_CPU)
        return;
    add_test("process", "stopped-drivers", SHEAF_F64, stopped_drivers);
    for (int i = 0; i < OPERATION_COUNT; i++)
        add_typed(operations[i], operations[i]->name, "stopped", SHEAF_F64, stopped_operation);
}
