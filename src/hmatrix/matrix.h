/* The inside of an H-matrix.
 *
 * The factors U of the leaves over one range of rows lie side by side in a panel, with the dense leaves. The
 * factors Vᵀ over one range of columns lie one above the other. So a product is two passes of plain
 * matrix-vector products, cut into tiles: t = Vᵀ·x, and y = [U D]·[t; x]. Where several tiles add to the same
 * result, each writes slots of its own, and these are then summed in a fixed order.
 *
 * The slots are x by position, then y by position, then t and the tiles' own. */
#ifndef SHEAF_HMATRIX_MATRIX_H
#define SHEAF_HMATRIX_MATRIX_H

#include "backend/hmatrix.h"
#include "hmatrix/list.h"
#include "runtime/team.h"
#include <sheaf/hmatrix.h>

typedef enum matrix_side { BY_ROWS, BY_COLS } matrix_side;

typedef struct pass {
    LIST(panel_tile) tiles;
    LIST(slot_sum) sums;
    int64_list sources;
    int64_t bytes; /* of the tiles' values */
} pass;

typedef struct product_plan {
    pass passes[2];
    int64_t slots; /* 0 until it is made */
} product_plan;

/* One allocation: panels, and after them their tiles' lists of inputs. */
typedef struct store {
    char *memory;
    const int32_t *inputs;
    int64_t input_count;
    int64_t tile_end; /* in the second pass */
} store;

/* A dense square on the diagonal, from position `first` on. */
typedef struct diagonal_block {
    int32_t first;
    move place;
} diagonal_block;

/* The inverses of the diagonal blocks. */
typedef struct jacobi {
    bool ready;
    buffer inverses;
    int64_list offsets, firsts;
    int32_list sizes;
    int32_t largest;
    /* Of the inverses' singular values: their number, sum and largest, and how many there are in each block
     * times the logarithm of its condition. */
    double count, sum, most, spread;
} jacobi;

typedef enum jacobi_merit { NO_JACOBI, JACOBI_HARMS, JACOBI_IN_DOUBT, JACOBI_HELPS } jacobi_merit;

/* Where no tolerance is given, solutions are right to this share of their norm. The matrix's
 * error may take MATRIX_SHARE of it, and the residual the rest. */
#define FORWARD_TOLERANCE 1e-3
#define MATRIX_SHARE 0.7

/* The exact entries of such a covariance. Any other matrix has no points here, and only the estimate. */
typedef struct oracle {
    formula formula;
    double_list points;
    double least_eigenvalue; /* once a solve has `estimated` it */
    bool estimated;
    bool lacked_memory; /* for the tolerance that solves need */
} oracle;

struct sheaf_hmatrix {
    sheaf_context *ctx;
    sheaf_hmatrix_info info;
    bool is_judged; /* it was built without a tolerance */
    bool one_set;   /* of points, for the rows and the columns */
    /* For each side: the caller's index at each position, and the position of each index. */
    int32_list orders[2], places[2];
    LIST(sheaf_leaf) leaves;

    LIST(store) stores;
    product_plan plain, adjoint;
    int32_list targets[2]; /* the first slot that each tile of the plain passes adds to */
    int64_t slots;         /* those handed out */
    LIST(diagonal_block) diagonal;
    jacobi jacobi;
    oracle oracle;
    bool is_laplace; /* the built-in kernel, without a shift */

    sheaf_team team;   /* all zero without one */
    int32_list starts; /* each rank's first row, and the end */
    byte_list exchange;
};

static inline const sheaf_team *team_of(const sheaf_hmatrix *h)
{
    return h->team.count ? &h->team : NULL;
}

static inline int32_t first_slot(const sheaf_hmatrix *h, matrix_side side)
{
    return side == BY_ROWS ? h->info.cols : 0;
}

/* matrix.c */

sheaf_status matrix_create(sheaf_context *ctx, const char *function, sheaf_type type, int32_t rows,
                           int32_t cols, sheaf_hmatrix **h);
/* Once the orders and the leaves are there: makes the plan, and sums up. */
sheaf_status matrix_complete(sheaf_hmatrix *h, collective *m);
/* Gives the matrix to the caller or, after a failure, destroys it. */
sheaf_status matrix_deliver(sheaf_hmatrix *h, sheaf_status status, sheaf_hmatrix **result);
/* Replaces each rank's norm by that of all. */
sheaf_status team_norm(collective *m, double *norm);
/* Fails unless all ranks have the same value. `what` completes "the ranks differ in". */
sheaf_status require_same(collective *m, const char *function, uint32_t value, const char *what);

/* plan.c */

sheaf_status take_product_slots(sheaf_hmatrix *h, int64_t count, int32_t *first);
sheaf_status plan_plain(sheaf_hmatrix *h);
sheaf_status plan_adjoint(sheaf_hmatrix *h);
void plan_release(sheaf_context *ctx, product_plan *plan);

/* multiply.c */

/* y = H·x for this rank's rows. x is a whole vector, with the entry of column position j in row order[j], or
 * j. */
sheaf_status multiply_own_rows(sheaf_hmatrix *h, const void *x, const int32_t *order, void *y);
/* Gives each rank the others' rows of an array on the device. */
sheaf_status share_rows(sheaf_hmatrix *h, collective *m, char *rows, int64_t row_bytes);
struct call;
/* Starts a call on two batches of one matrix, which have as many rows as H's given sides. */
sheaf_status begin_vectors(struct call *c, collective *m, const char *function, const sheaf_hmatrix *h,
                           const char *name, const sheaf_batch *input, const char *output_name,
                           const sheaf_batch *output, bool transposed);

/* jacobi.c */

sheaf_status jacobi_prepare(sheaf_hmatrix *h);
/* What the prepared blocks of all ranks will do for the iterations. */
sheaf_status jacobi_weigh(const sheaf_hmatrix *h, collective *m, jacobi_merit *merit);
sheaf_status jacobi_apply(sheaf_hmatrix *h, const void *x, void *y); /* on this rank's rows */
void jacobi_release(sheaf_context *ctx, jacobi *j);

#endif
