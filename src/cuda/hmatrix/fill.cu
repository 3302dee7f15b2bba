/* The entries of the built-in kernels, a thread to each. They are always found in double precision, so this
 * file is compiled once. */
#include "cuda/hmatrix/kernels.cuh"

namespace
{

DEVICE void store_entry(sheaf_type type, char *values, unsigned e, entry value)
{
    if (type == SHEAF_F64)
        reinterpret_cast<double *>(values)[e] = value.re;
    else if (type == SHEAF_F32)
        reinterpret_cast<float *>(values)[e] = float(value.re);
    else if (type == SHEAF_C128)
        reinterpret_cast<complex<double> *>(values)[e] = {value.re, value.im};
    else
        reinterpret_cast<complex<float> *>(values)[e] = {float(value.re), float(value.im)};
}

/* The Matérn kernel stands for all those on points. */
template <sheaf_kernel_kind KIND>
__global__ __launch_bounds__(128) void fill_kernel(const __grid_constant__ formula f, const fill_task task,
                                                   const sharing grid)
{
    grid.for_each(task.count, [&](int64_t i, unsigned first, unsigned step) {
        const request r = task.requests[i];
        for (unsigned e = first; e < unsigned(request_length(&r)); e += step) {
            const unsigned col = e / r.rows.count;
            store_entry(
                task.type, r.values, e,
                formula_entry(&f, KIND, picked(&r.rows, e - col * r.rows.count), picked(&r.cols, col)));
        }
    });
}

} // namespace

sheaf_status fill_entries(sheaf_context *ctx, const fill_task *task)
{
    const sheaf_kernel_kind kind = task->formula->kind;
    const sharing grid(task->largest);
    return launch(ctx,
                  kind == SHEAF_KERNEL_LAPLACE     ? fill_kernel<SHEAF_KERNEL_LAPLACE>
                  : kind == SHEAF_KERNEL_HELMHOLTZ ? fill_kernel<SHEAF_KERNEL_HELMHOLTZ>
                                                   : fill_kernel<SHEAF_KERNEL_MATERN>,
                  {task->count * grid.shares, grid.threads}, *task->formula, *task, grid);
}
