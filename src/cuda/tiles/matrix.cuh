/* One matrix in global or shared memory, and its ways into and out of a group's registers. */
#pragma once

#include "backend/table.h"
#include "cuda/platform/lanes.cuh"

template <typename T>
struct matrix {
    T *data;
    int rows, cols, row_step, col_step;

    DEVICE T *address(int i, int j) const { return data + (int64_t(i) * row_step + int64_t(j) * col_step); }
    DEVICE T &operator()(int i, int j) const { return *address(i, j); }

    /* At most the given size; the corner must lie within the matrix or on its edge. */
    DEVICE matrix block(int i, int j, int most_rows, int most_cols) const
    {
        return {address(i, j), min(most_rows, rows - i), min(most_cols, cols - j), row_step, col_step};
    }
    DEVICE matrix transposed() const { return {data, cols, rows, col_step, row_step}; }
    DEVICE matrix upside_down() const { return {address(rows - 1, 0), rows, cols, -row_step, col_step}; }
    /* Both indices run backward, which makes an upper triangle a lower one. */
    DEVICE matrix reversed() const { return {address(rows - 1, cols - 1), rows, cols, -row_step, -col_step}; }
    DEVICE bool has_contiguous_columns() const { return abs(row_step) == 1; }
};

/* The length of a vector operand. */
template <typename T>
DEVICE int column_length(const matrix<T> &m)
{
    return m.cols ? m.rows : 0;
}

/* Member i of N views. All their arrays are read before any of them is waited for. */
template <int N>
struct members_at {
    member of[N];

    template <typename... Views>
    DEVICE members_at(int64_t i, const Views &...views)
    {
        const view *const all[] = {&views...};
        const member_entry entries[] = {view_entry(&views, i)...};
#pragma unroll
        for (int k = 0; k < N; k++)
            of[k] = entry_member(all[k], entries[k]);
    }
};

/* A member's matrix, or an empty one unless `wanted`. */
template <typename T>
DEVICE matrix<T> matrix_of(const member &m, bool wanted = true)
{
    T *data = reinterpret_cast<T *>(m.data);
    __builtin_assume(__isGlobal(data));
    return {data, wanted ? m.rows : 0, wanted ? m.cols : 0, m.row_step, m.col_step};
}

template <typename T>
DEVICE T *shared_memory()
{
    extern __shared__ __align__(16) char bytes[];
    return reinterpret_cast<T *>(bytes);
}

/* The elements of one 16-byte access. */
template <typename T>
constexpr int PACK = 16 / sizeof(T);

template <typename T>
struct alignas(16) pack {
    T at[PACK<T>];
};

template <typename T>
struct alignas(sizeof(T) < 8 ? 8 : 16) pair_of {
    T at[2];
};

/* Calls use(i, line[i]) for from <= i < to, which must be constants. `line` is aligned to 16 bytes. */
template <int N, typename T, typename F>
DEVICE void read_line(const T *line, int from, int to, F use)
{
#pragma unroll
    for (int i = 0; i < N; i += PACK<T>)
        if (i + PACK < T >> from && i < to) {
            const pack<T> values = *reinterpret_cast<const pack<T> *>(line + i);
#pragma unroll
            for (int e = 0; e < PACK<T>; e++)
                if (i + e >= from && i + e < to)
                    use(i + e, values.at[e]);
        }
}

/* line[i] = a[i] from the pack that holds the constant `from` on. */
template <int N, typename T>
DEVICE void write_line(T *line, const T (&a)[N], int from)
{
#pragma unroll
    for (int i = 0; i < N; i += PACK<T>)
        if (i + PACK < T >> from) {
            pack<T> values;
#pragma unroll
            for (int e = 0; e < PACK<T>; e++)
                values.at[e] = a[i + e];
            *reinterpret_cast<pack<T> *>(line + i) = values;
        }
}

/* Starts a small matrix without padding on its way into L2. For a whole warp. */
template <typename T>
DEVICE void prefetch_matrix(const matrix<T> &m)
{
    const uintptr_t start = (uintptr_t(m.data) + 15) / 16 * 16,
                    end = uintptr_t(m.data + m.rows * m.cols) / 16 * 16;
    if (!lane_in_group() && start < end && m.address(m.rows - 1, m.cols - 1) + 1 == m.data + m.rows * m.cols)
        prefetch_range(start, unsigned(end - start));
}

/* Calls move(element of the tile, element of m) for all of m or its lower triangle, with the group's lanes
 * along m's contiguous side. Neither side exceeds W. The tile is column-major. */
template <int W, typename T, typename F>
DEVICE void pair_with_tile(T *tile, int pitch, const matrix<T> &m, bool lower, F move)
{
    constexpr int RUN = W < 8 ? W : 8;
    const int lane = lane_in_group<W>();
    const bool down = m.has_contiguous_columns();
    const matrix<T> lines = down ? m : m.transposed();
    unsigned mask = row_mask(lines, lane, 0, lower && down) & (lower && !down ? ~0u << lane : ~0u);
    const int tile_step = down ? pitch : 1;
    T *element = lines.address(lane, 0);
    tile += down ? lane : lane * pitch;
#pragma unroll 1
    for (int done = 0; done < lines.cols; done += RUN) {
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (mask >> k & 1)
                move(tile + k * tile_step, stepped(element, lines.col_step, k));
        mask >>= RUN;
        tile += RUN * tile_step;
        element = stepped(element, lines.col_step, RUN);
    }
}

template <int W, typename T>
DEVICE void start_tile(T *tile, int pitch, const matrix<T> &m, bool lower)
{
    pair_with_tile<W>(tile, pitch, m, lower,
                      [](T *in_tile, const T *element) { start_copy(in_tile, element); });
}

DEVICE void await_tiles()
{
    await_copies();
    __syncwarp();
}

/* The pitch of a tile that is only transposed through: odd, so that rows and columns both spread over the
 * banks. */
template <int W>
constexpr int ODD_PITCH = W + 1;

template <int W, typename T>
DEVICE matrix<T> tile_like(T *tile, const matrix<T> &m)
{
    return {tile, m.rows, m.cols, 1, ODD_PITCH<W>};
}

/* Bit first + j is set for the columns j of m that `row` has, up to the diagonal if `lower`. */
template <typename T>
DEVICE unsigned row_mask(const matrix<T> &m, int row, int first, bool lower)
{
    const int length = unsigned(row) >= unsigned(m.rows) ? 0 : lower ? min(m.cols, row + 1) : m.cols;
    return bit_range(first, length);
}

/* a[first + j] = m(row, j). The rest of `a` is zero. PITCH is m.col_step, where that is a constant. */
template <int PITCH = 0, int N, typename T>
DEVICE void read_row(T (&a)[N], const matrix<T> &m, int row, int first, bool lower)
{
    const unsigned mask = row_mask(m, row, first, lower);
    const T *start = m.address(row, -first);
#pragma unroll
    for (int k = 0; k < N; k++)
        a[k] = mask >> k & 1 ? *(PITCH ? start + PITCH * k : stepped(start, m.col_step, k)) : T{};
}

template <int PITCH = 0, int N, typename T>
DEVICE void write_row(const T (&a)[N], const matrix<T> &m, int row, int first, bool lower)
{
    const unsigned mask = row_mask(m, row, first, lower);
    T *start = m.address(row, -first);
#pragma unroll
    for (int k = 0; k < N; k++)
        if (mask >> k & 1)
            *(PITCH ? start + PITCH * k : stepped(start, m.col_step, k)) = a[k];
}

/* Gives lane i row i of m. If rows are contiguous, pass a tile of N·ODD_PITCH<W> to transpose through; that
 * choice must be the whole warp's. */
template <int W, int N, typename T>
DEVICE void load_rows(T (&a)[N], const matrix<T> &m, int first, bool lower, T *tile)
{
    if (!tile)
        return read_row(a, m, lane_in_group<W>(), first, lower);
    __syncwarp();
    start_tile<W>(tile, ODD_PITCH<W>, m, lower);
    await_tiles();
    read_row<ODD_PITCH<W>>(a, tile_like<W>(tile, m), lane_in_group<W>(), first, lower);
    __syncwarp();
}

/* The reverse, where each lane names the row that it holds. */
template <int W, int N, typename T>
DEVICE void store_rows(const T (&a)[N], const matrix<T> &m, int row, int first, bool lower, T *tile)
{
    if (!tile)
        return write_row(a, m, row, first, lower);
    __syncwarp();
    write_row<ODD_PITCH<W>>(a, tile_like<W>(tile, m), row, first, lower);
    __syncwarp();
    pair_with_tile<W>(tile, ODD_PITCH<W>, m, lower,
                      [](const T *in_tile, T *element) { *element = *in_tile; });
    __syncwarp();
}

/* Calls visit(i, j) for every element of m, shared among `threads`. For the paths that are rare or short. */
template <typename T, typename F>
DEVICE void for_each_element(const matrix<T> &m, int64_t thread, int64_t threads, F visit)
{
    const bool down = m.has_contiguous_columns();
    const int length = down ? m.rows : m.cols;
#pragma unroll 1
    for (int64_t e = thread; e < int64_t(m.rows) * m.cols; e += threads) {
        const int line = int(e / length), place = int(e - int64_t(line) * length);
        visit(down ? place : line, down ? line : place);
    }
}

template <typename T>
__device__ __noinline__ void fill_with_nan(matrix<T> m, int64_t thread, int64_t threads)
{
    for_each_element(m, thread, threads, [&](int i, int j) { m(i, j) = not_a_number<T>(); });
}
