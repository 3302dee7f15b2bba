/* The table of core/spectral.h. */
#include "cuda/dense/crew.cuh"

#define BY_TYPE(step, type_of_task)                                                                          \
    [](sheaf_context *ctx, const auto *task) {                                                               \
        return with_type(type_of_task,                                                                       \
                         [&](auto scalar) { return spectral<decltype(scalar)>::step(ctx, *task); });         \
    }

extern const spectral_table spectral_steps = {
    /* On a batch of one size the separate steps are faster, since each has its own shape of crew. */
    .whole_side =
        [](const spectrum_task *task) {
            return task->hermitian && view_is_ragged(&task->a) ? RESIDENT_EIGH_SIDE : 0;
        },
    .whole = BY_TYPE(whole, task->a.type),
    .prepare = BY_TYPE(prepare, task->a.type),
    .tridiagonalize = BY_TYPE(tridiagonalize, task->f.type),
    .bidiagonalize = BY_TYPE(bidiagonalize, task->f.type),
    .iterate = BY_TYPE(iterate, task->right.type),
    .finish = BY_TYPE(finish, task->task.a.type),
    .jacobi_side = JACOBI_SIDE,
    .jacobi = BY_TYPE(jacobi, task->f.type),
};
