/* A reflector as the kernels on dealt matrices apply it: Hᴴ = I - gain·u·uᴴ, for u = (lead, x). It makes
 * (alpha, x) into (-norm, 0). */
#pragma once

#include "cuda/tiles/roots.cuh"

template <typename T>
struct unscaled_reflector {
    using R = real_of<T>;

    T lead, gain;
    R norm; /* with the sign of Re(alpha) */

    /* `sum` is |alpha|² + ‖x‖², and must be safe unless the reflector is `idle`, which makes H = I. */
    DEVICE static unscaled_reflector of(T alpha, R sum, bool idle)
    {
        const R inverse = plain_inverse_root(sum), guess = sum * inverse;
        const R norm = copysign(fma(fma(-guess, guess, sum), inverse / 2, guess), real_part(alpha));
        const T lead = alpha + from_real<T>(norm), gain = computed_now(reciprocal(lead * norm));
        return {idle ? T{} : lead, idle ? T{} : gain, idle ? -real_part(alpha) : norm};
    }
};
