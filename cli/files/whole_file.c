#include "whole_file.h"

#include "claims.h"
#include "io/source.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct draft {
    const char *path; /* as the user wrote it */
    FILE *file;
    char target[PATH_MAX], temporary[PATH_MAX];
    char earlier[PATH_MAX]; /* where the file that it replaces waits during a commit, or empty */
    atomic_bool exists;
} draft;

static draft drafts[WHOLE_FILES_MAX];
static int draft_count;

/* Held by a commit, or by the handler that ends the program. A signal that finds it taken is postponed. */
static atomic_flag is_busy = ATOMIC_FLAG_INIT;
static atomic_int postponed_signal;

static void remove_temporaries(void)
{
    for (draft *each = drafts; each < drafts + WHOLE_FILES_MAX; each++) {
        if (atomic_load(&each->exists))
            (void)unlink(each->temporary);
        atomic_store(&each->exists, false);
    }
}

static void end_by_signal(int number)
{
    atomic_store(&postponed_signal, number);
    if (atomic_flag_test_and_set(&is_busy))
        return;
    remove_temporaries();
    claims_drop();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void catch_signals(void)
{
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                                  SIGUSR1, SIGUSR2, SIGXCPU, SIGPIPE};
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        struct sigaction previous;
        if (sigaction(endings[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL)
            (void)sigaction(endings[i],
                            &(struct sigaction){.sa_handler = end_by_signal, .sa_flags = SA_RESTART}, NULL);
    }
    /* A limit on file sizes then fails the write, as a full disk does. */
    (void)signal(SIGXFSZ, SIG_IGN);
}

/* What realpath will give once the file exists. */
static bool resolve_new(const char *path, char target[PATH_MAX])
{
    char copy[PATH_MAX], folder[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    if (!realpath(dirname(copy), folder))
        return false;
    const char *slash = strrchr(path, '/');
    errno = ENAMETOOLONG;
    return snprintf(target, PATH_MAX, "%s/%s", folder, slash ? slash + 1 : path) < PATH_MAX;
}

/* Sets `target` to the file to replace, behind any symbolic link, and finds the permissions to give it. */
static bool find_target(const char *path, char target[PATH_MAX], mode_t *mode, io_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return IO_REFUSE(error, "%s: cannot write: it is %s", path,
                             S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
        *mode = status.st_mode & ACCESSPERMS;
        return (access(path, W_OK) == 0 && realpath(path, target)) || IO_ERRNO(error, path, "write", errno);
    }
    if (errno != ENOENT)
        return IO_ERRNO(error, path, "write", errno);
    if (lstat(path, &status) == 0)
        return IO_REFUSE(error, "%s: cannot write: it is a link to a file that does not exist", path);

    const mode_t mask = umask(0);
    (void)umask(mask);
    *mode = DEFFILEMODE & ~mask;
    return resolve_new(path, target) || IO_ERRNO(error, path, "write", errno);
}

/* Creates a file of a new name in the target's folder. Returns its descriptor, or -1. */
static int create_beside(const char *target, char name[PATH_MAX])
{
    static const char pattern[] = "/.sheaf-XXXXXX";
    const size_t folder_length = (size_t)(strrchr(target, '/') - target);
    if (folder_length + sizeof pattern > PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(mempcpy(name, target, folder_length), pattern, sizeof pattern);
    return mkstemp(name);
}

static bool is_distinct(const draft *added, io_error *error)
{
    for (const draft *each = drafts; each < added; each++)
        if (strcmp(each->target, added->target) == 0)
            return IO_REFUSE(error, "%s: cannot write: it is the same file as the output %s", added->path,
                             each->path);
    return true;
}

FILE *whole_file_open(const char *path, io_error *error)
{
    if (io_is_standard(path))
        return stdout;
    draft *added = &drafts[draft_count];
    mode_t mode = 0;
    added->path = path;
    added->temporary[0] = added->earlier[0] = '\0';
    if (!find_target(path, added->target, &mode, error) || !is_distinct(added, error))
        return NULL;

    catch_signals();
    atomic_store(&added->exists, true);
    const int descriptor = create_beside(added->target, added->temporary);
    atomic_store(&added->exists, descriptor >= 0);
    added->file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!added->file) {
        io_describe_errno(error, path, "write", errno);
        if (descriptor >= 0)
            (void)close(descriptor);
        return NULL;
    }
    (void)fchmod(descriptor, mode); /* some file systems have no permissions */
    draft_count++;
    return added->file;
}

static bool close_draft(draft *written)
{
    if (fflush(written->file) != 0 || fsync(fileno(written->file)) != 0)
        return false;
    FILE *file = written->file;
    written->file = NULL;
    return fclose(file) == 0;
}

/* Moves the file that lies at the target, if any, out of the way. */
static bool set_aside(draft *written)
{
    char name[PATH_MAX];
    const int descriptor = create_beside(written->target, name);
    if (descriptor < 0)
        return false;
    (void)close(descriptor);
    if (rename(written->target, name) == 0) {
        memcpy(written->earlier, name, sizeof name);
        return true;
    }
    const int cause = errno;
    (void)unlink(name);
    errno = cause;
    return cause == ENOENT;
}

/* Until the last rename, one can fail and those before it must be undone. */
static bool rename_all(io_error *error)
{
    int renamed = 0;
    for (draft *each = drafts; renamed < draft_count; each++, renamed++) {
        if ((renamed < draft_count - 1 && !set_aside(each)) || rename(each->temporary, each->target) != 0) {
            io_describe_errno(error, each->path, "write", errno);
            break;
        }
        atomic_store(&each->exists, false);
    }
    const bool done = renamed == draft_count;
    for (const draft *each = drafts; each < drafts + draft_count; each++) {
        if (each->earlier[0])
            (void)(done ? unlink(each->earlier) : rename(each->earlier, each->target));
        else if (!done && each < drafts + renamed)
            (void)unlink(each->target);
    }
    return done;
}

bool whole_files_commit(io_error *error)
{
    bool done = fflush(stdout) == 0 || IO_ERRNO(error, "standard output", "write", errno);
    for (draft *each = drafts; done && each < drafts + draft_count; each++)
        done = close_draft(each) || IO_ERRNO(error, each->path, "write", errno);

    while (atomic_flag_test_and_set(&is_busy)) /* another thread is ending the program */
        (void)pause();
    done = done && rename_all(error);
    atomic_flag_clear(&is_busy);
    if (atomic_load(&postponed_signal) != 0)
        (void)raise(atomic_load(&postponed_signal));
    whole_files_discard();
    return done;
}

void whole_files_discard(void)
{
    for (const draft *each = drafts; each < drafts + draft_count; each++)
        if (each->file)
            (void)fclose(each->file);
    draft_count = 0;
    remove_temporaries();
}
