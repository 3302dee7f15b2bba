/* Copies into panels and out of them, and between vectors in two orders. A thread takes an element, or a row.
 */
#include "cuda/hmatrix/kernels.cuh"

namespace
{

template <typename Stored, typename T>
DEVICE void move_element(T &plain, char *panel_values, int64_t offset, bool back)
{
    Stored &stored = reinterpret_cast<Stored *>(panel_values)[offset];
    if (back)
        plain = converted<T>(stored);
    else
        stored = converted<Stored>(plain);
}

template <typename T>
__global__ __launch_bounds__(128) void move_kernel(const move_task task, const sharing grid)
{
    grid.for_each(task.count, [&](int64_t i, int first, int step) {
        const move m = task.moves[i];
        const matrix<T> plain = {reinterpret_cast<T *>(m.values), m.rows, m.cols, m.row_step, m.col_step};
        for (int64_t e = first; e < int64_t(m.rows) * m.cols; e += step) {
            const int col = int(e / m.rows), row = int(e - int64_t(col) * m.rows);
            const int64_t offset = panel_offset(&m.panel, m.row + row, m.col + col);
            if (m.panel.narrow)
                move_element<narrowed<T>>(plain(row, col), m.panel.values, offset, task.back);
            else
                move_element<T>(plain(row, col), m.panel.values, offset, task.back);
        }
    });
}

constexpr int REORDER_THREADS = 256;

template <typename T>
__global__ __launch_bounds__(REORDER_THREADS) void reorder_kernel(const __grid_constant__ reorder_task task)
{
    follow_last_step();
    const members_at<2> at(0, task.from, task.to);
    const matrix<T> from = matrix_of<T>(at.of[0]), to = matrix_of<T>(at.of[1]);
    const T alpha = make_scalar<T>(task.alpha.re, task.alpha.im),
            beta = make_scalar<T>(task.beta.re, task.beta.im);
    const int64_t i = int64_t(blockIdx.x) * REORDER_THREADS + threadIdx.x;
    if (i >= to.rows)
        return;
    const int source = task.order ? task.order[i] : int(i);
    for (int j = 0; j < to.cols; j++) {
        const T x = j < from.cols && !is_zero(alpha)
                        ? times_factor(alpha, conjugate(from(source, j), task.from.conjugated))
                        : T{};
        to(int(i), j) = is_zero(beta) ? x : x + times_factor(beta, to(int(i), j));
    }
}

} // namespace

template <typename T>
sheaf_status hmatrix_kernels<T>::move_blocks(sheaf_context *ctx, const move_task &task)
{
    const sharing grid(task.largest /
                       8); /* a shelf holds blocks of several levels, and most are of the last */
    return launch(ctx, move_kernel<T>, {task.count * grid.shares, grid.threads}, task, grid);
}

template <typename T>
sheaf_status hmatrix_kernels<T>::reorder(sheaf_context *ctx, const reorder_task &task)
{
    return launch(ctx, reorder_kernel<T>,
                  {divide_up(task.to.rows, REORDER_THREADS), REORDER_THREADS, 0, true}, task);
}

template struct hmatrix_kernels<compiled_type>;
