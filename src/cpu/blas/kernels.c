/* Products, triangles, copies and norms, for one type and one instruction set: see kernels.h. */
#include "cpu/blas/assign.h"
#include "cpu/blas/gemm.h"
#include "cpu/blas/gemv.h"
#include "cpu/blas/norm.h"
#include "cpu/blas/trmm.h"
#include "cpu/blas/trsm.h"

const blas_kernels KERNEL_TABLE = {
    .gemm = {run_gemm, gemm_scratch_bytes, true},
    .gemv = {run_gemv, NULL, true},
    .trsm = {run_trsm, trsm_scratch_bytes, true},
    .trmm = {run_trmm, trmm_scratch_bytes, true},
    .assign = {run_assign, NULL, true},
    .norm = {run_norm, NULL, false},
};
