/* The sum of two sorted matrices. A few lanes share a row. Each looks its entry up in the other matrix's row,
 * which tells its place in the result, so nothing is merged in sequence. */
#pragma once

#include "cuda/sparse/kernels.cuh"

/* The entries of one matrix's row that a group of lanes has, one each, as it moves along. */
struct side_walk {
    int shared_so_far = 0;
    int col, other_place, place; /* `place` is in the result */
    bool present, shared;

    DEVICE void step(const sheaf_sparse &own, stretch row, const sheaf_sparse &other, stretch other_row,
                     int i, int lanes)
    {
        present = i < row.length;
        /* Patterns often agree, and this load also fetches the row for the search. */
        const int opposite = i < other_row.length ? column_of(other, other_row.first + i) : -1;
        col = present ? column_of(own, row.first + i) : -2;
        other_place = i;
        shared = col == opposite;
        if (present && !shared) {
            other_place = count_below(other, other_row, col);
            shared = other_place < other_row.length && column_of(other, other_row.first + other_place) == col;
        }
        const int lane = lane_in_group() & (lanes - 1);
        const unsigned votes = warp_ballot(shared) >> (lane_in_group() - lane) & bit_range(0, lanes);
        place = i + (other_place - shared_so_far - __popc(votes & bit_range(0, lane)));
        shared_so_far += __popc(votes);
    }
};
