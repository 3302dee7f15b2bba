/* One dense call from Python. dense.c takes it through these steps, each of which returns false with an
 * exception set. The array libraries allocate and convert all arrays, on their current streams. */
#ifndef SHEAF_PYTHON_CALL_H
#define SHEAF_PYTHON_CALL_H

#include "description.h"
#include "hooks.h"

enum { ROWS, COLS };

/* An operand, and the array or ragged batch that stands for it now. */
typedef struct argument {
    const role *role;
    const char *name; /* in messages */
    PyObject *given;  /* `values` as the caller passed it; NULL for a new result */
    PyObject *values; /* NULL if the operand is left out */
    PyObject *ragged; /* a Packed or a Scattered, whose `values` those are; NULL for a stack */
    PyObject *given_ragged;
    PyObject *out; /* the caller's place for this result, or NULL */
    PyObject *library;
    bool lacks[2]; /* the axis of its rows, or of its columns */
    bool holds_integers;
    bool is_traced;    /* by PyTorch or JAX, so that only they may run the call */
    array array;       /* `values`, opened */
    sheaf_batch batch; /* of a ragged batch from the start; of a stack once it is prepared */
    bool is_copied;
    sheaf_batch source; /* then what the batch gets before the operation runs */
    int32_t *by_pieces; /* where the pieces write a plain array */
    held_buffers held;
} argument;

/* The side of an input that has set a named size. */
typedef struct size_source {
    const argument *holder; /* NULL until one has */
    int axis;
} size_source;

enum { MOST_REFERENCES = 32 * MOST_OPERANDS, FEW_MEMBERS = 256 };

typedef struct call {
    const operation *operation;
    option options[MOST_OPTIONS];
    bool check, overwrite, keep, tells; /* the last: `info` is a result */
    PyObject *out;                      /* or NULL */
    int count;
    argument arguments[MOST_OPERANDS]; /* the first is always given */
    PyObject *library, *device, *context;
    sheaf_context *ctx;
    bool waits; /* whether work must end before the library may touch its results */
    sheaf_type type;
    int axes; /* of the batch */
    int64_t shape[MOST_AXES];
    int piece_first, piece_end; /* the axes that one piece covers; none if the call goes whole */
    side sides[MOST_OPERANDS][2];
    size_source sizes[MOST_SIZES];
    int32_t few_infos[FEW_MEMBERS]; /* which save a small call on the host an array */
    int reference_count;
    PyObject *references[MOST_REFERENCES];
} call;

void call_start(call *c, const operation *op);
void call_end(call *c);

bool call_read_keyword(call *c, PyObject *key, PyObject *value);

/* dense.c: takes a started call, whose options are set, to its end. Returns its results, or NULL. */
PyObject *call_finish(call *c, PyObject *const *inputs, Py_ssize_t count);

/* Gives a new reference, or NULL, to the call to hold until its end, and returns it. */
PyObject *call_hold(call *c, PyObject *object);

/* Raises for a status of the library. It waits first if `waits`. */
bool call_settle(const call *c, sheaf_status status);

/* join.c: what the inputs have in common. */

/* `hook` is hooks.take, or hooks.take_output. */
bool argument_take(call *c, argument *x, PyObject *object, PyObject *hook);
bool argument_join_place(call *c, const argument *x);
bool argument_find_axes(argument *x);
bool argument_open(call *c, argument *x);
bool call_join(call *c);
PyObject *shape_tuple(const int64_t *shape, int axes);

static inline PyObject *dtype_of(sheaf_type type)
{
    return PyTuple_GetItem(hooks.DTYPES, type - SHEAF_F32);
}

static inline PyObject *batch_or_array(const argument *x)
{
    return x->ragged ? x->ragged : x->values;
}

/* Of a stack: those of its array's axes that belong to one member. */
static inline int member_axes(const argument *x)
{
    return x->role->element == ELEMENT_DOUBLE ? 1 : !x->lacks[ROWS] + !x->lacks[COLS];
}

/* sides.c: the members' sizes. */

bool call_check_sides(call *c);
bool argument_check_sides(call *c, const argument *x, const side *sides);
int64_t argument_side(const argument *x, int axis, int64_t member);
int64_t side_length(const call *c, side s, int64_t member);
bool side_is_missing(const call *c, side s);

/* The members whose sides must be looked at: one stands for a whole stack. */
static inline int64_t distinct_members(const call *c)
{
    return c->arguments->ragged ? c->shape[0] : 1;
}

/* prepare.c: each operand's descriptor. */

bool call_prepare(call *c);
sheaf_status shift_indices(const call *c, const argument *x, int32_t shift);

static inline bool is_result(const call *c, const role *r)
{
    return r->use != USE_READ && (!r->cause || c->tells) &&
           (!r->optional || c->options[r->wanted_by].integer);
}

/* broadcast.c: inputs that are broadcast over some axes. */

/* x over the call's batch, with a stride of 0 where it is shared, and both axes of a matrix. */
array argument_as_stack(const call *c, const argument *x);
/* 1 if x's batch now has offsets, 0 if x must be copied instead, or -1 with an exception set. */
int argument_list_offsets(call *c, argument *x);
bool call_plan_pieces(call *c);
sheaf_status call_run_pieces(const call *c);

/* failures.c: raises for what `info` holds. */

bool call_look_for_failures(call *c);

#endif
