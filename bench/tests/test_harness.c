/* The timing loop keeps to each method, and the shared residuals have known values. */
#include "../harness/contest.h"
#include "../harness/reference.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static testbed bed;

/* Each step of a contender adds a letter. */
static char steps[FAULT_SIZE];

static void sleep_for(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000 * milliseconds}, NULL);
}

static int prepare(const contender *self)
{
    (void)self;
    append(steps, "(");
    return 0;
}

/* Its state is the run that fails, if any. */
static int call(const contender *self)
{
    append(steps, "%s", self->name);
    return self->state && *(int *)self->state == self->runs_done ? 7 : 0;
}

static void check(contender *self)
{
    (void)self;
    append(steps, "?");
}

static void finish(contender *self)
{
    (void)self;
    append(steps, ".");
}

static void order_of_steps(void **state)
{
    (void)state;
    const struct {
        method how;
        int failing_run;
        const char *steps;
    } rows[] = {
        {{.runs = 2}, -1, "(SSP(SS?P?."},
        {{.runs = 1, .warm_up = WARM_UP}, -1, "(SSP(SS?P?."},
        {{.runs = 0, .warm_up = WARM_UP}, -1, "(SS?P?."},
        {{.runs = 2, .checks_every_run = true}, -1, "(SS?P?(SS?P?."},
        {{.runs = 3}, 1, "(SSP(SSP(SS?."},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        int failing_run = rows[i].failing_run;
        contender both[] = {
            {"S", .stages = {{prepare, call}, {.call = call}}, .check = check, .ctx = bed.ctx},
            {"P", .stages = {{.call = call}}, .check = check, .close = finish, .state = &failing_run}};
        steps[0] = '\0';
        take_turns(&bed, rows[i].how, both, 2);
        assert_string_equal(steps, rows[i].steps);
        assert_string_equal(both[1].fault, failing_run < 0 ? "" : "failed with status 7");
        assert_ptr_equal(best_peer(both, 2), failing_run < 0 ? &both[1] : NULL);
    }
}

/* A sleep can only overrun, so these tests ask no more of a fast run than that it beat a tenth of a second.
 */
static int slow_but_first(const contender *self)
{
    sleep_for(self->runs_done > 0 ? 101 : 0);
    return 0;
}

static int slow(const contender *self)
{
    (void)self;
    sleep_for(101);
    return 0;
}

static void what_counts(void **state)
{
    (void)state;
    contender who[] = {{.stages = {{.call = slow_but_first}}, .ctx = bed.ctx},
                       {.stages = {{.prepare = slow, .call = slow_but_first}}},
                       {.stages = {{.call = slow_but_first}}}};
    take_turns(&bed, (method){.runs = 1, .warm_up = WARM_UP_COUNTS_FOR_PEERS}, who, 2);
    take_turns(&bed, (method){.runs = 1, .warm_up = WARM_UP}, who + 2, 1);
    assert_true(who[0].seconds > 0.1);
    assert_true(who[1].seconds < 0.1);
    assert_true(who[2].seconds > 0.1);
}

/* A slow peer gets two timed runs, or one if another is far ahead. */
static void slow_peers(void **state)
{
    (void)state;
    const method how = {.runs = 5, .warm_up = WARM_UP, .drops_slow_peers = true};
    contender who[] = {
        {.stages = {{.call = call}}}, {.stages = {{.call = slow}}}, {.stages = {{.call = slow}}}};
    take_turns(&bed, how, who, 2);
    take_turns(&bed, how, who + 2, 1);
    assert_int_equal(who[0].runs_done, 6);
    assert_int_equal(who[1].runs_done, 2);
    assert_int_equal(who[2].runs_done, 3);
}

/* A = [2 −1; 0 4] in CSR, and its transpose in CSC. */
static void residuals(void **state)
{
    (void)state;
    const int32_t starts[] = {0, 2, 3}, indices[] = {0, 1, 1};
    const double values[] = {2, -1, 4}, x[] = {1, 3}, b[] = {-1, 17}, with_nan[] = {NAN, 3};
    const sheaf_sparse a = sheaf_sparse_csr(SHEAF_F64, 2, 2, 3, starts, indices, values);
    const sheaf_sparse transpose = sheaf_sparse_csc(SHEAF_F64, 2, 2, 3, starts, indices, values);
    inner_product y[2];
    reference_product(&transpose, 0, x, y);
    assert_true(y[0].value == 2 && y[1].value == 11 && y[1].absolute == 13 && y[1].row_norm == 5);
    reference_product(&a, 0, x, y);
    assert_true(backward_error(2, y, x, b) == 5.0 / (4 * 3 + 17));
    reference_product(&a, 0, with_nan, y);
    assert_true(isnan(backward_error(2, y, with_nan, b)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(order_of_steps), cmocka_unit_test(what_counts),
                                       cmocka_unit_test(slow_peers), cmocka_unit_test(residuals)};
    bed.ctx = bed.operands.ctx = open_device("cpu");
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sheaf_destroy(bed.ctx);
    return failures;
}
