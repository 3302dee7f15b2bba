/* Takes the caller's values in and scales them: first by rows, then by columns. */
#ifndef SHEAF_CPU_DIRECT_LOAD_H
#define SHEAF_CPU_DIRECT_LOAD_H

#include "cpu/direct/strips.h"

enum { MANTISSA_BITS = BY_PRECISION(FLT_MANT_DIG, DBL_MANT_DIG) - 1 };

INLINE vector two_to_the(int power)
{
    return (vector)((int_vector)splat(1) + (lane_int)power * ((lane_int)1 << MANTISSA_BITS));
}

/* The power of 2 that brings `size` between 1 and 2, or its square between 1 and 4. It is 1 for a size that
 * is not positive. */
INLINE vector scale_for(vector size, bool by_root)
{
    const vector most = splat(1 / REAL_MIN),
                 within = maximum(splat(REAL_MIN), choose(GREATER(size, most), most, size));
    const int_vector power =
        (int_vector)(by_root ? square_root(within) : within) & (int_vector)splat(INFINITY);
    return choose(GREATER(size, splat(0)), inverse_power((vector)power), splat(1));
}

INLINE pack value_in(const outer_columns *values, const int32_t *next_slots, int32_t slot)
{
    if (RARELY(slot == NO_SLOT))
        return zeros();
    int32_t next = slot < 0 ? ~slot : slot;
    pack x = gather(values, next);
    while (RARELY(next_slots) && (next = next_slots[next]) >= 0)
        x = plus(x, gather(values, next));
    return IS_COMPLEX && slot < 0 ? conjugate(x) : x;
}

static void load_rows(const load_task *task, const strip_parts *at)
{
    const wave *w = &task->wave;
    const line_list rows = at->tables->by_rows;
    const int32_t *slots = at->tables->slots, *next_slots = at->tables->next_slots;
    const int16_t *powers = at->tables->col_powers;
    real zero[PARTS] = {0};
    const outer_columns values =
        columns_of(&task->values, at->group->system, at->group->systems, 0, at->tables->slot_count, zero);
    const outer_columns later =
        next_columns(&task->values, at->group->system, 0, at->tables->slot_count, zero);
    const cell *later_entries = at->entries + lead_of(rows.starts[at->tables->rows]);
    vector marks = splat(0);
    for (int32_t i = at->first; i < at->end; i++) {
        vector size = splat(0);
        for (int32_t t = rows.starts[i], end = rows.starts[i + 1]; t < end; t++) {
            ask_for_row(&later, t);
            ask_for(later_entries + t);
            pack x = value_in(&values, next_slots, slots[t]);
            if (!w->positive)
                size = maximum(larger_part(x) * two_to_the(powers[rows.others[t]]), size);
            else if (rows.others[t] == i) {
                x.im = w->compares_mirrors ? x.im : splat(0);
                size = x.re;
            }
            marks = mark_not_finite(marks, x);
            put(&at->entries[rows.entries[t]], x);
        }
        ask_for(at->row_scales + i + lead_of(at->tables->rows));
        ask_for(at->col_scales + i + lead_of(at->tables->rows));
        put_real(&at->row_scales[i], scale_for(size, w->positive));
    }
    if (RARELY(marked_lanes(marks) | values.absent)) {
        report_fault(w, at->group, marked_lanes(marks), FAULT_NOT_FINITE);
        report_fault(w, at->group, values.absent, FAULT_BAD_SHAPE);
    }
}

static void run_load_rows(const void *untyped, const share *work)
{
    const load_task *task = untyped;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(&task->wave, s);
        load_rows(task, &at);
    }
}

static void run_load_columns(const void *untyped, const share *work)
{
    const wave *w = &((const load_task *)untyped)->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        const line_list cols = at.tables->by_cols;
        for (int32_t j = at.first; j < at.end; j++) {
            const int32_t first = cols.starts[j], end = cols.starts[j + 1];
            vector size = splat(0);
            for (int32_t t = first; t < end && !w->positive; t++)
                size = maximum(larger_part(get(&at.entries[cols.entries[t]])) *
                                   get_real(&at.row_scales[cols.others[t]]),
                               size);
            if (!w->positive)
                put_real(&at.col_scales[j], scale_for(size, false));
            const vector scale = get_real(&at.col_scales[j]);
            for (int32_t t = first; t < end; t++) {
                cell *x = &at.entries[cols.entries[t]];
                put(x, scaled(scaled(get(x), get_real(&at.row_scales[cols.others[t]])), scale));
            }
        }
    }
}

/* The pattern is symmetric, so an entry's mirror has the same place among the columns. */
static void run_compare_mirrors(const void *untyped, const share *work)
{
    const wave *w = &((const load_task *)untyped)->wave;
    for (int64_t s = work->first; s < work->end; s++) {
        const strip_parts at = strip_of(w, s);
        const line_list rows = at.tables->by_rows, cols = at.tables->by_cols;
        vector gap = splat(0);
        for (int32_t t = rows.starts[at.first]; t < rows.starts[at.end]; t++) {
            const pack own = get(&at.entries[rows.entries[t]]), mirror = get(&at.entries[cols.entries[t]]);
            gap = maximum(larger_part(minus(own, conjugate(mirror))), gap);
        }
        report_fault(w, at.group, mask_bits(GREATER(gap, splat(MIRROR_GAP * REAL_EPSILON))),
                     FAULT_NOT_HERMITIAN);
    }
}

#endif
