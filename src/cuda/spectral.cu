/* The table of core/spectral.h. */
#include "cuda/dense/crew.cuh"
#include "cuda/tables.cuh"

const spectral_table spectral_steps = {
    /* On a batch of one size the separate steps are faster, since each has its own shape of crew. */
    .whole_side =
        [](const spectrum_task *task) {
            return task->hermitian && view_is_ragged(&task->a) ? RESIDENT_EIGH_SIDE : 0;
        },
    .whole = BY_TYPE(spectral, whole, task->a.type),
    .prepare = BY_TYPE(spectral, prepare, task->a.type),
    .tridiagonalize = BY_TYPE(spectral, tridiagonalize, task->f.type),
    .bidiagonalize = BY_TYPE(spectral, bidiagonalize, task->f.type),
    .iterate = BY_TYPE(spectral, iterate, task->right.type),
    .finish = BY_TYPE(spectral, finish, task->task.a.type),
    .divided_sides = divided_sides,
    .tree_bytes = tree_bytes,
    .divide = divide_members,
    .line_bytes = 128,
    .jacobi_side = JACOBI_SIDE,
    .jacobi = BY_TYPE(spectral, jacobi, task->a.type),
};
