/* The look at `info`. The package words the error. */
#include "call.h"

#include "release.h"

static bool is_overwritten(const call *c, const argument *x)
{
    for (const argument *y = c->arguments; y < c->arguments + c->count; y++)
        if (is_result(c, y->role) && y->values == x->given)
            return true;
    return false;
}

static long long flag_at(const call *c, int place, int usual)
{
    return place == NO_OPTION ? usual : c->options[place].integer;
}

/* The fields of _hooks.Input. */
static PyObject *input_record(const call *c, const argument *x)
{
    return Py_BuildValue("sOiiLL", x->name, x->given_ragged ? x->given_ragged : x->given, member_axes(x),
                         is_overwritten(c, x), flag_at(c, x->role->triangle, SHEAF_WHOLE),
                         flag_at(c, x->role->diagonal, SHEAF_NON_UNIT));
}

static bool raise_failures(call *c, const argument *info, int64_t count)
{
    PyObject *inputs = call_hold(c, PyList_New(0));
    for (const argument *x = c->arguments; inputs && x < info; x++) {
        PyObject *record = x->given && x->role->axes ? call_hold(c, input_record(c, x)) : Py_None;
        if (!record || (record != Py_None && PyList_Append(inputs, record) < 0))
            return false;
    }
    PyObject *codes =
        inputs && info->values == Py_None
            ? call_hold(c, PyBytes_FromStringAndSize(info->batch.values, count * (Py_ssize_t)sizeof(int32_t)))
            : info->values;
    return inputs && codes &&
           call_hold(c, PyObject_CallFunction(hooks.raise_failures, "OONsO", c->library, codes,
                                              shape_tuple(c->shape, c->axes), info->role->cause, inputs));
}

bool call_look_for_failures(call *c)
{
    const argument *info = &c->arguments[c->count - 1];
    if (!c->check || !info->role->cause)
        return true;
    const int64_t count = c->arguments->batch.count;
    int found = 0;
    const bool waits = info->batch.memory != SHEAF_HOST;
    const release released = waits ? release_interpreter(c->ctx, 0) : (release){0};
    const sheaf_status status = sheaf_find_failure(c->ctx, info->batch.values, count, &found);
    if (waits)
        regain_interpreter(released);
    if (status != SHEAF_OK)
        return call_settle(c, status);
    return !found || raise_failures(c, info, count);
}
