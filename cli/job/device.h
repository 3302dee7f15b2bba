/* Sparse matrices on the job's device. Each function adds its time to the report's. */
#ifndef SHEAF_CLI_DEVICE_H
#define SHEAF_CLI_DEVICE_H

#include "commands.h"

/* *placed becomes op(A) on the device, sorted and in that format. A lies on the host. */
bool device_place(job *work, const sheaf_sparse *a, sheaf_format format, sheaf_transpose trans,
                  sheaf_sparse *placed);

/* Moves a matrix of the library's to the host. */
bool device_fetch(job *work, sheaf_sparse *a);

/* *c becomes A·B for multiply, and else alpha·A + beta·B, as CSR on the host. A and B lie there too. */
bool device_combine(job *work, const sheaf_sparse *a, const sheaf_sparse *b, sheaf_sparse *c);

/* Y = A·X for an A on the device, and strided X and Y on the host, without gaps. */
bool device_multiply(job *work, const sheaf_sparse *a, const sheaf_batch *x, const sheaf_batch *y);

#endif
