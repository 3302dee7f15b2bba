/* What every test uses: registration, a context on the device under test, complaints, memory and random
 * numbers. */
#ifndef SHEAF_TESTS_HARNESS_H
#define SHEAF_TESTS_HARNESS_H

#include "runtime/view.h"
#include <setjmp.h>
#include <sheaf/sheaf.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>
#undef fail /* the library has a function of this name */

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct operation operation;

typedef struct test {
    char name[64];
    void (*run)(const struct test *);
    const operation *operation; /* for the tests that are added once per operation */
    sheaf_type type;
    sheaf_context *ctx; /* a new one for each test */
} test;

typedef void test_function(const test *);

typedef enum test_device { ON_CPU, ON_GUARDED, ON_CUDA } test_device;

/* The SHEAF_TEST_* variables, which docs/development.md describes. */
typedef struct test_settings {
    test_device device;
    bool small, tiny; /* the second implies the first */
    int rounds;
    uint64_t seed;
} test_settings;

extern test_settings settings;

/* Adds "group/name"; "group/<type>/name" for one type, or for each; "<operation>/<type>/name" for each of
 * both. */
void add_test(const char *group, const char *name, sheaf_type type, test_function *run);
void add_typed(const operation *op, const char *group, const char *name, sheaf_type type, test_function *run);
void add_for_types(const char *group, const char *name, test_function *run);
void add_for_operation(const operation *op, const char *name, test_function *run);
void add_for_operations(const char *name, test_function *run);

/* One for each file of tests. */
void add_batch_tests(void);
void add_krylov_solve_tests(void);
void add_krylov_failure_tests(void);
void add_krylov_team_tests(void);
void add_context_tests(void);
void add_table_tests(void);
void add_tiny_tests(void);
void add_qr_table_tests(void);
void add_spectral_table_tests(void);
void add_promise_tests(void);
void add_shape_tests(void);
void add_resource_tests(void);
void add_route_tests(void);
void add_case_tests(void);
void add_edge_tests(void);
void add_forward_tests(void);
void add_determinant_tests(void);
void add_qr_case_tests(void);
void add_fit_tests(void);
void add_long_sum_tests(void);
void add_known_spectrum_tests(void);
void add_spectral_case_tests(void);
void add_pinv_tests(void);
void add_spectral_accuracy_tests(void);
void add_argument_tests(void);
void add_overlap_tests(void);
void add_hmatrix_tests(void);
void add_sparse_tests(void);
void add_direct_tests(void);
void add_direct_case_tests(void);
void add_direct_solve_tests(void);
void add_direct_failure_tests(void);
void add_direct_accuracy_tests(void);
void add_direct_resource_tests(void);
void add_eigen_solve_tests(void);
void add_reduction_tests(void);
void add_eigen_resource_tests(void);
void add_host_memory_tests(void);
void add_fork_tests(void);
void add_exception_tests(void);
void add_limit_tests(void);
void add_worker_tests(void);
void add_stop_tests(void);
void add_vast_tests(void);
void add_matching_tests(void);
void add_stream_tests(void);

bool type_is_built(sheaf_type type);
sheaf_status open_context(sheaf_context **ctx);

/* Ends the test as skipped. */
_Noreturn void skip_because(const char *reason);

/* Names the case that this thread is at. Complaints, crashes and time-outs quote it. */
__attribute__((format(printf, 1, 2))) void name_case(const char *format, ...);

/* Unless `good`, prints one line and marks the test as failed, but lets it go on. Returns `good`. */
__attribute__((format(printf, 2, 3))) bool expect(bool good, const char *format, ...);
bool expect_ok(sheaf_context *ctx, sheaf_status status);
bool expect_error(sheaf_context *ctx, sheaf_status status, sheaf_status wanted, const char *words);

/* Whether the test has printed as many complaints as are worth reading. */
bool enough_complaints(void);

/* Zeroed host memory that lasts until an earlier mark of this thread is released, or the test ends. */
typedef struct scratch_block scratch_block;
void *scratch(size_t bytes);
scratch_block *scratch_mark(void);
void scratch_release(scratch_block *mark);

/* Device memory that holds a copy of `values`, or anything if that is NULL. A failure ends the test. */
void *to_device(sheaf_context *ctx, const void *values, size_t bytes);

/* A scratch copy of device memory. take_from_device also frees that memory. */
void *from_device(sheaf_context *ctx, const void *memory, size_t bytes);
void *take_from_device(sheaf_context *ctx, void *memory, size_t bytes);

/* SplitMix64. A test's first state depends on its name and the seed alone. */
typedef uint64_t random_state;
random_state random_state_for(const test *self);

static inline uint64_t draw(random_state *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline int draw_below(random_state *state, int limit)
{
    return (int)((draw(state) >> 32) * (uint64_t)limit >> 32);
}

#define DRAW_FROM(state, array) ((array)[draw_below(state, LENGTH(array))])

/* For main. */
void begin_test(void);
int complaint_count(void);
const char *current_case(void);

#endif
