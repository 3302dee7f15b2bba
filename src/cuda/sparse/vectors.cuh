/* The dense operands of a sparse product, one vector at a time. Threads have so little to do each that
 * finding a vector must cost next to nothing, so the host works out all that it can. */
#pragma once

#include "cuda/sparse/kernels.cuh"

template <typename T>
struct vectors {
    T *values;
    void *const *pointers;
    const int64_t *offsets;
    int64_t stride, corner;
    int row_step, col_step;

    explicit vectors(const view &v)
        : values(reinterpret_cast<T *>(v.values)), pointers(v.pointers), offsets(v.offsets), stride(v.stride)
    {
        const member m = view_host_shape(&v, 0);
        row_step = m.row_step;
        col_step = m.col_step;
        corner = int64_t(v.row) * row_step + int64_t(v.col) * col_step;
    }

    DEVICE T *column(int64_t member, int col) const
    {
        T *start = pointers ? static_cast<T *>(pointers[member])
                            : values + (offsets ? offsets[member] : member * stride);
        __builtin_assume(__isGlobal(start));
        return start + (corner + int64_t(col) * col_step);
    }
};

template <typename T>
struct operands {
    sheaf_sparse a;
    const int64_t *slots;
    vectors<T> x, y;
    T alpha, beta;
    int64_t count; /* of vectors in all members */
    int cols;
    bool conjugated;

    explicit operands(const sparse_multiply_task &task)
        : a(task.a), slots(task.slots), x(task.x), y(task.y),
          alpha(make_scalar<T>(task.alpha.re, task.alpha.im)),
          beta(make_scalar<T>(task.beta.re, task.beta.im)), count(task.y.count * task.y.cols),
          cols(task.y.cols), conjugated(task.conjugated)
    {
    }
};

/* One of the batch's matrices, with one column of its X and Y. */
template <typename T>
struct vector_product {
    const operands<T> &all;
    const T *values, *x_start;
    T *y_start;

    DEVICE vector_product(const operands<T> &given, int64_t vector) : all(given)
    {
        const int64_t member = all.cols > 1 ? vector / all.cols : vector;
        const int col = int(vector - member * all.cols);
        values = values_of<T>(all.a) + member * all.a.stride;
        x_start = all.x.column(member, col);
        y_start = all.y.column(member, col);
    }

    DEVICE T x(int row) const { return x_start[int64_t(row) * all.x.row_step]; }
    DEVICE T &y(int row) const { return y_start[int64_t(row) * all.y.row_step]; }

    DEVICE void finish(int row, T sum) const
    {
        sum = times_factor(all.alpha, sum);
        y(row) = is_zero(all.beta) ? sum : sum + times_factor(all.beta, y(row));
    }
};

/* Gives block `place` of `places` to each vector, so that the blocks that run together share their part of A.
 */
struct block_share {
    int64_t item, place, vector;

    DEVICE block_share(int64_t first_item, int64_t vectors)
        : item(first_item + blockIdx.x), place(vectors > 1 ? item / vectors : item),
          vector(item - place * vectors)
    {
    }
};

/* For a kernel whose last argument is its first item. */
template <typename Kernel, typename... Arguments>
sheaf_status launch_items(sheaf_context *ctx, Kernel kernel, launch_shape shape,
                          const Arguments &...arguments)
{
    const int64_t items = shape.blocks;
    for (int64_t first = 0; first < items; first += MOST_BLOCKS) {
        shape.blocks = min64(items - first, MOST_BLOCKS);
        TRY(launch(ctx, kernel, shape, arguments..., first));
    }
    return SHEAF_OK;
}
