/* The CPU's kernels for backend/qr.h: see cpu/kernels.h. */
#ifndef SHEAF_CPU_QR_KERNELS_H
#define SHEAF_CPU_QR_KERNELS_H

#include "backend/qr.h"
#include "cpu/kernels.h"

extern const qr_table cpu_qr;

typedef struct qr_kernels {
    kernel geqrf, larft, larfb, apply_q, form_q, geqp3, find_weighted, lstsq;
} qr_kernels;

#endif
