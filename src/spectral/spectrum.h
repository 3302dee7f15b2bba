/* The driver that eigenvalues and the SVD share. */
#ifndef SHEAF_SPECTRAL_SPECTRUM_H
#define SHEAF_SPECTRAL_SPECTRUM_H

#include "backend/spectral.h"
#include "call/runs.h"

sheaf_status find_spectrum(sheaf_context *ctx, spectrum_task task);
/* The same with another budget than spectrum_budget, unless it is 0. That grows to hold a member as large as
 * the bounds, so a few members whose sizes lie on the device cause no wait. */
sheaf_status find_spectrum_within(sheaf_context *ctx, spectrum_task task, int64_t budget);

/* The task for the members of a run. */
spectrum_task spectrum_of_run(spectrum_task task, const run *r);

/* What these calls may take for copies of A: twice its size, so that few large members need no second run. */
int64_t spectrum_budget(const sheaf_context *ctx, const view *a);

/* The operand that stands for vectors that are not wanted. */
static inline view no_vectors(const view *a)
{
    return view_packed(a->type, NULL, 0, 0, a->count);
}

/* An integer per member. It takes an element of the run's type, which keeps the later slots aligned. */
static inline int32_t *take_counts(run *r)
{
    return (int32_t *)take_slots(r, view_packed(r->a.type, NULL, 1, 1, r->count)).values;
}

#endif
