/* The driver of the pseudo-inverse. Its task has ranks and no vectors, and its `values` hold the result. */
#ifndef SHEAF_SPECTRAL_PINV_H
#define SHEAF_SPECTRAL_PINV_H

#include "spectral/spectrum.h"

/* By default, values up to this many epsilons of the largest never count. In double precision that is 1e-15,
 * as in NumPy. */
#define LEAST_EPSILONS (1e-15 / 0x1p-52)

/* An SVD's rounding errors stay under this many epsilons of the largest value, at any size, since long sums
 * are compensated. Matrices of equal rows come nearest, with about a third of it. */
enum { NOISE_EPSILONS = 128 };

static inline double epsilon_of(sheaf_type type)
{
    return real_type(type) == SHEAF_F32 ? 0x1p-23 : 0x1p-52;
}

sheaf_status find_pseudo_inverse(sheaf_context *ctx, spectrum_task task);

/* Inverts again, at the default rank, the members whose entry of task.ranks is under their shorter side. */
sheaf_status redo_pseudo_inverse(sheaf_context *ctx, spectrum_task task);

#endif
