/* The CPU's kernels for backend/factor.h: see cpu/kernels.h. */
#ifndef SHEAF_CPU_FACTOR_KERNELS_H
#define SHEAF_CPU_FACTOR_KERNELS_H

#include "backend/factor.h"
#include "cpu/kernels.h"

extern const factor_table cpu_factor;

typedef struct factor_kernels {
    kernel getrf, potrf, solve, swap_rows, conclude, examine, redo, substitute;
    bool (*takes_substitution)(int32_t order, int32_t cols);
    int32_t panel_width; /* getrf takes any number of rows with this many columns */
} factor_kernels;

#endif
