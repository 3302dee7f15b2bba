/* Every operation against LAPACK's test ratios, at each edge of a size class, in drawn layouts. */
#include "support/trial.h"

static const int edges[] = {0,  1,  2,  3,  4,  5,  7,  8,  9,   15,  16,  17,  23,  24,  25,  31, 32,
                            33, 47, 48, 49, 63, 64, 65, 96, 127, 128, 129, 144, 255, 256, 257, 300};

/* One size of each class, for runs under a sanitizer. */
static const int classes[] = {1, 2, 3, 4, 7, 11, 16, 23, 31, 40, 47, 63, 80, 96, 128, 150};

/* Enough members to fill some vectors, warps and thread blocks and leave a rest, as far as time allows. */
static int draw_count(random_state *rng, int size)
{
    static const int counts[] = {1, 2, 3, 9, 19, 37, 70, 300};
    const int elements = settings.small ? 1000 : settings.device == ON_CUDA ? 50000 : 8000;
    return min32(DRAW_FROM(rng, counts), elements / (size * size + 8) + (size < 200 ? 2 : 1));
}

/* Whether there is time for this size. Only a GPU's kernels change from 130 on in an operation that iterates.
 */
static bool is_affordable(const test *self, int size)
{
    return !(self->operation->options & ITERATES) || size < 130 || settings.device == ON_CUDA ||
           self->type == SHEAF_F64;
}

static void sweep(const test *self, trial_style style)
{
    random_state rng = random_state_for(self);
    const int *sizes = settings.small ? classes : edges;
    const int count = settings.small ? LENGTH(classes) : LENGTH(edges);
    const bool iterates = self->operation->options & ITERATES;
    const int cheap = settings.small                           ? (iterates ? 0 : 45)
                      : iterates && settings.device != ON_CUDA ? 45
                                                               : 200;
    for (int round = 0; round < settings.rounds; round++)
        for (int i = 0; i < count; i++) {
            /* The costly sizes take turns among the styles. */
            if ((sizes[i] > cheap && (i + round + self->type) % 3 != style) || !is_affordable(self, sizes[i]))
                continue;
            const int members = draw_count(&rng, sizes[i]) + (style == RAGGED ? 3 : 0);
            trial t = trial_draw(self, &rng, style, sizes[i], members);
            if (style == PACKED && round % 2 == 0 && self->operation->family != SYSTEM)
                set_shapes(&t, (shape){sizes[i], sizes[i], sizes[i]});
            trial_finish(&t);
        }
}

static void packed(const test *self)
{
    sweep(self, PACKED);
}

static void uniform(const test *self)
{
    sweep(self, UNIFORM);
}

static void ragged(const test *self)
{
    sweep(self, RAGGED);
}

/* Promise 5: every size works. */
static void every_size(const test *self)
{
    random_state rng = random_state_for(self);
    for (int size = 0; size <= 72; size++) {
        trial t = trial_draw(self, &rng, UNIFORM, size, 1 + size % 2);
        trial_finish(&t);
    }
}

/* Every combination of the flags, which drawing would only make likely. */
static void every_option(const test *self)
{
    static const int sizes[] = {3, 13, 37, 6, 29, 70, 20, 133};
    const unsigned used = self->operation->options;
    random_state rng = random_state_for(self);
    int turn = (int)self->type;
    options probe = {0};
    for (int code = 0; choose_flags(&probe, used, code); code++)
        for (trial_style style = PACKED; style <= RAGGED; style++) {
            const int size = sizes[turn++ % LENGTH(sizes)];
            trial t = trial_draw(self, &rng, style, size, draw_count(&rng, size));
            choose_flags(&t.options, used, code);
            trial_finish(&t);
        }
}

/* A few large members, alone or among many small ones, where a vendor's BLAS takes over. */
static void large(const test *self)
{
    static const int sizes[] = {511, 512, 513, 700};
    random_state rng = random_state_for(self);
    const int rounds = settings.rounds * (settings.device == ON_CUDA ? LENGTH(sizes) : 1);
    const int first = draw_below(&rng, LENGTH(sizes) - is_complex(self->type));
    for (int round = 0; round < rounds; round++) {
        const bool mixed = (round + self->type) % 2;
        const int size = sizes[(first + round) % LENGTH(sizes)];
        trial t = trial_draw(self, &rng, mixed ? RAGGED : UNIFORM, 40, mixed ? 12 : 1 + round / 2 % 2);
        const shape big = draw_shape(self->operation, &rng, size);
        if (!mixed)
            set_shapes(&t, big);
        t.problems[draw_below(&rng, t.count)].shape = big;
        if (mixed)
            pack_tightly(&t);
        trial_finish(&t);
    }
}

/* Very tall and very wide shapes, and counts beyond one wave of thread blocks. */
static void long_sides(const test *self)
{
    static const shape shapes[] = {{1100, 3, 5}, {3, 1100, 5},  {5, 4, 1100},
                                   {2100, 9, 2}, {33, 300, 17}, {600, 33, 8}};
    random_state rng = random_state_for(self);
    const shape_family family = self->operation->family;
    for (int i = 0; i < LENGTH(shapes) && family != SQUARE; i++) {
        if ((family == SYSTEM && shapes[i].m > shapes[i].n) || (settings.small && i > 2))
            continue;
        trial t = trial_draw(self, &rng, UNIFORM, 1, 2);
        set_shapes(&t, shapes[i]);
        if (max32(shapes[i].m, shapes[i].n) > 300) /* a full basis would take seconds to judge */
            t.options.extent = SHEAF_THIN;
        trial_finish(&t);
    }
    for (trial_style style = UNIFORM; style <= RAGGED && !settings.small; style++) {
        trial t =
            trial_draw(self, &rng, style, style == RAGGED ? 10 : 3, settings.device == ON_CUDA ? 5000 : 600);
        trial_finish(&t);
    }
}

/* Enough products with odd leading dimensions to fill a GPU, which then keeps them from cuBLAS. */
static void unaligned_products(const test *self)
{
    test multiplying = *self;
    multiplying.operation = &gemm_operation;
    random_state rng = random_state_for(self);
    for (int code = 0; code < 5; code++) {
        trial t = trial_draw(&multiplying, &rng, PACKED, 1, 150);
        set_shapes(&t, (shape){65, 127, code < 4 ? 193 : 131});
        t.options.trans = SHEAF_NO_TRANS + code % 2;
        t.options.trans_b = SHEAF_NO_TRANS + code / 2 % 2;
        t.options.alpha = sheaf_real(-1.5);
        trial_finish(&t);
    }
}

/* Small members whose sizes lie on the device only, under bounds that exceed theirs by `slack`. */
static trial draw_loosely_bounded(const test *self, random_state *rng, int slack)
{
    trial t = trial_draw(self, rng, RAGGED, 40, 5);
    t.memory = SHEAF_DEVICE;
    for (int s = 0; s < MOST_SLOTS; s++)
        if (self->operation->slots[s].name && self->operation->slots[s].kind < INFO)
            t.operands[s].layout =
                (layout){.addressing = OFFSETS, .ragged = true, .own_lds = true, .slack = slack};
    return t;
}

/* One copy of the first bound is over a solve's budget. The second is over the limit. */
static void loose_bounds(const test *self)
{
    random_state rng = random_state_for(self);
    trial t = draw_loosely_bounded(self, &rng, 4000);
    trial_finish(&t);
    t = draw_loosely_bounded(self, &rng, 1 << 19);
    if (trial_place(&t) && trial_upload(&t))
        expect_error(t.ctx, trial_call(&t), SHEAF_BAD_ARGUMENT,
                     "without host sizes, one of them must be at most 262144");
    trial_end(&t);
}

/* For a sanitizer: reaches the kernels that only the blocked drivers call. */
static void blocked_solve(const test *self)
{
    test solving = *self;
    solving.operation = &solve_operation;
    random_state rng = random_state_for(self);
    trial t = trial_draw(&solving, &rng, PACKED, past_limits(self), 1);
    t.problems[0].shape.n = 2;
    trial_finish(&t);
}

/* For racecheck, which is a hundred times slower on a kernel with many barriers: a trial in each class up to
 * a block's, and one larger where that reaches another kernel. */
static void handful(const test *self)
{
    static const int sizes[] = {3, 7, 13, 27, 37};
    const operation *op = self->operation;
    const bool factors = op == &getrf_operation || op == &potrf_operation || op == &solve_operation;
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(sizes) + (factors || op->family != SQUARE); i++) {
        const int size = i < LENGTH(sizes) ? sizes[i] : 100;
        const trial_style style = (i + self->type) % 3;
        trial t = trial_draw(self, &rng, style, min32(size, 20),
                             size < 16                      ? 3
                             : size < 32 || style == RAGGED ? 2
                                                            : 1);
        const shape s = size < 100 || factors ? (shape){size, size, size} : (shape){130, 20, 3};
        if (style != RAGGED)
            set_shapes(&t, s);
        t.problems[0].shape = s;
        t.options.extent = SHEAF_THIN;
        t.options.omitted *= i % 2;
        trial_finish(&t);
    }
}

void add_tiny_tests(void)
{
    add_for_operations("handful", handful);
}

void add_table_tests(void)
{
    add_for_operations("packed", packed);
    add_for_operations("uniform", uniform);
    add_for_operations("ragged", ragged);
    add_for_operations("long-sides", long_sides);
    add_test("blocked", "solve", SHEAF_F64, blocked_solve);
    if (settings.device == ON_CUDA)
        add_test("unaligned", "gemm", SHEAF_F64, unaligned_products);
    if (settings.small)
        return;
    if (settings.device != ON_CPU) /* which sees all sizes */
        add_for_operations("loose-bounds", loose_bounds);
    add_for_operations("every-size", every_size);
    add_for_operations("every-option", every_option);
    for (int i = 0; i < OPERATION_COUNT; i++)
        if (operations[i]->options & ITERATES)
            add_typed(operations[i], operations[i]->name, "large", SHEAF_F64, large);
        else
            add_for_operation(operations[i], "large", large);
}
