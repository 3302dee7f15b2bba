/* Eigenvalues and the SVD in steps: reduce a balanced copy F to two diagonals, form the reduction's unitary
 * factors, iterate on the diagonals while rotating those factors, and sort. A wide matrix goes as its
 * adjoint, and a tall one as the R of its QR factorization. Where a back end divides and conquers instead,
 * the tridiagonal's vectors go straight to the result, and the reduction's reflectors are applied there. */
#include "spectral/spectrum.h"
#include "blas/blas.h"
#include "qr/qr.h"

/* For the drivers and kernels that these steps call. */
enum { NESTED_BUDGET = 8 << 20 };

typedef struct spectrum_job {
    spectrum_task task;
    const spectral_table *table;
    bool divides, isolates;
} spectrum_job;

static bool wants_vectors(const spectrum_task *task)
{
    return (task->left.rows && task->left.cols) || (task->right.rows && task->right.cols);
}

/* In a ragged batch the square ones go through QR too, so that their bits do not depend on the bounds. */
static bool needs_qr(const spectrum_task *task)
{
    return !task->hermitian && (task->a.rows != task->a.cols || view_is_ragged(&task->a));
}

static bool suits_jacobi(const spectral_table *table, const view *a)
{
    return table->jacobi && !view_is_ragged(a) && a->rows == a->cols && a->rows <= table->jacobi_side;
}

static int32_t tree_elements(const spectrum_job *job, int64_t rows)
{
    const bool needed = job->divides && wants_vectors(&job->task);
    return needed ? (int32_t)(job->table->tree_bytes(rows) / job->task.a.element_size) : 0;
}

/* A thread per row passes over a square matrix many times, which goes faster where its columns start on the
 * device's cache lines. Returns the elements of a line, or 1 for columns too short to be worth the room. */
static int32_t line_for(const spectrum_job *job, int64_t rows)
{
    const int32_t line = job->table->line_bytes / job->task.a.element_size;
    return line && rows > 4 * (int64_t)line ? line : 1;
}

static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    const spectrum_task *task = &((const spectrum_job *)job)->task;
    const int64_t longer = max64(rows, cols), shorter = min64(rows, cols), line = line_for(job, shorter);
    const int64_t square = divide_up(shorter, line) * line * shorter + line - 1;
    int64_t elements = square + 5 * shorter + 4 + tree_elements(job, shorter);
    if (needs_qr(task))
        elements += longer * shorter + (wants_vectors(task) ? longer * (task->full ? longer : shorter) : 0);
    const int64_t more_squares = ((const spectrum_job *)job)->isolates ? 3 : 1;
    return elements + (wants_vectors(task) && !task->hermitian ? more_squares * square : 0);
}

/* One side of the matrices in the workspace: its bound and, in a ragged batch, each member's. */
typedef struct side {
    int32_t bound, *counts;
    int32_t line; /* for square matrices */
} side;

static view take_matrices(run *r, sheaf_type type, side rows, side cols)
{
    view model = view_packed(type, NULL, rows.bound, cols.bound, r->count);
    model.sizes = (size_arrays){rows.counts, cols.counts, NULL};
    return take_slots(r, model);
}

static view take_squares(run *r, side n)
{
    r->memory += -(uintptr_t)r->memory % ((size_t)n.line * r->a.element_size);
    const side padded = {.bound = (int32_t)divide_up(n.bound, n.line) * n.line, .counts = n.counts};
    view squares = take_matrices(r, r->a.type, padded, n);
    squares.rows = squares.whole_rows = n.bound;
    return squares;
}

static sheaf_status form_in_place(sheaf_context *ctx, view v, view tau)
{
    return v.rows ? blocked_reflect(ctx, (reflect_task){.v = v, .tau = tau, .c = v, .goal = FORM_Q}, NULL)
                  : SHEAF_OK;
}

/* The reduction of the square F, whose d and factors will become the values and vectors. */
static reduce_task take_reduction(run *r, view f, side n, finish_task *end)
{
    const bool hermitian = end->task.hermitian, vectors = wants_vectors(&end->task);
    const side one = {.bound = 1}, most = {.bound = n.bound};
    reduce_task reduce = {.f = f};
    reduce.right = !vectors ? no_vectors(&f) : hermitian ? f : take_squares(r, n);
    reduce.left_tau = take_matrices(r, f.type, most, one);
    reduce.right_tau = take_matrices(r, f.type, most, one);
    reduce.d = end->d = take_matrices(r, real_type(f.type), n, one);
    reduce.e = take_matrices(r, real_type(f.type), n, one);
    end->long_vectors = vectors && !hermitian ? f : no_vectors(&f);
    end->short_vectors = reduce.right;
    return reduce;
}

static sheaf_status divide(sheaf_context *ctx, run r, view f, side n, view tree, finish_task *end)
{
    const spectral_table *table = ctx->backend->spectral;
    const reduce_task reduce = take_reduction(&r, f, n, end);
    const view vectors = end->short_vectors = end->task.right;
    TRY(table->tridiagonalize(ctx, &reduce));
    TRY(table->divide(
        ctx, &(divide_task){
                 .d = reduce.d, .e = reduce.e, .vectors = vectors, .tree = tree, .info = end->task.info}));
    const reflect_task back = {.v = view_block(f, 1, 1, REST, REST),
                               .tau = reduce.right_tau,
                               .c = view_block(vectors, 1, 0, REST, REST),
                               .goal = APPLY_Q};
    return reduce.right.rows ? blocked_reflect(ctx, back, NULL) : SHEAF_OK;
}

/* X = X·(3·I - Xᴴ·X)/2 squares X's distance from the nearest unitary matrix (Newton and Schulz). It is done
 * twice. */
static sheaf_status make_unitary(sheaf_context *ctx, view x, view spare, view gram)
{
    for (int step = 0; step < 2; step++) {
        const view from = step ? spare : x, to = step ? x : spare;
        TRY(set_whole(ctx, gram, gram, ONE));
        TRY(ctx->backend->blas->gemm(
            ctx, &(gemm_task){
                     .a = view_adjoint(from), .b = from, .c = gram, .alpha = {-0.5, 0}, .beta = {1.5, 0}}));
        TRY(multiply_views(ctx, from, gram, to));
    }
    return SHEAF_OK;
}

/* Leaves the iteration only the members with clusters, and the reduction's unitary factors as their vectors.
 */
static sheaf_status isolate(sheaf_context *ctx, run r, const reduce_task *reduce, side n, finish_task *end)
{
    const bool vectors = wants_vectors(&end->task);
    const view left = end->long_vectors = vectors ? take_squares(&r, n) : reduce->right;
    const view right = end->short_vectors = vectors ? take_squares(&r, n) : reduce->right;
    TRY(ctx->backend->spectral->isolate(
        ctx, &(isolate_task){
                 .d = reduce->d, .e = reduce->e, .left = left, .right = right, .info = end->task.info}));
    if (!vectors)
        return SHEAF_OK;
    TRY(blocked_reflect(
        ctx, (reflect_task){.v = reduce->f, .tau = reduce->left_tau, .c = left, .goal = APPLY_Q}, NULL));
    TRY(blocked_reflect(ctx,
                        (reflect_task){.v = view_block(reduce->right, 1, 1, REST, REST),
                                       .tau = reduce->right_tau,
                                       .c = view_block(right, 1, 0, REST, REST),
                                       .goal = APPLY_Q},
                        NULL));
    TRY(make_unitary(ctx, left, reduce->f, reduce->right));
    return make_unitary(ctx, right, reduce->f, reduce->right);
}

/* Leaves the values of the square F in end->d, and its vectors, if wanted, beside them. */
static sheaf_status diagonalize(sheaf_context *ctx, const spectrum_job *job, run r, view f, side n,
                                finish_task *end)
{
    const spectral_table *table = ctx->backend->spectral;
    const bool hermitian = end->task.hermitian;
    int32_t *own_info = take_counts(&r);
    const reduce_task reduce = take_reduction(&r, f, n, end);
    const view left = end->long_vectors;
    if (suits_jacobi(table, &f)) { /* F is the R of a tall matrix */
        end->earlier = own_info;
        return table->jacobi(
            ctx, &(spectrum_task){
                     .a = f, .values = reduce.d, .left = left, .right = reduce.right, .info = own_info});
    }
    TRY((hermitian ? table->tridiagonalize : table->bidiagonalize)(ctx, &reduce));
    if (job->isolates)
        TRY(isolate(ctx, r, &reduce, n, end));
    else {
        TRY(form_in_place(ctx, left, reduce.left_tau));
        TRY(form_in_place(ctx, view_block(reduce.right, 1, 1, REST, REST), reduce.right_tau));
    }
    return table->iterate(ctx, &(iterate_task){.d = reduce.d,
                                               .e = reduce.e,
                                               .left = end->long_vectors,
                                               .right = end->short_vectors,
                                               .bidiagonal = !hermitian,
                                               .info = end->task.info});
}

/* The same for a tall F = Q·R, whose left vectors are Q times those of R. */
static sheaf_status diagonalize_tall(sheaf_context *ctx, const spectrum_job *job, run r, view f, side m,
                                     side n, finish_task *end)
{
    const view tau = take_matrices(&r, f.type, (side){.bound = n.bound}, (side){.bound = 1});
    const view square = take_squares(&r, n);
    const bool vectors = wants_vectors(&end->task), full = end->task.full;
    const view u = vectors ? take_matrices(&r, f.type, m, full ? m : n) : no_vectors(&f);
    TRY(blocked_geqrf(ctx, f, tau, NULL));
    TRY(copy_triangle(ctx, SHEAF_UPPER, f, square));
    TRY(diagonalize(ctx, job, r, square, n, end));
    if (!vectors)
        return SHEAF_OK;
    const view of_r = end->long_vectors;
    end->long_vectors = u;
    if (full)
        TRY(set_whole(ctx, u, u, ONE));
    view first = view_block(u, 0, 0, REST, n.bound); /* the n columns that R's vectors fill */
    first.sizes.cols = n.counts;
    TRY(copy_whole(ctx, of_r, first));
    return blocked_reflect(ctx, (reflect_task){.v = f, .tau = tau, .c = u, .goal = APPLY_Q}, NULL);
}

spectrum_task spectrum_of_run(spectrum_task task, const run *r)
{
    task.a = r->a;
    task.values = run_slice(r, task.values);
    task.left = run_slice(r, task.left);
    task.right = run_slice(r, task.right);
    task.ranks = task.ranks ? task.ranks + r->first : NULL;
    task.factors = task.factors ? task.factors + r->first : NULL;
    task.least_ranks = task.least_ranks ? task.least_ranks + r->first : NULL;
    task.info += r->first;
    return task;
}

static sheaf_status take_steps(sheaf_context *ctx, const void *job, run r)
{
    const spectrum_job *own = job;
    const spectral_table *table = own->table;
    const bool ragged = view_is_ragged(&r.a);
    const int32_t shorter = min32(r.a.rows, r.a.cols);
    /* It comes first, for its alignment. */
    const view tree = take_slots(&r, view_packed(r.a.type, NULL, tree_elements(own, shorter), 1, r.count));
    const side m = {.bound = max32(r.a.rows, r.a.cols), .counts = ragged ? take_counts(&r) : NULL};
    const side n = {shorter, ragged ? take_counts(&r) : NULL, line_for(own, shorter)};
    int32_t *powers = take_counts(&r);
    finish_task end = {.task = spectrum_of_run(own->task, &r), .powers = powers};
    const view f = needs_qr(&own->task) ? take_matrices(&r, r.a.type, m, n) : take_squares(&r, n);
    view room = f;
    room.sizes = (size_arrays){0};

    TRY(table->prepare(ctx, &(prepare_task){.a = r.a,
                                            .f = room,
                                            .hermitian = end.task.hermitian,
                                            .longer = m.counts,
                                            .shorter = n.counts,
                                            .powers = powers,
                                            .info = end.task.info}));
    if (own->divides)
        TRY(divide(ctx, r, f, n, tree, &end));
    else
        TRY(needs_qr(&own->task) ? diagonalize_tall(ctx, own, r, f, m, n, &end)
                                 : diagonalize(ctx, own, r, f, n, &end));
    return table->finish(ctx, &end);
}

int64_t spectrum_budget(const sheaf_context *ctx, const view *a)
{
    return workspace_budget(ctx, a) + view_bytes(a) / 4 * 7 - NESTED_BUDGET;
}

/* Keeps an earlier choice by size. */
static view chosen(view a, int32_t above, int32_t up_to)
{
    if (!a.selective)
        return view_select(a, above, up_to);
    a.above = max32(a.above, above);
    a.up_to = min32(a.up_to, up_to);
    return a;
}

/* Moves the members of up to `most` rows and columns into a task of their own. */
static spectrum_task split_off(spectrum_task *task, int32_t most)
{
    spectrum_task small = *task;
    small.a = view_block(chosen(task->a, -1, most), 0, 0, most, most);
    task->a = chosen(task->a, most, REST);
    return small;
}

static bool suits_isolation(const sheaf_context *ctx, const spectrum_task *task)
{
    const spectral_table *table = ctx->backend->spectral;
    const view *a = &task->a;
    if (!table->isolate || task->hermitian || view_is_ragged(a) || a->selective ||
        view_bound(a) <= SAME_BITS_SIDE)
        return false;
    const side_range sides = table->isolated_sides(ctx);
    return min32(a->rows, a->cols) > sides.above && min32(a->rows, a->cols) <= sides.up_to;
}

static sheaf_status find_by_steps(sheaf_context *ctx, spectrum_task task, bool divides, int64_t budget)
{
    const spectrum_job job = {.task = task,
                              .table = ctx->backend->spectral,
                              .divides = divides,
                              .isolates = suits_isolation(ctx, &task)};
    budget = budget ? max64(budget, slot_elements(&job, task.a.rows, task.a.cols) * task.a.element_size)
                    : spectrum_budget(ctx, &task.a);
    return in_runs_within(ctx, task.a, budget, (run_steps){slot_elements, take_steps}, &job);
}

sheaf_status find_spectrum_within(sheaf_context *ctx, spectrum_task task, int64_t budget)
{
    const spectral_table *table = ctx->backend->spectral;
    if (suits_jacobi(table, &task.a))
        return table->jacobi(ctx, &task);
    const int32_t limit = table->whole_side ? table->whole_side(&task) : 0;
    if (limit && view_bound(&task.a) <= limit)
        return table->whole(ctx, &task);

    const bool ragged = view_is_ragged(&task.a);
    if (limit && ragged) {
        const spectrum_task small = split_off(&task, limit);
        TRY(table->whole(ctx, &small));
    }
    const side_range divided =
        task.hermitian && table->divide ? table->divided_sides(ctx, task.a.type) : (side_range){0};
    if (divided.up_to && view_bound(&task.a) <= divided.up_to)
        return find_by_steps(ctx, task, ragged || view_bound(&task.a) > divided.above, budget);
    if (divided.up_to && ragged)
        TRY(find_by_steps(ctx, split_off(&task, divided.up_to), true, budget));
    return find_by_steps(ctx, task, false, budget);
}

sheaf_status find_spectrum(sheaf_context *ctx, spectrum_task task)
{
    return find_spectrum_within(ctx, task, 0);
}
