/* The library works without the GIL. Once it knows a result's size, Python supplies the arrays. */
#include "sparse.h"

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
        m->lengths[k] = x.axes == 1 ? (size_t)x.shape[0] : 0;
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

PyObject *sparse_multiply(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *planned = NULL, *tuple = NULL, *input = NULL, *output = NULL, *answer = NULL;
    sheaf_transpose trans = SHEAF_NO_TRANS;
    if (!PyArg_ParseTuple(arguments, "OOiOOO", &capsule, &planned, &trans, &tuple, &input, &output))
        return NULL;
    const sheaf_sparse_plan *plan = NULL;
    if (planned != Py_None && !(plan = PyCapsule_GetPointer(planned, PLAN_NAME)))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0};
    sheaf_batch x, y;
    if (ctx && open_matrix(&a, tuple) && operand_open(&x, &a.held, input) &&
        operand_open(&y, &a.held, output)) {
        const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
        release released = release_interpreter(ctx, (double)a.matrix.entries + numbers_in(&y));
        const sheaf_status status =
            plan ? sheaf_sparse_multiply_planned(ctx, plan, trans, one, &a.matrix, &x, zero, &y)
                 : sheaf_sparse_multiply(ctx, trans, one, &a.matrix, &x, zero, &y);
        regain_interpreter(released);
        answer = none_or_raise(ctx, status);
    }
    operands_close(&a.held);
    return answer;
}

/* Asks Python for the arrays of a matrix like `model`, and opens them. Returns Python's (result, descriptor),
 * which must outlast them. */
static PyObject *open_result(held_matrix *m, PyObject *allocate, const sheaf_sparse *model)
{
    PyObject *pair = PyObject_CallFunction(allocate, "LLi", (long long)model->entries,
                                           (long long)model->width, model->index_bits);
    PyObject *tuple = pair ? PyTuple_GetItem(pair, 1) : NULL;
    if (!tuple || !open_matrix(m, tuple))
        Py_CLEAR(pair);
    return pair;
}

/* Returns the result that `pair` holds, or else NULL with an exception set. */
static PyObject *close_result(sheaf_context *ctx, sheaf_status status, held_matrix *m, PyObject *pair)
{
    PyObject *answer = NULL;
    operands_close(&m->held);
    if (status != SHEAF_OK)
        raise_status(status, sheaf_last_error(ctx));
    else if (pair)
        answer = PySequence_GetItem(pair, 0);
    Py_XDECREF(pair);
    return answer;
}

static sheaf_status copy_arrays(sheaf_context *ctx, held_matrix *to, sheaf_sparse *from)
{
    sheaf_status status = SHEAF_OK;
    for (int k = 0; k < ARRAY_COUNT && status == SHEAF_OK; k++) {
        const size_t size = k == VALUES ? sheaf_type_size(from->type) : (size_t)from->index_bits / 8;
        if (to->lengths[k])
            status = sheaf_copy_on_device(ctx, *array_of(&to->matrix, k), *array_of(from, k),
                                          to->lengths[k] * size);
    }
    return status;
}

static PyObject *convert(sheaf_context *ctx, const sheaf_sparse *a, const sheaf_conversion *options,
                         PyObject *allocate)
{
    sheaf_sparse made = {0};
    held_matrix c = {0};
    release released = release_interpreter(ctx, (double)a->entries);
    sheaf_status status = sheaf_sparse_convert(ctx, a, options, &made);
    regain_interpreter(released);
    PyObject *pair = status == SHEAF_OK ? open_result(&c, allocate, &made) : NULL;
    released = release_interpreter(ctx, 0);
    if (pair)
        status = copy_arrays(ctx, &c, &made);
    (void)sheaf_sparse_free(ctx, &made);
    regain_interpreter(released);
    return close_result(ctx, status, &c, pair);
}

PyObject *sparse_convert(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *tuple = NULL, *allocate = NULL;
    sheaf_conversion o = {.size = sizeof o};
    if (!PyArg_ParseTuple(arguments, "OO(iiiiiiL)O", &capsule, &tuple, &o.format, &o.trans, &o.part, &o.order,
                          &o.index_bits, &o.block, &o.most_bytes, &allocate))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0};
    PyObject *answer = ctx && open_matrix(&a, tuple) ? convert(ctx, &a.matrix, &o, allocate) : NULL;
    operands_close(&a.held);
    return answer;
}

/* Both steps want sorted CSR, so each operand is converted once, beforehand. */
static sheaf_status plan_pair(sheaf_context *ctx, bool is_product, sheaf_sparse operands[2], sheaf_sparse *c,
                              sheaf_sparse_plan **plan)
{
    sheaf_status status = SHEAF_OK;
    for (int k = 0; k < 2 && status == SHEAF_OK; k++) {
        const sheaf_sparse given = operands[k];
        const sheaf_conversion options = {.size = sizeof options,
                                          .index_bits = given.entries > INT32_MAX ? 64 : 0};
        if (given.format != SHEAF_CSR || !(given.known & SHEAF_SORTED))
            status = sheaf_sparse_convert(ctx, &given, &options, &operands[k]);
    }
    if (status == SHEAF_OK)
        status = (is_product ? sheaf_sparse_plan_product : sheaf_sparse_plan_sum)(ctx, &operands[0],
                                                                                  &operands[1], c, plan);
    if (status != SHEAF_OK)
        return status;
    if (c->entries > INT32_MAX)
        c->index_bits = 64;
    if (c->memory != SHEAF_HOST)
        return SHEAF_OK;
    /* The host would grant Python more memory than it has, while the library looks first. */
    sheaf_sparse trial = *c;
    status = sheaf_sparse_allocate(ctx, &trial);
    return status == SHEAF_OK ? sheaf_sparse_free(ctx, &trial) : status;
}

static PyObject *combine(sheaf_context *ctx, bool is_product, double beta, sheaf_sparse operands[2],
                         PyObject *allocate)
{
    sheaf_sparse *a = &operands[0], *b = &operands[1], model = {0};
    sheaf_sparse_plan *plan = NULL;
    held_matrix c = {0};
    release released = release_interpreter(ctx, (double)(a->entries + b->entries));
    sheaf_status status = plan_pair(ctx, is_product, operands, &model, &plan);
    regain_interpreter(released);
    PyObject *pair = status == SHEAF_OK ? open_result(&c, allocate, &model) : NULL;
    released = release_interpreter(ctx, (double)model.entries);
    if (pair)
        status = is_product ? sheaf_sparse_product(ctx, plan, a, b, &c.matrix)
                            : sheaf_sparse_sum(ctx, plan, sheaf_real(1), a, sheaf_real(beta), b, &c.matrix);
    sheaf_sparse_plan_destroy(plan);
    (void)sheaf_sparse_free(ctx, a);
    (void)sheaf_sparse_free(ctx, b);
    regain_interpreter(released);
    return close_result(ctx, status, &c, pair);
}

PyObject *sparse_combine(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *left = NULL, *right = NULL, *allocate = NULL, *answer = NULL;
    int is_product = 0;
    double beta = 0;
    if (!PyArg_ParseTuple(arguments, "OpdOOO", &capsule, &is_product, &beta, &left, &right, &allocate))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    held_matrix a = {0}, b = {0};
    if (ctx && open_matrix(&a, left) && open_matrix(&b, right))
        answer = combine(ctx, is_product, beta, (sheaf_sparse[]){a.matrix, b.matrix}, allocate);
    operands_close(&a.held);
    operands_close(&b.held);
    return answer;
}
