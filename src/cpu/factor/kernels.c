/* LU, Cholesky and their solves, for one type and one instruction set: see kernels.h. */
#include "cpu/factor/kernels.h"
#include "cpu/factor/conclude.h"
#include "cpu/factor/examine.h"
#include "cpu/factor/getrf.h"
#include "cpu/factor/potrf.h"
#include "cpu/factor/redo.h"
#include "cpu/factor/solve.h"
#include "cpu/factor/substitute.h"
#include "cpu/factor/swap_rows.h"

const factor_kernels KERNEL_TABLE = {
    .getrf = {run_getrf, getrf_scratch_bytes, false},
    .potrf = {run_potrf, potrf_scratch_bytes, false},
    .solve = {run_solve, solve_scratch_bytes, false},
    .swap_rows = {run_swap_rows, NULL, true},
    .conclude = {run_conclude, NULL, false},
    .examine = {run_examine, examine_scratch_bytes, false},
    .redo = {run_redo, redo_scratch_bytes, false},
    .substitute = {run_substitute, substitute_scratch_bytes, false},
    .takes_substitution = takes_substitution,
    .panel_width = PANEL_WIDTH,
};
