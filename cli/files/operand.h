/* An input batch: the arrays of one or more files, and one descriptor over them all. */
#ifndef SHEAF_CLI_OPERAND_H
#define SHEAF_CLI_OPERAND_H

#include "io/source.h"
#include "members.h"

/* One array of a file. */
typedef struct part {
    io_array array;      /* without values if the matrix is kept sparse */
    sheaf_sparse sparse; /* COO, as the file has it; else without values */
    io_format format;
    char *label;   /* "PATH", or "PATH[NAME]" in an .npz */
    char *name;    /* in an .npz, else NULL */
    int64_t first; /* the index in the batch of its first matrix */
} part;

/* What the last file said of itself. */
typedef struct file_facts {
    char format[64];
    int64_t stored, entries; /* without and with those that symmetry implies */
} file_facts;

typedef struct operand {
    bool keeps_sparse; /* set before reading; otherwise a sparse matrix becomes dense */
    file_facts file;
    part *parts;
    int64_t part_count, part_capacity;
    int64_t count; /* of matrices */
    sheaf_batch batch;
    member_list list;
} operand;

/* Appends the arrays of a file. */
bool operand_read(operand *input, const char *path, io_error *error);
void operand_free(operand *input);

bool part_make_dense(part *each, io_error *error);

/* A table does not tell a vector from a matrix. This makes it a vector if it is a column, or a row of that
 * length. */
void part_take_as_vector(part *each, int64_t length);

/* The operand's matrix if it was kept sparse, or NULL. Its `batch` then has only the sizes. */
const sheaf_sparse *operand_sparse(const operand *input);

/* Sets `count` and each part's `first` again, after parts have changed. */
void operand_number(operand *input);

/* Refuses stacks that are paired, but whose batch axes differ. */
bool operands_check_stacks(const operand *a, const operand *b, io_error *error);

/* The type that holds the values of both operands. */
sheaf_type operands_type(const operand *a, const operand *b);

/* The order of the largest part, which then need not be transposed. */
sheaf_order operand_order(const operand *input);

/* One array's matrices, as they are. */
sheaf_batch array_batch(const io_array *array);

/* Converts every part, and sets `batch`. A single part becomes a strided batch. */
bool operand_make_batch(operand *input, sheaf_type type, sheaf_order order, io_error *error);

/* Makes `batch` repeat the operand's only matrix. */
void operand_share(operand *input, int64_t count);

/* The part that holds member `index` of `batch`. */
const part *operand_part(const operand *input, int64_t index);

/* Finds whether each part has a name of its own. */
bool operand_is_named(const operand *input, bool *named, io_error *error);

/* If both operands have the same names, puts b's parts in a's order. Refuses names that match in part. */
bool operands_pair_by_name(const operand *a, operand *b, io_error *error);

#endif
