/* Ending long work on the host once the caller's flag is raised: see sheaf_set_stop_flag. */
#ifndef SHEAF_RUNTIME_STOP_H
#define SHEAF_RUNTIME_STOP_H

#include <stdbool.h>

static inline bool is_raised(const int *flag)
{
    return flag && __atomic_load_n(flag, __ATOMIC_RELAXED);
}

/* Runs `work`, which is abandoned at its first stop_point after the flag is raised. So at each of those it
 * must hold no lock, and no memory that the caller cannot free. Returns whether it came to its end. */
bool run_stoppable(const int *flag, void (*work)(void *state), void *state);

extern _Thread_local const int *watched_flag;
_Noreturn void abandon_work(void);

/* Outside run_stoppable it does nothing. */
static inline void stop_point(void)
{
    if (__builtin_expect(is_raised(watched_flag), false))
        abandon_work();
}

#endif
