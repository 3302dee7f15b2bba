#include "krylov/space.h"
#include "runtime/exceptions.h"
#include "runtime/host_values.h"

#include "blas/blas.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE = 128, /* the norm kernels see a chunk as columns of this length, and give each a warp */
    RANGES = 3  /* of the squares that make up a norm */
};

static size_t bytes_of(const space *s, int64_t elements)
{
    return (size_t)elements * (size_t)element_size(s->type);
}

static int32_t padded_length(const space *s)
{
    return s->chunk * s->chunks;
}

space space_of(collective *team, sheaf_type type, int32_t n)
{
    const int32_t rows = max32(n, 1), chunks = (int32_t)divide_up(rows, LONGEST_CHUNK);
    const int32_t chunk = (int32_t)divide_up(divide_up(rows, chunks), LINE) * LINE;
    return (space){.ctx = team->ctx, .team = team, .type = type, .n = n, .chunk = chunk, .chunks = chunks};
}

sheaf_status space_grow(space *s, int32_t count, int32_t most)
{
    if (count <= s->capacity)
        return SHEAF_OK;
    const int32_t end = (int32_t)min64(most, max64(count, 2 * (int64_t)s->capacity));
    free(s->transit);
    free(s->sums);
    free(s->factors);
    s->transit = malloc(((size_t)end + 1) * (size_t)s->chunks * sizeof(number));
    s->sums = malloc((2 * (size_t)end + RANGES) * sizeof *s->sums);
    s->factors = malloc((size_t)end * sizeof *s->factors);
    if (!s->transit || !s->sums || !s->factors)
        return fail(s->ctx, SHEAF_NO_MEMORY, "out of host memory");
    void *memory = NULL;
    TRY(sheaf_malloc(s->ctx, &memory, bytes_of(s, (int64_t)(end - s->capacity) * padded_length(s))));
    s->slabs[s->slab_count++] = (slab){s->capacity, end, memory};
    s->capacity = end;
    return SHEAF_OK;
}

void space_free(space *s)
{
    for (int32_t i = 0; i < s->slab_count; i++)
        (void)sheaf_free(s->ctx, s->slabs[i].memory);
    free(s->transit);
    free(s->sums);
    free(s->factors);
}

static const slab *slab_of(const space *s, int32_t v)
{
    const slab *found = s->slabs;
    while (found->end <= v)
        found++;
    return found;
}

static char *address(const space *s, int32_t v)
{
    const slab *home = slab_of(s, v);
    return home->memory + bytes_of(s, (int64_t)(v - home->first) * padded_length(s));
}

/* A member for each chunk, with a column for each of `count` vectors, or for those that the slab has. */
static view chunks_of(const space *s, int32_t first, int32_t count)
{
    view v = view_packed(s->type, address(s, first), s->chunk, min32(count, slab_of(s, first)->end - first),
                         s->chunks);
    v.ld = padded_length(s);
    v.stride = s->chunk;
    return v;
}

static sheaf_status clear_padding(space *s, int32_t v)
{
    const size_t bytes = bytes_of(s, padded_length(s) - s->n);
    if (!bytes)
        return SHEAF_OK;
    TRY(context_enter(s->ctx));
    return context_leave(s->ctx,
                         s->ctx->backend->zero_bytes(s->ctx, address(s, v) + bytes_of(s, s->n), bytes));
}

static sheaf_status copy_in(sheaf_context *ctx, const view *column, const void *vector)
{
    return copy_whole(ctx, *column, *(const view *)vector);
}

static sheaf_status copy_out(sheaf_context *ctx, const view *column, const void *vector)
{
    return copy_whole(ctx, *(const view *)vector, *column);
}

static sheaf_status transfer(space *s, int32_t v, call c, int operand, int32_t column, usage use)
{
    const view vector = view_packed(s->type, address(s, v), s->n, 1, 1);
    c.operands[0] = view_block(c.operands[operand], 0, column, REST, 1);
    c.usages[0] = use;
    c.operand_count = 1;
    return s->n ? call_run(&c, use == READ ? copy_in : copy_out, &vector) : SHEAF_OK;
}

sheaf_status space_load(space *s, int32_t v, const call *c, int operand, int32_t column)
{
    TRY(transfer(s, v, *c, operand, column, READ));
    return clear_padding(s, v);
}

sheaf_status space_store(space *s, int32_t v, const call *c, int operand, int32_t column)
{
    return transfer(s, v, *c, operand, column, WRITTEN);
}

static sheaf_scalar scalar_of(number x)
{
    return (sheaf_scalar){creal(x), cimag(x)};
}

static sheaf_status upload_factors(space *s, view to, const number *factors)
{
    if (to.rows <= 1)
        return to.rows ? set_whole(s->ctx, to, to, scalar_of(*factors)) : SHEAF_OK;
    const int parts = 1 + is_complex(s->type);
    for (int64_t i = 0; i < (int64_t)to.rows * parts; i++) {
        const double value = i % parts ? cimag(factors[i / parts]) : creal(factors[i / parts]);
        if (real_type(s->type) == SHEAF_F32)
            ((float *)s->transit)[i] = (float)value;
        else
            ((double *)s->transit)[i] = value;
    }
    return s->ctx->backend->copy_bytes(s->ctx, to.values, s->transit, bytes_of(s, to.rows), TO_DEVICE);
}

static sheaf_status combine(space *s, int32_t v, number kept, const number *factors, int32_t first,
                            int32_t count)
{
    void *memory = NULL;
    TRY(workspace_take(s->ctx, bytes_of(s, s->capacity), &memory));
    view shared = view_packed(s->type, memory, count, 1, 1);
    TRY(upload_factors(s, shared, factors));
    shared.count = s->chunks;
    shared.stride = 0;
    int32_t done = 0;
    do {
        const view a = chunks_of(s, first + done, count - done);
        const gemv_task task = {.a = a,
                                .x = view_block(shared, done, 0, a.cols, 1),
                                .y = chunks_of(s, v, 1),
                                .alpha = ONE,
                                .beta = done ? ONE : scalar_of(kept)};
        TRY(s->ctx->backend->blas->gemv(s->ctx, &task));
        done += a.cols;
    } while (done < count);
    return SHEAF_OK;
}

sheaf_status space_combine(space *s, int32_t v, number kept, const number *factors, int32_t first,
                           int32_t count)
{
    TRY(context_enter(s->ctx));
    return context_leave(s->ctx, combine(s, v, kept, factors, first, count));
}

sheaf_status space_shift(space *s, int32_t v, int power)
{
    if (!power)
        return SHEAF_OK;
    TRY(space_scale(s, v, ldexp(1, power / 2)));
    return space_scale(s, v, ldexp(1, power - power / 2));
}

/* Leaves in s->transit the `count` products of each chunk, and then the chunks' norms. */
static sheaf_status measure_chunks(space *s, int32_t v, int32_t first, int32_t count)
{
    const backend *table = s->ctx->backend;
    void *memory = NULL;
    TRY(workspace_take(s->ctx, bytes_of(s, (s->capacity + INT64_C(1)) * s->chunks), &memory));
    const view products = view_packed(s->type, memory, count, 1, s->chunks);
    for (int32_t done = 0; done < count;) {
        const view a = chunks_of(s, first + done, count - done);
        const gemv_task task = {.a = view_adjoint(a),
                                .x = chunks_of(s, v, 1),
                                .y = view_block(products, done, 0, a.cols, 1),
                                .alpha = ONE,
                                .beta = ZERO};
        TRY(table->blas->gemv(s->ctx, &task));
        done += a.cols;
    }
    const size_t product_bytes = bytes_of(s, (int64_t)count * s->chunks);
    const norm_task task = {.a = view_packed(s->type, address(s, v), LINE, s->chunk / LINE, s->chunks),
                            .kind = SHEAF_NORM_FROBENIUS,
                            .norms = (char *)memory + product_bytes};
    TRY(table->blas->norm(s->ctx, &task));
    const size_t norm_bytes = (size_t)s->chunks * (size_t)element_size(real_type(s->type));
    return table->copy_bytes(s->ctx, s->transit, memory, product_bytes + norm_bytes, TO_HOST);
}

/* Blue's sums: small, middling and large numbers are squared at three scales. */
static const double RANGE_SCALES[RANGES] = {0x1p600, 1, 0x1p-600};

static void add_square(double squares[RANGES], double size)
{
    const int range = (size > 0x1p-450) + (size > 0x1p450);
    const double scaled = size * RANGE_SCALES[range];
    squares[range] += scaled * scaled;
}

static double root_of(const double squares[RANGES])
{
    double root = 0;
    for (int range = 0; range < RANGES; range++)
        root = hypot(root, sqrt(squares[range]) / RANGE_SCALES[range]);
    return root;
}

sheaf_status space_measure(space *s, int32_t v, double *norm, number *products, int32_t first, int32_t count)
{
    TRY(context_enter(s->ctx));
    TRY(context_leave(s->ctx, measure_chunks(s, v, first, count)));
    const int64_t reals = is_complex(s->type) ? 2 * (int64_t)count : count;
    double *sums = s->sums;
    memset(sums, 0, (size_t)(reals + RANGES) * sizeof *sums);
    for (int32_t chunk = 0; chunk < s->chunks; chunk++) {
        for (int64_t i = 0; i < reals; i++)
            sums[i] += real_at(s->type, s->transit, chunk * reals + i);
        add_square(sums + reals, real_at(s->type, s->transit, s->chunks * reals + chunk));
    }
    TRY(team_sum(s->team, sums, reals + RANGES));
    for (int64_t j = 0; j < count; j++)
        products[j] = is_complex(s->type) ? sums[2 * j] + I * sums[2 * j + 1] : sums[j];
    *norm = root_of(sums + reals);
    return SHEAF_OK;
}

sheaf_status space_apply(space *s, const sheaf_operator *op, const char *name, int32_t from, int32_t to)
{
    sheaf_context *ctx = s->ctx;
    TRY(team_agree(s->team));
    char earlier[sizeof ctx->message];
    memcpy(earlier, ctx->message, sizeof earlier);
    ctx->message[0] = '\0';
    const sheaf_status status = CALL_BACK(op->apply(op->user, ctx, address(s, from), address(s, to)));
    if (status != SHEAF_OK)
        return ctx->message[0] ? status : fail(ctx, status, "the %s failed with status %d", name, status);
    memcpy(ctx->message, earlier, sizeof earlier);
    return clear_padding(s, to);
}
