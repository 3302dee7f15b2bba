/* MAGMA's types and constants. Complex numbers and handles are CUDA's where its headers can be found, and
 * else of the same layout. */
#ifndef SHEAF_MAGMA_TYPES_H
#define SHEAF_MAGMA_TYPES_H

/* Programs count on getting these through MAGMA's header. */
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(MAGMA_ILP64) || defined(MKL_ILP64)
#error "Sheaf's MAGMA layer has a 32-bit magma_int_t"
#endif

#if !defined(SHEAF_MAGMA_WITHOUT_CUDA) && __has_include(<cuComplex.h>)
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#if !defined(CUBLAS_H_) && __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif
#if __has_include(<cusparse.h>)
#include <cusparse.h>
#endif

typedef cuFloatComplex magmaFloatComplex;
typedef cuDoubleComplex magmaDoubleComplex;
#define MAGMA_C_MAKE(re, im) make_cuFloatComplex(re, im)
#define MAGMA_Z_MAKE(re, im) make_cuDoubleComplex(re, im)

#else

typedef struct __attribute__((aligned(8))) magmaFloatComplex {
    float x, y;
} magmaFloatComplex;

typedef struct __attribute__((aligned(16))) magmaDoubleComplex {
    double x, y;
} magmaDoubleComplex;

static inline magmaFloatComplex MAGMA_C_MAKE(float re, float im)
{
    const magmaFloatComplex made = {re, im};
    return made;
}

static inline magmaDoubleComplex MAGMA_Z_MAKE(double re, double im)
{
    const magmaDoubleComplex made = {re, im};
    return made;
}

typedef struct CUstream_st *cudaStream_t;
#endif

#ifndef CUBLAS_API_H_
typedef struct cublasContext *cublasHandle_t;
#endif
#ifndef CUSPARSE_H_
typedef struct cusparseContext *cusparseHandle_t;
#endif

#define MAGMA_VERSION_MAJOR 2
#define MAGMA_VERSION_MINOR 10
#define MAGMA_VERSION_MICRO 0

typedef int magma_int_t, magma_index_t, magma_device_t;
typedef double real_Double_t;
typedef struct magma_queue *magma_queue_t;
typedef struct CUevent_st *magma_event_t;

/* Pointers to device memory. */
typedef void *magma_ptr;
typedef magma_int_t *magmaInt_ptr;
typedef magma_index_t *magmaIndex_ptr;
typedef float *magmaFloat_ptr;
typedef double *magmaDouble_ptr;
typedef magmaFloatComplex *magmaFloatComplex_ptr;
typedef magmaDoubleComplex *magmaDoubleComplex_ptr;
typedef const void *magma_const_ptr;
typedef const magma_int_t *magmaInt_const_ptr;
typedef const magma_index_t *magmaIndex_const_ptr;
typedef const float *magmaFloat_const_ptr;
typedef const double *magmaDouble_const_ptr;
typedef const magmaFloatComplex *magmaFloatComplex_const_ptr;
typedef const magmaDoubleComplex *magmaDoubleComplex_const_ptr;

#define MAGMA_S_MAKE(re, im) (re)
#define MAGMA_S_REAL(a) (a)
#define MAGMA_S_IMAG(a) 0.0
#define MAGMA_S_ZERO 0.0f
#define MAGMA_S_ONE 1.0f
#define MAGMA_S_NEG_ONE (-1.0f)

#define MAGMA_D_MAKE(re, im) (re)
#define MAGMA_D_REAL(a) (a)
#define MAGMA_D_IMAG(a) 0.0
#define MAGMA_D_ZERO 0.0
#define MAGMA_D_ONE 1.0
#define MAGMA_D_NEG_ONE (-1.0)

#define MAGMA_C_REAL(a) ((a).x)
#define MAGMA_C_IMAG(a) ((a).y)
#define MAGMA_C_ZERO MAGMA_C_MAKE(0, 0)
#define MAGMA_C_ONE MAGMA_C_MAKE(1, 0)
#define MAGMA_C_NEG_ONE MAGMA_C_MAKE(-1, 0)

#define MAGMA_Z_REAL(a) ((a).x)
#define MAGMA_Z_IMAG(a) ((a).y)
#define MAGMA_Z_ZERO MAGMA_Z_MAKE(0, 0)
#define MAGMA_Z_ONE MAGMA_Z_MAKE(1, 0)
#define MAGMA_Z_NEG_ONE MAGMA_Z_MAKE(-1, 0)

/* From -1 down to MAGMA_ERR, a code is minus the position of a bad argument. */
#define MAGMA_SUCCESS 0
#define MAGMA_ERR (-100)
#define MAGMA_ERR_NOT_INITIALIZED (-101)
#define MAGMA_ERR_NOT_SUPPORTED (-103)
#define MAGMA_ERR_ILLEGAL_VALUE (-104)
#define MAGMA_ERR_NOT_FOUND (-105)
#define MAGMA_ERR_HOST_ALLOC (-112)
#define MAGMA_ERR_DEVICE_ALLOC (-113)
#define MAGMA_ERR_INVALID_PTR (-115)
#define MAGMA_ERR_UNKNOWN (-116)

typedef enum { MagmaFalse = 0, MagmaTrue = 1 } magma_bool_t;
typedef enum { MagmaRowMajor = 101, MagmaColMajor = 102 } magma_order_t;
typedef enum {
    MagmaNoTrans = 111,
    MagmaTrans = 112,
    MagmaConjTrans = 113,
    Magma_ConjTrans = 113
} magma_trans_t;
typedef enum { MagmaUpper = 121, MagmaLower = 122, MagmaFull = 123 } magma_uplo_t;
typedef enum { MagmaNonUnit = 131, MagmaUnit = 132 } magma_diag_t;
typedef enum { MagmaLeft = 141, MagmaRight = 142 } magma_side_t;
typedef enum { MagmaForward = 391, MagmaBackward = 392 } magma_direct_t;
typedef enum { MagmaColumnwise = 401, MagmaRowwise = 402 } magma_storev_t;
typedef enum { Magma_CPU = 571, Magma_DEV = 572 } magma_location_t;

typedef enum {
    Magma_CSR = 611,
    Magma_ELLPACKT = 612,
    Magma_ELL = 613,
    Magma_DENSE = 614,
    Magma_BCSR = 615,
    Magma_CSC = 616,
    Magma_COO = 618,
    Magma_ELLRT = 619,
    Magma_SELLP = 621,
    Magma_ELLD = 622,
    Magma_CSRD = 624,
    Magma_CSRL = 627,
    Magma_CSRU = 628,
    Magma_CSRCOO = 629,
    Magma_CUCSR = 630
} magma_storage_t;

#endif
