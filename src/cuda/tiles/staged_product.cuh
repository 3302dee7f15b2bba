/* A block's tile of a matrix product: four warps in a square, each with a product_tile. The operands pass
 * through shared memory in slabs of DEPTH steps of k, two of them under way at a time. */
#pragma once

#include "cuda/tiles/product.cuh"

constexpr int PRODUCT_THREADS = 128;

/* Which side of an operand is contiguous, where a kernel is compiled for one. */
enum class contiguous { EITHER, DOWN, ACROSS };

/* SIDE rows and DEPTH columns of A, or of Bᵀ if RIGHT.
 *
 * For the tensor cores, the operand's contiguous side stays contiguous. Floats always lie by columns, with
 * the rows of each 32 so shuffled that those of one lane are neighbours, and arrive in wide loads. */
template <typename T, int SIDE, int DEPTH, bool RIGHT, contiguous CONTIGUOUS>
struct slab {
    static constexpr bool TENSOR = exponents<T>::wide;
    /* Four more elements to a line put the 4×8 elements of a tensor load on different banks. */
    static constexpr int PAD = TENSOR ? 4 : PACK<T>,
                         SIZE = TENSOR ? SIDE * (DEPTH + PAD) : DEPTH * (SIDE + PAD);

    const T *source; /* this thread's first element of the next slab */
    int line_step, slab_step;
    int rows;
    bool down;

    DEVICE explicit slab(const matrix<T> &m)
        : rows(m.rows),
          down(CONTIGUOUS == contiguous::EITHER ? m.has_contiguous_columns() : CONTIGUOUS == contiguous::DOWN)
    {
        source = down ? m.address(threadIdx.x % SIDE, threadIdx.x / SIDE)
                      : m.address(threadIdx.x / DEPTH, threadIdx.x % DEPTH);
        line_step = down ? m.col_step : m.row_step;
        slab_step = m.col_step;
    }

    /* Where element `place` of a line of the operand goes. It is the sum of what the arguments' bits give
     * alone. */
    template <bool DOWN>
    static DEVICE int offset(int place, int line)
    {
        if constexpr (TENSOR)
            return line * ((DOWN ? SIDE : DEPTH) + PAD) + place;
        const int row = DOWN ? place : line, k = DOWN ? line : place;
        const int shuffled =
            RIGHT ? (row & 6) * 4 + (row & 24) / 4 + (row & 1) : (row & 7) * 4 + (row & 24) / 8;
        return k * (SIDE + PAD) + (row & ~31) + shuffled;
    }

    /* The matrix has `lines` lines of `length` elements here. The rest becomes zero. */
    template <bool DOWN>
    DEVICE void copy_lines(T *to, int length, int lines, int part, int parts) const
    {
        constexpr int LENGTH = DOWN ? SIDE : DEPTH, LINES = DOWN ? DEPTH : SIDE;
        const int place = threadIdx.x % LENGTH, line = threadIdx.x / LENGTH,
                  wanted = place < length ? lines - line : 0;
        to += offset<DOWN>(place, line);
#pragma unroll
        for (int k = part * LINES / parts; k < (part + 1) * LINES / parts; k += PRODUCT_THREADS / LENGTH)
            start_copy_or_zero(to + offset<DOWN>(0, k), stepped(source, line_step, k), k < wanted);
    }

    /* Starts the next slab, or one of its equal parts. */
    DEVICE void start_next(T *to, int steps_left, int part = 0, int parts = 1)
    {
        if (down)
            copy_lines<true>(to, rows, steps_left, part, parts);
        else
            copy_lines<false>(to, steps_left, rows, part, parts);
        if (part == parts - 1)
            source = stepped(source, slab_step, DEPTH);
    }

    /* This lane's part of the warp's rows, which start at `first`: for steps k to k + 3 if TENSOR, else for
     * step k. */
    template <int M>
    DEVICE void read(T (&part)[M], const T *from, int first, int k, bool conjugated) const
    {
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
        if constexpr (TENSOR) {
            const int row_step = down ? 1 : DEPTH + PAD, col_step = down ? SIDE + PAD : 1;
            from += (first + g) * row_step + (k + q) * col_step;
#pragma unroll
            for (int i = 0; i < M; i++)
                part[i] = conjugate(from[8 * i * row_step], conjugated);
        } else
            read_line<M>(from + k * (SIDE + PAD) + first + M * (RIGHT ? q : g), 0, M,
                         [&](int i, T value) { part[i] = conjugate(value, conjugated); });
    }
};

/* With the operands' orders left open, it serves any shape with two buffers and relies on other blocks to
 * fill its pauses. With them fixed, it is for tiles so large that few blocks fit: a third buffer then lets
 * the copies run between the products. */
template <typename T, int TILE_ROWS, int TILE_COLS, contiguous A = contiguous::EITHER,
          contiguous B = contiguous::EITHER>
struct staged_product {
    static constexpr int ROWS = TILE_ROWS, COLS = TILE_COLS;
    static constexpr bool INTERLEAVED = A != contiguous::EITHER;
    static constexpr int DEPTH = sizeof(T) == 16 ? 8 : 16;
    using left_slab = slab<T, ROWS, DEPTH, false, A>;
    using right_slab = slab<T, COLS, DEPTH, true, B>;
    static constexpr int STAGE = left_slab::SIZE + right_slab::SIZE;
    static constexpr size_t SHARED_BYTES = (INTERLEAVED ? 3 : 2) * STAGE * sizeof(T);

    product_tile<T, ROWS / 2, COLS / 2, DEPTH> tile;

    /* Where this warp's tile starts in the block's. */
    static DEVICE int top() { return threadIdx.x / WARP_SIZE % 2 * (ROWS / 2); }
    static DEVICE int left() { return threadIdx.x / 64 * (COLS / 2); }

    DEVICE void add_stage(const T *stage, int steps, const left_slab &a, bool conjugate_a,
                          const right_slab &b, bool conjugate_b)
    {
        constexpr bool TENSOR = left_slab::TENSOR;
#pragma unroll(TENSOR ? DEPTH / 4 : 1)
        for (int start = 0; start < DEPTH && start < steps; start += 4)
#pragma unroll
            for (int k = start; k < start + (TENSOR ? 1 : 4); k++) {
                T x[ROWS / 16], y[TENSOR ? COLS / 16 : COLS / 8];
                a.read(x, stage, top(), k, conjugate_a);
                b.read(y, stage + left_slab::SIZE, left(), k, conjugate_b);
                if constexpr (TENSOR)
                    tile.add_step(x, y);
                else
                    tile.add_outer(x, [&](int j) { return y[j]; });
            }
    }

    DEVICE void add_interleaved(left_slab &a, bool conjugate_a, right_slab &b, bool conjugate_b, int steps)
    {
        constexpr int PARTS = DEPTH / 4;
        T *current = shared_memory<T>(), *next = current + STAGE, *spare = next + STAGE;
        for (int stage = 0; stage < 2; stage++) {
            a.start_next(current + stage * STAGE, steps - stage * DEPTH);
            b.start_next(current + stage * STAGE + left_slab::SIZE, steps - stage * DEPTH);
            end_copy_group();
        }
#pragma unroll 1
        for (; steps > 0; steps -= DEPTH) {
            await_older_copy_groups();
            __syncthreads();
            T x[PARTS + 1][ROWS / 16], y[PARTS + 1][COLS / 16];
#pragma unroll
            for (int part = -1; part < PARTS; part++) {
                if (part + 1 < PARTS) {
                    a.read(x[part + 1], current, top(), 4 * (part + 1), conjugate_a);
                    b.read(y[part + 1], current + left_slab::SIZE, left(), 4 * (part + 1), conjugate_b);
                }
                if (part < 0)
                    continue;
                tile.add_step(x[part], y[part]);
                a.start_next(spare, steps - 2 * DEPTH, part, PARTS);
                b.start_next(spare + left_slab::SIZE, steps - 2 * DEPTH, part, PARTS);
            }
            end_copy_group();
            T *const used = current;
            current = next, next = spare, spare = used;
        }
        await_copies();
        __syncthreads();
    }

    DEVICE void add(const matrix<T> &a, bool conjugate_a, const matrix<T> &b, bool conjugate_b)
    {
        left_slab from_a(a);
        right_slab from_b(b.transposed());
        if constexpr (INTERLEAVED)
            add_interleaved(from_a, conjugate_a, from_b, conjugate_b, a.cols);
        else
            add_in_turns(from_a, conjugate_a, from_b, conjugate_b, a.cols, top() < a.rows && left() < b.cols);
    }

    DEVICE void add_in_turns(left_slab &from_a, bool conjugate_a, right_slab &from_b, bool conjugate_b,
                             int steps, bool busy)
    {
        /* The first two rounds only start their slabs. */
#pragma unroll 1
        for (int64_t done = -2 * DEPTH; done < steps; done += DEPTH) {
            T *stage = shared_memory<T>() + (done / DEPTH & 1) * STAGE;
            const int steps_left = int(steps - max64(done, 0));
            if (done >= 0) {
                await_older_copy_groups();
                __syncthreads();
                if (busy)
                    add_stage(stage, steps_left, from_a, conjugate_a, from_b, conjugate_b);
                __syncthreads();
            }
            if (const int unread = int(steps - (done + 2 * DEPTH)); unread > 0) {
                from_a.start_next(stage, unread);
                from_b.start_next(stage + left_slab::SIZE, unread);
            }
            end_copy_group();
        }
    }
};
