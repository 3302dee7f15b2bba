/* A checked batch as drivers and kernels see it. Transposition, conjugation, blocks and the choice of members
 * by size are all properties of the view, so no kernel has flags for them. Shared by C and CUDA. */
#ifndef SHEAF_RUNTIME_VIEW_H
#define SHEAF_RUNTIME_VIEW_H

#include <sheaf/types.h>
#include <stdbool.h>

#ifdef __CUDACC__
#define SHARED_INLINE static __host__ __device__ __forceinline__
#else
#define SHARED_INLINE static inline
#endif

typedef struct size_arrays {
    const int32_t *rows, *cols, *lds;
} size_arrays;

typedef struct view {
    char *values; /* addressing is sheaf_batch's; with pointers there are no offsets, and the stride is 0 */
    void *const *pointers;
    const int64_t *offsets;
    int64_t stride, count;
    size_arrays sizes;              /* beside the data; all NULL unless ragged */
    size_arrays host_sizes;         /* the same where the host can read them, else all NULL */
    int32_t whole_rows, whole_cols; /* each matrix's size, or its bound */
    int32_t ld;                     /* 0: no padding */
    int32_t row, col, rows, cols;   /* the block in view, within whole_rows × whole_cols */
    /* A member is skipped unless the longer side of its block, when view_select chose, was in this range. */
    int32_t select_row, select_col, select_rows, select_cols, above, up_to;
    sheaf_type type;
    int32_t element_size;
    bool row_major;
    bool conjugated; /* honoured for the A and B of products, triangles, and where a task says so */
    bool selective;
} view;

/* One member's block. Element (i, j) lies i·row_step + j·col_step elements after `data`. */
typedef struct member {
    char *data;
    int32_t rows, cols, row_step, col_step;
    bool skipped; /* left to another call; its sizes are still true */
    bool invalid; /* a size is negative, over its bound or over the leading dimension; it shows as 0×0 */
} member;

SHARED_INLINE int32_t min32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

SHARED_INLINE int32_t max32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

SHARED_INLINE int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

SHARED_INLINE int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

SHARED_INLINE int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

SHARED_INLINE bool is_complex(sheaf_type type)
{
    return type == SHEAF_C64 || type == SHEAF_C128;
}

SHARED_INLINE sheaf_type real_type(sheaf_type type)
{
    return type == SHEAF_F32 || type == SHEAF_C64 ? SHEAF_F32 : SHEAF_F64;
}

/* 0 for what is not a type. */
SHARED_INLINE int32_t element_size(sheaf_type type)
{
    if (type == SHEAF_F32 || type == SHEAF_I32)
        return 4;
    if (type == SHEAF_F64 || type == SHEAF_C64)
        return 8;
    return type == SHEAF_C128 ? 16 : 0;
}

/* How much of [start, start + length) lies under `size`. */
SHARED_INLINE int32_t clipped(int32_t size, int32_t start, int32_t length)
{
    return max32(0, min32(length, size - start));
}

SHARED_INLINE bool view_is_ragged(const view *v)
{
    return v->sizes.rows || v->sizes.cols || v->sizes.lds;
}

/* Whether all members are one and the same matrix. */
SHARED_INLINE bool view_is_shared(const view *v)
{
    return !v->pointers && !v->offsets && !v->stride && !view_is_ragged(v);
}

/* Whether view_host_shape may be called. */
SHARED_INLINE bool view_has_host_shapes(const view *v)
{
    return !view_is_ragged(v) || v->host_sizes.rows || v->host_sizes.cols || v->host_sizes.lds;
}

/* What the arrays say of one member. It is a step apart so that a kernel can ask for all its operands' before
 * it waits for any. */
typedef struct member_entry {
    int32_t rows, cols, ld;
    char *base;
    int64_t offset;
} member_entry;

SHARED_INLINE member_entry view_sizes(const view *v, const size_arrays *sizes, int64_t i)
{
    const member_entry entry = {sizes->rows ? sizes->rows[i] : v->whole_rows,
                                sizes->cols ? sizes->cols[i] : v->whole_cols,
                                sizes->lds ? sizes->lds[i] : v->ld, 0, 0};
    return entry;
}

/* This reads the memory that the data lies in, so only kernels may call it. */
SHARED_INLINE member_entry view_entry(const view *v, int64_t i)
{
    member_entry entry = view_sizes(v, &v->sizes, i);
    entry.base = v->pointers ? (char *)v->pointers[i] : v->values;
    entry.offset = v->offsets ? v->offsets[i] : i * v->stride;
    return entry;
}

/* A member without its address. */
SHARED_INLINE member entry_shape(const view *v, member_entry e)
{
    member m = {0, 0, 0, 1, 1, false, false};
    const int32_t length = v->row_major ? e.cols : e.rows, ld = e.ld ? e.ld : length;
    m.invalid = (uint32_t)e.rows > (uint32_t)v->whole_rows || (uint32_t)e.cols > (uint32_t)v->whole_cols ||
                (v->sizes.lds && e.ld < length);
    const int32_t rows = m.invalid ? 0 : e.rows, cols = m.invalid ? 0 : e.cols;
    m.rows = clipped(rows, v->row, v->rows);
    m.cols = clipped(cols, v->col, v->cols);
    m.row_step = v->row_major ? ld : 1;
    m.col_step = v->row_major ? 1 : ld;
    if (v->selective) {
        const int32_t side =
            max32(clipped(rows, v->select_row, v->select_rows), clipped(cols, v->select_col, v->select_cols));
        m.skipped = side <= v->above || side > v->up_to;
    }
    return m;
}

SHARED_INLINE member entry_member(const view *v, member_entry e)
{
    member m = entry_shape(v, e);
    const int64_t offset = e.offset + (int64_t)v->row * m.row_step + (int64_t)v->col * m.col_step;
    m.data = m.rows && m.cols ? e.base + offset * v->element_size : e.base;
    return m;
}

SHARED_INLINE member view_shape(const view *v, const size_arrays *sizes, int64_t i)
{
    return entry_shape(v, view_sizes(v, sizes, i));
}

SHARED_INLINE member view_host_shape(const view *v, int64_t i)
{
    return view_shape(v, &v->host_sizes, i);
}

/* Member i, for kernels. */
SHARED_INLINE member view_member(const view *v, int64_t i)
{
    return entry_member(v, view_entry(v, i));
}

/* A bound on the longer side of the members that are not skipped. */
SHARED_INLINE int32_t view_bound(const view *v)
{
    const int32_t side = max32(v->rows, v->cols);
    return v->selective ? min32(side, v->up_to) : side;
}

#ifdef __cplusplus
extern "C" {
#endif

/* `count` column-major matrices without padding, one after another. */
view view_packed(sheaf_type type, void *values, int32_t rows, int32_t cols, int64_t count);

/* The block at (row, col) of v's block, clipped to it. REST reaches to the edge. */
view view_block(view v, int32_t row, int32_t col, int32_t rows, int32_t cols);
enum { REST = INT32_MAX };

view view_transposed(view v);
view view_conjugated(view v);
view view_adjoint(view v);

/* The shapes with the rows of one view and the columns of another. It has no data, and skips no member. */
view view_shaped(view rows, view cols);

/* Members first to first + count - 1. */
view view_slice(view v, int64_t first, int64_t count);

/* v, skipping all members but those whose block's longer side is over `above` and at most `up_to`.
 * Blocks of the result skip the same members. */
view view_select(view v, int32_t above, int32_t up_to);

/* The bytes of all of v's blocks, or 0 if the host cannot tell. */
int64_t view_bytes(const view *v);

#ifdef __cplusplus
}
#endif
#endif
