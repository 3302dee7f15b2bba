#define _DEFAULT_SOURCE /* MAP_ANONYMOUS */
#include "support/guarded.h"

#include "support/guarded_kernels.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64 };

/* An allocation. It ends, but for alignment, at a page that is never accessible. */
typedef struct region {
    struct region *next;
    char *pages, *memory;
    size_t length; /* without that page */
} region;

typedef struct transfer {
    void *to;
    const void *from;
    size_t bytes;
} transfer;

typedef struct guarded {
    backend table; /* first, so that ctx->backend leads here; ctx->state stays the CPU's */
    guarded_controls controls;
    region *regions;
    int depth;                         /* of calls into the table */
    transfer downloads[STAGING_SLOTS]; /* put off for as long as the contract allows */
} guarded;

static guarded *guard_of(const sheaf_context *ctx)
{
    return (guarded *)ctx->backend;
}

guarded_controls *guarded_controls_of(sheaf_context *ctx)
{
    return &guard_of(ctx)->controls;
}

static void protect(const region *r, bool accessible)
{
#ifdef __SANITIZE_ADDRESS__
    /* Closing the pages would double the longest pass, and the pass without a sanitizer does it. */
    if (!accessible)
        return;
#endif
    if (r && mprotect(r->pages, r->length, accessible ? PROT_READ | PROT_WRITE : PROT_NONE))
        abort();
}

static const region *region_of(const sheaf_context *ctx, const void *memory)
{
    const region *r = guard_of(ctx)->regions;
    while (r && (uintptr_t)memory - (uintptr_t)r->pages > r->length)
        r = r->next;
    return r;
}

static void change_depth(sheaf_context *ctx, int step)
{
    guarded *g = guard_of(ctx);
    const bool was_open = g->depth;
    g->depth += step;
    for (const region *r = g->regions; r && was_open != (g->depth > 0); r = r->next)
        protect(r, g->depth);
}

void guarded_suspend(sheaf_context *ctx, bool suspended)
{
    if (settings.device == ON_GUARDED)
        change_depth(ctx, suspended ? 1 : -1);
}

void guarded_unlock(sheaf_context *ctx)
{
    change_depth(ctx, 1);
}

sheaf_status guarded_lock(sheaf_context *ctx, sheaf_status status)
{
    change_depth(ctx, -1);
    return status;
}

static void *allocate(sheaf_context *ctx, size_t bytes)
{
    guarded *g = guard_of(ctx);
    const size_t page = sysconf(_SC_PAGESIZE), length = (bytes + page - 1) / page * page;
    region *r = malloc(sizeof *r);
    char *pages = mmap(NULL, length + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!r)
        abort();
    if (pages == MAP_FAILED) {
        free(r);
        return NULL;
    }
    *r = (region){g->regions, pages, pages + (length - bytes) / ALIGNMENT * ALIGNMENT, length};
    g->regions = r;
    g->controls.allocations++;
    madvise(pages, length, MADV_HUGEPAGE); /* protection costs by the page */
    protect(r, true);
    memset(pages, 0xff, length); /* NaN, so that nothing can count on zeros */
    protect(r, g->depth);
    return r->memory;
}

static void release(sheaf_context *ctx, void *memory)
{
    region **place = &guard_of(ctx)->regions;
    while (*place && (*place)->memory != memory)
        place = &(*place)->next;
    region *r = *place;
    if (!r)
        abort();
    *place = r->next;
    munmap(r->pages, r->length + sysconf(_SC_PAGESIZE));
    free(r);
}

static bool lies_in(sheaf_context *ctx, const void *memory, sheaf_memory claimed)
{
    return claimed == (region_of(ctx, memory) ? SHEAF_DEVICE : SHEAF_HOST);
}

static sheaf_status carry_out(sheaf_context *ctx, transfer what)
{
    const region *target = region_of(ctx, what.to), *source = region_of(ctx, what.from);
    protect(target, true);
    protect(source, true);
    if (what.bytes)
        memmove(what.to, what.from, what.bytes);
    protect(target, guard_of(ctx)->depth);
    protect(source, guard_of(ctx)->depth);
    return SHEAF_OK;
}

static sheaf_status wait_for_device(sheaf_context *ctx)
{
    guard_of(ctx)->controls.waits++;
    return SHEAF_OK;
}

static sheaf_status copy_bytes(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                               copy_direction direction)
{
    guard_of(ctx)->controls.waits += direction != ON_DEVICE;
    return carry_out(ctx, (transfer){to, from, bytes});
}

static sheaf_status zero_bytes(sheaf_context *ctx, void *memory, size_t bytes)
{
    guarded_unlock(ctx);
    return guarded_lock(ctx, cpu_backend.zero_bytes(ctx, memory, bytes));
}

static bool capturing(sheaf_context *ctx)
{
    return guard_of(ctx)->controls.capturing;
}

static void *allocate_pinned(sheaf_context *ctx, size_t bytes)
{
    guarded_controls *controls = guarded_controls_of(ctx);
    controls->allocations++;
    return controls->refuse_pinned ? NULL : malloc(bytes);
}

static void release_pinned(sheaf_context *ctx, void *memory)
{
    (void)ctx;
    free(memory);
}

static sheaf_status upload(sheaf_context *ctx, void *to, const void *from, size_t bytes)
{
    guard_of(ctx)->controls.uploads++;
    return carry_out(ctx, (transfer){to, from, bytes});
}

static sheaf_status download(sheaf_context *ctx, int slot, void *to, const void *from, size_t bytes)
{
    guard_of(ctx)->downloads[slot] = (transfer){to, from, bytes};
    return SHEAF_OK;
}

static sheaf_status await_slot(sheaf_context *ctx, int slot)
{
    guarded *g = guard_of(ctx);
    const transfer pending = g->downloads[slot];
    g->downloads[slot] = (transfer){0};
    g->controls.waits++;
    return carry_out(ctx, pending);
}

static void close_guarded(sheaf_context *ctx)
{
    cpu_backend.close(ctx);
    free(guard_of(ctx));
}

sheaf_status guarded_create(sheaf_context **ctx)
{
    guarded *g = calloc(1, sizeof *g);
    if (!g)
        abort();
    g->table = (backend){.open = cpu_backend.open,
                         .close = close_guarded,
                         .enter = cpu_backend.enter,
                         .leave = cpu_backend.leave,
                         .allocate = allocate,
                         .release = release,
                         .copy_bytes = copy_bytes,
                         .zero_bytes = zero_bytes,
                         .lies_in = lies_in,
                         .wait = wait_for_device,
                         .capturing = capturing,
                         .allocate_pinned = allocate_pinned,
                         .release_pinned = release_pinned,
                         .upload = upload,
                         .download = download,
                         .await_slot = await_slot};
    guarded_add_kernels(&g->table);
    return context_create(ctx, &g->table, 0);
}
