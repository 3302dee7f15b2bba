/* Whole eigenproblems through cuSOLVER. */
#pragma once

#include "core/eigen.h"
#include "cuda/device.cuh"

/* Up to this order cuSOLVER finds all vectors sooner than two stages do, and only queues its work. At 1,024
 * it waits for the device and cannot be captured, for a gain of under a tenth. */
constexpr int VENDOR_EIGEN_ORDER = 512;

sheaf_status eigh_by_vendor(sheaf_context *ctx, const whole_task *task);
void close_vendor_eigen(gpu &device);
