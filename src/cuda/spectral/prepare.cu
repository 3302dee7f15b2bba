/* The first step of eigenvalues and the SVD as a kernel of its own. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/prepare.cuh"
#include <initializer_list>

namespace
{

template <typename T, place WHERE>
__global__ __launch_bounds__(GROUP_THREADS) void prepare_kernel(const __grid_constant__ prepare_task task,
                                                                const work members, const group_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_thread_group<WHERE>(
        members, plan, [&](int64_t i, bool present, const thread_group<SMALL> &all, room<T>) {
            const members_at<2> at(i, task.a, task.f);
            const balanced_copy<T> copy = prepare_member(all, at.of[0], present, task.hermitian,
                                                         task.a.conjugated, matrix_of<T>(at.of[1]));
            if (!present || all.rank)
                return;
            task.powers[i] = copy.power;
            if (task.longer) {
                task.longer[i] = copy.f.rows;
                task.shorter[i] = copy.f.cols;
            }
            if (!at.of[0].skipped)
                task.info[i] = copy.failure;
        });
}

constexpr int TILE_ROWS = 128, TILE_COLS = 16;

/* Blocks share a member by tiles. The first launch finds the largest entries, and the second copies. */
template <typename T>
__global__ __launch_bounds__(TILE_ROWS) void prepare_tiles_kernel(const __grid_constant__ prepare_task task,
                                                                  const work members, const int tiles,
                                                                  unsigned *const largest, const bool copies)
{
    for_each_shared<BLOCK>(members, tiles, [&](int64_t i, bool, int share, int shares) {
        const members_at<2> at(i, task.a, task.f);
        const prepared_entries<T> entries(at.of[0], true, task.hermitian, task.a.conjugated);
        const balanced_copy<T> copy = entries.copy_in(matrix_of<T>(at.of[1]), copies ? largest[i] : 0);
        const int across = int(divide_up(copy.f.cols, TILE_COLS));
        unsigned own = 0;
#pragma unroll 1
        for (int tile = share; tile < tiles; tile += shares) {
            const int row = tile / across * TILE_ROWS + threadIdx.x, left = tile % across * TILE_COLS,
                      right = row < copy.f.rows ? min(left + TILE_COLS, copy.f.cols) : left;
            if (copies)
                entries.write(copy, row, left, right);
#pragma unroll 4
            for (int col = left; !copies && col < right; col++)
                own = max(own, high_bits(entries(row, col)));
        }
        if (own = group_max<WARP_SIZE>(own); !copies && !lane_in_group())
            atomicMax(largest + i, own);
        if (copies && !share && !threadIdx.x)
            task.powers[i] = copy.power, task.info[i] = copy.failure;
    });
}

template <typename T>
sheaf_status prepare_by_tiles(sheaf_context *ctx, const prepare_task &task)
{
    const work members = all_members(task.a);
    const int tiles = int(divide_up(task.f.rows, TILE_ROWS) * divide_up(task.f.cols, TILE_COLS));
    const workspace_scope scope(ctx);
    void *largest = nullptr;
    TRY(workspace_take(ctx, members.count * sizeof(unsigned), &largest));
    TRY(fill_bytes(ctx, largest, 0, members.count * sizeof(unsigned)));
    const int64_t blocks = min64(members.count * tiles, 16 * gpu_of(ctx).multiprocessors);
    for (const bool copies : {false, true})
        TRY(launch(ctx, prepare_tiles_kernel<T>, {blocks, TILE_ROWS}, task, members, tiles,
                   static_cast<unsigned *>(largest), copies));
    return SHEAF_OK;
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::prepare(sheaf_context *ctx, const prepare_task &task)
{
    if (are_few_and_large(gpu_of(ctx), task.a))
        return prepare_by_tiles<T>(ctx, task);
    return launch_groups(ctx, prepare_kernel<T, place::WARP>, prepare_kernel<T, place::ANY>,
                         prepare_kernel<T, place::ANY>, task, task.a, [](int side) {
                             return group_needs{0, 0, row_threads(side)};
                         });
}

template struct spectral_kernels<compiled_type>;
