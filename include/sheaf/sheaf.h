/* Sheaf: batched linear algebra on GPUs and CPUs. This header includes all the others but mpi.h and world.h.
 */
#ifndef SHEAF_SHEAF_H
#define SHEAF_SHEAF_H

#include <sheaf/batch.h>
#include <sheaf/blas.h>
#include <sheaf/context.h>
#include <sheaf/dense.h>
#include <sheaf/direct.h>
#include <sheaf/eigen.h>
#include <sheaf/hmatrix.h>
#include <sheaf/krylov.h>
#include <sheaf/qr.h>
#include <sheaf/sparse.h>
#include <sheaf/spectral.h>
#include <sheaf/team.h>
#include <sheaf/transfer.h>

#endif
