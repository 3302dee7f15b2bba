/* QR and its Q for any size. They go by panels. */
#ifndef SHEAF_QR_QR_H
#define SHEAF_QR_QR_H

#include "backend/qr.h"
#include "blas/blas.h"

/* `t` holds the T of each block, as for sheaf_geqrt, or is NULL. Both are clipped. */
sheaf_status blocked_geqrf(sheaf_context *ctx, view a, view tau, const view *t);
sheaf_status blocked_reflect(sheaf_context *ctx, reflect_task task, const view *t);

#endif
