/* Large matrix products through cuBLAS. */
#include "cuda/blas/kernels.cuh"
#include "cuda/kernels.cuh"
#include "cuda/tuning.cuh"

#include <cublas_v2.h>

template <typename T>
struct routines;
template <>
struct routines<float> {
    using scalar = float;
    static constexpr auto single = cublasSgemm;
    static constexpr auto strided = cublasSgemmStridedBatched;
    static constexpr auto pointed = cublasSgemmBatched;
};
template <>
struct routines<double> {
    using scalar = double;
    static constexpr auto single = cublasDgemm;
    static constexpr auto strided = cublasDgemmStridedBatched;
    static constexpr auto pointed = cublasDgemmBatched;
};
template <>
struct routines<complex<float>> {
    using scalar = cuComplex;
    static constexpr auto single = cublasCgemm;
    static constexpr auto strided = cublasCgemmStridedBatched;
    static constexpr auto pointed = cublasCgemmBatched;
};
template <>
struct routines<complex<double>> {
    using scalar = cuDoubleComplex;
    static constexpr auto single = cublasZgemm;
    static constexpr auto strided = cublasZgemmStridedBatched;
    static constexpr auto pointed = cublasZgemmBatched;
};

namespace
{

constexpr size_t VENDOR_WORKSPACE = 4 << 20;
constexpr int64_t MOST_AT_ONCE = 1 << 15; /* bounds the pointer arrays */

sheaf_status checked(sheaf_context *ctx, cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return SHEAF_OK;
    return fail(ctx, status == CUBLAS_STATUS_ALLOC_FAILED ? SHEAF_NO_MEMORY : SHEAF_DEVICE_ERROR,
                "%s: cuBLAS: %s", ctx->name, cublasGetStatusString(status));
}

sheaf_status prepare(sheaf_context *ctx)
{
    gpu &device = gpu_of(ctx);
    if (!device.blas && device_is_capturing(ctx))
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    "cuBLAS cannot start during a graph capture: make the call once beforehand");
    if (!device.blas)
        TRY(checked(ctx, cublasCreate(&device.blas)));
    void *memory = nullptr;
    TRY(workspace_take(ctx, VENDOR_WORKSPACE, &memory));
    TRY(checked(ctx, cublasSetStream(device.blas, stream_of(ctx))));
    return checked(ctx, cublasSetWorkspace(device.blas, memory, VENDOR_WORKSPACE));
}

__global__ void list_addresses(const __grid_constant__ gemm_task task, int64_t first, int count,
                               char **addresses)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    addresses[i] = view_member(&task.a, first + i).data;
    addresses[count + i] = view_member(&task.b, first + i).data;
    addresses[2 * count + i] = view_member(&task.c, first + i).data;
}

cublasOperation_t operation(const view &v)
{
    return !v.row_major ? CUBLAS_OP_N : v.conjugated ? CUBLAS_OP_C : CUBLAS_OP_T;
}

int leading(const view &v, const member &m)
{
    return v.row_major ? m.row_step : m.col_step;
}

bool is_strided(const view &v)
{
    return !v.pointers && !v.offsets && v.stride >= 0;
}

/* Members first .. first + count - 1, which have one shape. */
template <typename T>
sheaf_status multiply(sheaf_context *ctx, const gemm_task &task, int64_t first, int count)
{
    using S = typename routines<T>::scalar;
    const member a = view_host_shape(&task.a, first), b = view_host_shape(&task.b, first),
                 c = view_host_shape(&task.c, first);
    const T factors[] = {make_scalar<T>(task.alpha.re, task.alpha.im),
                         make_scalar<T>(task.beta.re, task.beta.im)};
    const S *alpha = reinterpret_cast<const S *>(&factors[0]),
            *beta = reinterpret_cast<const S *>(&factors[1]);
    const cublasHandle_t handle = gpu_of(ctx).blas;

    if (is_strided(task.a) && is_strided(task.b) && is_strided(task.c)) {
        const auto start = [&](const view &v, const member &m) {
            return reinterpret_cast<S *>(v.values) + first * v.stride + int64_t(v.row) * m.row_step +
                   int64_t(v.col) * m.col_step;
        };
        if (count == 1)
            return checked(ctx, routines<T>::single(handle, operation(task.a), operation(task.b), c.rows,
                                                    c.cols, a.cols, alpha, start(task.a, a),
                                                    leading(task.a, a), start(task.b, b), leading(task.b, b),
                                                    beta, start(task.c, c), c.col_step));
        return checked(ctx, routines<T>::strided(handle, operation(task.a), operation(task.b), c.rows, c.cols,
                                                 a.cols, alpha, start(task.a, a), leading(task.a, a),
                                                 task.a.stride, start(task.b, b), leading(task.b, b),
                                                 task.b.stride, beta, start(task.c, c), c.col_step,
                                                 task.c.stride, count));
    }
    const workspace_scope scope(ctx);
    void *memory = nullptr;
    TRY(workspace_take(ctx, 3 * count * sizeof(S *), &memory));
    TRY(launch(ctx, list_addresses, {divide_up(count, 128), 128}, task, first, count,
               static_cast<char **>(memory)));
    S **list = static_cast<S **>(memory);
    return checked(ctx, routines<T>::pointed(handle, operation(task.a), operation(task.b), c.rows, c.cols,
                                             a.cols, alpha, list, leading(task.a, a), list + count,
                                             leading(task.b, b), beta, list + 2 * count, c.col_step, count));
}

bool is_large(const gemm_task &task, int64_t i)
{
    const member a = view_host_shape(&task.a, i), b = view_host_shape(&task.b, i),
                 c = view_host_shape(&task.c, i);
    return int64_t(c.rows) * c.cols * a.cols >= VENDOR_VOLUME && !a.skipped && !b.skipped &&
           gemm_matches(&a, &b, &c, false);
}

} // namespace

sheaf_status gemm_by_vendor(sheaf_context *ctx, const gemm_task &task, bool *done)
{
    const view *const operands[] = {&task.a, &task.b, &task.c};
    bool ragged = false;
    *done = task.a.cols && (task.alpha.re != 0 || task.alpha.im != 0);
    for (const view *v : operands) {
        ragged |= view_is_ragged(v);
        *done &= view_has_host_shapes(v) &&
                 (v->row_major || !v->conjugated); /* cuBLAS conjugates only to transpose */
    }
    *done &= !ragged || double(task.c.rows) * task.c.cols * task.a.cols >= VENDOR_VOLUME;

    const workspace_scope scope(ctx);
    bool prepared = false;
    const int64_t step = ragged ? 1 : MOST_AT_ONCE;
    for (int64_t first = 0; *done && first < task.c.count; first += step) {
        if (ragged && !is_large(task, first))
            continue;
        if (!prepared)
            TRY(prepare(ctx));
        prepared = true;
        TRY(with_type(task.c.type, [&](auto scalar) {
            return multiply<decltype(scalar)>(ctx, task, first, int(min64(step, task.c.count - first)));
        }));
    }
    return SHEAF_OK;
}

void close_vendor(gpu &device)
{
    if (device.blas)
        (void)cublasDestroy(device.blas);
}
