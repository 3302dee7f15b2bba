/* Products, copies and norms, for one type and one instruction set: see kernels.h. */
#include "cpu/dense/assign.h"
#include "cpu/dense/gemm.h"

const blas_kernels KERNEL_TABLE = {
    .gemm = {run_gemm, gemm_scratch_bytes, true},
    .assign = {run_assign, NULL, true},
};
