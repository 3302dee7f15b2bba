/* LU by one block, left-looking, in panels of NB columns. A panel is loaded once, updated in shared memory by
 * the finished ones, eliminated in registers with a row per thread, and stored once.
 *
 * No row is swapped in memory on the way. A finished panel of L stays in the row order of its own time, and a
 * map of that order is kept. Solves use those maps; put_in_order makes LAPACK's layout in one last pass. */
#pragma once

#include "cuda/factor/eliminate.cuh"
#include "cuda/factor/panel.cuh"
#include "cuda/tiles/work.cuh"

template <typename T>
struct blocked_lu {
    static constexpr int NB = WIDE_PANEL<T>;
    using pivoting = block_pivoting<T, NB>;

    panel<T, NB> columns;
    typename pivoting::offer *offers;
    float *eliminated; /* from each row of A, if a solve asks: see row_place */
    uint16_t *order;   /* position -> slot, now; followed by that of each panel, from its first row on */
    int rows;
    pivot_record record;
    int swaps = 0;

    static __host__ DEVICE size_t shared_bytes(int rows)
    {
        const int64_t panels = divide_up(rows, NB),
                      entries = rows + panels * rows - panels * (panels - 1) / 2 * NB;
        return panel<T, NB>::shared_bytes(rows) + pivoting::shared_bytes(rows) +
               divide_up(rows * sizeof(float) + entries * sizeof(uint16_t), 16) * 16;
    }

    DEVICE blocked_lu(char *memory, int row_count) : columns(memory), rows(row_count)
    {
        memory += panel<T, NB>::shared_bytes(rows);
        offers = reinterpret_cast<typename pivoting::offer *>(memory);
        eliminated = reinterpret_cast<float *>(memory + pivoting::shared_bytes(rows));
        order = reinterpret_cast<uint16_t *>(eliminated + rows);
    }

    DEVICE void start_order() const
    {
        if (int(threadIdx.x) < rows)
            order[threadIdx.x] = threadIdx.x;
    }

    DEVICE uint16_t *order_at(int left) const
    {
        const int before = left / NB;
        return order + rows + before * rows - before * (before - 1) / 2 * NB;
    }

    /* Eliminates the loaded panel from row `left` down. on_pivot(j, p) is told that rows j and p were
     * swapped. */
    template <bool SOLVING, typename F>
    DEVICE void eliminate_panel(int left, int cols, const pivot_rule<T> &rule, F on_pivot)
    {
        const int height = rows - left, warps = (height + WARP_SIZE - 1) / WARP_SIZE,
                  steps = min(height, cols), thread = threadIdx.x;
        bool swapped = false;
        if (thread < WARP_SIZE * warps) {
            const int slot = thread < height ? order[left + thread] : rows;
            T row[NB];
            read_row<1>(row, columns.as_matrix(rows, cols), slot, NB - cols, false);
            const row_place place = eliminate<SOLVING>(row, pivoting(offers, warps), thread, height,
                                                       NB - cols, steps, rule, record, left);
            write_row<1>(row, columns.as_matrix(rows, cols), slot, NB - cols, false);
            if (thread < height)
                order_at(left)[place.position] = order[left + place.position] = slot;
            if (SOLVING && thread < height)
                eliminated[slot] = left ? fmaxf(eliminated[slot], place.eliminated) : place.eliminated;
            if (thread < steps)
                on_pivot(left + thread, left + place.swapped_with);
            swapped = thread < steps && place.swapped_with != thread;
        } else
            pivoting::sit_out(steps);
        swaps += __syncthreads_count(swapped);
    }

    /* Applies the first `steps` pivots and columns of L to the loaded panel. */
    DEVICE void apply_lower(const matrix<T> &factors, int steps, int cols) const
    {
#pragma unroll 1
        for (int left = 0; left < steps; left += NB)
            columns.substitute(factors.block(left, left, rows, min(NB, steps - left)), true, false,
                               {order_at(left)}, cols);
    }

    /* Writes the factors of A to `factors`, which may be A. Only the first warp's `record` is complete. */
    template <bool SOLVING = false, typename F>
    DEVICE void factor(const matrix<T> &a, const matrix<T> &factors, const pivot_rule<T> &rule, F on_pivot)
    {
        start_order();
#pragma unroll 1
        for (int left = 0; left < a.cols; left += NB) {
            const int cols = min(NB, a.cols - left);
            columns.load(a.block(0, left, rows, NB), same_slot{});
            apply_lower(factors, min(left, rows), cols);
            prefetch_block(a.block(0, left + cols, rows, NB));
            if (left < rows)
                eliminate_panel<SOLVING>(left, cols, rule, on_pivot);
            columns.store(factors.block(0, left, rows, NB), {order});
        }
    }

    DEVICE void put_in_order(const matrix<T> &factors) const
    {
        const int steps = min(rows, factors.cols);
#pragma unroll 1
        for (int left = 0, top = NB; swaps && top < steps; left = top, top += NB) {
            const matrix<T> below = factors.block(top, left, rows, NB);
            if (top + NB < steps)
                prefetch_block(factors.block(top + NB, top, rows, NB));
            columns.load(below, row_map{order_at(left) + NB});
            columns.store(below, {order + top});
        }
    }

    /* The same for a square matrix that solves will go on with. */
    DEVICE void settle_order(const matrix<T> &factors) const
    {
        put_in_order(factors);
#pragma unroll 1
        for (int left = 0; left + int(threadIdx.x) < rows; left += NB)
            order_at(left)[threadIdx.x] = order[left + threadIdx.x];
    }
};

/* The largest side, up to LU_LIMIT, whose shared memory the device has. */
template <typename F>
int largest_side(const gpu &device, F shared_bytes)
{
    int side = LU_LIMIT;
    while (side > SAME_BITS_SIDE && shared_bytes(side) > size_t(device.shared_limit))
        side -= 32;
    return side;
}
