/* The family of kernels for eigenvalues and the SVD: see kernels.h and backend/spectral.h. */
#ifndef SHEAF_CPU_SPECTRAL_KERNELS_H
#define SHEAF_CPU_SPECTRAL_KERNELS_H

#include "backend/eigen.h"
#include "backend/spectral.h"
#include "cpu/kernels.h"

#include <stdatomic.h>

extern const spectral_table cpu_spectral;
extern const eigen_table cpu_eigen;

typedef struct spectral_kernels {
    kernel whole, prepare, tridiagonalize, bidiagonalize, iterate, finish;
    /* Takes CHASED_SWEEPS sweeps. Each group counts its rounds, for the next. */
    void (*chase_group)(const chase_task *task, int32_t g, atomic_int *rounds_done);
} spectral_kernels;

/* pieces.c */
bool suits_pieces(const sheaf_context *ctx, const iterate_task *t);
sheaf_status iterate_in_pieces(sheaf_context *ctx, const iterate_task *t,
                               sheaf_status (*iterate)(sheaf_context *, const iterate_task *));

enum {
    /* Matrices go one to a lane, even a single one, up to this shorter side, while a group is this small. */
    LANE_SPECTRUM_ORDER = 40,
    LANE_SPECTRUM_BYTES = 104 << 10,
    /* Rotations reach a strip of this many vectors at once, which hides the latency of a multiply-add. */
    ROTATED_VECTORS = 4,
    /* They wait until they amount to this many full sweeps, which repays copying the strip. */
    WAITING_SWEEPS = 48,
    /* From this shorter side on, members that are too large for lanes still share their iteration. They get
     * this much of the second-level cache, and so shorter rotation logs. Fewer members than the least gain
     * nothing. */
    TOGETHER_ORDER = 24,
    TOGETHER_BYTES = 768 << 10,
    WAITING_LANE_SWEEPS = 24,
    LEAST_TOGETHER = 4,
    /* Past this side, a member's bits may depend on the batch's length, and only a long one shares. */
    INDEPENDENT_SIDE = 128,
    LONG_BATCH = 64,
    /* Making a rotation takes as long as this many multiply-adds. */
    ROTATION_WORK = 300,
    /* The blocks of this many sweeps stay in the second-level cache from one to the next. */
    CHASED_SWEEPS = 8,
    /* With this many strips, little of the first stage's work is above the diagonal. */
    MOST_STRIPS = 16,
    NARROWEST_STRIP = 128
};

#endif
