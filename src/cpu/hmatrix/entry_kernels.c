/* The entries of the built-in kernels, for one instruction set: see kernels.h. */
#include "cpu/hmatrix/fill.h"

const kernel KERNEL_TABLE = {run_fill, NULL, true};
