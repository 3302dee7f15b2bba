/* The CPU back end's tuning constants. Only those up to GEMM_DEPTH change any result's bits. */
#ifndef SHEAF_CPU_TUNING_H
#define SHEAF_CPU_TUNING_H

#include <stdint.h>

enum {
    /* Factorizations and triangles up to this order run whole on one core, from its second-level cache.
     * The drivers' blocks, and so the bits of larger matrices, follow from it. */
    WHOLE_ORDER = 384,

    /* Up to this order a matrix in each lane is factored sooner than a shared one's solves are set up. Those
     * calls cost as much as this many times n³. */
    SHARED_ORDER = 12,
    SHARED_WORK = 1 << 16,

    /* BLAS takes the products with every side and the volume above these, where its packing pays. */
    BLAS_SIDE = 128,
    BLAS_VOLUME = 320 * 320 * 320,

    /* QR and its kin take matrices one to a lane, even a single one, while a group of them is this small. */
    QR_LANE_BYTES = 36 << 10,
    /* Above this height a strip leaves the second-level cache, and QR works on whole columns. */
    QR_STRIP_ROWS = 2048,
    /* A matrix larger than this is factored where it lies, which is slower, but spares the workspace. */
    QR_COPY_BYTES = 48 << 20,
    /* Up to this many reflectors of any length are applied one at a time. */
    QR_NARROW_REFLECTORS = 32,
    /* A panel of at least so many columns, each longer than this, is too large for the caches. It goes by
       leaves. */
    QR_LEAF_COLS = 8,
    QR_UNSPLIT_BYTES = 512 << 10,
    /* One core takes a fit as a whole if it has up to so many columns, or else so few right-hand sides and
     * bytes. Others go through the blocked driver if they are large, or have the last many columns. */
    LSTSQ_NARROW_COLS = 16,
    LSTSQ_SIDES = 8,
    LSTSQ_WHOLE_BYTES = 1280 << 10,
    LSTSQ_REDUCED_COLS = 34,
    /* Solves with given factors take matrices one to a lane up to this order. */
    LANE_SUBSTITUTION_ORDER = 64,
    /* A sum that only steers a choice, of a pivot or a tolerance, has parts of this many terms. */
    SUM_LENGTH = 2048,
    /* Any other is long above this many: see long_sum.h. Its parts have as many terms if a vector's lanes
     * share them, and else half. A part of equal terms is then off by a few epsilons. */
    PLAIN_TERMS = 128,
    /* gemv's sums are long above this many times that. With fewer, the parts' set-up would show. */
    GEMV_PLAIN_PARTS = 8,
    /* gemm's are above this many times GEMM_DEPTH. It then goes by blocks of C with this side, whose sums
     * stay near the second-level cache. */
    GEMM_PLAIN_DEPTHS = 16,
    GEMM_LONG_SIDE = 192,

    /* A strip of B this deep stays in the first-level cache. Deeper sums are rounded at its multiples. */
    GEMM_DEPTH = 256,
    /* An A that spans at most this is read where it lies. */
    GEMM_DIRECT_BYTES = 272 << 10,
    /* Otherwise this many of its rows stay in the second-level cache, while a band of B of this size comes
     * from the third. The rows are worth copying for more strips than GEMM_COPY_STRIPS. */
    GEMM_HEIGHT = 96,
    GEMM_BAND_BYTES = 768 << 10,
    GEMM_COPY_STRIPS = 4,
    /* The processor fetches ahead in this many rows of B at once. */
    GEMM_LOADED_ROWS = 8,
    /* A sum this deep gives memory time to deliver its tile of C. */
    GEMM_FETCH_DEPTH = 96,
    /* B is used where it lies if it spans no more than the first-level cache. */
    GEMM_IN_PLACE_BYTES = 32 << 10,
    /* Products up to this side are computed in runs of about this many bytes, which share their set-up. */
    GEMM_RUN_SIDE = 32,
    GEMM_RUN_BYTES = 6 << 10,
    /* A result of theirs that is longer than this would leave the caches before it is read, so it goes past
     * them, which spares a quarter of the traffic. */
    STREAMED_BYTES = 24 << 20,
    /* Other products are fetched about this many bytes at a time. */
    GEMM_MIXED_RUN_BYTES = 48 << 10,

    /* gemv keeps this many sums in the first-level cache, while it reads this many columns side by side, and
     * asks for what lies this far on. */
    GEMV_HEIGHT = 1024,
    GEMV_STREAMS = 2,
    GEMV_AHEAD_BYTES = 2048,

    /* This many rows of a block reflector stay in the first-level cache, for this many strips of C. */
    LARFB_HEIGHT = 64,
    LARFB_STRIPS = 16,

    /* Matrices go one to a lane up to this order, while a group takes no more than this. Past that it streams
     * from the second-level cache, and the tiles are as fast. */
    LANE_ORDER = 64,
    LANE_BYTES = 104 << 10,
    /* A full group of order n is about 1 + LANE_GAIN/n times as fast as its members one by one. */
    LANE_GAIN = 40,
    /* With more entries in B than these, trsm and trmm gain less from lanes than they pay to transpose them.
     */
    LANE_TRSM_ENTRIES = 200,
    LANE_TRMM_ENTRIES = 100,

    /* A ragged batch is sorted by shape in runs of this many members, whose list lies on the stack. */
    SORTED_MEMBERS = 1 << 14,

    /* assign follows a list for members of up to this many entries, whose lines are too short for loops. */
    LISTED_ENTRIES = 256,

    /* Larger operands are not fetched ahead: they would crowd the cache, and their arithmetic far outlasts
     * their loading. */
    LOOKAHEAD_BYTES = 1 << 20,
    /* A group of members up to this size ends before memory can answer, so they are fetched this many members
     * ahead, and all at once. */
    BRIEF_MEMBER_BYTES = 256,
    BRIEF_DISTANCE = 32,

    /* Waking a thread costs about as much as this many multiply-adds. */
    THREAD_WORK = 200000,
    /* Finding, loading and storing one entry costs about as much as this many. */
    ENTRY_WORK = 8,
    /* Each thread draws about this many shares, which evens out a ragged batch. */
    SHARES_PER_THREAD = 8,
    /* This many multiply-adds take up to a tenth of a second. A share has no more, so a call can be stopped.
     */
    UNBROKEN_WORK = 1 << 27,
    /* Shares are multiples of the most lanes that a vector has, so that groups are full. */
    SHARE_GRAIN = 16,
    /* Pieces of one matrix are multiples of this many rows or columns: whole tiles, mostly. */
    PIECE_GRAIN = 24,
    /* Each thread draws about this many of them, which evens out a triangle. */
    PIECES_PER_THREAD = 2,
    /* Threads are left idle rather than let their scratch pass this, and an eighth of the operand. */
    SCRATCH_BYTES = 32 << 20
};

#endif
