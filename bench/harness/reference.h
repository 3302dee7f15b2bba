/* Products that the host forms term by term, and the errors that are measured against them. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include <math.h>
#include <sheaf/sheaf.h>

/* Unlike fmax, this keeps NaN. */
static inline double worse(double x, double y)
{
    return x > y || isnan(x) ? x : y;
}

/* One entry of a product. */
typedef struct inner_product {
    double value;    /* Σ aⱼ·xⱼ */
    double absolute; /* Σ |aⱼ·xⱼ|, which scales its rounding error */
    double row_norm; /* Σ |aⱼ| */
} inner_product;

static inline void add_term(inner_product *sum, double a, double x)
{
    sum->value += a * x;
    sum->absolute += fabs(a * x);
    sum->row_norm += fabs(a);
}

/* y = A·x, for member k of a batch in double, in CSR or CSC with 32-bit indices. */
void reference_product(const sheaf_sparse *a, int64_t k, const double *x, inner_product *y);

/* ‖A·x − b‖ / (‖A‖·‖x‖ + ‖b‖) in the maximum norm, from y = A·x. It is NaN if x holds one. */
double backward_error(int64_t n, const inner_product *y, const double *x, const double *b);

#endif
