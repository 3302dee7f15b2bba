/* sheaf eig MATRIX... [-o VALUES] [--vectors V] [--range FIRST:END]
 * sheaf svd MATRIX... [-o S] [--u U] [--vh VH] [--full] */
#include "spectra.h"

#include "eig_ranks.h"
#include "files/output.h"
#include "files/systems.h"
#include "job/ranks.h"
#include "process/progress.h"

#include <inttypes.h>
#include <sheaf/eigen.h>
#include <stdlib.h>

/* In multiplications per m·n·min(m, n), roughly. */
enum { WORK_OF_VALUES = 3, WORK_WITH_VECTORS = 10 };

static const index_range everything = {0, OPEN_END};

static bool check_range(const operand *a, index_range range, io_error *error)
{
    const int32_t needed = range.end == OPEN_END ? range.first + 1 : range.end;
    for (const part *each = a->parts; each < a->parts + a->part_count; each++)
        if (each->array.rows < needed)
            return IO_REFUSE(error,
                             "%s: matrix %" PRId64 " has %" PRId64 " eigenvalues, but --range needs %d",
                             each->label, each->first, each->array.rows, needed);
    return true;
}

static bool read_matrices(spectra *all, const options *given, io_error *error)
{
    operand *a = &all->a;
    return matrices_read(a, given, error) && (!given->has_range || check_range(a, given->range, error)) &&
           (!all->is_hermitian || spectra_check_symmetry(a, error)) &&
           operand_make_batch(a, operands_type(a, a), operand_order(a), error);
}

/* The residual needs both U and V. So --full counts only if it changes one that is written. */
static bool needs_full(const operand *a, const options *given)
{
    for (const part *each = a->parts; given->full && each < a->parts + a->part_count; each++)
        if ((given->u && each->array.rows > each->array.cols) ||
            (given->vh && each->array.cols > each->array.rows))
            return true;
    return false;
}

static bool allocate_results(spectra *all, bool full, io_error *error)
{
    if (!result_allocate_range(&all->values, RESULT_VALUES, &all->a, all->range, error))
        return false;
    if (!all->has_vectors)
        return true;
    return result_allocate_range(&all->u, full ? RESULT_FULL_U : RESULT_U, &all->a, all->range, error) &&
           (all->is_hermitian ||
            result_allocate_range(&all->vh, full ? RESULT_FULL_VH : RESULT_VH, &all->a, all->range, error));
}

static void free_results(spectra *all)
{
    result_free(&all->vh);
    result_free(&all->u);
    result_free(&all->values);
}

static sheaf_status decompose_some(sheaf_context *ctx, const void *operands, int64_t first, int64_t end)
{
    const spectra *all = operands;
    const sheaf_batch a = batch_slice(&all->a.batch, first, end),
                      values = batch_slice(&all->values.batch, first, end);
    const sheaf_batch u = all->has_vectors ? batch_slice(&all->u.batch, first, end) : a;
    const sheaf_batch *vectors = all->has_vectors ? &u : NULL;
    int32_t *info = all->info + first;
    if (all->range.first > 0 || all->range.end != OPEN_END)
        return sheaf_eigh_range(ctx, SHEAF_LOWER, &a, all->range.first, all->range.first + values.rows,
                                &values, vectors, info);
    if (all->is_hermitian)
        return sheaf_eigh(ctx, SHEAF_LOWER, &a, &values, vectors, info);
    if (!vectors)
        return sheaf_svd(ctx, SHEAF_THIN, &a, &values, NULL, NULL, info);
    const sheaf_batch vh = batch_slice(&all->vh.batch, first, end);
    return sheaf_svd(ctx, all->u.kind == RESULT_FULL_U ? SHEAF_FULL : SHEAF_THIN, &a, &values, &u, &vh, info);
}

/* The leader takes the runs of small matrices by itself. */
static bool decompose_with_ranks(job *work, const spectra *all)
{
    const double start = clock_seconds();
    for (int64_t first = 0, end = 0; first < all->a.count; first = end) {
        const bool shared = eig_is_shared(work, all, end++);
        while (!shared && end < all->a.count && !eig_is_shared(work, all, end))
            end++;
        if (!(shared ? eig_share(work, all, first)
                     : job_check(work, decompose_some(work->ctx, all, first, end))))
            return false;
        progress_fraction((double)end / (double)all->a.count);
    }
    job_add_time(work, start);
    report_set(work->report, "processes", json_integer(work->team.count));
    return true;
}

static bool decompose(job *work, const spectra *all)
{
    progress_stage("decomposing");
    if (work->world)
        return decompose_with_ranks(work, all);
    return job_run(work, decompose_some, all, &all->a.batch, &all->values.batch,
                   all->has_vectors ? WORK_WITH_VECTORS : WORK_OF_VALUES);
}

/* Fills each member of `to` with the block of `from` that starts at (row, col). */
static void copy_blocks(const result *from, int64_t row, int64_t col, const result *to)
{
    for (int64_t k = 0; k < to->batch.count; k++) {
        const matrix whole = batch_member(&from->batch, k), block = batch_member(&to->batch, k);
        for (int64_t i = 0; i < block.rows; i++)
            for (int64_t j = 0; j < block.cols; j++)
                matrix_set(block, i, j, matrix_entry(whole, row + i, col + j));
    }
}

/* A range that ends with each matrix differs from one to the next, so it is cut from all values. */
static bool decompose_and_cut(job *work, const spectra *kept)
{
    spectra whole = *kept;
    whole.values = whole.u = (result){0};
    whole.range = everything;
    const bool done = allocate_results(&whole, false, &work->error) && decompose(work, &whole);
    if (done && whole.values.values)
        copy_blocks(&whole.values, kept->range.first, 0, &kept->values);
    if (done && whole.u.values)
        copy_blocks(&whole.u, 0, kept->range.first, &kept->u);
    free_results(&whole);
    return done;
}

static bool find_spectra(job *work, spectra *all)
{
    const options *given = work->given;
    if (!read_matrices(all, given, &work->error) ||
        !allocate_results(all, needs_full(&all->a, given), &work->error))
        return false;
    const output outputs[] = {{given->output, &all->values},
                              {all->is_hermitian ? given->vectors : given->u, &all->u},
                              {given->vh, &all->vh}};
    const int output_count = sizeof outputs / sizeof outputs[0];
    for (int i = 0; i < output_count; i++)
        if (!output_check_shapes(outputs[i].path, outputs[i].made, &work->error))
            return false;
    report_batch(work->report, &all->a.batch);
    all->info = io_allocate(all->a.count, sizeof(int32_t), "the list of failures", &work->error);
    const bool is_uneven = given->has_range && all->values.batch.row_counts;
    return all->info && (is_uneven ? decompose_and_cut(work, all) : decompose(work, all)) &&
           eig_dismiss(work) && spectra_check(work, all) &&
           output_write_all(outputs, output_count, &work->error);
}

bool run_spectra(job *work)
{
    if (!ranks_lead(work))
        return eig_serve(work);
    const options *given = work->given;
    spectra all = {.range = given->has_range ? given->range : everything,
                   .is_hermitian = given->command == COMMAND_EIG,
                   .has_vectors = given->vectors || given->u || given->vh,
                   .threads = sheaf_threads(work->ctx)};
    const bool done = find_spectra(work, &all);
    free(all.info);
    free_results(&all);
    operand_free(&all.a);
    return done;
}
