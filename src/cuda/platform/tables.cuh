/* For the files that fill the parts of the back-end table. */
#pragma once

#include "cuda/platform/device.cuh"

/* The entry that calls family<T>::step, with the T of the task. */
#define BY_TYPE(family, step, type_of_task)                                                                  \
    [](sheaf_context *ctx, const auto *task) {                                                               \
        return with_type(type_of_task,                                                                       \
                         [&](auto scalar) { return family<decltype(scalar)>::step(ctx, *task); });           \
    }

/* For a family's list, in a file where `family` is its struct of kernels. */
#define KERNEL_BY_TYPE(name, task_type, scalar_type) .name = BY_TYPE(family, name, task->scalar_type),

sheaf_status check_shapes(sheaf_context *ctx, const struct shapes_task *task);

extern const struct blas_table gpu_blas;
extern const struct factor_table gpu_factor;
extern const struct qr_table gpu_qr;
extern const struct spectral_table gpu_spectral;
extern const struct hmatrix_table gpu_hmatrix;
extern const struct sparse_table gpu_sparse;
extern const struct direct_table gpu_direct;
extern const struct eigen_table gpu_eigen;
extern const struct transfer_table gpu_transfer;
