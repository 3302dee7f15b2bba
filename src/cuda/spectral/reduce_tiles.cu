/* The reductions with the matrix in registers. G×G threads hold S×S elements each, dealt round like cards, so
 * all stay busy as the matrix shrinks. It lies at the end of the registers, and after each G steps every
 * thread is done with one more row and column of its tile. Only vectors pass through shared memory. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/reduce.cuh"

namespace
{

template <typename T, int G, int S>
struct thread_tile {
    using R = real_of<T>;
    static constexpr int N = G * S, THREADS = G * G;
    static constexpr bool SMALL = THREADS < WARP_SIZE;

    struct memory {
        T x[N]; /* the row or column that the next reflector comes from */
        T y[N], parts[G * (N + 8)], left_tau[N], right_tau[N];
        R d[N], e[N];
    };

    const thread_group<SMALL> &all;
    const reduction<T> &o;
    memory &shared;
    const int rank = threadIdx.x % THREADS, down = rank % G, across = rank / G, offset = N - o.f.rows;
    T a[S][S]; /* a[r][c] lies in row r·G + down and column c·G + across */

    /* Returns the place of the first step. The groups of a warp start together, and a step on the padding
     * adds zeros, so none of the matrix's own may be negative. */
    DEVICE int load()
    {
        const int first = N - all.longest(o.f.rows);
        const auto element = [&](int i, int j) {
            return min(i, j) >= offset && j < N ? o.f(i - offset, j - offset) + T{} : T{};
        };
#pragma unroll
        for (int e = 0; e < S * S; e++)
            a[e % S][e / S] = element(e % S * G + down, e / S * G + across);
        for (int i = rank; i < N; i += THREADS)
            shared.x[i] = element(i, first);
        return first;
    }

    DEVICE void store(bool hermitian) const
    {
        all.sync();
        for (int i = rank, n = o.f.rows; i < n; i += THREADS) {
            const bool last = i == n - 1;
            o.d(i, 0) = last && hermitian ? real_part(shared.x[N - 1]) : shared.d[offset + i];
            o.e(i, 0) = last ? 0 : shared.e[offset + i];
            o.right_tau(i, 0) = last ? T{} : shared.right_tau[offset + i];
            if (!hermitian)
                o.left_tau(i, 0) = shared.left_tau[offset + i];
            if (o.right.rows)
                o.right(0, i) = o.right(i, 0) = from_real<T>(!i);
        }
    }

    /* The reflector of x from place j on, which is in tile row P. Each G lanes find it for themselves. */
    template <int P>
    DEVICE reflector<T> find_reflector(int j) const
    {
        squares<R> size = {0, 1};
        T alpha;
        R tail;
#pragma unroll 1
        for (bool again = false;; again = true) {
            all.sync();
            R sums[2] = {};
#pragma unroll
            for (int r = P; r < S; r++)
                sums[r % 2] =
                    add_square(sums[r % 2], r > P || r * G + down > j ? shared.x[r * G + down] : T{});
            alpha = shared.x[j];
            tail = lane_sum(sums[0] + sums[1], G);
            size.sum = add_square(tail, alpha);
            if (__builtin_expect(again || all_lanes(squares<R>::is_safe(size.sum)), true))
                break;
            size.scale = squares<R>::scale_for(size.sum);
            all.sync();
            for (int i = j + rank; i < N; i += THREADS)
                shared.x[i] = shared.x[i] * size.scale;
        }
        reflector<T> h(alpha, tail);
        h.beta = size.unscaled(h.beta);
        return h;
    }

    /* The entries of h's v for the rows or columns of the threads at `own`. */
    template <int P>
    DEVICE void read_vector(T (&v)[S], const reflector<T> &h, int j, int own) const
    {
#pragma unroll
        for (int r = P; r < S; r++)
            v[r] = shared.x[r * G + own] * h.scale;
        v[P] = P * G + own > j ? v[P] : from_real<T>(P * G + own == j);
    }

    /* y = factor times the sums along the rows or columns, of which each thread has parts. Meanwhile h's v
     * goes to its column of `kept`. */
    template <int P, bool OF_ROWS>
    DEVICE void add_up(const T (&parts)[S], T factor, const reflector<T> &h, int j, const matrix<T> &kept,
                       bool conjugated) const
    {
        constexpr int PITCH = N + (OF_ROWS ? G % 16 : 16 / G); /* which spreads the stores over the banks */
#pragma unroll
        for (int r = P; r < S; r++)
            shared.parts[(OF_ROWS ? across : down) * PITCH + r * G + (OF_ROWS ? down : across)] = parts[r];
        all.sync();
#pragma unroll
        for (int first = P * G; first < N; first += THREADS)
            if (const int i = first + rank; i < N) {
                T sums[] = {shared.parts[i], shared.parts[PITCH + i]};
#pragma unroll
                for (int g = 2; g < G; g++)
                    sums[g % 2] = sums[g % 2] + shared.parts[g * PITCH + i];
                shared.y[i] = factor * (sums[0] + sums[1]);
                if (i > j && j >= offset && kept.rows)
                    kept(i - offset, j - offset) = conjugate(shared.x[i] * h.scale, conjugated);
            }
        all.sync();
    }

    /* Clears the column before j, from both sides. */
    template <int P>
    DEVICE void hermitian_step(int j)
    {
        const reflector<T> h = find_reflector<P>(j);
        if (!rank) {
            shared.d[j - 1] = real_part(shared.x[j - 1]);
            shared.e[j - 1] = h.beta;
            shared.right_tau[j - 1] = h.tau;
        }
        T v_down[S], v_across[S], w[S] = {}, overlap = {};
        read_vector<P>(v_down, h, j, down);
        read_vector<P>(v_across, h, j, across);
#pragma unroll
        for (int c = P; c < S; c++)
#pragma unroll
            for (int r = P; r < S; r++)
                w[r] = add_product(w[r], a[r][c], v_across[c]);
        add_up<P, true>(w, h.tau, h, j, o.right, false);
#pragma unroll
        for (int r = P; r < S; r++) {
            w[r] = shared.y[r * G + down];
            overlap = add_product(overlap, conjugate(w[r]), v_down[r]);
        }
        const T correction = h.tau * R(-0.5) * lane_sum(overlap, G);
#pragma unroll
        for (int r = P; r < S; r++)
            w[r] = add_product(w[r], correction, v_down[r]);
#pragma unroll
        for (int c = P; c < S; c++) {
            const T w_across = add_product(shared.y[c * G + across], correction, v_across[c]);
#pragma unroll
            for (int r = P; r < S; r++) {
                a[r][c] = add_product(add_product(a[r][c], -v_down[r], conjugate(w_across)), -w[r],
                                      conjugate(v_across[c]));
                if (c == P && across == j % G)
                    shared.x[r * G + down] = a[r][c];
            }
        }
    }

    /* Clears column j from the left, or the row before it from the RIGHT, which is the same on the transpose.
     */
    template <int P, bool RIGHT>
    DEVICE void one_sided_step(int j)
    {
        const reflector<T> h = find_reflector<P>(j);
        if (!rank) {
            (RIGHT ? shared.e[j - 1] : shared.d[j]) = h.beta;
            (RIGHT ? shared.right_tau[j - 1] : shared.left_tau[j]) = conjugate(h.tau, RIGHT);
        }
        const int along = RIGHT ? across : down, other = RIGHT ? down : across;
        const auto at = [&](int line, int k) -> T & { return RIGHT ? a[line][k] : a[k][line]; };
        T v[S], sums[S] = {};
        read_vector<P>(v, h, j, along);
#pragma unroll
        for (int k = P; k < S; k++)
#pragma unroll
            for (int line = P; line < S; line++)
                sums[line] = add_product(sums[line], conjugate(v[k]), at(line, k));
        add_up<P, RIGHT>(sums, -conjugate(h.tau), h, j, RIGHT ? o.right : o.f, RIGHT);
#pragma unroll
        for (int line = P; line < S; line++) {
            const T factor = shared.y[line * G + other];
#pragma unroll
            for (int k = P; k < S; k++)
                at(line, k) = add_product(at(line, k), v[k], factor);
            if (along == j % G)
                shared.x[line * G + other] = at(line, P);
        }
    }

    template <bool HERMITIAN, int P = 0>
    DEVICE void reduce(int first)
    {
#pragma unroll 1
        for (int j = max(first + HERMITIAN, P * G); j < (P + 1) * G; j++)
            if constexpr (HERMITIAN)
                hermitian_step<P>(j);
            else {
                if (j > first)
                    one_sided_step<P, true>(j);
                one_sided_step<P, false>(j);
            }
        if constexpr (P + 1 < S)
            reduce<HERMITIAN, P + 1>(first);
    }
};

template <typename T, int G, int S, bool HERMITIAN>
__global__ __launch_bounds__(G *G < SMALL_GROUP_BLOCK ? SMALL_GROUP_BLOCK : G * G) void tile_kernel(
    const __grid_constant__ reduce_task task, const work members, const group_plan<T> plan)
{
    using own_tile = thread_tile<T, G, S>;
    for_each_by_thread_group<own_tile::SMALL ? place::WARP : place::SHARED>(
        members, plan,
        [&](int64_t member, bool present, const thread_group<own_tile::SMALL> &all, room<T> space) {
            const reduction<T> o = reduction_of<T>(task, member, present);
            own_tile own = {all, o, *space.template take<typename own_tile::memory>(0)};
            own.template reduce<HERMITIAN>(own.load());
            own.store(HERMITIAN);
        });
}

template <typename T, int N>
sheaf_status launch_tiles(sheaf_context *ctx, const reduce_task &task, bool hermitian, const work &members)
{
    constexpr int S = N <= 16 || sizeof(T) == 16 ? 4 : 8, G = N / S;
    constexpr int ELEMENTS = sizeof(typename thread_tile<T, G, S>::memory) / sizeof(T);
    const group_kernel<T, reduce_task> kernel =
        hermitian ? tile_kernel<T, G, S, true> : tile_kernel<T, G, S, false>;
    if (thread_tile<T, G, S>::SMALL)
        return launch_in_warps(ctx, kernel, task, members, ELEMENTS, G * G);
    return launch_in_blocks(ctx, kernel, kernel, task, task.f, members, {ELEMENTS, 0, G * G});
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::reduce_tiles(sheaf_context *ctx, const reduce_task &task, bool hermitian,
                                               const work &members, int side)
{
    return with_class<8, 16, 32, 64, TILED_SIDE<T>>(
        side, [&](auto size) { return launch_tiles<T, size.value>(ctx, task, hermitian, members); });
}

template struct spectral_kernels<compiled_type>;
