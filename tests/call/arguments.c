/* Misuse is refused with a message that names the argument, and changes nothing. */
#include "support/trial.h"

#include <stdio.h>
#include <string.h>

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
        expect_refused(t, strstr(t->operation->name, "in-place") ? "" : argument->name,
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
        const bool pivots = !strcmp(argument->name, "pivots");
        x->rows = 2;
        if (argument->kind != SWAPS) /* any number of them is valid */
            expect_refused(t, "matrix 0 has", pivots ? " room for 2" : " ");
        *x = sound;
        x->cols = 2;
        if (t->operands[s].is_column && !pivots)
            expect_refused(t, argument->name, " has 2 columns, but must be one column");
        *x = sound;
    }
}

/* Damages one option, and returns what the message must say: "" if it is not in use, NULL after the last. */
static const char *damage_option(options *o, unsigned used, int kind)
{
    switch (kind) {
    case 0:
        o->trans = (sheaf_transpose)SHEAF_LOWER;
        return used & HAS_TRANS ? " is 122" : "";
    case 1:
        o->trans_b = 1;
        return used & HAS_TRANS_B ? "trans_b is 1" : "";
    case 2:
        o->side = 1;
        return used & HAS_SIDE ? "side is 1" : "";
    case 3:
        o->triangle = (sheaf_triangle)SHEAF_LEFT;
        return used & HAS_TRIANGLE ? "triangle is 141" : "";
    case 4:
        o->triangle = SHEAF_WHOLE;
        return used & HAS_TRIANGLE && !(used & HAS_WHOLE) ? "triangle is 123" : "";
    case 5:
        o->diagonal = 1;
        return used & HAS_DIAGONAL ? "diagonal is 1" : "";
    case 6:
        o->direction = (sheaf_direction)SHEAF_BY_ROWS;
        return used & HAS_DIRECTION ? "direction is 162" : "";
    case 7:
        o->storage = (sheaf_storage)SHEAF_FORWARD;
        return used & HAS_STORAGE ? "storage is 151" : "";
    case 8:
        o->norm = 1;
        return used & HAS_NORM ? "kind is 1" : "";
    case 9:
        o->threshold = o->tolerance = -1;
        return used & HAS_THRESHOLD ? "threshold is -1" : used & HAS_TOLERANCE ? "tolerance is -1" : "";
    case 10:
        o->threshold = o->tolerance = NAN;
        return used & HAS_THRESHOLD ? "threshold is nan" : used & HAS_TOLERANCE ? "tolerance is nan" : "";
    case 11:
        o->rcond = NAN;
        return used & HAS_RCOND ? "rcond is " : "";
    case 12:
        o->alpha.im = 1;
        return !(used & HAS_ALPHA) ? ""
               : used & HAS_WHOLE  ? "rest has an imaginary part"
                                   : "alpha has an imaginary part";
    case 13:
        o->beta.im = 1;
        return !(used & HAS_BETA) ? ""
               : used & HAS_WHOLE ? "diagonal has an imaginary part"
                                  : "beta has an imaginary part";
    case 14:
        o->sign_x = 0;
        return used & HAS_INCREMENTS ? "inc_x is 0" : "";
    case 15:
        o->sign_y = 0;
        return used & HAS_INCREMENTS ? "inc_y is 0" : "";
    case 16:
        o->first = -1;
        return used & HAS_RANGE ? "first is -1" : "";
    case 17:
        o->extent = (sheaf_extent)SHEAF_LOWER;
        return used & HAS_EXTENT ? "extent is 122" : "";
    case 18:
        o->absolute = -1;
        return used & HAS_TRUNCATION ? "absolute is -1" : "";
    case 19:
        o->absolute = INFINITY;
        return used & HAS_TRUNCATION ? "absolute is inf" : "";
    case 20:
        o->relative = NAN;
        return used & HAS_TRUNCATION ? "relative is nan" : "";
    default:
        return NULL;
    }
}

static void damage_options(trial *t)
{
    const options sound = t->options;
    const unsigned checked = t->operation->options & ~(is_complex(t->type) ? HAS_ALPHA | HAS_BETA : 0U);
    const char *words;
    for (int kind = 0; (words = damage_option(&t->options, checked, kind)); kind++, t->options = sound)
        if (*words)
            expect_refused(t, "", words);
}

/* Complex reflectors and Hermitian updates have no plain transpose, and symmetric updates no adjoint. */
static void wrong_transposition(const test *self)
{
    test multiplying = *self;
    multiplying.operation = &gemm_operation;
    random_state rng = random_state_for(self);
    trial t = trial_draw(&multiplying, &rng, PACKED, 3, 1);
    set_shapes(&t, (shape){3, 3, 3});
    if (trial_place(&t) && trial_upload(&t)) {
        const sheaf_batch *a = &t.operands[0].batch, *b = &t.operands[1].batch, *c = &t.operands[2].batch;
        const sheaf_batch tau = sheaf_batch_view(*b, 0, 0, 3, 1);
        const sheaf_scalar one = sheaf_real(1);
        const char *adjoint = "trans must be SHEAF_NO_TRANS or SHEAF_CONJ_TRANS";
        expect_error(t.ctx, sheaf_ormqr(t.ctx, SHEAF_LEFT, SHEAF_TRANS, a, &tau, NULL, c), SHEAF_BAD_ARGUMENT,
                     adjoint);
        expect_error(t.ctx,
                     sheaf_larfb(t.ctx, SHEAF_LEFT, SHEAF_TRANS, SHEAF_FORWARD, SHEAF_BY_ROWS, a, b, c),
                     SHEAF_BAD_ARGUMENT, adjoint);
        expect_error(t.ctx, sheaf_herk(t.ctx, SHEAF_LOWER, SHEAF_TRANS, 1, a, 1, c), SHEAF_BAD_ARGUMENT,
                     adjoint);
        expect_error(t.ctx, sheaf_syrk(t.ctx, SHEAF_LOWER, SHEAF_CONJ_TRANS, one, a, one, c),
                     SHEAF_BAD_ARGUMENT, "trans must be SHEAF_NO_TRANS or SHEAF_TRANS");
        operand_fetch(&t.operands[2], t.ctx, NULL);
    }
    trial_end(&t);
}

static void misuse(const test *self)
{
    random_state rng = random_state_for(self);
    trial t = trial_draw(self, &rng, PACKED, 3, 2);
    set_shapes(&t, (shape){3, 3, 3});
    t.options.pivoting = true;
    t.options.whole = false;
    t.options.side = SHEAF_LEFT; /* so that every operand's rows are bound */
    t.options.omitted = t.options.cut = 0;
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
    add_test("arguments", "wrong-transposition", SHEAF_C128, wrong_transposition);
    add_test("arguments", "whole-messages", SHEAF_F64, whole_messages);
}
