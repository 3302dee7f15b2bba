/* Householder reductions to two diagonals. A thread takes a row, and the matrix lies in shared memory if it
 * fits. */
#include "cuda/dense/crew.cuh"
#include "cuda/dense/householder.cuh"
#include "cuda/kernels.cuh"

namespace
{

/* The elements that a thread loads before it uses any. A block's matrix may lie in global memory. */
template <typename T, bool SMALL>
constexpr int RUN = SMALL             ? 4
                    : sizeof(T) == 16 ? 8
                                      : 16;

template <typename T>
struct reduction {
    matrix<T> f, right, left_tau, right_tau;
    matrix<real_of<T>> d, e;

    DEVICE reduction(const reduce_task &task, int64_t i, bool present)
        : f(matrix_of<T>(view_member(&task.f, i), present)),
          right(matrix_of<T>(view_member(&task.right, i), present)),
          left_tau(matrix_of<T>(view_member(&task.left_tau, i))),
          right_tau(matrix_of<T>(view_member(&task.right_tau, i))),
          d(matrix_of<real_of<T>>(view_member(&task.d, i))), e(matrix_of<real_of<T>>(view_member(&task.e, i)))
    {
        f.row_step = right.row_step = 1;
    }

    /* F, or a copy of it in the room. The pitch is odd, so that rows and columns both spread over the banks.
     */
    template <bool SMALL>
    DEVICE matrix<T> working_matrix(const crew<SMALL> &all, room<T> &space, bool resident) const
    {
        if (!SMALL && !resident)
            return f;
        const matrix<T> copy = {space.take(0), f.rows, f.rows, 1, f.rows | 1};
        all.cover(f, [&](int i, int j) { start_copy(copy.address(i, j), f.address(i, j)); });
        await_copies();
        return copy;
    }

    /* Writes row i of column k of `right`, whose reflector has x there. */
    DEVICE void keep_right(int i, int k, T x) const
    {
        if (i < right.rows)
            right(i, k) = i && k ? x : from_real<T>(i == k);
    }
};

/* Turns u[first .. end) into the v of its reflector. The crew synchronizes at both ends. */
template <typename T, bool SMALL>
DEVICE reflector<T> make_reflector(const crew<SMALL> &all, T *u, int first, int end)
{
    using R = real_of<T>;
    all.sync();
    const T alpha = first < end ? u[first] : from_real<T>(1);
    R tail = 0;
    const squares<R> size = scaled_squares<R>([&](R scale) {
        R own = 0;
        all.share(first + 1, end, [&](int i) { own = add_square(own, u[i] * scale); });
        tail = all.sum(own);
        return add_square(tail, alpha * scale);
    });
    reflector<T> h(alpha * size.scale, tail);
    h.beta = size.unscaled(h.beta);
    all.share(first, end, [&](int i) { u[i] = i > first ? u[i] * size.scale * h.scale : from_real<T>(1); });
    all.sync();
    return h;
}

/* Calls act(j, x[j·step]) for j = first, first + stride, ... below `end`. If WRITES, stores what it returns.
 */
template <int RUN, bool WRITES, typename T, typename F>
DEVICE void walk(T *x, int step, int first, int end, int stride, F act)
{
    x += int64_t(first) * step;
    step *= stride;
    int j = first;
    const auto take = [&](auto length) {
        T values[length.value];
#pragma unroll
        for (int e = 0; e < length.value; e++)
            values[e] = *stepped(x, step, e);
#pragma unroll
        for (int e = 0; e < length.value; e++)
            if (const T result = act(j + e * stride, values[e]); WRITES)
                *stepped(x, step, e) = result;
        x = stepped(x, step, length.value);
        j += length.value * stride;
    };
#pragma unroll 1
    while (j + (RUN - 1) * stride < end)
        take(constant<RUN>{});
#pragma unroll 1
    while (RUN > 4 && j + 3 * stride < end)
        take(constant<4>{});
#pragma unroll 1
    while (j < end)
        take(constant<1>{});
}

/* Both triangles are kept, so no sum crosses threads. Each step's A -= v·wᴴ + w·vᴴ waits for the next step's
 * product, and one pass does both. */
template <typename T, bool SMALL>
__global__
__launch_bounds__(CREW_THREADS) void tridiagonalize_kernel(const __grid_constant__ reduce_task task,
                                                           const work members, const crew_plan<T> plan)
{
    for_each_by_crew<SMALL>(
        members, plan, [&](int64_t member, bool present, const crew<SMALL> &all, room<T> space) {
            const reduction<T> o(task, member, present);
            const int n = o.f.rows, steps = all.longest(n);
            pair_of<T> *pending = space.template take<pair_of<T>>(2 * n);
            T *u = space.take(n), *product = space.take(n);
            const matrix<T> a = o.working_matrix(all, space, plan.resident);
            const auto updated = [](T x, const pair_of<T> &row, const pair_of<T> col) {
                return add_product(add_product(x, -row.at[0], conjugate(col.at[1])), -row.at[1],
                                   conjugate(col.at[0]));
            };
            all.share(0, n, [&](int i) { pending[i] = {}; });

#pragma unroll 1
            for (int k = 0; k < steps; k++) {
                all.sync();
                all.share(0, k < n ? n : 0, [&](int i) {
                    if (i >= k)
                        u[i] = updated(a(i, k), pending[i], pending[k]);
                    if (i == k)
                        o.d(k, 0) = real_part(u[i]);
                    o.keep_right(i, k, pending[i].at[0]);
                });
                const reflector<T> h = make_reflector(all, u, k + 1, n);
                if (!all.rank && k < n) {
                    o.e(k, 0) = h.beta;
                    o.right_tau(k, 0) = h.tau;
                }
                T overlap = {};
                all.share(k + 1, n, [&](int i) {
                    const pair_of<T> own = pending[i];
                    T sum = {};
                    walk<RUN<T, SMALL>, true>(a.address(i, 0), a.col_step, k + 1, n, 1, [&](int j, T x) {
                        x = updated(x, own, pending[j]);
                        sum = add_product(sum, x, u[j]);
                        return x;
                    });
                    product[i] = sum = h.tau * sum;
                    overlap = add_product(overlap, conjugate(sum), u[i]);
                });
                const T correction = h.tau * all.sum(overlap) * real_of<T>(-0.5);
                all.share(k + 1, n, [&](int i) {
                    pending[i] = {u[i], add_product(product[i], correction, u[i])};
                });
            }
        });
}

/* Applies Hᴴ, with the v in u, to rows `top` on of the columns of m from `left` on. A thread takes a column,
 * or a warp does where columns are long and contiguous. */
template <typename T, bool SMALL>
DEVICE void reflect_columns(const crew<SMALL> &all, const matrix<T> &m, int top, int left, const T *u, T tau,
                            bool by_warps)
{
    const auto reflect = [&](int j, int lane, int lanes) {
        T sum = {};
        walk<RUN<T, SMALL>, false>(m.address(0, j), m.row_step, top + lane, m.rows, lanes, [&](int i, T x) {
            sum = add_product(sum, conjugate(u[i]), x);
            return x;
        });
        const T factor = -(conjugate(tau) * lane_sum(sum, lanes));
        walk<RUN<T, SMALL>, true>(m.address(0, j), m.row_step, top + lane, m.rows, lanes,
                                  [&](int i, T x) { return add_product(x, u[i], factor); });
    };
    if (SMALL || !by_warps)
        all.share(left, m.cols, [&](int j) { reflect(j, 0, 1); });
    else
#pragma unroll 1
        for (int j = left + all.rank / 32; j < m.cols; j += all.size / 32)
            reflect(j, lane_in_group(), 32);
    all.sync();
}

template <typename T, bool SMALL>
__global__ __launch_bounds__(CREW_THREADS) void bidiagonalize_kernel(const __grid_constant__ reduce_task task,
                                                                     const work members,
                                                                     const crew_plan<T> plan)
{
    for_each_by_crew<SMALL>(
        members, plan, [&](int64_t member, bool present, const crew<SMALL> &all, room<T> space) {
            const reduction<T> o(task, member, present);
            const int n = o.f.rows, steps = all.longest(n);
            T *u = space.take(n);
            const matrix<T> a = o.working_matrix(all, space, plan.resident);
            all.share(0, n, [&](int i) { o.keep_right(i, 0, T{}); });

#pragma unroll 1
            for (int k = 0; k < steps; k++) {
                all.share(k, n, [&](int i) { u[i] = a(i, k); });
                const reflector<T> down = make_reflector(all, u, k, n);
                all.share(k, n, [&](int i) { o.f(i, k) = u[i]; });
                reflect_columns(all, a, k, k + 1, u, down.tau, n > SAME_BITS_SIDE && !plan.resident);

                /* The transpose's reflector, which acts on A as its conjugate. */
                all.share(k + 1, n, [&](int j) { u[j] = a(k, j); });
                const reflector<T> across = make_reflector(all, u, k + 1, n);
                all.share(0, k + 1 < n ? n : 0,
                          [&](int j) { o.keep_right(j, k + 1, j > k ? conjugate(u[j]) : T{}); });
                reflect_columns(all, a.transposed(), k + 1, k + 1, u, across.tau, false);
                if (!all.rank && k < n) {
                    o.d(k, 0) = down.beta;
                    o.e(k, 0) = across.beta;
                    o.left_tau(k, 0) = down.tau;
                    o.right_tau(k, 0) = conjugate(across.tau);
                }
            }
        });
}

crew_needs needs_for(int64_t side, int vectors)
{
    return {vectors * side, side * (side | 1), row_threads(int(side))};
}

} // namespace

template <typename T>
sheaf_status spectral<T>::tridiagonalize(sheaf_context *ctx, const reduce_task &task)
{
    return launch_crews(ctx, tridiagonalize_kernel<T, true>, tridiagonalize_kernel<T, false>, task, task.f,
                        [](int side) { return needs_for(side, 4); });
}

template <typename T>
sheaf_status spectral<T>::bidiagonalize(sheaf_context *ctx, const reduce_task &task)
{
    return launch_crews(ctx, bidiagonalize_kernel<T, true>, bidiagonalize_kernel<T, false>, task, task.f,
                        [](int side) { return needs_for(side, 1); });
}

template struct spectral<compiled_type>;
