/* Roots without the special cases. */
#pragma once

#include "cuda/tiles/scalar.cuh"

/* 1/√x for a normal x. It has no branch, so the compiler overlaps it with other work. */
template <typename R>
DEVICE R plain_inverse_root(R x)
{
    if constexpr (!exponents<R>::wide)
        return inverse_root(x);
    const double guess = approximate_inverse_root(x), error = fma(-(x * guess), guess, 1.0);
    return R(fma(guess * error, fma(error, 0.375, 0.5), guess));
}
