/* Setting up a built-in kernel: its geometry by position, and its quadrature rules. */
#include "hmatrix/builder.h"

static bool is_integral(sheaf_kernel_kind kind)
{
    return kind == SHEAF_KERNEL_LAPLACE || kind == SHEAF_KERNEL_HELMHOLTZ;
}

static sheaf_status check_range(sheaf_context *ctx, const char *field, double value, double least,
                                double most)
{
    if (value >= least && value <= most)
        return SHEAF_OK;
    return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": kernel.%s is %g, but must be %g to %g", field, value,
                least, most);
}

sheaf_status check_kernel(builder *b, const sheaf_points *cols)
{
    sheaf_context *ctx = b->ctx;
    const sheaf_kernel *k = &b->source.kernel;
    if ((unsigned)k->kind > SHEAF_KERNEL_MATERN)
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": kernel.kind is %d, which is no sheaf_kernel_kind",
                    (int)k->kind);
    if (k->kind == SHEAF_KERNEL_CALLBACK) {
        if (k->memory != SHEAF_HOST && k->memory != SHEAF_DEVICE)
            return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": kernel.memory is %d, which is no sheaf_memory",
                        (int)k->memory);
        return k->fill ? SHEAF_OK
                       : fail(ctx, SHEAF_BAD_ARGUMENT,
                              FUNCTION ": kernel.fill is NULL, and kernel.kind names no built-in kernel");
    }
    if (!isfinite(k->shift))
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": kernel.shift is %g, but must be finite", k->shift);
    if (k->shift != 0 && !b->h->one_set)
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    FUNCTION ": kernel.shift needs one set of points, so cols must be NULL");
    if (!is_integral(k->kind)) {
        TRY(check_range(ctx, "length", k->length, 1e-60, 1e60));
        return k->kind == SHEAF_KERNEL_MATERN ? check_range(ctx, "smoothness", k->smoothness, 0.01, 100)
                                              : SHEAF_OK;
    }
    if (cols->count && !cols->triangles)
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    FUNCTION ": this kernel integrates over triangles, but the columns have none");
    if (k->kind == SHEAF_KERNEL_LAPLACE)
        return SHEAF_OK;
    if (!is_complex(b->h->info.type))
        return fail(ctx, SHEAF_BAD_ARGUMENT, FUNCTION ": the Helmholtz kernel needs a complex type");
    return check_range(ctx, "wavenumber", k->wavenumber, 0, 1e60);
}

/* Gauss's rule on 0..1, by Newton's method on the Legendre polynomial. */
static void gauss_rule(int n, double *nodes, double *weights)
{
    for (int i = 0; i < n; i++) {
        double x = cos(FOUR_PI / 4 * (i + 0.75) / (n + 0.5)), slope = 1;
        for (int step = 0; step < 8; step++) {
            double value = 1, last = 0;
            for (int k = 1; k <= n; k++) {
                const double next = ((2 * k - 1) * x * value - (k - 1) * last) / k;
                last = value;
                value = next;
            }
            slope = n * (x * value - last) / (x * x - 1);
            x -= value / slope;
        }
        nodes[i] = (1 - x) / 2;
        weights[i] = 1 / ((1 - x * x) * slope * slope);
    }
}

/* The three points with two barycentric coordinates of t. */
static rule_point *add_orbit(rule_point *p, double t, double weight)
{
    const double offset = t - 1.0 / 3;
    for (int k = 0; k < 3; k++)
        *p++ = (rule_point){k == 1 ? -2 * offset : offset, k == 2 ? -2 * offset : offset, weight};
    return p;
}

/* Gauss's n×n points, on a square with one side collapsed. */
static rule_point *add_collapsed(rule_point *p, int n)
{
    double x[EDGE_POINTS], w[EDGE_POINTS];
    gauss_rule(n, x, w);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            *p++ = (rule_point){x[i] - 1.0 / 3, (1 - x[i]) * x[j] - 1.0 / 3, 2 * w[i] * w[j] * (1 - x[i])};
    return p;
}

static void make_rules(formula *f, rules *r, double tolerance)
{
    /* A rule's relative error is at most factor·need^order, for the need of rule_for up to MOST_NEED. The
     * factors are the largest that thousands of random triangles, thin ones among them, gave against a rule
     * of 576 points. */
    static const struct {
        int32_t points, order;
        double factor;
    } known[RULE_COUNT] = {{1, 2, 0.36}, {3, 3, 0.021}, {7, 6, 0.01}, {25, 9, 7e-4}, {64, 15, 1.2e-5}};
    static const double MOST_NEED = 0.6;
    for (int k = 0; k < RULE_COUNT; k++) {
        f->starts[k + 1] = f->starts[k] + known[k].points;
        f->reach[k] = fmin(MOST_NEED, pow(tolerance / known[k].factor, 1.0 / known[k].order));
    }
    f->tolerance = tolerance;
    const double root = sqrt(15);
    rule_point *p = r->points;
    *p++ = (rule_point){0, 0, 1};
    p = add_orbit(p, 1.0 / 6, 1.0 / 3);
    *p++ = (rule_point){0, 0, 9.0 / 40}; /* Radon's rule */
    p = add_orbit(p, (6 - root) / 21, (155 - root) / 1200);
    p = add_orbit(p, (6 + root) / 21, (155 + root) / 1200);
    add_collapsed(add_collapsed(p, 5), 8);
    gauss_rule(EDGE_POINTS, r->edge_nodes, r->edge_weights);
}

static void put_vector(double *fields, int64_t length, int64_t i, vector3 v)
{
    fields[i] = v.x;
    fields[length + i] = v.y;
    fields[2 * length + i] = v.z;
}

/* Returns its radius. */
static double put_triangle(double *fields, int64_t length, int64_t j, const double *corners)
{
    const vector3 p = vector_at(corners, 1, 0), q = vector_at(corners + 3, 1, 0),
                  r = vector_at(corners + 6, 1, 0);
    const vector3 centre = {(p.x + q.x + r.x) / 3, (p.y + q.y + r.y) / 3, (p.z + q.z + r.z) / 3};
    const vector3 a = moved(q, -1, p), b = moved(r, -1, p), normal = cross3(a, b);
    const vector3 rays[] = {moved(p, -1, centre), moved(q, -1, centre), moved(r, -1, centre)};
    put_vector(fields + CENTRE * length, length, j, centre);
    put_vector(fields + SIDE_A * length, length, j, a);
    put_vector(fields + SIDE_B * length, length, j, b);
    fields[AREA * length + j] = hypot(hypot(normal.x, normal.y), normal.z) / 2;
    return fields[RADIUS * length + j] =
               sqrt(fmax(fmax(dot3(rays[0], rays[0]), dot3(rays[1], rays[1])), dot3(rays[2], rays[2])));
}

static sheaf_status lay_out_geometry(builder *b, const sheaf_points *cols)
{
    /* The integral along an edge takes this many steps at most. */
    static const double MOST_RADIANS = 100;
    source *s = &b->source;
    const formula *f = &s->formula;
    const bool integral = is_integral(f->kind);
    TRY(RESIZE(b->ctx, s->targets, 3 * f->rows));
    TRY(RESIZE(b->ctx, s->sources, (integral ? TRIANGLE_FIELDS : 3) * f->cols));
    for (int64_t i = 0; i < f->rows; i++)
        put_vector(s->targets.at, f->rows, i, vector_at(b->rows->sites.at[i].at, 1, 0));
    for (int64_t j = 0; j < f->cols; j++) {
        const site *own = &b->cols->sites.at[j];
        if (!integral)
            put_vector(s->sources.at, f->cols, j, vector_at(own->at, 1, 0));
        else if (f->scale *
                     put_triangle(s->sources.at, f->cols, j, cols->triangles + 9 * (int64_t)own->index) >
                 MOST_RADIANS)
            return fail(b->ctx, SHEAF_BAD_ARGUMENT,
                        FUNCTION
                        ": kernel.wavenumber times the radius of triangle %d is over the limit of %g",
                        own->index, MOST_RADIANS);
    }
    TRY(SEND(b->ctx, s->targets));
    return SEND(b->ctx, s->sources);
}

sheaf_status prepare_formula(builder *b, const sheaf_points *cols)
{
    source *s = &b->source;
    const sheaf_kernel *k = &s->kernel;
    formula *f = &s->formula;
    *f = (formula){.kind = k->kind, .rows = b->h->info.rows, .cols = b->h->info.cols, .shift = k->shift};
    if (k->kind == SHEAF_KERNEL_HELMHOLTZ)
        f->scale = k->wavenumber;
    else if (k->kind == SHEAF_KERNEL_GAUSSIAN)
        f->scale = sqrt(0.5) / k->length;
    else if (k->kind != SHEAF_KERNEL_LAPLACE) {
        f->smoothness = k->kind == SHEAF_KERNEL_MATERN ? k->smoothness : 0.5;
        f->log_gamma = log(tgamma(f->smoothness)); /* lgamma would write a global */
        f->scale = sqrt(2 * f->smoothness) / k->length;
    }
    TRY(RESIZE(b->ctx, s->rules, 1));
    make_rules(f, s->rules.at, QUADRATURE_SHARE * b->options.tolerance);
    TRY(SEND(b->ctx, s->rules));
    TRY(lay_out_geometry(b, cols));
    f->rules = ON_DEVICE_AT(s->rules);
    f->targets = ON_DEVICE_AT(s->targets);
    f->sources = ON_DEVICE_AT(s->sources);
    return SHEAF_OK;
}
