/* The benchmark's check accepts right results in every layout, and refuses a missing or perturbed one. */
#include "../dense/check.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { COUNT = 21 };

static arena memory;

static void expect(const problem *p, bool is_right, const char *what)
{
    char name[CASE_NAME_SIZE];
    case_name(&p->spec, name);
    contender sheaf = {.problem = p};
    check_sheaf(&sheaf);
    if ((sheaf.fault[0] == '\0') != is_right)
        fail_msg("%s, %s: %s", name, what, is_right ? sheaf.fault : "accepted");
}

/* Changes the first number of the last member's result by a sixteenth, and by at least 1/16. */
static void perturb(const problem *p, role result)
{
    void *entry = member(p, result, p->count - 1);
    if (is_single(p->spec.type))
        *(float *)entry += (1 + fabsf(*(float *)entry)) / 16;
    else
        *(double *)entry += (1 + fabs(*(double *)entry)) / 16;
}

static void try_case(const bench_case *spec, layout how)
{
    const problem *p = problem_create(spec, COUNT, how, &memory, &memory);
    const role results[] = {A, B, C, VH, VALUES, LOG_ABS};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        const use how_used = operations[spec->op].operands[results[i]].use;
        if (how_used != WRITTEN && how_used != UPDATED)
            continue;
        problem_restore(p);
        assert_int_equal(problem_run(memory.ctx, p), SHEAF_OK);
        expect(p, true, "Sheaf's result");
        perturb(p, results[i]);
        expect(p, false, "a perturbed result");
    }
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
            const bench_case uniform = {type, op, UNIFORM, .size = {7, 7, 7}},
                             ragged = {type, op, RAGGED, .size = {9, 9, 9}, .smallest = 2};
            try_case(&uniform, (layout){0});
            try_case(&ragged, (layout){.order = SHEAF_ROW_MAJOR});
            try_case(&(bench_case){type, op, CALLS, .size = {3, 3, 3}}, (layout){0});
            if (op != LSTSQ && op != GEQP3) /* no peer pads these */
                try_case(&ragged, (layout){.padded = true});
        }
    }
}

/* Leaves fill 512 MiB, with tall and wide members over the whole range of sizes. */
static void leaves(void **state)
{
    (void)state;
    bench_case spec;
    assert_null(case_parse("dgemv.t/leaves", &spec));
    const int count = case_count(&spec, true);
    int tall = 0, under_geometric_mean = 0;
    int64_t bytes = 0;
    for (int i = 0; i < count; i++) {
        const int m = case_side(&spec, M, i), n = case_side(&spec, N, i), longer = m > n ? m : n;
        assert_in_range(case_side(&spec, SHORTER, i), 1, 30);
        assert_in_range(longer, 8, 10000);
        tall += m > n;
        under_geometric_mean += longer < 283;
        bytes += 8 * m * n;
    }
    assert_in_range(bytes, 512 << 20, (512 << 20) + 8 * 30 * 10000);
    assert_in_range(100 * tall / count, 45, 55);
    assert_in_range(100 * under_geometric_mean / count, 45, 55);
}

static void spectral_batch_lengths(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int on_gpu, on_cpu;
    } rows[] = {{"deigh/4", 16384, 8192}, {"dsvd/32", 16384, 128},    {"dsvd/33", 4096, 120},
                {"zeigh/64", 4096, 32},   {"deigh/128", 1024, 8},     {"seigh/256", 256, 2},
                {"dsvd/512", 64, 1},      {"deigh/1..64", 20000, 625}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        bench_case spec;
        assert_null(case_parse(rows[i].name, &spec));
        assert_int_equal(case_count(&spec, true), rows[i].on_gpu);
        assert_int_equal(case_count(&spec, false), rows[i].on_cpu);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_operation), cmocka_unit_test(leaves),
                                       cmocka_unit_test(spectral_batch_lengths)};
    memory.ctx = open_device("cpu");
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close(&memory);
    return failures;
}
