/* What the steps of sheaf_hmatrix_build share.
 *
 * The near blocks are stored first. A far block B of m×n may then be off by
 *
 *     tolerance·√(‖B‖² + ‖near blocks‖²·m·n / (rows·cols)),
 *
 * and the squares of these add up to no more than the matrix may be off. */
#ifndef SHEAF_HMATRIX_BUILDER_H
#define SHEAF_HMATRIX_BUILDER_H

#include "hmatrix/shelf.h"
#include "hmatrix/tree.h"

#define FUNCTION "sheaf_hmatrix_build"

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
    double norm, allowed, error;
} candidate;

/* Where entries come from. */
typedef struct source {
    sheaf_kernel kernel;
    formula formula;
    LIST(double) targets, sources;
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
    meeting *meeting;
    tree trees[2];
    const tree *rows, *cols;
    source source;
    shelf shelf;
    int64_t batch_bytes, memory_limit;

    block_list near, far;     /* what is yet to do */
    double work, done, shown; /* the last is the share that `progress` got */
    double near_norm, norm, error;
    double far_error, far_allowed; /* of the stored blocks of low rank */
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
    int64_list owners; /* the candidate of each comparison */
} builder;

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
double allowance_floor(const builder *b, sheaf_leaf leaf);

/* recompress.c */

/* Brings the candidates to their least ranks, on the shelf. One that is better dense gets the rank -1. */
sheaf_status recompress(builder *b);
void recompression_release(sheaf_context *ctx, recompression *r);

/* verify.c */

/* A seeded sample of about `entries` of the leaf, as yet without a place for its values. */
request sample_of(builder *b, sheaf_leaf leaf, double entries, uint64_t salt);
/* Fetches the comparisons' entries, and measures them. */
sheaf_status compare(builder *b);
/* Finds each candidate's error. */
sheaf_status verify(builder *b);

#endif
