#include "support/literal.h"

static void *allocations[64];
static int allocation_count;

sheaf_batch literal(const test *self, sheaf_type type, int rows, int cols, int64_t count,
                    const number *entries)
{
    const size_t one = sheaf_type_size(type) * rows * cols, bytes = one * count;
    char *first = scratch(one);
    if (entries)
        store_numbers(type, first, 1, entries, (size_t)rows * cols);
    assert_true(allocation_count < LENGTH(allocations));
    char *values = allocations[allocation_count++] = to_device(self->ctx, NULL, bytes);
    expect_ok(self->ctx, sheaf_copy_to_device(self->ctx, values, first, one));
    for (size_t done = one; done < bytes; done *= 2)
        expect_ok(self->ctx, sheaf_copy_on_device(self->ctx, values + done, values,
                                                  done < bytes - done ? done : bytes - done));
    sheaf_batch batch = sheaf_batch_strided(type, values, rows, cols, count);
    batch.order = SHEAF_ROW_MAJOR;
    batch.memory = SHEAF_DEVICE;
    return batch;
}

sheaf_batch literal_array(const test *self, sheaf_type type, int64_t count)
{
    return literal(self, type, 1, 1, count, NUMBERS(-77));
}

void expect_entries(const test *self, const char *name, const sheaf_batch *batch, const number *entries,
                    double units)
{
    const size_t one = batch->rows * batch->cols, total = one * batch->count;
    const void *stored = from_device(self->ctx, batch->values, total * sheaf_type_size(batch->type));
    for (size_t i = 0; i < total; i++) {
        number got;
        const number due = entries[i % one];
        load_numbers(batch->type, &got, (const char *)stored + i * sheaf_type_size(batch->type), 1, 1);
        const bool close =
            units && magnitude(got - due) <= units * unit_roundoff(batch->type) * magnitude(due);
        if (!(isnan(creal(due)) ? isnan(creal(got)) : got == due || close)) {
            expect(false, "entry %zu of %s[%zu] is %.17g%+gi, not %.17g%+gi", i % one, name, i / one,
                   creal(got), cimag(got), creal(due), cimag(due));
            return;
        }
    }
}

void literals_free(sheaf_context *ctx)
{
    for (; allocation_count; allocation_count--)
        (void)sheaf_free(ctx, allocations[allocation_count - 1]);
}
