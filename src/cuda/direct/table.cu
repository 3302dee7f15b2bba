/* The table of backend/direct.h. */
#include "cuda/direct/kernels.cuh"
#include "cuda/platform/tables.cuh"

static direct_limits limits(const sheaf_context *, sheaf_type type)
{
    return {.width = INTERLEAVED_SYSTEMS,
            .lane_side = type == SHEAF_C128 ? WIDE_RESIDENT_FRONT : RESIDENT_FRONT,
            .factor_side = FUSED_FRONT,
            .sweep_side = FUSED_SWEEP,
            .strip_cells = STRIP_NUMBERS,
            .stage_jobs = STAGE_JOBS,
            .wave_groups = WAVE_GROUPS,
            .wave_bytes = WAVE_FACTOR_BYTES,
            .shares_waves = false,
            .takes_subtrees = false,
            .parts_complex = false};
}

template <typename T>
using family = direct_kernels<T>;

const direct_table gpu_direct = {
    .limits = limits,
    DIRECT_KERNELS(KERNEL_BY_TYPE).eliminate = BY_TYPE(family, eliminate, task->wave.type),
};
