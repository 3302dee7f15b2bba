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

#endif
