/* Pinned memory, queued copies, arrays of pointers, and events. */
#include "support/guarded.h"
#include "support/harness.h"

#include <string.h>

static int64_t waits(sheaf_context *ctx)
{
    return settings.device == ON_GUARDED ? guarded_controls_of(ctx)->waits : 0;
}

static void pinned_memory(const test *self)
{
    sheaf_context *ctx = self->ctx;
    void *memory = ctx;
    expect(!sheaf_malloc_pinned(ctx, &memory, 0) && !memory, "0 bytes did not give NULL");
    expect_ok(ctx, sheaf_free_pinned(ctx, NULL));
    expect_error(ctx, sheaf_malloc_pinned(ctx, &memory, SIZE_MAX), SHEAF_NO_MEMORY, "out of memory");
    expect_error(ctx, sheaf_malloc_pinned(ctx, NULL, 1), SHEAF_BAD_ARGUMENT, "memory is NULL");
}

/* Host to device, on the device, and back, each with steps of its own. */
static void lines(const test *self)
{
    enum { BYTES = 5, COUNT = 7, ROOM = 128 };
    const size_t steps[][4] = {{5, 5, 5, 5}, {6, 9, 5, 11}, {5, 8, 8, 5}};
    sheaf_context *ctx = self->ctx;
    void *pinned = NULL;
    assert_int_equal(sheaf_malloc_pinned(ctx, &pinned, 2 * (size_t)ROOM), SHEAF_OK);
    char *from = pinned, *to = from + ROOM;
    void *first = to_device(ctx, NULL, ROOM), *second = to_device(ctx, NULL, ROOM);
    for (int k = 0; k < LENGTH(steps); k++) {
        const size_t *step = steps[k];
        for (int i = 0; i < ROOM; i++)
            from[i] = (char)(i + k), to[i] = 127;
        const int64_t before = waits(ctx);
        expect_ok(ctx, sheaf_copy_lines(ctx, first, step[1], from, step[0], BYTES, COUNT));
        expect_ok(ctx, sheaf_copy_lines(ctx, second, step[2], first, step[1], BYTES, COUNT));
        expect_ok(ctx, sheaf_copy_lines(ctx, to, step[3], second, step[2], BYTES, COUNT));
        expect(waits(ctx) == before, "a copy waited");
        expect_ok(ctx, sheaf_synchronize(ctx));
        for (size_t i = 0; i < ROOM; i++) {
            const size_t line = i / step[3], place = i % step[3];
            expect(to[i] == (line < COUNT && place < BYTES ? from[line * step[0] + place] : 127),
                   "steps %d: byte %zu is %d", k, i, to[i]);
        }
    }
    expect_ok(ctx, sheaf_copy_lines(ctx, NULL, 0, NULL, 0, 4, 0));
    expect_error(ctx, sheaf_copy_lines(ctx, first, 4, NULL, 4, 4, 2), SHEAF_BAD_ARGUMENT, "from is NULL");
    expect_error(ctx, sheaf_copy_lines(ctx, first, 3, from, 4, 4, 2), SHEAF_BAD_ARGUMENT, "to_step is 3");
    expect_error(ctx, sheaf_copy_lines(ctx, first, 4, from, SIZE_MAX, 4, 2), SHEAF_BAD_ARGUMENT, "from_step");
    expect(!sheaf_free(ctx, first) && !sheaf_free(ctx, second) && !sheaf_free_pinned(ctx, pinned),
           "the memory was not freed");
}

static void pointers(const test *self)
{
    enum { COUNT = 1000 };
    sheaf_context *ctx = self->ctx;
    const size_t bytes = (COUNT + 1) * sizeof(void *);
    char *base = scratch(4 * (size_t)COUNT);
    void **first = to_device(ctx, scratch(bytes), bytes), **second = to_device(ctx, scratch(bytes), bytes);
    const int64_t before = waits(ctx);
    expect_ok(ctx, sheaf_fill_pointers(ctx, first, base + 3 * COUNT, -3, COUNT));
    expect_ok(ctx, sheaf_shift_pointers(ctx, second, first, 9, COUNT));
    expect_ok(ctx, sheaf_shift_pointers(ctx, first, first, -2, COUNT));
    expect(waits(ctx) == before, "a call waited");
    expect_ok(ctx, sheaf_fill_pointers(ctx, NULL, NULL, 1, 0));
    expect_error(ctx, sheaf_fill_pointers(ctx, first, base, 1, -1), SHEAF_BAD_ARGUMENT, "count is negative");
    expect_error(ctx, sheaf_fill_pointers(ctx, NULL, base, 1, 1), SHEAF_BAD_ARGUMENT, "pointers is NULL");
    expect_error(ctx, sheaf_shift_pointers(ctx, first, NULL, 1, 1), SHEAF_BAD_ARGUMENT, "from is NULL");
    if (settings.device == ON_GUARDED)
        expect_error(ctx, sheaf_fill_pointers(ctx, scratch(8), base, 1, 1), SHEAF_BAD_ARGUMENT, "is not in");

    char **a = take_from_device(ctx, first, bytes), **b = take_from_device(ctx, second, bytes);
    for (int i = 0; i < COUNT; i++)
        expect(a[i] == base + 3 * (COUNT - i) - 2 && b[i] == a[i] + 11, "pointer %d is wrong", i);
    expect(!a[COUNT] && !b[COUNT], "a pointer past the end was set");
}

static void indices(const test *self)
{
    enum { COUNT = 1001 };
    sheaf_context *ctx = self->ctx;
    const size_t bytes = (COUNT + 1) * sizeof(int32_t);
    int32_t *given = scratch(bytes);
    for (int i = 0; i <= COUNT; i++)
        given[i] = i;
    int32_t *on_device = to_device(ctx, given, bytes);
    const int64_t before = waits(ctx);
    expect_ok(ctx, sheaf_shift_indices(ctx, on_device, -3, COUNT));
    expect(waits(ctx) == before, "the call waited");
    expect_ok(ctx, sheaf_shift_indices(ctx, NULL, 1, 0));
    expect_error(ctx, sheaf_shift_indices(ctx, NULL, 1, 1), SHEAF_BAD_ARGUMENT, "indices is NULL");
    const int32_t *shifted = take_from_device(ctx, on_device, bytes);
    for (int i = 0; i <= COUNT; i++)
        expect(shifted[i] == (i < COUNT ? i - 3 : i), "index %d is %d", i, shifted[i]);
}

static void failures(const test *self)
{
    enum { COUNT = 300001 };
    sheaf_context *ctx = self->ctx;
    int32_t *info = memset(scratch(COUNT * sizeof *info), 0, COUNT * sizeof *info);
    int found = 1;
    info[COUNT - 1] = SHEAF_INFO_NOT_FINITE;
    int32_t *on_device = to_device(ctx, info, COUNT * sizeof *info);
    const int64_t counts[] = {COUNT, COUNT - 1, COUNT, 0};
    for (int k = 0; k < 4; k++) {
        expect_ok(ctx, sheaf_find_failure(ctx, on_device, counts[k], &found));
        expect(found == (counts[k] == COUNT), "%d was found in round %d", found, k);
    }
    expect_error(ctx, sheaf_find_failure(ctx, NULL, 1, &found), SHEAF_BAD_ARGUMENT, "info is NULL");
    expect_error(ctx, sheaf_find_failure(ctx, on_device, 1, NULL), SHEAF_BAD_ARGUMENT, "found is NULL");
    expect_ok(ctx, sheaf_free(ctx, on_device));
}

/* One context fills memory, and an event hands it to another. */
static void events(const test *self)
{
    enum { BYTES = 8 << 20 };
    sheaf_context *ctx = self->ctx, *other = ctx;
    if (settings.device != ON_GUARDED) /* whose contexts cannot share memory */
        assert_int_equal(open_context(&other), SHEAF_OK);
    expect_ok(ctx, sheaf_use_blocking_stream(ctx));
    void *pinned = NULL, *event = NULL, *memory = to_device(ctx, scratch(BYTES), BYTES);
    assert_int_equal(sheaf_malloc_pinned(ctx, &pinned, BYTES + 1), SHEAF_OK);
    char *last = (char *)pinned + BYTES;
    memset(pinned, 7, BYTES);
    *last = 0;

    expect_ok(ctx, sheaf_event_create(ctx, &event));
    expect((event != NULL) == (settings.device == ON_CUDA), "the event is %p", event);
    expect_ok(ctx, sheaf_copy_lines(ctx, memory, 0, pinned, 0, BYTES, 1));
    expect_ok(ctx, sheaf_event_record(ctx, event));
    expect_ok(other, sheaf_event_wait(other, event));
    expect_ok(other, sheaf_copy_lines(other, last, 0, (char *)memory + BYTES - 1, 0, 1, 1));
    expect_ok(other, sheaf_event_record(other, event));
    expect_ok(ctx, sheaf_event_synchronize(ctx, event));
    expect(*last == 7, "the second copy did not follow the first");

    expect_error(ctx, sheaf_event_create(ctx, NULL), SHEAF_BAD_ARGUMENT, "event is NULL");
    expect(!sheaf_event_destroy(ctx, event) && !sheaf_event_destroy(ctx, NULL) && !sheaf_free(ctx, memory) &&
               !sheaf_free_pinned(ctx, pinned),
           "something was not freed");
    if (other != ctx)
        sheaf_destroy(other);
}

static void current_gpu(const test *self)
{
    expect_ok(self->ctx, sheaf_make_current(self->ctx));
    expect(sheaf_current_gpu() == (sheaf_gpu_count() ? 0 : -1), "GPU %d is current", sheaf_current_gpu());
}

static void second_gpu(const test *self)
{
    if (sheaf_gpu_count() < 2)
        skip_because("it needs two GPUs");
    sheaf_context *second = NULL;
    expect_ok(self->ctx, sheaf_make_current(self->ctx));
    assert_int_equal(sheaf_create(&second, "cuda:1"), SHEAF_OK);
    expect_ok(second, sheaf_synchronize(second));
    expect(sheaf_current_gpu() == 0, "a call left GPU %d current", sheaf_current_gpu());
    expect_ok(second, sheaf_make_current(second));
    expect_ok(self->ctx, sheaf_synchronize(self->ctx));
    expect(sheaf_current_gpu() == 1, "a call left GPU %d current", sheaf_current_gpu());
    expect_ok(self->ctx, sheaf_make_current(self->ctx));
    sheaf_destroy(second);
}

void add_transfer_tests(void)
{
    add_test("transfer", "pinned-memory", SHEAF_I32, pinned_memory);
    add_test("transfer", "lines", SHEAF_I32, lines);
    add_test("transfer", "pointers", SHEAF_I32, pointers);
    add_test("transfer", "indices", SHEAF_I32, indices);
    add_test("transfer", "failures", SHEAF_I32, failures);
    add_test("transfer", "events", SHEAF_I32, events);
    add_test("transfer", "current-gpu", SHEAF_I32, current_gpu);
    if (settings.device == ON_CUDA)
        add_test("transfer", "second-gpu", SHEAF_I32, second_gpu);
}
