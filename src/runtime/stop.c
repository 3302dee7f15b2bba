#include "runtime/stop.h"

#include <setjmp.h>
#include <stddef.h>

_Thread_local const int *watched_flag;
static _Thread_local jmp_buf way_out;

void abandon_work(void)
{
    watched_flag = NULL;
    longjmp(way_out, 1);
}

bool run_stoppable(const int *flag, void (*work)(void *state), void *state)
{
    if (setjmp(way_out))
        return false;
    watched_flag = flag;
    stop_point();
    work(state);
    watched_flag = NULL;
    return true;
}
