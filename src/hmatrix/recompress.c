/* The least rank of u·vᵀ. With u = Qu·Ru, v = Qv·Rv and the SVD Ru·Rvᵀ = W·Σ·Zᴴ, the new factors are Qu·W·Σ
 * and Qv·conj(Z), cut where the rest of Σ is allowed to go. A batch holds all the u, and then all the v. */
#include "blas/blas.h"
#include "hmatrix/builder.h"
#include "qr/qr.h"
#include "spectral/spectrum.h"

/* The views of one batch. */
typedef struct factoring {
    int64_t count; /* of candidates */
    view factors, tau, triangles, cores;
} factoring;

static view ragged(sheaf_type type, const int32_list *rows, const int32_list *cols)
{
    int32_t most_rows = 0, most_cols = 1;
    for (int64_t i = 0; i < rows->count; i++) {
        most_rows = max32(most_rows, rows->at[i]);
        most_cols = max32(most_cols, cols ? cols->at[i] : 1);
    }
    view v = view_packed(type, NULL, most_rows, most_cols, rows->count);
    v.stride = 0;
    v.sizes = (size_arrays){ON_DEVICE_AT(*rows), cols ? ON_DEVICE_AT(*cols) : NULL, NULL};
    v.host_sizes = (size_arrays){rows->at, cols ? cols->at : NULL, NULL};
    return v;
}

static view placed(view v, void *values, const int64_list *offsets)
{
    v.values = values;
    v.offsets = ON_DEVICE_AT(*offsets);
    return v;
}

static view pointed(view v, const pointer_list *pointers)
{
    v.pointers = ON_DEVICE_AT(*pointers);
    return v;
}

static view half(const factoring *f, view v, int which)
{
    return view_slice(v, which * f->count, f->count);
}

static sheaf_status describe_batch(builder *b, factoring *f)
{
    sheaf_context *ctx = b->ctx;
    recompression *r = &b->recompression;
    const sheaf_type type = b->h->info.type;
    const int64_t size = element_size(type);
    r->factors.count = r->rows.count = r->ranks.count = r->squares.count = r->columns.count = 0;
    int64_t squares = 0, columns = 0;
    for (int which = 0; which < 2; which++)
        for (const candidate *c = b->candidates.at; c < b->candidates.at + f->count; c++) {
            TRY(APPEND(ctx, r->factors, which ? c->v : c->u));
            TRY(APPEND(ctx, r->rows, which ? c->leaf.cols : c->leaf.rows));
            TRY(APPEND(ctx, r->ranks, c->leaf.rank));
            TRY(APPEND(ctx, r->squares, squares));
            TRY(APPEND(ctx, r->columns, columns));
            squares += (int64_t)c->leaf.rank * c->leaf.rank;
            columns += c->leaf.rank;
        }
    TRY(SEND(ctx, r->factors));
    TRY(SEND(ctx, r->rows));
    TRY(SEND(ctx, r->ranks));
    TRY(SEND(ctx, r->squares));
    TRY(SEND(ctx, r->columns));
    TRY(AWAIT(ctx, r->info, f->count));
    TRY(AWAIT(ctx, r->values, columns / 2 * element_size(real_type(type))));
    TRY(buffer_reserve(ctx, &r->scratch, (squares / 2 * 3 + columns) * size));
    f->factors = pointed(ragged(type, &r->rows, &r->ranks), &r->factors);
    f->triangles = placed(ragged(type, &r->ranks, &r->ranks), r->scratch.memory, &r->squares);
    f->cores = half(f, placed(f->triangles, r->scratch.memory + squares * size, &r->squares), 0);
    f->tau = placed(ragged(type, &r->ranks, NULL), r->scratch.memory + squares / 2 * 3 * size, &r->columns);
    return SHEAF_OK;
}

/* Leaves Z in the place of Rv, and Σ on the host. */
static sheaf_status find_values(builder *b, const factoring *f)
{
    sheaf_context *ctx = b->ctx;
    recompression *r = &b->recompression;
    const view values =
        placed(ragged(real_type(f->cores.type), &r->ranks, NULL), ON_DEVICE_AT(r->values), &r->columns);
    TRY(blocked_geqrf(ctx, f->factors, f->tau, NULL));
    TRY(copy_triangle(ctx, SHEAF_UPPER, f->factors, f->triangles));
    TRY(ctx->backend->blas->gemm(ctx, &(gemm_task){.a = half(f, f->triangles, 0),
                                                   .b = view_transposed(half(f, f->triangles, 1)),
                                                   .c = f->cores,
                                                   .alpha = ONE,
                                                   .partial = true}));
    TRY(find_spectrum(ctx, (spectrum_task){.a = f->cores,
                                           .values = half(f, values, 0),
                                           .left = no_vectors(&f->cores),
                                           .right = half(f, f->triangles, 1),
                                           .info = ON_DEVICE_AT(r->info)}));
    TRY(FETCH(ctx, r->info));
    return FETCH(ctx, r->values);
}

static double value_at(const builder *b, int64_t i)
{
    return real_at(b->h->info.type, b->recompression.values.at, i);
}

/* The first of the values before `end` whose norm is within `allowed`. */
static int32_t tail_start(const builder *b, int64_t first, int32_t end, double allowed)
{
    double squares = 0;
    for (; end > 0; end--) {
        const double value = value_at(b, first + end - 1), share = value ? value / allowed : 0;
        if (!((squares += share * share) <= 1))
            break;
    }
    return end;
}

static void choose_rank(const builder *b, candidate *c, int64_t first)
{
    const double largest = c->leaf.rank ? value_at(b, first) : 0;
    double squares = 0;
    for (int32_t j = 0; largest > 0 && j < c->leaf.rank; j++)
        squares += pow(value_at(b, first + j) / largest, 2);
    c->norm = largest * sqrt(squares);
    c->allowed = hypot(relative_allowance(b, c->block) * c->norm, allowance_floor(b, c->block));
    /* In single precision, the rounding errors of these steps take much of a tight allowance. */
    const double noise =
        real_type(b->h->info.type) == SHEAF_F32 && c->norm > 0 ? 13 * 0x1p-24 * c->norm / c->allowed : 0;
    const double share = sqrt(fmax(0.1, TRUNCATION_SHARE * TRUNCATION_SHARE - noise * noise));
    const int32_t rank = tail_start(b, first, c->leaf.rank, share * c->allowed);

    /* Rounding both factors changes their columns' product by up to twice the roundoff. */
    const double narrow_norm = fmin(ROUNDING_SHARE * c->allowed / (2 * NARROW_ROUNDOFF), MOST_NARROW);
    const bool narrows =
        real_type(b->h->info.type) == SHEAF_F64 && c->allowed >= LEAST_NARROW * NARROW_ROUNDOFF;
    c->wide = narrows ? tail_start(b, first, rank, narrow_norm) : rank;
    c->leaf.rank =
        rank * ((int64_t)c->leaf.rows + c->leaf.cols) < (int64_t)c->leaf.rows * c->leaf.cols ? rank : -1;
}

static sheaf_status take_results(builder *b, const factoring *f)
{
    sheaf_context *ctx = b->ctx;
    recompression *r = &b->recompression;
    const int64_t size = element_size(b->h->info.type);
    TRY(RESIZE(ctx, r->kept, 2 * f->count));
    TRY(RESIZE(ctx, r->results, 2 * f->count));
    int64_t bytes = 0;
    for (int64_t i = 0; i < f->count; i++) {
        candidate *c = &b->candidates.at[i];
        if (c->leaf.rank && r->info.at[i])
            c->leaf.rank = -1;
        else
            choose_rank(b, c, r->columns.at[i]);
        r->kept.at[i] = r->kept.at[f->count + i] = max32(0, c->leaf.rank);
        bytes += r->kept.at[i] * ((int64_t)c->leaf.rows + c->leaf.cols) * size;
    }
    char *memory = NULL;
    TRY(shelf_take(&b->shelf, bytes, &memory));
    for (int64_t i = 0; i < f->count; i++) {
        candidate *c = &b->candidates.at[i];
        r->results.at[i] = c->u = memory;
        r->results.at[f->count + i] = c->v = c->u + (int64_t)r->kept.at[i] * c->leaf.rows * size;
        memory = c->v + (int64_t)r->kept.at[i] * c->leaf.cols * size;
    }
    TRY(SEND(ctx, r->kept));
    return SEND(ctx, r->results);
}

/* W·Σ is found as the core times Z, which spares the left vectors. */
static sheaf_status form_results(builder *b, const factoring *f)
{
    sheaf_context *ctx = b->ctx;
    recompression *r = &b->recompression;
    const view small = placed(ragged(f->cores.type, &r->ranks, &r->kept), r->scratch.memory, &r->squares),
               results = pointed(ragged(f->cores.type, &r->rows, &r->kept), &r->results);
    TRY(ctx->backend->blas->gemm(
        ctx,
        &(gemm_task){
            .a = f->cores, .b = half(f, small, 1), .c = half(f, small, 0), .alpha = ONE, .partial = true}));
    TRY(copy_whole(ctx, half(f, small, 0), half(f, results, 0)));
    TRY(copy_whole(ctx, view_conjugated(half(f, small, 1)), half(f, results, 1)));
    return blocked_reflect(ctx, (reflect_task){.v = f->factors, .tau = f->tau, .c = results, .goal = APPLY_Q},
                           NULL);
}

sheaf_status recompress(builder *b)
{
    factoring f = {.count = b->candidates.count};
    if (!f.count)
        return SHEAF_OK;
    TRY(describe_batch(b, &f));
    const bool any = f.triangles.rows > 0;
    if (any)
        TRY(find_values(b, &f));
    TRY(take_results(b, &f));
    return any ? form_results(b, &f) : SHEAF_OK;
}

void recompression_release(sheaf_context *ctx, recompression *r)
{
    RELEASE(ctx, r->factors);
    RELEASE(ctx, r->results);
    RELEASE(ctx, r->rows);
    RELEASE(ctx, r->ranks);
    RELEASE(ctx, r->kept);
    RELEASE(ctx, r->info);
    RELEASE(ctx, r->squares);
    RELEASE(ctx, r->columns);
    RELEASE(ctx, r->values);
    buffer_release(ctx, &r->scratch);
}
