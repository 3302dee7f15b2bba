/* What multiply, add and convert share: operands that may be sparse, and a result that may be. */
#ifndef SHEAF_CLI_ALGEBRA_H
#define SHEAF_CLI_ALGEBRA_H

#include "files/result.h"
#include "job/commands.h"

typedef struct algebra {
    operand a, b; /* convert has no b */
    result dense;
    sheaf_sparse sparse; /* on the host */
    bool writes_sparse;
} algebra;

typedef bool algebra_step(job *work, algebra *all);

/* Calls `compute` with the operands read, of one type and count, and frees all afterwards. */
bool algebra_run(job *work, algebra_step *compute);

/* Settles the output's layout: the one asked for, or else sparse if all operands are and the format allows
 * it. Allocates the dense result, unless sparse operands give a sparse file. */
bool algebra_prepare(job *work, algebra *all);

/* Whether every operand is sparse. Then the result is computed as `sparse`, and otherwise as `dense`. */
bool algebra_is_sparse(const algebra *all);

/* Fills a zeroed result with the matrices of an operand of its shapes, which is row-major or sparse. */
void algebra_copy(const operand *input, const result *to);

/* algebra_checks.c: judges the result that `calculate` has made. A matrix that overflowed fails, and integers
 * that may have been rounded are refused. It may change the operands. */
bool algebra_check(job *work, algebra *all, algebra_step *calculate);

bool algebra_write(job *work, algebra *all);

#endif
