/* Poses and judges the calls of sheaf/eigen.h, on operands of drawn layouts. */
#ifndef SHEAF_TESTS_EIGEN_PROBLEMS_H
#define SHEAF_TESTS_EIGEN_PROBLEMS_H

#include "support/lapack.h"
#include "support/operand.h"
#include "support/samples.h"
#include "support/spectra.h"

enum { DENSE = -1, MOST_CONTEXTS = 3 };

/* The operands of one call, which lie in one kind of memory. */
typedef struct stock {
    const test *self;
    random_state *rng;
    sheaf_memory memory;
    int count;
    operand operands[4 + MOST_CONTEXTS];
    sheaf_context *owners[4 + MOST_CONTEXTS];
} stock;

stock open_stock(const test *self, random_state *rng);
/* One matrix, for the test's context unless `ctx` is given. */
operand *stock_up(stock *s, sheaf_context *ctx, const char *name, sheaf_type type, matrix values);
operand *stock_info(stock *s);
/* The matrix that an operand holds now. */
matrix contents(const stock *s, const operand *x);
void close_stock(stock *s);

/* `a` as the call gets it: a triangle with junk, or a band of `diagonals` in LAPACK's storage. */
matrix as_given(recipe r, matrix a, sheaf_triangle triangle, int diagonals);
matrix cut_to_band(matrix a, int diagonals);

typedef struct question {
    matrix a;
    int diagonals; /* or DENSE */
    int first, end;
    bool wants_vectors;
    int contexts; /* 0: sheaf_eigh_range or sheaf_eigh_band; else sheaf_eigh_contexts */
} question;

typedef struct answer {
    bool given;
    int info;
    matrix values, vectors;
} answer;

answer ask(const test *self, random_state *rng, question q);

/* Judges by LAPACK's ratios. `due` has all values, or is empty for LAPACK's. */
void expect_answer(const test *self, question q, answer got, matrix due);

/* Opens contexts[1] on, after the test's own. */
void open_contexts(const test *self, sheaf_context **contexts, int count);
void close_contexts(sheaf_context **contexts, int count);
/* Cuts `length` into parts that differ, and may be empty. */
void draw_parts(random_state *rng, int length, int count, int *starts);

#endif
