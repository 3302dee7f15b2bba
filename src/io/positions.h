/* The positions off the diagonal that a file with symmetry has stored. It may use either triangle for each,
 * but with both (i, j) and (j, i) it is open whether one repeats the other or adds to it. */
#ifndef SHEAF_IO_POSITIONS_H
#define SHEAF_IO_POSITIONS_H

#include "io/text.h"

/* Starts zeroed. Most files keep to one triangle, so the keys are only listed until one lies in the other. */
typedef struct position_set {
    uint64_t *keys; /* row·2³² + col, which is never 0 */
    int64_t count;
    int bits; /* 0 for a list; else `keys` is a hash table of 2^bits slots */
    bool is_lower;
} position_set;

/* Adds one of at most `most` positions, and refuses it if its mirror image is there. */
bool positions_add(position_set *set, int64_t row, int64_t col, int64_t most, const text_reader *text);
void positions_free(position_set *set);

#endif
