/* QR of a panel of up to W columns, in a block. Each group of W lanes holds 32 rows, as in qr_column.cuh, and
 * the groups' products are added with one barrier a step. The rows go round in the registers. Those that
 * leave the first group are final, and zeros follow them. */
#pragma once

#include "cuda/qr/qr_column.cuh"
#include "cuda/tiles/work.cuh"

template <typename T, int W>
struct qr_panel {
    static constexpr int HEIGHT = 32, HALF = HEIGHT / 2,
                         MOST_WARPS = QR_PANEL_ELEMENTS<T> / (WARP_SIZE * HEIGHT);
    /* A warp's tile holds half of each lane's rows on their way in or out, and between those its groups'
     * lines. */
    static constexpr int PITCH = ODD_PITCH<HALF>, TILE = WARP_SIZE * PITCH, LINE = HEIGHT + PACK<T>;

    /* A lane's rows in the panel. */
    struct alignas(16) part {
        T *start;
        int rows, step;
    };
    static constexpr int WARP_ELEMENTS = TILE + WARP_SIZE * PACK<T>;

    struct memory {
        T heads[2][W], sums[2][MOST_WARPS][W]; /* by the parity of the step */
        T top[W][W];                           /* the final rows */
    };

    qr_column<T, HEIGHT> column;

    static int64_t warps_for(int rows) { return max64(1, divide_up(divide_up(rows, HEIGHT) * W, WARP_SIZE)); }
    static launch_shape shape(const sheaf_context *ctx, const work &members, int rows)
    {
        return shape_for(ctx, members, members.count, WARP_SIZE * warps_for(rows),
                         sizeof(memory) + warps_for(rows) * WARP_ELEMENTS * sizeof(T));
    }

    DEVICE static memory &shared() { return *shared_memory<memory>(); }
    DEVICE static T *tile()
    {
        return reinterpret_cast<T *>(&shared() + 1) + threadIdx.x / WARP_SIZE * WARP_ELEMENTS;
    }
    DEVICE static part *parts() { return reinterpret_cast<part *>(tile() + TILE); }
    DEVICE static T *line() { return tile() + lane_in_group() / W * LINE; }

    /* Calls move(element of the tile, element of the panel, whether that exists) for one half of the warp's
     * rows, with neighbouring lanes `down` or across the panel. */
    template <typename F>
    DEVICE static void pair_half(int half, bool down, F move)
    {
        const int lane = lane_in_group(), holder = down ? lane / HALF : lane, holder_step = down ? 2 : 0;
        int place = down ? lane % HALF : 0;
        const part *next = parts() + holder;
        T *in_tile = tile() + holder * PITCH + place;
        place += half * HALF;
#pragma unroll
        for (int turn = 0; turn < HALF;
             turn++, next += holder_step, place += !down, in_tile += down ? 2 * PITCH : 1) {
            const part p = *next;
            __builtin_assume(__isGlobal(p.start));
            move(in_tile, stepped(p.start, p.step, place), place < p.rows);
        }
    }

    /* Each lane names its column, as the first of `own`, if that has any. */
    DEVICE void load(const matrix<T> &own, bool down)
    {
        const int top = threadIdx.x / W * HEIGHT;
        const part p =
            parts()[lane_in_group()] = {own.address(top, 0), own.cols > 0 ? own.rows - top : 0, own.row_step};
        __syncwarp();
        for (int place = HALF; place < min(p.rows, HEIGHT); place += 64 / sizeof(T))
            prefetch(stepped(p.start, p.step, place));
#pragma unroll
        for (int half = 0; half < 2; half++) {
            pair_half(half, down, [](T *in_tile, const T *element, bool exists) {
                start_copy_or_zero(in_tile, element, exists);
            });
            await_tiles();
#pragma unroll
            for (int row = 0; row < HALF; row++)
                column.rows[half * HALF + row] = tile()[lane_in_group() * PITCH + row];
            __syncwarp();
        }
        column.check_range();
    }

    /* The sum over all groups, at step k. Up to four groups are added in one order whatever W is, which keeps
     * the bits. */
    DEVICE static T add_groups(T x, int k)
    {
        const int lane = lane_in_group<W>(), warps = blockDim.x / WARP_SIZE;
        T(*sums)[W] = shared().sums[k % 2];
        x = join_lanes(x, W, WARP_SIZE, [](T a, T b) { return a + b; });
        if (lane_in_group() < W)
            sums[threadIdx.x / WARP_SIZE][lane] = x;
        __syncthreads();
        const auto from = [&](int warp) { return warp < warps ? sums[warp][lane] : T{}; };
        T total = {};
#pragma unroll 1
        for (int warp = 0; warp < warps; warp += 4)
            total = total + ((from(warp) + from(warp + 1)) + (from(warp + 2) + from(warp + 3)));
        return total;
    }

    /* Step k, whose column lies in lane `holder`. If that is -1, it lies in the lines already, and `alpha`
     * and `tail` are its reflector's. */
    DEVICE void take_step(int k, int holder, T alpha = {}, real_of<T> tail = 0)
    {
        const int lane = lane_in_group<W>();
        T *heads = shared().heads[k % 2];
        if (threadIdx.x < W) {
            heads[lane] = column.rows[0];
            column.rows[0] = T{};
        }
        if (lane == holder)
            write_line(line(), column.rows, 0);
        __syncwarp();
        const T product = add_groups(column.template product<0, HEIGHT>(line()), k);
        if (holder >= 0) {
            alpha = heads[holder];
            tail = shuffle<W>(real_part(product), holder);
        }
        column.check_reflector(alpha, tail, line(), HEIGHT);
        T head = heads[lane], last;
        const T factor = column.settle(head, product, reflector<T>(alpha, tail), lane, holder);
        if (threadIdx.x < W)
            shared().top[k][lane] = head;
        read_line<HEIGHT>(line(), 0, HEIGHT, [&](int i, T x) {
            (i ? column.rows[i - 1] : last) = add_product(column.rows[i], x, factor);
        });
        column.rows[HEIGHT - 1] = last;
        __syncwarp();
    }

    /* After a step for each of a's columns. */
    DEVICE void store(const matrix<T> &a) const
    {
        T *own = tile() + lane_in_group() * PITCH;
#pragma unroll 1
        for (int half = 0; half < 2; half++) {
#pragma unroll
            for (int i = 0; i < HEIGHT; i++)
                if (const unsigned place = (i + a.cols + half * HALF) % HEIGHT; place < HALF)
                    own[place] = column.finished(i);
            for (int row = half * HALF; threadIdx.x < W && row < min(a.cols, (half + 1) * HALF); row++)
                own[row % HALF] = shared().top[row][threadIdx.x];
            __syncwarp();
            pair_half(half, a.has_contiguous_columns(), [](const T *in_tile, T *element, bool exists) {
                if (exists)
                    *element = *in_tile;
            });
            __syncwarp();
        }
    }
};
