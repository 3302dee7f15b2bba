/* The family of kernels for eigenvalues and the SVD: see kernels.h and core/spectral.h. */
#ifndef SHEAF_CPU_SPECTRAL_KERNELS_H
#define SHEAF_CPU_SPECTRAL_KERNELS_H

#include "core/spectral.h"
#include "cpu/kernels.h"

typedef struct spectral_kernels {
    kernel whole, prepare, tridiagonalize, bidiagonalize, iterate, finish;
} spectral_kernels;

enum {
    /* Matrices go one to a lane, even a single one, up to this shorter side, while a group is this small. */
    LANE_SPECTRUM_ORDER = 40,
    LANE_SPECTRUM_BYTES = 104 << 10,
    /* Rotations reach a strip of this many vectors at once, which hides the latency of a multiply-add. */
    ROTATED_VECTORS = 4,
    /* They wait until they amount to this many full sweeps, which repays copying the strip. */
    WAITING_SWEEPS = 48,
    /* Making a rotation takes as long as this many multiply-adds. */
    ROTATION_WORK = 300
};

#endif
