/* Householder reflectors and least squares, for one type and one instruction set: see kernels.h. */
#include "cpu/qr/kernels.h"
#include "cpu/qr/block_reflector.h"
#include "cpu/qr/geqp3.h"
#include "cpu/qr/geqrf.h"
#include "cpu/qr/lstsq.h"
#include "cpu/qr/reflect.h"
#include "cpu/qr/weights.h"

const qr_kernels KERNEL_TABLE = {
    .geqrf = {run_geqrf, geqrf_scratch_bytes, false},
    .larft = {run_larft, block_reflector_scratch_bytes, false},
    .larfb = {run_larfb, block_reflector_scratch_bytes, true},
    .apply_q = {run_reflect, reflect_scratch_bytes, true},
    .form_q = {run_reflect, reflect_scratch_bytes, false}, /* Q may overwrite what another thread reads */
    .geqp3 = {run_geqp3, working_bytes, false},
    .find_weighted = {run_find_weighted, NULL, false},
    .lstsq = {run_lstsq, lstsq_scratch_bytes, false},
};
