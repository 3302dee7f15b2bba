/* What the benchmark and the demo share: fatal errors, memory that is reused, clocks and random numbers. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <sheaf/sheaf.h>
#include <stdbool.h>
#include <time.h>

enum { EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_RESOURCES = 3 };

_Noreturn void quit(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Quits with the context's message, unless the status is SHEAF_OK. */
void require(const sheaf_context *ctx, sheaf_status status);

sheaf_context *open_device(const char *device);
bool is_cpu(const sheaf_context *ctx);

/* Memory of one context, handed out piece by piece and taken back all at once. */
enum { ARENA_BLOCKS = 256 };
typedef struct arena {
    sheaf_context *ctx;
    int block_count;
    struct arena_block {
        char *start;
        size_t size, used;
    } blocks[ARENA_BLOCKS];
} arena;

void *arena_take(arena *pool, size_t bytes);
/* A piece that holds a copy of host memory. */
void *arena_copy(arena *pool, const void *from, size_t bytes);
/* A piece that holds `count` copies of an item in host memory. */
void *arena_repeat(arena *pool, const void *item, size_t item_bytes, size_t count);
/* A piece of a host arena that holds a copy of the memory of `device`. */
void *arena_fetch(arena *host, sheaf_context *device, const void *from, size_t bytes);
/* Takes back all pieces, or those taken since `earlier` was copied from the arena. */
void arena_rewind(arena *pool, const arena *earlier);
/* Frees the memory, and destroys the context. */
void arena_close(arena *pool);

/* Fills `bytes` of the context's memory by repeating their first `period`. */
void replicate(sheaf_context *ctx, char *memory, size_t period, size_t bytes);
/* Sets every bit, which makes a number NaN and an index −1. */
void fill_with_nan(sheaf_context *ctx, void *memory, size_t bytes);

double seconds_on(clockid_t clock);

/* The index-th number of a fixed pseudo-random sequence; `stream` picks one of many. */
uint64_t random_bits(uint64_t stream, uint64_t index);
/* The same, uniform in ±0.5 and never 0. */
double random_entry(uint64_t stream, uint64_t index);
/* The first entries of stream 0. */
double *random_vector(arena *host, int64_t length);

#endif
