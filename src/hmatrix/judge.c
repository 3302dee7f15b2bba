/* The forward error of a solution. With A for the exact matrix and λ for its least eigenvalue,
 *
 *     ‖x − A⁻¹·b‖ ≤ (‖(A − H)·x‖ + ‖b − H·x‖) / λ.
 *
 * For a covariance, the tolerance bounds the first term, and the shift bounds λ. Where that is not enough,
 * both are measured. Any other matrix has no exact rows to offer. Its errors count as noise of the size that
 * the build found, and λ is the factor by which H⁻¹ magnifies noise, inverted: an estimate in place of a
 * bound. */
#include "hmatrix/host.h"
#include "hmatrix/system.h"

enum { SAMPLED_ROWS = 128, FETCHED_ENTRIES = 1 << 20 };

/* Inverse iteration approaches the least eigenvalue from above. */
#define EIGENVALUE_SLACK 1.5

typedef struct trial {
    linear_system *system;
    sheaf_context *ctx;
    double eigenvalue; /* λ: the shift, until it is `estimated` */
    bool estimated;
    buffer vectors[2];
    byte_list x, product; /* on the host: the whole of x, and any vector's own rows */
    double_list entries;
    LIST(request) requests;
} trial;

static sheaf_status fetch_own(trial *t, const char *vector)
{
    const sheaf_hmatrix_info *info = &t->system->h->info;
    TRY(RESIZE(t->ctx, t->product, (int64_t)info->own_rows * element_size(info->type)));
    TRY(context_enter(t->ctx));
    return context_leave(t->ctx, fetch_bytes(t->ctx, t->product.at, vector, t->product.count));
}

static sheaf_status find_norm(trial *t, const char *vector, double *norm)
{
    const sheaf_hmatrix_info *info = &t->system->h->info;
    TRY(fetch_own(t, vector));
    *norm = host_norm(info->type, t->product.at, info->own_rows, 1);
    return team_norm(t->system->collective, norm);
}

static sheaf_status reserve_vectors(trial *t)
{
    const sheaf_hmatrix_info *info = &t->system->h->info;
    TRY(context_enter(t->ctx));
    sheaf_status status = SHEAF_OK;
    for (int k = 0; k < 2 && status == SHEAF_OK; k++)
        status = buffer_reserve(t->ctx, &t->vectors[k], max64(1, info->own_rows) * element_size(info->type));
    return context_leave(t->ctx, status);
}

/* The exact entries of some rows, in double precision. */
static sheaf_status fetch_rows(trial *t, picks rows)
{
    const sheaf_hmatrix *h = t->system->h;
    TRY(AWAIT(t->ctx, t->entries, (int64_t)rows.count * h->info.cols));
    TRY(RESIZE(t->ctx, t->requests, 1));
    t->requests.at[0] = (request){rows, all_of(0, h->info.cols), ON_DEVICE_AT(t->entries)};
    TRY(SEND(t->ctx, t->requests));
    TRY(t->ctx->backend->hmatrix->fill(t->ctx, &(fill_task){.type = SHEAF_F64,
                                                            .formula = &h->oracle.formula,
                                                            .requests = ON_DEVICE_AT(t->requests),
                                                            .count = 1,
                                                            .largest = t->entries.count}));
    return FETCH(t->ctx, t->entries);
}

/* ‖A·x − product‖ on this rank's rows, as evenly spaced ones suggest. It runs within the context. */
static sheaf_status sample_deviation(trial *t, const void *x, double *deviation)
{
    const sheaf_hmatrix_info *info = &t->system->h->info;
    TRY(make_whole(t->system, t->system->collective, &x));
    TRY(RESIZE(t->ctx, t->x, (int64_t)info->cols * element_size(info->type)));
    TRY(fetch_bytes(t->ctx, t->x.at, x, t->x.count));
    const int32_t step = max32(1, info->own_rows / SAMPLED_ROWS), count = info->own_rows / step,
                  most = max32(1, FETCHED_ENTRIES / info->cols);
    *deviation = 0;
    for (int32_t done = 0; done < count; done += most) {
        const picks rows = {info->first_row,        info->own_rows, min32(most, count - done),
                            done * step + step / 2, step,           NULL};
        TRY(fetch_rows(t, rows));
        for (int32_t i = 0; i < rows.count; i++) {
            double complex sum = -element_at(info->type, t->product.at, picked(&rows, i) - info->first_row);
            for (int64_t j = 0; j < info->cols; j++)
                sum += t->entries.at[i + j * rows.count] * element_at(info->type, t->x.at, j);
            *deviation = hypot(*deviation, cabs(sum) * sqrt((double)info->own_rows / count));
        }
    }
    return SHEAF_OK;
}

/* ‖(A − H)·x‖, with the rounding errors of H's product. */
static sheaf_status measure_deviation(trial *t, const char *x, double *deviation)
{
    TRY(reserve_vectors(t));
    TRY(team_agree(t->system->collective));
    TRY(apply_matrix(t->system, t->ctx, x, t->vectors[0].memory));
    TRY(fetch_own(t, t->vectors[0].memory));
    TRY(context_enter(t->ctx));
    TRY(context_leave(t->ctx, sample_deviation(t, x, deviation)));
    return team_norm(t->system->collective, deviation);
}

static sheaf_status send_noise(trial *t, char *vector)
{
    const sheaf_hmatrix_info *info = &t->system->h->info;
    const int64_t parts = is_complex(info->type) ? 2 : 1;
    TRY(RESIZE(t->ctx, t->product, (int64_t)info->own_rows * element_size(info->type)));
    for (int64_t i = 0; i < info->own_rows * parts; i++) {
        const double noise =
            (double)(scrambled((uint64_t)(info->first_row * parts + i + 1)) >> 11) * 0x1p-52 - 1;
        if (real_type(info->type) == SHEAF_F32)
            ((float *)t->product.at)[i] = (float)noise;
        else
            ((double *)t->product.at)[i] = noise;
    }
    TRY(context_enter(t->ctx));
    return context_leave(t->ctx, send_bytes(t->ctx, vector, t->product.at, t->product.count));
}

static bool has_exact_rows(const sheaf_hmatrix *h)
{
    return h->oracle.points.count;
}

/* Inverse iteration from noise: two steps for a covariance, else one. The residuals are under what noise has
 * of any one eigenvector. If the steps do not converge, the estimate stays 0. */
static sheaf_status estimate_eigenvalue(trial *t)
{
    linear_system rough = *t->system;
    oracle *o = &rough.h->oracle;
    const int last = has_exact_rows(rough.h);
    rough.options = (sheaf_krylov_options){.progress = rough.options.progress, .user = rough.options.user};
    TRY(reserve_vectors(t));
    TRY(send_noise(t, t->vectors[0].memory));
    sheaf_status status = SHEAF_OK;
    for (int k = 0; k <= last && status == SHEAF_OK; k++)
        status = iterate(&rough, &(column){t->vectors[k].memory, t->vectors[!k].memory,
                                           .tolerance = 0.1 / sqrt(rough.h->info.rows)});
    if (status == SHEAF_OK) {
        double norms[2];
        TRY(find_norm(t, t->vectors[0].memory, &norms[0]));
        TRY(find_norm(t, t->vectors[1].memory, &norms[1]));
        o->least_eigenvalue = norms[last] / norms[!last] / (last ? EIGENVALUE_SLACK : 1);
    }
    o->estimated = status == SHEAF_OK || status == SHEAF_NO_CONVERGENCE;
    return o->estimated ? SHEAF_OK : status;
}

static sheaf_status refuse_solution(const linear_system *s, double error)
{
    const oracle *o = &s->h->oracle;
    if (!has_exact_rows(s->h))
        return fail(
            s->collective->ctx, SHEAF_NO_CONVERGENCE,
            "the solution may be off by %.3g%%, not %g%%: the matrix is too ill-conditioned for the default "
            "tolerance; give it one of %.0e or less",
            100 * fmin(1, error), 100 * FORWARD_TOLERANCE,
            s->h->info.tolerance * FORWARD_TOLERANCE / fmin(1e4, 10 * error));
    const char *cause = o->lacked_memory
                            ? "the matrix that this needs does not fit in memory; raise the shift"
                        : o->formula.shift <= 0 ? "without a shift the tolerance is only 1e-4; add a shift"
                        : real_type(s->h->info.type) == SHEAF_F32
                            ? "single precision is not enough for this shift; use double, raise the shift"
                            : "double precision is not enough for this shift; raise it";
    return fail(s->collective->ctx, SHEAF_NO_CONVERGENCE,
                "the solution may be off by %.3g%%, not %g%%: %s, or give the matrix a tolerance",
                100 * fmin(1, error), 100 * FORWARD_TOLERANCE, cause);
}

/* The terms of the bound, each divided by ‖x‖. A residual that the caller asked for does not count. */
typedef struct terms {
    double deviation, residual;
} terms;

static bool is_within(const trial *t, terms e)
{
    return e.deviation + e.residual <= FORWARD_TOLERANCE * t->eigenvalue;
}

static sheaf_status find_terms(trial *t, const column *c, double right_side, terms *e)
{
    const linear_system *s = t->system;
    double norm = 0;
    TRY(find_norm(t, c->x, &norm));
    const sheaf_hmatrix_info *info = &s->h->info;
    e->deviation = info->norm * (has_exact_rows(s->h) ? info->tolerance : info->error / sqrt(info->rows));
    e->residual = s->options.tolerance != 0 ? 0 : c->residual * (right_side / norm);
    if (norm == 0 || !has_exact_rows(s->h) ||
        e->deviation <= (1 + MATRIX_SHARE) / 2 * FORWARD_TOLERANCE * t->eigenvalue)
        return SHEAF_OK;
    TRY(measure_deviation(t, c->x, &e->deviation));
    e->deviation /= norm;
    return SHEAF_OK;
}

/* Each round lowers the residual to what the bound leaves for it, or else finds a better λ. */
static sheaf_status hold_trial(trial *t, column *c, bool stuck)
{
    linear_system *s = t->system;
    const oracle *o = &s->h->oracle;
    const double least_residual = real_type(s->h->info.type) == SHEAF_F32 ? 0x1p-22 : 0x1p-50;
    double right_side = 0;
    TRY(find_norm(t, c->b, &right_side));
    while (right_side > 0) {
        terms e;
        TRY(find_terms(t, c, right_side, &e));
        if (is_within(t, e))
            break;
        const double room = FORWARD_TOLERANCE * t->eigenvalue - e.deviation;
        c->tolerance = c->residual * room / e.residual / 2;
        if (!stuck && e.residual > 0 && c->tolerance >= least_residual && has_iterations_left(s, c)) {
            const sheaf_status status = iterate(s, c);
            stuck = status == SHEAF_NO_CONVERGENCE;
            TRY(stuck ? SHEAF_OK : status);
        } else if (!t->estimated) {
            TRY(o->estimated ? SHEAF_OK : estimate_eigenvalue(t));
            t->eigenvalue = fmax(t->eigenvalue, o->least_eigenvalue);
            t->estimated = true;
        } else if (room > 0 && !has_iterations_left(s, c))
            return fail(t->ctx, SHEAF_NO_CONVERGENCE,
                        "the solution may be off by %.3g%% after %d iterations, which is the limit",
                        100 * fmin(1, (e.deviation + e.residual) / t->eigenvalue), c->iterations);
        else
            return refuse_solution(s, (e.deviation + e.residual) / t->eigenvalue);
    }
    return SHEAF_OK;
}

sheaf_status judge(linear_system *s, column *c, bool stuck)
{
    sheaf_context *ctx = s->collective->ctx;
    trial t = {.system = s, .ctx = ctx, .eigenvalue = fmax(0, s->h->oracle.formula.shift)};
    const sheaf_status status = hold_trial(&t, c, stuck);
    ENTER_TO_RELEASE(ctx);
    buffer_release(ctx, &t.vectors[0]);
    buffer_release(ctx, &t.vectors[1]);
    RELEASE(ctx, t.x);
    RELEASE(ctx, t.product);
    RELEASE(ctx, t.entries);
    RELEASE(ctx, t.requests);
    return status;
}
