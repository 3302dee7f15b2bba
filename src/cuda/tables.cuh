/* For the files that fill the parts of the back-end table. */
#pragma once

#include "cuda/device.cuh"

/* The entry that calls family<T>::step, with the T of the task. */
#define BY_TYPE(family, step, type_of_task)                                                                  \
    [](sheaf_context *ctx, const auto *task) {                                                               \
        return with_type(type_of_task,                                                                       \
                         [&](auto scalar) { return family<decltype(scalar)>::step(ctx, *task); });           \
    }

extern const struct spectral_table spectral_steps;
extern const struct hmatrix_table hmatrix_steps;
extern const struct sparse_table sparse_steps;
extern const struct direct_table direct_steps;
extern const struct eigen_table eigen_steps;
extern const struct transfer_table transfer_steps;
