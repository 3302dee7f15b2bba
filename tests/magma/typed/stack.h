/* The type under test, and batches of it on the device. */
#ifndef SHEAF_TESTS_MAGMA_STACK_H
#define SHEAF_TESTS_MAGMA_STACK_H

#include "../harness.h"

#include <float.h>

/* NAME(a, b) puts the type's letter between the two, and CONSTANT(x) gives MAGMA_?_x. */
#if defined(TYPE_s)
typedef float T;
#define NAME(a, b) a##s##b
#define CONSTANT(name) MAGMA_S_##name
#define LETTER "s"
#elif defined(TYPE_d)
typedef double T;
#define NAME(a, b) a##d##b
#define CONSTANT(name) MAGMA_D_##name
#define LETTER "d"
#elif defined(TYPE_c)
typedef magmaFloatComplex T;
#define NAME(a, b) a##c##b
#define CONSTANT(name) MAGMA_C_##name
#define LETTER "c"
#else
typedef magmaDoubleComplex T;
#define NAME(a, b) a##z##b
#define CONSTANT(name) MAGMA_Z_##name
#define LETTER "z"
#endif

#define MAGMA(name) NAME(magma_, name)
#define BLAS(name) NAME(magmablas_, name)
#define CALL(name, ...) NAME(magma_, name)(__VA_ARGS__)
#define CALL_BLAS(name, ...) NAME(magmablas_, name)(__VA_ARGS__)
#define TEST(name) TEST_IN(LETTER, name)
#define IS_COMPLEX (LETTER[0] == 'c' || LETTER[0] == 'z')
#define EPSILON (LETTER[0] == 's' || LETTER[0] == 'c' ? FLT_EPSILON : DBL_EPSILON)

static inline T narrow(number z)
{
    return CONSTANT(MAKE)(creal(z), cimag(z));
}

static inline number widen(T value)
{
    return CONSTANT(REAL)(value) + I * (double)CONSTANT(IMAG)(value);
}

/* Factors that the type holds exactly. */
#define ALPHA widen(narrow(0.75 - 0.5 * I))
#define BETA widen(narrow(-1.25 + 0.25 * I))

/* LAPACK's test ratio, for sums of n terms. */
static inline bool near(matrix got, matrix wanted, int n)
{
    return distance(got, wanted) < 30 * EPSILON * (n + 1);
}

static inline bool same(matrix got, matrix wanted)
{
    return distance(got, wanted) == 0;
}

enum { COUNT = 5 };

typedef struct sizes {
    magma_int_t of[COUNT + 1];
} sizes;

static inline sizes all(int n)
{
    return (sizes){{n, n, n, n, n}};
}

static inline magma_int_t *device_sizes(sizes s)
{
    return on_device(s.of, sizeof s.of);
}

static inline int largest(sizes s)
{
    int most = 0;
    for (int i = 0; i < COUNT; i++)
        most = s.of[i] > most ? s.of[i] : most;
    return most;
}

/* Members lie `stride` apart, with NaN around them. */
typedef struct stack {
    matrix members[COUNT];        /* as they were uploaded */
    magma_int_t ld, stride, *lds; /* the first is member 0's; the last is a device array */
    sizes host_lds;
    T *values, **pointers;
    const T **inputs; /* the same pointers */
} stack;

typedef enum kind { ANY, DOMINANT, POSITIVE } kind;

#define draw_matrix NAME(draw_matrix_, )
#define upload NAME(upload_, )
#define draw_stack NAME(draw_stack_, )
#define download NAME(download_, )
#define is_unchanged NAME(is_unchanged_, )

matrix draw_matrix(int rows, int cols, kind wanted);

/* Member i gets paddings.of[i] more rows. */
stack upload(const matrix members[COUNT], sizes paddings);
stack draw_stack(sizes rows, sizes cols, kind wanted);

/* The members as they are now. It checks that the NaN is still around them. */
const matrix *download(const stack *s);
bool is_unchanged(const stack *s);

/* Columns of integers, filled with -7. */
typedef struct pivots {
    magma_int_t *values, **pointers;
} pivots;
enum { MOST_PIVOTS = 200, UNSET = -7 };

static inline magma_int_t *unset_integers(int count)
{
    magma_int_t *values = on_host(count * sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = UNSET;
    return on_device(values, count * sizeof *values);
}

static inline pivots make_pivots(void)
{
    const pivots p = {unset_integers(COUNT * MOST_PIVOTS),
                      on_device((void *[COUNT]){0}, COUNT * sizeof(void *))};
    magma_iset_pointer(p.pointers, p.values, 1, 0, 0, MOST_PIVOTS, COUNT, queue);
    return p;
}

static inline bool info_is(const magma_int_t *info, sizes wanted)
{
    const magma_int_t *got = from_device(info, COUNT * sizeof *info);
    bool equal = true;
    for (int i = 0; i < COUNT; i++)
        equal = equal && got[i] == wanted.of[i];
    return equal;
}

#endif
