/* The steps of one large Hermitian eigenproblem: A = Q·T·Qᴴ in two stages, the tridiagonal T, and products
 * with Q. None waits for the device, unless it works with a team. */
#ifndef SHEAF_EIGEN_EIGEN_H
#define SHEAF_EIGEN_EIGEN_H

#include "blas/blas.h"
#include "call/call.h"
#include "runtime/team.h"
#include "steps/eigen_steps.h"
#include <sheaf/eigen.h>

/* Deals out one block of device memory. Without the block it only counts, so that each step can state its
 * needs by the code that lays them out. */
typedef struct carver {
    char *block;
    int64_t used;
} carver;

static inline void *carve(carver *from, int64_t count, int64_t size)
{
    enum { ALIGNMENT = 256 };
    void *taken = from->block ? from->block + from->used : NULL;
    from->used += divide_up(count * size, ALIGNMENT) * ALIGNMENT;
    return taken;
}

#define CARVE(from, count, type) ((type *)carve(from, count, sizeof(type)))

static inline view matrix_at(sheaf_type type, void *values, int32_t rows, int32_t cols, int32_t ld)
{
    view v = view_packed(type, values, rows, cols, 1);
    v.ld = ld;
    return v;
}

static inline view carve_matrix(carver *from, sheaf_type type, int32_t rows, int32_t cols, int32_t ld)
{
    return matrix_at(type, carve(from, (int64_t)ld * cols, element_size(type)), rows, cols, ld);
}

/* C = alpha·A·B + beta·C */
static inline sheaf_status add_product(sheaf_context *ctx, sheaf_scalar alpha, view a, view b,
                                       sheaf_scalar beta, view c)
{
    if (!c.count || !c.rows || !c.cols)
        return SHEAF_OK;
    return ctx->backend->blas->gemm(
        ctx, &(gemm_task){
                 .a = a, .b = b, .c = c, .alpha = alpha, .beta = beta, .written = PART_ALL, .partial = true});
}

static inline sheaf_status take_steps(sheaf_context *ctx, eigen_step step, const eigen_job *job,
                                      int32_t count)
{
    return count ? ctx->backend->eigen->for_each(ctx, step, job, count) : SHEAF_OK;
}

/* The work goes on in a matrix of this order, with zeros past the caller's. */
static inline int32_t padded_order(int32_t n)
{
    return (int32_t)divide_up(n, BAND) * BAND;
}

/* Leaves room for the last blocks of reflectors, and is no large power of 2. */
static inline int32_t padded_ld(int32_t n)
{
    return padded_order(n) + BAND + 8;
}

/* One matrix of the caller's: the lower triangle of `a`, or a band in LAPACK's storage. */
typedef struct hermitian {
    view a;
    int32_t n;
    bool banded, upper;
} hermitian;

/* The reflectors of both stages. */
struct sheaf_reflectors {
    sheaf_context *ctx; /* whose memory they lie in */
    sheaf_type type;
    int32_t n;
    int32_t width; /* of the first stage's blocks; 0 if it was not needed */
    char *memory;  /* NULL if they are not kept, or are another rank's */
};

/* T = 2^member_power(size)·Qᴴ·A·Q. It is zero if *info tells that A is not finite. */
typedef struct tridiagonal {
    double *d, *e;
    void *size;
    int32_t *info;
} tridiagonal;

/* strips.c: the lower triangle as strips of columns. Each reaches from its whole diagonal block down. */
typedef struct strips {
    sheaf_type type;
    int32_t order, width;
    char *memory;
} strips;

int64_t strip_cells(const strips *s);
/* The columns from `col` to the end of its strip, from row `row` down. */
view strip_from(const strips *s, int32_t row, int32_t col);
/* The memory must be zero. */
sheaf_status load_strips(sheaf_context *ctx, const hermitian *a, const strips *s);
sheaf_status extract_band(sheaf_context *ctx, const strips *s, void *band);

/* first_stage.c: makes the strips a band. */
int32_t delay_width(int32_t n);
int64_t first_stage_bytes(const sheaf_reflectors *q);
sheaf_status reduce_to_band(sheaf_context *ctx, const strips *a, const sheaf_reflectors *q, carver room);

/* reduce.c */
sheaf_reflectors reflectors_for(sheaf_context *ctx, const hermitian *a);
tridiagonal carve_tridiagonal(carver *from, int32_t n);
int64_t reduction_bytes(sheaf_context *ctx, const sheaf_reflectors *q);
sheaf_status reduce_to_tridiagonal(sheaf_context *ctx, const hermitian *a, const sheaf_reflectors *q,
                                   tridiagonal t, carver room);
/* Scales a multiple of BALANCED_CELLS numbers, and sets t's size and info. */
enum { BALANCED_CELLS = 4096 };
int64_t balancing_bytes(int64_t cells);
sheaf_status balance_numbers(sheaf_context *ctx, sheaf_type type, void *numbers, int64_t cells, tridiagonal t,
                             carver room);
/* Writes `count` numbers of T's scale, from `first` on, to a column of the caller's, which may be empty.
 * `room` has a double for each. */
sheaf_status write_values(sheaf_context *ctx, tridiagonal t, double *numbers, int32_t first, int32_t count,
                          view to, carver room);

/* divide.c: T's values replace t.d, and `z` gets its vectors from number `first` on, with zeros up to z.ld.
 */
int64_t division_bytes(sheaf_type type, int32_t n, int32_t columns);
sheaf_status divide_and_conquer(sheaf_context *ctx, tridiagonal t, int32_t first, view z, carver room);

/* reflectors.c. A block of the first stage starts at a multiple of q->width. */
typedef struct block_reflector {
    view v, t;
} block_reflector;

int64_t reflector_bytes(const sheaf_reflectors *q);
block_reflector first_stage_block(const sheaf_reflectors *q, int32_t col);
int64_t transformation_bytes(const sheaf_reflectors *q, int32_t columns);
/* C = Q·C or Qᴴ·C, for a C with zeros down to padded_ld, on each rank. Rank 0 has the reflectors. */
sheaf_status transform_back(collective *m, const sheaf_reflectors *q, bool adjoint, view c, carver room);

/* relay.c: brings parcels of rank 0's device memory to every rank's, in order, and has each rank use them. */
typedef struct parcel {
    int64_t start, bytes;
} parcel;

typedef struct delivery {
    char *source;
    int32_t count;
    parcel (*describe)(const void *state, int32_t k);
    sheaf_status (*use)(sheaf_context *ctx, const void *state, int32_t k, char *data);
    const void *state;
} delivery;

sheaf_status relay(collective *m, const delivery *d);

static inline bool is_root(const collective *m)
{
    return !m->team || !m->team->rank;
}

/* solve.c: `count` values from `first` on. In a team, only rank 0 has the matrix, and each rank's `vectors`
 * start at value `own_first`. The others' `values` may be empty, and their `info` NULL. */
typedef struct eigenproblem {
    hermitian a;
    int32_t first, count, own_first;
    bool wants_vectors;
    view values, vectors;
    int32_t *info;
} eigenproblem;

sheaf_status solve_large(collective *m, const eigenproblem *p);
sheaf_status check_order(sheaf_context *ctx, int32_t n);
sheaf_status take_room(sheaf_context *ctx, int32_t n, int64_t bytes, carver *room);

/* route.c: find_spectrum for a Hermitian task, with its large members taken in two stages. */
sheaf_status find_eigenpairs(sheaf_context *ctx, spectrum_task task);
/* The same for some of the values. The members' sizes are known to the host. */
sheaf_status find_range(sheaf_context *ctx, spectrum_task task, int32_t first, int32_t end);

/* arguments.c */

/* Member i, with the size that the host knows. */
view single_member(view v, int64_t i);
hermitian hermitian_of(view a, sheaf_triangle triangle, bool banded);
sheaf_status begin_hermitian(call *c, sheaf_context *ctx, const char *function, sheaf_triangle triangle,
                             const sheaf_batch *a, bool banded);
sheaf_status check_known_sizes(const call *c);
sheaf_status check_single(const call *c);
sheaf_status check_range(const call *c, int64_t first, int64_t end, int32_t n);
/* Adds a batch of real columns of at least this length. */
sheaf_status add_reals(call *c, const char *name, const sheaf_batch *batch, int64_t length);
/* team_check for a team that must broadcast. */
sheaf_status check_broadcasts(sheaf_context *ctx, const char *function, const sheaf_team *team);
/* Gives all ranks rank 0's numbers. */
sheaf_status learn_from_root(collective *m, double *facts, int count);

#endif
