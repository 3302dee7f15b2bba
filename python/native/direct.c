/* The library works without the GIL. */
#define PY_SSIZE_T_CLEAN
#include "direct.h"

#include "release.h"
#include "sparse.h"
#include "status.h"

#define DIRECT_NAME "sheaf_direct"

/* The capsule holds that of the context, which must outlast the factors. */
static void destroy_direct(PyObject *capsule)
{
    sheaf_direct_destroy(PyCapsule_GetPointer(capsule, DIRECT_NAME));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

/* Returns the context, or NULL with an exception set. */
static sheaf_context *open_direct(PyObject *capsule, sheaf_direct **direct)
{
    *direct = PyCapsule_GetPointer(capsule, DIRECT_NAME);
    return *direct ? PyCapsule_GetPointer(PyCapsule_GetContext(capsule), CONTEXT_NAME) : NULL;
}

typedef struct held_systems {
    Py_ssize_t count;
    held_matrix *held;
    sheaf_sparse *matrices;
    const int32_t **orders;
} held_systems;

static bool open_systems(held_systems *all, PyObject *descriptors, PyObject *orders)
{
    if (!all->held || !all->matrices || !all->orders) {
        PyErr_NoMemory();
        return false;
    }
    for (Py_ssize_t p = 0; p < all->count; p++) {
        array order = {0};
        if (!open_matrix(&all->held[p], PyList_GetItem(descriptors, p)) ||
            (PyList_Size(orders) && !hold_array(&all->held[p].held, &order, PyList_GetItem(orders, p))))
            return false;
        all->matrices[p] = all->held[p].matrix;
        all->orders[p] = order.data;
    }
    return true;
}

static PyObject *analyse(PyObject *context, const held_systems *all, const sheaf_direct_options *options)
{
    sheaf_context *ctx = PyCapsule_GetPointer(context, CONTEXT_NAME);
    if (!ctx)
        return NULL;
    sheaf_direct *direct = NULL;
    release released = release_interpreter(ctx, INFINITY);
    const sheaf_status status = sheaf_direct_analyse(ctx, all->matrices, all->count, options, &direct);
    regain_interpreter(released);
    if (status != SHEAF_OK)
        return raise_status(status, sheaf_last_error(ctx));
    PyObject *capsule = PyCapsule_New(direct, DIRECT_NAME, destroy_direct);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(context));
    else
        sheaf_direct_destroy(direct);
    return capsule;
}

PyObject *direct_analyse(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *context = NULL, *descriptors = NULL, *orders = NULL;
    sheaf_direct_options o = {.size = sizeof o};
    if (!PyArg_ParseTuple(arguments, "OO!O!(iidp)", &context, &PyList_Type, &descriptors, &PyList_Type,
                          &orders, &o.positive, &o.ordering, &o.tolerance, &o.unrefined))
        return NULL;
    const size_t count = (size_t)PyList_Size(descriptors);
    held_systems all = {(Py_ssize_t)count, PyMem_Calloc(count, sizeof *all.held),
                        PyMem_Calloc(count, sizeof *all.matrices), PyMem_Calloc(count, sizeof *all.orders)};
    o.orders = o.ordering == SHEAF_ORDERING_GIVEN ? all.orders : NULL;
    PyObject *answer = open_systems(&all, descriptors, orders) ? analyse(context, &all, &o) : NULL;
    for (size_t p = 0; all.held && p < count; p++)
        operands_close(&all.held[p].held);
    PyMem_Free(all.held);
    PyMem_Free(all.matrices);
    PyMem_Free(all.orders);
    return answer;
}

PyObject *direct_describe(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL;
    long long pattern = 0;
    sheaf_direct *direct = NULL;
    sheaf_context *ctx =
        PyArg_ParseTuple(arguments, "OL", &capsule, &pattern) ? open_direct(capsule, &direct) : NULL;
    if (!ctx)
        return NULL;
    sheaf_direct_summary s = {.size = sizeof s};
    const sheaf_status status = sheaf_direct_describe(ctx, direct, pattern, &s);
    if (status != SHEAF_OK)
        return raise_status(status, sheaf_last_error(ctx));
    const Py_ssize_t bytes = s.row_order ? s.rows * (Py_ssize_t)sizeof *s.row_order : 0;
    return Py_BuildValue("LiLdy#y#", (long long)s.rank, s.ordering, (long long)s.entries, s.flops,
                         bytes ? (const char *)s.row_order : "", bytes,
                         bytes ? (const char *)s.col_order : "", bytes);
}

PyObject *direct_bytes(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sheaf_direct *direct = NULL;
    sheaf_context *ctx = open_direct(capsule, &direct);
    if (!ctx)
        return NULL;
    int64_t held = 0, workspace = 0;
    const sheaf_status status = sheaf_direct_memory(ctx, direct, &held, &workspace);
    return status == SHEAF_OK ? PyLong_FromLongLong(held) : raise_status(status, sheaf_last_error(ctx));
}

PyObject *direct_refactor(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *operand = NULL, *answer = NULL;
    sheaf_direct *direct = NULL;
    sheaf_context *ctx =
        PyArg_ParseTuple(arguments, "OO", &capsule, &operand) ? open_direct(capsule, &direct) : NULL;
    held_buffers held = {0};
    sheaf_batch values;
    if (ctx && operand_open(&values, &held, operand)) {
        release released = release_interpreter(ctx, numbers_in(&values));
        const sheaf_status status = sheaf_direct_refactor(ctx, direct, &values);
        regain_interpreter(released);
        answer = none_or_raise(ctx, status);
    }
    operands_close(&held);
    return answer;
}

PyObject *direct_solve(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *input = NULL, *output = NULL, *answer = NULL;
    sheaf_transpose trans = SHEAF_NO_TRANS;
    Py_buffer outcomes;
    if (!PyArg_ParseTuple(arguments, "Ow*|iOO", &capsule, &outcomes, &trans, &input, &output))
        return NULL;
    sheaf_direct *direct = NULL;
    sheaf_context *ctx = open_direct(capsule, &direct);
    held_buffers held = {0};
    sheaf_batch b, x;
    if (ctx && (!output || (operand_open(&b, &held, input) && operand_open(&x, &held, output)))) {
        release released = release_interpreter(ctx, INFINITY);
        const sheaf_status status = output ? sheaf_direct_solve(ctx, direct, trans, &b, &x, outcomes.buf)
                                           : sheaf_direct_check(ctx, direct, outcomes.buf);
        regain_interpreter(released);
        answer = none_or_raise(ctx, status);
    }
    operands_close(&held);
    PyBuffer_Release(&outcomes);
    return answer;
}
