#include "runtime/limits.h"

#include "runtime/view.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The `index`th of the numbers after `name`. A word in its place, such as "max", gives `otherwise`. */
static int64_t read_number(const char *path, const char *name, int index, int64_t otherwise)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    int64_t number = otherwise;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (strncmp(line, name, strlen(name)) != 0)
            continue;
        char *end = line + strlen(name);
        for (int i = 0; i <= index; i++) {
            const char *start = end;
            number = strtoll(start, &end, 10);
            number = end == start ? otherwise : number;
        }
        break;
    }
    (void)fclose(file);
    return number;
}

int64_t reported_number(const char *path, const char *name, int64_t otherwise)
{
    return read_number(path, name, 0, otherwise);
}

int64_t free_address_space(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur >= INT64_MAX)
        return INT64_MAX;
    return max64(0, (int64_t)limit.rlim_cur - 1024 * reported_number("/proc/self/status", "VmSize:", 0));
}

/* -1 if the group has no such number. */
static int64_t setting(const char *group, const char *file, const char *name, int index)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", group, file);
    return length < PATH_MAX ? read_number(path, name, index, -1) : -1;
}

/* INT64_MAX if the group in that folder has none. Version 2 is the `unified` one. */
typedef int64_t group_limit(const char *group, bool unified);

static int64_t processors(const char *group, bool unified)
{
    const int64_t quota = setting(group, unified ? "cpu.max" : "cpu.cfs_quota_us", "", 0);
    if (quota <= 0)
        return INT64_MAX;
    const int64_t period = setting(group, unified ? "cpu.max" : "cpu.cfs_period_us", "", unified);
    return period > 0 ? divide_up(quota, period) : INT64_MAX;
}

static int64_t free_bytes(const char *group, bool unified)
{
    const int64_t limit = setting(group, unified ? "memory.max" : "memory.limit_in_bytes", "", 0);
    if (limit < 0 || limit > INT64_MAX / 2) /* version 1's way to say none */
        return INT64_MAX;
    const int64_t used = setting(group, unified ? "memory.current" : "memory.usage_in_bytes", "", 0);
    const int64_t active = setting(group, "memory.stat", unified ? "active_file " : "total_active_file ", 0);
    const int64_t idle =
        setting(group, "memory.stat", unified ? "inactive_file " : "total_inactive_file ", 0);
    return max64(0, limit - max64(0, used - max64(0, active) - max64(0, idle)));
}

static bool lists(char *names, const char *wanted)
{
    for (char *rest = NULL, *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (!strcmp(name, wanted))
            return true;
    return false;
}

/* A container may see only the end of its group's path, at the top. Folders that are absent set no limit. */
static int64_t least_upwards(const char *root, const char *controller, const char *path, group_limit *limit)
{
    char group[PATH_MAX];
    const int length = snprintf(group, sizeof group, "%s/sys/fs/cgroup/%s%s", root, controller, path);
    if (length >= PATH_MAX)
        return INT64_MAX;
    char *const top = group + length - strlen(path);
    int64_t least = INT64_MAX;
    for (char *end = group + length; end; end = strrchr(top, '/')) {
        *end = '\0';
        least = min64(least, limit(group, !*controller));
    }
    return least;
}

/* Each line is "number:controllers:path", with no controllers in version 2. */
static int64_t least_limit(const char *root, const char *controller, group_limit *limit)
{
    char line[PATH_MAX];
    (void)snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file)
        return INT64_MAX;
    int64_t least = INT64_MAX;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *names = strchr(line, ':'), *path = names ? strchr(++names, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        const bool unified = !*names;
        if (unified || lists(names, controller))
            least = min64(least, least_upwards(root, unified ? "" : controller, path, limit));
    }
    (void)fclose(file);
    return least;
}

int32_t cgroup_processors(const char *root)
{
    return (int32_t)min64(least_limit(root, "cpu", processors), INT32_MAX);
}

int64_t cgroup_free_bytes(const char *root)
{
    return least_limit(root, "memory", free_bytes);
}
