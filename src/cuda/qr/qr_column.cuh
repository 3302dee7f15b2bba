/* Householder QR with a column, or 32 rows of one, in each lane's registers. The reflector's column passes
 * through shared memory, and each lane takes its own product with it, so no sum crosses a group's lanes. Each
 * step moves the rows up one register, which keeps the loop rolled.
 *
 * Nothing is scaled here. A matrix that would need it is left as it was, for householder.cuh to factor. */
#pragma once

#include "backend/qr.h"
#include "backend/shapes.h"
#include "cuda/qr/householder.cuh"

template <typename T>
struct qr_operands {
    matrix<T> a, tau;

    DEVICE qr_operands(const geqrf_task &task, int64_t i, bool present = true)
    {
        const members_at<2> at(i, task.a, task.tau);
        tau = matrix_of<T>(at.of[1]);
        a = matrix_of<T>(at.of[0],
                         present && !at.of[0].skipped && column_length(tau) >= side_of(&at.of[0], SHORTER));
    }
    DEVICE int steps() const { return min(a.rows, a.cols); }
};

template <typename T, int N>
struct qr_column {
    using R = real_of<T>;

    T rows[N];
    T scale = from_real<T>(1), tau = {}; /* of this column's reflector, whose rows are scaled as they leave */
    bool needs_scaling = false;

    DEVICE void check_range()
    {
        using field = exponents<T>;
        constexpr unsigned LEAST = unsigned(field::bias - (field::wide ? 400 : 45)) << field::shift,
                           MOST = unsigned(field::bias + (field::wide ? 400 : 54)) << field::shift;
        unsigned largest = 0;
#pragma unroll
        for (const T &x : rows)
            largest = max(largest, high_bits(x));
        needs_scaling = largest > MOST || (largest && largest < LEAST);
    }

    /* lineᴴ·rows, over FIRST <= i < END. */
    template <int FIRST, int END>
    DEVICE T product(const T *line) const
    {
        T sums[2] = {};
        read_line<N>(line, FIRST, END,
                     [&](int i, T x) { sums[i % 2] = add_product(sums[i % 2], conjugate(x), rows[i]); });
        return sums[0] + sums[1];
    }

    /* A reflector whose squares are lost needs scaling, unless they were all zero. */
    DEVICE void check_reflector(T alpha, R tail, const T *line, int length)
    {
        if (add_square(tail, alpha) >= squares<R>::least)
            return;
        needs_scaling |= !is_zero(alpha);
#pragma unroll 1
        for (int i = 0; i < length; i++)
            needs_scaling |= !is_zero(line[i]);
    }

    /* Step k for column j, given its row k in `head` and its product with the reflector's column below that
     * row. Makes `head` final, and returns the multiple of that column to add to this one. */
    DEVICE T settle(T &head, T product, const reflector<T> &h, int j, int k)
    {
        const T loss = j > k ? conjugate(h.tau) * add_product(head, conjugate(h.scale), product) : T{};
        head = j == k ? from_real<T>(h.beta) : add_product(T{} - loss, head, scale);
        if (j == k) {
            scale = h.scale;
            tau = h.tau;
        }
        return -(h.scale * loss);
    }

    /* Adding zero drops the sign of a zero, which depends on how far the matrix was padded. */
    DEVICE T finished(int i) const
    {
        return add_product(T{}, rows[i], scale);
    }
};
