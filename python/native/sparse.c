/* The library works without the GIL. Once it knows a result's size, Python supplies the arrays. */
#include "sparse.h"

#include "call.h"
#include "release.h"
#include "status.h"

#define PLAN_NAME "sheaf_sparse_plan"

static void **array_of(sheaf_sparse *a, int k)
{
    void **const arrays[] = {&a->values, &a->starts, &a->row_indices, &a->col_indices};
    return arrays[k];
}

bool open_matrix(held_matrix *m, PyObject *tuple)
{
    sheaf_sparse *a = &m->matrix;
    PyObject *objects[ARRAY_COUNT] = {0};
    *a = (sheaf_sparse){0};
    m->held.count = 0;
    if (!PyArg_ParseTuple(tuple, "iiiiiLLLLLLOOOO", &a->format, &a->order, &a->index_bits, &a->block,
                          &a->known, &a->rows, &a->cols, &a->entries, &a->width, &a->count, &a->stride,
                          &objects[VALUES], &objects[STARTS], &objects[ROW_INDICES], &objects[COL_INDICES]))
        return false;
    for (int k = 0; k < ARRAY_COUNT; k++) {
        array x;
        if (objects[k] == Py_None)
            continue;
        if (!hold_array(&m->held, &x, objects[k]))
            return false;
        *array_of(a, k) = x.data;
        if (k == VALUES) {
            a->type = x.type;
            a->memory = x.memory;
        }
    }
    return true;
}

PyObject *sparse_check(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *tuple = NULL, *answer = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &tuple))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0};
    if (ctx && open_matrix(&a, tuple)) {
        release released = release_interpreter(ctx, 0);
        const sheaf_status status = sheaf_sparse_check(ctx, &a.matrix);
        regain_interpreter(released);
        answer = status == SHEAF_OK ? PyLong_FromLong(a.matrix.known)
                                    : raise_status(status, sheaf_last_error(ctx));
    }
    operands_close(&a.held);
    return answer;
}

PyObject *sparse_plan_bytes(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *tuple = NULL, *answer = NULL;
    sheaf_transpose trans = SHEAF_NO_TRANS;
    if (!PyArg_ParseTuple(arguments, "OiO", &capsule, &trans, &tuple))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0};
    if (ctx && open_matrix(&a, tuple)) {
        int64_t bytes = 0;
        const sheaf_status status = sheaf_sparse_plan_bytes(ctx, trans, &a.matrix, &bytes);
        answer =
            status == SHEAF_OK ? PyLong_FromLongLong(bytes) : raise_status(status, sheaf_last_error(ctx));
    }
    operands_close(&a.held);
    return answer;
}

static void destroy_plan(PyObject *capsule)
{
    sheaf_sparse_plan_destroy(PyCapsule_GetPointer(capsule, PLAN_NAME));
}

PyObject *sparse_plan(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *tuple = NULL, *memory = NULL, *answer = NULL;
    sheaf_transpose trans = SHEAF_NO_TRANS;
    if (!PyArg_ParseTuple(arguments, "OiOO", &capsule, &trans, &tuple, &memory))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0};
    array storage;
    if (ctx && open_matrix(&a, tuple) && hold_array(&a.held, &storage, memory)) {
        sheaf_sparse_plan *plan = NULL;
        release released = release_interpreter(ctx, (double)a.matrix.entries);
        const sheaf_status status = sheaf_sparse_plan_multiply(ctx, trans, &a.matrix, storage.data, &plan);
        regain_interpreter(released);
        answer = status == SHEAF_OK ? PyCapsule_New(plan, PLAN_NAME, destroy_plan)
                                    : raise_status(status, sheaf_last_error(ctx));
        if (!answer)
            sheaf_sparse_plan_destroy(plan);
    }
    operands_close(&a.held);
    return answer;
}

/* Products and diagonals go the way of the dense calls, with the matrix's values as a vector. */
enum { MATRIX, PLAN, TRANS, OPTION_COUNT };

static sheaf_sparse with_values(const option *options, const sheaf_batch *values)
{
    sheaf_sparse a = *(const sheaf_sparse *)options[MATRIX].pointer;
    a.type = values->type;
    a.memory = values->memory;
    a.values = values->values;
    a.stride = values->stride;
    a.count = a.stride ? values->count : 1;
    return a;
}

static PyObject *call_with_matrix(call *c, PyObject *matrix, PyObject *const *inputs, Py_ssize_t count)
{
    held_matrix a;
    c->options[MATRIX].pointer = &a.matrix;
    PyObject *answer = open_matrix(&a, matrix) ? call_finish(c, inputs, count) : NULL;
    c->options[MATRIX].pointer = NULL;
    operands_close(&a.held);
    return answer;
}

static void shape_product(const option *options, side (*sides)[2])
{
    const sheaf_sparse *a = options[MATRIX].pointer;
    const bool plain = options[TRANS].integer == SHEAF_NO_TRANS;
    sides[0][ROWS] = named_side(0);
    sides[1][ROWS] = fixed_side(plain ? a->cols : a->rows);
    sides[2][ROWS] = fixed_side(plain ? a->rows : a->cols);
    sides[1][COLS] = sides[2][COLS] = named_side(1);
}

static sheaf_status run_product(sheaf_context *ctx, const option *options, const sheaf_batch *const *operands)
{
    const sheaf_sparse a = with_values(options, operands[0]);
    const sheaf_sparse_plan *plan = options[PLAN].pointer;
    const sheaf_transpose trans = (sheaf_transpose)options[TRANS].integer;
    const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
    return plan ? sheaf_sparse_multiply_planned(ctx, plan, trans, one, &a, operands[1], zero, operands[2])
                : sheaf_sparse_multiply(ctx, trans, one, &a, operands[1], zero, operands[2]);
}

PyObject *sparse_multiply(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    static const operation product = {
        .name = "sparse_multiply",
        .shape = shape_product,
        .run = run_product,
        .operand_count = 3,
        .roles = {{.name = "the matrix", .axes = 1},
                  {.name = "x", .axes = 2, .may_lack = {false, true}},
                  {.name = "y", .use = USE_WRITTEN, .axes = 2, .may_lack = {false, true}}}};
    if (count < OPTION_COUNT)
        return PyErr_Format(PyExc_TypeError, "sparse_multiply needs a matrix, a plan and a transposition");
    call c;
    call_start(&c, &product);
    c.options[PLAN].pointer =
        arguments[PLAN] == Py_None ? NULL : PyCapsule_GetPointer(arguments[PLAN], PLAN_NAME);
    c.options[TRANS].integer = PyLong_AsLong(arguments[TRANS]);
    return PyErr_Occurred()
               ? NULL
               : call_with_matrix(&c, arguments[MATRIX], arguments + OPTION_COUNT, count - OPTION_COUNT);
}

static void shape_diagonal(const option *options, side (*sides)[2])
{
    const sheaf_sparse *a = options[MATRIX].pointer;
    sides[0][ROWS] = named_side(0);
    sides[1][ROWS] = shorter_side(fixed_side(a->rows), fixed_side(a->cols));
}

static sheaf_status run_diagonal(sheaf_context *ctx, const option *options,
                                 const sheaf_batch *const *operands)
{
    sheaf_sparse a = with_values(options, operands[0]);
    a.count = operands[0]->count;
    return sheaf_sparse_diagonal(ctx, &a, operands[1]->values);
}

PyObject *sparse_diagonal(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    static const operation diagonal = {
        .name = "sparse_diagonal",
        .shape = shape_diagonal,
        .run = run_diagonal,
        .operand_count = 2,
        .roles = {{.name = "the matrix", .axes = 1}, {.name = "diagonal", .use = USE_WRITTEN, .axes = 1}}};
    call c;
    call_start(&c, &diagonal);
    return count ? call_with_matrix(&c, arguments[MATRIX], arguments + 1, count - 1)
                 : PyErr_Format(PyExc_TypeError, "sparse_diagonal needs a matrix");
}

/* A result whose arrays Python supplies. */
typedef struct provision {
    PyObject *allocate;
    PyObject *pair; /* what that has returned: the result, and its descriptor */
    held_matrix made;
} provision;

static sheaf_status provide(void *user, sheaf_sparse *result)
{
    provision *p = user;
    const PyGILState_STATE state = PyGILState_Ensure();
    p->pair = PyObject_CallFunction(p->allocate, "LLi", (long long)result->entries, (long long)result->width,
                                    result->index_bits);
    PyObject *tuple = p->pair ? PyTuple_GetItem(p->pair, 1) : NULL;
    const bool opened = tuple && open_matrix(&p->made, tuple);
    PyGILState_Release(state);
    *result = p->made.matrix;
    return opened ? SHEAF_OK : SHEAF_CALLBACK_FAILED;
}

/* Returns the result, or NULL with an exception set. */
static PyObject *close_provision(sheaf_context *ctx, sheaf_status status, provision *p)
{
    operands_close(&p->made.held);
    PyObject *answer =
        status == SHEAF_OK ? PySequence_GetItem(p->pair, 0) : raise_status(status, sheaf_last_error(ctx));
    Py_XDECREF(p->pair);
    return answer;
}

PyObject *sparse_convert(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *tuple = NULL, *answer = NULL;
    sheaf_conversion o = {.size = sizeof o};
    provision p = {0};
    if (!PyArg_ParseTuple(arguments, "OO(iiiiiiL)O", &capsule, &tuple, &o.format, &o.trans, &o.part, &o.order,
                          &o.index_bits, &o.block, &o.most_bytes, &p.allocate))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0};
    if (ctx && open_matrix(&a, tuple)) {
        const sheaf_sparse_provider provider = {.size = sizeof provider, .provide = provide, .user = &p};
        sheaf_sparse result;
        release released = release_interpreter(ctx, (double)a.matrix.entries);
        const sheaf_status status = sheaf_sparse_convert_into(ctx, &a.matrix, &o, &provider, &result);
        regain_interpreter(released);
        answer = close_provision(ctx, status, &p);
    }
    operands_close(&a.held);
    return answer;
}

PyObject *sparse_combine(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *left = NULL, *right = NULL, *answer = NULL;
    int is_product = 0;
    double beta = 0;
    provision p = {0};
    if (!PyArg_ParseTuple(arguments, "OpdOOO", &capsule, &is_product, &beta, &left, &right, &p.allocate))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0}, b = {0};
    if (ctx && open_matrix(&a, left) && open_matrix(&b, right)) {
        const sheaf_sparse_provider provider = {.size = sizeof provider, .provide = provide, .user = &p};
        sheaf_sparse result;
        /* A product may be far larger than its factors. */
        release released =
            release_interpreter(ctx, is_product ? (double)a.matrix.entries * (double)b.matrix.entries
                                                : (double)(a.matrix.entries + b.matrix.entries));
        const sheaf_status status =
            is_product ? sheaf_sparse_product_into(ctx, &a.matrix, &b.matrix, &provider, &result)
                       : sheaf_sparse_sum_into(ctx, sheaf_real(1), &a.matrix, sheaf_real(beta), &b.matrix,
                                               &provider, &result);
        regain_interpreter(released);
        answer = close_provision(ctx, status, &p);
    }
    operands_close(&a.held);
    operands_close(&b.held);
    return answer;
}
