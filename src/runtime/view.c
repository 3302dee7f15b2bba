/* Views made from views. */
#include "runtime/view.h"

static void swap(int32_t *a, int32_t *b)
{
    const int32_t kept = *a;
    *a = *b;
    *b = kept;
}

view view_packed(sheaf_type type, void *values, int32_t rows, int32_t cols, int64_t count)
{
    return (view){.values = values,
                  .stride = (int64_t)rows * cols,
                  .count = count,
                  .whole_rows = rows,
                  .whole_cols = cols,
                  .rows = rows,
                  .cols = cols,
                  .type = type,
                  .element_size = element_size(type)};
}

view view_block(view v, int32_t row, int32_t col, int32_t rows, int32_t cols)
{
    row = min32(row, v.rows);
    col = min32(col, v.cols);
    v.row += row;
    v.col += col;
    v.rows = min32(rows, v.rows - row);
    v.cols = min32(cols, v.cols - col);
    return v;
}

static size_arrays transposed_sizes(size_arrays sizes)
{
    return (size_arrays){.rows = sizes.cols, .cols = sizes.rows, .lds = sizes.lds};
}

view view_transposed(view v)
{
    v.sizes = transposed_sizes(v.sizes);
    v.host_sizes = transposed_sizes(v.host_sizes);
    swap(&v.whole_rows, &v.whole_cols);
    swap(&v.row, &v.col);
    swap(&v.rows, &v.cols);
    swap(&v.select_row, &v.select_col);
    swap(&v.select_rows, &v.select_cols);
    v.row_major = !v.row_major;
    return v;
}

view view_conjugated(view v)
{
    v.conjugated = is_complex(v.type) && !v.conjugated;
    return v;
}

view view_adjoint(view v)
{
    return view_transposed(view_conjugated(v));
}

view view_shaped(view rows, view cols)
{
    view v = view_packed(rows.type, NULL, rows.whole_rows, cols.whole_cols, rows.count);
    v.stride = 0;
    v.sizes = (size_arrays){rows.sizes.rows, cols.sizes.cols, NULL};
    if (view_has_host_shapes(&rows) && view_has_host_shapes(&cols))
        v.host_sizes = (size_arrays){rows.host_sizes.rows, cols.host_sizes.cols, NULL};
    return view_block(v, rows.row, cols.col, rows.rows, cols.cols);
}

static size_arrays sizes_from(size_arrays sizes, int64_t first)
{
    return (size_arrays){.rows = sizes.rows ? sizes.rows + first : NULL,
                         .cols = sizes.cols ? sizes.cols + first : NULL,
                         .lds = sizes.lds ? sizes.lds + first : NULL};
}

view view_slice(view v, int64_t first, int64_t count)
{
    if (v.pointers)
        v.pointers += first;
    else if (v.offsets)
        v.offsets += first;
    else if (v.values)
        v.values += first * v.stride * v.element_size;
    v.sizes = sizes_from(v.sizes, first);
    v.host_sizes = sizes_from(v.host_sizes, first);
    v.count = count;
    return v;
}

view view_select(view v, int32_t above, int32_t up_to)
{
    v.selective = true;
    v.select_row = v.row;
    v.select_col = v.col;
    v.select_rows = v.rows;
    v.select_cols = v.cols;
    v.above = above;
    v.up_to = up_to;
    return v;
}

int64_t view_bytes(const view *v)
{
    if (!view_is_ragged(v))
        return (view_is_shared(v) ? 1 : v->count) * v->rows * v->cols * v->element_size;
    int64_t elements = 0;
    for (int64_t i = 0; view_has_host_shapes(v) && i < v->count; i++) {
        const member m = view_host_shape(v, i);
        elements += (int64_t)m.rows * m.cols;
    }
    return elements * v->element_size;
}
