/* The CUDA back end's tuning constants, each with its reason. They are set for an H100. */
#pragma once

#include "cuda/tiles/scalar.cuh"

/* Kernels loop over what a grid of this many blocks does not cover. */
constexpr int64_t MOST_BLOCKS = 1 << 24;
/* sm_86 and sm_89 have 99 kB a block, the least of any supported card. */
constexpr int LEAST_SHARED_KB = 99;

/* Up to this side a lane holds a whole row, and a warp one or more matrices. */
constexpr int SMALL_SIDE = WARP_SIZE;
/* The smallest matrices end so soon that smaller blocks could not be started fast enough. For the others, a
 * small block frees its registers as soon as its own matrices are done. */
template <int N>
constexpr int SMALL_THREADS = N <= 16 ? 128 : 64;
/* The registers that a thread needs beside its row. With fewer it spills. */
constexpr int SPARE_REGISTERS = 48;
/* Up to this many right-hand sides, lanes share a column; above, each has its own. */
constexpr int FEW_COLUMNS = 4;

/* The blocked LU has a thread per row, and 512 threads leave each the 128 registers that a panel's row needs.
 */
constexpr int LU_LIMIT = 512;
/* A matrix in shared memory is cheap to update, so a narrow panel wins by its cheaper elimination. */
constexpr int RESIDENT_PANEL = 16;
/* Above this side too few such matrices fit a multiprocessor to hide each other's pivot searches. */
constexpr int RESIDENT_LU_SIDE = 96;
/* From this much shared memory on, so few blocks fit that each needs twice the warps for its loads and
 * updates. */
constexpr size_t CROWDED_BYTES = 64 << 10;
/* Right-hand sides beside a resident matrix: wider strips leave room for too few blocks. */
constexpr int WIDEST_STRIP = 64;
/* A matrix in global memory needs the widest panel that the registers hold, to read L less often. */
template <typename T>
constexpr int WIDE_PANEL = sizeof(T) == 16 ? 16 : 32;
/* The leaf of the recursive LU: it is rewritten once per column, so it must be narrow. */
constexpr int TALL_PANEL = 16;

/* Above these, one block per matrix loses to a driver that puts most of the work in gemm. */
constexpr int CHOLESKY_LIMIT = 512, TRIANGULAR_LIMIT = 256;
/* An A that a batch shares is factored once above this order, if that saves this many times n³: a dozen
 * launches. */
constexpr int SHARED_ORDER = 32;
constexpr float SHARED_WORK = 1 << 28;
/* More warps only wait for the diagonal block; two blocks of six fill a multiprocessor's registers. */
constexpr int CHOLESKY_ROWS_PER_WARP = 64, CHOLESKY_WARPS = 6;

/* A batch of one size goes to cuBLAS above this side. Up to it, both run at the speed of memory. */
constexpr int OWN_GEMM_SIDE = 128;
/* A warp finds up to this many small products at once, while that leaves a multiprocessor this many warps. */
constexpr int GEMM_RUN = 4, GEMM_RUN_WARPS = 16;
/* Below this many steps of k, a wide tile spends more on its start and end than it saves. */
constexpr int WIDE_TILE_DEPTH = 192;
/* A member of a ragged batch is worth its own cuBLAS call from here on: it then fills the card for some 10
 * µs. */
constexpr int64_t VENDOR_VOLUME = int64_t(1) << 28;

/* Up to this side one warp takes a whole gemv. Above it, a lone warp would make a long tail. */
constexpr int GEMV_WARP_SIDE = 64;
/* From this many rounds on, a tile of gemv is so much work that warps share it even if there are tiles
 * enough. */
constexpr int GEMV_LONG_ROUNDS = 64;
/* A warp's share of a large gemv: long enough to hide its start, short enough to even out the end. */
constexpr int64_t GEMV_WARP_BYTES = 32 << 10;

/* A panel of QR fills half of a multiprocessor's registers. */
template <typename T>
constexpr int QR_PANEL_ELEMENTS = sizeof(T) == 16 ? 8192 : 16384;
/* Up to this many rows, reflectors are applied one at a time, to columns in registers. Above it, blocks of
 * them on the tensor cores are faster. */
template <typename T>
constexpr int REFLECT_LIMIT = sizeof(T) == 16 ? 64 : 128;
/* A panel that is spread over the card has blocks of so many warps, of which so many fit a multiprocessor. */
constexpr int PANEL_WARPS = 8, PANEL_BLOCKS_EACH = 2;
template <typename T>
constexpr int PANEL_WARP_ROWS = sizeof(T) == 16 ? 16 : 32;
/* For QR in shared or global memory. With more, a thread has too few registers for least squares. */
constexpr int HOUSEHOLDER_THREADS = 512;

/* A long sum's parts have this many terms in each lane of a column, which is all that up to 512 rows have. */
constexpr int COLUMN_PART_TERMS = 16;
/* Block reflectors with more rows than these form long sums, in parts of this many rows. Doubles have digits
 * to spare, and the tensor cores leave no time for it. */
template <typename T>
constexpr int PLAIN_REFLECTOR_ROWS = exponents<T>::wide ? 512 : 256;
constexpr int REFLECTOR_PART_ROWS = 64;
/* A product's sums are long if they have over this many terms for each line of C's shorter side, within these
 * bounds. Squarer products gain too much from cuBLAS. */
constexpr int PLAIN_TERMS_PER_LINE = 16, LEAST_PLAIN_TERMS = 1024, MOST_PLAIN_TERMS = 16384;
/* The parts of those sums, and the blocks that share them if C has few tiles: a few for each multiprocessor.
 */
constexpr int GEMM_PART_TERMS = 256, LONG_GEMM_BLOCKS = 512;
/* gemv forms long sums from rows over this length, in parts of this many terms in each lane. */
template <typename T>
constexpr int PLAIN_GEMV_TERMS = exponents<T>::wide ? MOST_PLAIN_TERMS : LEAST_PLAIN_TERMS;
constexpr int GEMV_PART_TERMS = 128;

/* Up to this side, members differ too little in work for sorting them to pay, where warps can share a member.
 */
constexpr int UNSORTED_SIDE = 256;
/* From this length on, sorting a ragged batch of small matrices repays its 10 µs. */
constexpr int SORTED_COUNT = 2048;
/* The warps launched per multiprocessor where the amount of work is unknown: enough waves to even it out. A
 * sorted class needs fewer, and may well be empty. */
constexpr int UNSORTED_WARPS = 384, SORTED_WARPS = 80;
