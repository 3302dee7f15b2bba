/* The pseudo-inverse of a matrix that has values near epsilon, in double precision. F is A, or Aᴴ if A is
 * wide. Rounding moves each column of F by a share of its own size, so the rank shows once the columns are
 * scaled alike. That SVD gives a basis Q of the range, and F = Q·C with a C of full rank, which is inverted.
 * Where the rows are uneven, Q has at least as many columns as steps/level.h finds.
 *
 * The host does not know which members need this. The others get sizes of 0, so kernels pass over them. */
#include "backend/qr.h"
#include "backend/shapes.h"
#include "backend/transfer.h"
#include "blas/blas.h"
#include "spectral/pinv.h"
#include "steps/condition.h"

typedef struct redo_job {
    spectrum_task task;
    sheaf_type type; /* of the work */
    int64_t budget;  /* for the slots, and as much again for the SVDs */
} redo_job;

/* A run's slots. The four matrices have the bounds' shapes, and hold several things in turn. */
typedef struct redo_room {
    view tall[2], square[2], values[2], column_sizes;
    int32_t *rows, *cols, *longer, *shorter, *powers, *ranks, *info;
    int32_t *uneven_rows, *uneven_cols, *least_ranks;
} redo_room;

enum { COUNT_ARRAYS = 10 };

/* The tall matrices have a spare row. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    const redo_job *own = job;
    const int64_t m = max64(rows, cols), n = min64(rows, cols);
    return (2 * (m + 1 + n) * n + 3 * n + COUNT_ARRAYS) *
           (element_size(own->type) / own->task.a.element_size);
}

static redo_room take_room(run r, sheaf_type type)
{
    const int32_t m = max32(r.a.rows, r.a.cols), n = min32(r.a.rows, r.a.cols);
    redo_room room;
    for (int k = 0; k < 2; k++) {
        room.tall[k] = take_slots(&r, view_packed(type, NULL, m + 1, n, r.count));
        room.square[k] = take_slots(&r, view_packed(type, NULL, n, n, r.count));
    }
    for (int k = 0; k < 2; k++)
        room.values[k] = take_slots(&r, view_packed(real_type(type), NULL, n, 1, r.count));
    room.column_sizes = take_slots(&r, view_packed(real_type(type), NULL, n, 1, r.count));
    int32_t **const arrays[COUNT_ARRAYS] = {
        &room.rows,  &room.cols, &room.longer,      &room.shorter,     &room.powers,
        &room.ranks, &room.info, &room.uneven_rows, &room.uneven_cols, &room.least_ranks};
    for (int k = 0; k < COUNT_ARRAYS; k++)
        *arrays[k] = (int32_t *)take_slots(&r, view_packed(type, NULL, 1, 1, r.count)).values;
    return room;
}

/* A copy between any two precisions, of the members that `from` does not skip. */
static sheaf_status copy_as(sheaf_context *ctx, view from, view to)
{
    if (from.type == to.type)
        return copy_whole(ctx, from, to);
    return ctx->backend->transfer->convert(ctx, &(convert_task){.selection = from, .from = from, .to = to});
}

/* Each column of the slots, with its padding, as a member. */
static view columns_of(view slots)
{
    return view_packed(slots.type, slots.values, slots.rows, 1, slots.count * slots.cols);
}

/* The share of the largest value that rounding may reach. A wider type adds nothing to A's own errors. */
static double noise_of(const redo_job *job)
{
    const sheaf_type given = job->task.a.type;
    return (given == job->type ? NOISE_EPSILONS : LEAST_EPSILONS) * epsilon_of(given);
}

/* No column is scaled as if it were smaller, so that one which is too small to count stays so. */
static double least_size(const redo_job *job)
{
    return LEAST_EPSILONS * epsilon_of(job->type) / noise_of(job) / 4;
}

/* A tall matrix without its spare row, and with these sizes. */
static view tall_of(const redo_room *room, int which, const int32_t *rows, const int32_t *cols)
{
    return view_block(sized(room->tall[which], rows, cols), 0, 0, room->tall[which].rows - 1, REST);
}

/* Makes the first tall matrix F, near 1, with least_size as its padding. */
static sheaf_status make_f(sheaf_context *ctx, const redo_job *job, view a, const redo_room *room)
{
    const view f = room->tall[0], from = columns_of(f);
    const sheaf_scalar least = {least_size(job), 0};
    TRY(ctx->backend->blas->assign(ctx, &(assign_task){.a = from,
                                                       .b = from,
                                                       .below = CONSTANT,
                                                       .diagonal = CONSTANT,
                                                       .above = CONSTANT,
                                                       .off_diagonal = least,
                                                       .on_diagonal = least}));
    return ctx->backend->spectral->prepare(ctx, &(prepare_task){.a = a,
                                                                .f = view_block(f, 0, 0, f.rows - 1, REST),
                                                                .hermitian = false,
                                                                .longer = room->longer,
                                                                .shorter = room->shorter,
                                                                .powers = room->powers,
                                                                .info = room->info});
}

/* Lists the ranks that level rows show, and 0 for the members whose rows are even. */
static sheaf_status find_least_ranks(sheaf_context *ctx, const redo_job *job, const redo_room *room)
{
    const view f = tall_of(room, 0, room->longer, room->shorter),
               one = view_packed(f.type, NULL, 1, 1, f.count);
    const int32_t bits = weighted_bits(job->task.a.type != job->type);
    TRY(ctx->backend->qr->find_weighted(
        ctx, &(weights_task){.a = f, .bits = bits, .mark = 1, .ranks = room->ranks}));
    TRY(list_sizes(ctx, f, room->uneven_rows, room->uneven_cols));
    TRY(keep_at_least(ctx, sized(one, room->ranks, NULL), ROWS, one, ROWS, room->uneven_rows,
                      room->uneven_cols));
    const level_task task = {tall_of(room, 0, room->uneven_rows, room->uneven_cols),
                             tall_of(room, 1, room->uneven_rows, room->uneven_cols), least_size(job)};
    TRY(ctx->backend->spectral->level(ctx, &task));
    const spectrum_task values = {.a = task.levelled,
                                  .values = room->values[0],
                                  .left = no_vectors(&f),
                                  .right = no_vectors(&f),
                                  .ranks = room->least_ranks,
                                  .relative = LEVELLED_MARGIN * noise_of(job),
                                  .info = room->info};
    return find_spectrum_within(ctx, values, job->budget);
}

/* Makes the second tall matrix F with each column near 1. */
static sheaf_status scale_columns(sheaf_context *ctx, const redo_room *room)
{
    const view from = columns_of(room->tall[0]), to = columns_of(room->tall[1]);
    void *sizes = room->column_sizes.values;
    TRY(ctx->backend->blas->norm(ctx, &(norm_task){.a = from, .kind = SHEAF_NORM_MAX, .norms = sizes}));
    return ctx->backend->blas->assign(
        ctx, &(assign_task){
                 .a = from, .b = to, .below = COPIED, .diagonal = COPIED, .above = COPIED, .sizes = sizes});
}

/* Replaces the scaled F by Q, which has room->ranks columns. */
static sheaf_status find_range(sheaf_context *ctx, const redo_job *job, view scaled, const redo_room *room)
{
    spectrum_task task = {.a = scaled,
                          .values = room->values[0],
                          .left = scaled,
                          .right = no_vectors(&scaled),
                          .ranks = room->ranks,
                          .relative = noise_of(job),
                          .least_ranks = room->least_ranks,
                          .info = room->info};
    if (job->task.a.type != job->type)
        return find_spectrum_within(ctx, task, job->budget);
    if (scaled.rows > NOISE_EPSILONS) {
        task.a = view_select(scaled, NOISE_EPSILONS, REST);
        TRY(find_spectrum_within(ctx, task, job->budget));
    }
    /* A shorter column has less noise: an epsilon for each row. */
    task.a = view_block(view_select(scaled, -1, NOISE_EPSILONS), 0, 0, NOISE_EPSILONS, NOISE_EPSILONS);
    task.relative = -1;
    task.absolute = 2 * LEAST_EPSILONS * epsilon_of(job->type);
    return find_spectrum_within(ctx, task, job->budget);
}

/* Gives `end` the SVD of F without its noise: C = Qᴴ·F = W·Σ·Vᴴ, so F = (Q·W)·Σ·Vᴴ. */
static sheaf_status decompose(sheaf_context *ctx, const redo_job *job, const redo_room *room,
                              finish_task *end)
{
    const view f = tall_of(room, 0, room->longer, room->shorter),
               scaled = tall_of(room, 1, room->longer, room->shorter);
    const view q = sized(scaled, room->longer, room->ranks),
               c = sized(room->square[0], room->ranks, room->shorter), w = sized(c, room->ranks, room->ranks);
    end->d = sized(room->values[0], room->ranks, NULL);
    end->long_vectors = sized(f, room->longer, room->ranks);
    end->short_vectors = sized(room->square[1], room->shorter, room->ranks);
    TRY(find_range(ctx, job, scaled, room));
    TRY(multiply_views(ctx, view_adjoint(q), f, c));
    const spectrum_task of_c = {.a = unless_empty(c),
                                .values = end->d,
                                .left = w,
                                .right = end->short_vectors,
                                .info = end->task.info};
    TRY(find_spectrum_within(ctx, of_c, job->budget));
    return multiply_views(ctx, q, w, end->long_vectors);
}

/* The first rounding finds the inverses that overflow, and the second makes NaN of them. */
static sheaf_status store(sheaf_context *ctx, view inverse, const spectrum_task *task)
{
    const transfer_table *table = ctx->backend->transfer;
    if (inverse.type == task->a.type)
        return copy_whole(ctx, inverse, task->values);
    TRY(table->convert(ctx, &(convert_task){.selection = inverse,
                                            .from = inverse,
                                            .to = task->values,
                                            .info = task->info,
                                            .ranks = task->ranks}));
    return table->convert(
        ctx, &(convert_task){.selection = inverse, .from = inverse, .to = task->values, .info = task->info});
}

static sheaf_status redo_run(sheaf_context *ctx, const void *job, run r)
{
    const redo_job *own = job;
    const spectrum_task task = spectrum_of_run(own->task, &r);
    if (!r.a.rows || !r.a.cols)
        return SHEAF_OK;
    const redo_room room = take_room(r, own->type);
    const view a = slots_shaped(room.tall[1], sized(r.a, room.rows, room.cols));
    TRY(list_sizes(ctx, r.a, room.rows, room.cols));
    TRY(keep_deficient(ctx, r.a, task.ranks, room.rows, room.cols));
    TRY(copy_as(ctx, r.a, a));
    TRY(make_f(ctx, own, a, &room));
    TRY(find_least_ranks(ctx, own, &room));
    TRY(scale_columns(ctx, &room));

    /* The last step of an SVD undoes F's scale and its transposition. */
    const bool wide = a.rows < a.cols;
    const view left = slots_shaped(wide ? room.square[0] : room.tall[1], view_shaped(a, room.square[0])),
               right = slots_shaped(wide ? room.tall[1] : room.square[0],
                                    view_shaped(view_transposed(a), room.square[0]));
    finish_task end = {.task = {.a = unless_empty(a),
                                .values = room.values[1],
                                .left = left,
                                .right = right,
                                .ranks = task.ranks,
                                .relative = LEAST_EPSILONS * epsilon_of(own->type),
                                .inverts = true,
                                .info = task.info},
                       .powers = room.powers,
                       .earlier = room.info};
    TRY(decompose(ctx, own, &room, &end));
    TRY(ctx->backend->spectral->finish(ctx, &end));
    const view inverse = slots_shaped(room.tall[0], view_transposed(a));
    TRY(multiply_views(ctx, right, view_adjoint(left), inverse));
    return store(ctx, unless_empty(inverse), &task);
}

sheaf_status redo_pseudo_inverse(sheaf_context *ctx, spectrum_task task)
{
    const redo_job job = {task, widest_type(task.a.type), spectrum_budget(ctx, &task.a) / 2};
    return in_runs_within(ctx, task.a, job.budget, (run_steps){slot_elements, redo_run}, &job);
}
