/* Q of 33 to REFLECT_LIMIT rows, applied one reflector at a time. A few lanes hold two columns of C, and the
 * reflectors pass through shared memory in four panels. A matrix lies at the end of the registers, and each
 * panel leaves out those above it. */
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/matrix.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int PANELS = 4, COLS = 2;

template <typename T, int N>
struct column_pair {
    static constexpr int ROWS = sizeof(T) == 16 ? 8 : 16, LANES = N / ROWS, PAIRS = WARP_SIZE / LANES,
                         WARP_COLS = PAIRS * COLS;
    static constexpr int PANEL = N / PANELS, PITCH = N + 2; /* each tau follows its reflector */

    T x[COLS][ROWS];

    /* Neighbouring lanes have the same rows, which halves the cost of their loads from shared memory. */
    DEVICE static int place(int r) { return r / 2 * 2 * LANES + lane_in_group() / PAIRS * 2 + r % 2; }

    /* Calls visit(element here, element of c, whether on the diagonal) for those that lie in c. */
    template <typename F>
    DEVICE void visit_within(const matrix<T> &c, int64_t left, F visit)
    {
        const int top = computed_now(place(0) - (N - c.rows));
#pragma unroll
        for (int j = 0; j < COLS; j++) {
            T *const start = c.address(top, int(min64(left + j, c.cols)));
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (const int below = r / 2 * 2 * LANES + r % 2; top + below >= 0 && left + j < c.cols)
                    visit(x[j][r], *stepped(start, computed_now(c.row_step), below), top + below == left + j);
        }
    }

    template <int FIRST>
    DEVICE void reflect(const T *line, bool adjoint)
    {
        T v[ROWS], sums[COLS][2] = {}, factors[COLS];
#pragma unroll
        for (int r = FIRST; r < ROWS; r += 2) {
            const pair_of<T> both = *reinterpret_cast<const pair_of<T> *>(line + place(r));
            v[r] = both.at[0], v[r + 1] = both.at[1];
        }
#pragma unroll
        for (int e = FIRST * COLS; e < ROWS * COLS; e++) {
            T &sum = sums[e % COLS][e / COLS % 2];
            sum = add_product(sum, conjugate(v[e / COLS]), x[e % COLS][e / COLS]);
        }
#pragma unroll
        for (int j = 0; j < COLS; j++)
            factors[j] = -(conjugate(line[N], adjoint) * join_lanes(sums[j][0] + sums[j][1], PAIRS, WARP_SIZE,
                                                                    [](T a, T b) { return a + b; }));
#pragma unroll
        for (int e = FIRST * COLS; e < ROWS * COLS; e++)
            x[e % COLS][e / COLS] = add_product(x[e % COLS][e / COLS], v[e / COLS], factors[e % COLS]);
    }

    template <int P = 0>
    DEVICE void reflect_by_panel(int panel, const T *lines, int count, bool adjoint)
    {
        if constexpr (P + 1 < PANELS)
            if (panel > P)
                return reflect_by_panel<P + 1>(panel, lines, count, adjoint);
#pragma unroll 1
        for (int step = 0; step < count; step++)
            reflect<P * ROWS / PANELS>(lines + (adjoint ? step : count - 1 - step) * PITCH, adjoint);
    }

    /* Puts `count` reflectors from `first` on into the lines, with their ones and zeros, from place `top` on.
     */
    DEVICE static void stage(T *lines, const matrix<T> &v, const matrix<T> &tau, int first, int count,
                             int top)
    {
        const bool down = v.has_contiguous_columns();
        __syncthreads();
#pragma unroll 1
        for (int line = threadIdx.x / WARP_SIZE; line < (down ? count : N - top);
             line += blockDim.x / WARP_SIZE)
#pragma unroll 1
            for (int along = lane_in_group(); along < (down ? N - top : count); along += WARP_SIZE) {
                const int i = top + (down ? along : line), j = down ? line : along, row = i - (N - v.rows);
                if (row > first + j)
                    start_copy(lines + j * PITCH + i, v.address(row, first + j));
                else
                    lines[j * PITCH + i] = from_real<T>(row == first + j);
            }
        if (int(threadIdx.x) < count)
            start_copy(lines + threadIdx.x * PITCH + N, tau.address(first + threadIdx.x, 0));
        await_copies();
        __syncthreads();
    }
};

/* Q's columns need no later reflectors. So with the strips from right to left, they may replace those. */
template <typename T, int N>
__global__ __maxnreg__(128) void reflect_tall_kernel(const __grid_constant__ reflect_task task,
                                                     const work members, const int strips)
{
    using pair = column_pair<T, N>;
    for_each_shared<BLOCK>(members, strips, [&](int64_t i, bool, int share, int shares) {
        const members_at<3> at(i, task.v, task.tau, task.c);
        const bool adjoint = task.goal == APPLY_Q_ADJOINT, forming = task.goal == FORM_Q;
        matrix<T> v = matrix_of<T>(at.of[0], !at.of[0].skipped), c = matrix_of<T>(at.of[2]);
        const matrix<T> tau = matrix_of<T>(at.of[1]);
        v.rows = c.rows = min(v.rows, c.rows);
        v.cols = min(min(v.rows, v.cols), column_length(tau));
        const int width = blockDim.x / WARP_SIZE * pair::WARP_COLS;

#pragma unroll 1
        for (int strip = c.rows && c.cols ? (c.cols - 1) / width - share : -1; strip >= 0; strip -= shares) {
            const int64_t left = int64_t(strip) * width,
                          warp_left = left + threadIdx.x / WARP_SIZE * pair::WARP_COLS,
                          own_left = warp_left + lane_in_group<pair::PAIRS>() * COLS;
            const int needed = forming ? int(min64(v.cols, left + width)) : v.cols;
            const int warp_needs = warp_left >= c.cols ? 0
                                   : forming           ? int(min64(needed, warp_left + pair::WARP_COLS))
                                                       : needed;
            pair own = {};
            /* conj(Q)·C is conj(Q·conj(C)). */
            own.visit_within(c, own_left, [&](T &x, const T &given, bool diagonal) {
                x = forming ? from_real<T>(diagonal) : conjugate(given, task.v.conjugated);
            });
#pragma unroll 1
            for (int step = 0; step < PANELS; step++) {
                const int panel = adjoint ? step : PANELS - 1 - step, top = panel * pair::PANEL;
                const int first = max(0, top - (N - v.rows)),
                          end = min(needed, top + pair::PANEL - (N - v.rows));
                if (first >= end)
                    continue;
                pair::stage(shared_memory<T>(), v, tau, first, end - first, top);
                own.reflect_by_panel(panel, shared_memory<T>(), min(end, warp_needs) - first, adjoint);
            }
            own.visit_within(c, own_left,
                             [&](T x, T &result, bool) { result = conjugate(x, task.v.conjugated) + T{}; });
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::reflect_tall(sheaf_context *ctx, const reflect_task &task, const work &members,
                                         int side)
{
    return with_class<64, REFLECT_LIMIT<T>>(side, [&](auto size) {
        using pair = column_pair<T, size.value>;
        const int warps = int(max64(2, min64(divide_up(task.c.cols, pair::WARP_COLS), size.value / 16)));
        const int strips = task.goal == FORM_Q ? 1 : int(divide_up(task.c.cols, warps * pair::WARP_COLS));
        return launch(ctx, reflect_tall_kernel<T, size.value>,
                      shape_for(ctx, members, members.count * strips, WARP_SIZE * warps,
                                pair::PANEL * pair::PITCH * sizeof(T)),
                      task, members, strips);
    });
}

template struct qr_kernels<compiled_type>;
