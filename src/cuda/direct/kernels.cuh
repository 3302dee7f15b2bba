/* The kernels of backend/direct.h. Neighbouring threads take the same number of a group's systems, which lie
 * side by side. A worker is one thread of each system. */
#pragma once

#include "backend/direct.h"
#include "cuda/kernels.cuh"
#include "cuda/tiles/matrix.cuh"

template <typename T>
struct direct_kernels {
    DIRECT_KERNELS(DECLARE_KERNEL)
    static sheaf_status eliminate(sheaf_context *ctx, const fronts_task &task);
};

constexpr int DIRECT_THREADS = 256;
/* A cell of doubles is two sectors of memory. */
constexpr int INTERLEAVED_SYSTEMS = 8;
/* The largest fronts that fit LEAST_SHARED_KB, in 8 and in 16 bytes a number. */
constexpr int RESIDENT_FRONT = 96, WIDE_RESIDENT_FRONT = 72;
/* Above this, the tensor cores should repay the dense kernels' launches. */
constexpr int FUSED_FRONT = 64;
/* The search for a pivot has a thread for each row, so it covers all of a level's fronts up to WHOLE_PIVOTS.
 * Larger ones go by diagonal blocks, just deep enough for products at the tensor cores' speed. */
constexpr int WHOLE_PIVOTS = 512, PIVOT_BLOCK = 256;
/* The blocks of one launch for such fronts, which then loop: many would find their front too small. */
constexpr int PANEL_BLOCKS = 8192;
/* Above this, one block reads a front too slowly. */
constexpr int FUSED_SWEEP = 512;
/* A few rows for each thread. The host joins the strips' results, so they should not be many. */
constexpr int STRIP_NUMBERS = 4 * DIRECT_THREADS;
/* Fewer blocks leave much of the card idle, so a launch of their own does not pay. */
constexpr int STAGE_JOBS = 2048;
/* A wave this large hides its launches, and a larger one only takes more workspace. */
constexpr int WAVE_GROUPS = 128;
constexpr int64_t WAVE_FACTOR_BYTES = 512 << 20;

/* The threads of a block that can use `wanted`: a power of 2, and at least a warp. */
inline int threads_for(int64_t wanted)
{
    int threads = WARP_SIZE;
    while (threads < wanted && threads < DIRECT_THREADS)
        threads *= 2;
    return threads;
}

/* One system's numbers in an array of cells. */
template <typename T>
struct lane_array {
    T *data;
    int width;

    DEVICE T &operator[](int64_t i) const { return data[i * width]; }
    DEVICE lane_array operator+(int64_t i) const { return {data + i * width, width}; }
};

/* One lane of a group. */
struct system_in {
    const wave &w;
    const group &owner;
    const pattern_tables &tables;
    const int lane;

    DEVICE system_in(const wave &all, int32_t g, int own_lane)
        : w(all), owner(all.groups[g]), tables(all.patterns[owner.pattern]), lane(own_lane)
    {
    }

    template <typename T>
    DEVICE lane_array<T> cells(const void *array, int64_t first) const
    {
        return {static_cast<T *>(const_cast<void *>(array)) + first * w.width + lane, w.width};
    }

    /* Its part of a column of one of the wave's vectors. */
    template <typename T>
    DEVICE lane_array<T> rows(const void *vector, int64_t column = 0) const
    {
        return cells<T>(vector, column * w.rows + owner.row);
    }

    /* False for a lane that only repeats the group's last system. */
    DEVICE bool exists() const { return lane < owner.systems; }

    DEVICE void count(int32_t tally::*field) const
    {
        if (exists())
            atomicAdd(&(w.tallies[owner.system + lane].*field), 1);
    }

    DEVICE void report(int32_t fault) const
    {
        if (exists())
            atomicOr(&w.tallies[owner.system + lane].faults, fault);
    }
};
