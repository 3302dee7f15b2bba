#include "checks/accuracy.h"
#include "process/progress.h"
#include "spectra.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct entry_text {
    char text[112];
} entry_text;

/* "(ROW, COLUMN) is VALUE", with enough digits to show more than rounding. */
static entry_text describe_entry(matrix a, int64_t row, int64_t col)
{
    const sheaf_scalar value = matrix_entry(a, row, col);
    const int digits = type_is_single(a.type) ? FLT_DIG + 1 : DBL_DIG;
    char imaginary[32] = "";
    if (type_is_complex(a.type))
        (void)snprintf(imaginary, sizeof imaginary, "%+.*gi", digits, value.im);
    entry_text entry;
    (void)snprintf(entry.text, sizeof entry.text, "(%" PRId64 ", %" PRId64 ") is %.*g%s", row + 1, col + 1,
                   digits, value.re, imaginary);
    return entry;
}

bool spectra_check_symmetry(const operand *a, io_error *error)
{
    for (const part *each = a->parts; each < a->parts + a->part_count; each++) {
        const sheaf_batch stack = array_batch(&each->array);
        for (int64_t i = 0; i < stack.count; i++) {
            const matrix member = batch_member(&stack, i);
            int64_t low = 0, high = 0;
            if (find_worst_asymmetry(member, &high, &low))
                return IO_REFUSE(
                    error, "%s: matrix %" PRId64 " is not %s: at worst, entry %s, but %s", each->label,
                    each->first + i, type_is_complex(member.type) ? "Hermitian" : "symmetric",
                    describe_entry(member, high, low).text,
                    low == high ? "the diagonal must be real" : describe_entry(member, low, high).text);
        }
    }
    return true;
}

/* The library reads one triangle of a Hermitian matrix, and cannot see a fault in the other. */
static void mark_failures(const spectra *all)
{
    const result *const results[] = {&all->values, &all->u, &all->vh};
#pragma omp parallel for num_threads(all->threads) schedule(guided)
    for (int64_t i = 0; i < all->a.count; i++) {
        for (size_t r = 0; all->info[i] == 0 && r < sizeof results / sizeof results[0]; r++)
            if (results[r]->values && !matrix_is_finite(batch_member(&results[r]->batch, i)))
                all->info[i] = SHEAF_INFO_NOT_FINITE;
        if (!matrix_is_finite(batch_member(&all->a.batch, i)))
            all->info[i] = A_NOT_FINITE;
    }
}

static void fail_matrix(job *work, const spectra *all, int64_t index, const char *reason)
{
    report_failure(work->report, index, operand_part(&all->a, index)->label, reason);
    const result *const results[] = {&all->values, &all->u, &all->vh};
    for (size_t r = 0; r < sizeof results / sizeof results[0]; r++)
        if (results[r]->values)
            matrix_fill_nan(batch_member(&results[r]->batch, index));
}

/* image = U·diag(values) */
static void scale_columns(matrix u, matrix values, matrix image)
{
    for (int64_t i = 0; i < image.rows; i++)
        for (int64_t j = 0; j < image.cols; j++) {
            const sheaf_scalar entry = matrix_entry(u, i, j);
            const double value = matrix_entry(values, j, 0).re;
            matrix_set(image, i, j, (sheaf_scalar){value * entry.re, value * entry.im});
        }
}

static void take_adjoint(matrix vh, matrix v)
{
    for (int64_t i = 0; i < v.rows; i++)
        for (int64_t j = 0; j < v.cols; j++) {
            const sheaf_scalar entry = matrix_entry(vh, j, i);
            matrix_set(v, i, j, (sheaf_scalar){entry.re, -entry.im});
        }
}

/* Each right vector v solves the system A·v = value·u, and this is their backward error. */
static double *measure_residuals(const spectra *all, io_error *error)
{
    result images = {0}, v = {0};
    double *errors = NULL;
    if (result_allocate_range(&images, RESULT_U, &all->a, all->range, error) &&
        (all->is_hermitian || result_allocate_range(&v, RESULT_V, &all->a, all->range, error))) {
#pragma omp parallel for num_threads(all->threads) schedule(guided)
        for (int64_t i = 0; i < all->a.count; i++) {
            scale_columns(batch_member(&all->u.batch, i), batch_member(&all->values.batch, i),
                          batch_member(&images.batch, i));
            if (!all->is_hermitian)
                take_adjoint(batch_member(&all->vh.batch, i), batch_member(&v.batch, i));
        }
        errors = measure_errors(BACKWARD_ERROR, &all->a.batch, all->is_hermitian ? &all->u.batch : &v.batch,
                                &images.batch, all->threads, all->info, error);
    }
    result_free(&v);
    result_free(&images);
    return errors;
}

bool spectra_check(job *work, const spectra *all)
{
    progress_stage("checking");
    mark_failures(all);
    double *errors = all->has_vectors ? measure_residuals(all, &work->error) : NULL;
    if (all->has_vectors && !errors)
        return false;

    worst_error worst = {-1, -1};
    char reason[REASON_BYTES];
    for (int64_t i = 0; i < all->a.count; i++) {
        const matrix a = batch_member(&all->a.batch, i);
        const double residual = errors ? errors[i] : -1, usual = error_limit(a);
        const double limit = residual > usual ? usual * coarseness(a) : usual;
        if (all->info[i] != 0)
            fail_matrix(work, all, i, explain_failure(all->info[i]));
        else if (residual > limit)
            fail_matrix(
                work, all, i,
                explain_inaccuracy("residual", residual, limit, batch_member(&all->values.batch, i), reason));
        else if (residual > worst.value)
            worst = (worst_error){residual, i};
    }
    report_worst(work->report, "residual", worst.value, worst.index);
    free(errors);
    return true;
}
