/* Systems for the direct solver, and the judgement of their solutions. All host memory is scratch. */
#ifndef SHEAF_TESTS_DIRECT_SYSTEMS_H
#define SHEAF_TESTS_DIRECT_SYSTEMS_H

#include "sparse/model.h"
#include "support/operand.h"

int32_t *counting(int n);
int32_t *shuffled(random_state *rng, int n);

/* Systems whose entries have the same positions, in the same order. */
typedef struct family {
    int count;
    listing *members;
} family;

typedef enum graph_kind { SCATTERED, MESH, CHAIN, ARROW, GRAPH_KINDS } graph_kind;

/* Well-conditioned, with a dominant entry in each row, and with repeats. If positive, Hermitian. */
family draw_family(random_state *rng, sheaf_type type, bool positive, graph_kind kind, int n, int count);

/* Three dense blocks, and a dense border. In their own order they make fronts of these sizes. Unless
 * positive, each system needs other swaps within the blocks. */
family bordered_blocks(random_state *rng, sheaf_type type, bool positive, int pivots, int updates, int count);

/* `count` copies of the n × n matrix `by_rows`. Its NO_ENTRY are left out. */
#define NO_ENTRY 12345.0
family literal_family(sheaf_type type, int n, const double *by_rows, int count);

sheaf_sparse descriptor_of(family f, form how);

/* Factored systems. */
typedef struct factored {
    sheaf_context *ctx;
    sheaf_type type;
    sheaf_direct *direct;
    int count;
    listing *members;
    matrix *solutions; /* the latest */
    sheaf_direct_outcome *outcomes;
} factored;

/* From host memory and COO, unless `luck` is given. A failure ends the test. */
factored factor_families(sheaf_context *ctx, random_state *rng, const family *families, int count,
                         sheaf_direct_options options);

/* For one family that was analysed as COO. */
void refactor_family(factored *f, random_state *rng, family values);

/* Each system gets `columns`, or for -1 a number of its own. */
matrix *draw_right_sides(const factored *f, random_state *rng, int columns);
void solve_for(factored *f, random_state *rng, sheaf_transpose trans, const matrix *b);

double true_backward_error(listing a, sheaf_transpose trans, matrix x, matrix b);
void expect_success(const factored *f, int system, sheaf_transpose trans, const matrix *b);
void expect_failed(const factored *f, int system, int info);
void expect_all_solved(factored *f, random_state *rng, sheaf_transpose trans, int columns);

#endif
