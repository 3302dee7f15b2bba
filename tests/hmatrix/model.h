/* A model is the arguments of one build, beside the dense matrix that they stand for. Its arrays are scratch.
 */
#ifndef SHEAF_TESTS_HMATRIX_MODEL_H
#define SHEAF_TESTS_HMATRIX_MODEL_H

#include "hmatrix/oracle.h"
#include "support/operand.h"

typedef struct model {
    sheaf_context *ctx;
    sheaf_type type;
    sheaf_points rows, cols; /* cols.size is 0 where the rows' points serve for both */
    sheaf_kernel kernel;
    sheaf_hmatrix_options options;
    matrix a;               /* a callback answers from it */
    int64_t calls, entries; /* that the last build asked of the callback */
    int64_t failing_call;   /* counted from 1 */
    sheaf_hmatrix *h;
    sheaf_hmatrix_info info;
} model;

#define SAME_POINTS ((sheaf_points){0})

double draw_unit(random_state *rng); /* from 0 to 1 */
matrix draw_matrix(random_state *rng, sheaf_type type, int rows, int cols);

/* The second count is for SHEAF_TEST_SMALL. */
int sized(int usual, int small);
double tightest(sheaf_type type);

sheaf_points points_at(const double *coordinates, int count, int dimensions);

/* In a box of 1 × 0.1 × 0.1 that starts at `start`. It is so long that even a few points have far blocks. */
sheaf_points cloud(random_state *rng, int count, int dimensions, double start);

/* A twisted tube of length 1 that widens, with six triangles to a ring. */
sheaf_points tube(int count);

/* Both have small leaves. The second is a callback for a smooth matrix without symmetry, with entries
 * under 4.
 */
model built_in(const test *self, sheaf_points rows, sheaf_points cols, sheaf_kernel kernel);
model tabulated(const test *self, sheaf_points rows, sheaf_points cols);

/* A built-in kernel with the default options, on too many points for the oracle: `a` has no values. */
model unchecked(const test *self, sheaf_points points, sheaf_kernel kernel);

/* Replaces m->h and m->info. The model must stay where it is meanwhile. */
sheaf_status try_build(model *m);
bool build(model *m);
bool describe(model *m);
void model_end(model *m);

typedef struct product_call {
    sheaf_transpose trans;
    number alpha, beta;
    sheaf_memory memory;
    layout x_layout, y_layout;
} product_call;

/* alpha·op(H)·x + beta·y, or NaN after a complaint. */
matrix multiplied(const model *m, product_call call, matrix x, matrix y);
matrix applied(const model *m, sheaf_transpose trans, matrix x);
matrix expanded(const model *m); /* H itself */

/* Compares products of drawn vectors, in drawn layouts, with those of `dense`. */
void expect_product(const model *m, matrix dense, random_state *rng, sheaf_transpose trans, int vectors);
layout draw_plain_layout(random_state *rng);

operand on_device(const model *m, const char *name, matrix x);

double relative_error(matrix found, matrix wanted);

/* Builds, checks the tolerance and the description, and returns H. It has no values after a failed build. */
matrix expect_compressed(model *m);

typedef struct solve_call {
    sheaf_preconditioner preconditioner;
    sheaf_krylov_options options;
    sheaf_memory memory;
    layout b_layout, x_layout;
    matrix x; /* the guess, if any, and then the solution */
    sheaf_krylov_result result;
} solve_call;

solve_call usual_solve(sheaf_type type, sheaf_method method);

sheaf_status try_solve(const model *m, solve_call *call, matrix b);

/* Solves, and checks the tolerance and the reported residual with `dense`, which is H. */
bool expect_solution(const model *m, matrix dense, solve_call *call, matrix b);

/* Adds "hmatrix/<type>/name" for each type, but on the guarded back end, where calls are dear, for one. */
void add_slow_test(const char *name, test_function *run);

void add_hmatrix_accuracy_tests(void);
void add_hmatrix_product_tests(void);
void add_hmatrix_import_tests(void);
void add_hmatrix_solve_tests(void);
void add_hmatrix_case_tests(void);
void add_hmatrix_point_tests(void);
void add_hmatrix_callback_tests(void);
void add_hmatrix_forward_tests(void);
void add_hmatrix_resource_tests(void);
void add_hmatrix_argument_tests(void);

#endif
