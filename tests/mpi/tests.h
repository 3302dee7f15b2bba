/* Tests that all processes of an MPI job run together, through the public headers. */
#ifndef SHEAF_TESTS_MPI_TESTS_H
#define SHEAF_TESTS_MPI_TESTS_H

#include <sheaf/mpi.h>
#include <sheaf/sheaf.h>
#include <stdbool.h>

typedef struct job {
    sheaf_context *ctx;
    sheaf_team team;
    const char *device;
} job;

/* Unless `good` on this rank, prints one line and marks the test as failed. Returns whether it is good on all
 * ranks, so that they keep in step. */
__attribute__((format(printf, 2, 3))) bool expect(bool good, const char *format, ...);
bool expect_ok(sheaf_context *ctx, sheaf_status status);
bool expect_error(sheaf_context *ctx, sheaf_status status, sheaf_status wanted, const char *words);
bool same_on_all_ranks(const void *values, size_t bytes);

/* Zeroed memory that lasts until the test ends. */
void *scratch(size_t bytes);

void test_sums(const job *j);
void test_gatherings(const job *j);
void test_communicators(const job *j);
void test_devices(const job *j);
void test_real_matrix(const job *j);
void test_complex_matrix(const job *j);
void test_rectangular_matrix(const job *j);
void test_few_leaves(const job *j);
void test_covariance(const job *j);
void test_failing_builds(const job *j);
void test_failing_calls(const job *j);
void test_eigenvectors(const job *j);
void test_back_transformation(const job *j);

#endif
