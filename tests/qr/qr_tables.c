/* The shapes and kinds of matrix that matter to QR and gemv, beyond those that every operation gets. */
#include "support/trial.h"

static const operation *const householder[] = {
    &geqrf_operation,          &geqrt_operation, &geqp3_operation, &ormqr_operation, &orgqr_operation,
    &orgqr_in_place_operation, &larft_operation, &larfb_operation, &lstsq_operation, NULL};

/* Two members of one shape or, in a ragged batch, one among small ones. */
static void run_shape(const test *self, random_state *rng, shape s, flavour f)
{
    const trial_style style = draw_below(rng, 3);
    trial t = trial_draw(self, rng, style, 12, style == RAGGED ? 4 : 1 + (s.m * s.n < 20000));
    if (style != RAGGED)
        set_shapes(&t, s);
    t.problems[draw_below(rng, t.count)].shape = s;
    set_flavours(&t, f);
    trial_finish(&t);
}

/* The tallest panel that a GPU's kernel holds at each width, which is half as tall in double complex, and
 * one row more. */
static void tall_panels(const test *self)
{
    static const int sides[] = {1, 3, 9, 40};
    random_state rng = random_state_for(self);
    const int elements = self->type == SHEAF_C128 ? 8192 : 16384;
    for (int round = 0; round < settings.rounds; round++)
        for (int cols = 4; cols <= SHEAF_QR_BLOCK; cols *= 2)
            for (int extra = 0; extra <= (!settings.small || cols == 4); extra++) {
                const int rows = elements / cols + extra;
                run_shape(self, &rng, (shape){rows, cols, DRAW_FROM(&rng, sides)}, ORDINARY);
                if (settings.small)
                    continue;
                const shape within = {33 + draw_below(&rng, rows - 32), cols - draw_below(&rng, cols / 2), 2};
                run_shape(self, &rng, within, ORDINARY);
            }
}

/* Several panels that narrow as they get taller; the sides at which least squares first reduces A; and those
 * at which the pivoted kernels leave shared memory. */
static void many_panels(const test *self)
{
    static const shape shapes[] = {{129, 20, 3},  {200, 37, 5},   {40, 200, 2},  {175, 172, 2},
                                   {128, 20, 3},  {33, 32, 33},   {32, 33, 32},  {161, 33, 70},
                                   {530, 70, 9},  {1030, 40, 33}, {2100, 35, 1}, {4200, 33, 2},
                                   {100, 100, 1}, {112, 110, 4},  {119, 120, 1}, {128, 128, 40},
                                   {150, 155, 1}, {165, 165, 3},  {245, 245, 1}, {20, 10, 300}};
    random_state rng = random_state_for(self);
    for (int round = 0; round < settings.rounds; round++)
        for (int i = 0; i < (settings.small ? 4 : LENGTH(shapes)); i++)
            run_shape(self, &rng, shapes[i], ORDINARY);
}

static void matrix_kinds(const test *self)
{
    static const shape shapes[] = {{3, 3, 1},    {4, 2, 2},    {8, 7, 1},   {5, 14, 2},
                                   {16, 16, 3},  {32, 23, 1},  {31, 32, 5}, {70, 45, 2},
                                   {40, 75, 33}, {300, 12, 2}, {140, 66, 1}};
    random_state rng = random_state_for(self);
    for (int round = 0; round < settings.rounds; round++)
        for (flavour f = ENORMOUS; f <= SCALED_ROWS; f++)
            for (int i = 0; i < LENGTH(shapes); i++)
                run_shape(self, &rng, shapes[i], f);
}

/* Scratch for the largest size, for each of so many members, is over a driver's budget. So it goes in runs.
 */
static void many_runs(const test *self)
{
    random_state rng = random_state_for(self);
    for (int host_sizes = 0; host_sizes <= 1; host_sizes++) {
        trial t = trial_draw(self, &rng, RAGGED, 0, 8000);
        t.memory = SHEAF_DEVICE;
        t.options.omitted = ~0U;
        t.options.cut = 0;
        for (int i = 0; i < t.count; i++)
            t.problems[i].shape = i % 400 == 399 ? (shape){130 + i / 400, 40, 35} : (shape){1 + i % 3, 2, 1};
        for (int s = 0; s < slot_count(t.operation) && t.operation->slots[s].kind < INFO; s++)
            t.operands[s].layout = (layout){.addressing = OFFSETS, .ragged = true, .host_sizes = host_sizes};
        trial_finish(&t);
    }
}

/* The leaves of an H-matrix: 1×1 to 10,000×30 and 30×10,000 in one batch, with the edges of each kernel. */
static void leaves(const test *self)
{
    static const shape shapes[] = {{1, 1, 0},     {8, 8, 0},      {9, 8, 0},     {8, 9, 0},
                                   {128, 128, 0}, {129, 5, 0},    {5, 129, 0},   {0, 7, 0},
                                   {7, 0, 0},     {700, 30, 0},   {30, 700, 0},  {10000, 1, 0},
                                   {1, 10000, 0}, {10000, 30, 0}, {30, 10000, 0}};
    const int listed = LENGTH(shapes) - (settings.small ? 2 : 0), drawn = settings.small ? 3 : 40;
    random_state rng = random_state_for(self);
    for (int round = 0; round < 3 * settings.rounds; round++) {
        trial t = trial_draw(self, &rng, RAGGED, 1, listed + drawn);
        for (int i = 0; i < t.count; i++) {
            const int length = (int)(8 * pow(1250, draw_below(&rng, 1000) / 1000.0)),
                      rank = 1 + draw_below(&rng, 30);
            t.problems[i].shape = i >= drawn ? shapes[i - drawn]
                                  : i % 2    ? (shape){length, rank, 0}
                                             : (shape){rank, length, 0};
        }
        pack_tightly(&t);
        t.options.trans = SHEAF_NO_TRANS + round % 3;
        t.options.alpha = sheaf_real(-1.5);
        trial_finish(&t);
    }
}

static void increments(const test *self)
{
    static const int steps[] = {1, -1, 2, -3}, sizes[] = {5, 40, 150};
    random_state rng = random_state_for(self);
    for (int code = 0; code < LENGTH(steps) * LENGTH(steps) * LENGTH(sizes); code++) {
        trial t = trial_draw(self, &rng, UNIFORM + draw_below(&rng, 2), sizes[code / 16], 3);
        for (int s = 1; s <= 2; s++) {
            const int step = steps[s == 1 ? code % 4 : code / 4 % 4];
            layout *l = &t.operands[s].layout;
            *l = (layout){.addressing = l->addressing,
                          .order = SHEAF_ROW_MAJOR,
                          .padding = (step < 0 ? -step : step) - 1,
                          .guard = l->guard,
                          .ragged = l->ragged,
                          .host_sizes = l->host_sizes};
            *(s == 1 ? &t.options.sign_x : &t.options.sign_y) = step < 0 ? -1 : 1;
        }
        t.options.spaced = true;
        trial_finish(&t);
    }
}

void add_qr_table_tests(void)
{
    for (const operation *const *op = householder; *op; op++) {
        add_for_operation(*op, "tall-panels", tall_panels);
        add_for_operation(*op, "many-panels", many_panels);
        if (settings.small)
            continue;
        add_for_operation(*op, "matrix-kinds", matrix_kinds);
        add_typed(*op, (*op)->name, "many-runs", SHEAF_F64, many_runs);
    }
    add_for_operation(&gemv_operation, "leaves", leaves);
    if (!settings.small)
        add_for_operation(&gemv_operation, "increments", increments);
}
