/* Floating-point exceptions. Kernels compute on idle lanes, and on both sides of a choice, so benign input
 * can raise them. A call, and each worker, therefore holds them: no trap is taken, and
 * the flags for invalid, divide-by-zero and overflow end as they were. */
#ifndef SHEAF_RUNTIME_EXCEPTIONS_H
#define SHEAF_RUNTIME_EXCEPTIONS_H

#include <fenv.h>
#include <stdbool.h>

typedef struct held_exceptions {
    unsigned status;
    bool is_whole; /* whether the environment is saved */
    fenv_t environment;
} held_exceptions;

#ifdef __x86_64__
/* Saving the environment takes longer than a small solve. Without traps, a look at SSE's register does. */
enum { SSE_TRAP_MASKS = 0x1f80, SSE_GRAVE_FLAGS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static inline void hold_exceptions(held_exceptions *held)
{
    held->status = __builtin_ia32_stmxcsr();
    held->is_whole = (held->status & SSE_TRAP_MASKS) != SSE_TRAP_MASKS;
    if (held->is_whole)
        (void)feholdexcept(&held->environment);
}

static inline void release_exceptions(const held_exceptions *held)
{
    if (held->is_whole)
        (void)fesetenv(&held->environment);
    else if ((__builtin_ia32_stmxcsr() ^ held->status) & SSE_GRAVE_FLAGS)
        __builtin_ia32_ldmxcsr(held->status);
}
#else
static inline void hold_exceptions(held_exceptions *held)
{
    held->is_whole = feholdexcept(&held->environment) == 0;
}

static inline void release_exceptions(const held_exceptions *held)
{
    if (held->is_whole)
        (void)fesetenv(&held->environment);
}
#endif

/* Holds them until the end of the block. */
#define HOLD_EXCEPTIONS                                                                                      \
    __attribute__((cleanup(release_exceptions))) held_exceptions held_in_block;                              \
    hold_exceptions(&held_in_block)

/* The call that holds them for a thread, and its context's holds at its start. */
typedef struct outermost_call {
    const struct sheaf_context *ctx;
    int holds;
    held_exceptions exceptions;
} outermost_call;

outermost_call begin_callback(void);
void end_callback(const outermost_call *suspended);

/* The value of an expression that calls a function of the program's, which runs with the program's settings.
 */
#define CALL_BACK(expression)                                                                                \
    __extension__({                                                                                          \
        __attribute__((cleanup(end_callback), unused)) const outermost_call suspended = begin_callback();    \
        expression;                                                                                          \
    })

#endif
