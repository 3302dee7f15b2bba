/* sheaf-tests [--list] [PATTERN]: runs the tests whose names match the shell pattern, or begin with it.
 * SHEAF_TEST_EXCEPT names a beginning to leave out. */
#include "support/literal.h"
#include "support/trial.h"

#include <fnmatch.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TESTS = 8192, EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

void add_transfer_tests(void);

static test tests[MOST_TESTS];
static int test_count, skipped_count;
static char pattern[128];
static const char *absent; /* why no test can run here, or NULL */
static bool finished;      /* the current test came to its end */

void add_test(const char *group, const char *name, sheaf_type type, test_function *run)
{
    if (test_count == MOST_TESTS)
        abort();
    test *added = &tests[test_count];
    *added = (test){.run = run, .type = type};
    snprintf(added->name, sizeof added->name, "%s/%s", group, name);
    const char *except = getenv("SHEAF_TEST_EXCEPT");
    const bool left_out = except && *except && !strncmp(added->name, except, strlen(except));
    test_count += type_is_built(type) && !left_out && !fnmatch(pattern, added->name, 0);
}

void add_typed(const operation *op, const char *group, const char *name, sheaf_type type, test_function *run)
{
    char typed[32];
    snprintf(typed, sizeof typed, "%s/%c", group, type_letter(type));
    const int place = test_count;
    add_test(typed, name, type, run);
    tests[place].operation = op;
}

void add_for_types(const char *group, const char *name, test_function *run)
{
    for (sheaf_type type = SHEAF_F32; type <= SHEAF_C128; type++)
        add_typed(NULL, group, name, type, run);
}

void add_for_operation(const operation *op, const char *name, test_function *run)
{
    for (sheaf_type type = SHEAF_F32; type <= SHEAF_C128; type++)
        add_typed(op, op->name, name, type, run);
}

void add_for_operations(const char *name, test_function *run)
{
    for (int i = 0; i < OPERATION_COUNT; i++)
        add_for_operation(operations[i], name, run);
}

void skip_because(const char *reason)
{
    print_message("skipped: %s\n", reason);
    skipped_count++;
    finished = true;
    skip();
    abort();
}

static void start_test(void **state)
{
    test *self = *state;
    begin_test();
    name_case("%s", self->name);
    finished = false;
    if (absent)
        skip_because(absent);
    const sheaf_status opened = open_context(&self->ctx);
    if (expect_ok(self->ctx, opened))
        self->run(self);
    finished = true;
    assert_int_equal(complaint_count(), 0);
}

static int end_test(void **state)
{
    test *self = *state;
    /* After a crash the context may be half way through a call, so it is left alone. */
    literals_free(finished ? self->ctx : NULL);
    if (finished)
        sheaf_destroy(self->ctx);
    else
        printf("WRONG %s: the test stopped here\n", current_case());
    scratch_release(NULL);
    return 0;
}

/* Shows where a run was when its time ran out. */
static void report_termination(int signal_number)
{
    char line[1024] = "WRONG, stopped from outside in ";
    size_t length = strlen(line);
    for (const char *letter = current_case(); *letter; letter++)
        line[length++] = *letter;
    line[length++] = '\n';
    _exit(write(STDOUT_FILENO, line, length) < 0 ? EXIT_FAILURE : 128 + signal_number);
}

static long number_setting(const char *name, long usual)
{
    const char *text = getenv(name);
    return text && *text ? strtol(text, NULL, 10) : usual;
}

static bool read_settings(void)
{
    settings.small = number_setting("SHEAF_TEST_SMALL", 0);
    settings.tiny = number_setting("SHEAF_TEST_SMALL", 0) > 1;
    settings.rounds = max32(1, (int)number_setting("SHEAF_TEST_ROUNDS", 1));
    settings.seed = number_setting("SHEAF_TEST_SEED", 0);
    const char *const names[] = {[ON_CPU] = "cpu", [ON_GUARDED] = "guarded", [ON_CUDA] = "cuda"};
    const char *device = getenv("SHEAF_TEST_DEVICE");
    for (settings.device = ON_CPU; settings.device <= ON_CUDA; settings.device++)
        if (!device || !strcmp(device, names[settings.device]))
            return true;
    fprintf(stderr, "SHEAF_TEST_DEVICE is \"%s\", not cpu, guarded or cuda\n", device);
    return false;
}

/* Asks the processor, not the library, so that a library that wrongly refuses fails its tests. */
static bool lacks_instruction_set(const char *name)
{
#ifdef __x86_64__
    return (!strcmp(name, "avx512") && !__builtin_cpu_supports("avx512dq")) ||
           (!strcmp(name, "avx2") && !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")));
#else
    return !strncmp(name, "avx", 3);
#endif
}

static const char *what_is_absent(void)
{
    const char *instructions = getenv("SHEAF_ISA");
    if (settings.device == ON_CUDA && !sheaf_gpu_count())
        return "there is no GPU, or no CUDA back end";
    return instructions && lacks_instruction_set(instructions) ? "this processor lacks SHEAF_ISA" : NULL;
}

static void add_tests(void)
{
    add_hmatrix_tests();
    add_sparse_tests();
    add_direct_solve_tests();
    add_direct_failure_tests();
    add_direct_accuracy_tests();
    if (settings.tiny) {
        add_tiny_tests();
        return;
    }
    add_table_tests();
    add_shape_tests();
    add_qr_table_tests();
    add_spectral_table_tests();
    if (settings.small)
        return;
    add_matching_tests();
    add_host_memory_tests();
    add_fork_tests();
    add_exception_tests();
    add_limit_tests();
    add_worker_tests();
    add_stop_tests();
    add_vast_tests();
    add_eigen_solve_tests();
    add_reduction_tests();
    add_eigen_resource_tests();
    add_direct_tests();
    add_direct_case_tests();
    add_direct_resource_tests();
    add_krylov_solve_tests();
    add_krylov_failure_tests();
    add_krylov_team_tests();
    add_promise_tests();
    add_resource_tests();
    add_route_tests();
    add_case_tests();
    add_edge_tests();
    add_forward_tests();
    add_determinant_tests();
    add_qr_case_tests();
    add_fit_tests();
    add_long_sum_tests();
    add_known_spectrum_tests();
    add_spectral_case_tests();
    add_pinv_tests();
    add_spectral_accuracy_tests();
    add_argument_tests();
    add_overlap_tests();
    add_batch_tests();
    add_context_tests();
    add_transfer_tests();
#ifdef SHEAF_TESTS_WITH_CUDA
    if (settings.device == ON_CUDA)
        add_stream_tests();
#endif
}

int main(int argc, char **argv)
{
    const bool listing = argc > 1 && !strcmp(argv[1], "--list");
    snprintf(pattern, sizeof pattern, "%s*", argc > 1 + listing ? argv[1 + listing] : "");
    if (!read_settings())
        return EXIT_USAGE;
    add_tests();
    if (!test_count) {
        fprintf(stderr, "no test matches %s\n", pattern);
        return EXIT_USAGE;
    }
    if (listing) {
        for (int i = 0; i < test_count; i++)
            puts(tests[i].name);
        return EXIT_SUCCESS;
    }

#ifdef M_MMAP_THRESHOLD /* keep freed memory, or page faults take as long as the tests */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
    setvbuf(stdout, NULL, _IOLBF, 0);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = report_termination}, NULL);
    absent = what_is_absent();
    static struct CMUnitTest units[MOST_TESTS];
    for (int i = 0; i < test_count; i++)
        units[i] = (struct CMUnitTest){tests[i].name, start_test, NULL, end_test, &tests[i]};
    const int failed = _cmocka_run_group_tests("sheaf", units, test_count, NULL, NULL);
    printf("%d passed, %d failed, %d skipped\n", test_count - failed - skipped_count, failed, skipped_count);
    return failed ? EXIT_FAILURE : skipped_count == test_count ? EXIT_SKIPPED : EXIT_SUCCESS;
}
