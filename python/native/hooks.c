#include "hooks.h"

struct hooks hooks;
struct attributes attributes;

static int fetch(PyObject **field, PyObject *value)
{
    *field = value;
    return value != NULL;
}

#define FETCH_HOOK(name) &&fetch(&hooks.name, PyObject_GetAttrString(source, #name))
#define FETCH_ATTRIBUTE(name) &&fetch(&attributes.name, PyUnicode_InternFromString(#name))

PyObject *hooks_connect(PyObject *Py_UNUSED(module), PyObject *source)
{
    return source HOOKS(FETCH_HOOK) ATTRIBUTES(FETCH_ATTRIBUTE) ? Py_NewRef(Py_None) : NULL;
}
