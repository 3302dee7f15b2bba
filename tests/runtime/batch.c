/* The descriptor's constructors and views. */
#include "support/harness.h"

static void type_sizes(const test *self)
{
    (void)self;
    const size_t sizes[] = {0, 4, 8, 8, 16, 4, 0};
    for (int type = 0; type < LENGTH(sizes); type++)
        expect(sheaf_type_size(type) == sizes[type], "type %d has %zu bytes", type, sheaf_type_size(type));
}

static void large_strides(const test *self)
{
    (void)self;
    const sheaf_batch batch = sheaf_batch_strided(SHEAF_F32, NULL, 1 << 20, 1 << 20, INT64_C(1) << 33);
    expect(batch.stride == INT64_C(1) << 40 && batch.count == INT64_C(1) << 33, "a size was cut to 32 bits");
}

/* Adds 1 to the block in view of a 5×5 matrix of zeros, and checks which entries changed. */
static void expect_block(sheaf_context *ctx, sheaf_batch block, int row, int col, int rows, int cols)
{
    double values[25] = {0};
    const double ones[] = {1, 1, 1, 1, 1};
    const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, ones, rows, 1, 1);
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, ones, 1, cols, 1);
    block.values = values;
    expect_ok(ctx,
              sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &a, &b, sheaf_real(1), &block));
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++)
            expect(values[i + 5 * j] == (i >= row && i < row + rows && j >= col && j < col + cols),
                   "entry (%d, %d) is %g after a write to %dx%d at (%d, %d)", i, j, values[i + 5 * j], rows,
                   cols, row, col);
}

static void views(const test *self)
{
    const sheaf_batch whole = sheaf_batch_strided(SHEAF_F64, NULL, 5, 5, 1);
    const sheaf_batch inner = sheaf_batch_view(whole, 1, 2, 3, 2);
    expect_block(self->ctx, inner, 1, 2, 3, 2);
    expect_block(self->ctx, sheaf_batch_view(inner, 1, 1, 9, 9), 2, 3, 2, 1);
    expect_block(self->ctx, sheaf_batch_view(whole, 3, 4, INT64_MAX, INT64_MAX), 3, 4, 2, 1);
    expect_block(self->ctx, sheaf_batch_view(inner, INT64_MAX, 0, 1, 2), 0, 0, 0, 2);
}

void add_batch_tests(void)
{
    add_test("batch", "type-sizes", SHEAF_I32, type_sizes);
    add_test("batch", "large-strides", SHEAF_I32, large_strides);
    add_test("batch", "views", SHEAF_F64, views);
}
