/* The driver of the pseudo-inverse. Its task has ranks and no vectors, and its `values` hold the result. */
#ifndef SHEAF_SPECTRAL_PINV_H
#define SHEAF_SPECTRAL_PINV_H

#include "spectral/spectrum.h"

sheaf_status find_pseudo_inverse(sheaf_context *ctx, spectrum_task task);

/* Inverts again, at the default rank, the members whose entry of task.ranks is under their shorter side. */
sheaf_status redo_pseudo_inverse(sheaf_context *ctx, spectrum_task task);

#endif
