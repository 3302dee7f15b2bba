#include "claims.h"

#include "io/source.h"
#include "process/launch.h"
#include "whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define SIGNATURE "user.sheaf.task" /* holds a rank, a space and the launch's name */

typedef struct claim {
    char target[PATH_MAX], lock[PATH_MAX];
    atomic_bool has_lock;
} claim;

static claim claims[WHOLE_FILES_MAX];
static int claim_count;
static launch task;

/* False if another process holds the lock. This one keeps it until it ends. */
static bool take_lock(claim *own)
{
    const char *slash = strrchr(own->target, '/'), *name = slash ? slash + 1 : own->target;
    char lock[PATH_MAX];
    if (snprintf(lock, PATH_MAX, "%.*s.sheaf-lock-%s", (int)(name - own->target), own->target, name) >=
        PATH_MAX)
        return true;
    memcpy(own->lock, lock, PATH_MAX);
    const int file = open(own->lock, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
    if (file < 0)
        return true;
    const bool is_taken = lockf(file, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN);
    atomic_store(&own->has_lock, !is_taken);
    return !is_taken;
}

static bool is_signed_by_another(const claim *own)
{
    char signature[2 * sizeof task.name] = "", *name = NULL;
    return getxattr(own->target, SIGNATURE, signature, sizeof signature - 1) > 0 &&
           strtol(signature, &name, 10) != task.rank && *name && strcmp(name + 1, task.name) == 0;
}

static void sign(const claim *own)
{
    char signature[2 * sizeof task.name];
    const int length = snprintf(signature, sizeof signature, "%ld %s", task.rank, task.name);
    (void)setxattr(own->target, SIGNATURE, signature, (size_t)length, 0);
}

bool claims_begin(const char *const *paths, int count, io_error *error)
{
    task = launch_read();
    for (int i = 0; i < count && launch_may_have_others(&task); i++) {
        if (!paths[i] || io_is_standard(paths[i]))
            continue;
        claim *own = &claims[claim_count++];
        if (!realpath(paths[i], own->target))
            (void)snprintf(own->target, PATH_MAX, "%s", paths[i]);
        if (!take_lock(own) || is_signed_by_another(own))
            return IO_REFUSE(
                error,
                "%s: cannot write: it is also another task's output: start one task, or give each "
                "its own files",
                paths[i]);
    }
    return true;
}

void claims_end(bool are_written)
{
    for (int i = 0; i < claim_count && are_written && *task.name; i++)
        sign(&claims[i]);
    claims_drop();
}

void claims_drop(void)
{
    for (claim *each = claims; each < claims + WHOLE_FILES_MAX; each++)
        if (atomic_exchange(&each->has_lock, false))
            (void)unlink(each->lock);
}
