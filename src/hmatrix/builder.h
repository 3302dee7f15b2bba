/* What the steps of sheaf_hmatrix_build share. */
#ifndef SHEAF_HMATRIX_BUILDER_H
#define SHEAF_HMATRIX_BUILDER_H

#include "hmatrix/host.h"
#include "hmatrix/shelf.h"
#include "hmatrix/tree.h"

#define FUNCTION "sheaf_hmatrix_build"

enum { LEAST_LEAF = 8, USUAL_LEAF = 40, MOST_LEAF = 1024 };

/* The shares of a block's allowance. The errors are about orthogonal, so their squares add. */
#define QUADRATURE_SHARE 0.1
#define CROSS_SHARE 0.2
#define ROUNDING_SHARE 0.125
#define TRUNCATION_SHARE 0.85

/* Single precision's unit roundoff, and the norms whose elements it holds without overflow or harmful
 * underflow. */
#define NARROW_ROUNDOFF 0x1p-24
#define LEAST_NARROW 0x1p-80
#define MOST_NARROW 0x1p100

/* A pair of clusters. It stands for those of its rows that this rank owns. */
typedef struct block {
    int32_t row_cluster, col_cluster;
    int32_t capacity; /* the rank that cross approximation must have room for; 0 at first */
    bool thorough;    /* its landmarks have shown that a random sample is not enough */
} block;

typedef LIST(block) block_list;
typedef LIST(request) request_list;

/* Which of its entries a block is compared with. */
typedef enum scrutiny { GRID, STRIPS, WHOLE } scrutiny;

/* A far block on its way. */
typedef struct candidate {
    block block;
    sheaf_leaf leaf;
    char *u, *v;
    int32_t wide;
    scrutiny scrutiny;
    double norm, allowed;
    double error; /* for the whole block, as its samples suggest */
    double seen;  /* in the entries that were compared for being suspect */
} candidate;

/* The candidate of a comparison, and whether the entries stand for all of its block. */
typedef struct owner {
    int64_t candidate;
    bool extrapolates;
} owner;

/* Of a cluster's rows or columns: the least norm that is not 0, and the root of the mean square. */
typedef struct scale_range {
    double least, usual;
} scale_range;

typedef struct span {
    int64_t first;
    int32_t count;
} span;

/* What is known of the rows or of the columns. */
typedef struct profile {
    LIST(scale_range) scales; /* by cluster; empty if all are alike */
    int64_t mixed;            /* the clusters whose scales differ too much for the precision */
    double_list oddness;      /* by position, for a callback: 0, or how far it is from its neighbours */
    LIST(span) landmarks;     /* by cluster, within the builder's */
} profile;

/* Where entries come from. */
typedef struct source {
    sheaf_kernel kernel;
    formula formula;
    double_list targets, sources;
    LIST(rules) rules;
    LIST(sheaf_entry_block) blocks;
    int32_list indices, lengths;
    int64_list offsets;
    pointer_list places;
    byte_list staged;
} source;

typedef struct recompression {
    pointer_list factors, results;
    int32_list rows, ranks, kept, info;
    int64_list squares, columns; /* where each factor's k×k and k×1 scratch starts */
    byte_list values;
    buffer scratch;
} recompression;

typedef struct builder {
    sheaf_context *ctx;
    sheaf_hmatrix *h;
    sheaf_hmatrix_options options;
    collective *collective;
    tree trees[2];
    const tree *rows, *cols;
    profile profiles[2];
    int32_list landmarks;
    source source;
    shelf shelf;
    bool tightens; /* the tolerance is chosen for the sake of solves */
    int64_t batch_bytes, memory_limit;

    block_list near, far;     /* what is yet to do */
    double work, done, shown; /* the last is the share that `progress` got */
    double near_norm, norm, error;
    double far_error, far_allowed; /* of the stored blocks of low rank */
    bool sampled;                  /* some of those were not compared with all their entries */
    int32_t strip_width;           /* the whole rows and columns in a sample of strips */
    int32_t capacity;              /* what the last batch suggests */
    int32_t steps[64][2];          /* sizes lately sampled, and their steps */

    /* One batch. */
    buffer room;
    request_list requests;
    LIST(cross) crosses;
    int32_list active;
    LIST(candidate) candidates;
    recompression recompression;
    LIST(comparison) comparisons;
    LIST(measure) measures;
    LIST(owner) owners;
    int64_t listed_bytes; /* of the comparisons' entries */
} builder;

static inline bool is_callback(const builder *b)
{
    return b->source.kernel.kind == SHEAF_KERNEL_CALLBACK;
}

static inline bool is_covariance(sheaf_kernel_kind kind)
{
    return kind == SHEAF_KERNEL_GAUSSIAN || kind == SHEAF_KERNEL_EXPONENTIAL || kind == SHEAF_KERNEL_MATERN;
}

static inline const tree *tree_of(const builder *b, matrix_side side)
{
    return side == BY_ROWS ? b->rows : b->cols;
}

static inline const cluster *rows_of(const builder *b, block at)
{
    return &b->rows->clusters.at[at.row_cluster];
}

static inline const cluster *cols_of(const builder *b, block at)
{
    return &b->cols->clusters.at[at.col_cluster];
}

/* survey.c */

/* Finds the scales and the odd rows and columns. A covariance's entries have one unit, and it has neither. */
sheaf_status survey(builder *b);

/* allowance.c */

double tightest_tolerance(sheaf_type type);
/* Takes the norm of each row or column, by position. */
sheaf_status note_scales(builder *b, matrix_side side, const double *scales);
/* What the block's smallest rows and columns leave of its own scale or, if `overall`, of the matrix's. */
double scale_share(const builder *b, block at, bool overall);
/* Whether factors in this precision would lose the block's smallest rows or columns. */
bool mixes_scales(const builder *b, block at);
/* A block B may be off by hypot(relative_allowance·‖B‖, allowance_floor). */
double relative_allowance(const builder *b, block at);
double allowance_floor(const builder *b, block at);
/* Lowers a covariance's tolerance to what its solves need, once all ranks' blocks are listed. */
void tighten_for_solves(builder *b);

/* landmarks.c */

sheaf_status find_landmarks(builder *b);
/* The first of those among the block's rows or columns. */
picks landmarks_of(const builder *b, block at, matrix_side side, int32_t most);
int32_t picked_on_host(const builder *b, const picks *p, int32_t i);

/* blocks.c */

/* Lists this rank's blocks, the largest first, after dividing the rows among the ranks. */
sheaf_status list_blocks(builder *b);
sheaf_leaf leaf_of(const builder *b, block at);
/* About the elements that the block will need. */
double block_work(const builder *b, block at, bool dense);
/* Queues the block's parts as far blocks, or a block that has none as a dense one. */
sheaf_status split_block(builder *b, block at);
/* Queues it as dense, unless it is too large for one request. */
sheaf_status make_dense(builder *b, block at);

/* compress.c */

/* Stores all the blocks, and finds the norm and the error. */
sheaf_status compress_blocks(builder *b);
sheaf_status report_progress(builder *b);

/* formula.c */

sheaf_status check_kernel(builder *b, const sheaf_points *cols);
sheaf_status prepare_formula(builder *b, const sheaf_points *cols);

/* source.c */

/* Answers the requests, as they are on the device. The host's may be stale unless `mirrored`. */
sheaf_status answer(builder *b, int64_t largest, bool mirrored);
sheaf_status refuse_entry(const builder *b, int32_t row, int32_t col);
void source_release(sheaf_context *ctx, source *s);

/* approximate.c */

/* Takes a batch of far blocks, from *next on. Those that converge become the candidates, and the others are
 * queued again. */
sheaf_status approximate(builder *b, int64_t *next);

/* recompress.c */

/* Brings the candidates to their least ranks, on the shelf. One that is better dense gets the rank -1. */
sheaf_status recompress(builder *b);
void recompression_release(sheaf_context *ctx, recompression *r);

/* compare.c */

picks spread_picks(builder *b, int32_t first, int32_t size, int32_t count, uint64_t rng);
/* A seeded sample of about `entries` of the leaf, as yet without a place for its values. */
request sample_of(builder *b, sheaf_leaf leaf, double entries, uint64_t salt);
sheaf_status list_comparison(builder *b, comparison c);
/* Fetches the listed entries one after another, into `listed_bytes` of memory, and measures them. */
sheaf_status compare_at(builder *b, char *memory);
sheaf_status compare_in(builder *b, buffer *room);

/* verify.c */

/* Decides how much of a callback's blocks is compared, once they are listed. */
void plan_strips(builder *b);
/* The landmarks with which an approximation of that rank is compared. */
request landmark_grid(const builder *b, block at, int32_t rank);
/* Each finds the candidates' errors: before recompression as their landmarks suggest, and after it. */
sheaf_status verify_crosses(builder *b);
sheaf_status verify(builder *b);

#endif
