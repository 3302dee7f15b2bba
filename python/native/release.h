/* Calls into the library run without the interpreter's lock, and Ctrl-C ends the long ones. */
#ifndef SHEAF_PYTHON_RELEASE_H
#define SHEAF_PYTHON_RELEASE_H

#include <Python.h>

#include <sheaf/sheaf.h>
#include <stdbool.h>

typedef struct release {
    sheaf_context *ctx;
    PyThreadState *thread;
    bool watches; /* for Ctrl-C */
} release;

/* Watching takes about a microsecond. Work on fewer numbers than this ends before anyone could notice. */
enum { WATCHED_NUMBERS = 1 << 15 };

/* `numbers` tells how many the call's operands hold. After Ctrl-C it returns SHEAF_STOPPED, and the next
 * PyErr_CheckSignals raises KeyboardInterrupt. */
release release_interpreter(sheaf_context *ctx, double numbers);
void regain_interpreter(release released);

static inline double numbers_in(const sheaf_batch *batch)
{
    return (double)batch->count * (double)batch->rows * (double)batch->cols;
}

#endif
