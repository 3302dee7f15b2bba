/* H-matrices, for one type and one instruction set: see kernels.h. */
#include "cpu/hmatrix/cross.h"
#include "cpu/hmatrix/move.h"
#include "cpu/hmatrix/tiles.h"

const hmatrix_kernels KERNEL_TABLE = {
    .cross = {run_cross, NULL, false},
    .compare = {run_compare, NULL, false},
    .move = {run_move, NULL, true},
    .tiles = {run_tiles, NULL, false},
    .sums = {run_sums, NULL, false},
    .reorder = {run_reorder, NULL, true},
};
