/* Ragged members whose sizes are invalid or do not match. The host refuses the call where it can see them;
 * elsewhere that member alone fails. */
#include "support/trial.h"

typedef enum misfit { NEGATIVE, OVER_BOUND, ROW_SHORT, BAD_OUTPUT, MISFITS } misfit;

static const char *const remarks[] = {" with -1 rows in a", " with a past its bound",
                                      " with a short of a row", " with -1 rows in the output"};

enum { MEMBERS = 5, VICTIM = 2 };

static bool is_update(const operation *op)
{
    return op == &syrk_operation || op == &herk_operation;
}

/* The last output whose members have their own sizes, or else the first operand. */
static int sized_output(const operation *op)
{
    int s = slot_count(op) - 1;
    while (s && !(op->slots[s].output && op->slots[s].kind < PIVOTS))
        s--;
    return s;
}

static void judge_victim(const trial *t, misfit kind)
{
    const operation *op = t->operation;
    const problem *p = &t->problems[VICTIM];
    const int info = find_slot(op, INFO), output = sized_output(op);
    if (info >= 0)
        expect(p->after[info].values[0] == SHEAF_INFO_BAD_SHAPE, "info is %g",
               creal(p->after[info].values[0]));
    if (kind == BAD_OUTPUT) {
        expect(same_bits(p->after[output], p->before[output]), "an output of invalid size was written");
        return;
    }
    if (is_update(op)) { /* the other triangle is no part of the result */
        const recipe nan_junk = {t->type, ORDINARY, 1};
        expect(all_nan(with_junk(nan_junk, p->after[1], t->options.triangle, SHEAF_NON_UNIT)),
               "the misfit's c is not NaN");
        return;
    }
    for (int s = 1; s < slot_count(op); s++)
        if (op->slots[s].output && t->operands[s].batch.type != SHEAF_I32)
            expect(all_nan(p->after[s]), "the misfit's %s is not NaN", op->slots[s].name);
}

static void expect_refusal(trial *t)
{
    expect_error(t->ctx, trial_call(t), SHEAF_BAD_ARGUMENT, "matrix 2 has");
    for (int s = 0; s < slot_count(t->operation); s++)
        operand_fetch(&t->operands[s], t->ctx, NULL);
}

static void run_misfit(const test *self, random_state *rng, misfit kind, int size, bool host_sizes)
{
    trial t = trial_draw(self, rng, RAGGED, 9, MEMBERS);
    t.remark = remarks[kind];
    t.memory = SHEAF_DEVICE;
    t.options.omitted = t.options.cut = 0;
    t.problems[VICTIM].shape = (shape){size, self->operation->family == SQUARE ? size : 3, 4};
    t.problems[0].shape = t.problems[VICTIM].shape;
    set_host_sizes(&t, host_sizes);
    for (int s = 0; s < MOST_SLOTS; s++)
        t.operands[s].layout.terse = false;
    if (trial_place(&t)) {
        const operand *x = &t.operands[kind == BAD_OUTPUT ? sized_output(t.operation) : 0];
        int32_t *rows = &x->row_counts[VICTIM];
        *rows = kind == OVER_BOUND ? (int32_t)x->batch.rows + 1 : kind == ROW_SHORT ? *rows - 1 : -1;
        trial_upload(&t);
        if (host_sizes || settings.device == ON_CPU)
            expect_refusal(&t);
        else if (expect_ok(t.ctx, trial_call(&t)) && trial_fetch(&t)) {
            judge_victim(&t, kind);
            for (int i = 0; i < MEMBERS; i++)
                if (i != VICTIM)
                    trial_judge_member(&t, i);
        }
    }
    trial_end(&t);
}

static bool takes_any_rows(const operation *op)
{
    return is_update(op) || (op->family == RECTANGLE && op != &gemv_operation && op != &copy_operation &&
                             !(op->options & ITERATES));
}

static void bad_shapes(const test *self)
{
    const int sizes[] = {3, 20, 50, settings.device == ON_CUDA && !settings.small ? past_limits(self) : 140};
    random_state rng = random_state_for(self);
    for (misfit kind = NEGATIVE; kind < MISFITS && !enough_complaints(); kind++) {
        if (kind == ROW_SHORT && takes_any_rows(self->operation))
            continue;
        run_misfit(self, &rng, kind, sizes[(kind + self->type) % LENGTH(sizes)], false);
        run_misfit(self, &rng, kind, 5, !settings.small);
    }
}

void add_shape_tests(void)
{
    add_for_operations("bad-shapes", bad_shapes);
}
