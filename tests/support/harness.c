#include "support/harness.h"

#include "support/guarded.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMPLAINTS = 12 };

struct scratch_block {
    scratch_block *earlier;
    max_align_t memory[];
};

test_settings settings;
static atomic_int complaints;
static _Thread_local char case_name[768];
static _Thread_local scratch_block *newest_block;

bool type_is_built(sheaf_type type)
{
    const bool built[] = {[SHEAF_F32] = SHEAF_WITH_S,
                          [SHEAF_F64] = SHEAF_WITH_D,
                          [SHEAF_C64] = SHEAF_WITH_C,
                          [SHEAF_C128] = SHEAF_WITH_Z,
                          [SHEAF_I32] = true};
    return built[type];
}

sheaf_status open_context(sheaf_context **ctx)
{
    if (settings.device == ON_GUARDED)
        return guarded_create(ctx);
    return sheaf_create(ctx, settings.device == ON_CUDA ? "cuda" : "cpu");
}

void begin_test(void)
{
    complaints = 0;
    case_name[0] = '\0';
}

int complaint_count(void)
{
    return complaints;
}

const char *current_case(void)
{
    return case_name;
}

void name_case(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(case_name, sizeof case_name, format, arguments);
    va_end(arguments);
}

bool expect(bool good, const char *format, ...)
{
    if (good || complaints++ >= MOST_COMPLAINTS)
        return good;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("WRONG %s: %s\n", case_name, text);
    return false;
}

bool expect_ok(sheaf_context *ctx, sheaf_status status)
{
    if (status == SHEAF_OK)
        return true;
    expect(false, "status %d, \"%s\"", status, ctx ? sheaf_last_error(ctx) : "no context");
    if (status == SHEAF_DEVICE_ERROR) /* it sticks, so later cases would only repeat it */
        complaints += MOST_COMPLAINTS;
    return false;
}

bool expect_error(sheaf_context *ctx, sheaf_status status, sheaf_status wanted, const char *words)
{
    const char *message = status == SHEAF_OK ? "" : sheaf_last_error(ctx);
    return expect(status == wanted && strstr(message, words), "status %d, \"%s\"; expected %d, with \"%s\"",
                  status, message, wanted, words);
}

bool enough_complaints(void)
{
    return complaints >= MOST_COMPLAINTS;
}

void *scratch(size_t bytes)
{
    scratch_block *block = calloc(1, sizeof *block + bytes);
    if (!block) {
        fprintf(stderr, "no memory for %zu bytes in %s\n", bytes, case_name);
        abort();
    }
    block->earlier = newest_block;
    newest_block = block;
    return block->memory;
}

scratch_block *scratch_mark(void)
{
    return newest_block;
}

void scratch_release(scratch_block *mark)
{
    while (newest_block != mark) {
        scratch_block *block = newest_block;
        newest_block = block->earlier;
        free(block);
    }
}

void *to_device(sheaf_context *ctx, const void *values, size_t bytes)
{
    void *memory = NULL;
    assert_true(expect_ok(ctx, sheaf_malloc(ctx, &memory, bytes)));
    if (values)
        assert_true(expect_ok(ctx, sheaf_copy_to_device(ctx, memory, values, bytes)));
    return memory;
}

void *from_device(sheaf_context *ctx, const void *memory, size_t bytes)
{
    void *copy = scratch(bytes);
    assert_true(expect_ok(ctx, sheaf_copy_to_host(ctx, copy, memory, bytes)));
    return copy;
}

void *take_from_device(sheaf_context *ctx, void *memory, size_t bytes)
{
    void *copy = from_device(ctx, memory, bytes);
    expect_ok(ctx, sheaf_free(ctx, memory));
    return copy;
}

random_state random_state_for(const test *self)
{
    random_state state = settings.seed;
    for (const char *letter = self->name; *letter; letter++)
        state = draw(&state) + (unsigned char)*letter;
    return state;
}
