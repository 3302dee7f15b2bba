/* The part of the back-end table for the sparse direct solver. All arrays lie in device memory, and counts
 * are above 0. No lane's results depend on another's. */
#ifndef SHEAF_BACKEND_DIRECT_H
#define SHEAF_BACKEND_DIRECT_H

#include "backend/fronts.h"
#include "backend/table.h"

/* How a back end wants the work cut. */
typedef struct direct_limits {
    /* A pattern with this many systems is interleaved, unless a front has more rows than `lane_side`. */
    int32_t width, lane_side;
    /* Larger fronts of systems that are not interleaved go to the dense kernels. Both are SIDE_CLASSES. */
    int32_t factor_side, sweep_side;
    int32_t strip_cells;             /* a strip's rows times the width */
    int64_t stage_jobs;              /* a class of fronts with fewer jobs joins the next larger one */
    int64_t wave_groups, wave_bytes; /* a wave ends once it has so many groups, and bytes of factors */
    bool shares_waves;               /* host threads may work on different waves at once */
    bool takes_subtrees;             /* else each job is one front */
    bool parts_complex;              /* a cell has all its real parts first, and not pair after pair */
} direct_limits;

#define SIDE_CLASSES 8, 16, 24, 32, 48, 64, 96, 128, 256, 512, INT32_MAX

/* Sets the entries and scales from the caller's values, and adds to the faults. Starting from the analysis's
 * C, each row and then each column gets a largest entry from 1 to 2, as far as normal scales can do that. If
 * positive, R = C brings the diagonal between 1 and 4. Its imaginary parts are dropped, unless the wave
 * compares mirrors: then an entry of Â must be within MIRROR_GAP times ε of its mirror's conjugate. */
enum { MIRROR_GAP = 256 };

typedef struct load_task {
    wave wave;
    view values;
} load_task;

/* factor: adds up each front from its entries and its children, and factors it. The diagonal stays the pivot
 * unless a later pivot's row has over twice its size.
 *
 * For the dense kernels, `assemble` only adds up. Between getrf or potrf of the pivots' block and the rest,
 * `settle` treats the pivots by their bounds, and takes over the swaps or the failure. A back end may have
 * `eliminate` instead, which does all from there up to the product for the update, and may look for a pivot
 * among fewer rows. */
typedef struct fronts_task {
    wave wave;
    stage stage;
    void *updates;
    int32_t *pivots; /* getrf's or eliminate's, in the places of the wave's rows */
    int32_t *info;   /* potrf's, for each job */
} fronts_task;

/* For the dense kernels, a sweep is split into what comes before them and, backward, what comes after. */
typedef enum sweep_part { SWEEP_WHOLE, SWEEP_BEFORE, SWEEP_AFTER } sweep_part;

/* One direction of X = Â⁻¹·B, or of Â⁻ᵀ·B if transposed, which a positive wave never is. `work` has
 * front_rows cells in each column.
 *
 * Forward, a front adds up its rows of B and its children's updates in `work`, swaps them (unless
 * transposed), solves with the lower triangle, and leaves its own updates. Backward, it fetches its update
 * steps from X, solves with the upper triangle, undoes the swaps (if transposed), and stores in X. */
typedef struct sweep_task {
    wave wave;
    stage stage;
    sweep_part part;
    bool backward, transposed;
    int32_t columns;
    const void *b;
    void *work, *x;
    const bool *active; /* if given, the groups whose entry is false may be left out */
} sweep_task;

typedef enum passage {
    PASS_IN,   /* vector = R·B in the order of the rows, or C·B in that of the columns if transposed */
    PASS_OUT,  /* X = C·vector, or R·vector, likewise */
    PASS_PROBE /* vector = probe_entry of each step */
} passage;

/* Between a vector of the wave and the caller's columns from `first_column` on. Columns that a member lacks
 * are zero. */
typedef struct exchange_task {
    wave wave;
    passage passage;
    view outer;
    void *vector;
    int32_t first_column, columns;
    bool transposed, conjugated;
} exchange_task;

/* The ∞-norms that make a backward error. Complex residuals count as |re| + |im|, and the rest as the larger
 * part. The scaled residual's and right side's are NaN if an entry is not finite. */
typedef struct error_norms {
    double residual, matrix, solution, right_side;
} error_norms;

/* The componentwise errors are the largest |r| / (w + floor) of a row, where w = |Â|·|x| + |b|. */
typedef struct lane_error {
    error_norms scaled, plain;
    double strict, lenient;
} lane_error;

/* Where a row's terms should all be zero, they are rounding errors, and so is w. So such rows are measured by
 * their reach, which is ‖row‖₁·‖x‖∞ in Â or in A, whichever makes the error larger. */
typedef struct solution_norms {
    double scaled, plain;
} solution_norms;

typedef struct row_floors {
    const solution_norms *norms; /* for each column, group and lane. If NULL, all floors are 0. */
    double share;                /* the strict floor is this share of the reach */
    /* The lenient floor is the whole reach where w is at most min(per_row·rows, most) times that, or else 0
     * (Arioli, Demmel and Duff, 1989). */
    double per_row, most;
} row_floors;

/* Results for each column, strip and lane lie in that order: lanes are neighbours. */

/* residual = b − op(Â)·x, where NULL stands for b = 0. */
typedef struct residual_task {
    wave wave;
    int32_t columns;
    bool transposed;
    const void *b, *x;
    void *residual;
    const bool *active;
    lane_error *measures;
    row_floors floors;
    void *units; /* if given with floors, a real vector that gets each row's w + strict floor */
} residual_task;

/* The sums of conj(a)·b, or of conj(a)·b / units² if there are units. */
typedef struct dot_task {
    wave wave;
    int32_t columns;
    const void *a, *b;
    const bool *active;
    sheaf_scalar *sums;
    const void *units;
} dot_task;

typedef struct weight_pair {
    sheaf_scalar of_a, of_b;
} weight_pair;

/* sum = of_a·a + of_b·b, with weights for each column, group and lane. A term whose weight is 0 is left out,
 * even if it is NaN. `sum` may be a or b. */
typedef struct combine_task {
    wave wave;
    int32_t columns;
    const void *a, *b;
    void *sum;
    const bool *active;
    const weight_pair *weights;
} combine_task;

#define DIRECT_KERNELS(X)                                                                                    \
    X(load, load_task, wave.type)                                                                            \
    X(factor, fronts_task, wave.type)                                                                        \
    X(assemble, fronts_task, wave.type)                                                                      \
    X(sweep, sweep_task, wave.type)                                                                          \
    X(exchange, exchange_task, wave.type)                                                                    \
    X(residual, residual_task, wave.type)                                                                    \
    X(dot, dot_task, wave.type)                                                                              \
    X(combine, combine_task, wave.type)

typedef struct direct_table {
    direct_limits (*limits)(const sheaf_context *ctx, sheaf_type type);
    DIRECT_KERNELS(KERNEL_POINTER)
    sheaf_status (*settle)(sheaf_context *ctx, const fronts_task *task);
    sheaf_status (*eliminate)(sheaf_context *ctx, const fronts_task *task);
} direct_table;

#endif
