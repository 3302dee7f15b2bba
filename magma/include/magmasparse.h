/* MAGMA-sparse's matrices, on Sheaf. Its docs/migration.md tells what is provided, and where it differs. */
#ifndef SHEAF_MAGMASPARSE_H
#define SHEAF_MAGMASPARSE_H

#include "magma_v2.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define SHEAF_MAGMA_TEMPLATE "sparse.h"
#include "sheaf_magma/each_type.h"

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
