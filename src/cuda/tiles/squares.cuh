/* Sums of squares that neither overflow nor underflow. The plain sum is tried first, and nearly always
 * serves. */
#pragma once

#include "cuda/tiles/matrix.cuh"

/* sum + |x|² */
template <typename T>
DEVICE real_of<T> add_square(real_of<T> sum, T x)
{
    if constexpr (traits<T>::is_complex)
        return fma(x.im, x.im, fma(x.re, x.re, sum));
    else
        return fma(x, x, sum);
}

/* Multiplies by 2^power, for a power that brings some number near 1, or back. */
template <typename T>
struct two_power {
    real_of<T> first, second;

    DEVICE explicit two_power(int power)
        : first(power_of_two<real_of<T>>(power / 2)), second(power_of_two<real_of<T>>(power - power / 2))
    {
    }
    DEVICE T operator()(T x) const { return x * first * second; }
};

template <typename R>
struct squares {
    static constexpr bool wide = exponents<R>::wide;
    /* A sum between these has lost nothing. `lift`, or its inverse, brings any other but 0 between them. */
    static constexpr R least = wide ? 0x1p-900 : 0x1p-100, most = wide ? 0x1p900 : 0x1p124,
                       lift = wide ? 0x1p640 : 0x1p100;

    R sum, scale; /* of the elements times `scale` */

    DEVICE static bool is_safe(R sum) { return sum >= least && sum <= most; }
    DEVICE static R scale_for(R sum) { return sum < least ? lift : sum > most ? 1 / lift : 1; }
    DEVICE R unscaled(R x) const { return x * (scale == 1 ? 1 : scale > 1 ? 1 / lift : lift); }
    DEVICE R root() const { return unscaled(sqrt(sum)); }
};

/* add_up(scale) gives the sum for that scale. All lanes of the warp call it together. */
template <typename R, typename F>
DEVICE squares<R> scaled_squares(F add_up)
{
    squares<R> s = {0, 1};
#pragma unroll 1
    for (bool again = false;; again = true) {
        s.sum = add_up(s.scale);
        if (again || all_lanes(squares<R>::is_safe(s.sum)))
            return s;
        s.scale = squares<R>::scale_for(s.sum);
    }
}
