/* Usually the library that the loader gives is the right file, and its references to itself are
 * bound to itself. Otherwise a copy is loaded from memory, marked so that it takes its own definitions first.
 * RTLD_DEEPBIND would not do: it leaves a loaded library as it is, and bypasses the program's malloc. */
#define _GNU_SOURCE /* NOLINT: dladdr, dlinfo, memfd_create */
#include "runtime/dependency.h"
#include "runtime/limits.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static uintptr_t dynamic_entry(const struct link_map *library, Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = library->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Some loaders have added the library's base to the addresses in its tables. */
static const void *place(const struct link_map *library, uintptr_t address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (const void *)(address < library->l_addr ? library->l_addr + address : address);
}

/* Whether each of a table's references to what the library defines is bound there, or will be: the global
 * scope, which is searched first, only grows at its end. Other threads may be binding some. */
__attribute__((no_sanitize("address", "thread"))) static bool
binds_to_itself(const struct link_map *library, void *global_scope, Elf64_Sxword table, Elf64_Sxword size)
{
    const Elf64_Sym *symbols = place(library, dynamic_entry(library, DT_SYMTAB));
    const char *names = place(library, dynamic_entry(library, DT_STRTAB));
    const Elf64_Rela *references = place(library, dynamic_entry(library, table));
    const size_t count = dynamic_entry(library, size) / sizeof *references;
    for (const Elf64_Rela *r = references; r < references + count; r++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(r->r_info)];
        const int kind = ELF64_ST_TYPE(symbol->st_info);
        if (symbol->st_shndx == SHN_UNDEF || (kind != STT_FUNC && kind != STT_OBJECT))
            continue;
        const uintptr_t own = library->l_addr + symbol->st_value;
        const uintptr_t *bound = place(library, library->l_addr + r->r_offset);
        if (*bound != own + (uintptr_t)r->r_addend &&
            (uintptr_t)dlsym(global_scope, names + symbol->st_name) != own)
            return false;
    }
    return true;
}

static bool is_undisturbed(void *handle)
{
    struct link_map *library = NULL;
    void *global_scope = dlopen(NULL, RTLD_LAZY);
    const bool undisturbed = global_scope && dlinfo(handle, RTLD_DI_LINKMAP, (void *)&library) == 0 &&
                             binds_to_itself(library, global_scope, DT_JMPREL, DT_PLTRELSZ) &&
                             binds_to_itself(library, global_scope, DT_RELA, DT_RELASZ);
    if (global_scope)
        dlclose(global_scope);
    return undisturbed;
}

/* In its folder or, on a machine that lacks that, wherever the loader finds it. */
static void find_file(const dependency *d, char path[PATH_MAX])
{
    Dl_info self = {0};
    const char *slash = !*d->folder && dladdr(d, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (slash)
        (void)snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - self.dli_fname), self.dli_fname, d->name);
    else
        (void)snprintf(path, PATH_MAX, "%s/%s", d->folder, d->name);
    if (access(path, R_OK) != 0)
        (void)snprintf(path, PATH_MAX, "%s", d->name);
}

static bool has_room(const dependency *d)
{
    const bool fits = !d->loading_bytes || d->loading_bytes() <= free_address_space();
    errno = fits ? ELIBACC : ENOMEM;
    return fits;
}

static bool read_at(int file, void *item, size_t bytes, size_t offset)
{
    return pread(file, item, bytes, (off_t)offset) == (ssize_t)bytes;
}

/* The mark takes the place of the library's name, so the loader gives the copy to nobody else. */
static bool mark_as_symbolic(int file)
{
    Elf64_Ehdr header;
    Elf64_Phdr segment = {0};
    errno = ENOEXEC;
    if (!read_at(file, &header, sizeof header, 0))
        return false;
    for (size_t i = 0; segment.p_type != PT_DYNAMIC; i++)
        if (i == header.e_phnum ||
            !read_at(file, &segment, sizeof segment, header.e_phoff + i * sizeof segment))
            return false;
    Elf64_Dyn entry;
    for (size_t at = segment.p_offset; read_at(file, &entry, sizeof entry, at) && entry.d_tag != DT_NULL;
         at += sizeof entry)
        if (entry.d_tag == DT_SONAME)
            return pwrite(file, &(Elf64_Dyn){.d_tag = DT_SYMBOLIC}, sizeof entry, (off_t)at) == sizeof entry;
    return false;
}

static bool copy_file(int to, const char *path)
{
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    ssize_t sent = 1;
    while (sent > 0 || (sent < 0 && errno == EINTR))
        sent = sendfile(to, from, NULL, 1 << 30);
    close(from);
    return sent == 0;
}

/* The loader knows a library by its path, and a descriptor's number comes back after it is closed, so the
 * path is spelled in a new way. It holds no "self", which a debugger would take for its own process. */
static void *load_descriptor(int file)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/fd", path))
        return NULL;
    for (char *end = path + strlen(path); end < path + PATH_MAX / 2;) {
        end = stpcpy(end, "/.");
        (void)snprintf(end, sizeof "/-2147483648", "/%d", file);
        void *other = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
        if (!other)
            return dlopen(path, RTLD_NOW | RTLD_LOCAL);
        dlclose(other);
    }
    return NULL;
}

static void *load_private_copy(const char *path, const char *name)
{
    const int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    void *handle = NULL;
    if (copy_file(file, path) && mark_as_symbolic(file) && !(handle = load_descriptor(file)))
        errno = ELIBACC;
    close(file);
    return handle;
}

static void *load(const dependency *d)
{
    char path[PATH_MAX];
    find_file(d, path);
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle && has_room(d))
        handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle || is_undisturbed(handle))
        return handle;
    struct link_map *library = NULL;
    if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&library) == 0)
        (void)snprintf(path, PATH_MAX, "%s", library->l_name);
    /* That one stays loaded, since its destructors may be bound to the other library too. */
    return has_room(d) ? load_private_copy(path, d->name) : NULL;
}

/* Not one of process.h's: a library that loads may register handlers for forks, and so wait for a fork. */
static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

static void free_loading(void)
{
    loading = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void)
{
    (void)pthread_atfork(NULL, NULL, free_loading);
}

bool dependency_open(dependency *d)
{
    if (!*d->name || d->handle)
        return true;
    pthread_mutex_lock(&loading);
    d->handle = d->handle ? d->handle : load(d);
    pthread_mutex_unlock(&loading);
    return d->handle != NULL;
}

any_function *dependency_function(const dependency *d, const char *name, any_function *linked)
{
    return *d->name ? (any_function *)dlsym(d->handle, name) : linked;
}
