/* The balanced copy from which eigenvalues and the SVD start. */
#include "cuda/dense/crew.cuh"
#include "cuda/kernels.cuh"

namespace
{

template <typename T, place WHERE>
__global__ __launch_bounds__(CREW_THREADS) void prepare_kernel(const __grid_constant__ prepare_task task,
                                                               const work members, const crew_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    using field = exponents<T>;
    for_each_by_crew<WHERE>(members, plan, [&](int64_t i, bool present, const crew<SMALL> &all, room<T>) {
        const members_at<2> at(i, task.a, task.f);
        const member &m = at.of[0];
        const matrix<T> given = matrix_of<T>(m, present && !m.skipped && (!task.hermitian || is_square(&m)));
        const bool wide = given.rows < given.cols;
        const matrix<T> a = wide ? given.transposed() : given,
                        f = matrix_of<T>(at.of[1]).block(0, 0, a.rows, a.cols);
        const auto element = [&](int row, int col) {
            const bool mirrored = task.hermitian && row < col;
            const T x = conjugate(*(mirrored ? a.address(col, row) : a.address(row, col)),
                                  task.a.conjugated ^ wide ^ mirrored);
            return task.hermitian && row == col ? from_real<T>(real_part(x)) : x;
        };

        unsigned largest = 0;
        all.cover(a, [&](int row, int col) {
            if (!task.hermitian || row >= col)
                largest = max(largest, high_bits(element(row, col)));
        });
        largest = all.largest(largest);
        const bool finite = largest < field::infinite;
        const int power = finite ? field::bias - int(largest >> field::shift) : 0;
        const two_power<T> balanced(power);
        all.share(0, f.rows, [&](int row) {
            constexpr int RUN = 4; /* loads cannot pass the stores, so they are bundled */
#pragma unroll 1
            for (int first = 0; first < f.cols; first += RUN) {
                T values[RUN];
#pragma unroll
                for (int e = 0; e < RUN; e++)
                    values[e] = balanced(element(row, min(first + e, f.cols - 1)));
                write_row(values, f.block(0, first, f.rows, RUN), row, 0, false);
            }
        });
        if (!present || all.rank)
            return;
        task.powers[i] = power;
        if (task.longer) {
            task.longer[i] = f.rows;
            task.shorter[i] = f.cols;
        }
        if (!m.skipped)
            task.info[i] = finite ? 0 : SHEAF_INFO_NOT_FINITE;
    });
}

} // namespace

template <typename T>
sheaf_status spectral<T>::prepare(sheaf_context *ctx, const prepare_task &task)
{
    return launch_crews(ctx, prepare_kernel<T, place::WARP>, prepare_kernel<T, place::ANY>,
                        prepare_kernel<T, place::ANY>, task, task.a, [](int side) {
                            return crew_needs{0, 0, row_threads(side)};
                        });
}

template struct spectral<compiled_type>;
