/* What goes through cuSOLVER. */
#pragma once

#include "backend/eigen.h"
#include "backend/factor.h"
#include "cuda/platform/device.cuh"

/* False if cuSOLVER is absent or too old. */
bool has_vendor_solver();
void close_vendor_solver(gpu &device);

/* The largest order for eigh_by_vendor, or 0. */
int vendor_eigen_order();
sheaf_status eigh_by_vendor(sheaf_context *ctx, const whole_task *task);

sheaf_status getrf_by_vendor(sheaf_context *ctx, const getrf_task *task);
