/* The routines that exist once for each type. */
#include "dense.h"
#include "memory.h"
#include "sparse.h"

#define T SHEAF_MAGMA_T
#define MATRIX SHEAF_MAGMA(magma_, _matrix)
#define TYPE SHEAF_MAGMA(TYPE_, )
#define TYPE_s SHEAF_F32
#define TYPE_d SHEAF_F64
#define TYPE_c SHEAF_C64
#define TYPE_z SHEAF_C128

#define SCALAR(value) scalar_at(TYPE, &(value))
#define CALL(count) begin(__func__, TYPE, count, queue)

#define SHEAF_MAGMA_TEMPLATE "typed/memory.h"
#define SHEAF_MAGMA_WITH_INTEGERS
#include "sheaf_magma/each_type.h"

#define SHEAF_MAGMA_TEMPLATE "typed/dense.h"
#include "sheaf_magma/each_type.h" /* NOLINT(readability-duplicate-include) */

#define SHEAF_MAGMA_TEMPLATE "typed/sparse.h"
#include "sheaf_magma/each_type.h" /* NOLINT(readability-duplicate-include) */
