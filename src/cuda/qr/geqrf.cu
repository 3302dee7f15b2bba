/* Householder QR of a matrix or a panel in a group's registers: see tiles/dealt.cuh. Every thread makes the
 * reflector for itself, and applies it unscaled. The bits depend on P alone, which in a ragged batch follows
 * from a member's class.
 *
 * Nothing is scaled here. A matrix that would need it, or is too tall for the registers, is factored where it
 * lies. */
#include "backend/shapes.h"
#include "cuda/qr/dealt_reflector.cuh"
#include "cuda/qr/householder.cuh"
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/dealt.cuh"

namespace
{

/* The first that fits is taken. Few lanes with many entries each spend least on the reflector and the sums.
 */
constexpr layout LAYOUTS[] = {
    {2, 1, 2, 4},    {4, 1, 1, 4},   {4, 1, 2, 8},   {4, 1, 4, 4},   {4, 2, 4, 8},    {4, 2, 8, 4},
    {4, 4, 6, 6},    {4, 4, 8, 4},   {4, 4, 8, 8},   {4, 2, 16, 4},  {4, 4, 16, 4},   {4, 8, 12, 6},
    {4, 8, 16, 4},   {4, 16, 16, 4}, {4, 32, 4, 4},  {8, 2, 16, 4},  {8, 4, 16, 4},   {8, 4, 10, 6},
    {8, 8, 16, 4},   {8, 16, 16, 4}, {8, 16, 12, 6}, {8, 32, 16, 4}, {16, 2, 16, 4},  {16, 8, 16, 4},
    {16, 16, 16, 4}, {32, 2, 16, 4}, {32, 8, 16, 4}, {64, 4, 16, 4}, {128, 2, 16, 4}, {256, 1, 16, 4}};
/* A thread holds half as many of double complex. */
constexpr layout HALVED_LAYOUTS[] = {
    {4, 1, 1, 4},  {4, 2, 2, 4},  {4, 1, 4, 4},   {4, 4, 4, 4},  {4, 2, 8, 4},   {4, 4, 8, 4},
    {4, 8, 6, 3},  {4, 8, 8, 4},  {8, 2, 8, 4},   {8, 4, 8, 4},  {8, 8, 8, 4},   {8, 16, 6, 3},
    {8, 16, 8, 4}, {16, 2, 8, 4}, {16, 4, 8, 4},  {16, 8, 8, 4}, {16, 16, 8, 4}, {32, 2, 8, 4},
    {32, 8, 8, 4}, {64, 4, 8, 4}, {128, 2, 8, 4}, {256, 1, 8, 4}};

template <typename T>
constexpr const auto &layouts()
{
    if constexpr (sizeof(T) == 16)
        return HALVED_LAYOUTS;
    else
        return LAYOUTS;
}

template <typename T>
struct qr_operands {
    matrix<T> a, tau;

    DEVICE qr_operands(const geqrf_task &task, int64_t i, bool present = true)
    {
        const members_at<2> at(i, task.a, task.tau);
        tau = matrix_of<T>(at.of[1]);
        a = matrix_of<T>(at.of[0],
                         present && !at.of[0].skipped && column_length(tau) >= side_of(&at.of[0], SHORTER));
    }
    DEVICE int steps() const { return min(a.rows, a.cols); }
};

template <typename T, layout L>
struct dealt_qr : dealt<T, L> {
    using group = dealt<T, L>;
    using group::at, group::C, group::P, group::p, group::Q, group::q, group::R;
    using real = real_of<T>;

    T *memory;
    int needs_scaling = false;

    DEVICE void check_range()
    {
        using field = exponents<T>;
        constexpr unsigned LEAST = unsigned(field::bias - (field::wide ? 400 : 45)) << field::shift,
                           MOST = unsigned(field::bias + (field::wide ? 400 : 54)) << field::shift;
#pragma unroll
        for (int c = 0; c < C; c++) {
            unsigned largest = 0;
#pragma unroll
            for (const T &x : at[c])
                largest = max(largest, high_bits(x));
            largest = group_max<(P < WARP_SIZE ? P : WARP_SIZE)>(largest);
            needs_scaling |= largest > MOST || (largest && largest < LEAST);
        }
    }

    /* Step k, in block c of Q columns, whose diagonal lies in the registers from `top` to `bottom`. */
    DEVICE unscaled_reflector<T> take_step(int k, int c, int top, int bottom)
    {
        T v[R];
        this->share_column(v, memory, c, k, top);
        const T head = v[top];
        real squares[2] = {};
#pragma unroll
        for (int r = R - 1; r >= top; r--) {
            v[r] = r > bottom || r * P + p() > k ? v[r] : T{};
            squares[r % 2] = add_square(squares[r % 2], v[r]);
        }
        const auto [alpha, tail] = join_column(k, head, squares[0] + squares[1]);
        const real sum = add_square(tail, alpha);
        const bool is_reduced =
            (tail == 0) & (!traits<T>::is_complex || is_zero(alpha - from_real<T>(real_part(alpha))));
        const auto h = unscaled_reflector<T>::of(alpha, sum, is_reduced);
#pragma unroll
        for (int r = top; r <= bottom; r++)
            v[r] = r * P + p() == k ? h.lead : v[r];
        const int first = c + (Q == 1);
        T sums[C] = {};
#pragma unroll
        for (int r = R - 1; r >= top; r--)
#pragma unroll
            for (int j = first; j < C; j++)
                sums[j] = add_product(sums[j], conjugate(v[r]), at[j][r]);
        group::sum_down(sums, first, memory, 1);
#pragma unroll
        for (int j = first; j < C; j++) {
            const T factor = (j > c || q() > k % Q ? -h.gain : T{}) * sums[j];
#pragma unroll
            for (int r = top; r < R; r++)
                at[j][r] = add_product(at[j][r], v[r], factor);
        }
        if (sum < ::squares<real>::least) { /* lost, unless they were all zero */
            needs_scaling |= !is_zero(alpha);
#pragma unroll
            for (int r = top; r < R; r++)
                needs_scaling |= !is_zero(v[r]);
        }
        return h;
    }

    struct column_parts {
        T alpha;
        real tail;
    };

    /* From each thread's squares below row k, and its first entry that may be in that row. */
    DEVICE column_parts join_column(int k, T head, real squares) const
    {
        if constexpr (P > WARP_SIZE) {
            T sums[] = {from_real<T>(squares), p() == k ? head : T{}};
            group::sum_down(sums, 0, memory, 0);
            return {sums[1], real_part(sums[0])};
        } else
            return {Q > 1 ? group::line(memory, k, k % P)[k / P] : shuffle<P>(head, k % P),
                    lane_sum(squares, P)};
    }

    /* The steps of all groups in the warp. Those past a group's own change nothing. */
    DEVICE void factor(const matrix<T> &tau, int own_steps)
    {
        const int steps = group::longest(own_steps);
#pragma unroll
        for (int c = 0; c < C; c++) {
            const int top = c * Q / P, bottom = min(R - 1, (c * Q + Q - 1) / P), j = c * Q + q();
            if (top >= R || c * Q >= steps)
                break;
            T lead = {};
            real norm = 0;
#pragma unroll 1
            for (int k = c * Q; k < (Q == 1 ? c + 1 : min(steps, c * Q + Q)); k++)
                if (const auto h = take_step(k, c, top, bottom); k == j) {
                    lead = h.lead;
                    norm = h.norm;
                }
            /* A branch here would leave the lanes apart in the next steps. */
            const bool is_made = j < own_steps, is_idle = is_zero(lead);
            const T inverse = computed_now(reciprocal(lead)),
                    own_tau = computed_now(lead * reciprocal(norm) + T{});
            const T scale = !is_made ? from_real<T>(1) : is_idle ? T{} : inverse;
            if (is_made && !p())
                tau(j, 0) = is_idle ? T{} : own_tau;
#pragma unroll
            for (int r = top; r < R; r++) {
                const int i = r * P + p();
                const T scaled = at[c][r] * scale;
                at[c][r] = r > bottom || i > j ? scaled : i == j && is_made ? from_real<T>(-norm) : at[c][r];
            }
        }
    }
};

template <typename T, layout L>
DEVICE void factor_members(const geqrf_task &task, const work &members)
{
    using group = dealt<T, L>;
    group::for_each(members, [&](int64_t i, bool present) {
        const qr_operands<T> o(task, i, present);
        if (!group::longest(o.steps()))
            return;
        dealt_qr<T, L> qr;
        qr.load(o.a);
        __syncwarp(); /* so that all loads are under way before the first is used */
        qr.memory = group::memory(group::MEMORY);
        qr.check_range();
        qr.factor(o.tau, o.steps());
        const bool is_hard = group::any(qr.needs_scaling);
        /* Adding zero drops the sign of a zero, which depends on how far the matrix was padded. */
        qr.pair_with(o.a.block(0, 0, is_hard ? 0 : o.a.rows, o.a.cols), [](T x, T *element, bool exists) {
            if (exists)
                *element = x + T{};
        });
        if constexpr (group::IN_WARP) {
            __syncwarp();
            for (unsigned left = warp_ballot(is_hard && !lane_in_group<group::THREADS>()); left;
                 left &= left - 1) {
                const qr_operands<T> hard(task, shuffle(i, __ffs(left) - 1));
                factor_anywhere<T>({hard.a, hard.tau}, whole_warp());
            }
        } else if (is_hard && blockIdx.x % L.blocks == 0) {
            const qr_operands<T> hard(task, i);
            factor_anywhere<T>({hard.a, hard.tau}, whole_block());
        }
    });
}

template <typename T, layout L>
__global__ __launch_bounds__(
    dealt<T, L>::BLOCK_THREADS,
    dealt<T, L>::blocks(DEALT_SPARE_REGISTERS<T>)) void geqrf_kernel(const __grid_constant__ geqrf_task task,
                                                                     const work members)
{
    factor_members<T, L>(task, members);
}

/* A whole panel that is too tall for one block. Larger clusters are not portable. */
constexpr int QR_CLUSTER_BLOCKS = 8;
template <typename T, int BLOCKS>
constexpr layout CLUSTERED = {BLOCKS *WARP_SIZE, 8, QR_PANEL_ELEMENTS<T> / (SHEAF_QR_BLOCK * WARP_SIZE), 4,
                              BLOCKS};

template <typename T, int BLOCKS>
__global__ CLUSTER_OF(BLOCKS)
    __launch_bounds__(8 * WARP_SIZE, sizeof(T) == 4 ? 2 : 1) void geqrf_cluster_kernel(
        const __grid_constant__ geqrf_task task, const work members)
{
    factor_members<T, CLUSTERED<T, BLOCKS>>(task, members);
}

template <typename T>
sheaf_status factor_in_clusters(sheaf_context *ctx, const geqrf_task &task, const work &members)
{
    return with_class<2, 4, QR_CLUSTER_BLOCKS>(
        int(divide_up(task.a.rows, CLUSTERED<T, 1>.rows())), [&](auto blocks) {
            using group = dealt<T, CLUSTERED<T, blocks.value>>;
            return launch(ctx, geqrf_cluster_kernel<T, blocks.value>,
                          group::shape(ctx, members, group::MEMORY), task, members);
        });
}

template <typename T>
__global__ __launch_bounds__(1024) void geqrf_tall_kernel(const __grid_constant__ geqrf_task task,
                                                          const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const qr_operands<T> o(task, i);
        householder<T>{o.a, o.tau}.factor(whole_block());
    });
}

template <typename T>
sheaf_status factor_class(sheaf_context *ctx, const geqrf_task &task, const work &members, int rows, int cols)
{
    const auto fits = [&](layout l) {
        return rows <= l.rows() && cols <= l.cols() && (l.P >= 4 || !view_is_ragged(&task.a));
    };
    return with_layout<layouts<T>()>(fits, [&](auto place) {
        constexpr layout L = layouts<T>()[place.value];
        if (!fits(L) && !view_is_ragged(&task.a) && rows <= qr_kernels<T>::clustered_rows(gpu_of(ctx)))
            return factor_in_clusters<T>(ctx, task, members);
        if (!fits(L))
            return launch(ctx, geqrf_tall_kernel<T>,
                          shape_for(ctx, members, members.count, WARP_SIZE * min32(32, max32(4, cols)), 0),
                          task, members);
        return launch(ctx, geqrf_kernel<T, L>, dealt<T, L>::shape(ctx, members, dealt<T, L>::MEMORY), task,
                      members);
    });
}

} // namespace

template <typename T>
int qr_kernels<T>::clustered_rows(const gpu &device)
{
    return has_clusters(device) ? CLUSTERED<T, QR_CLUSTER_BLOCKS>.rows() : 0;
}

template <typename T>
sheaf_status qr_kernels<T>::geqrf(sheaf_context *ctx, const geqrf_task &task)
{
    const view &a = task.a;
    if (!a.rows || !a.cols)
        return SHEAF_OK;
    return for_each_class(ctx, a, unsorted_factor_side(a), FACTOR_CLASSES,
                          [&](const work &members, int side) {
                              return factor_class<T>(ctx, task, members, view_is_ragged(&a) ? side : a.rows,
                                                     min32(side, a.cols));
                          });
}

template struct qr_kernels<compiled_type>;
