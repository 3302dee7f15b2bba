/* Takes the caller's values in and scales them: first by rows, then by columns. */
#include "cuda/direct/strips.cuh"

#include <cfloat>

namespace
{

/* The power of 2 that brings `size` between 1 and 2, or its square between 1 and 4. It is 1 for a size that
 * is not positive. */
template <typename R>
DEVICE R scale_for(R size, bool by_root)
{
    constexpr int MOST = exponents<R>::bias - 1;
    const int power = max(-MOST, min(exponent_of(size), MOST));
    return size > 0 ? power_of_two<R>(-(by_root ? power >> 1 : power)) : 1;
}

template <typename T>
DEVICE T value_in(const matrix<T> &values, const int32_t *next_slots, int32_t slot)
{
    if (slot == NO_SLOT)
        return T{};
    int32_t next = slot < 0 ? ~slot : slot;
    T x = values(next, 0);
    while (next_slots && (next = next_slots[next]) >= 0)
        x = x + values(next, 0);
    return conjugate(x, slot < 0);
}

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void load_rows_kernel(const __grid_constant__ load_task task)
{
    using R = real_of<T>;
    const wave &w = task.wave;
    for_each_strip(w, 1, nullptr, [&](const strip_in &s) {
        const pattern_tables tables = s.tables;
        const matrix<T> values = s.outer_column<T>(task.values, s.owner.system, 0, tables.slot_count);
        const lane_array<T> entries = s.cells<T>(w.entries, s.owner.entry);
        int32_t faults = values.rows ? 0 : FAULT_BAD_SHAPE;
        for (int64_t i = s.first; i < s.end; i += s.step) {
            R size = 0;
            for (int t = tables.by_rows.starts[i], end = tables.by_rows.starts[i + 1]; t < end; t++) {
                T x = values.rows ? value_in(values, tables.next_slots, tables.slots[t]) : T{};
                const int j = tables.by_rows.others[t];
                if (!w.positive)
                    size = fmax(size, larger_part(x) * power_of_two<R>(tables.col_powers[j]));
                else if (j == i) {
                    size = real_part(x);
                    x = w.compares_mirrors ? x : from_real<T>(size);
                }
                faults |= is_finite(x) ? 0 : FAULT_NOT_FINITE;
                entries[tables.by_rows.entries[t]] = x;
            }
            s.rows<R>(w.row_scales)[i] = scale_for(size, w.positive);
        }
        if (faults)
            s.report(faults);
    });
}

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void load_columns_kernel(const __grid_constant__ wave w)
{
    using R = real_of<T>;
    for_each_strip(w, 1, nullptr, [&](const strip_in &s) {
        const line_list cols = s.tables.by_cols;
        const lane_array<T> entries = s.cells<T>(w.entries, s.owner.entry);
        const lane_array<R> row_scales = s.rows<R>(w.row_scales), col_scales = s.rows<R>(w.col_scales);
        for (int64_t j = s.first; j < s.end; j += s.step) {
            const int first = cols.starts[j], end = cols.starts[j + 1];
            R size = 0;
            for (int t = first; t < end && !w.positive; t++)
                size = fmax(size, larger_part(entries[cols.entries[t]]) * row_scales[cols.others[t]]);
            if (!w.positive)
                col_scales[j] = scale_for(size, false);
            const R scale = col_scales[j];
            for (int t = first; t < end; t++) {
                T &x = entries[cols.entries[t]];
                x = x * row_scales[cols.others[t]] * scale;
            }
        }
    });
}

/* The pattern is symmetric, so an entry's mirror has the same place among the columns. */
template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void compare_mirrors_kernel(const __grid_constant__ wave w)
{
    constexpr real_of<T> GAP = MIRROR_GAP * (exponents<T>::wide ? DBL_EPSILON : FLT_EPSILON);
    for_each_strip(w, 1, nullptr, [&](const strip_in &s) {
        const line_list rows = s.tables.by_rows, cols = s.tables.by_cols;
        const lane_array<T> entries = s.cells<T>(w.entries, s.owner.entry);
        bool differs = false;
        for (int64_t i = s.first; i < s.end; i += s.step)
            for (int t = rows.starts[i], end = rows.starts[i + 1]; t < end; t++)
                differs |= larger_part(entries[rows.entries[t]] - conjugate(entries[cols.entries[t]])) > GAP;
        if (differs)
            s.report(FAULT_NOT_HERMITIAN);
    });
}

} // namespace

template <typename T>
sheaf_status direct_kernels<T>::load(sheaf_context *ctx, const load_task &task)
{
    TRY(launch(ctx, load_rows_kernel<T>, strip_shape(task.wave, 1), task));
    TRY(launch(ctx, load_columns_kernel<T>, strip_shape(task.wave, 1), task.wave));
    return task.wave.compares_mirrors
               ? launch(ctx, compare_mirrors_kernel<T>, strip_shape(task.wave, 1), task.wave)
               : SHEAF_OK;
}

template struct direct_kernels<compiled_type>;
