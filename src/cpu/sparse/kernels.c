/* Sparse matrices, for one type: see kernels.h. */
#include "cpu/sparse/multiply.h"
#include "cpu/sparse/product.h"
#include "cpu/sparse/sum.h"

const sparse_kernels KERNEL_TABLE = {
    .gather = {run_gather, NULL, false},
    .scatter = {run_scatter, NULL, false},
    .sum = sum_rows,
    .product = product_rows,
};
