/* A block's tile of a matrix product: four warps in a square, each with a product_tile. The operands pass
 * through shared memory in slabs of DEPTH steps of k, two of them under way at a time. */
#pragma once

#include "cuda/product.cuh"

constexpr int PRODUCT_THREADS = 128;

/* SIDE rows and DEPTH columns of A, or of Bᵀ. The operand's contiguous side stays contiguous. */
template <typename T, int SIDE, int DEPTH>
struct slab {
    /* Four more elements to a line put the 4×8 elements of a product's load on different banks. */
    static constexpr int SIZE = SIDE * (DEPTH + 4);

    const T *source; /* this thread's first element of the next slab */
    int line_step, slab_step;
    int rows;
    bool down;

    DEVICE explicit slab(const matrix<T> &m) : rows(m.rows), down(m.has_contiguous_columns())
    {
        source = down ? m.address(threadIdx.x % SIDE, threadIdx.x / SIDE)
                      : m.address(threadIdx.x / DEPTH, threadIdx.x % DEPTH);
        line_step = down ? m.col_step : m.row_step;
        slab_step = m.col_step;
    }

    /* Lines of LENGTH elements, of which `length` and `lines` are the matrix's. The rest becomes zero. */
    template <int LENGTH, int LINES>
    DEVICE void copy_lines(T *to, int length, int lines) const
    {
        constexpr int AT_ONCE = PRODUCT_THREADS / LENGTH;
        const int place = threadIdx.x % LENGTH, line = threadIdx.x / LENGTH,
                  wanted = place < length ? lines - line : 0;
        to += line * (LENGTH + 4) + place;
#pragma unroll
        for (int k = 0; k < LINES; k += AT_ONCE)
            start_copy_or_zero(to + k * (LENGTH + 4), stepped(source, line_step, k), k < wanted);
    }

    DEVICE void start_next(T *to, int steps_left)
    {
        if (down)
            copy_lines<SIDE, DEPTH>(to, rows, steps_left);
        else
            copy_lines<DEPTH, SIDE>(to, steps_left, rows);
        source = stepped(source, slab_step, DEPTH);
    }

    /* This lane's elements of rows first, first + 8, ... for steps 4k to 4k + 3. */
    template <int M>
    DEVICE void read(T (&part)[M], const T *from, int first, int k, bool conjugated) const
    {
        const int row_step = down ? 1 : DEPTH + 4, col_step = down ? SIDE + 4 : 1;
        from += (first + lane_in_group() / 4) * row_step + (4 * k + lane_in_group<4>()) * col_step;
#pragma unroll
        for (int i = 0; i < M; i++)
            part[i] = conjugate(from[8 * i * row_step], conjugated);
    }
};

template <typename T, int ROWS, int COLS>
struct staged_product {
    static constexpr int DEPTH = sizeof(T) == 16 ? 8 : 16;
    using left_slab = slab<T, ROWS, DEPTH>;
    using right_slab = slab<T, COLS, DEPTH>;
    static constexpr int STAGE = left_slab::SIZE + right_slab::SIZE;
    static constexpr size_t SHARED_BYTES = 2 * STAGE * sizeof(T);

    product_tile<T, ROWS / 2, COLS / 2, DEPTH> tile;

    /* Where this warp's tile starts in the block's. */
    static DEVICE int top() { return threadIdx.x / 32 % 2 * (ROWS / 2); }
    static DEVICE int left() { return threadIdx.x / 64 * (COLS / 2); }

    DEVICE void add(const matrix<T> &a, bool conjugate_a, const matrix<T> &b, bool conjugate_b)
    {
        left_slab from_a(a);
        right_slab from_b(b.transposed());
        const bool busy = top() < a.rows && left() < b.cols;
        /* The first two rounds only start their slabs. */
#pragma unroll 1
        for (int64_t done = -2 * DEPTH; done < a.cols; done += DEPTH) {
            T *stage = shared_memory<T>() + (done / DEPTH & 1) * STAGE;
            const int steps_left = int(a.cols - max64(done, 0));
            if (done >= 0) {
                asm volatile("cp.async.wait_group 1;" ::: "memory");
                __syncthreads();
#pragma unroll
                for (int k = 0; k < DEPTH / 4; k++)
                    if (busy && 4 * k < steps_left) {
                        T x[ROWS / 16], y[COLS / 16];
                        from_a.read(x, stage, top(), k, conjugate_a);
                        from_b.read(y, stage + left_slab::SIZE, left(), k, conjugate_b);
                        tile.add_step(x, y);
                    }
                __syncthreads();
            }
            if (const int unread = int(a.cols - (done + 2 * DEPTH)); unread > 0) {
                from_a.start_next(stage, unread);
                from_b.start_next(stage + left_slab::SIZE, unread);
            }
            asm volatile("cp.async.commit_group;" ::: "memory");
        }
    }
};
