#include "whole_file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char target[PATH_MAX], temporary[PATH_MAX];
static atomic_bool temporary_exists;

static void remove_temporary(void)
{
    if (atomic_load(&temporary_exists))
        (void)unlink(temporary);
    atomic_store(&temporary_exists, false);
}

static void end_by_signal(int number)
{
    remove_temporary();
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
            (void)sigaction(endings[i], &(struct sigaction){.sa_handler = end_by_signal}, NULL);
    }
    /* A limit on file sizes then fails the write, as a full disk does. */
    (void)signal(SIGXFSZ, SIG_IGN);
}

/* Sets `target` to the file to replace, behind any symbolic link, and finds the permissions to give it. */
static bool find_target(const char *path, mode_t *mode, io_error *error)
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
    (void)snprintf(target, sizeof target, "%s", path);
    return true;
}

FILE *whole_file_open(const char *path, io_error *error)
{
    mode_t mode = 0;
    if (!find_target(path, &mode, error))
        return NULL;
    const char *slash = strrchr(target, '/');
    const int folder_length = slash ? (int)(slash + 1 - target) : 0;
    if (snprintf(temporary, sizeof temporary, "%.*s.sheaf-XXXXXX", folder_length, target) >= PATH_MAX) {
        io_describe_errno(error, path, "write", ENAMETOOLONG);
        return NULL;
    }

    catch_signals();
    atomic_store(&temporary_exists, true);
    const int descriptor = mkstemp(temporary);
    atomic_store(&temporary_exists, descriptor >= 0);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!file) {
        io_describe_errno(error, path, "write", errno);
        if (descriptor >= 0)
            (void)close(descriptor);
        remove_temporary();
        return NULL;
    }
    (void)fchmod(descriptor, mode); /* some file systems have no permissions */
    return file;
}

bool whole_file_commit(FILE *file, const char *path, io_error *error)
{
    if (fflush(file) != 0 || fsync(fileno(file)) != 0) {
        io_describe_errno(error, path, "write", errno);
        whole_file_discard(file);
        return false;
    }
    if (fclose(file) != 0 || rename(temporary, target) != 0) {
        io_describe_errno(error, path, "write", errno);
        remove_temporary();
        return false;
    }
    atomic_store(&temporary_exists, false);
    return true;
}

void whole_file_discard(FILE *file)
{
    (void)fclose(file);
    remove_temporary();
}
