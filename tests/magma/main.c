/* sheaf-magma-tests [PREFIX]: a MAGMA program that checks its results, on the GPU if there is one. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TESTS = 256, MOST_COMPLAINTS = 6 };

static struct test {
    char name[64];
    void (*run)(void);
} tests[MOST_TESTS];
static int test_count, complaints;
static const char *current, *skipped_for;
static uint64_t random_state;

magma_queue_t queue;
long (*count_waits)(void);

void add_test(const char *group, const char *name, void (*run)(void))
{
    if (test_count == MOST_TESTS)
        abort();
    snprintf(tests[test_count].name, sizeof tests->name, "%s/%s", group, name);
    tests[test_count++].run = run;
}

void complain(const char *text, const char *file, int line)
{
    if (complaints++ < MOST_COMPLAINTS)
        printf("WRONG %s, %s:%d: %s\n", current, strrchr(file, '/') ? strrchr(file, '/') + 1 : file, line,
               text);
}

void skip_because(const char *reason)
{
    skipped_for = reason;
}

/* What the library has written to stderr. */
static char *messages;
static size_t message_bytes, bytes_seen;

static const char *new_messages(void)
{
    fflush(stderr);
    const char *text = messages + bytes_seen;
    bytes_seen = message_bytes;
    return text;
}

bool printed(const char *words)
{
    const char *text = new_messages();
    if (!strstr(text, words))
        printf("stderr has: %s\n", text);
    return strstr(text, words);
}

bool blamed(int position)
{
    char words[64];
    snprintf(words, sizeof words, ", parameter %d had an illegal value", position);
    return printed(words);
}

bool refused(magma_int_t result, int position)
{
    return blamed(position) && result == -position;
}

typedef union piece {
    struct {
        union piece *next;
        void *device;
    };
    max_align_t alignment;
} piece;
static piece *pieces;

void *on_host(size_t bytes)
{
    piece *made = calloc(1, sizeof *made + bytes);
    if (!made)
        abort();
    made->next = pieces;
    pieces = made;
    return made + 1;
}

void *on_device(const void *values, size_t bytes)
{
    piece *owner = (piece *)on_host(0) - 1;
    if (magma_malloc(&owner->device, bytes) != MAGMA_SUCCESS)
        abort();
    magma_setvector((magma_int_t)bytes, 1, values, 1, owner->device, 1, queue);
    return owner->device;
}

void *from_device(const void *memory, size_t bytes)
{
    void *copy = on_host(bytes);
    magma_getvector((magma_int_t)bytes, 1, memory, 1, copy, 1, queue);
    return copy;
}

void release_memory(void)
{
    while (pieces) {
        piece *last = pieces;
        pieces = last->next;
        CHECK(magma_free(last->device) == MAGMA_SUCCESS);
        free(last);
    }
}

double draw(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (double)(random_state >> 11) * 0x1p-53 - 0.5;
}

static void run(const struct test *t)
{
    current = t->name;
    complaints = 0;
    skipped_for = NULL;
    random_state = 1;
    t->run();
    magma_queue_sync(queue);
    release_memory();
    const char *unexpected = new_messages();
    if (!CHECK(!*unexpected))
        printf("%.400s\n", unexpected);
    if (skipped_for)
        printf("%s is skipped: %s\n", current, skipped_for);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    magma_init();
    magma_print_environment();
    magma_device_t device = -1;
    magma_getdevice(&device);
    magma_queue_create(device, &queue);
    FILE *terminal = stderr, *captured = open_memstream(&messages, &message_bytes);
    if (!queue || !captured)
        return EXIT_FAILURE;
    stderr = captured;

    int passed = 0, failed = 0, skipped = 0;
    for (const struct test *t = tests; t < tests + test_count; t++) {
        if (argc > 1 && strncmp(t->name, argv[1], strlen(argv[1])) != 0)
            continue;
        run(t);
        ++*(complaints ? &failed : skipped_for ? &skipped : &passed);
    }
    stderr = terminal;
    fclose(captured);
    free(messages);
    magma_queue_destroy(queue);
    failed += magma_finalize() != MAGMA_SUCCESS;
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed || !(passed + skipped) ? EXIT_FAILURE : EXIT_SUCCESS;
}
