/* Sheaf: batched linear algebra on GPUs and CPUs. This header includes all the others. */
#ifndef SHEAF_SHEAF_H
#define SHEAF_SHEAF_H

#include <sheaf/batch.h>
#include <sheaf/blas.h>
#include <sheaf/context.h>
#include <sheaf/dense.h>
#include <sheaf/qr.h>
#include <sheaf/spectral.h>

#endif
