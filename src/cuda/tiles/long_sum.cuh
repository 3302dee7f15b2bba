/* The rounding error of a plain sum grows with its length, and in proportion to it where the terms are alike.
 * So a long one is formed in short parts, which are added with Kahan's compensation. */
#pragma once

#include "cuda/tuning.cuh"

template <typename T>
struct long_sum {
    T total = {};
    T carry = {}; /* what rounding has kept out of the total, unless that is not finite */

    DEVICE void add(T addend)
    {
        const T due = addend + carry, next = total + due, lost = due - (next - total);
        total = next;
        carry = is_finite(lost) ? lost : T{};
    }
};

/* The long sums of a product_tile, whose own sums are their parts. */
template <typename T, typename Tile>
struct long_tile {
    static constexpr int COUNT = Tile::M * Tile::N * 2;
    /* Three large tiles are too many for the registers. An index that the compiler cannot foresee puts these
     * two in local memory, which is read only once for each part. */
    static constexpr bool IN_MEMORY = COUNT * sizeof(T) > 128;

    long_sum<T> sums[COUNT];

    /* Adds the tile's sums. They become the totals if they were the last parts, and else zeros. */
    DEVICE void take(Tile &tile, bool last)
    {
#pragma unroll
        for (int e = 0; e < COUNT; e++) {
            T &own = tile.sum[e / 2 / Tile::N][e / 2 % Tile::N][e % 2];
            long_sum<T> &sum = sums[IN_MEMORY ? computed_now(e) : e];
            sum.add(own);
            own = last ? sum.total : T{};
        }
    }
};

/* Whether a block reflector's sums are long, and one of their parts ends after `done` of its rows. */
template <typename T>
DEVICE bool ends_reflector_part(int done, int rows)
{
    return rows > PLAIN_REFLECTOR_ROWS<T> && (done >= rows || done % REFLECTOR_PART_ROWS == 0);
}
