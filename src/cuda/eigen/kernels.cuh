/* The kernels of backend/eigen.h that are compiled once per type. */
#pragma once

#include "backend/eigen.h"
#include "cuda/kernels.cuh"
#include "cuda/qr/householder.cuh"

template <typename T>
struct eigen_kernels {
    static sheaf_status chase(sheaf_context *ctx, const chase_task &task);
};
