/* Divide and conquer on a batch of tridiagonal matrices, down to single rows. One kernel takes a member
 * through the steps of steps/merge_steps.h, a thread per row, and keeps what each level's U is made of. The
 * other multiplies those from the root down, on a strip of columns, and makes each entry of U as it needs it.
 * Both work in double precision for every type. */
#include "cuda/spectral/kernels.cuh"
#include "cuda/tiles/group_launch.cuh"
#include "cuda/tiles/product.cuh"
#include "steps/balance.h"

#define ONE_LANE_STEPS
#include "steps/eigen_steps.h"

namespace
{

constexpr int CLASSES[] = {64, 128, 256, 512};
/* Up to this side the QR iteration is faster, since many members share a warp there. */
constexpr int ITERATED_SIDE = 24;
constexpr int16_t NONE = -1;

/* One place of a level, which is a row and a column of U. Rows count from the member's first. */
struct alignas(16) tree_entry {
    union {
        pole own;
        double turn[2]; /* the cosine and sine that moved a deflated vector's weight to `partner` */
    };
    secular_root root;
    double scale;
    int16_t row, column, partner;
    int16_t node; /* NONE if deflated */
};

__host__ DEVICE int levels_for(int64_t n)
{
    int levels = 1;
    while (n > int64_t(1) << levels)
        levels++;
    return levels;
}

struct merger {
    merge_job job;
    double *e;
    int32_t *columns, *turns; /* by place; and by row, the rotation that cleared it */

    template <typename Part>
    __host__ DEVICE static void take(room<double> &space, int64_t n, Part *&part)
    {
        part = space.take<Part>(divide_up(n * sizeof(Part), 16) * 2);
    }

    __host__ DEVICE merger(room<double> &space, int n) : job{.n = n}
    {
        const auto take_all = [&](auto *&...parts) { (take(space, n, parts), ...); };
        merge_level &level = job.level;
        take_all(e, columns, turns, job.pairs, job.sorted, job.placed, level.rotations, level.poles,
                 level.roots, level.scales, level.rows, level.places);
        take(space, n / 2 + 1, level.counts);
        job.e = e;
    }

    static size_t shared_bytes(int n)
    {
        room<double> space = {};
        (void)merger(space, n);
        return PARTIAL_BYTES + space.used * sizeof(double);
    }

    DEVICE void merge_level_of(const thread_group<false> &all, int size)
    {
        job.level.size = size;
        const auto step = [&](int count, auto act) {
            all.share(0, count, [&](int i) { act(&job, i); });
            all.sync();
        };
        step(job.n, [](const merge_job *own, int i) { sort_halves(own, i); });
        step((job.n + size - 1) / size, [](const merge_job *own, int i) { deflate_node(own, i); });
        step(job.n, [](const merge_job *own, int i) { list_pole(own, i); });
        step(job.n, [](const merge_job *own, int i) { place_root(own, i); });
        step(job.n, [](const merge_job *own, int i) { reweigh_pole(own, i); });
        step(job.n, [](const merge_job *own, int i) { rank_root(own, i); });
    }

    DEVICE void keep_level(const thread_group<false> &all, tree_entry *entries) const
    {
        const merge_level &level = job.level;
        all.share(0, job.n, [&](int i) {
            columns[level.places[i]] = i;
            turns[i] = NONE;
        });
        all.sync();
        all.share(0, job.n, [&](int i) {
            const merge_node node = node_of(&job, i);
            if (i - node.first < level.counts[node.number].rotations)
                turns[node.first + level.rotations[i].cleared] = i;
        });
        all.sync();
        all.share(0, job.n, [&](int i) {
            const merge_node node = node_of(&job, i);
            const int row = node.first + level.rows[i], turn = turns[row];
            const bool deflated = i - node.first >= level.counts[node.number].poles;
            tree_entry entry = {{level.poles[i]},
                                level.roots[i],
                                level.scales[i],
                                int16_t(row),
                                int16_t(columns[i]),
                                NONE,
                                deflated ? NONE : int16_t(node.number)};
            if (turn != NONE) {
                entry.turn[0] = level.rotations[turn].cosine;
                entry.turn[1] = level.rotations[turn].sine;
                entry.partner = int16_t(node.first + level.rotations[turn].kept);
            }
            entries[i] = entry;
        });
    }
};

__global__ __maxnreg__(128) void merge_kernel(const __grid_constant__ divide_task task, const work members)
{
    for_each_by_thread_group<place::SHARED>(
        members, group_plan<double>{},
        [&](int64_t i, bool, const thread_group<false> &all, room<double> space) {
            const members_at<3> at(i, task.d, task.e, task.tree);
            const int n = task.info[i] ? 0 : at.of[0].rows;
            const sheaf_type type = task.d.type;
            merger own(space, n);
            own.job.epsilon = type == SHEAF_F32 ? 0x1p-26 : 0x1p-53;
            const auto diagonal = [&](int row) { return real_entry(type, at.of[0].data, row); };
            const auto link = [&](int row) {
                return row >= 0 && row + 1 < n ? real_entry(type, at.of[1].data, row) : 0;
            };
            /* Deflation needs a norm near 1, which the copy of a subnormal matrix falls short of. */
            double largest = 0;
            all.share(0, n,
                      [&](int row) { largest = max(largest, max(fabs(diagonal(row)), fabs(link(row)))); });
            const int power = max(0, balancing_power(all.largest(largest)));
            const two_power<double> lifted(power), lowered(-power);
            all.share(0, n, [&](int row) {
                own.e[row] = lifted(link(row));
                own.job.pairs[row] = {lifted(diagonal(row) - (fabs(link(row - 1)) + fabs(link(row)))), 1, 1};
            });
            all.sync();
#pragma unroll 1
            for (int level = 0, levels = n ? levels_for(n) : 0; level < levels; level++) {
                own.merge_level_of(all, 2 << level);
                if (task.tree.rows)
                    own.keep_level(all, reinterpret_cast<tree_entry *>(at.of[2].data) + level * n);
            }
            all.share(0, n, [&](int row) {
                set_real_entry(type, at.of[0].data, row, lowered(own.job.pairs[row].value));
            });
        });
}

/* U's entry in the row of place i and the column of place j, before the rotations. */
DEVICE double entry_of(const tree_entry &row, int i, const tree_entry &column, int j)
{
    const double entry = computed_now(column.scale * vector_entry(row.own, column.root));
    return row.node == column.node && row.node != NONE ? entry : i == j;
}

/* WIDTH columns of the vectors, in shared memory. Each level's product goes from one copy to the other. */
template <int WIDTH>
struct strip {
    /* This spreads a product's loads over the banks. */
    static constexpr int PITCH = WIDTH > 8 ? WIDTH + 4 : WIDTH;

    int n;
    int *places = shared_memory<int>(); /* of the strip's columns at the root */
    tree_entry *entries = reinterpret_cast<tree_entry *>(places + WIDTH);
    double *made = reinterpret_cast<double *>(entries + n), *spare = made + n * PITCH;

    static size_t shared_bytes(int n)
    {
        return WIDTH * sizeof(int) + n * (sizeof(tree_entry) + 2 * PITCH * sizeof(double));
    }

    /* Returns whether the level has rotations. */
    DEVICE bool load_level(const tree_entry *level) const
    {
        bool turns = false;
        __syncthreads();
        for (int i = threadIdx.x; i < n; i += blockDim.x)
            turns |= (entries[i] = level[i]).partner != NONE;
        return __syncthreads_or(turns);
    }

    DEVICE void start(int left) const
    {
        for (int i = threadIdx.x; i < n; i += blockDim.x)
            if (unsigned(entries[i].column - left) < WIDTH)
                places[entries[i].column - left] = i;
        __syncthreads();
        const int c = threadIdx.x % WIDTH, j = places[min(c, n - 1 - left)];
        const tree_entry column = entries[j];
#pragma unroll 4
        for (int i = threadIdx.x / WIDTH; i < n; i += blockDim.x / WIDTH)
            made[entries[i].row * PITCH + c] = entry_of(entries[i], i, column, j);
    }

    /* A warp takes 16 places at a time, which lie in one node or hold whole ones. */
    DEVICE void multiply(int size)
    {
        double *const from = made;
        made = spare;
        spare = from;
        const int g = lane_in_group() / 4, q = lane_in_group<4>(), span = max(size, 16);
#pragma unroll 1
        for (int top = threadIdx.x / WARP_SIZE * 16; top < n; top += blockDim.x / WARP_SIZE * 16) {
            const tree_entry rows[] = {entries[min(top + g, n - 1)], entries[min(top + g + 8, n - 1)]};
            product_tile<double, 16, WIDTH, 4> tile;
            const int first = top & -span, end = min(n, first + span);
#pragma unroll 2
            for (int left = first; left < end; left += 4) {
                const int j = left + q;
                const tree_entry column = entries[min(j, n - 1)];
                double a[2], b[WIDTH / 8];
#pragma unroll
                for (int h = 0; h < 2; h++)
                    a[h] = entry_of(rows[h], top + g + 8 * h, column, j);
#pragma unroll
                for (int c = 0; c < WIDTH / 8; c++)
                    b[c] = j < n ? from[column.column * PITCH + 8 * c + g] : 0;
                tile.add_step(a, b);
            }
#pragma unroll
            for (int e = 0; e < WIDTH / 4; e++) {
                const int h = e % 2, c = e / 2;
                double *const to = made + rows[h].row * PITCH + 8 * c + 2 * q;
                if (top + g + 8 * h < n)
                    *reinterpret_cast<pair_of<double> *>(to) = {{tile.sum[h][c][0], tile.sum[h][c][1]}};
            }
        }
    }

    /* The later rotations lie at the earlier places, and come first. */
    DEVICE void rotate() const
    {
        __syncthreads();
#pragma unroll 1
        for (int i = 0; threadIdx.x < WIDTH && i < n; i++)
            if (const tree_entry &by = entries[i]; by.partner != NONE) {
                double &cleared = made[by.row * PITCH + threadIdx.x],
                       &kept = made[by.partner * PITCH + threadIdx.x];
                const double a = cleared, b = kept;
                cleared = fma(by.turn[0], a, -(by.turn[1] * b));
                kept = fma(by.turn[1], a, by.turn[0] * b);
            }
    }

    DEVICE void store(sheaf_type type, const member &to, int left) const
    {
        const int rows = min(n, to.rows), cols = min(WIDTH, min(n, to.cols) - left);
        const auto put = [&](int i, int c) {
            set_number(type, to.data, int64_t(i) * to.row_step + int64_t(left + c) * to.col_step,
                       made[i * PITCH + c], 0);
        };
        __syncthreads();
        if (to.row_step == 1)
            for (int c = threadIdx.x / WARP_SIZE; c < cols; c += blockDim.x / WARP_SIZE)
                for (int i = lane_in_group(); i < rows; i += WARP_SIZE)
                    put(i, c);
        else if (const int c = threadIdx.x % WIDTH; c < cols)
            for (int i = threadIdx.x / WIDTH; i < rows; i += blockDim.x / WIDTH)
                put(i, c);
    }
};

template <int WIDTH>
__global__ __launch_bounds__(GROUP_THREADS, 1) void expand_kernel(const __grid_constant__ divide_task task,
                                                                  const work members, const int strips)
{
    if (!members.list)
        follow_last_step();
    for_each_shared<BLOCK>(members, strips, [&](int64_t i, bool, int share, int shares) {
        const members_at<3> at(i, task.d, task.vectors, task.tree);
        const int n = task.info[i] ? 0 : at.of[0].rows, levels = levels_for(n);
        for (int left = share * WIDTH; left < n; left += shares * WIDTH) {
            strip<WIDTH> own = {n};
#pragma unroll 1
            for (int level = levels - 1; level >= 0; level--) {
                const bool turns =
                    own.load_level(reinterpret_cast<const tree_entry *>(at.of[2].data) + level * n);
                if (level == levels - 1)
                    own.start(left);
                else
                    own.multiply(2 << level);
                if (turns)
                    own.rotate();
            }
            own.store(task.vectors.type, at.of[1], left);
        }
    });
}

/* The widest strips that fit make each entry of U least often. All widths give the same bits. */
template <int WIDTH>
sheaf_status expand(sheaf_context *ctx, const divide_task &task, const work &members, int side)
{
    const size_t bytes = strip<WIDTH>::shared_bytes(side);
    if constexpr (WIDTH > 8)
        if (bytes > size_t(gpu_of(ctx).shared_limit) || side <= WIDTH / 2)
            return expand<WIDTH / 2>(ctx, task, members, side);
    const int strips = int(divide_up(side, WIDTH));
    launch_shape shape = shape_for(ctx, members, members.count * strips, row_threads(2 * side), bytes);
    shape.overlapping |= !members.list;
    return launch(ctx, expand_kernel<WIDTH>, shape, task, members, strips);
}

} // namespace

side_range divided_sides(const sheaf_context *ctx, sheaf_type type)
{
    const gpu &device = gpu_of(ctx);
    if (real_type(type) == SHEAF_F32 && !device.has_fast_doubles)
        return {};
    int side = 32;
    while (max64(merger::shared_bytes(side + 32), strip<8>::shared_bytes(side + 32)) <= device.shared_limit)
        side += 32;
    return {ITERATED_SIDE, side};
}

int64_t tree_bytes(int64_t side)
{
    return side * levels_for(side) * sizeof(tree_entry);
}

sheaf_status divide_members(sheaf_context *ctx, const divide_task *task)
{
    TRY(for_each_class(ctx, task->d, CLASSES[0], CLASSES, [&](const work &members, int side) {
        launch_shape shape =
            shape_for(ctx, members, members.count, row_threads(side), merger::shared_bytes(side));
        shape.overlapping |= !members.list;
        return launch(ctx, merge_kernel, shape, *task, members);
    }));
    if (!task->tree.rows)
        return SHEAF_OK;
    return for_each_class(ctx, task->d, CLASSES[0], CLASSES, [&](const work &members, int side) {
        return expand<32>(ctx, *task, members, side);
    });
}
