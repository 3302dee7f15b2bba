/* One system's front in global memory, and the bounds on its pivots. */
#pragma once

#include "cuda/direct/kernels.cuh"

template <typename T>
struct front_in : system_in {
    const int number;
    const front own;
    const int pivots, updates, side;
    const lane_array<T> factors;

    DEVICE front_in(const wave &all, const front_job &job, int own_lane)
        : system_in(all, job.group, own_lane), number(job.last), own(tables.fronts[number]),
          pivots(own.pivots), updates(own.updates), side(pivots + updates),
          factors(cells<T>(all.factors, owner.factor + own.factor))
    {
    }

    /* Entry (i, j), which lies in a pivot's row or column. */
    DEVICE T &factor(int i, int j) const
    {
        return factors[i + (j < pivots ? int64_t(j) * side : int64_t(j + updates) * pivots)];
    }

    DEVICE lane_array<T> entries() const { return cells<T>(w.entries, owner.entry + own.first_entry); }
    DEVICE lane_array<T> update_of(const front &f, void *all) const
    {
        return cells<T>(all, owner.update + f.update);
    }

    /* The row that each of the pivots' rows has been swapped to. */
    DEVICE lane_array<int32_t> destinations() const { return rows<int32_t>(w.swaps) + own.first; }
};

template <typename T>
DEVICE real_of<T> small_pivot()
{
    return real_of<T>(pivot_bounds_for(exponents<T>::wide ? SHEAF_F64 : SHEAF_F32).small);
}

/* For one thread of the system. */
template <typename T>
DEVICE void bound_pivot(const system_in &s, T &pivot)
{
    const real_of<T> size = magnitude(pivot);
    if (size < small_pivot<T>())
        s.count(&tally::small);
    if (size < pivot_bounds_for(s.w.type).tiny) {
        s.count(&tally::replaced);
        pivot = (size ? make_divisor(from_real<T>(size))(pivot) : from_real<T>(1)) * small_pivot<T>();
    }
}
