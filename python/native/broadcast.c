/* Inputs that are broadcast over some of the batch's axes. No one stride reaches their members, so they get
 * an offset for each. If that would factor the first input many times over, the call goes in pieces instead,
 * within each of which the library sees one shared matrix. */
#include "call.h"

/* The multiply-adds that a piece must save. Smaller ones would leave threads, or a GPU, idle. */
#define LEAST_SAVING(memory) ((memory) == SHEAF_HOST ? 0x1p22 : 0x1p28)
/* A copy of fewer numbers is made sooner than the offsets are. */
enum { COPIED_NUMBERS = 1 << 15 };

array argument_as_stack(const call *c, const argument *x)
{
    const array *a = &x->array;
    array whole;
    whole.data = a->data;
    whole.type = a->type;
    whole.memory = a->memory;
    whole.aligned = a->aligned;
    whole.axes = c->axes + 2;
    int own = a->axes;
    for (int k = whole.axes - 1; k >= 0; k--) {
        const bool has_axis = own > 0 && (k < c->axes || !x->lacks[k - c->axes]);
        own -= has_axis;
        const int64_t length = has_axis ? a->shape[own] : 1;
        whole.shape[k] = k < c->axes ? c->shape[k] : length;
        whole.strides[k] = length == 1 ? 0 : a->strides[own];
    }
    return whole;
}

/* The batch's axes from `first` up to `end`. */
typedef struct axes {
    int first, end;
} axes;

/* Describes the members along some axes, at the start of the others. */
static bool describe_along(const call *c, const argument *x, axes along, sheaf_batch *batch)
{
    array some = argument_as_stack(c, x);
    for (int k = 0; k < c->axes; k++)
        some.shape[k] = k >= along.first && k < along.end ? some.shape[k] : 1;
    return array_as_batch(&some, batch);
}

int argument_list_offsets(call *c, argument *x)
{
    sheaf_batch batch;
    if (c->out) /* the library could not tell whether that overlaps x */
        return 0;
    if (x->ragged || !x->role->axes || !describe_along(c, x, (axes){0, 0}, &batch))
        return 0;
    for (int k = 0; k < c->axes; k++)
        batch.count *= c->shape[k];
    if ((double)batch.count * (double)batch.rows * (double)batch.cols < COPIED_NUMBERS)
        return 0;
    const array whole = argument_as_stack(c, x);
    PyObject *offsets = call_hold(c, PyObject_CallFunction(hooks.list_offsets, "OONN", c->library, x->values,
                                                           shape_tuple(c->shape, c->axes),
                                                           shape_tuple(whole.strides, c->axes)));
    array opened;
    if (offsets == Py_None)
        return 0;
    if (!offsets || !hold_array(&x->held, &opened, offsets))
        return -1;
    batch.offsets = opened.data;
    x->batch = batch;
    return 1;
}

static int64_t members_along(const call *c, axes along)
{
    int64_t count = 1;
    for (int k = along.first; k < along.end; k++)
        count *= c->shape[k];
    return count;
}

static bool suits_piece(const call *c, axes along)
{
    sheaf_batch batch;
    for (const argument *x = c->arguments; x < c->arguments + c->count; x++)
        if (x->values &&
            (x->role->axes ? !describe_along(c, x, along, &batch) || (x == c->arguments && batch.stride)
                           : x->given || x->role->element == ELEMENT_OWN || x->role->element == ELEMENT_REAL))
            return false;
    return true;
}

/* The axes with the most members that share the first input, if that repays pieces. */
static axes piece_axes(const call *c)
{
    const sheaf_batch *a = &c->arguments->batch;
    axes best = {0, 0};
    if (!a->offsets || c->arguments->ragged || !c->arguments[c->count - 1].role->cause ||
        !c->arguments[1].given)
        return best;
    for (int first = 0; first < c->axes; first++)
        for (axes along = {first, first + 1}; along.end <= c->axes && suits_piece(c, along); along.end++)
            best = members_along(c, along) > members_along(c, best) ? along : best;
    const double saved =
        (double)(members_along(c, best) - 1) * (double)a->rows * (double)a->cols * (double)a->cols;
    return saved >= LEAST_SAVING(a->memory) ? best : (axes){0, 0};
}

bool call_plan_pieces(call *c)
{
    const axes along = piece_axes(c);
    c->piece_first = along.first;
    c->piece_end = along.end;
    for (argument *x = c->arguments; along.end && x < c->arguments + c->count; x++) {
        if (!x->values || x->role->axes)
            continue;
        PyObject *shape = call_hold(c, shape_tuple(c->shape, c->axes));
        PyObject *room = shape ? call_hold(c, CALL_METHOD(c->library, empty, shape, dtype_of(SHEAF_I32),
                                                          c->arguments->values))
                               : NULL;
        PyObject *exported = room ? call_hold(c, CALL_METHOD(c->library, export, room)) : NULL;
        array opened;
        if (!exported || !hold_array(&x->held, &opened, exported))
            return false;
        x->by_pieces = opened.data;
    }
    return true;
}

/* Pieces count through the other axes in C order. */
static sheaf_batch piece_of(const call *c, const argument *x, axes along, int64_t piece)
{
    sheaf_batch batch = x->batch;
    if (!x->role->axes) {
        batch.values = x->by_pieces + piece * members_along(c, along);
        return batch;
    }
    (void)describe_along(c, x, along, &batch);
    const array whole = argument_as_stack(c, x);
    int64_t offset = 0;
    for (int k = c->axes - 1; k >= 0; k--)
        if (k < along.first || k >= along.end) {
            offset += piece % c->shape[k] * whole.strides[k];
            piece /= c->shape[k];
        }
    batch.values = batch.values ? (char *)batch.values + offset * (int64_t)sheaf_type_size(batch.type) : NULL;
    return batch;
}

/* A plain array of integers has the pieces' axes last. Copied as floats, they keep their bits. */
static sheaf_status put_in_order(const call *c, const argument *x, axes along)
{
    const int64_t before = members_along(c, (axes){0, along.first}),
                  after = members_along(c, (axes){along.end, c->axes});
    sheaf_batch from = sheaf_batch_strided(SHEAF_F32, x->by_pieces, members_along(c, along), after, before);
    sheaf_batch to = sheaf_batch_strided(SHEAF_F32, x->batch.values, after, members_along(c, along), before);
    from.memory = to.memory = x->batch.memory;
    return sheaf_copy(c->ctx, SHEAF_WHOLE, SHEAF_TRANS, &from, &to);
}

sheaf_status call_run_pieces(const call *c)
{
    const axes along = {c->piece_first, c->piece_end};
    const int64_t pieces = c->arguments->batch.count / members_along(c, along);
    sheaf_status status = SHEAF_OK;
    for (int64_t piece = 0; piece < pieces && status == SHEAF_OK; piece++) {
        sheaf_batch own[MOST_OPERANDS];
        const sheaf_batch *batches[MOST_OPERANDS] = {0};
        for (int k = 0; k < c->count; k++)
            if (c->arguments[k].values) {
                own[k] = piece_of(c, &c->arguments[k], along, piece);
                batches[k] = &own[k];
            }
        status = c->operation->run(c->ctx, c->options, batches);
    }
    for (const argument *x = c->arguments; x < c->arguments + c->count && status == SHEAF_OK; x++)
        if (x->values && !x->role->axes)
            status = put_in_order(c, x, along);
    return status;
}
