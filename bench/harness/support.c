#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ALIGNMENT = 256, SMALLEST_BLOCK = 64 << 20 };

void quit(int exit_status, const char *format, ...)
{
    fflush(stdout);
    fputs("error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(exit_status);
}

void require(const sheaf_context *ctx, sheaf_status status)
{
    if (status != SHEAF_OK)
        quit(status == SHEAF_BAD_ARGUMENT ? EXIT_USAGE : EXIT_RESOURCES, "%s",
             ctx ? sheaf_last_error(ctx) : "out of memory");
}

sheaf_context *open_device(const char *device)
{
    sheaf_context *ctx = NULL;
    const sheaf_status status = sheaf_create(&ctx, device);
    require(ctx, status);
    return ctx;
}

bool is_cpu(const sheaf_context *ctx)
{
    return strcmp(sheaf_device_name(ctx), "cpu") == 0;
}

static void add_block(arena *pool, size_t bytes)
{
    /* The host promises more memory than it has, and kills the process that uses it. */
    size_t held = bytes;
    for (int i = 0; i < pool->block_count; i++)
        held += pool->blocks[i].size;
    const size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    if (pool->block_count == ARENA_BLOCKS || (is_cpu(pool->ctx) && held > physical))
        quit(EXIT_RESOURCES, "no memory for %zu more bytes of operands", bytes);

    void *start = NULL;
    require(pool->ctx, sheaf_malloc(pool->ctx, &start, bytes));
    pool->blocks[pool->block_count++] = (struct arena_block){.start = start, .size = bytes};
}

void *arena_take(arena *pool, size_t bytes)
{
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (int i = 0;; i++) {
        if (i == pool->block_count)
            add_block(pool, bytes > SMALLEST_BLOCK ? bytes : SMALLEST_BLOCK);
        struct arena_block *block = &pool->blocks[i];
        if (block->size - block->used >= bytes) {
            block->used += bytes;
            return block->start + block->used - bytes;
        }
    }
}

void *arena_copy(arena *pool, const void *from, size_t bytes)
{
    return arena_repeat(pool, from, bytes, 1);
}

void *arena_repeat(arena *pool, const void *item, size_t item_bytes, size_t count)
{
    char *piece = arena_take(pool, item_bytes * count);
    require(pool->ctx, sheaf_copy_to_device(pool->ctx, piece, item, item_bytes));
    replicate(pool->ctx, piece, item_bytes, item_bytes * count);
    return piece;
}

void *arena_fetch(arena *host, sheaf_context *device, const void *from, size_t bytes)
{
    void *piece = arena_take(host, bytes);
    require(device, sheaf_copy_to_host(device, piece, from, bytes));
    return piece;
}

void arena_rewind(arena *pool, const arena *earlier)
{
    for (int i = 0; i < pool->block_count; i++)
        pool->blocks[i].used = earlier && i < earlier->block_count ? earlier->blocks[i].used : 0;
}

void arena_close(arena *pool)
{
    while (pool->block_count > 0)
        require(pool->ctx, sheaf_free(pool->ctx, pool->blocks[--pool->block_count].start));
    sheaf_destroy(pool->ctx);
}

void replicate(sheaf_context *ctx, char *memory, size_t period, size_t bytes)
{
    for (size_t done = period; done < bytes; done *= 2)
        require(ctx,
                sheaf_copy_on_device(ctx, memory + done, memory, done < bytes - done ? done : bytes - done));
}

void fill_with_nan(sheaf_context *ctx, void *memory, size_t bytes)
{
    require(ctx, sheaf_copy_to_device(ctx, memory, "\xff", bytes > 0));
    replicate(ctx, memory, 1, bytes);
}

double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* SplitMix64, entered at any point. */
uint64_t random_bits(uint64_t stream, uint64_t index)
{
    uint64_t bits = ((stream << 40) + index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

double random_entry(uint64_t stream, uint64_t index)
{
    return (double)(random_bits(stream, index) >> 11 | 1) * 0x1p-53 - 0.5;
}

double *random_vector(arena *host, int64_t length)
{
    double *x = arena_take(host, length * sizeof *x);
    for (int64_t i = 0; i < length; i++)
        x[i] = random_entry(0, i);
    return x;
}
