/* The balanced copy from which eigenvalues and the SVD start. */
#pragma once

#include "backend/factor.h"
#include "cuda/tiles/group_launch.cuh"

template <typename T>
struct balanced_copy {
    matrix<T> f;
    int power, failure;
};

/* A as F has it. */
template <typename T>
struct prepared_entries {
    using field = exponents<T>;

    matrix<T> a;
    bool hermitian, conjugated;

    DEVICE prepared_entries(const member &m, bool present, bool is_hermitian, bool is_conjugated)
        : a(matrix_of<T>(m, present && !m.skipped && (!is_hermitian || is_square(&m)))),
          hermitian(is_hermitian), conjugated(is_conjugated ^ (a.rows < a.cols))
    {
        a = a.rows < a.cols ? a.transposed() : a;
    }

    DEVICE T operator()(int row, int col) const
    {
        const bool mirrored = hermitian && row < col;
        const T x = conjugate(*(mirrored ? a.address(col, row) : a.address(row, col)), conjugated ^ mirrored);
        return hermitian && row == col ? from_real<T>(real_part(x)) : x;
    }

    /* Given the high_bits of the largest entry. */
    DEVICE balanced_copy<T> copy_in(const matrix<T> &room, unsigned largest) const
    {
        const bool finite = largest < field::infinite;
        return {room.block(0, 0, a.rows, a.cols), finite ? field::bias - int(largest >> field::shift) : 0,
                finite ? 0 : SHEAF_INFO_NOT_FINITE};
    }

    /* Columns `left` to `right` - 1 of one row. */
    DEVICE void write(const balanced_copy<T> &copy, int row, int left, int right) const
    {
        constexpr int RUN = 4; /* loads cannot pass the stores, so they are bundled */
        const two_power<T> balanced(copy.power);
#pragma unroll 1
        for (int first = left; first < right; first += RUN) {
            T values[RUN];
#pragma unroll
            for (int e = 0; e < RUN; e++)
                values[e] = balanced((*this)(row, min(first + e, right - 1)));
            write_row(values, copy.f.block(0, first, copy.f.rows, min(RUN, right - first)), row, 0, false);
        }
    }
};

/* One member of a prepare_task, into the corner of `room`. */
template <typename T, bool SMALL>
DEVICE balanced_copy<T> prepare_member(const thread_group<SMALL> &all, const member &m, bool present,
                                       bool hermitian, bool conjugated, const matrix<T> &room)
{
    const prepared_entries<T> entries(m, present, hermitian, conjugated);
    unsigned largest = 0;
    all.cover(entries.a, [&](int row, int col) {
        if (!hermitian || row >= col)
            largest = max(largest, high_bits(entries(row, col)));
    });
    const balanced_copy<T> copy = entries.copy_in(room, all.largest(largest));
    all.share(0, copy.f.rows, [&](int row) { entries.write(copy, row, 0, copy.f.cols); });
    return copy;
}
