/* The vectors of a wave: their ways in and out, residuals, and what GMRES needs. */
#include "cuda/direct/strips.cuh"

#include <cfloat>

namespace
{

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void exchange_kernel(const __grid_constant__ exchange_task task)
{
    const wave &w = task.wave;
    for_each_strip(w, task.columns, nullptr, [&](const strip_in &s) {
        const lane_array<T> own = s.rows<T>(task.vector, s.column);
        if (task.passage == PASS_PROBE) {
            for (int64_t i = s.first; i < s.end; i += s.step)
                own[i] = from_real<T>(probe_entry(int32_t(i)));
            return;
        }
        const bool inward = task.passage == PASS_IN, by_rows = inward != task.transposed;
        const int32_t *order = by_rows ? s.tables.row_order : s.tables.col_order;
        const auto scales = s.rows<real_of<T>>(by_rows ? w.row_scales : w.col_scales);
        const matrix<T> outer =
            s.outer_column<T>(task.outer, s.owner.member, task.first_column + s.column, s.tables.rows);
        for (int64_t i = s.first; i < s.end; i += s.step)
            if (inward)
                own[i] = outer.rows ? conjugate(outer(order[i], 0) * scales[i], task.conjugated) : T{};
            else if (outer.rows && s.exists())
                outer(order[i], 0) = conjugate(own[i] * scales[i], task.conjugated);
    });
}

template <typename R>
DEVICE R inverse_power(R x)
{
    return power_of_two<R>(-exponent_of(x));
}

/* What a row's residual is divided by. Underflow and overflow must not hide an error, nor make one up. */
template <typename R>
DEVICE R unit_of(R terms)
{
    constexpr bool WIDE = exponents<R>::wide;
    return fmin(terms + R(WIDE ? DBL_MIN : FLT_MIN), R(WIDE ? DBL_MAX : FLT_MAX));
}

template <typename T, bool HAS_FLOORS>
__global__ __launch_bounds__(DIRECT_THREADS) void residual_kernel(const __grid_constant__ residual_task task)
{
    using R = real_of<T>;
    constexpr int NORMS = 9 + HAS_FLOORS; /* those of a lane_error, in its order */
    const wave &w = task.wave;
    for_each_strip(w, task.columns, task.active, [&](const strip_in &s) {
        const line_list rows = task.transposed ? s.tables.by_cols : s.tables.by_rows;
        const lane_array<R> of_equations = s.rows<R>(task.transposed ? w.col_scales : w.row_scales);
        const lane_array<R> of_unknowns = s.rows<R>(task.transposed ? w.row_scales : w.col_scales);
        const lane_array<T> entries = s.cells<T>(w.entries, s.owner.entry), x = s.rows<T>(task.x, s.column);
        const row_floors &floors = task.floors;
        const solution_norms of_x = HAS_FLOORS ? floors.norms[s.number()] : solution_norms{};
        const R tiny = R(fmin(floors.per_row * s.tables.rows, floors.most));
        R most[NORMS] = {};
        for (int64_t i = s.first; i < s.end; i += s.step) {
            const T right = task.b ? s.rows<T>(task.b, s.column)[i] : T{};
            T r = right;
            R sum = 0, plain_sum = 0, terms = larger_part(right);
            for (int t = rows.starts[i], end = rows.starts[i + 1]; t < end; t++) {
                const T a = entries[rows.entries[t]];
                const int j = rows.others[t];
                const T unknown = x[j];
                r = add_product(r, -a, unknown);
                terms = fma(larger_part(a), larger_part(unknown), terms);
                sum += larger_part(a);
                plain_sum = fma(larger_part(a), inverse_power(of_unknowns[j]), plain_sum);
            }
            s.rows<T>(task.residual, s.column)[i] = r;
            const R back = inverse_power(of_equations[i]), own = larger_part(x[i]),
                    wanted = larger_part(right);
            const R reach = HAS_FLOORS ? fmin(plain_sum * R(of_x.plain), sum * R(of_x.scaled)) : 0;
            const R unit = unit_of(terms + R(floors.share) * reach), size = magnitude(r);
            if (HAS_FLOORS && task.units)
                s.rows<R>(task.units, s.column)[i] = unit;
            const R lenient_unit = unit_of(terms > tiny * reach ? terms : terms + reach);
            const R norms[] = {size,
                               sum,
                               own,
                               wanted,
                               size * back,
                               plain_sum * back,
                               own * of_unknowns[i],
                               wanted * back,
                               size / unit,
                               size / lenient_unit};
#pragma unroll
            for (int k = 0; k < NORMS; k++)
                most[k] = larger(most[k], norms[k]);
        }
#pragma unroll
        for (int k = 0; k < NORMS; k++)
            most[k] = s.joined(most[k], [](R a, R b) { return larger(a, b); });
        if (s.is_first())
            task.measures[s.item * w.width + s.lane] = {{most[0], most[1], most[2], most[3]},
                                                        {most[4], most[5], most[6], most[7]},
                                                        most[8],
                                                        most[NORMS - 1]};
    });
}

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void dot_kernel(const __grid_constant__ dot_task task)
{
    for_each_strip(task.wave, task.columns, task.active, [&](const strip_in &s) {
        const lane_array<T> a = s.rows<T>(task.a, s.column), b = s.rows<T>(task.b, s.column);
        T sum{};
        for (int64_t i = s.first; i < s.end; i += s.step) {
            const real_of<T> factor = task.units ? 1 / s.rows<real_of<T>>(task.units, s.column)[i] : 1;
            sum = add_product(sum, conjugate(a[i] * factor), b[i] * factor);
        }
        sum = s.joined(sum, [](T x, T y) { return x + y; });
        sheaf_scalar result = {real_part(sum), 0};
        if constexpr (traits<T>::is_complex)
            result.im = sum.im;
        if (s.is_first())
            task.sums[s.item * task.wave.width + s.lane] = result;
    });
}

/* A term that is left out is −0, which changes no sum's bits. */
template <typename T>
DEVICE T weighted(sheaf_scalar given, T x)
{
    const T weight = make_scalar<T>(given.re, given.im);
    return is_zero(weight) ? make_scalar<T>(-0.0, -0.0) : times_factor(weight, x);
}

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void combine_kernel(const __grid_constant__ combine_task task)
{
    const wave &w = task.wave;
    for_each_strip(w, task.columns, task.active, [&](const strip_in &s) {
        const weight_pair weights = task.weights[s.number()];
        const lane_array<T> a = s.rows<T>(task.a, s.column), b = s.rows<T>(task.b, s.column),
                            sum = s.rows<T>(task.sum, s.column);
        for (int64_t i = s.first; i < s.end; i += s.step)
            sum[i] = weighted(weights.of_a, a[i]) + weighted(weights.of_b, b[i]);
    });
}

} // namespace

template <typename T>
sheaf_status direct_kernels<T>::exchange(sheaf_context *ctx, const exchange_task &task)
{
    return launch(ctx, exchange_kernel<T>, strip_shape(task.wave, task.columns), task);
}

template <typename T>
sheaf_status direct_kernels<T>::residual(sheaf_context *ctx, const residual_task &task)
{
    return launch(ctx, task.floors.norms ? residual_kernel<T, true> : residual_kernel<T, false>,
                  strip_shape(task.wave, task.columns, join_bytes<T>), task);
}

template <typename T>
sheaf_status direct_kernels<T>::dot(sheaf_context *ctx, const dot_task &task)
{
    return launch(ctx, dot_kernel<T>, strip_shape(task.wave, task.columns, join_bytes<T>), task);
}

template <typename T>
sheaf_status direct_kernels<T>::combine(sheaf_context *ctx, const combine_task &task)
{
    return launch(ctx, combine_kernel<T>, strip_shape(task.wave, task.columns), task);
}

template struct direct_kernels<compiled_type>;
