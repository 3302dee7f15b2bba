/* Which members a launch works on, and which thread takes which.
 *
 * A batch of one size is one launch. A ragged one is sorted by size on the device, and each size class gets a
 * launch over its part of the list, largest first. The host never learns how long those parts are. */
#pragma once

#include "cuda/platform/device.cuh"
#include "cuda/platform/lanes.cuh"
#include "cuda/tuning.cuh"

struct work {
    int64_t first, count; /* the batch's members, of which a list picks some */
    const int32_t *list;  /* may be NULL; counts from `first` */
    const int32_t *begin, *end;
    bool blind;       /* the host does not know the members' sizes */
    bool overlapping; /* the launch ahead is another class of the same call */

    DEVICE int64_t length() const { return list ? *end - *begin : count; }
    DEVICE int64_t operator[](int64_t place) const { return first + (list ? list[*begin + place] : place); }
};

inline work all_members(const view &v)
{
    return {.first = 0, .count = v.count, .blind = view_is_ragged(&v)};
}

/* A grid for `wanted` blocks, or for fewer if most of those might find nothing to do. */
inline launch_shape shape_for(const sheaf_context *ctx, const work &members, int64_t wanted, int threads,
                              size_t shared_bytes)
{
    const int64_t plenty = int64_t(gpu_of(ctx).multiprocessors) *
                           (members.list ? SORTED_WARPS : UNSORTED_WARPS) * WARP_SIZE / threads;
    return {members.blind ? min64(wanted, plenty) : wanted, threads, shared_bytes, members.overlapping};
}

/* Classes have no data in common, so each may start in the tail of the one ahead. One block waits for that
 * one, which keeps the order in which they end. */
struct class_overlap {
    bool listed;

    DEVICE explicit class_overlap(const work &members) : listed(members.list)
    {
        if (listed)
            let_next_kernel_start();
    }
    DEVICE ~class_overlap()
    {
        if (listed && blockIdx.x == gridDim.x - 1)
            await_last_kernel();
    }
};

/* Calls act(i) with one member per block. */
template <typename F>
DEVICE void for_each_by_block(const work &members, F act)
{
    const class_overlap overlap(members);
    const int64_t length = members.length();
    for (int64_t place = blockIdx.x; place < length; place += gridDim.x) {
        act(members[place]);
        __syncthreads();
    }
}

/* Calls act(i, present) with one member per group of W lanes. The warp stays together: a group past the end
 * gets the last member again, and must leave it alone. */
template <int W, typename F>
DEVICE void for_each_by_group(const work &members, F act)
{
    const class_overlap overlap(members);
    const int64_t length = members.length(), groups = gridDim.x * (blockDim.x / W);
    const int in_warp = lane_in_group() / W;
    for (int64_t place = blockIdx.x * (blockDim.x / W) + threadIdx.x / W; place - in_warp < length;
         place += groups) {
        act(members[min64(place, length - 1)], place < length);
        __syncwarp();
    }
}

/* A group that is the whole block, of any size. */
constexpr int BLOCK = 0;

/* Calls act(i, present, share, shares): as above, but `shares` groups work on each member, as many as the
 * grid has to spare and at most `most`. */
template <int W, typename F>
DEVICE void for_each_shared(const work &members, int most, F act)
{
    const class_overlap overlap(members);
    const int64_t length = members.length();
    const unsigned width = W == BLOCK ? blockDim.x : W, groups = gridDim.x * (blockDim.x / width),
                   group = blockIdx.x * (blockDim.x / width) + threadIdx.x / width;
    const unsigned shares =
        most > 1 && length && length < groups ? min(unsigned(most), groups / unsigned(length)) : 1;
    const int in_warp = lane_in_group() / width;
    /* With several shares there is a group for each, so only one share ever loops. */
    for (int64_t item = group; item - in_warp < length * shares; item += groups) {
        const int64_t place = shares > 1 ? group / shares : item;
        act(members[min64(place, length - 1)], place < length, int(shares > 1 ? group % shares : 0),
            int(shares));
        __syncwarp();
    }
}

/* Sorts members first .. first + count - 1 of `key` by their longer side, in the workspace. Those that are
 * skipped count as empty. */
struct sorted_members {
    work all;
    const int32_t *starts;

    /* The members whose side is over `above` and at most `up_to`: multiples of 8, or powers of 2 above 512,
     * or -1. */
    work between(int64_t above, int64_t up_to) const;
};
sheaf_status sort_members(sheaf_context *ctx, const view &key, int64_t first, int64_t count,
                          sorted_members *sorted);

/* Calls run(members, side) for each class of `key`. Classes end at the given sides, and then at each power
 * of 2. A batch of one size, or within `unsorted`, is one class. */
template <size_t COUNT, typename F>
sheaf_status for_each_class(sheaf_context *ctx, const view &key, int unsorted, const int (&sides)[COUNT],
                            F run)
{
    constexpr int64_t SLICE = 1 << 20; /* keeps the list within 4 MB */
    const int bound = view_bound(&key);
    if (!view_is_ragged(&key) || bound <= unsorted)
        return run(all_members(key), bound);

    const auto side = [&](int c) {
        return c < 0 ? -1 : c < int(COUNT) ? sides[c] : int64_t(sides[COUNT - 1]) << (c + 1 - COUNT);
    };
    int largest = 0;
    while (side(largest) < bound)
        largest++;
    for (int64_t first = 0; first < key.count; first += SLICE) {
        const workspace_scope scope(ctx);
        sorted_members sorted;
        TRY(sort_members(ctx, key, first, min64(SLICE, key.count - first), &sorted));
        for (int c = largest; c >= 0; c--) {
            work members = sorted.between(side(c - 1), side(c));
            members.overlapping = c < largest;
            TRY(run(members, int(min64(side(c), bound))));
        }
    }
    return SHEAF_OK;
}

/* The classes of the factorizations: those of the small kernels, then steps that waste few threads. */
constexpr int FACTOR_CLASSES[] = {8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512};
/* The small kernels give the same bits in every class, so a short batch need not be sorted for them. A long
 * one must be: warps at different places of a long unrolled kernel overflow the instruction cache. */
inline int unsorted_factor_side(const view &key)
{
    return key.count < SORTED_COUNT ? SMALL_SIDE : FACTOR_CLASSES[0];
}

/* The classes of the kernels that share a member among warps. */
constexpr int SHARED_CLASSES[] = {16, 32, 64, 256};
