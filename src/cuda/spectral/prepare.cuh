/* The balanced copy from which eigenvalues and the SVD start. */
#pragma once

#include "backend/factor.h"
#include "cuda/tiles/group_launch.cuh"

template <typename T>
struct balanced_copy {
    matrix<T> f;
    int power, failure;
};

/* One member of a prepare_task, into the corner of `room`. */
template <typename T, bool SMALL>
DEVICE balanced_copy<T> prepare_member(const thread_group<SMALL> &all, const member &m, bool present,
                                       bool hermitian, bool conjugated, const matrix<T> &room)
{
    using field = exponents<T>;
    const matrix<T> given = matrix_of<T>(m, present && !m.skipped && (!hermitian || is_square(&m)));
    const bool wide = given.rows < given.cols;
    const matrix<T> a = wide ? given.transposed() : given, f = room.block(0, 0, a.rows, a.cols);
    const auto element = [&](int row, int col) {
        const bool mirrored = hermitian && row < col;
        const T x =
            conjugate(*(mirrored ? a.address(col, row) : a.address(row, col)), conjugated ^ wide ^ mirrored);
        return hermitian && row == col ? from_real<T>(real_part(x)) : x;
    };

    unsigned largest = 0;
    all.cover(a, [&](int row, int col) {
        if (!hermitian || row >= col)
            largest = max(largest, high_bits(element(row, col)));
    });
    largest = all.largest(largest);
    const bool finite = largest < field::infinite;
    const int power = finite ? field::bias - int(largest >> field::shift) : 0;
    const two_power<T> balanced(power);
    all.share(0, f.rows, [&](int row) {
        constexpr int RUN = 4; /* loads cannot pass the stores, so they are bundled */
#pragma unroll 1
        for (int first = 0; first < f.cols; first += RUN) {
            T values[RUN];
#pragma unroll
            for (int e = 0; e < RUN; e++)
                values[e] = balanced(element(row, min(first + e, f.cols - 1)));
            write_row(values, f.block(0, first, f.rows, RUN), row, 0, false);
        }
    });
    return {f, power, finite ? 0 : SHEAF_INFO_NOT_FINITE};
}
