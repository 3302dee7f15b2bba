/* The threads that help with a call's work on the host. The process has one pool of them.
 *
 * OpenMP's would not do inside another program. They spin for milliseconds at each barrier, which on a busy
 * machine costs many times the work; a forked child waits for its parent's forever; and the runtime ends the
 * process if it cannot start one. Here the caller never waits for a worker that has not begun. */
#ifndef SHEAF_RUNTIME_WORKERS_H
#define SHEAF_RUNTIME_WORKERS_H

#include <sheaf/types.h>
#include <stdint.h>

enum { MOST_THREADS = 1024 };

/* `thread` is under the number asked for, and no two that run at once have the same. */
typedef void share_work(void *state, int64_t share, int thread);

/* Runs shares 0 to `count` - 1, which start in order, on the caller and up to `threads` - 1 workers. All have
 * the caller's rounding mode, and hold floating-point exceptions. */
void run_shares(int threads, int64_t count, share_work *work, void *state);

/* The same until the context's stop flag is raised. Then no more shares start, those under way end at their
 * next stop_point, and the call fails. Every share before one that has started has started too. */
sheaf_status run_stoppable_shares(sheaf_context *ctx, int threads, int64_t count, share_work *work,
                                  void *state);

#endif
