/* Sparse matrices, for one type and one instruction set: see kernels.h. */
#include "cpu/sparse/diagonal.h"
#include "cpu/sparse/flaws.h"
#include "cpu/sparse/multiply.h"
#include "cpu/sparse/product.h"
#include "cpu/sparse/sum.h"

const sparse_kernels KERNEL_TABLE = {
    .gather = {run_gather, NULL, false},
    .scatter = {run_scatter, NULL, false},
    .sum = sum_rows,
    .product = product_rows,
    .find_flaws = find_flaws,
    .find_longest = find_longest_lines,
    .write_diagonals = write_diagonals,
    .pairs_ascend = pairs_ascend,
};
