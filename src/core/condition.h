/* Incremental condition estimation (Bischof, 1990), which gives least squares its rank. Shared by C and CUDA.
 *
 * For the leading triangle R so far, it keeps a unit vector x whose `size` = ‖xᴴ·R‖ is near R's largest or
 * smallest singular value. A new column (w, gamma) makes it (keep·x·p, add), where alpha = xᴴ·w and p is the
 * sign of alpha·conj(gamma). The best `keep` and `add` are a left singular vector of
 * [size |alpha|; 0 |gamma|]. */
#ifndef SHEAF_CORE_CONDITION_H
#define SHEAF_CORE_CONDITION_H

#include "core/view.h"
#include <math.h>

typedef struct estimate {
    double size, keep, add;
} estimate;

/* `size` is positive. `alpha` and `gamma` are moduli. */
SHARED_INLINE estimate extend_estimate(double size, double alpha, double gamma, bool largest)
{
    const double unit = fmax(size, fmax(alpha, gamma)), f = size / unit, g = alpha / unit, h = gamma / unit;
    /* The matrix times its transpose is [top off; off bottom]. */
    const double top = f * f + g * g, off = g * h, bottom = h * h, half_gap = (top - bottom) / 2;
    const double radius = sqrt(half_gap * half_gap + off * off), most = sqrt((top + bottom) / 2 + radius);
    double c = half_gap >= 0 ? half_gap + radius : off, s = half_gap >= 0 ? off : radius - half_gap;
    const double length = sqrt(c * c + s * s);
    c = length > 0 ? c / length : 1;
    s = length > 0 ? s / length : 0;
    /* The product of the two singular values is the determinant. */
    const estimate large = {most * unit, c, s}, small = {fmin(size, gamma) * (fmax(f, h) / most), -s, c};
    return largest ? large : small;
}

#endif
