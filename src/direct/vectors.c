/* Operations on a wave's vectors. Kernels leave a result for each strip, and the host joins them in order. */
#include "direct/solver.h"

#include <float.h>
#include <math.h>

enum { ALIGNMENT = 256, VECTORS = 3 };

/* Arioli, Demmel and Duff take a row's terms for noise under 1000·rows·ε of its reach. Without a cap, that
 * would be every row in single precision. */
static const double ROW_NOISE = 1000, MOST_NOISE = 0x1p-10;

static double aligned(double bytes)
{
    return ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

typedef struct solver_bytes {
    double vector, work, results, weights, norms, active;
} solver_bytes;

static solver_bytes bytes_of(const wave *w, int32_t columns)
{
    const double row = (double)cell_bytes(w) * columns, lanes = (double)w->width * columns;
    return (solver_bytes){aligned((double)w->rows * row),
                          aligned((double)w->front_rows * row),
                          aligned((double)w->strip_count * lanes * sizeof(lane_error)),
                          aligned(w->group_count * lanes * sizeof(weight_pair)),
                          aligned(w->group_count * lanes * sizeof(solution_norms)),
                          aligned(w->group_count)};
}

double solving_bytes(const wave *w, int32_t columns)
{
    const solver_bytes bytes = bytes_of(w, columns);
    return VECTORS * bytes.vector + bytes.work + bytes.results + bytes.weights + bytes.norms + bytes.active;
}

static void *advance(char **next, double bytes)
{
    void *taken = *next;
    *next += (size_t)bytes;
    return taken;
}

sheaf_status open_solver(solver *s, const call *c, const wave_plan *plan, int32_t columns, bool transposed)
{
    const wave *w = &plan->wave;
    const solver_bytes bytes = bytes_of(w, columns);
    *s = (solver){c, plan, columns, transposed, .lanes = (int64_t)columns * w->group_count * w->width};
    s->busy = TAKE(&s->memory, s->lanes, bool);
    s->errors = TAKE(&s->memory, s->lanes, system_error);
    s->progress = TAKE(&s->memory, s->lanes, progress);
    s->measures = TAKE(&s->memory, s->lanes, lane_error);
    s->sums = TAKE(&s->memory, s->lanes, sheaf_scalar);
    s->weights = TAKE(&s->memory, s->lanes, weight_pair);
    s->norms = TAKE(&s->memory, s->lanes, solution_norms);
    s->fetched = TAKE(&s->memory, (int64_t)bytes.results, char);
    s->active = TAKE(&s->memory, w->group_count, bool);
    if (s->memory.failed)
        return lack_host_memory(c);

    void *block = NULL;
    TRY(take_workspace(c, solving_bytes(w, columns), &block));
    char *next = block;
    void **const vectors[VECTORS] = {&s->b, &s->x, &s->residual};
    for (int v = 0; v < VECTORS; v++)
        *vectors[v] = advance(&next, bytes.vector);
    s->work = advance(&next, bytes.work);
    s->results = advance(&next, bytes.results);
    s->sent_weights = advance(&next, bytes.weights);
    s->sent_norms = advance(&next, bytes.norms);
    s->sent_active = advance(&next, bytes.active);
    return SHEAF_OK;
}

void close_solver(solver *s)
{
    pool_drain(&s->memory);
}

sheaf_status take_vector(const solver *s, void **vector)
{
    const double bytes = bytes_of(&s->plan->wave, s->columns).vector;
    TRY(check_room(s->c, "a vector for refinement", bytes));
    return workspace_take(s->c->ctx, (size_t)bytes, vector);
}

int64_t system_of(const solver *s, int64_t lane)
{
    const wave *w = &s->plan->wave;
    const group *g = &s->plan->groups[lane / w->width % w->group_count];
    return lane % w->width < g->systems ? g->system + lane % w->width : -1;
}

sheaf_status choose_groups(solver *s)
{
    const wave *w = &s->plan->wave;
    s->any_busy = false;
    s->all_active = true;
    for (int32_t g = 0; g < w->group_count; g++) {
        bool active = false;
        for (int64_t column = 0; column < s->columns; column++)
            for (int32_t l = 0; l < w->width; l++)
                active |= s->busy[(column * w->group_count + g) * w->width + l];
        s->active[g] = active;
        s->any_busy |= active;
        s->all_active &= active;
    }
    return s->any_busy && !s->all_active ? send_bytes(s->c->ctx, s->sent_active, s->active, w->group_count)
                                         : SHEAF_OK;
}

static const bool *active_of(const solver *s)
{
    return s->all_active ? NULL : s->sent_active;
}

sheaf_status apply_inverse(const solver *s, const void *b, void *x)
{
    sheaf_context *ctx = s->c->ctx;
    const step_list *levels = &s->plan->sweep_steps;
    sweep_task task = {.wave = s->plan->wave,
                       .transposed = s->transposed,
                       .columns = s->columns,
                       .b = b,
                       .work = s->work,
                       .x = x,
                       .active = active_of(s)};
    for (int64_t k = 0; k < 2 * levels->count; k++) {
        task.backward = k >= levels->count;
        const level_step *fronts = &levels->at[task.backward ? 2 * levels->count - 1 - k : k];
        task.stage = stage_of(s->plan, fronts);
        TRY(fronts->first_dense < 0 ? ctx->backend->direct->sweep(ctx, &task)
                                    : sweep_large(ctx, s->plan, fronts, task));
    }
    return SHEAF_OK;
}

static error_norms larger_norms(error_norms a, error_norms b)
{
    return (error_norms){larger(a.residual, b.residual), larger(a.matrix, b.matrix),
                         larger(a.solution, b.solution), larger(a.right_side, b.right_side)};
}

static void join_measures(const solver *s, int64_t lane, int64_t result, bool first)
{
    const lane_error *piece = (const lane_error *)s->fetched + result;
    lane_error *whole = &s->measures[lane];
    *whole = first
                 ? *piece
                 : (lane_error){larger_norms(whole->scaled, piece->scaled),
                                larger_norms(whole->plain, piece->plain),
                                larger(whole->strict, piece->strict), larger(whole->lenient, piece->lenient)};
    /* A row's sum may overflow. Too small a norm only makes the error look larger. */
    const double most = real_type(s->plan->wave.type) == SHEAF_F32 ? FLT_MAX : DBL_MAX;
    whole->plain.matrix = whole->plain.matrix > most ? most : whole->plain.matrix;
}

static void join_sums(const solver *s, int64_t lane, int64_t result, bool first)
{
    const sheaf_scalar piece = ((const sheaf_scalar *)s->fetched)[result], sum = s->sums[lane];
    s->sums[lane] = first ? piece : (sheaf_scalar){sum.re + piece.re, sum.im + piece.im};
}

static sheaf_status join_results(const solver *s, int64_t size,
                                 void (*join)(const solver *s, int64_t lane, int64_t result, bool first))
{
    const wave *w = &s->plan->wave;
    TRY(fetch_bytes(s->c->ctx, s->fetched, s->results, s->columns * w->strip_count * w->width * size));
    int64_t result = 0;
    for (int64_t column = 0; column < s->columns; column++)
        for (const strip *at = s->plan->strips; at < s->plan->strips + w->strip_count; at++)
            for (int32_t l = 0; l < w->width; l++, result++) {
                const int64_t lane = (column * w->group_count + at->group) * w->width + l;
                if (s->busy[lane])
                    join(s, lane, result, !at->first);
            }
    return SHEAF_OK;
}

static sheaf_status measure_residual(const solver *s, const void *b, const void *x, void *residual,
                                     row_floors floors)
{
    sheaf_context *ctx = s->c->ctx;
    const residual_task task = {.wave = s->plan->wave,
                                .columns = s->columns,
                                .transposed = s->transposed,
                                .b = b,
                                .x = x,
                                .residual = residual,
                                .active = active_of(s),
                                .measures = s->results,
                                .floors = floors,
                                .units = s->units};
    TRY(ctx->backend->direct->residual(ctx, &task));
    return join_results(s, sizeof(lane_error), join_measures);
}

sheaf_status find_residual(const solver *s, const void *b, const void *x, void *residual)
{
    return measure_residual(s, b, x, residual, (row_floors){0});
}

sheaf_status add_floors(const solver *s, const void *x, double bound)
{
    bool any = false;
    for (int64_t l = 0; l < s->lanes; l++) {
        const lane_error *m = &s->measures[l];
        const bool wanted = s->busy[l] && m->strict > bound;
        s->norms[l] = wanted ? (solution_norms){m->scaled.solution, m->plain.solution} : (solution_norms){0};
        any |= wanted;
    }
    if (!any)
        return SHEAF_OK;
    const double noise = ROW_NOISE * epsilon_of(s->plan->wave.type);
    const row_floors floors = {s->sent_norms, .share = noise, .per_row = noise, .most = MOST_NOISE};
    TRY(send_bytes(s->c->ctx, s->sent_norms, s->norms, s->lanes * (int64_t)sizeof *s->norms));
    return measure_residual(s, s->b, x, s->residual, floors);
}

sheaf_status find_dots(const solver *s, const void *a, const void *b)
{
    sheaf_context *ctx = s->c->ctx;
    TRY(ctx->backend->direct->dot(ctx, &(dot_task){.wave = s->plan->wave,
                                                   .columns = s->columns,
                                                   .a = a,
                                                   .b = b,
                                                   .active = active_of(s),
                                                   .sums = s->results,
                                                   .units = s->units}));
    return join_results(s, sizeof(sheaf_scalar), join_sums);
}

sheaf_status add_multiples(const solver *s, const void *a, const void *b, void *sum)
{
    sheaf_context *ctx = s->c->ctx;
    TRY(send_bytes(ctx, s->sent_weights, s->weights, s->lanes * (int64_t)sizeof *s->weights));
    return ctx->backend->direct->combine(ctx, &(combine_task){.wave = s->plan->wave,
                                                              .columns = s->columns,
                                                              .a = a,
                                                              .b = b,
                                                              .sum = sum,
                                                              .active = active_of(s),
                                                              .weights = s->sent_weights});
}

double backward_error(error_norms n)
{
    if (!isfinite(n.residual) || !isfinite(n.solution) || !isfinite(n.right_side))
        return NAN;
    const double whole = n.matrix * n.solution + n.right_side;
    if (whole <= DBL_MAX)
        return n.residual ? n.residual / whole : 0;
    const double shrink = 0.25 / fmax(1, n.matrix);
    return n.residual * shrink / (n.matrix * shrink * n.solution + n.right_side * shrink);
}
