/* Products, copies and norms, for one type and one instruction set: see kernels.h. */
#include "cpu/dense/assign.h"
#include "cpu/dense/gemm.h"
#include "cpu/dense/gemv.h"
#include "cpu/dense/norm.h"
#include "cpu/dense/trmm.h"

const blas_kernels KERNEL_TABLE = {
    .gemm = {run_gemm, gemm_scratch_bytes, true},
    .gemv = {run_gemv, NULL, true},
    .trmm = {run_trmm, trmm_scratch_bytes, true},
    .assign = {run_assign, NULL, true},
    .norm = {run_norm, NULL, false},
};
