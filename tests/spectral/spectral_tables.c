/* The shapes and kinds of matrix that matter to eigenvalues and the SVD, beyond those that every operation
 * gets. */
#include "support/spectra.h"

static const operation *const spectral[] = {&eigh_operation,
                                            &svd_operation,
                                            &eigh_in_place_operation,
                                            &generalized_operation,
                                            &truncated_operation,
                                            &pinv_operation,
                                            NULL};

static shape fitted(const test *self, shape s)
{
    return self->operation->family == SQUARE ? (shape){min32(s.m, s.n), min32(s.m, s.n), 0} : s;
}

/* Every flavour of a size in one batch, so that members which converge at once lie beside slow ones. */
static void matrix_kinds(const test *self)
{
    static const shape shapes[] = {{2, 2, 0},   {3, 3, 0},     {4, 4, 0},     {4, 6, 0},    {8, 7, 0},
                                   {13, 13, 0}, {21, 21, 0},   {32, 75, 0},   {42, 42, 0},  {90, 35, 0},
                                   {64, 64, 0}, {130, 130, 0}, {100, 100, 0}, {260, 260, 0}};
    const bool thorough = self->type == SHEAF_F64 && self->operation->options & HAS_VECTORS;
    const int count = LENGTH(shapes) - (settings.device == ON_CUDA ? !thorough : thorough ? 3 : 4);
    random_state rng = random_state_for(self);
    for (int round = 0; round < settings.rounds; round++)
        for (int i = 0; i < count; i++) {
            trial t = trial_draw(self, &rng, draw_below(&rng, 3), 1, FLAVOURS - ENORMOUS);
            unshare(&t);
            set_shapes(&t, fitted(self, shapes[i]));
            for (int k = 0; k < t.count; k++)
                t.problems[k].flavour = ENORMOUS + k;
            t.options.omitted *= round % 2;
            trial_finish(&t);
        }
}

/* One matrix, with all its vectors. */
static void run_square(const test *self, random_state *rng, int order)
{
    trial t = trial_draw(self, rng, UNIFORM, 1, 1);
    t.memory = SHEAF_DEVICE;
    set_shapes(&t, (shape){order, order, 0});
    t.options.omitted = 0;
    trial_finish(&t);
}

/* Where a GPU's block no longer holds the matrix in shared memory depends on the card. These are the last
 * sides that fit in 99 and 227 kB if nothing else were there, and some below. */
static void shared_memory_edges(const test *self)
{
    static const int kilobytes[] = {99, 227};
    random_state rng = random_state_for(self);
    for (int k = 0; k < LENGTH(kilobytes); k++) {
        const int last = (int)sqrt(1024.0 * kilobytes[k] / (double)sheaf_type_size(self->type));
        for (int order = last + 1; order > last - 14; order -= settings.small ? 13 : 1)
            run_square(self, &rng, order);
    }
}

/* Tall, wide, square and empty members in one batch, on both sides of each way of working. */
static void mixed_shapes(const test *self)
{
    static const shape shapes[] = {
        {5, 5, 0},  {9, 3, 0},   {3, 9, 0},   {1, 1, 0},   {0, 4, 0},   {4, 0, 0},   {0, 0, 0},   {1, 37, 0},
        {37, 1, 0}, {33, 32, 0}, {32, 33, 0}, {40, 40, 0}, {17, 16, 0}, {140, 9, 0}, {9, 140, 0}, {2, 2, 0}};
    random_state rng = random_state_for(self);
    for (int round = 0; round < (settings.small ? 1 : 4) * settings.rounds; round++) {
        trial t = trial_draw(self, &rng, RAGGED, 1, LENGTH(shapes));
        for (int i = 0; i < t.count; i++) {
            t.problems[i].shape = shapes[(i + 5 * round) % t.count];
            t.problems[i].flavour = draw_below(&rng, 2) ? ORDINARY : DEFICIENT;
        }
        t.options.extent = round % 2 ? SHEAF_THIN : SHEAF_FULL;
        t.options.omitted *= round / 2 % 2;
        set_host_sizes(&t, round % 3);
        trial_finish(&t);
    }
}

/* Slots of the largest size, for so many members, are over a driver's budget. So it goes in runs. */
static void many_runs(const test *self)
{
    random_state rng = random_state_for(self);
    for (int host_sizes = 0; host_sizes <= 1; host_sizes++) {
        trial t = trial_draw(self, &rng, RAGGED, 0, 1200);
        t.memory = SHEAF_DEVICE;
        t.options.omitted = 0;
        for (int i = 0; i < t.count; i++)
            t.problems[i].shape =
                fitted(self, i % 500 == 99 ? (shape){131, 130 + i / 500, 0} : (shape){1 + i % 3, 2, 0});
        for (int s = 0; t.operation->slots[s].kind < INFO; s++)
            t.operands[s].layout = (layout){.addressing = OFFSETS, .ragged = true, .host_sizes = host_sizes};
        trial_finish(&t);
    }
}

/* A GPU's block has fewer threads than this has rows. */
static void past_512(const test *self)
{
    random_state rng = random_state_for(self);
    run_square(self, &rng, 515);
}

/* Without host sizes, even large members take the batched kernels. The first is past divide and conquer's
 * limit, and the others have each width of its strips. */
static void blind_orders(const test *self)
{
    static const int orders[] = {1250, 600, 300, 100, 30, 5};
    random_state rng = random_state_for(self);
    trial t = trial_draw(self, &rng, RAGGED, 0, LENGTH(orders));
    t.memory = SHEAF_DEVICE;
    t.options.omitted = 0;
    for (int i = 0; i < t.count; i++)
        t.problems[i].shape = (shape){orders[i], orders[i], 0};
    for (int s = 0; t.operation->slots[s].kind < INFO; s++)
        t.operands[s].layout = (layout){.addressing = OFFSETS, .ragged = true};
    trial_finish(&t);
}

static void order_1024(const test *self)
{
    random_state rng = random_state_for(self);
    run_square(self, &rng, 1024);
    expect_spectral_workspace(self->ctx, sheaf_type_size(self->type) << 20);
}

void add_spectral_table_tests(void)
{
    for (const operation *const *op = spectral; *op; op++) {
        const bool basic = *op == &eigh_operation || *op == &svd_operation;
        if ((*op)->family == RECTANGLE)
            add_for_operation(*op, "mixed-shapes", mixed_shapes);
        if (basic && settings.device == ON_CUDA)
            add_for_operation(*op, "shared-memory-edges", shared_memory_edges);
        if (basic && settings.device == ON_CUDA)
            add_typed(*op, "past-512", (*op)->name, SHEAF_F64, past_512);
        if (settings.small)
            continue;
        add_for_operation(*op, "matrix-kinds", matrix_kinds);
        add_typed(*op, (*op)->name, "many-runs", SHEAF_F64, many_runs);
        if (*op == &eigh_operation && settings.device == ON_CUDA)
            add_typed(*op, (*op)->name, "blind-orders", SHEAF_F64, blind_orders);
        if (basic)
            add_typed(*op, "huge", (*op)->name, SHEAF_F64, order_1024);
    }
}
