/* sheaf._native: contexts, and the functions of the other files. _native.pyi describes it. */
#include "dense.h"
#include "direct.h"
#include "hmatrix.h"
#include "hooks.h"
#include "list.h"
#include "pool.h"
#include "release.h"
#include "sparse.h"
#include "status.h"
#include "xla.h"

/* The capsule holds the owner of the stream, which must outlast the context. */
static void destroy_context(PyObject *capsule)
{
    sheaf_destroy(PyCapsule_GetPointer(capsule, CONTEXT_NAME));
    Py_XDECREF(PyCapsule_GetContext(capsule));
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

static PyObject *device_name(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    return ctx ? PyUnicode_FromString(sheaf_device_name(ctx)) : NULL;
}

static PyObject *synchronize(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    if (!ctx)
        return NULL;
    release released = release_interpreter(ctx, 0);
    const sheaf_status status = sheaf_synchronize(ctx);
    regain_interpreter(released);
    return none_or_raise(ctx, status);
}

static PyObject *set_threads(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL;
    int threads = 0;
    if (!PyArg_ParseTuple(arguments, "Oi", &capsule, &threads))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    if (!ctx)
        return NULL;
    const sheaf_status status = sheaf_set_threads(ctx, threads);
    return status == SHEAF_OK ? PyLong_FromLong(sheaf_threads(ctx))
                              : raise_status(status, sheaf_last_error(ctx));
}

static PyObject *set_stream(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *owner = NULL, *number = NULL;
    if (!PyArg_ParseTuple(arguments, "OOO", &capsule, &owner, &number))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    void *stream = ctx ? PyLong_AsVoidPtr(number) : NULL;
    if (PyErr_Occurred())
        return NULL;
    const sheaf_status status = sheaf_set_stream(ctx, stream);
    if (status == SHEAF_OK) {
        PyObject *previous = PyCapsule_GetContext(capsule);
        PyCapsule_SetContext(capsule, Py_NewRef(owner));
        Py_XDECREF(previous);
    }
    return none_or_raise(ctx, status);
}

static PyObject *queue_upload(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *target = NULL;
    Py_buffer source;
    if (!PyArg_ParseTuple(arguments, "OOy*", &capsule, &target, &source))
        return NULL;
    sheaf_context *ctx = PyCapsule_GetPointer(capsule, CONTEXT_NAME);
    PyObject *answer = NULL;
    if (ctx) {
        array to;
        if (array_open(&to, target, NULL))
            answer = none_or_raise(ctx, sheaf_copy_on_device(ctx, to.data, source.buf, (size_t)source.len));
        array_close(&to);
    }
    PyBuffer_Release(&source);
    return answer;
}

static PyObject *survey(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *members = NULL, *capsule = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyTuple_Type, &members, &capsule))
        return NULL;
    if (capsule == Py_None)
        return list_survey(members, NULL);
    const dlpack_exchange *exchange = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
    if (!exchange)
        return NULL;
    return exchange->major == 1 && exchange->describe ? list_survey(members, exchange) : Py_NewRef(Py_None);
}

static PyObject *is_batch(PyObject *Py_UNUSED(module), PyObject *object)
{
    array a;
    sheaf_batch batch;
    PyObject *answer = array_open(&a, object, NULL) ? PyBool_FromLong(array_as_batch(&a, &batch)) : NULL;
    array_close(&a);
    return answer;
}

static PyObject *version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return PyUnicode_FromString(sheaf_version());
}

static PyMethodDef functions[] = {
    {"create", create, METH_O, NULL},
    {"device_name", device_name, METH_O, NULL},
    {"synchronize", synchronize, METH_O, NULL},
    {"set_threads", set_threads, METH_VARARGS, NULL},
    {"set_stream", set_stream, METH_VARARGS, NULL},
    {"queue_upload", queue_upload, METH_VARARGS, NULL},
    {"survey", survey, METH_VARARGS, NULL},
    {"is_batch", is_batch, METH_O, NULL},
    {"connect", hooks_connect, METH_O, NULL},
    {"join", dense_join, METH_O, NULL},
    {"describe", dense_describe, METH_VARARGS, NULL},
    {"xla_handlers", xla_handlers, METH_NOARGS, NULL},
    {"pool_set_threads", pool_set_threads, METH_O, NULL},
    {"pool_release", pool_release, METH_NOARGS, NULL},
    {"hmatrix_build", hmatrix_build, METH_VARARGS, NULL},
    {"hmatrix_describe", hmatrix_describe, METH_O, NULL},
    {"hmatrix_multiply", hmatrix_multiply, METH_VARARGS, NULL},
    {"hmatrix_solve", hmatrix_solve, METH_VARARGS, NULL},
    {"sparse_check", sparse_check, METH_VARARGS, NULL},
    {"sparse_plan_bytes", sparse_plan_bytes, METH_VARARGS, NULL},
    {"sparse_plan", sparse_plan, METH_VARARGS, NULL},
    {"sparse_multiply", (PyCFunction)(void (*)(void))sparse_multiply, METH_FASTCALL, NULL},
    {"sparse_diagonal", (PyCFunction)(void (*)(void))sparse_diagonal, METH_FASTCALL, NULL},
    {"sparse_convert", sparse_convert, METH_VARARGS, NULL},
    {"sparse_combine", sparse_combine, METH_VARARGS, NULL},
    {"direct_analyse", direct_analyse, METH_VARARGS, NULL},
    {"direct_describe", direct_describe, METH_VARARGS, NULL},
    {"direct_bytes", direct_bytes, METH_O, NULL},
    {"direct_refactor", direct_refactor, METH_VARARGS, NULL},
    {"direct_solve", direct_solve, METH_VARARGS, NULL},
    {"version", version, METH_NOARGS, NULL},
    {0}};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, (__extension__(void *) dense_add_to)},
#ifdef Py_GIL_DISABLED
                                   {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
                                   {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "sheaf._native", .m_methods = functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__native(void) /* NOLINT(bugprone-reserved-identifier): Python sets the name */
{
    return PyModuleDef_Init(&definition);
}
