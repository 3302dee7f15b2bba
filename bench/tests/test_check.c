/* The benchmark's check accepts right results in every layout, and refuses a missing or spoilt one. */
#include "../check.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { COUNT = 21 };

static arena memory;

static void expect(const problem *p, bool is_right, const char *what)
{
    char name[CASE_NAME_SIZE], fault[FAULT_SIZE] = "accepted";
    case_name(&p->spec, name);
    if (check_result(p, p->spec.op, true, fault) != is_right)
        fail_msg("%s, %s: %s", name, what, fault);
}

/* Changes the first number of the last member's result by a sixteenth, and by at least 1/16. */
static void spoil(const problem *p)
{
    const operation op = p->spec.op;
    const role result = op == LOGDET ? LOG_ABS : p->operands[C].values ? C : p->operands[B].values ? B : A;
    void *entry = member(p, result, p->count - 1);
    if (is_single(p->spec.type))
        *(float *)entry += (1 + fabsf(*(float *)entry)) / 16;
    else
        *(double *)entry += (1 + fabs(*(double *)entry)) / 16;
}

static void try_case(const bench_case *spec, layout how)
{
    const problem *p = problem_create(spec, COUNT, how, &memory, &memory);
    problem_restore(p);
    assert_int_equal(problem_run(memory.ctx, p), SHEAF_OK);
    expect(p, true, "Sheaf's result");
    spoil(p);
    expect(p, false, "a spoilt result");
    problem_restore(p);
    expect(p, false, "no result");
    arena_rewind(&memory, NULL);
}

static void every_operation(void **state)
{
    (void)state;
    const bool is_built[] = {SHEAF_WITH_S, SHEAF_WITH_D, SHEAF_WITH_C, SHEAF_WITH_Z};
    for (sheaf_type type = SHEAF_F32; type <= SHEAF_C128; type++) {
        for (operation op = GEMM; op < OPERATIONS && is_built[type - SHEAF_F32]; op++) {
            const bench_case uniform = {type, op, UNIFORM, {7, 7, 7}, 0},
                             ragged = {type, op, RAGGED, {9, 9, 9}, 2};
            try_case(&uniform, (layout){0});
            try_case(&ragged, (layout){.order = SHEAF_ROW_MAJOR});
            try_case(&ragged, (layout){.padded = true});
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_operation)};
    memory.ctx = open_device("cpu");
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close(&memory);
    return failures;
}
