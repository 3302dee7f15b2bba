/* Judges an analysis by elimination on a dense table of flags. All host memory is scratch. */
#ifndef SHEAF_TESTS_DIRECT_ORACLE_H
#define SHEAF_TESTS_DIRECT_ORACLE_H

#include "sparse/model.h"

/* `l` is tidy. If positive, it is a lower triangle. */
int naive_rank(listing l, bool positive);

/* The entries of L for these pivots. */
int64_t naive_fill(listing l, const int32_t *row_order, const int32_t *col_order);

/* Checks the summary and the fronts of one pattern, whose entries are `l`. */
sheaf_direct_summary judge_analysis(sheaf_context *ctx, const sheaf_direct *direct, int pattern, listing l,
                                    bool positive);

#endif
