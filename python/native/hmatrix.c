/* The library works without the GIL. Its callbacks take it back, to run a kernel or a signal's handler. */
#include "hmatrix.h"

#include "operand.h"
#include "release.h"
#include "status.h"
#include <string.h>

#define MATRIX_NAME "sheaf_hmatrix"

/* The most entries of one call to Python: enough to hide its cost, while its temporaries stay in the cache.
 */
enum { CHUNK = 1 << 16 };

typedef struct python_kernel {
    PyObject *evaluate;
    int64_t element_size;
} python_kernel;

/* An entry among those that the library asks for, which count through each block by columns. */
typedef struct cursor {
    const sheaf_entry_block *block;
    int32_t row, col;
} cursor;

/* Moves on by up to `most` entries within one column, and returns how many. */
static int32_t advance(cursor *c, int64_t most)
{
    const int32_t rest = c->block->row_count - c->row, run = rest < most ? rest : (int32_t)most;
    if (run < rest)
        c->row += run;
    else if (c->col + 1 < c->block->col_count)
        *c = (cursor){c->block, 0, c->col + 1};
    else
        *c = (cursor){c->block + 1, 0, 0};
    return run;
}

/* The rows of `length` entries, and then their columns. */
static PyObject *list_indices(cursor c, int64_t length)
{
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, 2 * length * (Py_ssize_t)sizeof(int64_t));
    if (!bytes)
        return NULL;
    int64_t *rows = (int64_t *)PyByteArray_AsString(bytes), *cols = rows + length;
    for (int64_t done = 0; done < length;) {
        const cursor first = c;
        for (int32_t i = 0, run = advance(&c, length - done); i < run; i++, done++) {
            rows[done] = first.block->rows[first.row + i];
            cols[done] = first.block->cols[first.col];
        }
    }
    return bytes;
}

static void store_values(cursor *c, int64_t length, const char *values, int64_t size)
{
    for (int64_t done = 0; done < length;) {
        char *to = (char *)c->block->values + (c->row + (int64_t)c->col * c->block->row_count) * size;
        const int32_t run = advance(c, length - done);
        memcpy(to, values + done * size, run * size);
        done += run;
    }
}

static bool answer_chunk(const python_kernel *kernel, cursor *c, int64_t length)
{
    PyObject *values = PyObject_CallFunction(kernel->evaluate, "N", list_indices(*c, length));
    Py_buffer buffer;
    if (values && PyObject_GetBuffer(values, &buffer, PyBUF_SIMPLE) == 0) {
        if (buffer.len == length * kernel->element_size)
            store_values(c, length, buffer.buf, kernel->element_size);
        else
            PyErr_SetString(PyExc_ValueError, "the kernel's values have the wrong size");
        PyBuffer_Release(&buffer);
    }
    Py_XDECREF(values);
    return !PyErr_Occurred();
}

static int fill(void *user, const sheaf_entry_block *blocks, int64_t count)
{
    int64_t left = 0;
    for (int64_t k = 0; k < count; k++)
        left += (int64_t)blocks[k].row_count * blocks[k].col_count;
    const PyGILState_STATE state = PyGILState_Ensure();
    cursor c = {blocks, 0, 0};
    while (left > 0 && answer_chunk(user, &c, left < CHUNK ? left : CHUNK))
        left -= CHUNK;
    PyGILState_Release(state);
    return left > 0;
}

static int is_interrupted(void)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    const int interrupted = PyErr_CheckSignals();
    PyGILState_Release(state);
    return interrupted;
}

static int watch_build(void *Py_UNUSED(user), double Py_UNUSED(done))
{
    return is_interrupted();
}

static int watch_solve(void *Py_UNUSED(user), int32_t Py_UNUSED(iteration), double Py_UNUSED(residual))
{
    return is_interrupted();
}

typedef struct held_points {
    sheaf_points points;
    Py_buffer coordinates, boxes, triangles;
} held_points;

/* Returns false with an exception set, and nothing to close. */
static bool open_points(held_points *p, PyObject *tuple)
{
    p->points.size = sizeof p->points;
    if (!PyArg_ParseTuple(tuple, "iiz*z*z*", &p->points.count, &p->points.dimensions, &p->coordinates,
                          &p->boxes, &p->triangles))
        return false;
    p->points.coordinates = p->coordinates.buf;
    p->points.boxes = p->boxes.buf;
    p->points.triangles = p->triangles.buf;
    return true;
}

static void close_points(held_points *p)
{
    PyBuffer_Release(&p->coordinates);
    PyBuffer_Release(&p->boxes);
    PyBuffer_Release(&p->triangles);
}

/* The capsule holds that of the context, which must outlast the matrix. */
static void destroy_matrix(PyObject *capsule)
{
    sheaf_hmatrix_destroy(PyCapsule_GetPointer(capsule, MATRIX_NAME));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

static PyObject *wrap_matrix(sheaf_hmatrix *h, PyObject *context)
{
    PyObject *capsule = PyCapsule_New(h, MATRIX_NAME, destroy_matrix);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(context));
    else
        sheaf_hmatrix_destroy(h);
    return capsule;
}

PyObject *hmatrix_build(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *context = NULL, *row_tuple = NULL, *col_tuple = NULL, *answer = NULL;
    sheaf_type type = 0;
    python_kernel function = {0};
    sheaf_kernel k = {.size = sizeof k, .fill = fill, .user = &function};
    sheaf_hmatrix_options o = {.size = sizeof o, .progress = watch_build};
    if (!PyArg_ParseTuple(arguments, "OiOO(iOdddd)(ddipKL)", &context, &type, &row_tuple, &col_tuple, &k.kind,
                          &function.evaluate, &k.length, &k.smoothness, &k.wavenumber, &k.shift, &o.tolerance,
                          &o.admissibility, &o.leaf_size, &o.checks_all, &o.seed, &o.memory_limit))
        return NULL;
    function.element_size = (int64_t)sheaf_type_size(type);
    sheaf_context *ctx = PyCapsule_GetPointer(context, CONTEXT_NAME);
    held_points rows = {0}, cols = {0};
    if (!ctx || !open_points(&rows, row_tuple))
        return NULL;
    if (col_tuple == Py_None || open_points(&cols, col_tuple)) {
        sheaf_hmatrix *h = NULL;
        release released = release_interpreter(ctx, INFINITY);
        const sheaf_status status = sheaf_hmatrix_build(
            ctx, type, &rows.points, col_tuple == Py_None ? NULL : &cols.points, &k, &o, &h);
        regain_interpreter(released);
        answer = status == SHEAF_OK ? wrap_matrix(h, context) : raise_status(status, sheaf_last_error(ctx));
        close_points(&cols);
    }
    close_points(&rows);
    return answer;
}

PyObject *hmatrix_describe(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const sheaf_hmatrix *h = PyCapsule_GetPointer(capsule, MATRIX_NAME);
    if (!h)
        return NULL;
    sheaf_hmatrix_info info = {.size = sizeof info};
    const sheaf_status status = sheaf_hmatrix_describe(h, &info);
    if (status != SHEAF_OK)
        return raise_status(status, "the matrix cannot be described");
    return Py_BuildValue("LddiddN", (long long)info.bytes, info.error, info.norm, info.largest_rank,
                         info.mean_rank, info.tolerance, PyBool_FromLong(info.error_is_estimate));
}

/* What the product and the solve work on. */
typedef struct matrix_call {
    sheaf_context *ctx;
    sheaf_hmatrix *h;
    sheaf_batch input, output;
    held_buffers held;
} matrix_call;

/* Returns false with an exception set, and nothing to close. */
static bool open_call(matrix_call *call, PyObject *capsule, PyObject *input, PyObject *output)
{
    call->held.count = 0;
    call->h = PyCapsule_GetPointer(capsule, MATRIX_NAME);
    call->ctx = call->h ? PyCapsule_GetPointer(PyCapsule_GetContext(capsule), CONTEXT_NAME) : NULL;
    if (call->ctx && operand_open(&call->input, &call->held, input) &&
        operand_open(&call->output, &call->held, output))
        return true;
    operands_close(&call->held);
    return false;
}

PyObject *hmatrix_multiply(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *x = NULL, *y = NULL;
    int waits = 0;
    sheaf_transpose trans = SHEAF_NO_TRANS;
    matrix_call call;
    if (!PyArg_ParseTuple(arguments, "OpOOi", &capsule, &waits, &x, &y, &trans) ||
        !open_call(&call, capsule, x, y))
        return NULL;
    release released = release_interpreter(call.ctx, numbers_in(&call.input));
    sheaf_status status = sheaf_hmatrix_multiply(call.ctx, trans, sheaf_real(1), call.h, &call.input,
                                                 sheaf_real(0), &call.output);
    if (status == SHEAF_OK && waits)
        status = sheaf_synchronize(call.ctx);
    regain_interpreter(released);
    operands_close(&call.held);
    return none_or_raise(call.ctx, status);
}

PyObject *hmatrix_solve(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *b = NULL, *x = NULL;
    sheaf_preconditioner preconditioner = SHEAF_BLOCK_JACOBI;
    sheaf_krylov_options o = {.size = sizeof o, .progress = watch_solve};
    sheaf_krylov_result result = {.size = sizeof result};
    matrix_call call;
    if (!PyArg_ParseTuple(arguments, "OOO(iipdii)", &capsule, &b, &x, &preconditioner, &o.method,
                          &o.has_guess, &o.tolerance, &o.most_iterations, &o.restart) ||
        !open_call(&call, capsule, b, x))
        return NULL;
    release released = release_interpreter(call.ctx, INFINITY);
    const sheaf_status solved =
        sheaf_hmatrix_solve(call.ctx, call.h, preconditioner, &call.input, &call.output, &o, &result);
    const bool has_result = solved == SHEAF_OK || solved == SHEAF_NO_CONVERGENCE;
    const sheaf_status status = has_result ? sheaf_synchronize(call.ctx) : solved;
    regain_interpreter(released);
    operands_close(&call.held);
    if (status != SHEAF_OK)
        return raise_status(status, sheaf_last_error(call.ctx));
    return Py_BuildValue("idz", result.iterations, result.residual,
                         solved == SHEAF_OK ? NULL : sheaf_last_error(call.ctx));
}
