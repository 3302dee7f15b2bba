/* Arithmetic on the four types. Every multiply-add is an explicit fma in a fixed order, so that kernels of
 * different size classes give the same bits. */
#pragma once

#include "cuda/platform/ptx.cuh"
#include <type_traits>

template <typename R>
struct alignas(2 * sizeof(R)) complex {
    R re, im;
};

template <typename T>
struct traits {
    using real = T;
    static constexpr bool is_complex = false;
};

template <typename R>
struct traits<complex<R>> {
    using real = R;
    static constexpr bool is_complex = true;
};

template <typename T>
using real_of = typename traits<T>::real;

template <typename T>
__host__ DEVICE T make_scalar(double re, double im = 0)
{
    if constexpr (traits<T>::is_complex)
        return {real_of<T>(re), real_of<T>(im)};
    else
        return T(re);
}

/* T in double precision, and in single. */
template <typename T>
using widened = std::conditional_t<traits<T>::is_complex, complex<double>, double>;

template <typename T>
using narrowed = std::conditional_t<traits<T>::is_complex, complex<float>, float>;

/* x in another precision. */
template <typename To, typename From>
DEVICE To converted(From x)
{
    if constexpr (traits<From>::is_complex)
        return make_scalar<To>(x.re, x.im);
    else
        return To(x);
}

template <typename T>
DEVICE T from_real(real_of<T> x)
{
    return T{x};
}

template <typename T>
DEVICE T not_a_number()
{
    return make_scalar<T>(NAN, NAN);
}

template <typename T>
DEVICE real_of<T> real_part(T x)
{
    if constexpr (traits<T>::is_complex)
        return x.re;
    else
        return x;
}

template <typename T>
DEVICE T conjugate(T x, bool wanted = true)
{
    if constexpr (traits<T>::is_complex)
        x.im = wanted ? -x.im : x.im;
    return x;
}

template <typename R>
DEVICE complex<R> operator-(complex<R> x)
{
    return {-x.re, -x.im};
}

template <typename R>
DEVICE complex<R> operator-(complex<R> x, complex<R> y)
{
    return {x.re - y.re, x.im - y.im};
}

template <typename R>
DEVICE complex<R> operator+(complex<R> x, complex<R> y)
{
    return {x.re + y.re, x.im + y.im};
}

template <typename R>
DEVICE complex<R> operator*(complex<R> x, R y)
{
    return {x.re * y, x.im * y};
}

template <typename R>
DEVICE complex<R> operator*(complex<R> x, complex<R> y)
{
    return {fma(x.re, y.re, -(x.im * y.im)), fma(x.re, y.im, x.im * y.re)};
}

/* sum + x·y */
template <typename T>
DEVICE T add_product(T sum, T x, T y)
{
    if constexpr (traits<T>::is_complex)
        return {fma(-x.im, y.im, fma(x.re, y.re, sum.re)), fma(x.im, y.re, fma(x.re, y.im, sum.im))};
    else
        return fma(x, y, sum);
}

/* A caller's factor times x. A real factor keeps x's two parts apart, so a NaN in one stays out of the other.
 */
template <typename T>
DEVICE T times_factor(T factor, T x)
{
    if constexpr (traits<T>::is_complex)
        return factor.im == 0 ? x * factor.re : factor * x;
    else
        return factor * x;
}

/* |re| + |im|, by which LAPACK compares pivots. */
template <typename T>
DEVICE real_of<T> magnitude(T x)
{
    if constexpr (traits<T>::is_complex)
        return fabs(x.re) + fabs(x.im);
    else
        return fabs(x);
}

template <typename T>
DEVICE real_of<T> modulus(T x)
{
    if constexpr (traits<T>::is_complex)
        return hypot(x.re, x.im);
    else
        return fabs(x);
}

/* The leading 32 bits of |x|, which order numbers as integers, with NaN last; and the bits after them. */
DEVICE unsigned high_bits(float x)
{
    return __float_as_uint(x) & 0x7fffffffu;
}

DEVICE unsigned high_bits(double x)
{
    return __double2hiint(x) & 0x7fffffffu;
}

template <typename R>
DEVICE unsigned high_bits(complex<R> x)
{
    return max(high_bits(x.re), high_bits(x.im));
}

/* The larger of `bits` and x's high_bits, both as floats. They order alike, and a float's sign goes for free.
 */
template <typename T>
DEVICE float widen(float bits, T x)
{
    if constexpr (traits<T>::is_complex)
        return widen(widen(bits, x.re), x.im);
    else if constexpr (sizeof(T) == sizeof(double))
        return fmaxf(bits, fabsf(__int_as_float(__double2hiint(x))));
    else
        return fmaxf(bits, fabsf(x));
}

DEVICE unsigned low_bits(float)
{
    return 0;
}

DEVICE unsigned low_bits(double x)
{
    return __double2loint(x);
}

/* The exponent field within high_bits. */
template <typename T>
struct exponents {
    static constexpr bool wide = sizeof(real_of<T>) == 8;
    static constexpr int shift = wide ? 20 : 23, bias = wide ? 1023 : 127;
    static constexpr unsigned infinite = unsigned(2 * bias + 1) << shift;
    /* Between these, a reciprocal is a normal number with room to spare. */
    static constexpr unsigned tiny = 8u << shift, huge = unsigned(2 * bias - 8) << shift;
    /* Brings any other finite number but 0 between them. */
    static constexpr real_of<T> lift = wide ? 0x1p64 : 0x1p32;
};

/* For a result that is a normal number. */
template <typename R>
DEVICE R power_of_two(int power)
{
    const unsigned bits = unsigned(power + exponents<R>::bias) << exponents<R>::shift;
    return exponents<R>::wide ? R(__hiloint2double(bits, 0)) : R(__uint_as_float(bits));
}

/* For any power. */
template <typename T>
DEVICE T times_power_of_two(T x, int power)
{
    if constexpr (traits<T>::is_complex)
        return {ldexp(x.re, power), ldexp(x.im, power)};
    else
        return ldexp(x, power);
}

template <typename T>
DEVICE bool is_finite(T x)
{
    return high_bits(x) < exponents<T>::infinite;
}

template <typename T>
DEVICE bool is_zero(T x)
{
    return magnitude(x) == 0;
}

/* 1/x by Newton's iteration, for an x between `tiny` and `huge`: a division without its special cases. */
DEVICE float reciprocal(float x)
{
    const float guess = approximate_reciprocal(x);
    return fma(guess, fma(-x, guess, 1.0f), guess);
}

DEVICE double reciprocal(double x)
{
    double guess = approximate_reciprocal(x);
    const double error = fma(-x, guess, 1.0);
    guess = fma(guess, fma(error, error, error), guess);
    return fma(guess, fma(-x, guess, 1.0), guess);
}

template <typename R>
DEVICE complex<R> reciprocal(complex<R> x)
{
    using field = exponents<R>;
    const R to_one = power_of_two<R>(field::bias - int(high_bits(x) >> field::shift));
    x = x * to_one;
    return conjugate(x) * reciprocal(fma(x.re, x.re, x.im * x.im)) * to_one;
}

template <typename T>
DEVICE real_of<T> scale_for_reciprocal(T x)
{
    using field = exponents<T>;
    const unsigned bits = high_bits(x);
    return bits < field::tiny ? field::lift : bits >= field::huge ? 1 / field::lift : 1;
}

/* Division by any number, subnormal ones too, as two products. */
template <typename T>
struct divisor {
    T inverse;
    real_of<T> scale;

    DEVICE T operator()(T x) const { return x * scale * inverse; }
};

template <typename T>
DEVICE divisor<T> make_divisor(T x)
{
    const real_of<T> scale = scale_for_reciprocal(x);
    return {reciprocal(x * scale), scale};
}

/* x/|x| for an x that is finite and not 0. */
template <typename T>
DEVICE T sign_of(T x)
{
    if constexpr (traits<T>::is_complex) {
        x = x * scale_for_reciprocal(x);
        const real_of<T> size = modulus(x);
        return {x.re / size, x.im / size};
    } else
        return copysign(T(1), x);
}

DEVICE double inverse_root(double x)
{
    return rsqrt(x);
}

DEVICE float inverse_root(float x)
{
    const float guess = rsqrtf(x);
    return fma(0.5f * guess, fma(-(x * guess), guess, 1.0f), guess);
}

template <typename R>
DEVICE complex<R> computed_now(complex<R> x)
{
    return {computed_now(x.re), computed_now(x.im)};
}
