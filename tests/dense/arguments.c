/* Misuse is refused with a message that names the argument, and changes nothing. */
#include "support/trial.h"

#include <stdio.h>

static const int32_t some_sizes[] = {3, 3};

/* Damages one field, and returns what the message must say after the argument's name; NULL after the last. */
static const char *damage(sheaf_batch *x, int kind)
{
    switch (kind) {
    case 0:
        x->type = 9;
        return ".type is unknown";
    case 1:
        x->order = 2;
        return ".order is 2";
    case 2:
        x->memory = 7;
        return ".memory is 7";
    case 3:
        x->count = -1;
        return ".count is negative";
    case 4:
        x->rows = -2;
        return " has -2 rows";
    case 5:
        x->rows = INT64_C(1) << 31;
        return " has 2147483648 rows";
    case 6:
        x->ld = 2;
        return ".ld is 2";
    case 7:
        *x = sheaf_batch_view(*x, -1, 0, 3, 3);
        return " has a view with a negative";
    case 8:
        x->reserved[9] = 1;
        return ".reserved is not zero";
    case 9:
        x->host_row_counts = some_sizes;
        return " needs a host_* copy";
    case 10:
        x->stride = INT64_MAX;
        return " is too large";
    case 11:
        x->values = NULL;
        return " has no data";
    default:
        return NULL;
    }
}

static void expect_refused(trial *t, const char *name, const char *words)
{
    char message[128];
    snprintf(message, sizeof message, "%s%s", name, words);
    expect_error(t->ctx, trial_call(t), SHEAF_BAD_ARGUMENT, message);
}

static void damage_argument(trial *t, int s)
{
    const slot *argument = &t->operation->slots[s];
    sheaf_batch *x = &t->operands[s].batch;
    const sheaf_batch sound = *x;
    if (argument->kind >= INFO) {
        x->values = NULL;
        if (argument->kind != COUNTS)
            expect_refused(t, argument->name, " has no data");
        *x = sound;
        return;
    }
    const char *words;
    for (int kind = 0; (words = damage(x, kind)); kind++, *x = sound)
        expect_refused(t, argument->name, words);
    if (argument->output) {
        x->stride = 0;
        expect_refused(t, t->operation == &in_place_operation ? "inverse" : argument->name,
                       " is an output, so its stride cannot be 0");
        *x = sound;
    }
    if (settings.device != ON_CPU) {
        x->memory = SHEAF_HOST;
        expect_refused(t, argument->name,
                       s ? ".memory differs" : " or one of its arrays is not in host memory");
        *x = sound;
    }
    if (s) {
        x->count = 1;
        expect_refused(t, argument->name, ".count is 1, but");
        *x = sound;
        x->rows = x->cols = 2;
        expect_refused(t, "matrix 0 has", argument->kind == PIVOTS ? " room for 2" : " ");
        *x = sound;
    }
}

static void damage_options(trial *t)
{
    const options sound = t->options;
    const struct {
        unsigned flag;
        options damaged;
        const char *words;
    } faults[] = {{HAS_TRANS, {.trans = (sheaf_transpose)SHEAF_LOWER}, " is 122"},
                  {HAS_TRANS_B, {.trans_b = 1}, "trans_b is 1"},
                  {HAS_SIDE, {.side = 1}, "side is 1"},
                  {HAS_TRIANGLE, {.triangle = (sheaf_triangle)SHEAF_LEFT}, "triangle is 141"},
                  {HAS_DIAGONAL, {.diagonal = 1}, "diagonal is 1"},
                  {HAS_THRESHOLD, {.threshold = -1}, "threshold is -1"},
                  {HAS_THRESHOLD, {.threshold = NAN}, "threshold is nan"},
                  {HAS_ALPHA, {.alpha.im = 1}, "alpha has an imaginary part"},
                  {HAS_BETA, {.beta.im = 1}, "beta has an imaginary part"}};
    const unsigned checked = t->operation->options & ~(is_complex(t->type) ? HAS_ALPHA | HAS_BETA : 0U);
    for (int i = 0; i < LENGTH(faults); i++) {
        if (!(checked & faults[i].flag))
            continue;
        options *o = &t->options;
        *o = faults[i].damaged;
        o->trans = o->trans ? o->trans : sound.trans;
        o->trans_b = o->trans_b ? o->trans_b : sound.trans_b;
        o->side = o->side ? o->side : sound.side;
        o->triangle = o->triangle ? o->triangle : sound.triangle;
        o->diagonal = o->diagonal ? o->diagonal : sound.diagonal;
        expect_refused(t, "", faults[i].words);
    }
    t->options = sound;
}

static void misuse(const test *self)
{
    chance luck = chance_for(self);
    trial t = trial_draw(self, &luck, PACKED, 3, 2);
    set_shapes(&t, (shape){3, 3, 3});
    t.options.pivoting = true;
    t.remark = " misused";
    if (trial_place(&t) && trial_upload(&t)) {
        for (int s = 0; s < slot_count(t.operation); s++)
            damage_argument(&t, s);
        damage_options(&t);
        for (int s = 0; s < slot_count(t.operation); s++)
            operand_fetch(&t.operands[s], t.ctx, NULL);
        if (expect_ok(t.ctx, trial_call(&t)))
            trial_judge(&t);
    }
    trial_end(&t);
}

static void whole_messages(const test *self)
{
    sheaf_context *ctx = self->ctx;
    double values[12] = {0};
    int32_t info[2];
    void *const pointers[] = {values, NULL};
    const sheaf_batch square = sheaf_batch_strided(SHEAF_F64, values, 2, 2, 2);
    const sheaf_batch tall = sheaf_batch_strided(SHEAF_F64, values, 3, 2, 2);
    const sheaf_batch single = sheaf_batch_strided(SHEAF_F32, values, 2, 2, 2);
    const sheaf_batch holed = sheaf_batch_pointers(SHEAF_F64, pointers, 2, 2, 2);
    sheaf_batch narrow = square;
    narrow.lds = (const int32_t[]){2, 1};

    const struct {
        const sheaf_batch *a, *b;
        const char *message;
    } calls[] = {{NULL, &square, "sheaf_solve: a is NULL"},
                 {&square, NULL, "sheaf_solve: b is NULL"},
                 {&tall, &tall, "a: matrix 0 has 3 rows and 2 columns, but must be square"},
                 {&square, &tall, "b: matrix 0 has 3 rows, but that of a has 2 rows"},
                 {&square, &single, "b.type is SHEAF_F32, but must be SHEAF_F64"},
                 {&holed, &square, "a: the pointer to matrix 1 is NULL"},
                 {&narrow, &square, "a: matrix 1 has 2 rows, but its ld is 1"}};
    for (int i = 0; i < LENGTH(calls); i++)
        expect_error(ctx, sheaf_solve(ctx, calls[i].a, calls[i].b, info), SHEAF_BAD_ARGUMENT,
                     calls[i].message);
    expect_error(NULL, sheaf_solve(NULL, &square, &square, info), SHEAF_BAD_ARGUMENT, "ctx is NULL");

    for (sheaf_type type = SHEAF_F32; type <= SHEAF_C128; type++) {
        const sheaf_batch a = sheaf_batch_strided(type, values, 0, 0, 1);
        const sheaf_status status = sheaf_potrf(ctx, SHEAF_LOWER, &a, info);
        if (type_is_built(type))
            expect_ok(ctx, status);
        else
            expect_error(ctx, status, SHEAF_UNSUPPORTED, "leaves out");
    }
}

void add_argument_tests(void)
{
    add_for_operations("misuse", misuse);
    add_test("arguments", "whole-messages", SHEAF_F64, whole_messages);
}
