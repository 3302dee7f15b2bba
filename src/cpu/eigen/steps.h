/* The entries of the CPU's table for large eigenproblems that are compiled once for all types. */
#ifndef SHEAF_CPU_EIGEN_STEPS_H
#define SHEAF_CPU_EIGEN_STEPS_H

#include "backend/eigen.h"

/* one_stage.c */
sheaf_status reduce_in_one_stage(sheaf_context *ctx, const one_stage_task *task);
sheaf_status transform_in_one_stage(sheaf_context *ctx, const one_stage_task *task);

/* values.c */
sheaf_status find_tridiagonal_values(sheaf_context *ctx, const values_task *task);

#endif
