/* Keeps two tasks of one launch from writing the same file. Nothing in a task's environment tells whether the
 * others run its command or their own, so they meet at the output: a task locks a file beside it while it
 * works, and then signs it with an extended attribute, for tasks that come later. A file system that lacks
 * one of the two gives only the other's protection. Without a launcher, these functions do nothing. */
#ifndef SHEAF_CLI_CLAIMS_H
#define SHEAF_CLI_CLAIMS_H

#include "io/error.h"

/* Refuses an output that another task has claimed. Paths may be NULL. claims_end must follow. */
bool claims_begin(const char *const *paths, int count, io_error *error);
void claims_end(bool are_written);

/* Removes the locks. A signal handler may call it. */
void claims_drop(void);

#endif
