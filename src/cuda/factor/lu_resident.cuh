/* LU of a matrix that a block holds in shared memory, right-looking, in panels of 16 columns. A panel is
 * eliminated in registers with a row per thread, its rows of U are solved with a column per thread, and warps
 * update the rest by tiles. Right-hand sides are further columns.
 *
 * The matrix lies by rows, which never move: `order` maps positions to them. Zeros pad it to whole panels, so
 * no step needs a mask. The block has a thread for each row, or more. */
#pragma once

#include "cuda/factor/eliminate.cuh"
#include "cuda/tiles/product.cuh"
#include "cuda/tiles/work.cuh"
#include "steps/doubt.h"

/* Right-hand sides lie beside the matrix, in strips of a multiple of this width. */
constexpr int NARROWEST_STRIP = 8;

/* The room that a launch gives each matrix. */
template <typename T>
struct resident_shape {
    static constexpr int NB = RESIDENT_PANEL;
    int rows, pitch;
    bool solves;

    /* An odd number of packs to a row spreads the rows over the banks. */
    resident_shape(int most_rows, int most_cols, int extra_cols)
        : rows(padded(most_rows)), pitch(padded(most_cols) + extra_cols + PACK<T>), solves(extra_cols > 0)
    {
    }
    static __host__ DEVICE int padded(int side) { return (side + NB - 1) / NB * NB; }

    /* A solve examines its factors where the offers were. */
    size_t shared_bytes() const
    {
        return rows * (pitch * sizeof(T) + sizeof(divisor<T>) + sizeof(int)) +
               max64(block_pivoting<T, NB>::shared_bytes(rows),
                     solves ? examining_bytes(rows, traits<T>::is_complex) : 0);
    }

    /* Where few blocks fit a multiprocessor, more warps than the rows need speed up the loads and updates. */
    int threads() const
    {
        return WARP_SIZE * int(divide_up(max32(1, rows), shared_bytes() > CROWDED_BYTES ? 16 : WARP_SIZE));
    }
};

template <typename T>
struct resident_lu {
    static constexpr int NB = RESIDENT_PANEL;

    T *values;
    int pitch;
    int *order; /* position -> the offset of its row in `values` */
    divisor<T> *divisors;
    void *offers;
    int rows;
    pivot_record record;
    int swaps = 0;

    DEVICE resident_lu(const resident_shape<T> &shape, int row_count)
        : values(shared_memory<T>()), pitch(shape.pitch),
          order(reinterpret_cast<int *>(values + shape.rows * pitch)),
          divisors(reinterpret_cast<divisor<T> *>(order + shape.rows)), offers(divisors + shape.rows),
          rows(row_count)
    {
        if (int(threadIdx.x) < shape.rows)
            order[threadIdx.x] = threadIdx.x * pitch;
    }

    DEVICE int padded_rows() const { return resident_shape<T>::padded(rows); }
    DEVICE T &at(int position, int col) const { return values[order[position] + col]; }

    /* Calls move(element here, element of m) for all of m or its lower triangle, with lanes along m's
     * contiguous side. m starts at column `left`, and its row i at offset row(i). */
    template <typename Row, typename F>
    DEVICE void pair_with(const matrix<T> &m, int left, bool lower, Row row, F move) const
    {
        constexpr int RUN = 8;
        const int lane = lane_in_group(), warp = threadIdx.x / WARP_SIZE, warps = blockDim.x / WARP_SIZE;
        if (m.has_contiguous_columns()) {
#pragma unroll 1
            for (int i = lane; i < m.rows; i += WARP_SIZE) {
                const int length = lower ? i + 1 : m.cols;
                T *here = values + row(i) + left, *there = m.address(i, 0);
#pragma unroll 1
                for (int j = warp * RUN; j < length; j += warps * RUN) {
                    T *start = stepped(there, m.col_step, j);
#pragma unroll
                    for (int k = 0; k < RUN; k++)
                        if (k < length - j)
                            move(here + j + k, stepped(start, m.col_step, k));
                }
            }
        } else {
#pragma unroll 1
            for (int j = lane; j < m.cols; j += WARP_SIZE)
#pragma unroll 4
                for (int i = warp; i < m.rows; i += warps)
                    if (!lower || i >= j)
                        move(values + row(i) + left + j, m.address(i, j));
        }
    }

    /* Starts to load m at column `left`, with zeros up to `width` columns and in the padding rows. */
    DEVICE void start_load(const matrix<T> &m, int left, int width, bool lower) const
    {
        pair_with(
            m, left, lower, [&](int i) { return i * pitch; },
            [](T *here, const T *there) { start_copy(here, there); });
        for (int i = m.rows + threadIdx.x / WARP_SIZE; i < padded_rows(); i += blockDim.x / WARP_SIZE)
            for (int j = lane_in_group(); j < width; j += WARP_SIZE)
                values[i * pitch + left + j] = T{};
        for (int j = m.cols; int(threadIdx.x) < m.rows && j < width; j++)
            values[threadIdx.x * pitch + left + j] = T{};
    }

    DEVICE void await_loads() const
    {
        await_copies();
        __syncthreads();
    }

    /* Stores the columns from `left` on, with the rows in their order. Returns whether this thread's are
     * finite. */
    DEVICE bool store(const matrix<T> &m, int left) const
    {
        bool finite = true;
        pair_with(
            m, left, false, [&](int i) { return order[i]; },
            [&](const T *here, T *there) {
                const T value = *here;
                finite &= is_finite(value);
                *there = value;
            });
        return finite;
    }

    /* on_pivot(j, p) is told that rows j and p were swapped, and on_row(line, size) what was eliminated from
     * a row. */
    template <bool SOLVING, typename F, typename G>
    DEVICE void eliminate_panel(int left, int steps, const pivot_rule<T> &rule, F on_pivot, G on_row)
    {
        const int height = rows - left, warps = (height + WARP_SIZE - 1) / WARP_SIZE, thread = threadIdx.x;
        bool swapped = false;
        if (thread < WARP_SIZE * warps) {
            const int offset = order[left + min(thread, height - 1)];
            T *line = values + offset + left, row[NB];
            read_line<NB>(line, 0, NB, [&](int j, T value) { row[j] = value; });
            const row_place place = eliminate<SOLVING>(row, block_pivoting<T, NB>(offers, warps), thread,
                                                       height, 0, steps, rule, record, left);
            if (thread < height) {
                write_line(line, row, 0);
                order[left + place.position] = offset;
                on_row(values + offset, place.eliminated);
            }
            if (thread < steps)
                on_pivot(left + thread, left + place.swapped_with);
            swapped = place.swapped_with != thread;
        } else
            block_pivoting<T, NB>::sit_out(steps);
        swaps += __syncthreads_count(swapped);
    }

    /* Solves with the unit lower, or the upper, diagonal block at `corner`, in columns left .. right - 1. */
    template <bool LOWER>
    DEVICE void solve_block(int corner, int left, int right) const
    {
#pragma unroll 1
        for (int col = left + threadIdx.x; col < right; col += blockDim.x) {
            int offsets[NB];
            T x[NB];
            read_line<NB>(order + corner, 0, NB, [&](int i, int offset) { offsets[i] = offset; });
#pragma unroll
            for (int i = 0; i < NB; i++)
                x[i] = values[offsets[i] + col];
                /* By packs of columns, so that all the rows advance together. */
#pragma unroll
            for (int step = 0; step < NB; step += PACK<T>) {
                const int from = LOWER ? step : NB - PACK<T> - step;
#pragma unroll
                for (int count = step; count < NB; count++) {
                    const int i = LOWER ? count : NB - 1 - count;
                    const pack<T> factors =
                        *reinterpret_cast<const pack<T> *>(values + offsets[i] + corner + from);
#pragma unroll
                    for (int e = 0; e < PACK<T>; e++) {
                        const int place = LOWER ? e : PACK<T> - 1 - e;
                        if (step + e < count)
                            x[i] = add_product(x[i], -factors.at[place], x[from + place]);
                    }
                    if (!LOWER && count < step + PACK<T>)
                        x[i] = divisors[corner + i](x[i]);
                }
            }
#pragma unroll
            for (int i = 0; i < NB; i++)
                values[offsets[i] + col] = x[i];
        }
        __syncthreads();
    }

    /* Rows top .. bottom - 1 lose their panel at `corner` times that block's rows, in columns left .. right
     * - 1. Lane q takes k = 4q .. 4q + 3 in turn, which makes its share of a row contiguous. */
    DEVICE void update(int corner, int top, int bottom, int left, int right) const
    {
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
#pragma unroll 1
        for (int first = top + threadIdx.x / WARP_SIZE * 16; first < bottom;
             first += blockDim.x / WARP_SIZE * 16) {
            T *lines[] = {&at(first + g, 0), &at(first + g + 8, 0)}, a[4][2];
            const T *solved[4];
            read_line<4>(order + corner + 4 * q, 0, 4,
                         [&](int k, int offset) { solved[k] = values + offset + g; });
#pragma unroll
            for (int h = 0; h < 2; h++)
                read_line<4>(lines[h] + corner + 4 * q, 0, 4, [&](int k, T value) { a[k][h] = -value; });
            const auto update_tile = [&](auto width, int col) {
                constexpr int N = width.value / 8;
                product_tile<T, 16, width.value, 4> tile;
                T b[4][N];
#pragma unroll
                for (int e = 0; e < 4 * N; e++)
                    b[e % 4][e / 4] = solved[e % 4][col + e / 4 * 8];
#pragma unroll
                for (int e = 0; e < 2 * N; e++) {
                    const pair_of<T> old =
                        *reinterpret_cast<pair_of<T> *>(lines[e % 2] + col + e / 2 * 8 + 2 * q);
                    tile.sum[e % 2][e / 2][0] = old.at[0], tile.sum[e % 2][e / 2][1] = old.at[1];
                }
#pragma unroll
                for (int k = 0; k < 4; k++)
                    tile.add_step(a[k], b[k]);
#pragma unroll
                for (int e = 0; e < 2 * N; e++)
                    *reinterpret_cast<pair_of<T> *>(lines[e % 2] + col + e / 2 * 8 + 2 * q) = {
                        {tile.sum[e % 2][e / 2][0], tile.sum[e % 2][e / 2][1]}};
            };
            int col = left;
#pragma unroll 1
            for (; col + 16 <= right; col += 16)
                update_tile(constant<16>{}, col);
            if (col < right)
                update_tile(constant<8>{}, col);
        }
        __syncthreads();
    }

    /* One step of forward substitution in columns left .. right - 1, which are multiples of 8. */
    DEVICE void apply_panel(int corner, int left, int right) const
    {
        if (left >= right)
            return;
        solve_block<true>(corner, left, right);
        update(corner, corner + NB, padded_rows(), left, right);
    }

    /* Back substitution, in a square matrix whose divisors are set. */
    DEVICE void apply_upper(int left, int right) const
    {
#pragma unroll 1
        for (int corner = padded_rows() - NB; corner >= 0; corner -= NB) {
            solve_block<false>(corner, left, right);
            update(corner, 0, corner, left, right);
        }
    }
};
