/* What the benchmark and the demo share: fatal errors, memory that is reused, clocks and random numbers. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <argp.h>
#include <sheaf/sheaf.h>
#include <time.h>

enum { EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_RESOURCES = 3 };

_Noreturn void quit(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Quits with the context's message, unless the status is SHEAF_OK. */
void require(const sheaf_context *ctx, sheaf_status status);

/* The value of an option, or else an error of usage. */
int whole_number(struct argp_state *state, const char *option, const char *text, int least, int most);

sheaf_context *open_device(const char *device);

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
/* Takes back all pieces, or those taken since `earlier` was copied from the arena. */
void arena_rewind(arena *pool, const arena *earlier);
/* Frees the memory, and destroys the context. */
void arena_close(arena *pool);

/* Fills `bytes` of the context's memory by repeating their first `period`. */
void replicate(sheaf_context *ctx, char *memory, size_t period, size_t bytes);

double seconds_on(clockid_t clock);

/* The index-th number of a fixed pseudo-random sequence; `stream` picks one of many. */
uint64_t random_bits(uint64_t stream, uint64_t index);
/* The same, uniform in ±0.5 and never 0. */
double random_entry(uint64_t stream, uint64_t index);

#endif
