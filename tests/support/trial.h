/* A trial is one call of one operation: its options, the layout of its arguments, and a problem for each
 * member. Each operation says how to pose a problem, make the call and judge the answer, so a test that is
 * written in terms of trials covers them all. */
#ifndef SHEAF_TESTS_TRIAL_H
#define SHEAF_TESTS_TRIAL_H

#include "support/operand.h"
#include "support/operations.h"
#include "support/options.h"
#include "support/samples.h"

enum { MOST_SLOTS = 6, UNWRITTEN = -77 /* what integer outputs hold before the call */ };

/* gemm is m×k times k×n. In a SYSTEM, A is m×m, with n right-hand sides. Elsewhere A is m×n, and the operand
 * that reflectors act on has k vectors. */
typedef struct shape {
    int m, n, k;
} shape;

typedef enum shape_family { PRODUCT, RECTANGLE, SQUARE, SYSTEM } shape_family;

typedef enum slot_kind {
    /* Batches whose members each have their own size. */
    VALUES,
    R_FACTORS,
    BASES,
    VECTORS,
    RESIDUALS,
    SWAPS,
    /* Batches that go with the first operand. Their members may all have room for the largest. */
    PIVOTS,
    TAUS,
    SPECTRA,
    T_FACTORS,
    /* Plain arrays, with one entry per member. */
    INFO,
    COUNTS,
    RANKS,
    SCALARS,
    REALS
} slot_kind;

typedef struct slot {
    const char *name; /* NULL after the last */
    slot_kind kind;
    bool output;
} slot;

typedef struct problem {
    shape shape;
    flavour flavour;
    random_state seed;
    matrix given; /* if it has values, eigh and svd take this in place of a sample */
    matrix before[MOST_SLOTS], after[MOST_SLOTS];
    matrix meant; /* the matrix that the first argument stands for, without junk */
    int failure;  /* the info that is due, counted within the view */
} problem;

typedef struct trial {
    const operation *operation;
    sheaf_context *ctx;
    sheaf_type type;
    sheaf_memory memory;
    options options;
    operand operands[MOST_SLOTS];
    int count;
    problem *problems;
    shape bound;
    const char *remark; /* for complaints */
    scratch_block *mark;
} trial;

struct operation {
    const char *name;
    shape_family family;
    unsigned options;
    slot slots[MOST_SLOTS];
    void (*pose)(const trial *, problem *); /* sets `before`, but for the plain arrays */
    sheaf_status (*call)(sheaf_context *, const options *, const sheaf_batch *arguments);
    bool (*judge)(const trial *, const problem *);
};

#define DECLARE_OPERATION(name) extern const operation name##_operation;
#define NUMBER_OPERATION(name) name##_number,
OPERATIONS(DECLARE_OPERATION)
enum { OPERATIONS(NUMBER_OPERATION) OPERATION_COUNT };
extern const operation *const operations[OPERATION_COUNT];

/* PACKED is the plain strided batch in device memory. The others draw each argument's layout, and the memory.
 */
typedef enum trial_style { PACKED, UNIFORM, RAGGED } trial_style;

/* Draws options, layouts and `count` ordinary problems. Their shapes are drawn around `size`: one for all, or
 * if RAGGED one each, up to it. Anything may be changed before trial_place. Trials end in reverse order. */
trial trial_draw(const test *self, random_state *rng, trial_style style, int size, int count);

/* A trial with the options and layouts of `model`, and `count` copies of its first problem. */
trial trial_like(const trial *model, int count);

/* The least side that the fused kernels leave to the blocked drivers. For an operation that iterates, one
 * that fits no shared memory. */
int past_limits(const test *self);

shape draw_shape(const operation *op, random_state *rng, int size);
void set_shapes(trial *t, shape s);
void set_flavours(trial *t, flavour f);
void set_host_sizes(trial *t, bool given);
void unshare(trial *t);      /* no operand has a stride of 0 */
void pack_tightly(trial *t); /* a ragged trial's members get no slots of the largest size */
int slot_count(const operation *op);
int find_slot(const operation *op, slot_kind kind); /* the last of that kind, or -1 */

/* The steps. Each returns whether all went well, and has complained if not. */
bool trial_place(trial *t); /* poses the problems and lays them out */
bool trial_upload(const trial *t);
sheaf_status trial_call(const trial *t);
bool trial_fetch(trial *t);
bool trial_judge_member(const trial *t, int i);
bool trial_judge(trial *t); /* fetches, and judges every member */
bool trial_run(trial *t);   /* all of the above */
void trial_end(trial *t);
bool trial_finish(trial *t); /* runs and ends it */

/* Complains unless member i of `t` got the very results of `model`. */
bool expect_same_bits(const trial *t, int i, const problem *model);

/* For operations. */
recipe recipe_for(const trial *t, const problem *p, int slot_index);
shape room_for(const trial *t, const problem *p, slot_kind kind); /* its own shape, or the batch's bound */
int pivot_rows(const trial *t, const problem *p);
bool is_omitted(const trial *t, int slot_index);
const sheaf_batch *unless_omitted(const options *o, const sheaf_batch *arguments, int slot_index);
matrix unwritten(const problem *p, int rows, int cols); /* what an output holds before the call */
int integer_at(matrix column, int row);
number scalar_value(const trial *t, sheaf_scalar scalar);
bool is_finite_problem(const problem *p);
bool expect_ratio(double ratio, const char *what);
bool expect_other_triangle_kept(const trial *t, const problem *p, int slot_index);
bool expect_info(const trial *t, const problem *p);
matrix sample_right_sides(const trial *t, const problem *p, int slot_index);
bool judge_solution(const trial *t, const problem *p); /* of a call on A, B and info */

#endif
