/* Sparse matrices as plain lists of entries, and their way into each format and back. Nothing here shares
 * code with the library. All host memory is scratch. */
#ifndef SHEAF_TESTS_SPARSE_MODEL_H
#define SHEAF_TESTS_SPARSE_MODEL_H

#include "support/matrix.h"
#include <sheaf/sparse.h>

enum { FORMATS = SHEAF_DENSE + 1 };

/* listing.c */

/* `value` is the sum of `terms` numbers, whose magnitudes add up to `size`. */
typedef struct entry {
    int row, col;
    number value;
    float size;
    int terms;
} entry;

/* Values are small whole numbers, so that any order of sums is exact, unless they are `rough`. */
typedef struct listing {
    sheaf_type type;
    int rows, cols;
    bool rough;
    int count;
    entry *entries;
} listing;

number draw_value(random_state *rng, sheaf_type type, bool rough);
sheaf_scalar scalar_of(number value);
/* Whether `got` is `due`, but for the rounding errors of a rough sum. */
bool agrees(sheaf_type type, bool rough, number got, entry due);

listing with_room(listing model, int room); /* has no entries yet */
void add_entry(listing *l, int row, int col, number value);

/* These fill an empty listing, in order. Some values are zero. */
listing with_lengths(random_state *rng, listing shape, const int *lengths);
listing with_mean_length(random_state *rng, listing shape, int mean); /* some rows are empty */

listing revalued(random_state *rng, listing l);
listing disordered(random_state *rng, listing l); /* shuffled, and with repeats */
listing tidied(listing l);                        /* sorted, and with repeats added up */
listing flipped(listing l, sheaf_transpose trans);
listing part_of(listing l, sheaf_part part);
listing sum_of(number alpha, listing a, number beta, listing b);
listing product_of(listing a, listing b);
int *row_starts(listing l); /* if it were sorted */

/* formats.c */

typedef struct form {
    sheaf_conversion options; /* without defaults */
    int members, gap;         /* member k has the values times member_factor(k) */
    bool untidy;              /* padding holds junk and may lead a row, and squares may repeat */
} form;

double member_factor(int64_t k);
form plain_form(sheaf_format format);
form draw_form(random_state *rng, sheaf_format format);
const char *form_name(form f);

int64_t index_at(const sheaf_sparse *a, const void *array, int64_t i);
void set_index(const sheaf_sparse *a, void *array, int64_t i, int64_t value);
number value_at(const sheaf_sparse *a, int64_t i);

/* A row keeps the order of its entries. */
sheaf_sparse encoded(listing l, form f);
/* The entries of the first member. Those of BCSR include its squares' zeros. */
listing decoded(const sheaf_sparse *a, bool rough);

/* The values, then the arrays of indices. The bytes of one that the matrix lacks are 0. */
enum { ARRAYS = 5 };
void **array_at(sheaf_sparse *a, int k);
size_t bytes_of(const sheaf_sparse *a, int k);

/* device.c */

/* A caller's matrix in device memory. Its arrays lie between guard zones, and may be barely aligned. */
typedef struct placed {
    sheaf_sparse matrix;
    char *image, *live;
    size_t bytes;
} placed;

/* A needed array that `host` lacks is filled like the guard zones. */
placed place(sheaf_context *ctx, sheaf_sparse host, random_state *rng);
/* Frees it, and complains if the guard zones have changed, or an input has. */
void unplace(sheaf_context *ctx, placed *p, bool is_output);
sheaf_sparse fetched(sheaf_context *ctx, const sheaf_sparse *a);

/* Both compare host matrices. The first lets zeros differ in sign. */
bool expect_same_matrix(const sheaf_sparse *got, const sheaf_sparse *due);
bool have_same_bytes(const sheaf_sparse *a, const sheaf_sparse *b);
/* The CSR matrix `c`, on the device, has just these entries, in their order. */
bool expect_listed(sheaf_context *ctx, const sheaf_sparse *c, listing due);

/* pairs.c */

typedef struct pairing {
    bool is_product;
    number alpha, beta; /* of a sum */
} pairing;

sheaf_status plan_pair(sheaf_context *ctx, pairing how, const sheaf_sparse *a, const sheaf_sparse *b,
                       sheaf_sparse *c, sheaf_sparse_plan **plan);
sheaf_status combine(sheaf_context *ctx, pairing how, const sheaf_sparse_plan *plan, const sheaf_sparse *a,
                     const sheaf_sparse *b, sheaf_sparse *c);
listing combined(pairing how, listing a, listing b);
/* Factors whose product has a few rows of each class that a GPU tells apart. */
void draw_mixed_factors(random_state *rng, listing shape, listing *a, listing *b);

/* Adds a test that one type is enough for. */
void add_sparse_case(const char *name, test_function *run);

void add_sparse_argument_tests(void);
void add_sparse_resource_tests(void);
void add_sparse_conversion_tests(void);
void add_sparse_multiply_tests(void);
void add_sparse_pair_tests(void);
void add_sparse_plan_tests(void);
void add_sparse_provider_tests(void);

#endif
