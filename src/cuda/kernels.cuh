/* What all families of kernels share. Each file of a family defines some of its kernels, and is compiled once
 * per type. */
#pragma once

#include "cuda/platform/device.cuh"

struct work;

/* For a family's list, inside its struct. */
#define DECLARE_KERNEL(name, task_type, scalar_type)                                                         \
    static sheaf_status name(sheaf_context *ctx, const task_type &task);

/* The type of this compilation. */
#ifdef SHEAF_TYPE
namespace letters
{
using s = float;
using d = double;
using c = complex<float>;
using z = complex<double>;
} // namespace letters
using compiled_type = letters::SHEAF_TYPE;
#endif
