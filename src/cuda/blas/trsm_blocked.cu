/* Triangular solves of more than 32 rows with many right-hand sides.
 *
 * A warp holds 16 columns of B, 64 rows at a time, transposed in the layout of a product_tile: lane 4g + q
 * has rows 2q and 2q + 1 of every 8, in columns g and g + 8. Four lanes solve 8 rows by shuffles. Taking k =
 * 2q, then 2q + 1, the solved rows are already an operand of the product that updates the rest. The block's
 * warps share A's tile. */
#include "cuda/blas/kernels.cuh"
#include "cuda/blas/trsm.cuh"
#include "cuda/tiles/product.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int THREADS = 128, SIDE = 64, GROUPS = SIDE / 8, PITCH = SIDE + 2, WARP_COLS = 16,
              STRIP = THREADS / WARP_SIZE * WARP_COLS;

template <typename T>
DEVICE void stage_tile(T *tile, const matrix<T> &a, bool lower)
{
    const int warp = threadIdx.x / WARP_SIZE, top = warp % 2 * WARP_SIZE, left = warp / 2 * WARP_SIZE;
    __syncthreads();
    if (top < a.rows && left < a.cols && !(lower && left > top))
        start_tile<WARP_SIZE>(tile + top + left * PITCH, PITCH, a.block(top, left, WARP_SIZE, WARP_SIZE),
                              lower && top == left);
}

/* Eight rows of the warp's columns, as this lane holds them: [column g or g + 8][row 2q or 2q + 1]. */
template <typename T>
struct row_group {
    T x[2][2];

    /* Calls visit(the lane's element, the same in `columns`) for rows `top` on, as far as they exist. */
    template <typename F>
    DEVICE void pair_with(const matrix<T> &columns, int top, F visit)
    {
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
        const int step =
            computed_now(columns.row_step); /* or the loads' addresses are all kept for the stores */
#pragma unroll
        for (int h = 0; h < 2; h++)
#pragma unroll
            for (int e = 0; e < 2; e++)
                if (g + 8 * h < columns.cols && top + e < columns.rows - 2 * q)
                    visit(x[h][e], stepped(columns.address(2 * q, g + 8 * h), step, top + e));
    }

    DEVICE void load(const matrix<T> &columns, int top)
    {
        *this = {};
        pair_with(columns, top, [](T &held, const T *element) { held = *element; });
    }

    template <typename F>
    DEVICE void transform(F change)
    {
#pragma unroll
        for (int e = 0; e < 4; e++)
            x[e / 2][e % 2] = change(x[e / 2][e % 2]);
    }

    /* `corner` is the top left of the group's 8×8 triangle in the tile. */
    DEVICE void solve(const T *corner, bool unit)
    {
        const int q = lane_in_group<4>();
        const T *own = corner + 2 * q, *diagonal = own + 2 * q * PITCH, link = diagonal[1];
        const divisor<T> upper = make_divisor(unit ? from_real<T>(1) : diagonal[0]);
        const divisor<T> lower = make_divisor(unit ? from_real<T>(1) : diagonal[PITCH + 1]);
#pragma unroll
        for (int turn = 0; turn < 4; turn++)
#pragma unroll
            for (int h = 0; h < 2; h++) {
                const T first = upper(x[h][0]), solved[] = {first, lower(add_product(x[h][1], -link, first))};
#pragma unroll
                for (int k = 0; k < 2; k++) {
                    if (turn == 3) {
                        x[h][k] = solved[k];
                        continue;
                    }
                    const T known = shuffle<4>(solved[k], turn);
                    const pair_of<T> factors =
                        *reinterpret_cast<const pair_of<T> *>(own + (2 * turn + k) * PITCH);
                    x[h][0] = q > turn ? add_product(x[h][0], -factors.at[0], known) : x[h][0];
                    x[h][1] = q > turn ? add_product(x[h][1], -factors.at[1], known) : x[h][1];
                }
            }
    }

    /* Takes these solved rows out of groups `from` on. `columns` are their 8 columns of the tile. */
    DEVICE void subtract_from(row_group (&groups)[GROUPS], int from, const T *columns) const
    {
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
        if constexpr (exponents<T>::wide) {
#pragma unroll
            for (int e = 0; e < 2; e++)
#pragma unroll
                for (int i = from; i < GROUPS; i++)
                    tensor_product(groups[i].x[0], groups[i].x[1], -x[0][e], -x[1][e],
                                   columns[(2 * q + e) * PITCH + 8 * i + g]);
        } else {
#pragma unroll 1
            for (int lane = 0; lane < 4 && from < GROUPS; lane++)
#pragma unroll
                for (int k = 0; k < 2; k++) {
                    const T known[] = {-shuffle<4>(x[0][k], lane), -shuffle<4>(x[1][k], lane)};
#pragma unroll
                    for (int i = from; i < GROUPS; i++) {
                        const pair_of<T> factors = *reinterpret_cast<const pair_of<T> *>(
                            columns + (2 * lane + k) * PITCH + 8 * i + 2 * q);
#pragma unroll
                        for (int e = 0; e < 4; e++)
                            groups[i].x[e / 2][e % 2] =
                                add_product(groups[i].x[e / 2][e % 2], known[e / 2], factors.at[e % 2]);
                    }
                }
        }
    }
};

/* Solves for rows `top` to top + 63 of the warp's `columns`, which may be none. Rows past the end, and the
 * parts of the tile that nothing was copied to, only ever reach such rows. conj(A)·X = B is solved as
 * A·conj(X) = conj(B). */
template <typename T>
DEVICE void solve_rows(const trsm_task &task, T alpha, const matrix<T> &a, const matrix<T> &columns, int top)
{
    T *tile = shared_memory<T>();
    const auto flip = [&](T value) { return conjugate(value, task.a.conjugated); };
    const matrix<T> own = columns.block(top, 0, SIDE, WARP_COLS);
    stage_tile(tile, a.block(top, 0, SIDE, SIDE), top == 0);
    row_group<T> groups[GROUPS];
#pragma unroll
    for (int i = 0; i < GROUPS; i++)
        groups[i].load(own, 8 * i);
#pragma unroll
    for (int i = 0; i < GROUPS; i++)
        groups[i].transform([&](T value) { return flip(times_factor(alpha, value)); });

#pragma unroll 1
    for (int left = 0; left < top; left += SIDE) {
        /* This lane stored what it loads here. */
        const matrix<T> solved = columns.block(left, 0, SIDE, WARP_COLS);
        row_group<T> next;
        next.load(solved, 0);
        await_copies();
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < SIDE && own.cols; k += 8) {
            row_group<T> known = next;
            next.load(solved, k + 8);
            known.transform(flip);
            known.subtract_from(groups, 0, tile + k * PITCH);
        }
        stage_tile(tile, a.block(top, left + SIDE, SIDE, SIDE), left + SIDE == top);
    }

    await_copies();
    __syncthreads();
#pragma unroll
    for (int i = 0; i < GROUPS; i++) {
        if (8 * i >= own.rows || !own.cols)
            break;
        groups[i].solve(tile + 8 * i * (PITCH + 1), task.unit);
        groups[i].subtract_from(groups, i + 1, tile + 8 * i * PITCH);
        groups[i].pair_with(own, 8 * i, [&](T held, T *element) { *element = flip(held); });
    }
}

template <typename T>
__global__ __maxnreg__(sizeof(T) == 16 ? 255
                       : sizeof(T) == 8
                           ? 168
                           : 128) void trsm_blocked_kernel(const __grid_constant__ trsm_task task,
                                                           const work members, const T alpha,
                                                           const int strips)
{
    for_each_shared<THREADS>(members, strips, [&](int64_t i, bool, int share, int shares) {
        const trsm_operands<T> o(task, i, true, trsm_shape::BLOCKED, 0, 0);
#pragma unroll 1
        for (int64_t left = int64_t(share) * STRIP; left < o.b.cols; left += int64_t(shares) * STRIP) {
            const int first = int(min64(left + threadIdx.x / WARP_SIZE * WARP_COLS, o.b.cols));
#pragma unroll 1
            for (int top = 0; top < o.b.rows; top += SIDE)
                solve_rows(task, alpha, o.a, o.b.block(0, first, o.b.rows, WARP_COLS), top);
        }
    });
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::trsm_blocked(sheaf_context *ctx, const trsm_task &task, const work &members,
                                           int side)
{
    const int strips = int(divide_up(min32(side, task.b.cols), STRIP));
    return launch(ctx, trsm_blocked_kernel<T>,
                  shape_for(ctx, members, members.count * strips, THREADS, SIDE * PITCH * sizeof(T)), task,
                  members, make_scalar<T>(task.alpha.re, task.alpha.im), strips);
}

template struct blas_kernels<compiled_type>;
