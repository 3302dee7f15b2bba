/* The libraries that Sheaf was built with. The loader binds a name to its first definition in the process,
 * also for a library's calls to itself, and that may be another BLAS's or METIS's, with other integers. So
 * their functions are looked up here, and never called by name. */
#ifndef SHEAF_RUNTIME_DEPENDENCY_H
#define SHEAF_RUNTIME_DEPENDENCY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dependency {
    const char *folder;             /* empty in a wheel, where it lies beside Sheaf */
    const char *name;               /* empty if it is linked statically */
    int64_t (*loading_bytes)(void); /* the address space that it takes as it loads; may be NULL */
    void *_Atomic handle;
} dependency;

/* Any thread may call it, before each use. False, with errno set, if it, or a private copy that is needed,
 * cannot be loaded. */
bool dependency_open(dependency *d);

typedef void any_function(void);

/* `linked` serves for a static library. NULL if the library has no such function. */
any_function *dependency_function(const dependency *d, const char *name, any_function *linked);

/* The library's own `function`, with its declared type. */
#define OWN(d, function)                                                                                     \
    ((__typeof__(&(function)))dependency_function(d, #function, (any_function *)(function)))

#endif
