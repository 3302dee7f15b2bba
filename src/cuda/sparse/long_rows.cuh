/* The long rows of a product. A block marks a row's columns in a bitmap in shared memory, one window of
 * columns at a time. The marks before a column tell its place, so nothing is sorted. The block then adds B's
 * rows to the result one after another, which fixes the order of each sum. */
#pragma once

#include "cuda/sparse/kernels.cuh"

constexpr int WINDOW = 1 << 18, WINDOW_WORDS = WINDOW / 64, LONG_ROW_THREADS = 256;

template <typename T, bool NUMERIC>
struct long_row {
    static constexpr int THREADS = LONG_ROW_THREADS, WARPS = THREADS / WARP_SIZE, RUN = 4;

    struct memory {
        char partials[PARTIAL_BYTES];
        T factors[THREADS];
        int64_t firsts[THREADS]; /* of B's rows within the window, for a chunk of A's row */
        int lengths[THREADS], warp_totals[WARPS];
        unsigned long long marks[WINDOW_WORDS];
        int before[NUMERIC ? WINDOW_WORDS : 1]; /* the row's columns before each word */
    };

    const pair_task &task;
    memory &near;
    thread_group<false> all;
    stretch a;
    int low, width; /* the window */
    bool whole;     /* it holds the whole row */
    int next;       /* this thread's least column after it */

    /* Finds the row's first column, and returns its last. */
    DEVICE int find_ends()
    {
        int first = INT32_MAX, last = -1;
        for (int64_t e = all.rank; e < a.length; e += THREADS)
            if (const stretch b = row_of(task.b, column_of(task.a, a.first + e)); b.length) {
                first = min(first, column_of(task.b, b.first));
                last = max(last, column_of(task.b, b.first + b.length - 1));
            }
        low = -all.largest(-first);
        return all.largest(last);
    }

    /* Returns the chunk's length. */
    DEVICE int load_chunk(int64_t first)
    {
        all.sync();
        if (const int64_t e = first + all.rank; e < a.length) {
            stretch b = row_of(task.b, column_of(task.a, a.first + e));
            if (!whole) {
                const int start = count_below(task.b, b, low), end = count_below(task.b, b, low + width);
                next = end < b.length ? min(next, column_of(task.b, b.first + end)) : next;
                b = {b.first + start, max(0, end - start)};
            }
            near.firsts[all.rank] = b.first;
            near.lengths[all.rank] = b.length;
            if (NUMERIC)
                near.factors[all.rank] = values_of<T>(task.a)[a.first + e];
        }
        all.sync();
        return int(min64(THREADS, a.length - first));
    }

    /* The threads take B's rows as one sequence, so that short rows keep them all busy. */
    DEVICE void mark()
    {
        unsigned *marks = reinterpret_cast<unsigned *>(near.marks);
        all.share(0, (width + 63) / 64, [&](int i) { near.marks[i] = 0; });
        for (int64_t first = 0; first < a.length; first += THREADS) {
            const int count = load_chunk(first);
            for (int e = 0, j = all.rank; e < count; j -= near.lengths[e++])
#pragma unroll 1
                for (const int length = near.lengths[e]; j < length;) {
                    unsigned cols[RUN];
#pragma unroll
                    for (int k = 0; k < RUN; k++) {
                        cols[k] = j < length ? column_of(task.b, near.firsts[e] + j) - low : WINDOW;
                        j += j < length ? THREADS : 0;
                    }
#pragma unroll
                    for (const unsigned col : cols)
                        if (col < unsigned(width))
                            atomicOr(marks + col / 32, 1u << col % 32);
                }
        }
        all.sync();
    }

    /* Counts the marks, a stretch of words to each warp. The numeric step also notes where each word starts.
     */
    DEVICE int count_marks(int earlier) const
    {
        const int words = (width + 63) / 64, share = (words + THREADS - 1) / THREADS * WARP_SIZE,
                  lane = lane_in_group(), warp = all.rank / WARP_SIZE;
        const int first = warp * share, end = min(words, first + share);
        int own = 0, total = 0;
        for (int i = first + lane; i < end; i += WARP_SIZE)
            own += __popcll(near.marks[i]);
        own = warp_sum(own);
        if (!lane)
            near.warp_totals[warp] = own;
        all.sync();
        for (int w = 0; w < WARPS; w++) {
            earlier += w < warp ? near.warp_totals[w] : 0;
            total += near.warp_totals[w];
        }
        for (int i = first + lane; NUMERIC && i - lane < end; i += WARP_SIZE) {
            const int marks = i < end ? __popcll(near.marks[i]) : 0;
            int sum = marks;
#pragma unroll
            for (int distance = 1; distance < WARP_SIZE; distance *= 2)
                if (const int lower = shuffle_up(sum, distance); lane >= distance)
                    sum += lower;
            if (i < end)
                near.before[i] = earlier + sum - marks;
            earlier += shuffle(sum, WARP_SIZE - 1);
        }
        all.sync();
        return total;
    }

    /* Writes the window's columns, with zeros for their values. */
    DEVICE void list_columns(const result_row<T> &result, int first, int end) const
    {
        all.share(0, (width + 63) / 64, [&](int i) {
            int place = near.before[i];
            for (unsigned long long marks = near.marks[i]; marks && place < result.room.length;
                 marks &= marks - 1)
                store_index(&task.c, task.c.col_indices, result.room.first + place++,
                            low + 64 * i + __ffsll(marks) - 1 + task.c.base);
        });
        for (int64_t place = first + all.rank; place < min(end, result.room.length); place += THREADS)
            values_of<T>(task.c)[result.room.first + place] = T{};
    }

    DEVICE void add_row(const result_row<T> &result, int e) const
    {
        T *sums = values_of<T>(task.c) + result.room.first;
        const T *values = values_of<T>(task.b) + near.firsts[e], factor = near.factors[e];
#pragma unroll 1
        for (int j = all.rank, length = near.lengths[e]; j < length; j += RUN * THREADS) {
            unsigned places[RUN];
            T terms[RUN], before[RUN];
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                places[k] = j + k * THREADS < length
                                ? column_of(task.b, near.firsts[e] + j + k * THREADS) - low
                                : WINDOW;
                terms[k] = j + k * THREADS < length ? values[j + k * THREADS] : T{};
            }
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                const unsigned col = places[k];
                places[k] =
                    col < unsigned(width)
                        ? near.before[col / 64] + __popcll(near.marks[col / 64] & ((1ull << col % 64) - 1))
                        : ~0u;
                before[k] = places[k] < unsigned(result.room.length) ? sums[places[k]] : T{};
            }
#pragma unroll
            for (int k = 0; k < RUN; k++)
                if (places[k] < unsigned(result.room.length))
                    sums[places[k]] = add_product(before[k], factor, terms[k]);
        }
    }

    DEVICE void add_rows(const result_row<T> &result)
    {
        for (int64_t first = 0; first < a.length; first += THREADS) {
            const int count = a.length > THREADS ? load_chunk(first) : a.length;
            for (int e = 0; e < count; e++) {
                if (!near.lengths[e])
                    continue;
                if (e + 1 < count && all.rank < near.lengths[e + 1]) {
                    const int64_t slot = near.firsts[e + 1] + all.rank;
                    prefetch_to_l1(column_address(task.b, slot));
                    prefetch_to_l1(values_of<T>(task.b) + slot);
                }
                all.sync();
                add_row(result, e);
            }
        }
    }
};

template <typename T, bool NUMERIC>
__global__ __launch_bounds__(LONG_ROW_THREADS, sizeof(T) < 16 ? 4 : 3) void long_rows_kernel(
    const __grid_constant__ pair_task task, const work rows)
{
    using row_type = long_row<T, NUMERIC>;
    for_each_by_block(rows, [&](int64_t row) {
        row_type r = {task,
                      *shared_memory<typename row_type::memory>(),
                      {int(threadIdx.x), LONG_ROW_THREADS},
                      row_of(task.a, row)};
        const int last = r.find_ends();
        int length = 0;
        for (r.whole = int64_t(last) - r.low < WINDOW; r.low <= last; r.low = -r.all.largest(-r.next)) {
            r.width = min(WINDOW - 1, last - r.low) + 1;
            r.next = INT32_MAX;
            r.mark();
            const int found = r.count_marks(length);
            if constexpr (NUMERIC) {
                const result_row<T> result(task, row, true);
                r.list_columns(result, length, length + found);
                r.add_rows(result);
            }
            length += found;
        }
        if constexpr (NUMERIC)
            result_row<T>(task, row, true).close(length, threadIdx.x, LONG_ROW_THREADS);
        else if (!threadIdx.x)
            task.starts[row] = length;
    });
}
