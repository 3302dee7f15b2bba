/* What the MAGMA tests share: their list, complaints, memory, and a reference in double complex. */
#ifndef SHEAF_TESTS_MAGMA_HARNESS_H
#define SHEAF_TESTS_MAGMA_HARNESS_H

#include <complex.h>
#include <magmasparse.h>
#include <stdbool.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Defines a test, and lists it before main starts. */
void add_test(const char *group, const char *name, void (*run)(void));
#define TEST_IN(group, name)                                                                                 \
    static void name(void);                                                                                  \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        add_test(group, #name, name);                                                                        \
    }                                                                                                        \
    static void name(void)

extern magma_queue_t queue;

void complain(const char *text, const char *file, int line);

static inline bool check(bool good, const char *text, const char *file, int line)
{
    if (!good)
        complain(text, file, line);
    return good;
}

#define CHECK(good) check(good, #good, __FILE__, __LINE__)
void skip_because(const char *reason);

/* Whether the text on stderr since the last time has these words. Text that no test asks for fails it. */
bool printed(const char *words);
/* Whether it names that argument; and whether `result` does too. */
bool blamed(int position);
bool refused(magma_int_t result, int position);

/* The device's waits so far. NULL unless the back end counts them. */
extern long (*count_waits)(void);

/* Zeroed host memory and a copy on the device, which last until release_memory or the test's end. */
void *on_host(size_t bytes);
void *on_device(const void *values, size_t bytes);
void *from_device(const void *memory, size_t bytes);
void release_memory(void);

/* Uniform in ±0.5. Each test starts from the same state. */
double draw(void);

typedef double complex number;

typedef struct matrix {
    int rows, cols;
    number *values;
} matrix;

#define AT(a, i, j) ((a).values[(i) + (size_t)(j) * (a).rows])

matrix zeros(int rows, int cols);
matrix identity(int n);
matrix block(matrix a, int row, int col, int rows, int cols);
matrix triangle(matrix a, magma_uplo_t uplo, magma_diag_t diag);
matrix op(magma_trans_t trans, matrix a);
matrix times(matrix a, matrix b);
matrix combined(number alpha, matrix a, number beta, matrix b);

/* The largest difference over the largest entry of `wanted`, or over 1. Infinite for NaN or another shape. */
double distance(matrix got, matrix wanted);

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

#endif
