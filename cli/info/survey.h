/* The structure of one matrix, or of several together. Start from all zeros. */
#ifndef SHEAF_CLI_SURVEY_H
#define SHEAF_CLI_SURVEY_H

#include "files/members.h"
#include "job/report.h"

typedef struct survey {
    int64_t rows, filled_rows, shortest_row, longest_row; /* the shortest of those that are filled */
    int64_t positions, nonzeros;
    int64_t diagonal, diagonal_positions, diagonal_nonzeros;
    int64_t below, above; /* the bandwidths */
    bool not_symmetric, not_hermitian, not_skew, not_mirrored;
    int64_t row, row_length; /* the row at hand */
} survey;

/* A dense matrix's zeros are not entries. */
void survey_dense(survey *found, matrix a);

/* Takes sorted, 0-based COO in host memory. */
void survey_sparse(survey *found, const sheaf_sparse *a);

void survey_report(const survey *found, json_t *report);

#endif
