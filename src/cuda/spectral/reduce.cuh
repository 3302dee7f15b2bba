/* Householder reductions to two diagonals. A thread takes a row. */
#pragma once

#include "cuda/qr/householder.cuh"
#include "cuda/tiles/group_launch.cuh"

/* The largest matrix that half of a multiprocessor's registers hold, and the longest column that a warp holds
 * three times over. */
template <typename T>
constexpr int TILED_SIDE = sizeof(T) == 16 ? 64 : 128;
template <typename T>
constexpr int STREAMED_SIDE = sizeof(T) == 16 ? 256 : 512;

/* The elements that a thread loads before it uses any. A block's matrix may lie in global memory. */
template <typename T, place WHERE>
constexpr int RUN = WHERE == place::WARP                        ? 4
                    : WHERE == place::SHARED || sizeof(T) == 16 ? 8
                                                                : 16;

template <typename T>
struct reduction {
    matrix<T> f, right, left_tau, right_tau;
    matrix<real_of<T>> d, e;

    /* F, or a copy of it in the room. The pitch is odd, so that rows and columns both spread over the banks.
     */
    template <bool SMALL>
    DEVICE matrix<T> working_matrix(const thread_group<SMALL> &all, room<T> &space, bool resident) const
    {
        if (!resident)
            return f;
        const matrix<T> copy = {space.take(0), f.rows, f.rows, 1, f.rows | 1};
        all.cover(f, [&](int i, int j) { start_copy(copy.address(i, j), f.address(i, j)); });
        await_copies();
        return copy;
    }

    /* Writes row i of column k of `right`, whose reflector has x there. */
    DEVICE void keep_right(int i, int k, T x) const
    {
        if (i < right.rows)
            right(i, k) = i && k ? x : from_real<T>(i == k);
    }

    /* Step k of a bidiagonal reduction. `across`, with the v in u, is the transpose's reflector, which acts
     * on A as its conjugate. */
    template <bool SMALL>
    DEVICE void keep_step(const thread_group<SMALL> &all, int k, const reflector<T> &down,
                          const reflector<T> &across, const T *u) const
    {
        all.share(0, k + 1 < f.rows ? f.rows : 0,
                  [&](int j) { keep_right(j, k + 1, j > k ? conjugate(u[j]) : T{}); });
        if (!all.rank && k < f.rows) {
            d(k, 0) = down.beta;
            e(k, 0) = across.beta;
            left_tau(k, 0) = down.tau;
            right_tau(k, 0) = conjugate(across.tau);
        }
    }
};

template <typename T>
DEVICE reduction<T> reduction_of(const reduce_task &task, int64_t i, bool present)
{
    reduction<T> o = {
        matrix_of<T>(view_member(&task.f, i), present), matrix_of<T>(view_member(&task.right, i), present),
        matrix_of<T>(view_member(&task.left_tau, i)),   matrix_of<T>(view_member(&task.right_tau, i)),
        matrix_of<real_of<T>>(view_member(&task.d, i)), matrix_of<real_of<T>>(view_member(&task.e, i))};
    o.f.row_step = o.right.row_step = 1;
    return o;
}

/* Turns u[first .. end) into the v of its reflector. The group synchronizes at both ends. */
template <typename T, bool SMALL>
DEVICE reflector<T> make_reflector(const thread_group<SMALL> &all, T *u, int first, int end)
{
    using R = real_of<T>;
    all.sync();
    const T alpha = first < end ? u[first] : from_real<T>(1);
    R tail = 0;
    const squares<R> size = scaled_squares<R>([&](R scale) {
        R own = 0;
        all.share(first + 1, end, [&](int i) { own = add_square(own, u[i] * scale); });
        tail = all.sum(own);
        return add_square(tail, alpha * scale);
    });
    reflector<T> h(alpha * size.scale, tail);
    h.beta = size.unscaled(h.beta);
    all.share(first, end, [&](int i) { u[i] = i > first ? u[i] * size.scale * h.scale : from_real<T>(1); });
    all.sync();
    return h;
}

/* Calls act(j, values) with runs of x[j·step], for j = first, first + stride, ... below `end`. If it returns
 * true, the values are stored. */
template <int RUN, typename T, typename F>
DEVICE void walk(T *x, int step, int first, int end, int stride, F act)
{
    x += int64_t(first) * step;
    step *= stride;
    int j = first;
    const auto take = [&](auto length) {
        T values[length.value];
#pragma unroll
        for (int e = 0; e < length.value; e++)
            values[e] = *stepped(x, step, e);
        if (act(j, values))
#pragma unroll
            for (int e = 0; e < length.value; e++)
                *stepped(x, step, e) = values[e];
        x = stepped(x, step, length.value);
        j += length.value * stride;
    };
#pragma unroll 1
    while (j + (RUN - 1) * stride < end)
        take(constant<RUN>{});
#pragma unroll 1
    while (RUN > 4 && j + 3 * stride < end)
        take(constant<4>{});
#pragma unroll 1
    while (j < end)
        take(constant<1>{});
}

/* The vectors of a tridiagonal reduction. Both triangles of A are kept, so no sum crosses lanes. Each step's
 * A -= v·wᴴ + w·vᴴ waits for the next step's product A·u, and one pass does both. In global memory it waits
 * for more steps, whose passes repeat the arithmetic but write nothing. */
template <typename T, place WHERE>
struct update_and_product {
    static constexpr bool SMALL = WHERE == place::WARP;
    static constexpr int DELAY = WHERE != place::ANY ? 1 : sizeof(T) == 16 ? 2 : 4;

    int n, splits;
    pair_of<T> *pending; /* v and w, for each of DELAY steps */
    T *u, *parts;

    /* The threads that share a row follow from the member alone, since they set the order of its sum. */
    __host__ DEVICE update_and_product(room<T> &space, int side)
        : n(side), splits(side <= 64               ? 1
                          : side <= SAME_BITS_SIDE ? 2
                                                   : 4)
    {
        pending = space.template take<pair_of<T>>(int64_t(2 * DELAY) * n);
        u = space.take(n);
        parts = space.take(int64_t(splits) * n);
    }

    /* The update that is the newest at step k. */
    DEVICE pair_of<T> *newest(int k) const { return pending + k % DELAY * n; }

    /* Brings x, from column j of row i on, up to step k. */
    template <int N>
    DEVICE void update(T (&x)[N], int i, int j, int k) const
    {
#pragma unroll 1
        for (const pair_of<T> *step = pending; step <= newest(k); step += DELAY > 1 ? n : 1) {
            const pair_of<T> row = step[i];
#pragma unroll
            for (int e = 0; e < N; e++) {
                const pair_of<T> col = step[j + e];
                x[e] = add_product(add_product(x[e], -row.at[0], conjugate(col.at[1])), -row.at[1],
                                   conjugate(col.at[0]));
            }
        }
    }

    /* Leaves A·u in the first n parts, for the rows and columns after k. */
    DEVICE void pass(const thread_group<SMALL> &all, const matrix<T> &a, int k) const
    {
        const int skipped = SMALL ? 0 : (k + 1) / WARP_SIZE * WARP_SIZE,
                  rows = SMALL ? n : (n - skipped + WARP_SIZE - 1) / WARP_SIZE * WARP_SIZE;
        const int grain = n <= SAME_BITS_SIDE ? 8 : 16,
                  width = SMALL ? n : ((n - k - 2) / (grain * splits) + 1) * grain;
        all.share(0, SMALL ? n : splits * rows, [&](int item) {
            const int split = SMALL ? 0 : item / WARP_SIZE & (splits - 1), first = k + 1 + split * width;
            const int i =
                SMALL ? item
                      : skipped + (item / WARP_SIZE >> bits_for(splits)) * WARP_SIZE + item % WARP_SIZE;
            if (i <= k || i >= n)
                return;
            T sum = {};
            walk<RUN<T, WHERE>>(a.address(i, 0), a.col_step, first, min(n, first + width), 1,
                                [&](int j, auto &x) {
                                    update(x, i, j, k);
#pragma unroll
                                    for (int e = 0; e < int(sizeof x / sizeof *x); e++)
                                        sum = add_product(sum, x[e], u[j + e]);
                                    return k % DELAY == DELAY - 1;
                                });
            parts[split * n + i] = sum;
        });
        if (SMALL)
            return;
        all.sync();
        all.share(k + 1, splits > 1 ? n : 0, [&](int i) {
            T sum = parts[i];
            for (int split = 1; split < splits; split++)
                sum = sum + parts[split * n + i];
            parts[i] = sum;
        });
    }
};

/* Reduces `a`, which is o.f or a copy of it. */
template <typename T, place WHERE, bool SMALL>
DEVICE void tridiagonalize_member(const thread_group<SMALL> &all, const reduction<T> &o, const matrix<T> &a,
                                  const update_and_product<T, WHERE> &s)
{
    const int n = a.rows, steps = all.longest(n);
    all.share(0, n, [&](int i) { s.pending[i] = {}; });

#pragma unroll 1
    for (int k = 0; k < steps; k++) {
        all.sync();
        all.share(0, k < n ? n : 0, [&](int i) {
            if (i >= k) {
                T x[] = {a(i, k)};
                s.update(x, i, k, k);
                s.u[i] = x[0];
            }
            if (i == k)
                o.d(k, 0) = real_part(s.u[i]);
            o.keep_right(i, k, i >= k ? s.newest(k)[i].at[0] : T{});
        });
        const reflector<T> h = make_reflector(all, s.u, k + 1, n);
        if (!all.rank && k < n) {
            o.e(k, 0) = h.beta;
            o.right_tau(k, 0) = h.tau;
        }
        s.pass(all, a, k);
        T overlap = {};
        all.share(k + 1, n,
                  [&](int i) { overlap = add_product(overlap, conjugate(h.tau * s.parts[i]), s.u[i]); });
        const T correction = h.tau * all.sum(overlap) * real_of<T>(-0.5);
        all.share(k + 1, n, [&](int i) {
            s.newest(k + 1)[i] = {s.u[i], add_product(h.tau * s.parts[i], correction, s.u[i])};
        });
    }
}

/* Applies Hᴴ, with the v in u, to rows `top` on of the columns of m from `left` on. A thread takes a column,
 * or a warp does where columns are long and contiguous. */
template <place WHERE, typename T, bool SMALL>
DEVICE void reflect_columns(const thread_group<SMALL> &all, const matrix<T> &m, int top, int left, const T *u,
                            T tau, bool by_warps)
{
    const auto reflect = [&](int j, int lane, int lanes) {
        const auto each = [&](bool writes, auto act) {
            walk<RUN<T, WHERE>>(m.address(0, j), m.row_step, top + lane, m.rows, lanes, [&](int i, auto &x) {
#pragma unroll
                for (int e = 0; e < int(sizeof x / sizeof *x); e++)
                    act(x[e], u[i + e * lanes]);
                return writes;
            });
        };
        T sum = {};
        each(false, [&](T x, T v) { sum = add_product(sum, conjugate(v), x); });
        const T factor = -(conjugate(tau) * lane_sum(sum, lanes));
        each(true, [&](T &x, T v) { x = add_product(x, v, factor); });
    };
    if (SMALL || !by_warps)
        all.share(left, m.cols, [&](int j) { reflect(j, 0, 1); });
    else
#pragma unroll 1
        for (int j = left + all.rank / WARP_SIZE; j < m.cols; j += all.size / WARP_SIZE)
            reflect(j, lane_in_group(), WARP_SIZE);
    all.sync();
}

/* Reduces o.f in place. `u` has room for a column. */
template <place WHERE, typename T, bool SMALL>
DEVICE void bidiagonalize_member(const thread_group<SMALL> &all, const reduction<T> &o, T *u)
{
    const int n = o.f.rows, steps = all.longest(n);
    all.share(0, n, [&](int i) { o.keep_right(i, 0, T{}); });

#pragma unroll 1
    for (int k = 0; k < steps; k++) {
        all.share(k, n, [&](int i) { u[i] = o.f(i, k); });
        const reflector<T> down = make_reflector(all, u, k, n);
        all.share(k, n, [&](int i) { o.f(i, k) = u[i]; });
        reflect_columns<WHERE>(all, o.f, k, k + 1, u, down.tau, true);

        all.share(k + 1, n, [&](int j) { u[j] = o.f(k, j); });
        const reflector<T> across = make_reflector(all, u, k + 1, n);
        reflect_columns<WHERE>(all, o.f.transposed(), k + 1, k + 1, u, across.tau, false);
        o.keep_step(all, k, down, across, u);
    }
}

/* Replaces the reflectors in m, which start in column `first` and have their ones, by their product. */
template <place WHERE, typename T, bool SMALL>
DEVICE void form_product(const thread_group<SMALL> &all, const matrix<T> &m, const T *tau, int first)
{
#pragma unroll 1
    for (int k = all.longest(m.rows) - 1; k >= first; k--) {
        const T own_tau = k < m.rows ? tau[k - first] : T{};
        reflect_columns<WHERE>(all, m, k, k + 1, m.address(0, k), conjugate(own_tau), false);
        all.share(0, k < m.rows ? m.rows : 0, [&](int i) {
            m(i, k) = i < k ? T{} : add_product(from_real<T>(i == k), -own_tau, m(i, k));
        });
        all.sync();
    }
}
