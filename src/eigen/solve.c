/* One large eigenproblem. Rank 0 reduces it and solves the tridiagonal one. Then each rank transforms its own
 * vectors back. Steps that follow one another share their memory. */
#include "eigen/eigen.h"

/* T's vectors go to the other ranks in this many parcels. */
enum { PARCELS = 32 };

typedef struct solution {
    const eigenproblem *p;
    bool root;
    tridiagonal t;
    sheaf_reflectors q;
    view z;             /* rank 0 has all the wanted columns, with its own first */
    carver early, late; /* the room before z is needed, and beside it */
} solution;

/* Past this, the bytes of n² numbers could overflow. */
sheaf_status check_order(sheaf_context *ctx, int32_t n)
{
    return n <= 1 << 26
               ? SHEAF_OK
               : fail(ctx, SHEAF_NO_MEMORY, "out of memory: the order is %d, but may be at most 2^26", n);
}

sheaf_status take_room(sheaf_context *ctx, int32_t n, int64_t bytes, carver *room)
{
    const int64_t more = bytes - (int64_t)workspace_size(ctx);
    void *block = NULL;
    if (device_has_room(ctx, (double)more) && workspace_take(ctx, (size_t)bytes, &block) == SHEAF_OK) {
        *room = (carver){block, 0};
        return SHEAF_OK;
    }
    if (device_is_capturing(ctx))
        return SHEAF_BAD_ARGUMENT; /* with the workspace's message */
    return fail(ctx, SHEAF_NO_MEMORY, "out of memory: a matrix of order %d needs %.3g GB of workspace on %s",
                n, 1e-9 * (double)bytes, ctx->name);
}

/* Returns the bytes that it needs in all. */
static int64_t lay_out(sheaf_context *ctx, solution *s, carver room)
{
    const eigenproblem *p = s->p;
    const int32_t n = p->a.n, columns = !p->wants_vectors ? 0 : s->root ? p->count : p->vectors.cols;
    s->t = carve_tridiagonal(&room, n);
    if (s->root && p->wants_vectors)
        s->q.memory = carve(&room, reflector_bytes(&s->q), 1);
    s->early = room;
    s->z = carve_matrix(&room, s->q.type, n, columns, padded_ld(n));
    s->late = room;
    CARVE(&room, n, double);
    int64_t bytes = room.used;
    if (s->root)
        bytes = max64(bytes, s->early.used + reduction_bytes(ctx, &s->q));
    if (s->root && p->wants_vectors)
        bytes = max64(bytes, s->late.used + division_bytes(s->q.type, n, columns));
    return p->wants_vectors ? max64(bytes, s->late.used + transformation_bytes(&s->q, p->vectors.cols))
                            : bytes;
}

static parcel describe_values(const void *state, int32_t k)
{
    (void)k;
    const solution *s = state;
    return (parcel){0, (char *)s->t.e - (char *)s->t.size};
}

static sheaf_status keep_values(sheaf_context *ctx, const void *state, int32_t k, char *data)
{
    const solution *s = state;
    return s->root ? SHEAF_OK
                   : ctx->backend->copy_bytes(ctx, s->t.size, data, (size_t)describe_values(s, k).bytes,
                                              ON_DEVICE);
}

static int64_t column_bytes(const solution *s)
{
    return (int64_t)s->z.ld * s->z.element_size;
}

static parcel describe_vectors(const void *state, int32_t k)
{
    const solution *s = state;
    const int64_t count = s->p->count, first = count * k / PARCELS, end = count * (k + 1) / PARCELS;
    return (parcel){first * column_bytes(s), (end - first) * column_bytes(s)};
}

static sheaf_status keep_vectors(sheaf_context *ctx, const void *state, int32_t k, char *data)
{
    const solution *s = state;
    const parcel given = describe_vectors(s, k);
    const int64_t own = (s->p->own_first - s->p->first) * column_bytes(s), start = max64(own, given.start);
    const int64_t end = min64(own + s->z.cols * column_bytes(s), given.start + given.bytes);
    if (s->root || start >= end)
        return SHEAF_OK;
    return ctx->backend->copy_bytes(ctx, s->z.values + (start - own), data + (start - given.start),
                                    (size_t)(end - start), ON_DEVICE);
}

static sheaf_status solve_in_stages(collective *m, solution *s)
{
    sheaf_context *ctx = m->ctx;
    const eigenproblem *p = s->p;
    carver room;
    TRY(take_room(ctx, p->a.n, lay_out(ctx, s, (carver){0}), &room));
    lay_out(ctx, s, room);
    const values_task values = {.type = s->q.type,
                                .n = p->a.n,
                                .first = p->first,
                                .end = p->first + p->count,
                                .d = s->t.d,
                                .e = s->t.e,
                                .info = s->t.info};
    if (s->root) {
        TRY(reduce_to_tridiagonal(ctx, &p->a, &s->q, s->t, s->early));
        TRY(p->wants_vectors ? divide_and_conquer(ctx, s->t, p->first, s->z, s->late)
                             : ctx->backend->eigen->values(ctx, &values));
    }
    TRY(relay(m, &(delivery){s->t.size, 1, describe_values, keep_values, s}));
    if (!p->wants_vectors)
        return SHEAF_OK;
    TRY(relay(m, &(delivery){s->z.values, PARCELS, describe_vectors, keep_vectors, s}));
    s->z.cols = p->vectors.cols;
    return transform_back(m, &s->q, false, s->z, s->late);
}

/* A copy of all of A, which a vendor turns into the vectors, and one stage into its reflectors. */
typedef struct square_copy {
    view a;
    int64_t cells;
    sheaf_scalar *tau; /* for one stage */
} square_copy;

/* Returns the bytes that it needs in all. */
static int64_t lay_out_copy(solution *s, square_copy *copy, bool in_place, carver room)
{
    const sheaf_type type = s->q.type;
    const int32_t n = s->p->a.n, ld = padded_ld(n);
    copy->cells = divide_up((int64_t)ld * n, BALANCED_CELLS) * BALANCED_CELLS;
    s->t = carve_tridiagonal(&room, n);
    s->z = copy->a = matrix_at(type, carve(&room, copy->cells, element_size(type)), n, n, ld);
    if (!in_place) {
        copy->tau = CARVE(&room, n, sheaf_scalar);
        s->z = carve_matrix(&room, type, n, n, ld);
    }
    s->late = room;
    CARVE(&room, n, double);
    return room.used + max64(balancing_bytes(copy->cells), in_place ? 0 : division_bytes(type, n, n));
}

static sheaf_status solve_copy(sheaf_context *ctx, solution *s, bool by_vendor)
{
    const eigen_table *table = ctx->backend->eigen;
    square_copy copy = {0};
    carver room;
    TRY(take_room(ctx, s->p->a.n, lay_out_copy(s, &copy, by_vendor, (carver){0}), &room));
    lay_out_copy(s, &copy, by_vendor, room);
    const view a = copy.a;
    TRY(ctx->backend->zero_bytes(ctx, a.values, (size_t)(copy.cells * a.element_size)));
    TRY(ctx->backend->blas->assign(
        ctx, &(assign_task){.a = s->p->a.a, .b = a, .below = COPIED, .diagonal = COPIED, .above = KEPT}));
    TRY(ctx->backend->blas->assign(
        ctx, &(assign_task){.a = a, .b = a, .below = KEPT, .diagonal = MADE_REAL, .above = KEPT}));
    TRY(balance_numbers(ctx, a.type, a.values, copy.cells, s->t, s->late));
    if (by_vendor)
        return table->whole(ctx, &(whole_task){.a = a, .values = s->t.d, .info = s->t.info});
    const one_stage_task task = {.a = a, .z = s->z, .d = s->t.d, .e = s->t.e, .tau = copy.tau};
    TRY(table->reduce_in_one_stage(ctx, &task));
    TRY(divide_and_conquer(ctx, s->t, 0, s->z, s->late));
    return table->transform_in_one_stage(ctx, &task);
}

sheaf_status solve_large(collective *m, const eigenproblem *p)
{
    sheaf_context *ctx = m->ctx;
    if (!p->count)
        return zero_counts(ctx, p->info, 1);
    TRY(check_order(ctx, p->a.n));
    const workspace_mark top = ctx->top;
    solution s = {p, is_root(m), .q = reflectors_for(ctx, &p->a)};
    const bool all_vectors = !m->team && !p->a.banded && p->vectors.cols == p->a.n;
    const bool by_vendor = p->a.n <= ctx->backend->eigen->whole_order;
    if (all_vectors && (by_vendor || p->a.n <= ctx->backend->eigen->one_stage_order))
        TRY(solve_copy(ctx, &s, by_vendor));
    else
        TRY(solve_in_stages(m, &s));
    TRY(write_values(ctx, s.t, s.t.d, p->first, p->count, p->values, s.late));
    if (p->values.rows)
        TRY(mark_failed(ctx, p->values, s.t.info));
    if (p->vectors.cols) {
        TRY(take_steps(ctx, TURN_SIGN, &(eigen_job){.type = s.z.type, p->a.n, 0, s.z.ld, s.z.values},
                       s.z.cols));
        TRY(copy_whole(ctx, s.z, p->vectors));
        TRY(mark_failed(ctx, p->vectors, s.t.info));
    }
    if (p->info)
        TRY(ctx->backend->copy_bytes(ctx, p->info, s.t.info, sizeof *p->info, ON_DEVICE));
    ctx->top = top;
    return SHEAF_OK;
}
