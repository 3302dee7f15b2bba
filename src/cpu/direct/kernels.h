/* The kernels for the direct solver: see kernels.h and backend/direct.h. */
#ifndef SHEAF_CPU_DIRECT_KERNELS_H
#define SHEAF_CPU_DIRECT_KERNELS_H

#include "backend/direct.h"
#include "cpu/kernels.h"

typedef struct direct_kernels {
    int32_t width;
    kernel load_rows, load_columns, compare_mirrors;
    kernel factor, assemble, settle, sweep, exchange, residual, dot, combine;
} direct_kernels;

extern const direct_table cpu_direct;

enum {
    /* Interleaved fronts up to this side stay near the second-level cache. */
    INTERLEAVED_SIDE = 256,
    /* Above this side the dense kernels' copies repay themselves. */
    FUSED_SIDE = 96,
    /* A sweep reads each factor once, so the dense kernels only help by sharing a front among threads. */
    FUSED_SWEEP_SIDE = 512,
    STRIP_CELLS = 4096,
    /* A wave of small systems stays in the cache between its steps. */
    WAVE_BYTES = 256 << 10,
    /* Factors are asked for this far ahead, which covers the wait for memory. */
    FACTOR_LEAD_BYTES = 4096,
    /* The next group is asked for if its entries, or a vector of it, take no more than this. */
    GROUP_LEAD_BYTES = 512 << 10,
    /* A large front is added up in pieces of this size, but of at least this many columns. */
    ASSEMBLY_BYTES = 128 << 10,
    ASSEMBLY_COLUMNS = 8,
    /* A sweep reads this many columns side by side, which the processor can still fetch ahead. */
    SWEEP_COLUMNS = 8
};

#endif
