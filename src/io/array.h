/* A dense array in host memory: a vector, a matrix, or a stack of either. */
#ifndef SHEAF_IO_ARRAY_H
#define SHEAF_IO_ARRAY_H

#include "io/element.h"
#include "io/error.h"

/* An array without elements takes no room in its file, so nothing else bounds the work that it asks for. */
enum { IO_EMPTY_EXTENT_MAX = 1 << 20 };

/* A double holds every integer up to here, so a sum of integers whose moduli add up to less is exact. */
#define IO_WHOLE_LIMIT 0x1p53

/* So many fit in a .npy header of 128 bytes, whatever their sizes in an array that memory can hold. */
enum { IO_AXES_MAX = 12 };

typedef struct io_axes {
    int count;
    int64_t sizes[IO_AXES_MAX - 2];
} io_axes;

bool io_axes_equal(const io_axes *a, const io_axes *b);

typedef struct io_array {
    sheaf_type type;
    sheaf_order order; /* within each matrix; a matrix always lies directly after the last */
    int64_t count, rows, cols;
    bool stacked;  /* the shape has an axis for count, which otherwise is 1 */
    bool vector;   /* the shape has no axis for cols, which is 1 */
    bool whole;    /* the file declares integers, and `values` has them exactly */
    io_axes outer; /* the batch axes but the last, if count is the product of several; none is 0 */
    void *values;  /* released with free */
} io_array;

typedef struct io_shape_text {
    char text[22 * IO_AXES_MAX];
} io_shape_text;

/* The shape as NumPy prints it: "(3,)" or "(10, 3, 3)". */
io_shape_text io_array_shape(const io_array *array);

/* The axes whose product is the count of a stack, and else none. */
io_axes io_array_batch_axes(const io_array *array);

/* The place of an element in the first matrix. */
static inline int64_t io_array_index(const io_array *array, int64_t row, int64_t col)
{
    return array->order == SHEAF_ROW_MAJOR ? row * array->cols + col : row + col * array->rows;
}

/* a·b of two sizes, or INT64_MAX if it is larger. */
int64_t io_product(int64_t a, int64_t b);

/* count·rows·cols, or INT64_MAX if it is larger. */
int64_t io_array_length(const io_array *array);

/* Zeroed memory for `count` items of `size` bytes, or NULL with an error about `name`. */
void *io_allocate(int64_t count, int64_t size, const char *name, io_error *error);

/* Checks the array's shape against Sheaf's limits, and gives it zeroed values. */
bool io_array_allocate(io_array *array, const char *name, io_error *error);

/* Changes the array's type and order, copying only if the bytes differ. */
bool io_array_convert(io_array *array, sheaf_type type, sheaf_order order, const char *name, io_error *error);

#endif
