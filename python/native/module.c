/* sheaf._native: contexts, and one entry to the dense operations. _native.pyi describes it. */
#include "array.h"

#include <string.h>

#define CONTEXT_NAME "sheaf_context"

enum { MOST_OPERANDS = 4, MOST_FLAGS = 3 };

static PyObject *raise_status(sheaf_status status, const char *message)
{
    PyObject *kind = PyExc_RuntimeError;
    if (status == SHEAF_BAD_ARGUMENT)
        kind = PyExc_ValueError;
    else if (status == SHEAF_NO_MEMORY)
        kind = PyExc_MemoryError;
    else if (status == SHEAF_UNSUPPORTED)
        kind = PyExc_TypeError;
    PyErr_SetString(kind, message);
    return NULL;
}

static void destroy_context(PyObject *capsule)
{
    sheaf_destroy(PyCapsule_GetPointer(capsule, CONTEXT_NAME));
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *name)
{
    const char *device = PyUnicode_AsUTF8AndSize(name, NULL);
    if (!device)
        return NULL;
    sheaf_context *ctx = NULL;
    const sheaf_status status = sheaf_create(&ctx, device);
    PyObject *capsule = status == SHEAF_OK ? PyCapsule_New(ctx, CONTEXT_NAME, destroy_context)
                                           : raise_status(status, sheaf_last_error(ctx));
    if (!capsule)
        sheaf_destroy(ctx);
    return capsule;
}

static PyObject *set_stream(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *number = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &number))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    void *stream = ctx ? PyLong_AsVoidPtr(number) : NULL;
    if (PyErr_Occurred())
        return NULL;
    const sheaf_status status = sheaf_set_stream(ctx, stream);
    return status == SHEAF_OK ? Py_NewRef(Py_None) : raise_status(status, sheaf_last_error(ctx));
}

static PyObject *is_batch(PyObject *Py_UNUSED(module), PyObject *object)
{
    array a;
    sheaf_batch batch;
    PyObject *answer = array_open(&a, object) ? PyBool_FromLong(array_as_batch(&a, &batch)) : NULL;
    array_close(&a);
    return answer;
}

/* Plain arrays come as stacks of 1×1 matrices. `info` is the last operand of those that have one. */
static sheaf_status dispatch(sheaf_context *ctx, const char *name, const int *flags,
                             const sheaf_batch *const *x)
{
    if (!strcmp(name, "solve"))
        return sheaf_solve(ctx, x[0], x[1], x[2]->values);
    if (!strcmp(name, "solve_positive"))
        return sheaf_solve_positive(ctx, flags[0], x[0], x[1], x[2]->values);
    if (!strcmp(name, "inverse"))
        return sheaf_inverse(ctx, x[0], x[1], x[2]->values);
    if (!strcmp(name, "logdet"))
        return sheaf_logdet(ctx, x[0], x[1]->values, x[2]->values, x[3]->values);
    if (!strcmp(name, "getrf"))
        return sheaf_getrf(ctx, x[0], x[1], x[2]->values);
    if (!strcmp(name, "getrs"))
        return sheaf_getrs(ctx, flags[0], x[0], x[1], x[2]);
    if (!strcmp(name, "potrf"))
        return sheaf_potrf(ctx, flags[0], x[0], x[1]->values);
    if (!strcmp(name, "potrs"))
        return sheaf_potrs(ctx, flags[0], x[0], x[1]);
    if (!strcmp(name, "trsm"))
        return sheaf_trsm(ctx, SHEAF_LEFT, flags[0], flags[1], flags[2], sheaf_real(1), x[0], x[1]);
    if (!strcmp(name, "gemm"))
        return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), x[0], x[1], sheaf_real(0),
                          x[2]);
    return SHEAF_UNSUPPORTED;
}

/* Whether `info` may hold a failure. Only the host's memory is looked at. */
static bool may_have_failed(const sheaf_batch *info)
{
    if (info->type != SHEAF_I32)
        return false;
    int32_t any = info->memory != SHEAF_HOST;
    for (int64_t i = 0; info->memory == SHEAF_HOST && i < info->count; i++)
        any |= ((const int32_t *)info->values)[i];
    return any;
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *objects[MOST_OPERANDS] = {0};
    const char *name = NULL;
    int flags[MOST_FLAGS] = {0}, waits = 0;
    if (!PyArg_ParseTuple(arguments, "Os(iii)pOO|OO", &capsule, &name, &flags[0], &flags[1], &flags[2],
                          &waits, &objects[0], &objects[1], &objects[2], &objects[3]))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);

    static const sheaf_batch missing = {0};
    const sheaf_batch *batches[MOST_OPERANDS] = {&missing, &missing, &missing, &missing};
    operand operands[MOST_OPERANDS];
    int count = 0;
    bool opened = ctx != NULL;
    for (; opened && count < MOST_OPERANDS && objects[count]; count++) {
        opened = operand_open(&operands[count], objects[count]);
        batches[count] = &operands[count].batch;
    }

    PyObject *answer = NULL;
    if (opened && count) {
        PyThreadState *thread = PyEval_SaveThread();
        sheaf_status status = dispatch(ctx, name, flags, batches);
        if (status == SHEAF_OK && waits)
            status = sheaf_synchronize(ctx);
        const bool failed = status == SHEAF_OK && may_have_failed(batches[count - 1]);
        PyEval_RestoreThread(thread);
        answer = status == SHEAF_OK ? PyBool_FromLong(failed) : raise_status(status, sheaf_last_error(ctx));
    }
    while (count)
        operand_close(&operands[--count]);
    return answer;
}

static PyObject *version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return PyUnicode_FromString(sheaf_version());
}

static PyMethodDef functions[] = {
    {"create", create, METH_O, NULL},        {"set_stream", set_stream, METH_VARARGS, NULL},
    {"is_batch", is_batch, METH_O, NULL},    {"run", run, METH_VARARGS, NULL},
    {"version", version, METH_NOARGS, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "sheaf._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) /* NOLINT(bugprone-reserved-identifier): Python sets the name */
{
    return PyModuleDef_Init(&definition);
}
