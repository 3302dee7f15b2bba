/* NB columns of a matrix in a block's shared memory, and triangular solves on them.
 *
 * A row keeps the slot that it was loaded into. Maps from positions to slots stand in for row swaps.
 * The block has at least as many threads as the panel has rows. */
#pragma once

#include "cuda/tiles/product.cuh"
#include "cuda/tiles/substitute.cuh"

struct row_map {
    const uint16_t *slots;
    int step = 1;

    DEVICE int operator[](int position) const { return slots[position * step]; }
    DEVICE row_map from(int position) const { return {slots + position * step, step}; }
    DEVICE row_map reversed(int rows) const { return {slots + rows - 1, -1}; }
};

struct same_slot {
    DEVICE int operator[](int position) const { return position; }
};

template <typename T, int NB>
struct panel {
    static constexpr int PITCH = NB + 1;
    static constexpr int SOLVED_PITCH = NB + 4; /* spreads a product's loads over all banks */

    T *solved; /* the rows of the last diagonal block, side by side */
    T *slots;

    static __host__ DEVICE size_t shared_bytes(int rows)
    {
        return divide_up((NB * SOLVED_PITCH + rows * PITCH) * sizeof(T), 16) * 16;
    }
    DEVICE explicit panel(char *memory)
        : solved(reinterpret_cast<T *>(memory)), slots(solved + NB * SOLVED_PITCH)
    {
    }

    DEVICE T &at(int slot, int col) const { return slots[slot * PITCH + col]; }
    DEVICE matrix<T> as_matrix(int rows, int cols) const { return {slots, rows, cols, PITCH, 1}; }

    /* Calls move(element in the panel, element of m), with neighbouring threads along m's contiguous side. */
    template <typename Map, typename F>
    DEVICE void pair_with(const matrix<T> &m, Map map, F move) const
    {
        if (m.has_contiguous_columns()) {
            if (int(threadIdx.x) >= m.rows)
                return;
            T *in_panel = &at(map[threadIdx.x], 0), *element = m.address(threadIdx.x, 0);
#pragma unroll 8
            for (int j = 0; j < m.cols; j++, element += m.col_step)
                move(in_panel + j, element);
        } else if (lane_in_group<NB>() < m.cols) {
#pragma unroll 4
            for (int i = threadIdx.x / NB; i < m.rows; i += blockDim.x / NB)
                move(&at(map[i], lane_in_group<NB>()), m.address(i, lane_in_group<NB>()));
        }
    }

    /* Both end with a barrier. */
    template <typename Map>
    DEVICE void load(const matrix<T> &m, Map map) const
    {
        pair_with(m, map, [](T *in_panel, const T *element) { start_copy(in_panel, element); });
        await_copies();
        __syncthreads();
    }

    DEVICE void store(const matrix<T> &m, row_map map) const
    {
        pair_with(m, map, [](const T *in_panel, T *element) { *element = *in_panel; });
        __syncthreads();
    }

    /* The panel's leading rows become triangle⁻¹ times them. NB lanes share a column, a few columns at a
     * time. */
    DEVICE void solve_block(const matrix<T> &triangle, bool unit, bool conjugated, row_map map,
                            int cols) const
    {
        constexpr int COLS = sizeof(T) == 16 ? 2 : 4;
        const int lane = lane_in_group<NB>(), warp_col = threadIdx.x / WARP_SIZE * (WARP_SIZE / NB) * COLS;
        if (warp_col >= cols)
            return;
        T row[NB];
        read_row(row, triangle, lane, 0, true);
        const bool inside = lane < triangle.rows;
        divisor<T> by = {};
        if (!unit && inside)
            by = make_divisor(conjugate(triangle(lane, lane), conjugated));
        const int slot = inside ? map[lane] : 0;
#pragma unroll 1
        for (int start = warp_col; start < cols; start += blockDim.x / NB * COLS) {
            const int col = start + lane_in_group() / NB * COLS;
            T x[COLS];
#pragma unroll
            for (int c = 0; c < COLS; c++)
                x[c] = inside ? at(slot, col + c) : T{};
            substitute_across_lanes<NB, NB, true>(
                x, NB, [&](int j) { return conjugate(row[j], conjugated); },
                [&](T value) { return unit ? value : by(value); });
#pragma unroll
            for (int c = 0; c < COLS; c++)
                if (inside)
                    solved[lane * SOLVED_PITCH + col + c] = at(slot, col + c) = x[c];
        }
    }

    /* One block step of forward substitution. `columns` are up to NB columns of a lower triangle, from the
     * diagonal down, and `map` starts at the same row. Ends with a barrier. */
    DEVICE void substitute(const matrix<T> &columns, bool unit, bool conjugated, row_map map, int cols) const
    {
        solve_block(columns.block(0, 0, columns.cols, NB), unit, conjugated, map, cols);
        __syncthreads();
        if (columns.rows <= columns.cols)
            return;
        constexpr int ROWS = sizeof(T) * NB > 128 ? 16 : 32;
#pragma unroll 1
        for (int top = NB + threadIdx.x / WARP_SIZE * ROWS; top < columns.rows;
             top += blockDim.x / WARP_SIZE * ROWS) {
            matrix<T> below = columns.block(top, 0, ROWS, NB);
            below.cols = NB;
            product_tile<T, ROWS, NB, sizeof(T) == 16 ? NB / 2 : NB> product;
            product.add(below, conjugated, {solved, NB, NB, SOLVED_PITCH, 1}, false);
            product.subtract_from([&](int i) { return i < below.rows ? &at(map[top + i], 0) : nullptr; });
        }
        __syncthreads();
    }
};

/* Asks L2 for m, which has at most as many rows as the block has threads. */
template <typename T>
DEVICE void prefetch_block(const matrix<T> &m)
{
    constexpr int RUN = 64 / sizeof(T); /* what memory delivers at once */
    if (m.has_contiguous_columns()) {
        const int row = threadIdx.x / RUN * RUN;
        for (int j = threadIdx.x % RUN; row < m.rows && j < m.cols; j += RUN)
            prefetch(m.address(row, j));
    } else
        for (int j = 0; int(threadIdx.x) < m.rows && j < m.cols; j += RUN)
            prefetch(m.address(threadIdx.x, j));
}
