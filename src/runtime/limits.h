/* The limits on this process: its own, and those of its control groups and their ancestors, in both of
 * Linux's versions. `root` goes before /proc and /sys, and is "" but in tests. */
#ifndef SHEAF_RUNTIME_LIMITS_H
#define SHEAF_RUNTIME_LIMITS_H

#include <stdint.h>

/* The quota of processor time, rounded up, or INT32_MAX. */
int32_t cgroup_processors(const char *root);

/* What is left under the limit once cached files are dropped, or INT64_MAX. */
int64_t cgroup_free_bytes(const char *root);

/* What is left under `ulimit -v`, or INT64_MAX. */
int64_t free_address_space(void);

/* The number after `name` at the start of a line of one of Linux's reports, or else `otherwise`. */
int64_t reported_number(const char *path, const char *name, int64_t otherwise);

#endif
