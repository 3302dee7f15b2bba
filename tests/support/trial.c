#include "support/trial.h"

#include "backend/factor.h"
#include "runtime/context.h"

#define OPERATION_ADDRESS(name) &name##_operation,
const operation *const operations[OPERATION_COUNT] = {OPERATIONS(OPERATION_ADDRESS)};

int slot_count(const operation *op)
{
    int count = 0;
    while (count < MOST_SLOTS && op->slots[count].name)
        count++;
    return count;
}

int find_slot(const operation *op, slot_kind kind)
{
    int s = slot_count(op) - 1;
    while (s >= 0 && op->slots[s].kind != kind)
        s--;
    return s;
}

int past_limits(const test *self)
{
    if (self->operation && self->operation->options & ITERATES)
        return 250;
    const factor_limits limits = self->ctx->backend->factor->limits(self->ctx, self->type);
    return 1 + max32(limits.solve, max32(limits.lu, limits.cholesky));
}

shape draw_shape(const operation *op, random_state *rng, int size)
{
    const int sides[] = {0, 1, 1, 1, 1, 2, 3, 4, 5, 17, 33, size, size};
    if (op->family == SYSTEM)
        return (shape){size, DRAW_FROM(rng, sides), 0};
    if (op->family == SQUARE)
        return (shape){size, size, 0};
    int lengths[] = {size, size, size};
    const int used = op->family == PRODUCT ? 3 : 2, kept = draw_below(rng, used);
    for (int i = 0; i < used; i++)
        if (i != kept && draw_below(rng, 3))
            lengths[i] = draw_below(rng, 2) ? DRAW_FROM(rng, sides) : draw_below(rng, size + 1);
    return (shape){lengths[0], lengths[1], used == 3 ? lengths[2] : 0};
}

void set_shapes(trial *t, shape s)
{
    for (int i = 0; i < t->count; i++)
        t->problems[i].shape = s;
}

void set_flavours(trial *t, flavour f)
{
    for (int i = 0; i < t->count; i++)
        t->problems[i].flavour = f;
    t->options.threshold = 0; /* it is chosen for entries near 1 */
}

void set_host_sizes(trial *t, bool given)
{
    for (int s = 0; s < MOST_SLOTS; s++)
        t->operands[s].layout.host_sizes = given;
}

void unshare(trial *t)
{
    for (int s = 0; s < MOST_SLOTS; s++)
        if (t->operands[s].layout.addressing == SHARED)
            t->operands[s].layout.addressing = STRIDED;
}

void pack_tightly(trial *t)
{
    for (int s = 0; s < slot_count(t->operation); s++)
        if (t->operation->slots[s].kind < PIVOTS) {
            t->operands[s].layout.addressing = s % 2 ? OFFSETS : POINTERS;
            t->operands[s].layout.own_lds = true;
        }
}

static void draw_layouts(trial *t, random_state *rng, trial_style style)
{
    for (int s = 0; s < slot_count(t->operation); s++) {
        const slot *argument = &t->operation->slots[s];
        layout *l = &t->operands[s].layout;
        /* Pivots and the like are shared only with their factors, and need not be ragged beside them. */
        const bool follows = argument->kind >= PIVOTS;
        const bool may_share = !argument->output && (!follows || t->operands[0].layout.addressing == SHARED);
        const bool ragged = style == RAGGED && (!follows || draw_below(rng, 2));
        if (style == PACKED || argument->kind >= INFO)
            *l = (layout){.guard = settings.small ? 0 : 64};
        else
            *l = draw_layout(rng, ragged, may_share);
    }
    if (draw_below(rng, 4))
        set_host_sizes(t, t->operands[0].layout.host_sizes);
}

trial trial_draw(const test *self, random_state *rng, trial_style style, int size, int count)
{
    trial t = {
        .operation = self->operation, .ctx = self->ctx, .type = self->type, .count = count, .remark = ""};
    t.mark = scratch_mark();
    t.memory = style == PACKED || draw_below(rng, 4) ? SHEAF_DEVICE : SHEAF_HOST;
    t.options = draw_options(rng, t.type);
    if (t.operation->options & ITERATES)
        draw_spectral_options(&t.options, rng);
    draw_layouts(&t, rng, style);
    t.problems = scratch(count * sizeof *t.problems);
    const shape common = draw_shape(t.operation, rng, size);
    const bool same_sides = t.operation->family == SYSTEM && draw_below(rng, 2);
    const int largest = draw_below(rng, count);
    for (int i = 0; i < count; i++) {
        problem *p = &t.problems[i];
        p->seed = draw(rng);
        p->shape = style != RAGGED || i == largest ? common
                                                   : draw_shape(t.operation, rng, draw_below(rng, size + 1));
        if (same_sides)
            p->shape.n = common.n;
    }
    return t;
}

trial trial_like(const trial *model, int count)
{
    trial t = *model;
    t.mark = scratch_mark();
    t.count = count;
    t.problems = scratch(count * sizeof *t.problems);
    for (int i = 0; i < count; i++)
        t.problems[i] = model->problems[0];
    for (int s = 0; s < MOST_SLOTS; s++)
        t.operands[s].live = NULL;
    return t;
}

static void describe_shape(char *text, size_t size, shape_family family, shape s)
{
    append(text, size, "%dx%d", s.m, family == SYSTEM ? s.m : s.n);
    if (family == SYSTEM || family == PRODUCT)
        append(text, size, family == SYSTEM ? " rhs=%d" : " k=%d", family == SYSTEM ? s.n : s.k);
}

/* Names the trial, and member i unless it is negative. */
static void name_trial(const trial *t, int i)
{
    char text[768] = "";
    const operation *op = t->operation;
    append(text, sizeof text, "%s/%c%s", op->name, type_letter(t->type), t->remark);
    describe_options(text, sizeof text, op->options, &t->options);
    append(text, sizeof text, ", %s, %d up to ", t->memory == SHEAF_HOST ? "host" : "device", t->count);
    describe_shape(text, sizeof text, op->family, t->bound);
    for (int s = 0; s < slot_count(op) && op->slots[s].kind < INFO; s++) {
        char kind[160];
        describe_layout(kind, sizeof kind, t->operands[s].layout);
        append(text, sizeof text, ", %s[%s]", op->slots[s].name, is_omitted(t, s) ? "NULL" : kind);
    }
    if (i >= 0) {
        append(text, sizeof text, ", member %d (%s ", i, flavour_names[t->problems[i].flavour]);
        describe_shape(text, sizeof text, op->family, t->problems[i].shape);
        append(text, sizeof text, ")");
    }
    name_case("%s", text);
}

static sheaf_type slot_type(const trial *t, int s)
{
    const slot_kind kind = t->operation->slots[s].kind;
    if (kind == REALS || kind == RESIDUALS || kind == SPECTRA)
        return real_type(t->type);
    return kind == SWAPS || kind == PIVOTS || kind == INFO || kind == COUNTS || kind == RANKS ? SHEAF_I32
                                                                                              : t->type;
}

bool trial_place(trial *t)
{
    const operation *op = t->operation;
    t->bound = (shape){0, 0, 0};
    bool shares = false;
    for (int s = 0; s < slot_count(op); s++)
        shares |= t->operands[s].layout.addressing == SHARED;
    for (int i = 0; i < t->count; i++) {
        const shape s = t->problems[i].shape;
        t->bound = (shape){max32(t->bound.m, s.m), max32(t->bound.n, s.n), max32(t->bound.k, s.k)};
        if (shares)
            t->problems[i].flavour = t->problems[0].flavour;
    }
    name_trial(t, -1);
    for (int i = 0; i < t->count; i++)
        op->pose(t, &t->problems[i]);

    matrix *members = scratch(t->count * sizeof *members);
    for (int s = 0; s < slot_count(op); s++) {
        for (int i = 0; i < t->count; i++) {
            if (op->slots[s].kind >= INFO)
                t->problems[i].before[s] = filled(1, 1, UNWRITTEN);
            members[i] = t->problems[i].before[s];
        }
        t->operands[s].name = op->slots[s].name;
        t->operands[s].is_column = op->slots[s].kind >= VECTORS && op->slots[s].kind != T_FACTORS;
        if (!operand_build(&t->operands[s], t->ctx, slot_type(t, s), t->memory, members, t->count))
            return false;
    }
    return true;
}

bool trial_upload(const trial *t)
{
    for (int s = 0; s < slot_count(t->operation); s++)
        if (!operand_upload(&t->operands[s], t->ctx))
            return false;
    return true;
}

sheaf_status trial_call(const trial *t)
{
    sheaf_batch arguments[MOST_SLOTS];
    for (int s = 0; s < MOST_SLOTS; s++)
        arguments[s] = t->operands[s].batch;
    name_trial(t, -1);
    return t->operation->call(t->ctx, &t->options, arguments);
}

bool trial_fetch(trial *t)
{
    matrix *results = scratch(t->count * sizeof *results);
    for (int s = 0; s < slot_count(t->operation); s++) {
        const bool output = t->operation->slots[s].output && !is_omitted(t, s);
        for (int i = 0; i < t->count; i++) {
            const matrix before = t->problems[i].before[s];
            results[i] = t->problems[i].after[s] = output ? zeros(before.rows, before.cols) : before;
        }
        scratch_block *mark = scratch_mark();
        const bool intact = operand_fetch(&t->operands[s], t->ctx, output ? results : NULL);
        scratch_release(mark);
        if (!intact)
            return false;
    }
    return true;
}

bool trial_judge_member(const trial *t, int i)
{
    scratch_block *mark = scratch_mark();
    name_trial(t, i);
    const bool good = t->operation->judge(t, &t->problems[i]);
    scratch_release(mark);
    return good;
}

bool trial_judge(trial *t)
{
    bool good = trial_fetch(t);
    for (int i = 0; good && i < t->count; i++)
        good = trial_judge_member(t, i);
    return good;
}

bool trial_run(trial *t)
{
    return !enough_complaints() && trial_place(t) && trial_upload(t) && expect_ok(t->ctx, trial_call(t)) &&
           trial_judge(t);
}

void trial_end(trial *t)
{
    for (int s = 0; s < MOST_SLOTS; s++)
        operand_free(&t->operands[s], t->ctx);
    scratch_release(t->mark);
}

bool trial_finish(trial *t)
{
    const bool good = trial_run(t);
    trial_end(t);
    return good;
}

bool expect_same_bits(const trial *t, int i, const problem *model)
{
    for (int s = 0; s < slot_count(t->operation); s++) {
        matrix got = t->problems[i].after[s], due = model->after[s];
        if (t->operation->slots[s].kind >= PIVOTS) {
            const int rows = min32(got.rows, due.rows), cols = min32(got.cols, due.cols);
            got = block_of(got, 0, 0, rows, cols);
            due = block_of(due, 0, 0, rows, cols);
        }
        if (t->operation->slots[s].output && !same_bits(got, due)) {
            name_trial(t, i);
            return expect(false, "%s differs in its bits, by %g in norm", t->operands[s].name,
                          norm(difference(got, due)));
        }
    }
    return true;
}

recipe recipe_for(const trial *t, const problem *p, int slot_index)
{
    const problem *source = t->operands[slot_index].layout.addressing == SHARED ? &t->problems[0] : p;
    random_state seed = source->seed + slot_index;
    return (recipe){t->type, p->flavour, draw(&seed)};
}

shape room_for(const trial *t, const problem *p, slot_kind kind)
{
    return t->operands[find_slot(t->operation, kind)].layout.ragged ? p->shape : t->bound;
}

int pivot_rows(const trial *t, const problem *p)
{
    const shape s = room_for(t, p, PIVOTS);
    return t->operation->family == SYSTEM ? s.m : min32(s.m, s.n);
}

bool is_omitted(const trial *t, int slot_index)
{
    const slot_kind kind = t->operation->slots[slot_index].kind;
    return (kind == R_FACTORS || kind == BASES || kind == RESIDUALS || kind == T_FACTORS) &&
           t->options.omitted >> slot_index & 1;
}

const sheaf_batch *unless_omitted(const options *o, const sheaf_batch *arguments, int slot_index)
{
    return o->omitted >> slot_index & 1 ? NULL : &arguments[slot_index];
}

matrix unwritten(const problem *p, int rows, int cols)
{
    return filled(rows, cols, p->seed % 2 ? NAN : UNWRITTEN);
}

int integer_at(matrix column, int row)
{
    return (int)creal(column.values[row]);
}

number scalar_value(const trial *t, sheaf_scalar scalar)
{
    const matrix value = filled(1, 1, make_number(scalar.re, scalar.im));
    round_to(t->type, value);
    return value.values[0];
}

bool is_finite_problem(const problem *p)
{
    return p->flavour != WITH_NAN && p->flavour != WITH_INF;
}

bool expect_ratio(double ratio, const char *what)
{
    return expect(ratio < RATIO_LIMIT, "the test ratio of %s is %.3g", what, ratio);
}

bool expect_other_triangle_kept(const trial *t, const problem *p, int slot_index)
{
    const matrix before = p->before[slot_index], after = p->after[slot_index];
    const sheaf_triangle other = t->options.triangle == SHEAF_LOWER ? SHEAF_UPPER : SHEAF_LOWER;
    return expect(same_bits(triangle_of(before, before.rows, before.cols, other, SHEAF_UNIT),
                            triangle_of(after, after.rows, after.cols, other, SHEAF_UNIT)),
                  "the other triangle changed");
}

bool expect_info(const trial *t, const problem *p)
{
    const int got = (int)creal(p->after[find_slot(t->operation, INFO)].values[0]);
    const int factored = t->operation == &generalized_operation ? find_slot(t->operation, VALUES) : 0;
    const int due = p->failure + (p->failure > 0 ? t->operands[factored].layout.view_col : 0);
    return expect(got == due, "info is %d, not %d", got, due);
}
