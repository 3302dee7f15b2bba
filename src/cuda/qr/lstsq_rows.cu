/* Least squares for the usual problem: full column rank, ordinary scale, and an R that fits shared memory.
 * The rows of [A B] pass through a group's registers (tiles/dealt.cuh), and are reflected into R and Qᴴ·B, as
 * in LAPACK's tpqrt. So A is read once, and never written.
 *
 * The same registers then take the transpose of [Qᴴ·B I], and substitution makes it that of [X R⁻¹]. The
 * inverse proves that pivoting would have kept every column. Any other member, or a weighted one, is left. */
#include "cuda/qr/dealt_reflector.cuh"
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq.cuh"
#include "cuda/tiles/dealt.cuh"
#include "cuda/tiles/squares.cuh"

namespace
{

/* Those with 32 rows all give the same bits. The others serve members of over 128 rows or columns, which
 * floats solve in double precision by default. A thread holds half as many of double complex. */
/* clang-format off */
#define LOW_LAYOUTS {4, 1, 8, 4}, {4, 2, 8, 4}, {4, 4, 8, 4},  {4, 4, 8, 5}, {4, 4, 8, 8}, \
                    {4, 8, 8, 6}, {4, 8, 8, 8}, {4, 16, 8, 6}, {4, 16, 8, 8}
/* clang-format on */
constexpr layout SINGLE_LAYOUTS[] = {LOW_LAYOUTS};
constexpr layout LAYOUTS[] = {LOW_LAYOUTS,    {4, 8, 12, 6}, {4, 16, 16, 4}, {4, 16, 10, 7}, {4, 32, 16, 4},
                              {8, 32, 12, 7}, {32, 2, 8, 4}, {32, 8, 8, 4},  {16, 16, 16, 4}};
constexpr layout HALVED_LAYOUTS[] = {{4, 1, 8, 4},  {4, 2, 8, 4},  {4, 4, 8, 4},
                                     {4, 8, 8, 4},  {4, 16, 8, 4}, {4, 32, 8, 4},
                                     {32, 2, 8, 4}, {32, 8, 8, 4}, {16, 16, 8, 4}};

template <typename T>
constexpr const auto &layouts()
{
    if constexpr (sizeof(T) == 16)
        return HALVED_LAYOUTS;
    else if constexpr (exponents<T>::wide)
        return LAYOUTS;
    else
        return SINGLE_LAYOUTS;
}

/* sum + x·y for a real y. */
template <typename T>
DEVICE T add_multiple(T sum, T x, real_of<T> y)
{
    if constexpr (traits<T>::is_complex)
        return {fma(x.re, y, sum.re), fma(x.im, y, sum.im)};
    else
        return fma(x, y, sum);
}

/* The top of the reduced [A B] lies by rows, each from its diagonal on. */
__host__ DEVICE int top_before(int row, int width)
{
    return row * width - row * (row + 1) / 2;
}

/* With the top go R's diagonal, twice: steps read one copy while they write the other. */
template <typename T, layout L>
__host__ DEVICE int fit_memory(int n, int width)
{
    const int elements = dealt<T, L>::MEMORY + top_before(n, width) + n + 2 * L.cols();
    return ((elements + PACK<T> - 1) / PACK<T> | 1) * PACK<T>;
}

template <typename T, layout L>
struct row_fit : dealt<T, L> {
    using group = dealt<T, L>;
    using group::at, group::C, group::P, group::p, group::Q, group::q, group::R;
    using real = real_of<T>;
    /* A step with fewer squares is left out. That is nothing beside a column whose own are at least LEAST. */
    static constexpr real NEGLIGIBLE = exponents<T>::wide ? 0x1p-1000 : 0x1p-120,
                          LEAST = exponents<T>::wide ? 0x1p-880 : 0x1p-72;

    int n, width;
    T *memory, *diagonals, *top;
    real rests[C] = {};   /* the squares that each column of B leaves; in the end, all of each column */
    unsigned nonzero = 0; /* a bit for each column that has an entry */

    DEVICE row_fit(int cols, int sides, T *start)
        : n(cols), width(cols + sides), memory(start), diagonals(start + group::MEMORY),
          top(diagonals + 2 * L.cols())
    {
#pragma unroll 2
        for (int e = threadIdx.x % group::THREADS; e < 2 * L.cols() + top_before(n, width) + n;
             e += group::THREADS)
            diagonals[e] = T{};
    }

    DEVICE T *top_row(int k) const
    {
        return top + top_before(k, width);
    }

    template <typename Stored>
    DEVICE void load_rows(const matrix<Stored> &a, const matrix<Stored> &b, int first)
    {
#pragma unroll
        for (int c = 0; c < C; c++) {
            const int j = c * Q + q(), step = j < n ? a.row_step : b.row_step,
                      rows = j < width ? a.rows - first - p() : 0;
            const Stored *column = j < n ? a.address(first + p(), j) : b.address(first + p(), j - n);
            __builtin_assume(__isGlobal(column));
#pragma unroll
            for (int r = 0; r < R; r++)
                at[c][r] = converted<T>(r * P < rows ? *stepped(column, step, r * P) : Stored{});
#pragma unroll 1
            for (int r = L.rows(); r < min(2 * L.rows(), rows); r += P)
                prefetch(column + int64_t(r) * step);
        }
    }

    /* The step for R's diagonal entry k, and column k of the rows. */
    DEVICE void reflect(int k, int c, int turn, bool wanted)
    {
        T v[R], sums[C] = {}, heads[C], *const row = top_row(min(k, n));
        this->share_column(v, memory, c, k, 0);
        const real alpha = real_part(diagonals[turn * L.cols() + k]);
        real squares[2] = {};
#pragma unroll
        for (int r = 0; r < R; r++)
            squares[r % 2] = add_square(squares[r % 2], v[r]);
        const real sum = fma(alpha, alpha, lane_sum(squares[0] + squares[1], P));
        const int first = c + (Q == 1);
        const auto is_open = [&](int j) { return (j > c || q() > k % Q) && j * Q + q() < width && wanted; };
#pragma unroll
        for (int j = first; j < C; j++) {
            heads[j] = is_open(j) ? row[j * Q + q()] : T{};
#pragma unroll
            for (int r = 0; r < R; r++)
                sums[j] = add_product(sums[j], conjugate(v[r]), at[j][r]);
        }
        group::sum_down(sums, first, memory, 0);
        __syncwarp();

        const auto h = unscaled_reflector<real>::of(alpha, sum, sum < NEGLIGIBLE || !wanted);
        if (threadIdx.x % group::THREADS == 0)
            diagonals[!turn * L.cols() + k] = from_real<T>(-h.norm);
#pragma unroll
        for (int j = first; j < C; j++) {
            const T factor = add_multiple(sums[j], heads[j], h.lead) * -h.gain,
                    head = computed_now(add_multiple(heads[j], factor, h.lead));
            if (!p() && is_open(j))
                row[j * Q + q()] = head;
#pragma unroll
            for (int r = 0; r < R; r++)
                at[j][r] = add_product(at[j][r], v[r], factor);
        }
    }

    /* Reflects the rows into the top, in the steps of all groups of the warp. */
    DEVICE void take_in_rows(int own_steps, int steps, int turn)
    {
#pragma unroll
        for (int c = 0; c < C; c++)
#pragma unroll
            for (const T &x : at[c])
                nonzero |= unsigned(!is_zero(x)) << c;
        group::sync();
#pragma unroll
        for (int c = 0; c < C; c++) {
#pragma unroll 1
            for (int k = c * Q; k < min(steps, c * Q + Q); k++)
                reflect(k, c, turn, k < own_steps);
            if (c * Q + Q > n)
#pragma unroll
                for (const T &x : at[c])
                    rests[c] = add_square(rests[c], x);
        }
    }

    /* Stores the residuals, inverts R's diagonal, and returns whether the columns' scales were safe. */
    template <typename Stored>
    DEVICE bool measure(const matrix<Stored> &residuals, int turn)
    {
        bool safe = true;
        group::sync();
#pragma unroll
        for (int c = 0; c < C; c++) {
            const int j = c * Q + q();
            const real diagonal = real_part(diagonals[turn * L.cols() + j]), rest = lane_sum(rests[c], P);
            real sum = 0;
#pragma unroll 2
            for (int i = p(); i < (j < width ? min(j, n) : 0); i += P)
                sum = add_square(sum, top_row(i)[j]);
            rests[c] = lane_sum(sum, P) + (j < n ? diagonal * diagonal : rest);
            safe &= (rests[c] >= LEAST && rests[c] <= squares<real>::most) || (j >= n && !(nonzero >> c & 1));
            if (!p() && j < n)
                top_row(j)[j] = from_real<T>(reciprocal(diagonal));
            if (!p() && j >= n && j < width && j - n < column_length(residuals))
                residuals(j - n, 0) = Stored(sqrt(rest));
        }
        return safe;
    }

    /* Solves for the rows of the transposed [Qᴴ·B I] from `first` on, which are zero from column `steps` on.
     */
    DEVICE void substitute(int first, int steps)
    {
        const T *rows[C];
#pragma unroll
        for (int c = 0; c < C; c++) {
            const int j = c * Q + q();
            rows[c] = top_row(min(j, n));
#pragma unroll
            for (int r = 0; r < R; r++) {
                const int i = first + r * P + p();
                at[c][r] = j >= n ? T{} : n + i < width ? rows[c][n + i] : from_real<T>(n + i - width == j);
            }
        }
        group::sync();
#pragma unroll
        for (int c = C - 1; c >= 0; c--) {
#pragma unroll 1
            for (int k = min(steps, c * Q + Q) - 1; k >= c * Q; k--) {
                T v[R];
                this->share_column(v, memory, c, k, 0);
                const real inverse = k < n ? real_part(top_row(k)[k]) : 0;
#pragma unroll
                for (int j = 0; j < c + (Q > 1); j++) {
                    const T factor = k < n && (j < c || q() < k % Q) ? rows[j][k] * -inverse : T{};
#pragma unroll
                    for (int r = 0; r < R; r++)
                        at[j][r] = add_product(at[j][r], v[r], factor);
                }
            }
        }
    }

    /* Stores this part of X, and adds the squares in each row of R⁻¹. Returns whether X is finite. */
    template <typename Stored>
    DEVICE bool store(const matrix<Stored> &x, int first, real (&inverse_squares)[C]) const
    {
        bool finite = true;
#pragma unroll
        for (int c = 0; c < C; c++) {
            const int j = c * Q + q();
            const real inverse = j < n ? real_part(top_row(j)[j]) : 0;
#pragma unroll
            for (int r = 0; r < R; r++) {
                const int i = first + r * P + p();
                const T value = at[c][r] * inverse + T{}; /* a zero's sign would depend on the padding */
                if (n + i >= width)
                    inverse_squares[c] = add_square(inverse_squares[c], value);
                else if (j < n)
                    finite &= is_finite(x(j, i) = converted<Stored>(value));
            }
        }
        return finite;
    }

    /* The sum of one number for each column, in an order that does not depend on the layout. */
    DEVICE double sum_across(const real (&numbers)[C], int turn) const
    {
        real *listed = reinterpret_cast<real *>(diagonals + turn * L.cols()), sum = 0;
        group::sync();
#pragma unroll
        for (int c = 0; c < C; c++)
            if (!p())
                listed[c * Q + q()] = numbers[c];
        group::sync();
#pragma unroll 2
        for (int j = p() % 4; j < n; j += 4)
            sum += listed[j];
        return lane_sum(sum, 4);
    }
};

template <typename T>
DEVICE bool has_uneven_rows(const matrix<T> &a, int bits, int lanes)
{
    row_sizes<T> sizes(a, threadIdx.x % lanes, lanes);
    return sizes.join(lanes).are_uneven(bits);
}

/* A member's results are stored as its operands are, which for `widened` tasks is in single precision. */
template <typename T, layout L>
DEVICE void fit_member(const lstsq_task &task, int64_t i, bool present, int most_width, T *memory)
{
    using group = dealt<T, L>;
    using real = real_of<T>;
    const bool is_widened = exponents<T>::wide && real_type(task.a.type) == SHEAF_F32;
    const auto with_operands = [&](auto act) {
        if constexpr (exponents<T>::wide)
            if (is_widened)
                return act(lstsq_operands<narrowed<T>>(task, i));
        return act(lstsq_operands<T>(task, i));
    };
    const lstsq_operands<T> shapes(task, i);
    const int m = shapes.a.rows, n = shapes.a.cols;
    const bool tried = present && shapes.wanted && n && shapes.b.cols && m >= n && m == shapes.b.rows &&
                       shapes.b.cols <= most_width - n;
    row_fit<T, L> fit(tried ? n : 0, tried ? shapes.b.cols : 0, memory);
    const int steps = group::longest(fit.n), height = group::longest(tried ? m : 0);

    int turn = 0;
#pragma unroll 1
    for (int first = 0; first < height; first += L.rows(), turn = !turn) {
        with_operands([&](const auto &o) { fit.load_rows(o.a, o.b, first); });
        fit.take_in_rows(first < m ? fit.n : 0, steps, turn);
    }
    bool stands = with_operands([&](const auto &o) { return fit.measure(o.residuals, turn); });
    real inverse_squares[L.C] = {}, unit_squares[L.C];
#pragma unroll 1
    for (int first = 0; first < group::longest(fit.width); first += L.rows()) {
        const int sides = fit.width - fit.n;
        group::sync();
        fit.substitute(first, group::longest(first < sides ? fit.n : min(fit.n, first + L.rows() - sides)));
        stands &= with_operands([&](const auto &o) { return fit.store(o.x, first, inverse_squares); });
    }
#pragma unroll
    for (int c = 0; c < L.C; c++) {
        inverse_squares[c] = lane_sum(inverse_squares[c], L.P);
        unit_squares[c] = inverse_squares[c] * fit.rests[c];
    }
    const double size = fit.sum_across(fit.rests, 0), inverse_size = fit.sum_across(inverse_squares, 1);
    stands &= proves_full_rank(shapes, size, inverse_size, is_widened ? DEFAULT_RCOND : task.rcond);
    if (is_widened) {
        const double rcond = unit_rcond_to_prove(m, n);
        stands &= fit.sum_across(unit_squares, 0) * rcond * rcond < 0.25;
    }
    const int bits = is_widened ? WIDENED_BITS : weighted_bits(!exponents<T>::wide);
    const bool is_doubted = tried && is_steep(size, inverse_size, bits);
    if (any_lane(is_doubted))
        stands &= !with_operands([&](const auto &o) {
            return has_uneven_rows(o.a.block(0, 0, is_doubted ? m : 0, n), bits,
                                   min(group::THREADS, WARP_SIZE));
        });
    stands = !group::any(!stands) && tried;
    if (present && shapes.wanted && threadIdx.x % group::THREADS == 0) {
        task.ranks[i] = stands ? n : is_widened ? 0 : UNSOLVED;
        task.info[i] = 0;
    }
}

template <typename T, layout L>
__global__
__launch_bounds__(dealt<T, L>::BLOCK_THREADS,
                  dealt<T, L>::blocks(DEALT_SPARE_REGISTERS<T> +
                                      24)) void lstsq_rows_kernel(const __grid_constant__ lstsq_task task,
                                                                  const work members, const int most_width,
                                                                  const int elements)
{
    dealt<T, L>::for_each(members, [&](int64_t i, bool present) {
        fit_member<T, L>(task, i, present, most_width, dealt<T, L>::memory(elements));
    });
}

/* A member's rows go into its top in at most so many parts, whose rounding errors add up. */
constexpr int MOST_PARTS = 128;
/* A batch with fewer members than these for each multiprocessor waits for its steps. */
constexpr int SHORT_FITS = 2;
/* One group takes a single member in so many parts, and so many more steps, in the driver's time. */
constexpr int FIT_PARTS = 16, FIT_STEPS = 400;
/* In a ragged batch, so many columns of [A B] fit the shared memory of any card. */
constexpr int RAGGED_WIDTH = 96;

/* Calls action(place of the layout, width, elements), for members of up to this side. */
template <typename T, typename F>
sheaf_status with_fit_layout(const sheaf_context *ctx, const lstsq_task &task, int side, F action)
{
    const int rows = min32(side, task.a.rows), n = min32(side, task.a.cols);
    const bool is_ragged = view_is_ragged(&task.a) || view_is_ragged(&task.b);
    const int width = int(min64(int64_t(n) + task.b.cols, is_ragged ? RAGGED_WIDTH : 1024));
    /* Taller parts take fewer steps, which is what a short batch waits for. */
    const bool is_short = task.a.count < SHORT_FITS * gpu_of(ctx).multiprocessors && width <= 64;
    const int wanted = is_short ? 128 : sizeof(T) < 16 && width > 32 ? 40 : 0;
    const int height = rows <= SAME_BITS_SIDE ? 0 : max32(wanted, int(divide_up(rows, MOST_PARTS)));
    const auto fits = [&](layout l) { return width <= l.cols() && height <= l.rows(); };
    return with_layout<layouts<T>()>(fits, [&](auto place) {
        constexpr layout L = layouts<T>()[place.value];
        return fits(L) ? action(place, width, fit_memory<T, L>(min32(n, width), width)) : SHEAF_OK;
    });
}

} // namespace

template <typename T>
bool qr_kernels<T>::suits_rows(const sheaf_context *ctx, const lstsq_task &task)
{
    const view &a = task.a, &b = task.b;
    if (task.choice != ALL_FITS || task.a_sizes || view_is_ragged(&a) || view_is_ragged(&b) || a.selective ||
        !a.cols || !b.cols || a.cols > a.rows || a.rows != b.rows)
        return false;
    bool suits = false;
    (void)with_fit_layout<T>(ctx, task, INT32_MAX, [&](auto place, int, int elements) {
        constexpr layout L = layouts<T>()[place.value];
        const int64_t repaid = FIT_PARTS + FIT_STEPS / a.cols + a.count;
        suits = dealt<T, L>::shape(ctx, all_members(a), elements).shared_bytes <=
                    size_t(gpu_of(ctx).shared_limit) &&
                divide_up(a.rows, L.rows()) <= repaid;
        return SHEAF_OK;
    });
    return suits;
}

template <typename T>
sheaf_status qr_kernels<T>::lstsq_rows(sheaf_context *ctx, const lstsq_task &task, const work &members,
                                       int side)
{
    return with_fit_layout<T>(ctx, task, side, [&](auto place, int width, int elements) {
        constexpr layout L = layouts<T>()[place.value];
        return launch(ctx, lstsq_rows_kernel<T, L>, dealt<T, L>::shape(ctx, members, elements), task, members,
                      width, elements);
    });
}

template struct qr_kernels<compiled_type>;
