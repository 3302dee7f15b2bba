/* The bidiagonal reduction of a matrix in global memory, with one pass over it for each step. A warp holds a
 * column, and gives it the last step's reflector from the right, and this step's from the left. That settles
 * the column's entry in the next row, and so its share of the product that the next reflector from the right
 * needs, but for a common factor. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/reduce.cuh"

namespace
{

/* A lane holds ROWS rows of a column, and the block has as many warps. */
template <typename T, int ROWS>
struct stream {
    int n;
    T *u;      /* the v from the left */
    T *y, *w;  /* A still lacks y·wᵀ. A pass replaces w by the next row. */
    T *shares; /* each warp's, of the product */

    __host__ DEVICE stream(room<T> &space, int side)
        : n(side), u(space.take(n)), y(space.take(n)), w(space.take(n)), shares(space.take(ROWS * n))
    {
    }

    DEVICE void pass(const matrix<T> &a, int k, T tau) const
    {
        const int top = k / 16 * 16 + lane_in_group(), warp = threadIdx.x / WARP_SIZE;
        const unsigned inside = bit_range(0, (n - top + WARP_SIZE - 1) / WARP_SIZE) & ~unsigned(top < k);
        T sums[ROWS] = {};
#pragma unroll 1
        for (int j = k + 1 + warp; j < n; j += ROWS) {
            T *const column = a.address(top, j), x[ROWS], overlaps[2] = {};
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                x[r] = inside >> r & 1 ? column[WARP_SIZE * r] : T{};
            const T pending = w[j];
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (inside >> r & 1) {
                    x[r] = add_product(x[r], y[top + WARP_SIZE * r], pending);
                    overlaps[r % 2] = add_product(overlaps[r % 2], conjugate(u[top + WARP_SIZE * r]), x[r]);
                }
            const T factor = -(conjugate(tau) * lane_sum(overlaps[0] + overlaps[1], WARP_SIZE));
            const T head = shuffle(x[0], k % 16) + factor, weight = j > k + 1 ? conjugate(head) : T{};
            __syncwarp();
            if (!lane_in_group())
                w[j] = head;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (inside >> r & 1) {
                    column[WARP_SIZE * r] = x[r] = add_product(x[r], u[top + WARP_SIZE * r], factor);
                    sums[r] = add_product(sums[r], x[r], weight);
                }
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (inside >> r & 1)
                shares[warp * n + top + WARP_SIZE * r] = sums[r];
    }

    /* Row i of A·conj(v), for the reflector from the right. The shares of a tiny row may have underflowed. */
    DEVICE T product(const matrix<T> &a, int k, int i, const reflector<T> &h) const
    {
        T sum = {};
        if (fabs(h.beta) >= (exponents<T>::wide ? 0x1p-300 : 0x1p-32) || is_zero(h.scale)) {
#pragma unroll
            for (int warp = 0; warp < ROWS; warp++)
                sum = sum + shares[warp * n + i];
            return add_product(a(i, k + 1), conjugate(h.scale), sum);
        }
#pragma unroll 4
        for (int j = k + 1; j < n; j++)
            sum = add_product(sum, conjugate(w[j]), a(i, j));
        return sum;
    }
};

template <typename T, int ROWS>
__global__ __maxnreg__(128) void stream_kernel(const __grid_constant__ reduce_task task, const work members,
                                               const group_plan<T> plan)
{
    for_each_by_thread_group<place::SHARED>(
        members, plan, [&](int64_t member, bool present, const thread_group<false> &all, room<T> space) {
            const reduction<T> o = reduction_of<T>(task, member, present);
            const int n = o.f.rows;
            const stream<T, ROWS> s(space, n);
            all.share(0, n, [&](int i) {
                s.y[i] = s.w[i] = T{};
                o.keep_right(i, 0, T{});
            });
            all.sync();
#pragma unroll 1
            for (int k = 0; k < n; k++) {
                all.share(k, n, [&](int i) { s.u[i] = add_product(o.f(i, k), s.y[i], s.w[k]); });
                const reflector<T> down = make_reflector(all, s.u, k, n);
                all.share(k, n, [&](int i) { o.f(i, k) = s.u[i]; });
                s.pass(o.f, k, down.tau);
                const reflector<T> across = make_reflector(all, s.w, k + 1, n);
                all.share(k + 1, n,
                          [&](int i) { s.y[i] = -(conjugate(across.tau) * s.product(o.f, k, i, across)); });
                o.keep_step(all, k, down, across, s.w);
            }
        });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::stream_columns(sheaf_context *ctx, const reduce_task &task,
                                                 const work &members, int side)
{
    return with_class<256, STREAMED_SIDE<T>>(side, [&](auto size) {
        constexpr int ROWS = size.value / WARP_SIZE;
        room<T> space = {};
        (void)stream<T, ROWS>(space, side);
        return launch_in_blocks(ctx, stream_kernel<T, ROWS>, stream_kernel<T, ROWS>, task, task.f, members,
                                {space.used, 0, WARP_SIZE * ROWS});
    });
}

template struct spectral_kernels<compiled_type>;
