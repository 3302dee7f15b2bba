/* One line on the terminal that says what a long run is doing. A thread of its own redraws it, so it also
 * moves during one long call of the library. */
#ifndef SHEAF_CLI_PROGRESS_H
#define SHEAF_CLI_PROGRESS_H

#include <stdbool.h>

/* Does nothing unless it is forced, or standard error is a terminal. The line appears after half a second. */
void progress_start(bool is_forced);

/* Each erases the line: for good, or to make way for a message. */
void progress_stop(void);
void progress_make_way(void);

/* `name` must be a string constant. */
void progress_stage(const char *name);

/* How much of the stage is done, from 0 to 1. */
void progress_fraction(double done);

/* Seconds on a clock that never jumps. */
double clock_seconds(void);

#endif
