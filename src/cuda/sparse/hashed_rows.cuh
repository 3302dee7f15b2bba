/* The short rows of a product. W lanes collect a row in a hash table in shared memory. They take A's entries
 * in order, and B's row side by side. Its columns differ, so no two lanes add to one value, and each sum has
 * a fixed order. Only the keys need atomics. */
#pragma once

#include "cuda/sparse/kernels.cuh"

template <typename T, bool NUMERIC>
struct hash_table {
    static constexpr int EMPTY = -1;

    T *values;
    uint64_t *sorted; /* a column, and its place in the table */
    int *keys;
    int bits;

    static constexpr int SLOT_BYTES = NUMERIC ? sizeof(T) + 8 : 4;

    /* `slots` is at least twice the length. */
    DEVICE hash_table(char *memory, int slots, int length) : bits(bits_for(2 * max(length, 4)))
    {
        values = reinterpret_cast<T *>(memory);
        sorted = reinterpret_cast<uint64_t *>(values + (NUMERIC ? slots : 0));
        keys = reinterpret_cast<int *>(sorted + (NUMERIC ? slots / 2 : 0));
    }

    DEVICE void clear(int lane, int lanes) const
    {
        for (int i = 4 * lane; i < 1 << bits; i += 4 * lanes)
            *reinterpret_cast<int4 *>(keys + i) = {EMPTY, EMPTY, EMPTY, EMPTY};
        __syncwarp();
    }

    /* Returns whether the column is new. A table is full only if a pattern has changed since the plan. */
    DEVICE bool add(int col, T factor, T value) const
    {
        unsigned place = unsigned(col) * 0x9e3779b1u >> (32 - bits);
#pragma unroll 1
        for (int tries = 1 << bits; tries; tries--, place = (place + 1) & ((1 << bits) - 1)) {
            const int key = atomicCAS(keys + place, EMPTY, col);
            if (key != EMPTY && key != col)
                continue;
            if (NUMERIC)
                values[place] = add_product(key == EMPTY ? T{} : values[place], factor, value);
            return key == EMPTY;
        }
        return false;
    }

    /* Lists up to half a table of columns in order, by a bitonic sort, and returns their number. */
    template <int W>
    DEVICE int sort() const
    {
        const int lane = lane_in_group<W>(), half = 1 << (bits - 1);
        int count = 0;
        for (int i = lane; i - lane < 2 * half; i += W) {
            const int key = i < 2 * half ? keys[i] : EMPTY;
            const unsigned votes = group_ballot<W>(key != EMPTY);
            if (const int place = count + __popc(votes & bit_range(0, lane)); key != EMPTY && place < half)
                sorted[place] = uint64_t(key) << 32 | i;
            count += __popc(votes);
        }
        for (int i = count + lane; i < half; i += W)
            sorted[i] = ~uint64_t(0);
        for (int run = 2; run <= half; run *= 2)
            for (int distance = run / 2; distance; distance /= 2) {
                __syncwarp();
                for (int pair = lane; pair < half / 2; pair += W) {
                    const int i = 2 * pair - (pair & (distance - 1));
                    const uint64_t low = sorted[i], high = sorted[i + distance];
                    if ((low > high) == !(i & run)) {
                        sorted[i] = high;
                        sorted[i + distance] = low;
                    }
                }
            }
        __syncwarp();
        return min(count, half);
    }
};

/* Adds the row's products to the table, and returns this lane's new columns. */
template <int W, typename T, bool NUMERIC>
DEVICE int collect_row(const pair_task &task, stretch a, const hash_table<T, NUMERIC> &table)
{
    constexpr int RUN = 4; /* of B's rows, whose first loads are in flight together */
    const int lane = lane_in_group<W>();
    const auto value_at = [&](int64_t slot) { return NUMERIC ? values_of<T>(task.b)[slot] : T{}; };
    int found = 0;
    for (int64_t first = 0, end = warp_max(a.length); first < end; first += W) {
        const bool present = first + lane < a.length;
        const T own_factor = NUMERIC && present ? values_of<T>(task.a)[a.first + first + lane] : T{};
        const stretch own = present ? row_of(task.b, column_of(task.a, a.first + first + lane)) : stretch{};
#pragma unroll 1
        for (int e = 0; e < W && first + e < end; e += RUN) {
            stretch rows[RUN];
            int cols[RUN];
            T values[RUN];
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                rows[k] = {shuffle<W>(own.first, e + k), shuffle<W>(own.length, e + k)};
                cols[k] = lane < rows[k].length ? column_of(task.b, rows[k].first + lane) : 0;
                values[k] = lane < rows[k].length ? value_at(rows[k].first + lane) : T{};
            }
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                const T factor = NUMERIC ? shuffle<W>(own_factor, e + k) : T{};
#pragma unroll 1
                for (unsigned j = lane; j < unsigned(rows[k].length); j += W) {
                    if (j >= W) {
                        cols[k] = column_of(task.b, rows[k].first + j);
                        values[k] = value_at(rows[k].first + j);
                    }
                    found += table.add(cols[k], factor, values[k]);
                }
                __syncwarp();
            }
        }
    }
    return found;
}

/* `bounds` has a bound on each row's length, of at most half the slots. */
template <typename T, int W, bool NUMERIC>
__global__ __launch_bounds__(64) void hashed_rows_kernel(const __grid_constant__ pair_task task,
                                                         const work rows, const int32_t *bounds,
                                                         const int slots)
{
    using table_type = hash_table<T, NUMERIC>;
    char *memory = shared_memory<char>() + threadIdx.x / W * slots * table_type::SLOT_BYTES;
    for_each_by_group<W>(rows, [&](int64_t row, bool present) {
        const int lane = lane_in_group<W>();
        const stretch a = row_of(task.a, row, present);
        const table_type table(memory, slots, warp_max(bounds[row]));
        table.clear(lane, W);
        const int found = collect_row<W>(task, a, table);
        if constexpr (NUMERIC) {
            const result_row<T> result(task, row, present);
            const int length = table.template sort<W>();
            for (int i = lane; i < length; i += W)
                result.put(i, int(table.sorted[i] >> 32), table.values[unsigned(table.sorted[i])]);
            result.close(length, lane, W);
        } else if (const int length = lane_sum(found, W); present && !lane)
            task.starts[row] = length;
    });
}
