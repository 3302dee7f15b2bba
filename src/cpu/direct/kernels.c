/* The direct solver, for one type and one instruction set, and for systems that are INTERLEAVED or not. */
#include "cpu/direct/load.h"
#include "cpu/direct/residual.h"
#include "cpu/direct/sweep.h"
#include "cpu/direct/vectors.h"

/* The view's rows are the cells that a job needs. */
static size_t job_scratch_bytes(int32_t rows, int32_t cols)
{
    (void)cols;
    return (size_t)rows * sizeof(cell);
}

const direct_kernels KERNEL_TABLE = {
    .width = WIDTH,
    .load_rows = {run_load_rows, NULL, false},
    .load_columns = {run_load_columns, NULL, false},
    .compare_mirrors = {run_compare_mirrors, NULL, false},
    .factor = {run_factor, job_scratch_bytes, false},
#if !INTERLEAVED
    .assemble = {run_assemble, NULL, true},
    .settle = {run_settle, NULL, false},
#endif
    .sweep = {run_sweep, NULL, true},
    .exchange = {run_exchange, NULL, false},
    .residual = {run_residual, NULL, false},
    .dot = {run_dot, NULL, false},
    .combine = {run_combine, NULL, false},
};
