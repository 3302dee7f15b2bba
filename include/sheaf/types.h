/* The types and constants that several parts of Sheaf share. It declares no function. */
#ifndef SHEAF_TYPES_H
#define SHEAF_TYPES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a call ended. A singular matrix is no failure of the call: see `info` in dense.h. */
typedef enum sheaf_status {
    SHEAF_OK = 0,
    SHEAF_BAD_ARGUMENT = 1, /* misuse; no operand was changed */
    SHEAF_NO_MEMORY = 2,
    SHEAF_NO_DEVICE = 3,       /* the device asked for is absent, or this build cannot drive it */
    SHEAF_DEVICE_ERROR = 4,    /* the driver or a vendor library failed */
    SHEAF_UNSUPPORTED = 5,     /* the type was left out of this build */
    SHEAF_NO_CONVERGENCE = 6,  /* an iterative solver did not reach its tolerance */
    SHEAF_CALLBACK_FAILED = 7, /* a function of the caller's failed, or asked to stop */
    SHEAF_STOPPED = 8          /* see sheaf_set_stop_flag */
} sheaf_status;

/* One thread at a time may use a context: while a call is under way, another thread's gets
 * SHEAF_BAD_ARGUMENT. Contexts do not depend on each other. */
typedef struct sheaf_context sheaf_context;

/* A source of device memory. `allocate` returns memory aligned to 64 bytes, or NULL. */
typedef struct sheaf_allocator {
    size_t size; /* sizeof(sheaf_allocator) */
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);
    void *user;
} sheaf_allocator;

/* A complex number is its real part followed by its imaginary part, aligned like one of them on the host
 * and like the pair on a GPU. */
typedef enum sheaf_type {
    SHEAF_F32 = 1,  /* float */
    SHEAF_F64 = 2,  /* double */
    SHEAF_C64 = 3,  /* two floats */
    SHEAF_C128 = 4, /* two doubles */
    SHEAF_I32 = 5   /* pivots */
} sheaf_type;

typedef enum sheaf_order { SHEAF_COLUMN_MAJOR = 0, SHEAF_ROW_MAJOR = 1 } sheaf_order;

/* On a CPU context the two mean the same. */
typedef enum sheaf_memory { SHEAF_HOST = 0, SHEAF_DEVICE = 1 } sheaf_memory;

/* A factor, rounded to the operands' type. With real operands `im` must be 0. */
typedef struct sheaf_scalar {
    double re, im;
} sheaf_scalar;

/* The failures of one matrix, in `info`: see dense.h. */
enum {
    /* A pivot or a solution is NaN or infinite: the input was, or the computation overflowed. */
    SHEAF_INFO_NOT_FINITE = -1,
    /* The sizes of this member, which lie on the device only, are invalid or do not match. A product or a
     * solution becomes NaN where its own sizes are valid, also in calls without `info`; factors mean nothing.
     * Where the host can see the sizes, the whole call is refused instead. */
    SHEAF_INFO_BAD_SHAPE = -2,
    /* The iteration for eigenvalues or singular values reached its cap, of 30 sweeps per value. */
    SHEAF_INFO_NO_CONVERGENCE = -3,
    SHEAF_INFO_ILL_CONDITIONED = -8 /* see sheaf_eigh_generalized */
};

typedef enum sheaf_norm_kind {
    SHEAF_NORM_MAX = 171,      /* the largest modulus */
    SHEAF_NORM_ONE = 172,      /* the largest sum of moduli in a column */
    SHEAF_NORM_INFINITY = 173, /* the same in a row */
    SHEAF_NORM_FROBENIUS = 174 /* the root of the sum of squared moduli */
} sheaf_norm_kind;

/* The reflectors in one block of sheaf_geqrt. */
enum { SHEAF_QR_BLOCK = 32 };

/* Entry (i, j) of an H-matrix, where r is the distance from row i's point to column j's, or to a point of its
 * triangle. */
typedef enum sheaf_kernel_kind {
    SHEAF_KERNEL_CALLBACK = 0,
    SHEAF_KERNEL_LAPLACE = 1,     /* ∫ dS / (4π·r) over the triangle */
    SHEAF_KERNEL_HELMHOLTZ = 2,   /* ∫ exp(i·wavenumber·r) dS / (4π·r); complex types only */
    SHEAF_KERNEL_GAUSSIAN = 3,    /* exp(−r² / (2·length²)) */
    SHEAF_KERNEL_EXPONENTIAL = 4, /* exp(−r / length) */
    SHEAF_KERNEL_MATERN = 5 /* 2^(1−ν) / Γ(ν) · s^ν · K_ν(s), with s = √(2ν)·r / length, ν = smoothness */
} sheaf_kernel_kind;

#ifdef __cplusplus
}
#endif
#endif
