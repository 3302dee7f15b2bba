#include "krylov/systems.h"

#include "runtime/team.h"
#include "support/samples.h"

const char *const method_names[METHODS] = {"GMRES", "BiCGStab", "CG"};

static linear_system system_of(const test *self, random_state *rng, sheaf_method method, matrix a,
                               int columns)
{
    return (linear_system){.a = {.entries = a},
                           .b = sample_entries((recipe){self->type, ORDINARY, draw(rng)}, a.rows, columns, 1),
                           .memory = SHEAF_DEVICE,
                           .options = {.size = sizeof(sheaf_krylov_options), .method = method}};
}

linear_system sample_system(const test *self, random_state *rng, sheaf_method method, int n, int columns)
{
    int failure = 0;
    const recipe r = {self->type, ORDINARY, draw(rng)};
    const matrix a = sample_definite(r, n, &failure), noise = sample_entries(r, n, n, 0.5 / sqrt(n + 1));
    for (int j = 0; method != SHEAF_CG && j < n; j++)
        for (int i = 0; i <= j; i++)
            *at(a, i, j) += *at(noise, i, j);
    round_to(self->type, a);
    return system_of(self, rng, method, a, columns);
}

linear_system diagonal_system(const test *self, random_state *rng, sheaf_method method, int n,
                              double condition)
{
    const matrix a = zeros(n, 1);
    for (int i = 0; i < n; i++)
        *at(a, i, 0) = 1 + (condition - 1) * i / max32(n - 1, 1);
    round_to(self->type, a);
    return system_of(self, rng, method, a, 1);
}

matrix jacobi(sheaf_type type, matrix a)
{
    const matrix inverse = zeros(a.rows, 1);
    for (int i = 0; i < a.rows; i++)
        *at(inverse, i, 0) = 1 / *at(a, i, i);
    round_to(type, inverse);
    return inverse;
}

int stop_at_two(void *user, int32_t iteration, double residual)
{
    (void)user;
    (void)residual;
    return iteration == 2;
}

/* A rank's rows of a map. */
typedef struct placed_map {
    map *map;
    const linear_system *system;
    operand rows;
    sheaf_operator op;
    void *whole; /* with a team: room for a whole vector, on the device and on the host */
    char *gathered;
} placed_map;

static matrix own_rows(const linear_system *s, matrix a)
{
    const int32_t *own = s->team ? s->starts + s->team->rank : (const int32_t[]){0, a.rows};
    return block_of(a, own[0], 0, own[1] - own[0], a.cols);
}

static sheaf_batch on_device(sheaf_type type, const void *values, int64_t rows, int64_t cols, int64_t count)
{
    sheaf_batch batch = sheaf_batch_strided(type, values, rows, cols, count);
    batch.memory = SHEAF_DEVICE;
    return batch;
}

static sheaf_status multiply(placed_map *p, collective *m, const void *x, void *y)
{
    const sheaf_batch *a = &p->rows.batch;
    const bool faulty = ++p->map->calls == p->map->faulty_call, diagonal = p->map->entries.cols == 1;
    if (faulty && p->map->fault)
        return p->map->fault;
    if (m->team && !diagonal) {
        const size_t size = sheaf_type_size(a->type);
        const int32_t *starts = p->system->starts;
        TRY(sheaf_copy_to_host(m->ctx, p->gathered + starts[m->team->rank] * size, x, a->rows * size));
        TRY(team_gather(m, p->gathered, starts, size));
        TRY(sheaf_copy_to_device(m->ctx, p->whole, p->gathered, a->cols * size));
        x = p->whole;
    }
    const int64_t rows = diagonal ? 1 : a->rows, count = diagonal ? a->rows : 1;
    const sheaf_batch entries = on_device(a->type, a->values, rows, a->cols, count),
                      from = on_device(a->type, x, a->cols, 1, count),
                      to = on_device(a->type, y, rows, 1, count);
    return sheaf_gemv(m->ctx, SHEAF_NO_TRANS, sheaf_real(faulty ? 1 + p->map->excess : 1), &entries, &from, 1,
                      sheaf_real(0), &to, 1);
}

static sheaf_status apply(void *user, sheaf_context *ctx, const void *x, void *y)
{
    placed_map *p = user;
    collective m = {.ctx = ctx, .team = p->map->entries.cols == 1 ? NULL : p->system->team};
    return team_end(&m, multiply(p, &m, x, y));
}

static bool place(const test *self, operand *x, sheaf_memory memory, matrix values)
{
    return operand_build(x, self->ctx, self->type, memory, &values, 1) && operand_upload(x, self->ctx);
}

static bool place_map(const test *self, placed_map *p, const linear_system *s, map *given)
{
    *p = (placed_map){given, s, {.name = "map"}, .op = {sizeof p->op, apply, p}};
    given->calls = 0;
    if (!given->entries.values)
        return true;
    const size_t bytes = s->team ? given->entries.rows * sheaf_type_size(self->type) : 0;
    p->gathered = scratch(bytes);
    return expect_ok(self->ctx, sheaf_malloc(self->ctx, &p->whole, bytes)) &&
           place(self, &p->rows, SHEAF_DEVICE, own_rows(s, given->entries));
}

/* Gives every rank all of x. */
static void collect(linear_system *s, matrix own)
{
    s->x = s->team ? zeros(s->b.rows, s->b.cols) : own;
    for (int j = 0; s->team && j < own.cols; j++) {
        for (int i = 0; i < own.rows; i++)
            *at(s->x, s->starts[s->team->rank] + i, j) = *at(own, i, j);
        s->team->gather(s->team->user, at(s->x, 0, j), s->starts, sizeof(number));
    }
}

sheaf_status solve_system(const test *self, linear_system *s)
{
    placed_map maps[2] = {0};
    operand b = {.name = "b", .layout = s->b_layout}, x = {.name = "x", .layout = s->x_layout};
    const matrix own = own_rows(s, s->x.values ? s->x : filled(s->b.rows, s->b.cols, NAN));
    sheaf_status status = SHEAF_DEVICE_ERROR;
    s->result = (sheaf_krylov_result){sizeof s->result, -1, -1};
    s->x = s->b;
    if (place_map(self, &maps[0], s, &s->a) && place_map(self, &maps[1], s, &s->preconditioner) &&
        place(self, &b, s->memory, own_rows(s, s->b)) && place(self, &x, s->memory, own)) {
        status =
            sheaf_krylov_solve(self->ctx, &maps[0].op, s->preconditioner.entries.values ? &maps[1].op : NULL,
                               &b.batch, &x.batch, s->team, &s->options, &s->result);
        operand_fetch(&b, self->ctx, NULL);
        operand_fetch(&x, self->ctx, &own);
        collect(s, own);
    }
    for (int k = 0; k < LENGTH(maps); k++) {
        operand_free(&maps[k].rows, self->ctx);
        expect_ok(self->ctx, sheaf_free(self->ctx, maps[k].whole));
    }
    operand_free(&b, self->ctx);
    operand_free(&x, self->ctx);
    return status;
}

static matrix image(matrix a, matrix x)
{
    if (a.cols != 1)
        return product(a, x);
    const matrix y = copy_of(x);
    for (size_t e = 0; e < element_count(y); e++)
        y.values[e] *= a.values[e % a.rows];
    return y;
}

/* The largest ‖A·x − share·b‖ / ‖b‖. Both are first divided by b's largest entry. */
static double largest_ratio(matrix a, matrix x, double share, matrix b)
{
    double worst = 0;
    for (int j = 0; j < b.cols; j++) {
        double size = 0;
        for (int i = 0; i < b.rows; i++)
            size = worse(size, fmax(fabs(creal(*at(b, i, j))), fabs(cimag(*at(b, i, j)))));
        if (size == 0)
            continue;
        const matrix wanted = unscaled(block_of(b, 0, j, b.rows, 1), size),
                     got = image(a, unscaled(block_of(x, 0, j, b.rows, 1), size));
        worst = worse(worst, frobenius_norm(difference(got, scaled(wanted, share))) / frobenius_norm(wanted));
    }
    return worst;
}

double true_residual(const linear_system *s)
{
    return largest_ratio(s->a.entries, s->x, 1, s->b);
}

void expect_honest(const test *self, const linear_system *s)
{
    const double residual = true_residual(s),
                 terms = largest_ratio(magnitudes(s->a.entries), magnitudes(s->x), 0, s->b);
    expect(fabs(s->result.residual - residual) <= 8 * unit_roundoff(self->type) * (1 + terms),
           "the residual is %g, but is reported as %g", residual, s->result.residual);
}

void expect_solved(const test *self, linear_system *s)
{
    const double tolerance = s->options.tolerance    ? s->options.tolerance
                             : is_single(self->type) ? 1e-5
                                                     : 1e-8;
    if (!expect_ok(self->ctx, solve_system(self, s)))
        return;
    expect(s->result.residual <= tolerance, "success with a residual of %g", s->result.residual);
    expect_honest(self, s);
}

void expect_unsolved(const test *self, linear_system *s, const char *cause)
{
    if (expect_error(self->ctx, solve_system(self, s), SHEAF_NO_CONVERGENCE, cause))
        expect_honest(self, s);
}
