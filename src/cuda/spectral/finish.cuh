/* The last step of eigenvalues and the SVD: order, signs, scale and rank. A thread finds one value's place,
 * a few find its vector's sign, and then the group copies the vectors out. */
#pragma once

#include "cuda/tiles/group_launch.cuh"

/* Where a column of the result comes from. */
template <typename T>
struct origin {
    T sign;
    real_of<T> value; /* as the iteration left it */
    int column, leading_row;
};

template <typename T>
__host__ DEVICE origin<T> *lay_out(room<T> &space, int64_t n, real_of<T> **keys)
{
    origin<T> *origins = space.template take<origin<T>>(n * (sizeof(origin<T>) / sizeof(T)));
    *keys = space.template take<real_of<T>>(n);
    return origins;
}

/* Completes the n origins. The lanes of a column read whole sectors of it. */
template <typename T, bool SMALL>
DEVICE void find_signs(const thread_group<SMALL> &all, const matrix<T> &vectors, origin<T> *origins, int n)
{
    using R = real_of<T>;
    const int bits = all.size >= WARP_SIZE ? 2 : all.size >= 16, lanes = 1 << bits,
              lane = all.rank & (lanes - 1);
    const int longest = all.longest(vectors.rows ? n : 0);
#pragma unroll 1
    for (int first = 0; first < longest; first += all.size >> bits) {
        const int place = first + (all.rank >> bits), j = place < n ? origins[place].column : vectors.cols;
        const int rows = j < vectors.cols ? vectors.rows : 0;
        R largest = 0;
#pragma unroll 8
        for (int i = lane; i < rows; i += lanes)
            largest = max(largest, modulus(vectors(i, j)));
        largest = join_lanes(largest, 1, lanes, [](R a, R b) { return max(a, b); }) * R(sqrt(LEADING_SHARE));
        int leading = rows - 1;
#pragma unroll 8
        for (int i = lane; i < rows; i += lanes)
            leading = modulus(vectors(i, j)) >= largest ? min(leading, i) : leading;
        leading = join_lanes(leading, 1, lanes, [](int a, int b) { return min(a, b); });
        if (rows && !lane) {
            origins[place].sign = conjugate(sign_of(vectors(leading, j)));
            origins[place].leading_row = leading;
        }
    }
    all.sync();
}

template <typename T, bool SMALL>
struct outcome {
    const spectrum_task &task;
    const thread_group<SMALL> &all;
    const origin<T> *origins;
    two_power<real_of<T>> unscaled;
    int n, rank, failure;
    int share, shares; /* groups divide the vectors' rows */

    DEVICE real_of<T> value(int j) const
    {
        return unscaled(task.hermitian ? origins[j].value : fabs(origins[j].value));
    }

    /* Writes the vectors of one of A's sides, which has `side` rows. */
    DEVICE void write(matrix<T> to, const matrix<T> &from, int side, bool is_long, bool is_right) const
    {
        const int height = (min(side, to.rows) + shares - 1) / shares,
                  top = min(share * height, min(side, to.rows));
        to = to.block(top, 0, min(height, side - top), task.ranks ? to.cols : task.full ? side : n);
        const auto element = [&](int i, int j) {
            i += top;
            if (failure || (task.ranks && j >= rank) || i >= from.rows || j >= from.cols)
                return failure ? not_a_number<T>() : T{};
            if (j >= n)
                return from(i, j);
            const origin<T> &o = origins[j];
            T x = from(i, o.column) * (is_long && o.value < 0 ? -o.sign : o.sign);
            if (traits<T>::is_complex && !is_long && i == o.leading_row)
                x = from_real<T>(real_part(x));
            return is_right && task.inverts ? x * (1 / value(j)) : x;
        };
        const bool down = to.has_contiguous_columns();
        const matrix<T> lines = down ? to : to.transposed();
        all.share(0, lines.rows, [&](int place) {
            constexpr int RUN =
                SMALL || sizeof(T) == 16 ? 4 : 8; /* loads cannot pass the stores, so they are bundled */
#pragma unroll 1
            for (int first = 0; first < lines.cols; first += RUN) {
                T values[RUN];
#pragma unroll
                for (int e = 0; e < RUN; e++) {
                    const int line = min(first + e, lines.cols - 1);
                    /* Adding zero drops a zero's sign, which depends on the kernels that the vector has met.
                     */
                    values[e] = conjugate(element(down ? place : line, down ? line : place),
                                          is_right && task.right.conjugated) +
                                T{};
                }
                write_row(values, lines.block(0, first, lines.rows, RUN), place, 0, false);
            }
        });
    }
};

/* Member i of a finish_task, whose A is `a`. `d` is empty unless the member is `wanted`. */
template <typename T, bool SMALL, typename F>
DEVICE void finish_member(const thread_group<SMALL> &all, room<T> space, const spectrum_task &task, int64_t i,
                          const member &a, bool wanted, const matrix<real_of<T>> &d,
                          const matrix<T> &short_vectors, F long_vectors, int power, int failure,
                          int share = 0, int shares = 1)
{
    using R = real_of<T>;
    const int n = min(min(a.rows, a.cols), d.rows);
    R *keys = nullptr;
    origin<T> *origins = lay_out(space, n, &keys);

    if (!SMALL && shares > 1) /* the first share may have stored it meanwhile */
        failure = all.join(failure, [](int a, int b) { return a ? a : b; });
    R largest = 0;
    all.share(0, failure ? 0 : n, [&](int j) {
        keys[j] = task.hermitian ? d.data[j] : -fabs(d.data[j]);
        largest = max(largest, is_finite(keys[j]) ? fabs(keys[j]) : R(INFINITY));
    });
    largest = all.largest(largest);
    const two_power<R> unscaled(-power);
    failure = failure || is_finite(unscaled(largest)) ? failure : SHEAF_INFO_NOT_FINITE;
    const double threshold = task.ranks ? rank_threshold(&task, i, max(a.rows, a.cols), largest, power) : 0;
    failure = failure || threshold >= 0 ? failure : SHEAF_INFO_NOT_FINITE;
    int rank = 0;
    all.share(0, failure ? 0 : n, [&](int j) {
        int place = 0;
#pragma unroll 4
        for (int other = 0; other < n; other++)
            place += keys[other] < keys[j] || (keys[other] == keys[j] && other < j);
        origins[place] = {T{}, d.data[j], j, 0};
        rank += -keys[j] > threshold;
    });
    rank = all.sum(rank);
    outcome<T, SMALL> result = {task,    all,   origins, unscaled, n, failure ? 0 : kept_rank(&task, i, rank),
                                failure, share, shares};
    find_signs(all, short_vectors, origins, failure ? 0 : n);
    if (task.inverts && result.rank && !is_finite(1 / result.value(result.rank - 1)))
        result.failure = SHEAF_INFO_NOT_FINITE;
    if (!wanted)
        return;

    const matrix<R> values = matrix_of<R>(view_member(&task.values, i));
    all.share(0, share ? 0 : min(column_length(values), task.ranks ? REST : n), [&](int j) {
        values(j, 0) = result.failure ? R(NAN) : task.ranks && j >= result.rank ? 0 : result.value(j) + 0;
    });
#pragma unroll 1
    for (int is_right = 0; is_right < 2; is_right++) {
        const bool is_long = is_right == (a.rows < a.cols);
        result.write(matrix_of<T>(view_member(is_right ? &task.right : &task.left, i)),
                     is_long ? long_vectors() : short_vectors, is_right ? a.cols : a.rows, is_long, is_right);
    }
    if (!all.rank && !share) {
        task.info[i] = result.failure;
        if (task.ranks)
            task.ranks[i] = result.failure ? 0 : result.rank;
    }
}
