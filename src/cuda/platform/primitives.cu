/* Prefix sums and sorting, from CUB. It is slow to compile, so only this file includes it. */
#include "backend/sparse.h"
#include "cuda/platform/device.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

/* CUB's functions are called twice: for the size of their scratch, and then with it. */
template <typename F>
static sheaf_status with_scratch(sheaf_context *ctx, F call)
{
    const workspace_scope scope(ctx);
    void *memory = nullptr;
    size_t bytes = 0;
    TRY(checked(ctx, call(memory, bytes)));
    TRY(workspace_take(ctx, bytes + 1, &memory));
    return checked(ctx, call(memory, bytes));
}

sheaf_status scan_integers(sheaf_context *ctx, int64_t *values, int64_t count)
{
    return with_scratch(ctx, [&](void *memory, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(memory, bytes, values, count, stream_of(ctx));
    });
}

sheaf_status sort_by_keys(sheaf_context *ctx, sort_task *task)
{
    cub::DoubleBuffer<uint64_t> keys(reinterpret_cast<uint64_t *>(task->keys),
                                     reinterpret_cast<uint64_t *>(task->spare_keys));
    cub::DoubleBuffer<int64_t> slots(task->slots, task->spare_slots);
    TRY(with_scratch(ctx, [&](void *memory, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(memory, bytes, keys, slots, task->count, task->ordered_bits,
                                               task->bits, stream_of(ctx));
    }));
    *task = {reinterpret_cast<int64_t *>(keys.Current()),
             slots.Current(),
             reinterpret_cast<int64_t *>(keys.Alternate()),
             slots.Alternate(),
             task->count,
             task->bits,
             task->ordered_bits};
    return SHEAF_OK;
}
