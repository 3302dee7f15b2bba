#include "support/ledger.h"

#include "support/guarded.h"

#include "runtime/context.h"

static void *ledger_allocate(void *user, size_t bytes)
{
    ledger *book = user;
    if (++book->requests == book->failing)
        return NULL;
    book->held++;
    book->bytes += bytes;
    return book->ctx->backend->allocate(book->ctx, bytes);
}

static void ledger_release(void *user, void *memory)
{
    ledger *book = user;
    book->held--;
    book->ctx->backend->release(book->ctx, memory);
}

test with_ledger(const test *self, ledger *book)
{
    test counted = *self;
    assert_int_equal(open_context(&counted.ctx), SHEAF_OK);
    *book = (ledger){.ctx = counted.ctx};
    const sheaf_allocator allocator = {sizeof allocator, ledger_allocate, ledger_release, book};
    expect_ok(counted.ctx, sheaf_set_allocator(counted.ctx, &allocator));
    return counted;
}

void close_ledger(const ledger *book)
{
    sheaf_destroy(book->ctx);
    expect(!book->held || enough_complaints(), "%d allocations were never released", book->held);
}

int64_t waits(sheaf_context *ctx)
{
    return settings.device == ON_GUARDED ? guarded_controls_of(ctx)->waits : 0;
}
