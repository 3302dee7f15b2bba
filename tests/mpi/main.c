/* sheaf-mpi-tests, under mpirun with any number of ranks. SHEAF_TEST_DEVICE is cpu or cuda. */
#include "tests.h"

#include <sheaf/world.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 256 };

static const struct {
    const char *name;
    void (*run)(const job *);
} tests[] = {{"sums", test_sums},
             {"gatherings", test_gatherings},
             {"communicators", test_communicators},
             {"devices", test_devices},
             {"real-matrix", test_real_matrix},
             {"complex-matrix", test_complex_matrix},
             {"rectangular-matrix", test_rectangular_matrix},
             {"few-leaves", test_few_leaves},
             {"covariance", test_covariance},
             {"failing-builds", test_failing_builds},
             {"failing-calls", test_failing_calls},
             {"eigenvectors", test_eigenvectors},
             {"back-transformation", test_back_transformation}};

static job world;
static const char *current = "join";
static bool wrong;
static void *blocks[MOST_BLOCKS];
static int block_count;

bool expect(bool good, const char *format, ...)
{
    if (!good) {
        char text[512];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        printf("WRONG %s, rank %d of %d: %s\n", current, world.team.rank, world.team.count, text);
    }
    MPI_Allreduce(MPI_IN_PLACE, &good, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);
    wrong = wrong || !good;
    return good;
}

bool expect_ok(sheaf_context *ctx, sheaf_status status)
{
    return expect_error(ctx, status, SHEAF_OK, "");
}

bool expect_error(sheaf_context *ctx, sheaf_status status, sheaf_status wanted, const char *words)
{
    const char *message = status == SHEAF_OK ? "" : sheaf_last_error(ctx);
    return expect(status == wanted && strstr(message, words), "status %d, \"%s\"; expected %d, with \"%s\"",
                  status, message, wanted, words);
}

void *scratch(size_t bytes)
{
    void *block = block_count < MOST_BLOCKS ? calloc(1, bytes + 1) : NULL;
    if (!block)
        abort();
    return blocks[block_count++] = block;
}

bool same_on_all_ranks(const void *values, size_t bytes)
{
    void *first = memcpy(scratch(bytes), values, bytes);
    MPI_Bcast(first, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    return !memcmp(first, values, bytes);
}

static int run_tests(void)
{
    const int count = sizeof tests / sizeof *tests;
    int failed = 0;
    for (int i = 0; i < count; i++) {
        current = tests[i].name;
        wrong = false;
        tests[i].run(&world);
        failed += wrong;
        while (block_count)
            free(blocks[--block_count]);
        if (!world.team.rank)
            printf("%s %s\n", wrong ? "FAILED" : "ok", current);
    }
    if (!world.team.rank)
        printf("%d passed, %d failed, 0 skipped\n", count - failed, failed);
    return failed;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    world.device = getenv("SHEAF_TEST_DEVICE") ? getenv("SHEAF_TEST_DEVICE") : "cpu";
    sheaf_context *early = NULL;
    const sheaf_status too_early = sheaf_mpi_create(&early, "cpu", MPI_COMM_WORLD);
    const sheaf_status joined = sheaf_mpi_world.join(&world.ctx, world.device, &world.team);
    const bool good = expect_error(early, too_early, SHEAF_BAD_ARGUMENT, "not been started") &&
                      expect_ok(world.ctx, joined) && !run_tests();
    sheaf_destroy(early);
    sheaf_destroy(world.ctx);
    sheaf_mpi_world.leave(&world.team);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
