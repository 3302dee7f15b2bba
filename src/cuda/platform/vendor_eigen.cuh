/* Whole eigenproblems through cuSOLVER. */
#pragma once

#include "backend/eigen.h"
#include "cuda/platform/device.cuh"

/* The largest order for eigh_by_vendor. It is 0 if cuSOLVER is absent or too old. */
int vendor_eigen_order();

sheaf_status eigh_by_vendor(sheaf_context *ctx, const whole_task *task);
void close_vendor_eigen(gpu &device);
