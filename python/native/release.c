/* Python's handler of SIGINT only leaves a note for the interpreter. During a call, one of Sheaf's goes
 * before it and raises the context's stop flag. That is done only where the note is sure to become a
 * KeyboardInterrupt: a program with a handler of its own may want the call's result. */
#define _GNU_SOURCE /* NOLINT: gettid */
#include "release.h"

#include <signal.h>
#include <unistd.h>

/* Only the main thread changes these. */
static struct sigaction pythons;
static int interrupted;
static bool is_watching;

static void note_interrupt(int number)
{
    __atomic_store_n(&interrupted, 1, __ATOMIC_RELAXED);
    pythons.sa_handler(number);
}

static bool has_default_handler(void)
{
    static PyObject *module;
    module = module ? module : PyImport_ImportModule("_signal"); /* `signal` wraps it, and is slower */
    PyObject *current = module ? PyObject_CallMethod(module, "getsignal", "i", SIGINT) : NULL;
    PyObject *usual = current ? PyObject_GetAttrString(module, "default_int_handler") : NULL;
    const bool has_it = usual && current == usual;
    Py_XDECREF(current);
    Py_XDECREF(usual);
    PyErr_Clear();
    return has_it;
}

static bool start_watching(void)
{
    if (gettid() != getpid() || is_watching || !has_default_handler() ||
        sigaction(SIGINT, NULL, &pythons) != 0)
        return false;
    if (pythons.sa_flags & SA_SIGINFO || pythons.sa_handler == SIG_DFL || pythons.sa_handler == SIG_IGN ||
        pythons.sa_handler == note_interrupt)
        return false;
    struct sigaction own = pythons;
    own.sa_handler = note_interrupt;
    interrupted = 0;
    return is_watching = sigaction(SIGINT, &own, NULL) == 0;
}

/* A callback may have set another handler meanwhile, which stays. */
static void stop_watching(void)
{
    struct sigaction last;
    if (sigaction(SIGINT, &pythons, &last) == 0 && last.sa_handler != note_interrupt)
        (void)sigaction(SIGINT, &last, NULL);
    is_watching = false;
}

release release_interpreter(sheaf_context *ctx, double numbers)
{
    const bool watches = numbers >= WATCHED_NUMBERS && !PyErr_Occurred() && start_watching();
    if (watches)
        (void)sheaf_set_stop_flag(ctx, &interrupted);
    return (release){ctx, PyEval_SaveThread(), watches};
}

void regain_interpreter(release released)
{
    if (released.watches) {
        (void)sheaf_set_stop_flag(released.ctx, NULL);
        stop_watching();
    }
    PyEval_RestoreThread(released.thread);
}
