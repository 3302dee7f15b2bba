/* Growth in an elimination, beside the column or the row of A where it happens. See steps/doubt.h. */
#ifndef SHEAF_STEPS_GROWTH_H
#define SHEAF_STEPS_GROWTH_H

#include "steps/factored.h"

/* Whether column k of A lies wholly under `least`. It starts at the diagonal, where it mostly ends. */
STEP bool column_is_under(const member *a, int32_t k, double least)
{
    const grid entries = grid_of(a);
    ROLLED
    for (int32_t count = 0, i = k; count < a->rows; count++, i = i + 1 < a->rows ? i + 1 : 0)
        if (wide_size(grid_at(&entries, i, k)) >= least)
            return false;
    return true;
}

/* Whether row p of the square A has outgrown itself, if an entry of this size has been eliminated from it. */
STEP bool row_has_grown(const member *a, int32_t p, double eliminated)
{
    member turned = *a;
    turned.row_step = a->col_step;
    turned.col_step = a->row_step;
    return column_is_under(&turned, p, eliminated / (1 << swamping_bits(IS_DOUBLE)));
}

STEP bool has_sunk(double pivot, double eliminated)
{
    return eliminated / (double)((int64_t)1 << sinking_bits(IS_DOUBLE)) > pivot;
}

typedef struct pivot_survey {
    double most; /* a bound on all that was eliminated */
    bool rising; /* whether a pivot is far above an earlier one */
} pivot_survey;

/* It leaves the pivots' sizes in s->sizes. */
STEP pivot_survey survey_pivots(const factored_system *s)
{
    FOR_THREADS (k, 0, s->order, s->threads)
        s->sizes[k] = wide_size(grid_at(&s->upper, k, k));
    barrier(s->threads);
    pivot_survey survey = {0, false};
    double least = s->sizes[0];
    for (int32_t k = 0; k < s->order; k++) {
        survey.rising |= s->sizes[k] / (1 << widening_bits(IS_DOUBLE)) > least;
        survey.most = larger_of(s->sizes[k], survey.most);
        least = s->sizes[k] < least ? s->sizes[k] : least;
    }
    survey.most *= WIDE_PARTS; /* by |re| + |im|, a complex multiplier can reach 2 */
    return survey;
}

/* Whether one of this thread's rows may stand out. That needs neither L nor the rows' order. */
STEP bool has_suspect_row(const factored_system *s, const member *a, pivot_survey survey)
{
    bool found = survey.rising;
    FOR_THREADS (k, 0, s->order, s->threads)
        found |= has_sunk(s->sizes[k], survey.most) || row_has_grown(a, k, survey.most);
    return found;
}

/* Whether one does. Step j eliminates lᵢⱼ·uⱼⱼ from row i. */
STEP bool has_outstanding_row(const factored_system *s, const member *a, pivot_survey survey)
{
    bool found = false;
    FOR_THREADS (i, 0, s->order, s->threads) {
        found |= survey.rising && s->rows[i] != i;
        if (!has_sunk(s->sizes[i], survey.most) && !row_has_grown(a, s->rows[i], survey.most))
            continue;
        double largest = s->sizes[i];
        for (int32_t j = 0; j < i; j++)
            largest = larger_of(wide_size(grid_at(&s->lower, i, j)) * s->sizes[j], largest);
        found |= has_sunk(s->sizes[i], largest) || row_has_grown(a, s->rows[i], largest);
    }
    return found;
}

#endif
