/* LU, Cholesky and their solves, for one type and one instruction set: see kernels.h. */
#include "cpu/dense/conclude.h"
#include "cpu/dense/examine.h"
#include "cpu/dense/getrf.h"
#include "cpu/dense/potrf.h"
#include "cpu/dense/redo.h"
#include "cpu/dense/solve.h"
#include "cpu/dense/swap_rows.h"
#include "cpu/dense/trsm.h"

const factor_kernels KERNEL_TABLE = {
    .trsm = {run_trsm, trsm_scratch_bytes, true},
    .getrf = {run_getrf, getrf_scratch_bytes, false},
    .potrf = {run_potrf, potrf_scratch_bytes, false},
    .solve = {run_solve, solve_scratch_bytes, false},
    .swap_rows = {run_swap_rows, NULL, true},
    .conclude = {run_conclude, NULL, false},
    .examine = {run_examine, examine_scratch_bytes, false},
    .redo = {run_redo, redo_scratch_bytes, false},
    .panel_width = PANEL_WIDTH,
};
