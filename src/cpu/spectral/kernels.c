/* Eigenvalues and the SVD, for one type and one instruction set: see kernels.h. */

/* These kernels need only some of the functions that they share with QR. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include "cpu/qr/blocks.h"
#pragma GCC diagnostic pop

#include "cpu/eigen/chase.h"
#include "cpu/spectral/steps.h"
#include "cpu/spectral/whole.h"

const spectral_kernels KERNEL_TABLE = {
    .whole = {run_whole, whole_scratch_bytes, false},
    .prepare = {run_prepare, NULL, false},
    .tridiagonalize = {run_tridiagonalize, tridiagonalize_scratch_bytes, false},
    .bidiagonalize = {run_bidiagonalize, bidiagonalize_scratch_bytes, false},
    .iterate = {run_iterate, iterate_scratch_bytes, false},
    .finish = {run_finish, finish_scratch_bytes, false},
    .chase_group = chase_group,
};
