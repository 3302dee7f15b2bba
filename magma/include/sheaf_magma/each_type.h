/* Includes SHEAF_MAGMA_TEMPLATE once for each type. There, SHEAF_MAGMA_T is the type, and SHEAF_MAGMA(a, b)
 * puts its letter between a and b. */

#define SHEAF_MAGMA_T float
#define SHEAF_MAGMA(a, b) a##s##b
#include SHEAF_MAGMA_TEMPLATE
#undef SHEAF_MAGMA_T
#undef SHEAF_MAGMA

#define SHEAF_MAGMA_T double
#define SHEAF_MAGMA(a, b) a##d##b
#include SHEAF_MAGMA_TEMPLATE
#undef SHEAF_MAGMA_T
#undef SHEAF_MAGMA

#define SHEAF_MAGMA_T magmaFloatComplex
#define SHEAF_MAGMA(a, b) a##c##b
#include SHEAF_MAGMA_TEMPLATE
#undef SHEAF_MAGMA_T
#undef SHEAF_MAGMA

#define SHEAF_MAGMA_T magmaDoubleComplex
#define SHEAF_MAGMA(a, b) a##z##b
#include SHEAF_MAGMA_TEMPLATE
#undef SHEAF_MAGMA_T
#undef SHEAF_MAGMA

#ifdef SHEAF_MAGMA_WITH_INTEGERS
#define SHEAF_MAGMA_T magma_int_t
#define SHEAF_MAGMA(a, b) a##i##b
#include SHEAF_MAGMA_TEMPLATE
#undef SHEAF_MAGMA_T
#undef SHEAF_MAGMA

#define SHEAF_MAGMA_INDICES
#define SHEAF_MAGMA_T magma_index_t
#define SHEAF_MAGMA(a, b) a##index_##b
#include SHEAF_MAGMA_TEMPLATE
#undef SHEAF_MAGMA_T
#undef SHEAF_MAGMA
#undef SHEAF_MAGMA_INDICES
#undef SHEAF_MAGMA_WITH_INTEGERS
#endif

#undef SHEAF_MAGMA_TEMPLATE
