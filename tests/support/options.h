/* The arguments of a call that are not operands. */
#ifndef SHEAF_TESTS_OPTIONS_H
#define SHEAF_TESTS_OPTIONS_H

#include "support/harness.h"

typedef struct options {
    sheaf_transpose trans, trans_b;
    sheaf_side side;
    sheaf_triangle triangle;
    sheaf_diagonal diagonal;
    sheaf_direction direction;
    sheaf_storage storage;
    sheaf_norm_kind norm;
    sheaf_extent extent;
    sheaf_scalar alpha, beta;
    double threshold, tolerance, rcond, absolute, relative;
    bool pivoting;
    bool whole;         /* SHEAF_WHOLE stands in for `triangle` */
    int sign_x, sign_y; /* of the increments */
    bool spaced;        /* a padded row-major vector is passed as a column-major one with an increment */
    int64_t first, end;
    int cut;          /* some reflectors or columns are left out; each operation says how */
    unsigned omitted; /* a bit for each slot: if it is optional, NULL is passed */
} options;

/* Which options an operation has. */
enum {
    HAS_TRANS = 1 << 0,
    HAS_TRANS_B = 1 << 1,
    HAS_SIDE = 1 << 2,
    HAS_TRIANGLE = 1 << 3,
    HAS_DIAGONAL = 1 << 4,
    HAS_ALPHA = 1 << 5,
    HAS_BETA = 1 << 6,
    HAS_THRESHOLD = 1 << 7,
    HAS_PIVOTING = 1 << 8,
    HAS_DIRECTION = 1 << 9,
    HAS_STORAGE = 1 << 10,
    HAS_NORM = 1 << 11,
    HAS_TOLERANCE = 1 << 12,
    HAS_RCOND = 1 << 13,
    HAS_WHOLE = 1 << 14,
    HAS_INCREMENTS = 1 << 15,
    HAS_RANGE = 1 << 16,
    HAS_CUT = 1 << 17,
    HAS_REAL_FACTORS = 1 << 18, /* alpha and beta, without their imaginary parts */
    HAS_EXTENT = 1 << 19,
    HAS_TRUNCATION = 1 << 20,     /* absolute and relative */
    HAS_VECTORS = 1 << 21,        /* slot 2 may be omitted */
    HAS_SECOND_VECTORS = 1 << 22, /* and slot 3 */
    ITERATES = 1 << 23 /* no option: it costs tens of factorizations, so it gets fewer large cases */
};

options draw_options(random_state *rng, sheaf_type type);
void draw_spectral_options(options *o, random_state *rng);

/* Sets the flags among `used` to their combination number `code`. False if there are not so many. */
bool choose_flags(options *o, unsigned used, int code);

/* o->trans, for a call that takes only one kind of transposition in complex types. */
sheaf_transpose only_as(const options *o, sheaf_type type, sheaf_transpose taken);

__attribute__((format(printf, 3, 4))) void append(char *text, size_t size, const char *format, ...);
void describe_options(char *text, size_t size, unsigned used, const options *o);

#endif
