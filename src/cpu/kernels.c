/* All kernels for one type and one instruction set. The build compiles this file once for each pair, with
 * IS_DOUBLE, IS_COMPLEX, VECTOR_BYTES and the name KERNEL_SET. */
#ifndef __clang__
/* GCC cannot see that one unrolled step sets what the later ones read. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "cpu/dense/conclude.h"
#include "cpu/dense/copy.h"
#include "cpu/dense/gemm.h"
#include "cpu/dense/getrf.h"
#include "cpu/dense/potrf.h"
#include "cpu/dense/solve.h"
#include "cpu/dense/swap_rows.h"
#include "cpu/dense/trsm.h"

const kernel_set KERNEL_SET = {
    .gemm = {run_gemm, gemm_scratch_bytes, true},
    .trsm = {run_trsm, trsm_scratch_bytes, true},
    .getrf = {run_getrf, getrf_scratch_bytes, false},
    .potrf = {run_potrf, potrf_scratch_bytes, false},
    .solve = {run_solve, solve_scratch_bytes, false},
    .swap_rows = {run_swap_rows, NULL, true},
    .conclude = {run_conclude, NULL, false},
    .copy = {run_copy, NULL, true},
    .panel_width = PANEL_WIDTH,
};
