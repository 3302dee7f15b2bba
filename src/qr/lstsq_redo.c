/* Least squares for floats whose rows may differ in scale, in double precision. Rounding moves each row by a
 * share of its own size, so the rank shows in S, which is A with its rows scaled alike. The scales are also
 * the equations' weights, so the solution must come from A itself.
 *
 * A is first solved by the rule for doubles. If that keeps more than S's rank, it has kept rounding errors.
 * Then X = Q·(A·Q)⁺·B, where Q is a basis of the range of S⁺, which is A's row space without them.
 *
 * Scaling can also hide a rank: a row with zeros in the columns of large units comes to outweigh the others.
 * So A itself takes S's place where it shows more by the same rule. */
#include "backend/transfer.h"
#include "qr/lstsq.h"
#include "qr/qr.h"
#include "steps/condition.h"

typedef struct redo_job {
    lstsq_task task;
    lstsq_members members;
} redo_job;

/* A run's slots, with the bounds' shapes: A is m×n, and k is the shorter side. */
typedef struct redo_room {
    view a, b, x, residuals;
    view narrow;  /* m×k: the identity, then A·Q */
    view inverse; /* n×k: R⁺, then Q */
    view y, tau, row_sizes, order;
    int32_t *rows, *cols, *noisy_rows, *noisy_cols, *ranks, *spare_ranks, *info, *zeros;
} redo_room;

enum { COUNT_ARRAYS = 8 };

static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    const int64_t k = min64(rows, cols), sides = rows + cols, width = ((const redo_job *)job)->task.b.cols;
    return 2 * (rows * cols + sides * k + (sides + k + 1) * width + rows + 2 * k + COUNT_ARRAYS);
}

static redo_room take_room(run r, const lstsq_task *task)
{
    const sheaf_type type = r.a.type;
    const int32_t m = r.a.rows, n = r.a.cols, k = min32(m, n), width = task->b.cols;
    redo_room room;
    room.a = take_doubles(&r, view_packed(type, NULL, m, n, r.count));
    room.b = take_doubles(&r, view_packed(type, NULL, m, width, r.count));
    room.x = take_doubles(&r, view_packed(type, NULL, n, width, r.count));
    room.narrow = take_doubles(&r, view_packed(type, NULL, m, k, r.count));
    room.inverse = take_doubles(&r, view_packed(type, NULL, n, k, r.count));
    room.y = take_doubles(&r, view_packed(type, NULL, k, width, r.count));
    room.tau = take_doubles(&r, view_packed(type, NULL, k, 1, r.count));
    room.residuals = take_doubles(&r, task->residuals);
    room.row_sizes = take_doubles(&r, view_packed(SHEAF_F32, NULL, m, 1, r.count));
    int32_t **const arrays[COUNT_ARRAYS] = {&room.rows,       &room.cols,  &room.noisy_rows,
                                            &room.noisy_cols, &room.ranks, &room.spare_ranks,
                                            &room.info,       &room.zeros};
    for (int i = 0; i < COUNT_ARRAYS; i++)
        *arrays[i] = (int32_t *)take_slots(&r, view_packed(SHEAF_I32, NULL, 2, 1, r.count)).values;
    room.order = take_slots(&r, view_packed(SHEAF_I32, NULL, k, 1, r.count));
    return room;
}

static sheaf_status choose_members(sheaf_context *ctx, const lstsq_task *task, lstsq_members members,
                                   const redo_room *room)
{
    const view a = task->a;
    TRY(list_sizes(ctx, a, room->rows, room->cols));
    TRY(keep_deficient(ctx, a, task->ranks, room->rows, room->cols));
    if (!view_is_ragged(&a))
        return SHEAF_OK;
    if (members == DEFICIENT_OTHERS)
        return keep_at_least(ctx, a, ROWS, a, COLS, room->rows, room->cols);
    return keep_at_least(ctx, view_block(a, 0, 1, REST, REST), COLS, a, ROWS, room->rows, room->cols);
}

/* Matrices with the rows of one view and the columns of another, laid out as `slots` are. */
static view within(view slots, view rows, view cols)
{
    view v = view_shaped(rows, cols);
    const int64_t before =
        slots.row_major ? (int64_t)v.row * slots.ld + v.col : v.row + (int64_t)v.col * slots.ld;
    v.values = (char *)((uintptr_t)slots.values - /* NOLINT(performance-no-int-to-ptr) */
                        (uintptr_t)(before * slots.element_size));
    v.type = slots.type;
    v.element_size = slots.element_size;
    v.row_major = slots.row_major;
    v.ld = slots.ld;
    v.stride = slots.stride;
    return v;
}

static sheaf_status widen(sheaf_context *ctx, view from, view to)
{
    return ctx->backend->transfer->convert(ctx, &(convert_task){.selection = from, .from = from, .to = to});
}

/* Matrices to be factored: their slots, and views with their rows, their columns and the rows of R. */
typedef struct operand {
    view slots, rows, cols, shorter;
} operand;

static operand operand_for(const redo_room *room, view a, bool wide)
{
    return (operand){room->a, a, a, view_block(wide ? a : view_transposed(a), 0, 0, room->tau.rows, REST)};
}

static view matrices_of(const operand *s)
{
    return within(s->slots, s->rows, s->cols);
}

/* Skips the members that were not chosen. */
static view triangles_of(const operand *s)
{
    return unless_empty(within(s->slots, s->shorter, s->cols));
}

static sheaf_status solve(sheaf_context *ctx, const redo_room *room, const operand *s, lstsq_task task)
{
    task.a = triangles_of(s);
    task.a_sizes = task.b_sizes = room->zeros; /* as doubles, floats need no balancing */
    return reduce_and_solve(ctx, task, unless_empty(matrices_of(s)), room->tau, true);
}

/* Lists the ranks of these triangles by the rule for floats. With `inverts` it also finds their
 * pseudo-inverses. */
static sheaf_status find_ranks(sheaf_context *ctx, const redo_room *room, const operand *s, int32_t *ranks,
                               bool inverts)
{
    const view k = view_block(view_transposed(s->shorter), 0, 0, REST, inverts ? REST : 0);
    const lstsq_task task = {.a = triangles_of(s),
                             .b = within(room->narrow, s->rows, k),
                             .x = within(room->inverse, view_transposed(s->cols), k),
                             .residuals = view_packed(SHEAF_F64, NULL, 0, 0, room->a.count),
                             .rcond = DEFAULT_RCOND_OF_FLOATS,
                             .ranks = ranks,
                             .info = room->info,
                             .a_sizes = room->zeros,
                             .b_sizes = room->zeros};
    if (inverts)
        TRY(set_whole(ctx, task.b, task.b, ONE));
    return ctx->backend->qr->lstsq(ctx, &task);
}

/* Finds S's rank, and the pseudo-inverse of its R, which has the range of S⁺. S lies by rows, so that
 * each of them can be scaled as a member. */
static sheaf_status invert_scaled(sheaf_context *ctx, const redo_room *room, view given, operand s)
{
    const view slots = room->a,
               rows = view_packed(slots.type, slots.values, slots.cols, 1, slots.count * slots.rows);
    void *sizes = room->row_sizes.values;
    s.slots = view_transposed(slots_shaped(slots, view_transposed(slots)));
    TRY(ctx->backend->zero_bytes(ctx, slots.values, (size_t)view_bytes(&slots)));
    TRY(widen(ctx, given, matrices_of(&s)));
    TRY(ctx->backend->blas->norm(ctx, &(norm_task){.a = rows, .kind = SHEAF_NORM_MAX, .norms = sizes}));
    TRY(ctx->backend->blas->assign(
        ctx,
        &(assign_task){
            .a = rows, .b = rows, .below = COPIED, .diagonal = COPIED, .above = COPIED, .sizes = sizes}));

    const view r = triangles_of(&s);
    TRY(blocked_geqrf(ctx, matrices_of(&s), room->tau, NULL));
    TRY(ctx->backend->blas->assign(ctx, &(assign_task){.a = r, .b = r, .below = CONSTANT}));
    return find_ranks(ctx, room, &s, room->ranks, true);
}

/* Lists the chosen members whose rank is over S's, and leaves the others a rank of 0 for S. */
static sheaf_status choose_noisy(sheaf_context *ctx, const redo_room *room, view a, const int32_t *ranks)
{
    const int32_t k = room->tau.rows;
    const view square = view_packed(a.type, NULL, k, k, a.count);
    const shapes_task task = {
        .operands = {view_block(sized(square, ranks, ranks), 1, 0, REST, REST),
                     sized(square, room->ranks, NULL),
                     view_packed(SHEAF_I32, room->noisy_rows, 1, 1, a.count),
                     view_packed(SHEAF_I32, room->noisy_cols, 1, 1, a.count),
                     view_packed(SHEAF_I32, room->ranks, 1, 1, a.count)},
        .outputs = {false, false, true, true, true},
        .rules = {{.operand = 0, .side = ROWS, .other = 1, .other_side = ROWS, .at_least = true},
                  {.operand = 1, .side = ROWS, .other = 2, .other_side = ROWS, .at_least = true}},
        .operand_count = 5,
        .rule_count = 2};
    TRY(list_sizes(ctx, a, room->noisy_rows, room->noisy_cols));
    return ctx->backend->check_shapes(ctx, &task);
}

/* Gives the noisy members the rank and the inverse of A's own R, if that rank is over S's. Only those stay
 * listed. */
static sheaf_status prefer_unscaled(sheaf_context *ctx, const redo_room *room, view a, bool wide)
{
    const operand noisy = operand_for(room, sized(a, room->noisy_rows, room->noisy_cols), wide);
    const view column = view_packed(a.type, NULL, room->tau.rows, 1, a.count);
    TRY(zero_counts(ctx, room->spare_ranks, a.count));
    TRY(find_ranks(ctx, room, &noisy, room->spare_ranks, false));
    TRY(keep_at_least(ctx, view_block(sized(column, room->spare_ranks, NULL), 1, 0, REST, REST), ROWS,
                      sized(column, room->ranks, NULL), ROWS, room->noisy_rows, room->noisy_cols));
    return find_ranks(ctx, room, &noisy, room->ranks, true);
}

/* X = Q·(A·Q)⁺·B for the noisy members. `wanted` is the task in double precision. */
static sheaf_status solve_in_row_space(sheaf_context *ctx, const redo_room *room, const lstsq_task *given,
                                       lstsq_task wanted, bool wide)
{
    const view a = sized(given->a, room->noisy_rows, room->noisy_cols), turned = view_transposed(a);
    const int32_t k = room->tau.rows;
    const view rank = sized(view_packed(a.type, NULL, k, k, a.count), room->ranks, room->ranks);
    const view inverse = within(room->inverse, turned, view_block(wide ? turned : a, 0, 0, REST, k)),
               q = within(room->inverse, turned, rank), copy = within(room->a, a, a);
    TRY(ctx->backend->qr->geqp3(ctx, &(geqp3_task){.a = inverse,
                                                   .permutation = room->order,
                                                   .tau = room->tau,
                                                   .tolerance = 0,
                                                   .ranks = room->spare_ranks,
                                                   .info = room->info}));
    TRY(blocked_reflect(ctx, (reflect_task){.v = q, .tau = room->tau, .c = q, .goal = FORM_Q}, NULL));

    const operand projected = {room->narrow, a, rank, rank};
    wanted.b = within(room->b, a, given->b);
    wanted.x = within(room->y, rank, given->b);
    TRY(widen(ctx, given->a, copy));
    TRY(widen(ctx, given->b, wanted.b));
    TRY(multiply_views(ctx, copy, q, matrices_of(&projected)));
    TRY(solve(ctx, room, &projected, wanted));
    return multiply_views(ctx, q, wanted.x, within(room->x, turned, given->b));
}

static sheaf_status redo_run(sheaf_context *ctx, const void *job, run r)
{
    const redo_job *own = job;
    const lstsq_task given = lstsq_of_run(own->task, &r);
    if (!r.a.rows || !r.a.cols)
        return SHEAF_OK;
    const redo_room room = take_room(r, &given);
    const bool wide = own->members != DEFICIENT_OTHERS;
    const view a = sized(r.a, room.rows, room.cols), turned = view_transposed(a);
    const operand whole = operand_for(&room, a, wide);
    TRY(choose_members(ctx, &given, own->members, &room));
    TRY(zero_counts(ctx, room.ranks, r.count));
    TRY(zero_counts(ctx, room.zeros, 2 * r.count));
    TRY(invert_scaled(ctx, &room, r.a, whole));

    lstsq_task task = given;
    task.b = within(room.b, a, given.b);
    task.x = within(room.x, turned, given.b);
    task.residuals = room.residuals;
    TRY(widen(ctx, given.a, matrices_of(&whole)));
    TRY(widen(ctx, given.b, task.b));
    TRY(solve(ctx, &room, &whole, task));
    TRY(choose_noisy(ctx, &room, a, given.ranks));
    TRY(prefer_unscaled(ctx, &room, r.a, wide));
    TRY(choose_noisy(ctx, &room, a, given.ranks));
    TRY(solve_in_row_space(ctx, &room, &given, task, wide));
    return round_solutions(ctx, triangles_of(&whole), &task, &given);
}

sheaf_status redo_lstsq(sheaf_context *ctx, lstsq_task task, lstsq_members members)
{
    return in_runs(ctx, task.a, (run_steps){slot_elements, redo_run}, &(redo_job){task, members});
}
