/* The table of core/direct.h. */
#include "cuda/direct/kernels.cuh"
#include "cuda/tables.cuh"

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

const direct_table direct_steps = {
    .limits = limits,
    .load = BY_TYPE(direct_kernels, load, task->wave.type),
    .factor = BY_TYPE(direct_kernels, factor, task->wave.type),
    .assemble = BY_TYPE(direct_kernels, assemble, task->wave.type),
    .sweep = BY_TYPE(direct_kernels, sweep, task->wave.type),
    .exchange = BY_TYPE(direct_kernels, exchange, task->wave.type),
    .residual = BY_TYPE(direct_kernels, residual, task->wave.type),
    .dot = BY_TYPE(direct_kernels, dot, task->wave.type),
    .combine = BY_TYPE(direct_kernels, combine, task->wave.type),
    .eliminate = BY_TYPE(direct_kernels, eliminate, task->wave.type),
};
